"""How a bot answers an offer of a draw."""

from typing import NamedTuple

from bots import Choice, Limits
from games.position import Position

WEIGHING_LIMITS = Limits(seconds=0.5)
"""For the search by which a bot judges an offer that is made while it is not its turn."""
LEVEL = 0.15
"""An expected result within this of 0 is level: in chess, less than half a pawn either way."""
FIRST_LEVEL_PLY = 30
"""From the ordinary start, a bot plays a level game on until here."""


class Reply(NamedTuple):
    accepts: bool
    reason: str


def reply_to_offer(position: Position, choice: Choice | None, player: int) -> Reply:
    """Answer for the bot that is `player`, from its own search of `position`."""
    # A weak level reports the value of the move that it picked, which need not be its best.
    values = [choice.value, *(each.value for each in choice.candidates)] if choice else []
    best = max((value for value in values if value is not None), default=None)
    if choice is None or best is None:
        return Reply(False, "it has no evaluation to go by")
    value = best if position.player == player else -best
    if value > LEVEL:
        return Reply(False, "it thinks that it is ahead")
    if value < -LEVEL:
        return Reply(True, "it thinks that it is behind")
    origin, game = position.origin, position.game
    is_ordinary = origin == game.start() or str(origin) in game.start_texts
    if is_ordinary and position.ply < FIRST_LEVEL_PLY and choice.exact != 0:
        return Reply(False, "it is too early")
    return Reply(True, "it thinks that the game is level")
