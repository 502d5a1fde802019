"""All that minimax and alpha-beta remember while they search.

Compiled code allocates nothing, so Python allocates one `SearchState` record for each thread, with
a `StackEntry` in it for each ply. The classes only declare those records' fields.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from engines.alphabeta.refinements import NAMES, QUIET_ORDERINGS, can_use
from engines.evaluation.evaluator import Evaluator, EvaluatorState
from engines.memory import aligned_zeros
from games.compiler import Array, Struct, record_type, struct
from games.compiler.spans import SPAN, point_at
from games.game import Game
from games.position import Position
from games.rules import MOVE_SLOTS, TRAITS

MAX_PLY = 120
REMEMBERED_PLIES = 1024
"""How much of the game before the root is checked for repetition."""
WHOLE_GAME = 2**18
"""The same, where any earlier position can forbid a move: far more than any game has."""
LAST_LOOK_NODES = 2000
"""A search that is stopped with nothing to show may still use this many for its first depth."""
RATING_BLOCK = 32
"""Ratings are scanned in whole blocks, so their array has this many places to spare."""
EVALUATION_CACHE_SIZE = 2**13
USERS_CACHE_SIZE = 2**16
CORRECTION_HISTORY_SIZE = 2**12
PAWN_HISTORY_SIZE = 2**9
_NEVER_SET = np.zeros(1, np.int64)


class StackEntry:
    """The node that is being searched at one ply. Minimax needs only the position and the lines."""

    state: Struct
    """The position. A move is made on a copy in the next entry, so none is ever unmade."""
    move: int
    """The move that led here, for the trace."""
    is_forced: bool
    """The mover must answer something, such as a check."""
    is_pv_node: bool
    """It is on the principal variation, the best line so far, where little is pruned."""
    was_pv_node: bool
    """It is a principal node now, or the transposition table says that it once was."""
    is_cut_node: bool
    """A beta cut-off is expected here."""
    is_improving: bool
    """The mover's static evaluation is better than on its last turn."""
    follows_null_move: bool
    follows_quiet_move: bool
    excludes_hash_move: bool
    """The node is being searched without its hash move, to see whether that move is singular."""
    probcut_searches: int
    """How many of ProbCut's shallow searches of this node are under way, one within another."""
    static_evaluation: int
    hash_move: int
    """The best move that an earlier search found here, or `NO_MOVE`."""
    hash_move_extension: int
    """The plies to add to the hash move's depth, or to take from it."""
    killers: Array
    """The last two quiet moves that caused a cut-off at this ply."""
    last_slots: Array
    """The history slots of the moves that were made one and two plies ago."""
    pawn_slot: int
    """This position's row of the pawn history."""
    cut_offs: int
    """How many of the parent's moves have been refuted here so far."""
    unproven_before: int
    """For `proof.py`: how many unproven scores the search had met before this node's moves."""
    move_count: int
    stage: int
    """How far move ordering has come in rating the moves."""
    has_losing_captures: bool
    """Ordering has put some capture off until after the quiet moves."""
    quiet_count: int
    pv_length: int
    ratings: Array
    """How promising each of `moves` is."""
    quiet_slots: Array
    """The history slots of the quiet moves that have been searched here."""
    moves: Array
    pv: Array
    """The principal variation from this node on."""


class SearchState:
    """One thread's search."""

    evaluator: EvaluatorState  # First, so that its vectors lie within cache lines.
    nodes: int
    node_limit: int
    stopped: bool
    """A limit was reached. Scores returned after that mean nothing."""
    stop_flag: Struct
    """This and the next four are each a `SPAN`, of an array that lies outside the record."""
    table: Struct
    """The transposition table, which all threads share."""
    wide_scores: Struct
    """For a user's evaluation: the scores that are too wide for the table's entries."""
    endgame_database: Struct
    trace_steps: Struct
    """Where `trace.py` notes each step. It is usually empty."""
    plays_for_margin: bool
    use: Struct
    """A flag for each of the `Refinements`. `table_scores` lets the table cause cut-offs."""
    margin: int
    """The unit of all pruning margins: about three quarters of a pawn."""
    age: int
    """The search's number, by which the transposition table tells old entries from new."""
    estimates: int
    """How many scores so far rest on an evaluation or on pruning. With none, a result is proven."""
    path_draws: int
    """How many draws so far depend on the path taken, and so say nothing about a position."""
    root_depth: int
    root_score: int
    root_hash_move: int
    """The move to search first at the root: the best of the depth before."""
    root_hash_ceiling: int
    """The most that this move can be worth, once it has been searched."""
    root_hash_nodes: int
    """What `nodes` was when that move's search ended."""
    root_move_count: int
    root_moves: Array
    root_key_index: int
    keys: Array
    """The keys of the game's positions and then, from `root_key_index` on, of the stack's."""
    stack: Array
    evaluation_cache: Array
    """Each word is a position's key, with its evaluation as the low 16 bits."""
    users_cache: Array
    """The same for a user's evaluations, as pairs of a key and a score."""
    correction_history: Array
    """How the evaluation has erred, by trait, by the trait's hash and by player."""
    history: Array
    """The history heuristic: how each move has done, by player and slot."""
    continuation_history: Array
    """The same after a given move: by plies ago, player, that move's slot and this one's."""
    pawn_history: Array
    """The same in positions with like pawns: by player, `pawn_slot` and the move's slot."""


@cache
def _state_type(game: Game, evaluator_type: np.dtype[Any]) -> np.dtype[Any]:
    max_moves = game.rules.max_moves
    entry_type = record_type(
        StackEntry,
        state=game.state_type,
        killers=(np.int32, 2),
        last_slots=(np.uint16, 2),
        ratings=(np.int32, max_moves + RATING_BLOCK),
        quiet_slots=(np.uint16, max_moves),
        moves=(np.int32, max_moves),
        pv=(np.int32, MAX_PLY),
    )
    remembered = WHOLE_GAME if game.past_forbids_moves else REMEMBERED_PLIES
    return record_type(
        SearchState,
        evaluator=evaluator_type,
        use=struct(**dict.fromkeys(NAMES, np.bool_), table_scores=np.bool_),
        **dict.fromkeys(
            ("stop_flag", "table", "wide_scores", "endgame_database", "trace_steps"), SPAN
        ),
        root_moves=(np.int32, max_moves),
        keys=(np.uint64, remembered + MAX_PLY + 1),
        stack=(entry_type, MAX_PLY + 1),
        evaluation_cache=(np.int64, EVALUATION_CACHE_SIZE),
        users_cache=(np.int64, (USERS_CACHE_SIZE, 2)),
        correction_history=(np.int16, (TRAITS, CORRECTION_HISTORY_SIZE, 2)),
        history=(np.int16, (2, MOVE_SLOTS)),
        continuation_history=(np.int16, (2, 2, MOVE_SLOTS, MOVE_SLOTS)),
        pawn_history=(np.int16, (2, PAWN_HISTORY_SIZE, MOVE_SLOTS)),
    )


def new_search_state(evaluator: Evaluator) -> SearchState:
    """Allocate one thread's state, with every refinement off."""
    game = evaluator.game
    thread: SearchState = aligned_zeros(1, _state_type(game, evaluator.state_type))[0]
    evaluator.install(thread.evaluator)
    thread.plays_for_margin = game.plays_for_margin
    thread.margin = max(game.evaluation_scale // 4, 1)
    return thread


def new_refined_state(evaluator: Evaluator, use: Mapping[str, bool]) -> SearchState:
    """Allocate one thread's state, with those of the refinements in `use` that can work."""
    game, thread = evaluator.game, new_search_state(evaluator)
    flags = thread.use
    for name, is_on in use.items():
        flags[name] = is_on
    flags["quiescence"] &= can_use(game, "quiescence")
    # Skipping late moves is safe only with captures first, as they are where there are none.
    flags["captures"] |= not can_use(game, "captures")
    flags["parent_history"] &= flags["history"]
    flags["pawn_history"] &= flags["history"] and can_use(game, "pawn_history")
    flags["quiescence_table"] &= flags["table"]
    # Unless the quiet moves come best first, a late one is as likely to matter as any other.
    if sum(use[name] and can_use(game, name) for name in QUIET_ORDERINGS) < 2:
        flags["reductions"] = flags["late_moves"] = False
    return thread


def set_root(thread: SearchState, position: Position, node_limit: int, stop_flag: Array) -> None:
    """Get ready to search `position`."""
    keys = thread.keys
    past = position.past[MAX_PLY + 1 - len(keys) :]
    keys[: len(past)], keys[len(past)] = past, position.key
    thread.root_key_index = len(past)
    thread.stack["state"][0] = position.state
    thread.nodes, thread.node_limit, thread.stopped = 0, node_limit, False
    point_at(thread.stop_flag, stop_flag)
    set_root_moves(thread, position.move_codes())


def set_root_moves(thread: SearchState, moves: tuple[int, ...]) -> None:
    """Consider only these moves at the root."""
    thread.root_moves[: len(moves)], thread.root_move_count = moves, len(moves)


def allow_last_look(thread: SearchState) -> None:
    """Let a stopped search go on briefly, within its node limit."""
    thread.node_limit = min(thread.node_limit, thread.nodes + LAST_LOOK_NODES)
    thread.stopped = False
    point_at(thread.stop_flag, _NEVER_SET)


def principal_variation(thread: SearchState) -> list[int]:
    """Return the best line found from the root. It is empty until a move has been searched."""
    root = thread.stack[0]
    return root["pv"][: root["pv_length"]].tolist()
