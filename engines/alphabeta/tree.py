"""Alpha-beta: minimax that stops looking at a position once it cannot change the result.

`alpha` is a score that the mover is already sure of, and `beta` one that the opponent will not
allow. A score outside that window is only a bound on the true one. With every refinement off,
`search` is the textbook loop: try each move, raise alpha, and cut off at beta.
"""

import numpy as np

from engines.alphabeta import correction, ordering, selectivity, table
from engines.alphabeta.quiescence import enter, quiesce
from engines.alphabeta.table import EXACT, LOWER_BOUND, NOT_FOUND, PROVEN_DEPTH, UPPER_BOUND
from engines.alphabeta.workspace import Shared
from engines.scores import DECIDED, INFINITY, WIN
from engines.walk import (
    MAX_PLY,
    adopt_line,
    final_score,
    frame_at,
    key_at,
    list_moves,
    record,
    step,
)
from games.compiler import Move, Struct, inline, routine, spliced
from games.compiler.intrinsics import copy_struct
from games.rules import NO_MOVE, UNKNOWN, Rules


@inline
def search_root(
    rules: Rules, walk: Struct, shared: Shared, depth: int, alpha: int, beta: int
) -> int:
    """Search the walk's root, leaving the best line there if a move scores above `alpha`."""
    root = frame_at(walk, 0)
    root.is_forced = rules.is_forced(root.state)
    root.killers[0] = root.killers[1] = NO_MOVE
    walk.root_depth, walk.root_hash_ceiling = depth, INFINITY
    walk.guesses = walk.traced = 0
    return search(rules, walk, shared, 0, depth, alpha, beta)


@routine
def search(
    rules: Rules, walk: Struct, shared: Shared, ply: int, depth: int, alpha: int, beta: int
) -> int:
    if depth <= 0 or ply >= MAX_PLY:
        return quiesce(rules, walk, shared, ply, alpha, beta)
    frame = frame_at(walk, ply)
    if not frame.omits_hash_move:
        known = _open_node(rules, walk, shared, ply, depth, alpha, beta)
        if known != UNKNOWN:
            return known
        depth -= selectivity.is_unpromising(walk, frame, ply, depth)
    return _search_moves(rules, walk, shared, ply, depth, alpha, beta)


@spliced
def _open_node(
    rules: Rules, walk: Struct, shared: Shared, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """Score a position without its moves if possible. Otherwise list them and return `UNKNOWN`."""
    known = enter(rules, walk, shared, ply)
    if known != UNKNOWN:
        return known
    frame = frame_at(walk, ply)
    frame.is_principal = ply == 0 or (walk.use.pvs and beta - alpha > 1)
    if walk.use.mate_distance and ply > 0 and (alpha >= WIN - ply or beta <= ply - WIN):
        return alpha if alpha > 0 else beta
    _take_stock(rules, walk, ply)  # Meanwhile the table's entry arrives from memory.
    entry = table.probe(shared.table, key_at(walk, ply)) if walk.use.table else NOT_FOUND
    if _settles(walk, frame, entry, ply, depth, alpha, beta):
        walk.guesses += table.depth_of(entry) != PROVEN_DEPTH
        return table.score_of(entry, ply)
    if not frame.is_principal and not frame.is_forced and abs(beta) < DECIDED:
        score = _shortcut(rules, walk, shared, ply, depth, beta, _outlook(walk, frame, entry))
        if score >= beta:
            walk.guesses += 1
            return score
    count = list_moves(rules, walk, ply)
    if count == 0:
        return final_score(rules, walk, ply)
    ordering.begin_moves(frame, count, _hash_move(walk, entry, ply))
    frame.is_new, frame.hash_extension = entry == NOT_FOUND, 0
    if selectivity.may_be_singular(walk, frame, entry, ply, depth):
        return _weigh_hash_move(rules, walk, shared, ply, depth, beta, table.score_of(entry, ply))
    return UNKNOWN


@spliced
def _weigh_hash_move(
    rules: Rules, walk: Struct, shared: Shared, ply: int, depth: int, beta: int, expected: int
) -> int:
    """Search the other moves at half the depth, to see whether any comes near `expected`."""
    frame = frame_at(walk, ply)
    is_principal, bar = frame.is_principal, expected - walk.margin * depth // 64
    frame.is_principal, frame.omits_hash_move = False, True
    others = search(rules, walk, shared, ply, (depth - 1) // 2, bar - 1, bar)
    frame.is_principal, frame.omits_hash_move, frame.line_length = is_principal, False, 0
    walk.guesses += 1
    if others >= bar >= beta and not is_principal:
        return bar  # Two moves seem to reach beta, so one surely will.
    ordering.begin_moves(frame, frame.move_count, frame.hash_move)
    frame.hash_extension = selectivity.singular_extension(
        walk, frame, bar - others, expected - beta
    )
    return UNKNOWN


@spliced
def _search_moves(
    rules: Rules, walk: Struct, shared: Shared, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """Try the moves in turn until one is too good for the opponent to allow."""
    frame = frame_at(walk, ply)
    is_near_horizon = ply > 0 and depth <= selectivity.HORIZON and not frame.is_forced
    doubts = walk.guesses + walk.draws
    best, best_move, bound = -INFINITY, frame.hash_move, UPPER_BOUND
    for number in range(int(frame.omits_hash_move), frame.move_count):
        move, rating = ordering.next_move(rules, walk, frame, number)
        may_prune = is_near_horizon and best > -DECIDED and rating < ordering.CAPTURE
        if may_prune and selectivity.has_tried_enough(walk, frame, rating, number, depth):
            walk.guesses += 1
            break
        slot = _descend(rules, walk, ply, move)
        if may_prune and selectivity.is_hopeless(rules, walk, ply, move, number, depth, alpha):
            walk.guesses += 1
            continue
        if depth > 1 or frame_at(walk, ply + 1).is_forced:
            table.expect(shared.table, key_at(walk, ply + 1))
        is_quiet = rules.gain(frame.state, move) <= 0
        if is_quiet:
            ordering.note_quiet_move(frame, slot)
        reduction = selectivity.reduction(walk, frame, rating, number, depth)
        score = _search_child(rules, walk, shared, ply, number, depth, reduction, alpha, beta)
        if walk.stopped:
            return 0
        record(walk, shared.trace, ply, move, score, alpha, beta)
        if ply == 0 and move == walk.root_hash_move and score < beta:
            walk.root_hash_ceiling = score
        best = max(best, score)
        if score > alpha:
            alpha, best_move, bound = score, move, EXACT
            adopt_line(walk, ply, move, score)
        if score >= beta:
            bound = LOWER_BOUND
            if is_quiet:
                ordering.learn_from_cutoff(walk, frame, move, depth)
            break
    if ply > 0 and not frame.omits_hash_move:
        reach = PROVEN_DEPTH if walk.guesses + walk.draws == doubts else depth
        _remember(rules, walk, shared, ply, reach, bound, best, best_move)
    return best


@spliced
def _search_child(
    rules: Rules,
    walk: Struct,
    shared: Shared,
    ply: int,
    number: int,
    depth: int,
    reduction: int,
    alpha: int,
    beta: int,
) -> int:
    """Score the move just played as cheaply as possible, looking again if it proves good."""
    frame, child = frame_at(walk, ply), frame_at(walk, ply + 1)
    depth += selectivity.extension(walk, frame, child, ply, number) - 1
    if reduction > 0:
        child.expects_cutoff = True
        score = -search(rules, walk, shared, ply + 1, depth - reduction, -alpha - 1, -alpha)
        if score <= alpha:
            return score
    child.expects_cutoff = not frame.expects_cutoff
    if walk.use.pvs and number > 0 and beta - alpha > 1:
        score = -search(rules, walk, shared, ply + 1, depth, -alpha - 1, -alpha)
        if score <= alpha:
            return score
    child.expects_cutoff &= not frame.is_principal
    return -search(rules, walk, shared, ply + 1, depth, -beta, -alpha)


@spliced
def _shortcut(
    rules: Rules, walk: Struct, shared: Shared, ply: int, depth: int, beta: int, outlook: int
) -> int:
    """Try to show a score of at least `beta` without playing a move."""
    frame, child = frame_at(walk, ply), frame_at(walk, ply + 1)
    if selectivity.is_far_ahead(rules, walk, frame, depth, outlook - beta):
        return (outlook + beta) // 2
    null_depth = selectivity.null_move_depth(rules, walk, frame, depth, outlook - beta)
    if null_depth < 0:
        return -INFINITY
    copy_struct(child.state, frame.state)
    rules.skip_turn(child.state)
    walk.keys[walk.root_key_index + ply + 1] = rules.key(child.state)
    child.is_forced, child.follows_null_move = False, True
    child.expects_cutoff = not frame.expects_cutoff
    child.last_slots[0], child.last_slots[1] = 0, frame.last_slots[0]
    score = -search(rules, walk, shared, ply + 1, null_depth, -beta, 1 - beta)
    return beta if score >= DECIDED else score


@inline
def _descend(rules: Rules, walk: Struct, ply: int, move: Move) -> int:
    """Play a move into the next frame, and return its slot."""
    frame, child = frame_at(walk, ply), frame_at(walk, ply + 1)
    step(rules, walk, ply, move)
    slot = rules.move_slot(frame.state, move)
    child.is_forced, child.follows_null_move = rules.is_forced(child.state), False
    child.last_slots[0], child.last_slots[1] = slot, frame.last_slots[0]
    return slot


@inline
def _remember(
    rules: Rules,
    walk: Struct,
    shared: Shared,
    ply: int,
    depth: int,
    bound: int,
    score: int,
    move: Move,
) -> None:
    frame = frame_at(walk, ply)
    if walk.use.table:
        stored = table.further(score, -ply)
        table.store(shared.table, key_at(walk, ply), walk.age, depth, bound, stored, move)
    is_instructive = walk.use.correction and not frame.is_forced and depth != PROVEN_DEPTH
    if is_instructive and (bound == UPPER_BOUND or rules.gain(frame.state, move) <= 0):
        correction.learn(rules, walk, frame, depth, score, bound)


@inline
def _settles(
    walk: Struct, frame: Struct, entry: int, ply: int, depth: int, alpha: int, beta: int
) -> bool:
    """Say whether a table entry makes searching this position unnecessary."""
    if frame.is_principal or not walk.use.table_scores or table.depth_of(entry) < depth:
        return False
    score = table.score_of(entry, ply)
    needed = LOWER_BOUND if score >= beta else UPPER_BOUND if score <= alpha else EXACT
    return table.bound_of(entry) & needed == needed


@inline
def _outlook(walk: Struct, frame: Struct, entry: int) -> int:
    """Return the evaluation, unless an earlier search has shown it to be too low or too high."""
    score = table.score_of(entry, 0)
    needed = LOWER_BOUND if score > frame.evaluation else UPPER_BOUND
    is_better = walk.use.table_scores and table.bound_of(entry) & needed and abs(score) < DECIDED
    return score if is_better else frame.evaluation


@inline
def _take_stock(rules: Rules, walk: Struct, ply: int) -> None:
    """Note what the selective refinements need to know about a position."""
    frame, child = frame_at(walk, ply), frame_at(walk, ply + 1)
    child.killers[0] = child.killers[1] = NO_MOVE
    is_needed = (
        walk.use.correction
        or walk.use.futility
        or walk.use.null_move
        or walk.use.reductions
        or walk.use.late_moves
    )
    earlier = frame_at(walk, ply - 2).evaluation if ply >= 2 else np.int64(-INFINITY)
    is_needed &= not frame.is_forced
    frame.evaluation = earlier
    if is_needed:
        frame.evaluation = correction.corrected(
            rules, walk, frame, table.evaluation(rules, walk, ply)
        )
    frame.is_improving = frame.evaluation > earlier


@inline
def _hash_move(walk: Struct, entry: int, ply: int) -> Move:
    if not walk.use.hash_move:
        return NO_MOVE
    return walk.root_hash_move if ply == 0 else table.move_of(entry) if entry else NO_MOVE
