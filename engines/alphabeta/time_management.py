"""Time management: under a clock, time that an easy move saves can be spent on a hard one."""

from engines.search import Choice, Search

OVERTIME = 3
"""A depth that has begun may run to this many times the move's budget."""
BUDGET_SHARES = (1.1, 0.8, 0.65, 0.55, 0.45)
"""No depth begins after this share: less the longer the best move has stood."""
SETTLED_DEPTH = 5
"""Before this, values and node counts say little about how hard the move is."""


class TimeManager:
    """Decides after each depth whether to begin another."""

    def __init__(self, search: Search, move_count: int) -> None:
        self._search, self._budget, self._move_count = search, search.seconds, move_count
        self._move, self._stability, self._usual_value = "", 0, 0.0
        search.allow_overtime(OVERTIME)

    def is_time_to_move(self, choice: Choice, best_move_share: float) -> bool:
        """Think longer while the best move changes, has rivals that take nodes, or loses value."""
        if self._search.limits.clock is None:
            return False
        self._stability = self._stability + 1 if choice.move == self._move else 0
        self._move, value = choice.move, choice.value or 0
        share = BUDGET_SHARES[min(self._stability // 2, len(BUDGET_SHARES) - 1)]
        if (choice.depth or 0) < SETTLED_DEPTH:
            self._usual_value = value
        else:
            share *= 2 - 1.5 * best_move_share
            share *= min(max(1 + 4 * (self._usual_value - value), 0.85), 1.5)
            self._usual_value += (value - self._usual_value) / 3
        return self._move_count == 1 or self._search.elapsed >= share * self._budget
