"""Whole games of shallow alpha-beta, played in compiled code, for learning and for matches."""

import numpy as np

from engines.alphabeta.refinements import usual_refinements
from engines.alphabeta.search import search_root
from engines.alphabeta.stack import is_told_to_stop, node_at, terminal_score
from engines.alphabeta.state import MAX_PLY, SearchState, new_refined_state
from engines.alphabeta.transposition import AGES, new_table
from engines.evaluation.evaluator import Evaluator
from engines.scores import DECIDED, INFINITY, narrowed
from games.chance import chance, new_dice, roll
from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.intrinsics import copy_struct
from games.compiler.spans import point_at
from games.rules import NO_MOVE, NO_MOVES, ONGOING, Rules, bounded, ending, sign

MAX_PLIES = 512
PLY = struct(move=np.int32, score=np.int16, is_random=np.bool_, is_last=np.bool_)
"""A position's `narrowed` score for its mover, and the move played. A game's last has none."""

PLAN = struct(
    nodes=np.int64,  # No depth begins once a move's search has used this many.
    opening_plies=np.int64,  # These are played at random.
    slips=np.float64,  # The share of later moves that are.
    resigning_score=np.int64,
    drawing_score=np.int64,
)
NODE_OVERRUN = 16
PLIES_TO_RESIGN, PLIES_TO_DRAW = 4, 2
"""A game ends early only once both sides have foreseen the same result for so many plies."""
NO_VERDICT = 2
IDLE_PLIES_TO_DRAW = 30
RESIGNING_SCALES = 3
PLAYED_OUT = 8
"""One game in so many goes on to its real end, so that winning a won game is learned too."""
TABLE_MEGABYTES = 0.25
UNUSED = {"singular": False, "correction": False, "endgames": False}
"""Refinements that need long searches or big tables, or that would blur the recorded scores."""


class SelfPlay:
    """Two evaluators that play each other, or one that plays itself. It serves one thread."""

    def __init__(self, evaluators: list[Evaluator], nodes: int, stop_flag: Array) -> None:
        self._game = game = evaluators[0].game
        self._rules, self._start = evaluators[0].rules, game.start().state
        use = usual_refinements(game) | UNUSED | {"table_scores": True}
        self._threads = [new_refined_state(evaluator, use) for evaluator in evaluators]
        self._tables, self._stop_flag = [new_table(TABLE_MEGABYTES) for _ in evaluators], stop_flag
        for thread, table in zip(self._threads, self._tables, strict=True):
            point_at(thread.table, table)
            point_at(thread.stop_flag, stop_flag)
        self._plan = np.zeros(1, PLAN)[0]
        self._plan["nodes"] = nodes
        self._plan["drawing_score"] = game.evaluation_scale // 2
        self._plies = np.zeros(MAX_PLIES, PLY)
        self._play_game = _play_game.prepare(*self._arguments(0, new_dice(0)))

    def play(self, seed: int, *, slips: float = 0, first: int = 0) -> Array:
        """Play a game, in which the evaluator `first` is player 0. The seed fixes its opening."""
        game, plan, dice = self._game, self._plan, new_dice(seed)
        length, ending = divmod(int(dice[0]) >> 32, PLAYED_OUT)
        plan["opening_plies"] = game.opening_plies // 2 + length % (game.opening_plies + 1)
        plan["slips"] = slips
        is_played_out = game.plays_for_margin or (slips > 0 and ending == 0)
        resigning_score = RESIGNING_SCALES * game.evaluation_scale
        plan["resigning_score"] = INFINITY if is_played_out else resigning_score
        return self._plies[: self._play_game(*self._arguments(first, dice))].copy()

    def _arguments(self, first: int, dice: Array) -> tuple[object, ...]:
        threads = self._threads[-first], self._threads[first - 1]
        return self._rules, threads, self._start, self._plan, dice, self._plies

    def play_pair(self, seed: int) -> int:
        """Play one opening from both sides. Return the first evaluator's half points."""
        return pair_points(self.play(seed), self.play(seed, first=1))


def pair_points(first: Array, second: Array) -> int:
    """Count the half points, 0 to 4, of whoever began the first of two games but not the second."""
    return 2 + _result(first) - _result(second)


def _result(plies: Array) -> int:
    """Return 1, 0 or -1 for the player who began. A game that reached `MAX_PLIES` is drawn."""
    if not 0 < len(plies) < MAX_PLIES:
        return 0
    return int(np.sign(plies["score"][-1])) * (1 if len(plies) % 2 else -1)


@kernel
def _play_game(
    rules: Rules,
    threads: tuple[SearchState, SearchState],
    start: Struct,
    plan: Struct,
    dice: Array,
    plies: Array,
) -> int:
    """Play one game into `plies`, with a search for each player. Return its length, or 0 if cut."""
    for thread in threads:
        copy_struct(node_at(thread, 0).state, start)
        thread.root_key_index = 0
    verdict, agreeing_plies = NO_VERDICT, 0
    for number in range(MAX_PLIES):
        player = node_at(threads[0], 0).state.player
        thread, ply = threads[player], plies[number]
        ply.move, ply.score, ply.is_random, ply.is_last = NO_MOVE, 0, False, True
        if _has_ended(rules, thread, ply):
            return number + 1
        if number >= plan.opening_plies:
            _think(rules, thread, plan, ply)
            if is_told_to_stop(thread):
                return 0
            earlier, verdict = verdict, _verdict(rules, thread, plan, ply.score)
            agreeing_plies = agreeing_plies + 1 if verdict == -earlier else 1
            if verdict == 0 and agreeing_plies == PLIES_TO_DRAW:
                ply.score = 0
                return number + 1
            if agreeing_plies == PLIES_TO_RESIGN:
                return number + 1
        if number < plan.opening_plies or chance(dice, plan.slips):
            ply.move, ply.is_random = thread.root_moves[roll(dice, thread.root_move_count)], True
        ply.is_last = number == MAX_PLIES - 1
        _advance(rules, thread, threads[1 - player], ply.move)
    return MAX_PLIES


@inline
def _has_ended(rules: Rules, thread: SearchState, ply: Struct) -> bool:
    """List the root's moves, or score the finished game."""
    state, past = node_at(thread, 0).state, thread.keys[: thread.root_key_index]
    thread.keys[thread.root_key_index] = rules.key(state)
    thread.root_move_count = rules.legal_moves(state, past, thread.root_moves)
    end = ending(rules, state, past, thread.root_move_count)
    if end == NO_MOVES:
        ply.score = narrowed(terminal_score(rules, thread, 0))
    return end != ONGOING


@inline
def _think(rules: Rules, thread: SearchState, plan: Struct, ply: Struct) -> None:
    thread.nodes, thread.node_limit, thread.stopped = 0, NODE_OVERRUN * plan.nodes, False
    thread.age = (thread.age + 1) % AGES
    ply.move, thread.root_hash_move = thread.root_moves[0], NO_MOVE
    for depth in range(1, MAX_PLY + 1):
        score = search_root(rules, thread, depth, -INFINITY, INFINITY)
        if thread.stopped:
            return
        ply.score = narrowed(score if abs(score) >= DECIDED else bounded(score))
        ply.move = thread.root_hash_move = node_at(thread, 0).pv[0]
        if thread.nodes >= plan.nodes or abs(score) >= DECIDED or not thread.estimates:
            return


@inline
def _verdict(rules: Rules, thread: SearchState, plan: Struct, score: int) -> int:
    """Return the result that the mover would agree to now: 1, 0 or -1 for it, or `NO_VERDICT`."""
    if abs(score) >= plan.resigning_score:
        return sign(score)
    is_idle = rules.reversible_plies(node_at(thread, 0).state) >= IDLE_PLIES_TO_DRAW
    return 0 if is_idle and abs(score) < plan.drawing_score else NO_VERDICT


@inline
def _advance(rules: Rules, thread: SearchState, other: SearchState, move: int) -> None:
    """Play a move at the root of both searches, which may be the same one."""
    state, index = node_at(thread, 0).state, thread.root_key_index
    other.keys[index] = thread.keys[index]
    rules.play(state, move)
    copy_struct(node_at(other, 0).state, state)
    thread.root_key_index = other.root_key_index = index + 1
