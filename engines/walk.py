"""A depth-first walk through a game tree: the bookkeeping that minimax and alpha-beta share.

A *walk* is one record with a *frame* for each ply. Stepping copies a frame's state into the next
frame and plays the move there, so stepping back costs nothing.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from engines.scores import DECIDED, WIN
from games.compiler import Array, Move, Struct, inline, struct
from games.compiler.intrinsics import atomic_load, copy_struct
from games.position import Position
from games.rules import Rules, bounded, repetitions

if TYPE_CHECKING:
    from engines.evaluation.evaluator import Evaluator

CACHE_LINE = 64
MAX_PLY = 120
REMEMBERED_PLIES = 1024
"""How much of the game before the root is checked for repetition."""
WHOLE_GAME = 2**18
"""The same, where any earlier position can forbid a move: far more than any game has."""
LAST_LOOK_NODES = 2000
"""A search that is stopped with nothing to show may still use this many for its first depth."""

TRACE_STEP = struct(ply=np.int32, move=np.int32, score=np.int32, alpha=np.int32, beta=np.int32)
"""A searched move, with its score and the window it was searched in, from its player's side."""
NO_TRACE = np.zeros(0, TRACE_STEP)


def aligned_zeros(count: int, item_type: Any) -> Array:
    """Allocate an array that starts on a cache line."""
    size = count * np.dtype(item_type).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(item_type)


def new_walk(evaluator: "Evaluator", frame_fields: dict[str, Any], **fields: Any) -> Struct:
    """Allocate a walk, with whatever further fields a search keeps."""
    game = evaluator.game
    moves = (np.int32, game.rules.max_moves)
    frame_type = struct(
        state=game.state_type,
        **frame_fields,
        line_length=np.int64,
        moves=moves,
        line=(np.int32, MAX_PLY),
    )
    remembered = WHOLE_GAME if game.past_forbids_moves else REMEMBERED_PLIES
    walk_type = struct(
        learned=evaluator.memory_type,  # First, so that its vectors lie within cache lines.
        nodes=np.int64,
        node_limit=np.int64,
        stopped=np.bool_,
        counts_material=np.bool_,
        uses_handwritten=np.bool_,
        uses_learned=np.bool_,
        plays_for_margin=np.bool_,
        guesses=np.int64,  # Scores so far that rest on an estimate. With none, a result is proven.
        traced=np.int64,
        root_score=np.int64,
        root_move_count=np.int64,
        root_moves=moves,
        root_key_index=np.int64,
        keys=(np.uint64, remembered + MAX_PLY + 1),
        frames=(frame_type, MAX_PLY + 1),
        **fields,
    )
    walk = aligned_zeros(1, walk_type)[0]
    evaluator.install(walk)
    walk["plays_for_margin"] = game.plays_for_margin
    return walk


def start_walk(walk: Struct, position: Position, node_limit: int) -> None:
    """Put `position` at the root."""
    past = position.past[MAX_PLY + 1 - len(walk["keys"]) :]
    walk["keys"][: len(past)] = past
    walk["keys"][len(past)] = position.key
    walk["root_key_index"] = len(past)
    walk["frames"]["state"][0] = position.state
    walk["nodes"], walk["node_limit"], walk["stopped"] = 0, node_limit, False
    set_root_moves(walk, position.move_codes())


def allow_last_look(walk: Struct) -> Array:
    """Let a stopped walk go on briefly, within its node limit. Return the stop flag to use."""
    walk["node_limit"] = min(walk["node_limit"], walk["nodes"] + LAST_LOOK_NODES)
    walk["stopped"] = False
    return np.zeros(1, np.int64)


def set_root_moves(walk: Struct, moves: tuple[int, ...]) -> None:
    """Consider only these moves at the root."""
    walk["root_moves"][: len(moves)] = moves
    walk["root_move_count"] = len(moves)


def best_line(walk: Struct) -> list[int]:
    """Return the best line found from the root. It is empty until a move has been searched."""
    root = walk["frames"][0]
    return root["line"][: root["line_length"]].tolist()


@inline
def frame_at(walk: Struct, ply: int) -> Struct:
    return walk.frames[np.uint64(ply)]


@inline
def visit(walk: Struct, ply: int, stop_flag: Array) -> bool:
    """Count a node, unless the search must stop."""
    frame_at(walk, ply).line_length = 0
    if walk.nodes >= walk.node_limit or atomic_load(stop_flag, 0):
        walk.stopped = True
        return False
    walk.nodes += 1
    return True


@inline
def list_moves(rules: Rules, walk: Struct, ply: int) -> int:
    """Fill the frame's moves, and count them."""
    frame = frame_at(walk, ply)
    if ply > 0:
        return rules.legal_moves(frame.state, walk.keys[: walk.root_key_index + ply], frame.moves)
    for index in range(walk.root_move_count):
        frame.moves[index] = walk.root_moves[index]
    return walk.root_move_count


@inline
def step(rules: Rules, walk: Struct, ply: int, move: Move) -> None:
    """Set up the next ply's frame as the position after `move`."""
    state = frame_at(walk, ply + 1).state
    copy_struct(state, frame_at(walk, ply).state)
    rules.play(state, move)
    walk.keys[np.uint64(walk.root_key_index + ply + 1)] = rules.key(state)


@inline
def key_at(walk: Struct, ply: int) -> Any:
    return walk.keys[np.uint64(walk.root_key_index + ply)]


@inline
def has_moves(rules: Rules, walk: Struct, ply: int) -> bool:
    frame = frame_at(walk, ply)
    return rules.count_moves(frame.state, walk.keys[: walk.root_key_index + ply], frame.moves) > 0


@inline
def is_draw(rules: Rules, walk: Struct, ply: int) -> bool:
    """Apply the draw rules. A repeat within the search counts at once: it could be repeated."""
    state = frame_at(walk, ply).state
    if rules.is_drawn(state):
        return has_moves(rules, walk, ply)
    past = walk.keys[: walk.root_key_index + ply]
    count = repetitions(rules, state, past)
    return count > 1 or (count == 1 and repetitions(rules, state, past[walk.root_key_index :]) > 0)


@inline
def final_score(rules: Rules, walk: Struct, ply: int) -> int:
    """Score a position that has no legal move."""
    margin = rules.result(frame_at(walk, ply).state)
    size = DECIDED + abs(margin) if walk.plays_for_margin else WIN - ply
    return size if margin > 0 else -size if margin < 0 else 0


@inline
def estimate(rules: Rules, walk: Struct, ply: int) -> int:
    state = frame_at(walk, ply).state
    score = rules.material(state) if walk.counts_material else 0
    if walk.uses_handwritten:
        score += rules.evaluate(state)
    if walk.uses_learned:
        score += rules.judge(rules, walk.learned, state)
    return bounded(score)


@inline
def horizon_score(rules: Rules, walk: Struct, ply: int) -> int:
    """Score a position without looking further."""
    if not has_moves(rules, walk, ply):
        return final_score(rules, walk, ply)
    walk.guesses += 1
    return estimate(rules, walk, ply)


@inline
def adopt_line(walk: Struct, ply: int, move: Move, score: int) -> None:
    """Make `move`, followed by the next ply's best line, the best line from this ply."""
    frame, child = frame_at(walk, ply), frame_at(walk, ply + 1)
    frame.line[0] = move
    for index in range(child.line_length):
        frame.line[index + 1] = child.line[index]
    frame.line_length = child.line_length + 1
    if ply == 0:
        walk.root_score = score


@inline
def record(
    walk: Struct, trace: Array, ply: int, move: Move, score: int, alpha: int, beta: int
) -> None:
    """Note a searched move for drawing, while `trace` has room. Children come before parents."""
    if walk.traced < len(trace):
        entry = trace[walk.traced]
        entry.ply, entry.move, entry.score, entry.alpha, entry.beta = ply, move, score, alpha, beta
        walk.traced += 1
