"""What shallow searches make of every legal move, as inputs for a model of people's choices.

Stored weights depend on these scores, so this is an alpha-beta of its own, with no memory: the full
search changes whenever that makes it stronger. For the same reason it has the hand-written
evaluation, unless a model asks for the learned one.
"""

import numpy as np

from engines.evaluation.evaluator import Evaluator, EvaluatorState, evaluate
from engines.memory import aligned_zeros
from games.compiler import Array, Move, Struct, inline, kernel, routine, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import copy_struct
from games.game import Game
from games.position import Position
from games.rules import Rules, repetitions, sign

LOOKS = 6
STATIC, THREAT, ONE_PLY, TWO_PLIES, NEXT_DEEPEST, DEEPEST = range(LOOKS)
"""A move's scores: at once, by the hand-written evaluation; if the mover could move again; and
after searches, to the captures."""
FORESIGHT = struct(scores=(np.int16, LOOKS), depth=np.int8, repetitions=np.int8)
"""All that is found out about one move. `depth` is that of the deepest search."""

WIN, INFINITY = 10_000, 11_000
MAX_DEPTH, QUIESCENCE_PLIES = 12, 5
MAX_PLY = MAX_DEPTH + QUIESCENCE_PLIES
MOST_NODES = 200_000
"""A search is given up at this many, so that no position takes long."""
CAPTURES_FIRST = 1024
FUTILITY_MARGIN = 120
"""The most that a last move is expected to add to the evaluation, beyond what it captures."""


class Lookahead:
    """Searches two plies deep, and then one deeper for as long as it has used under `nodes`."""

    def __init__(self, game: Game, nodes: int, *, is_learned: bool = False) -> None:
        evaluator = Evaluator.named(game, "best") if is_learned else None
        evaluator = evaluator or Evaluator(game, uses_handwritten=True)
        self._evaluator = aligned_zeros(1, evaluator.state_type)[0]
        evaluator.install(self._evaluator)
        self._rules, lists = evaluator.rules, (MAX_PLY + 1, game.rules.max_moves)
        layout = struct(
            states=(game.state_type, MAX_PLY + 1),
            moves=(np.int32, lists),
            ranks=(np.int32, lists),
            no_past=(np.uint64, 1),
            **dict.fromkeys(("nodes", "enough_nodes", "most_nodes", "plays_for_margin"), np.int64),
        )
        self._stack = np.zeros(1, layout)[0]
        self._stack["enough_nodes"], self._stack["plays_for_margin"] = nodes, game.plays_for_margin

    @property
    def nodes(self) -> int:
        """How many positions the last `look` visited."""
        return int(self._stack["nodes"])

    def look(self, position: Position, depth: int = MAX_DEPTH, nodes: int = MOST_NODES) -> Array:
        """Return a `FORESIGHT` for each legal move. A look beyond the limits repeats the last."""
        moves = np.array(position.move_codes(), np.int32)
        found = np.zeros(len(moves), FORESIGHT)
        self._stack["most_nodes"] = min(nodes, MOST_NODES)
        past = np.append(position.past, np.uint64(position.key))
        constants = self._rules, self._evaluator, self._stack
        _look(*constants, position.state, past, moves, min(depth, MAX_DEPTH), found)
        return found


@kernel
def _look(
    rules: Rules,
    evaluator: EvaluatorState,
    stack: Struct,
    root: Struct,
    past: Array,
    moves: Array,
    deepest: int,
    found: Array,
) -> None:
    stack.nodes = 0
    copy_struct(stack.states[0], root)
    for number in range(len(moves)):
        after, scores = _play(rules, stack, 0, moves[number]), found[number].scores
        found[number].repetitions = min(repetitions(rules, after, past), 2)
        scores[STATIC] = scores[THREAT] = -rules.evaluate(after)
        if rules.may_skip(after):
            rules.skip_turn(after)
            scores[THREAT] = _search(rules, evaluator, stack, 1, 0, -INFINITY, INFINITY)
    latest = stack.ranks[0]
    for depth in range(1, deepest + 1):
        for number in range(len(moves)):
            _play(rules, stack, 0, moves[number])
            is_drawn = found[number].repetitions == 2
            score = (
                0
                if is_drawn
                else _search(rules, evaluator, stack, 1, depth - 1, -INFINITY, INFINITY)
            )
            latest[number] = -score
        if depth > 1 and stack.nodes >= stack.most_nodes:
            return
        for number in range(len(moves)):
            found[number].depth, scores = depth, found[number].scores
            earlier = scores[DEEPEST] if depth > 1 else latest[number]
            for look in range(min(ONE_PLY + depth - 1, DEEPEST), LOOKS):
                scores[look] = latest[number]
            scores[NEXT_DEEPEST] = earlier
        if depth > 1 and stack.nodes >= stack.enough_nodes:
            return


@routine
def _search(
    rules: Rules,
    evaluator: EvaluatorState,
    stack: Struct,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """Negamax with alpha-beta pruning. From depth 0 down, it is a quiescence search."""
    state, moves = stack.states[ply], stack.moves[ply]
    if stack.nodes >= stack.most_nodes or depth == -QUIESCENCE_PLIES:
        return int64(evaluate(rules, evaluator, state))
    stack.nodes += 1
    if rules.is_drawn(state):
        return 0
    may_stand_pat = depth <= 0 and not rules.is_forced(state)
    may_prune = may_stand_pat or (depth == 1 and rules.may_skip(state))
    static = int64(evaluate(rules, evaluator, state)) if may_prune else INFINITY
    if may_stand_pat:
        best, count = static, rules.tactical_moves(state, moves) if static < beta else 0
    else:
        best, count = -INFINITY, rules.legal_moves(state, stack.no_past[:0], moves)
        if count == 0:
            margin = int64(rules.result(state))
            return 100 * margin if stack.plays_for_margin else sign(margin) * (WIN - ply)
    ranks = stack.ranks[ply]
    for number in range(count):
        ranks[number] = CAPTURES_FIRST * rules.gain(state, moves[number])
        ranks[number] += 0 if may_stand_pat else rules.move_promise(state, moves[number])
    for left in range(count, 0, -1):
        move = _take_best(moves, ranks, left)
        if may_stand_pat and rules.exchange_loss(state, move) > 0:
            continue
        is_check = rules.is_forced(_play(rules, stack, ply, move))
        hope = static + rules.gain(state, move) + FUTILITY_MARGIN
        if hope <= max(alpha, best) and not is_check:
            best = max(best, hope)
            continue
        best = max(
            best, -_search(rules, evaluator, stack, ply + 1, depth - 1, -beta, -max(alpha, best))
        )
        if best >= beta:
            break
    return best


@inline
def _play(rules: Rules, stack: Struct, ply: int, move: Move) -> Struct:
    after = stack.states[ply + 1]
    copy_struct(after, stack.states[ply])
    rules.play(after, move)
    return after


@inline
def _take_best(moves: Array, ranks: Array, count: int) -> Move:
    """Remove the move with the highest rank from the first `count`."""
    best = 0
    for number in range(1, count):
        if ranks[number] > ranks[best]:
            best = number
    move = moves[best]
    moves[best], ranks[best] = moves[count - 1], ranks[count - 1]
    return move
