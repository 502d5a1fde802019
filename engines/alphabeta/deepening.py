"""Iterative deepening on one thread: each depth orders the moves for the next."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from engines.alphabeta.refinements import SELECTIVE
from engines.alphabeta.search import search_root
from engines.alphabeta.state import (
    SearchState,
    allow_last_look,
    new_refined_state,
    principal_variation,
    set_root,
    set_root_moves,
)
from engines.evaluation.evaluator import Evaluator
from engines.scores import DECIDED, INFINITY, WIDEST_MARGIN, WIN
from games.compiler import Array, kernel
from games.position import Position
from games.rules import MAX_EVALUATION, NO_MOVE, Rules

ASPIRATION_DEPTH = 5


@kernel
def _search_root(rules: Rules, thread: SearchState, depth: int, alpha: int, beta: int) -> int:
    return search_root(rules, thread, depth, alpha, beta)


@dataclass(frozen=True)
class Line:
    """The best play after one root move, with its exact score at `depth`."""

    score: int
    moves: list[int]
    depth: int
    is_exhaustive: bool = False
    """Whether the score rests on no estimate."""


class IterativeDeepening:
    """One thread's search, and the best lines that it has found so far."""

    def __init__(self, evaluator: Evaluator, use: Mapping[str, bool]) -> None:
        self.thread = new_refined_state(evaluator, use)
        self.lines: list[Line] = []
        """All are of one depth."""
        self._effort: Counter[int] = Counter()
        """The nodes spent on each root move while it was the first to be tried."""
        self._rules = evaluator.rules
        self._root_moves: tuple[int, ...] = ()
        self._ceiling = INFINITY
        """The most that the last depth's best move can be worth at this depth."""
        self._search_root = _search_root.prepare(self._rules, self.thread, 0, 0, 0)

    @property
    def is_stopped(self) -> bool:
        """Whether a limit or a request has ended this search."""
        return bool(self.thread.stopped)

    @property
    def best_move_share(self) -> float:
        """The share of the nodes that went to the best move. It is high when others fail fast."""
        return self._effort[self.lines[0].moves[0]] / int(self.thread.nodes)

    def start(self, position: Position, node_limit: int, stop_flag: Array) -> None:
        """Turn to a new position. What was learned about moves carries over."""
        set_root(self.thread, position, node_limit, stop_flag)
        self._root_moves = position.move_codes()
        self.lines = []
        self._effort.clear()

    def deepen(self, depth: int, line_count: int = 1) -> None:
        """Find the best lines at `depth` (MultiPV): each is the best without those before it."""
        found: list[Line] = []
        earlier = self.lines
        for _ in range(min(line_count, len(self._root_moves))):
            taken = {line.moves[0] for line in found}
            set_root_moves(
                self.thread, tuple(move for move in self._root_moves if move not in taken)
            )
            if line := self._best_line(depth, earlier[0] if earlier else None):
                found.append(line)
                earlier = [each for each in earlier if each.moves[0] != line.moves[0]]
            if self.is_stopped:
                break
        found.sort(key=lambda line: -line.score)
        if not self.is_stopped or (found and self._is_improvement(found[0])):
            self.lines = found

    def take_last_look(self, line_count: int) -> None:
        """Having been stopped at the very start, try to finish the first depth all the same."""
        allow_last_look(self.thread)
        self.deepen(1, line_count)
        self.thread.stopped = True

    def shorten_mate(self) -> None:
        """Look at every move for a quicker end than the one found, which pruning may have hid."""
        found = self.lines[0]
        for plies in range(2 - (found.score > 0), WIN - abs(found.score), 2):
            if self.find_mate(plies, found.depth) or self.is_stopped:
                break

    def find_mate(self, plies: int, depth: int) -> bool:
        """Look at every move for a win in an odd number of plies, or a loss in an even number.

        If there is one, it becomes the best line, and counts as a result of `depth`.
        """
        use = self.thread.use
        usual = use.copy()
        for name in (*SELECTIVE, "table_scores", "extensions", "singular", "quiescence"):
            use[name] = False
        set_root_moves(self.thread, self._root_moves)
        # The winner asks whether any move wins by then; the loser, whether any lasts longer.
        wins = plies % 2 == 1
        bar = WIN - plies - 1 if wins else plies - WIN
        is_found = self._search(plies, bar, bar + 1) == wins and not self.is_stopped
        if is_found:
            self._search(plies, *((bar, INFINITY) if wins else (-INFINITY, bar + 1)))
        self.thread.use = usual
        if not is_found or self.is_stopped:
            return False
        line = self._line(depth)
        others = [each for each in self.lines if each.moves[0] != line.moves[0]]
        self.lines = [line, *others][: max(len(self.lines), 1)]
        return True

    def _is_improvement(self, line: Line) -> bool:
        """Say whether the best line of an unfinished depth is proved better than what we have."""
        if line.score <= -DECIDED:
            return False  # A move that was not reached may yet hold.
        if not self.lines:
            return True
        known, *others = self.lines
        if line.score >= DECIDED and line.score > known.score:
            return True
        return line.score > self._ceiling and line.moves[0] != known.moves[0] and not others

    def _best_line(self, depth: int, earlier: Line | None) -> Line | None:
        """Search in an aspiration window around the earlier score, widening it until one is inside.

        If stopped, return the best of the moves searched, unless its score is only a bound. A
        forced win is kept all the same.
        """
        self.thread.root_hash_move = earlier.moves[0] if earlier else NO_MOVE
        alpha, beta, delta = -INFINITY, INFINITY, int(self.thread.margin) // 4 + 1
        aspires = self.thread.use.aspiration and depth >= ASPIRATION_DEPTH
        if aspires and earlier and abs(earlier.score) < DECIDED:
            alpha, beta = earlier.score - delta, earlier.score + delta
        win, self._ceiling = None, INFINITY
        while True:
            line = self._line(depth) if self._search(depth, alpha, beta) else None
            if earlier and self.thread.root_hash_move == earlier.moves[0]:
                self._ceiling = min(self._ceiling, int(self.thread.root_hash_ceiling))
            if line and line.score < beta:
                return line
            if line and line.score > WIDEST_MARGIN:
                win = replace(line, is_exhaustive=False)
            if self.is_stopped:
                return win
            delta += delta // 2 + 1
            if line:
                self.thread.root_hash_move = line.moves[0]
                beta = line.score + delta if line.score + delta <= MAX_EVALUATION else INFINITY
            else:
                alpha = alpha - delta if delta < MAX_EVALUATION // 8 else -INFINITY

    def _search(self, depth: int, alpha: int, beta: int) -> bool:
        """Search the root, and say whether a move scored above `alpha`."""
        thread = self.thread
        before = thread.root_hash_nodes = thread.nodes
        self._search_root(self._rules, thread, depth, alpha, beta)
        self._effort[int(thread.root_hash_move)] += int(thread.root_hash_nodes - before)
        return bool(thread.stack["pv_length"][0])

    def _line(self, depth: int) -> Line:
        is_exhaustive = not (self.thread.estimates or self.is_stopped)
        return Line(
            int(self.thread.root_score), principal_variation(self.thread), depth, is_exhaustive
        )
