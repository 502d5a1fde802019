"""The arguments and options that several commands share."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from games.position import Position

GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A game from `arena games`, such as chess.")
]
PositionText = Annotated[
    str | None, typer.Option("--position", metavar="TEXT", help="Start from this position.")
]
MovesText = Annotated[str, typer.Option("--moves", metavar="TEXT", help="Play these moves first.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Movetime = Annotated[float | None, typer.Option(metavar="SECONDS", help="Time for each move.")]
TimeControl = Annotated[
    str | None, typer.Option("--tc", metavar="10+0.1", help="Seconds for a game, plus increment.")
]
Nodes = Annotated[int | None, typer.Option(metavar="N", help="Nodes for each move.")]
Depth = Annotated[int | None, typer.Option(metavar="N", help="Plies to search.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Fix all randomness.")]


def set_up(game: str, position: str | None, moves: str = "") -> "Position":
    """Return the position that GAME, --position and --moves describe."""
    import games

    chosen = games.load(game)
    start = chosen.start() if position is None else chosen.parse(position)
    without_numbers = re.sub(r"\b\d+\.+", " ", moves)
    return start.play_all(without_numbers.replace(",", " ").split())
