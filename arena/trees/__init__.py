"""Pictures of small search trees, for `arena analyse --tree`."""

from pathlib import Path

from arena.trees import game_tree, puzzle_tree
from arena.trees.drawing import write_svg
from engines.search import Choice, Limits
from games.position import Position


def draw_search(position: Position, bot: str | None, limits: Limits, path: Path) -> Choice:
    """Search `position`, draw what the search did into `path`, and return its choice."""
    kind = puzzle_tree if position.game.is_puzzle else game_tree
    choice, picture = kind.trace(position, bot, limits)
    write_svg(picture, path)
    return choice
