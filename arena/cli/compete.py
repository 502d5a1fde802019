"""`arena match` and `arena tournament`."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import (
    INTERRUPTED,
    Cluster,
    Depth,
    Encoding,
    GameArgument,
    Json,
    Movetime,
    Nodes,
    Out,
    Seed,
    TimeControl,
    argument,
    flag,
    option,
)
from arena.cli.output import print_json
from games.errors import InputError

if TYPE_CHECKING:
    from arena.tournament.options import Options

DEMONSTRATION = {
    "game": "othello",
    "bots": ["random", "alphabeta(depth=1)", "alphabeta(depth=2)", "alphabeta(depth=4)"],
    "games": 20,
}


def _shared_options(
    movetime: Movetime = None,
    tc: TimeControl = None,
    nodes: Nodes = None,
    depth: Depth = None,
    openings: Annotated[
        str | None,
        option("FILE", "Openings to play, or `none`. By default, balanced ones are made."),
    ] = None,
    encoding: Encoding = None,
    opening_plies: Annotated[
        int | None, option("N", "The length of an opening, or of a shuffle.")
    ] = None,
    max_plies: Annotated[
        int | None, option("N", "Call a game drawn this long after its opening.")
    ] = None,
    resign: Annotated[bool, flag("--resign", "Let built-in bots resign lost games.")] = False,
    adjudicate: Annotated[
        bool, flag("--adjudicate", "End a game when both bots agree on its result.")
    ] = False,
    trusted: Annotated[
        bool, flag("--trusted", "Run Python bots with your rights, instead of confined.")
    ] = False,
    seed: Seed = None,
    out: Out = None,
    fresh: Annotated[bool, flag("--fresh", "Start another folder instead of resuming.")] = False,
    extend: Annotated[bool, flag("--extend", "Let a folder take more games or rounds.")] = False,
    jobs: Annotated[
        int | None, option("N", "Games at once. By default, as many as fill the cores.")
    ] = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """What both commands take. Only the signature is used."""


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the shared options in the place of a command's last parameter, `**shared`."""
    *own, _ = signature(command).parameters.values()
    shared = signature(_shared_options).parameters.values()
    vars(command)["__signature__"] = Signature([*own, *shared])
    return command


@_with_shared_options
def match(
    context: typer.Context,
    game: GameArgument,
    first: Annotated[str, argument("BOT", "The bot that the figures are for.")],
    second: Annotated[str, argument("BOT", "Its opponent.")],
    games: Annotated[int | None, option("N", "100 by default; with --sprt, the most.")] = None,
    sprt: Annotated[
        tuple[float, float] | None, option("ELO0 ELO1", "Stop once the games pick one lead.")
    ] = None,
    sprt_model: Annotated[str | None, option("MODEL", "logistic (default) or normalized.")] = None,
    alpha: Annotated[float | None, option("P", "The SPRT's risk of a false H1: 0.05.")] = None,
    beta: Annotated[float | None, option("P", "The SPRT's risk of a false H0: 0.05.")] = None,
    **shared: Any,
) -> None:
    """Find out which of two bots is stronger."""
    from arena.tournament.options import Options

    given = _given(context, "first", "second")
    _compete(Options.of(given | {"bots": [first, second], "format": "match"}), shared["as_json"])


@_with_shared_options
def tournament(
    context: typer.Context,
    game: Annotated[
        str | None, argument("[GAME or FILE.toml]", "Without it, a demonstration.")
    ] = None,
    bots: Annotated[
        list[str] | None, argument("[BOT]...", "Bots, or folders of .py files.")
    ] = None,
    format: Annotated[
        str | None, option("NAME", "round-robin (default), gauntlet, swiss or knockout.")
    ] = None,
    games: Annotated[
        int | None, option("N", "Games for each pairing, or instances of a puzzle.")
    ] = None,
    rounds: Annotated[int | None, option("N", "The rounds of a Swiss tournament.")] = None,
    anchor: Annotated[str | None, option("NAME", "Rate this bot 0, not the average.")] = None,
    **shared: Any,
) -> None:
    """Rank a field of bots."""
    from arena.tournament.options import Options, read_options
    from games.plumbing.system import typed_path

    given, as_json = _given(context, "game", "bots"), shared["as_json"]
    if game is None:
        _compete(Options.of(DEMONSTRATION | given), as_json)
    elif not game.lower().endswith(".toml"):
        _compete(Options.of(given | {"game": game, "bots": bots or []}), as_json)
    elif bots:
        raise InputError(f"the bots of {game} are named in the file, not after it")
    else:
        # Paths in the file start from its folder, and those on the command line from here.
        for name in ("out", "openings"):
            if name in given and (name == "out" or typed_path(given[name]).exists()):
                given[name] = str(typed_path(given[name]).absolute())
        path = Path(game)
        _compete(read_options(path, given), as_json, path)


def _given(context: typer.Context, *others: str) -> dict[str, Any]:
    """Return the options that the user typed, apart from `others`."""
    return {
        name: value
        for name, value in context.params.items()
        if value is not None and value is not False and name not in ("as_json", *others)
    }


def _compete(options: "Options", as_json: bool, file: Path | None = None) -> None:
    from arena.cli.standings import print_summary
    from arena.tournament.runner import run

    summary = run(options, file)
    if as_json:
        print_json(summary.json())
    else:
        print_summary(summary)
    if not summary.is_finished:
        raise typer.Exit(INTERRUPTED)
