"""Which lines deserve less than the full depth, and which more. These are bets, not proofs."""

import numpy as np

from engines.alphabeta import table
from engines.alphabeta.ordering import CAPTURE, KILLER, LOSING_CAPTURE, MAX_HISTORY
from engines.scores import DECIDED
from engines.walk import frame_at
from games.compiler import Move, Struct, inline
from games.rules import NO_MOVE, Rules

HORIZON = 7
"""Evaluations and move counts may prune only within this many plies of the horizon."""
SHORT_HORIZON = 4
"""Further away a null move, where allowed, tests a lead, which may be the bait of a sacrifice."""
SINGULAR_DEPTH = 6

_LOGS = np.log(np.maximum(np.arange(64), 1))
REDUCTIONS = (0.75 + np.outer(_LOGS, _LOGS) / 2.25).astype(np.int8)
"""Plies to take off, by depth and by how many moves came before."""


@inline
def is_far_ahead(rules: Rules, walk: Struct, frame: Struct, depth: int, lead: int) -> bool:
    """Reverse futility: the opponent could not catch up in the plies that remain."""
    if depth > SHORT_HORIZON and walk.use.null_move and rules.may_skip(frame.state):
        return False
    is_enough = 2 * lead >= walk.margin * (2 * depth - frame.is_improving)
    return walk.use.futility and depth <= HORIZON and is_enough


@inline
def null_move_depth(rules: Rules, walk: Struct, frame: Struct, depth: int, lead: int) -> int:
    """Return how deep to search after skipping the turn, or -1 if that is not worth trying."""
    if not walk.use.null_move or frame.follows_null_move or depth < 3 or lead < 0:
        return -1
    if not rules.may_skip(frame.state):
        return -1
    return max(depth - 4 - depth // 4 - min(lead // (3 * walk.margin), 2), 0)


@inline
def has_tried_enough(walk: Struct, frame: Struct, rating: int, number: int, depth: int) -> bool:
    """Late-move pruning: near the horizon, the last of many quiet moves are not worth a look."""
    enough = (4 + depth * depth) >> (not frame.is_improving)
    may_stop = walk.use.late_moves and walk.use.captures and not frame.is_principal
    return may_stop and rating < KILLER and number >= enough


@inline
def is_hopeless(
    rules: Rules, walk: Struct, ply: int, move: Move, number: int, depth: int, alpha: int
) -> bool:
    """Say whether the move just played is too unlikely to reach alpha to be searched."""
    frame = frame_at(walk, ply)
    if frame_at(walk, ply + 1).is_forced and depth > 1:
        return False
    is_quiet = rules.gain(frame.state, move) <= 0
    reach = walk.margin * (max(depth - _usual_reduction(depth, number), 0) + 2)
    if walk.use.futility and is_quiet and frame.evaluation + reach <= alpha < DECIDED:
        return not frame_at(walk, ply + 1).is_forced
    return walk.use.late_moves and rules.exchange_loss(frame.state, move) > walk.margin * depth


@inline
def is_hopeless_capture(rules: Rules, walk: Struct, frame: Struct, move: Move, alpha: int) -> bool:
    """In quiescence: even the material that the move wins would not reach alpha."""
    reach = rules.gain(frame.state, move) + 3 * walk.margin
    return walk.use.futility and frame.evaluation + reach <= alpha


@inline
def is_unpromising(walk: Struct, frame: Struct, ply: int, depth: int) -> bool:
    """A position that the last depth never reached is unlikely to matter, so it gets a ply less."""
    return walk.use.reductions and walk.use.hash_move and frame.is_new and depth > 3 and ply > 0


@inline
def may_be_singular(walk: Struct, frame: Struct, entry: int, ply: int, depth: int) -> bool:
    """Say whether the hash move is well enough tried to test whether it stands alone."""
    if not walk.use.singular or depth < SINGULAR_DEPTH or not 0 < ply < 2 * walk.root_depth:
        return False
    is_tried = table.bound_of(entry) & table.LOWER_BOUND and table.depth_of(entry) >= depth - 3
    return bool(is_tried) and frame.hash_move != NO_MOVE and abs(table.score_of(entry, 0)) < DECIDED


@inline
def singular_extension(walk: Struct, frame: Struct, lead: int, over_beta: int) -> int:
    """Give more depth to a move with a `lead` over all others, and less to one of several."""
    if lead <= 0:
        return -int(over_beta >= 0 or frame.expects_cutoff)
    return 1 + (lead > walk.margin // 3 and not frame.is_principal)


@inline
def extension(walk: Struct, frame: Struct, child: Struct, ply: int, number: int) -> int:
    """Give a singular or a forcing move more depth, unless the line is already very long."""
    if number == 0 and frame.hash_extension != 0:
        return frame.hash_extension
    return int(walk.use.extensions and child.is_forced and ply < 2 * walk.root_depth)


@inline
def _usual_reduction(depth: int, number: int) -> int:
    return REDUCTIONS[np.uint64(min(depth, 63)), np.uint64(min(number + 1, 63))]


@inline
def reduction(walk: Struct, frame: Struct, rating: int, number: int, depth: int) -> int:
    """Say how many plies shallower to search a move at first."""
    if not walk.use.reductions or depth < 3 or number <= frame.is_principal or rating >= CAPTURE:
        return 0
    plies = _usual_reduction(depth, number)
    plies += frame.expects_cutoff - frame.is_principal + (not frame.is_improving)
    if rating >= KILLER or rating < LOSING_CAPTURE // 2:
        plies -= 1
    else:
        plies -= int(2 * rating / MAX_HISTORY)
    return max(min(plies, depth - 2), 0)
