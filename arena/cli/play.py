"""`arena` and `arena play`: the window."""

from pathlib import Path
from typing import Annotated

import typer

import games
from arena.cli.options import Depth, Encoding, Movetime, Nodes, PositionText, Seed, TimeControl
from arena.cli.picture import Picture
from games.errors import InputError, unknown
from games.game_file import GameFile
from games.plumbing.spec import parse

PLAYER_HELP = "human, adaptive, or any bot."


def home(context: typer.Context) -> None:
    """Open the window, when no command is given."""
    if context.invoked_subcommand is None:
        play()


def play(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME or FILE]", help="A game, a file of games, or a picture."),
    ] = None,
    first: Annotated[str | None, typer.Option(metavar="BOT", help=PLAYER_HELP)] = None,
    second: Annotated[str | None, typer.Option(metavar="BOT", help=PLAYER_HELP)] = None,
    position: PositionText = None,
    movetime: Movetime = None,
    tc: TimeControl = None,
    nodes: Nodes = None,
    depth: Depth = None,
    seed: Seed = None,
    handicap: Annotated[
        int | None, typer.Option(metavar="STONES", help="In Go, the stones that Black starts with.")
    ] = None,
    encoding: Encoding = None,
    game_file: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The Python file of a record's game."),
    ] = None,
) -> None:
    """Play or watch in a window. `arena` alone does the same."""
    from arena.window.app import App
    from arena.window.model.setup import Setup, seating

    options = (first, second, position, movetime, tc, nodes, depth, seed, handicap)
    has_options = any(option is not None for option in options)
    is_file = game is not None and _is_file(game)
    if encoding and not is_file:
        raise InputError("--encoding needs a file, as in `arena play old.pgn --encoding cp1250`")
    if game_file:
        if not is_file:
            raise InputError("--game needs a record, as in `arena play games.txt --game mine.py`")
        games.load(game_file)
    if game is None or is_file:
        if has_options:
            raise InputError("these options need a game, as in `arena play chess --first best`")
        app = App()
        if game:
            app.open_path(Path(game), encoding)
    else:
        from arena import clock

        if handicap and position:
            raise InputError("give either a handicap or a position, not both")
        control = clock.TimeControl.parse(movetime, tc, nodes, depth)
        setup = Setup(
            game, seating(first, second), seed=seed, handicap=handicap or 0, **vars(control)
        )
        picture = Picture.named_by(position)
        reading = picture.read(games.load(game)) if picture else None
        app = App()
        if reading and reading.needs_checking:
            from arena.window.screens.editor import edit

            edit(app, reading, lambda position: setup)
        else:
            app.begin(setup, picture.position(reading) if picture and reading else position)
    app.require_load()
    app.run()


def _is_file(text: str) -> bool:
    """Tell a file from a game, refusing what is neither before a window opens."""
    if file := GameFile.named_by(text):
        return not file.is_game
    names = games.names()
    if text.partition("(")[0].strip().lower() in names:
        parse(text)
        return False
    if Path(text).suffix or Path(text).name != text or Path(text).exists():
        Path(text).stat()
        return True
    raise unknown("game", text, names)
