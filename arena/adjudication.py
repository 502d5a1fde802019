"""Ends a game early once both bots have agreed on its result for some time."""

from collections.abc import Sequence

from engines.search import Choice
from games.position import Outcome

WON_VALUE, WON_PLIES = 0.93, 6
DRAWN_VALUE, DRAWN_PLIES, EARLIEST_DRAW = 0.04, 16, 80


def agreed_outcome(choices: Sequence[Choice | None], ply: int, last_mover: int) -> Outcome | None:
    """Judge by the latest choices, oldest first. A bot that gives no value agrees to nothing."""
    values = []  # From the last mover's side, newest first.
    for age, choice in enumerate(reversed(choices)):
        if choice is None or choice.value is None:
            break
        values.append(choice.value * (-1) ** age)
    if len(values) >= WON_PLIES:
        if min(values[:WON_PLIES]) >= WON_VALUE:
            return Outcome(last_mover, "adjudication")
        if max(values[:WON_PLIES]) <= -WON_VALUE:
            return Outcome(1 - last_mover, "adjudication")
    is_late = ply >= EARLIEST_DRAW and len(values) >= DRAWN_PLIES
    if is_late and max(map(abs, values[:DRAWN_PLIES])) <= DRAWN_VALUE:
        return Outcome(None, "adjudication")
    return None
