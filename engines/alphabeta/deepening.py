"""Iterative deepening on one thread: each depth orders the moves for the next."""

from collections.abc import Mapping
from dataclasses import dataclass

from engines.alphabeta.refinements import SELECTIVE
from engines.alphabeta.tree import search_root
from engines.alphabeta.workspace import Shared, new_workspace
from engines.evaluation.evaluator import Evaluator
from engines.scores import DECIDED, INFINITY, WIN
from engines.walk import best_line, set_root_moves, start_walk
from games.compiler import Struct, kernel
from games.position import Position
from games.rules import NO_MOVE, Rules

ASPIRATION_DEPTH = 5


@kernel
def _search_root(
    rules: Rules, walk: Struct, shared: Shared, depth: int, alpha: int, beta: int
) -> int:
    return search_root(rules, walk, shared, depth, alpha, beta)


@dataclass(frozen=True)
class Line:
    """The best play after one root move, and whether its score rests on no estimate."""

    score: int
    moves: list[int]
    is_exhaustive: bool = False


class Deepener:
    """One thread's search, and the best lines that it has found so far."""

    def __init__(self, evaluator: Evaluator, use: Mapping[str, bool], shared: Shared) -> None:
        self.walk = new_workspace(evaluator, use)
        self.lines: list[Line] = []
        self._rules = evaluator.rules
        self._shared = shared
        self._root_moves: tuple[int, ...] = ()
        self._search_root = _search_root.prepare(self._rules, self.walk, shared, 0, 0, 0)

    @property
    def is_stopped(self) -> bool:
        """Whether a limit or a request has ended this search."""
        return bool(self.walk["stopped"])

    def start(self, position: Position, shared: Shared, node_limit: int) -> None:
        """Turn to a new position. What was learned about moves carries over."""
        start_walk(self.walk, position, node_limit)
        self._shared = shared
        self._root_moves = position.move_codes()
        self.lines = []

    def deepen(self, depth: int, line_count: int = 1) -> None:
        """Find the best lines at `depth`: each is the best once those before it are left out."""
        found: list[Line] = []
        earlier = self.lines
        for _ in range(min(line_count, len(self._root_moves))):
            taken = {line.moves[0] for line in found}
            set_root_moves(self.walk, tuple(move for move in self._root_moves if move not in taken))
            if line := self._best_line(depth, earlier[0] if earlier else None):
                found.append(line)
                earlier = [each for each in earlier if each.moves[0] != line.moves[0]]
            if self.is_stopped:
                break
        found.sort(key=lambda line: -line.score)
        self.lines = (found + earlier)[:line_count]

    def shorten(self) -> None:
        """Look at every move for a quicker end than the one found, which pruning may have hid."""
        use = self.walk["use"]
        usual = use.copy()
        for name in (*SELECTIVE, "table_scores", "extensions", "singular", "quiescence"):
            use[name] = False
        found = self.lines[0]
        for depth in range(2 - (found.score > 0), WIN - abs(found.score), 2):
            # The winner asks whether any move wins by now; the loser, whether any lasts longer.
            bar = WIN - depth - 1 if found.score > 0 else depth - WIN
            self._search(depth, bar, bar + 1)
            if self.is_stopped:
                break
            if bool(best_line(self.walk)) == (found.score > 0):
                self._search(depth, *((bar, INFINITY) if found.score > 0 else (-INFINITY, bar + 1)))
                self.lines = [found if self.is_stopped else self._line()]
                break
        self.walk["use"] = usual

    def _best_line(self, depth: int, earlier: Line | None) -> Line | None:
        """Search in a window around the earlier score, widening it until the score is inside."""
        self.walk["root_hash_move"] = earlier.moves[0] if earlier else NO_MOVE
        alpha, beta, reach = -INFINITY, INFINITY, int(self.walk["margin"]) // 4 + 1
        aspires = self.walk["use"]["aspiration"] and depth >= ASPIRATION_DEPTH
        if aspires and earlier and abs(earlier.score) < DECIDED:
            alpha, beta = earlier.score - reach, earlier.score + reach
        line = None
        while True:
            is_found = self._search(depth, alpha, beta)
            if is_found:
                line = self._line()
                self.walk["root_hash_move"] = line.moves[0]
            if self.is_stopped or (is_found and line and line.score < beta):
                return line
            reach *= 2
            if is_found and line:
                beta = line.score + reach if line.score + reach < DECIDED else INFINITY
            else:
                alpha = alpha - reach if reach < DECIDED // 8 else -INFINITY

    def _search(self, depth: int, alpha: int, beta: int) -> bool:
        """Search the root, and say whether a move scored above `alpha`."""
        self._search_root(self._rules, self.walk, self._shared, depth, alpha, beta)
        return bool(self.walk["frames"]["line_length"][0])

    def _line(self) -> Line:
        is_exhaustive = not (self.walk["guesses"] or self.is_stopped)
        return Line(int(self.walk["root_score"]), best_line(self.walk), is_exhaustive)
