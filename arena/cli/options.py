"""The arguments and options that several commands share."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from games.position import Position

INTERRUPTED = 130


def option(metavar: str, description: str) -> Any:
    return typer.Option(metavar=metavar, help=description)


def argument(metavar: str, description: str) -> Any:
    return typer.Argument(metavar=metavar, help=description)


def flag(name: str, description: str) -> Any:
    return typer.Option(name, help=description)


GameArgument = Annotated[
    str, argument("GAME", "A game from `arena games`, such as chess, or its Python file.")
]
PositionText = Annotated[
    str | None,
    typer.Option("--position", metavar="TEXT", help="Start from this position, or picture of one."),
]
MovesText = Annotated[str, typer.Option("--moves", metavar="TEXT", help="Play these moves first.")]
Json = Annotated[bool, flag("--json", "Print one JSON value.")]
Movetime = Annotated[float | None, option("SECONDS", "Time for each move.")]
TimeControl = Annotated[
    str | None,
    typer.Option(
        "--tc", metavar="10+0.1", help="Seconds for a game, plus increment. 40/60: for 40 moves."
    ),
]
Nodes = Annotated[int | None, option("N", "Nodes for each move.")]
Depth = Annotated[int | None, option("N", "Plies to search.")]
Seed = Annotated[int | None, option("N", "Fix all randomness.")]
Out = Annotated[str | None, option("DIR", "The folder of results. By default, one under runs/.")]
GameOfFile = Annotated[
    str | None, option("GAME", "The game or its Python file, if it is not known.")
]
Encoding = Annotated[
    str | None, option("NAME", "The file's text encoding, such as cp1250, if it is misread.")
]
Trusted = Annotated[
    bool, flag("--trusted", "Run Python bots with your rights, instead of confined.")
]
Inside = Annotated[
    str | None,
    typer.Option("--as", metavar="BOT", help="Play each evaluate or heuristic inside this search."),
]
Entry = Annotated[
    str | None, option("NAME.py", "The file that plays, where a submission has several that could.")
]
ForbidBuiltIn = Annotated[
    bool, flag("--forbid-built-in", "An entrant that calls Plyground's own bots forfeits.")
]
Cluster = Annotated[str | None, option("ADDRESS", "Play on the Dask cluster with this scheduler.")]


def set_up(game: str, position: str | None, moves: str = "") -> "Position":
    """Return the position that GAME, --position and --moves describe."""
    import games
    from arena.cli.picture import Picture

    chosen = games.load(game)
    if picture := Picture.named_by(position):
        start = picture.position(picture.read(chosen))
    else:
        start = chosen.start() if position is None else chosen.parse(position)
    without_numbers = re.sub(r"\b\d+\.+", " ", moves)
    return start.play_all(without_numbers.replace(",", " ").split())
