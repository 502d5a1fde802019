"""The search for a mate that was asked for, which pruning could hide at any depth."""

from engines.alphabeta.deepening import IterativeDeepening


class MateSearch:
    """Looks at every move for a win in one move, then in two, and so on, up to `moves`.

    The ordinary search finds most long wins much sooner. So until that has reached its last
    depth, a step is taken only when it should cost no more nodes than have been used already.
    """

    def __init__(self, deepening: IterativeDeepening, moves: int, branching: int) -> None:
        self._deepening = deepening
        self._most_plies, self._branching = 2 * moves - 1, branching
        self._plies, self._last_cost = 1, 0

    def follow(self, depth: int, *, is_last: bool) -> bool:
        """Take the steps that are due after the ordinary search of `depth`. Say if one won."""
        deepening = self._deepening
        while self._plies <= min(self._most_plies, depth) and not deepening.is_stopped:
            before = int(deepening.thread.nodes)
            if not is_last and self._last_cost * self._branching > before:
                break
            if deepening.find_mate(self._plies, depth):
                return True
            self._plies, self._last_cost = self._plies + 2, int(deepening.thread.nodes) - before
        return False
