"""The search for a mate that was asked for, which pruning could hide at any depth."""

from engines.alphabeta.deepening import Deepener


class MateHunt:
    """Looks at every move for a win in one move, then in two, and so on, up to `moves`.

    The ordinary search finds most long wins much sooner. So until that has reached its last
    depth, a step is taken only when it should cost no more nodes than have been used already.
    """

    def __init__(self, deepener: Deepener, moves: int, branching: int) -> None:
        self._deepener = deepener
        self._most_plies, self._branching = 2 * moves - 1, branching
        self._plies, self._last_cost = 1, 0

    def follow(self, depth: int, *, is_last: bool) -> bool:
        """Take the steps that are due after the ordinary search of `depth`. Say if one won."""
        deepener = self._deepener
        while self._plies <= min(self._most_plies, depth) and not deepener.is_stopped:
            before = int(deepener.walk["nodes"])
            if not is_last and self._last_cost * self._branching > before:
                break
            if deepener.find_end(self._plies, depth):
                return True
            self._plies, self._last_cost = self._plies + 2, int(deepener.walk["nodes"]) - before
        return False
