"""`arena match` and `arena tournament`."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated, Any

import typer

from arena.cli.options import (
    Cluster,
    Depth,
    Encoding,
    Entry,
    ForbidBuiltIn,
    GameArgument,
    Inside,
    Json,
    Movetime,
    Nodes,
    Out,
    Seed,
    TimeControl,
    Trusted,
    argument,
    flag,
    option,
)
from arena.cli.output import print_result

Command = Callable[..., None]

DEMONSTRATION_GAME = "othello"
DEMONSTRATION_BOTS = ["random", "alphabeta(depth=1)", "alphabeta(depth=2)", "alphabeta(depth=4)"]


def _shared_options(
    movetime: Movetime = None,
    tc: TimeControl = None,
    nodes: Nodes = None,
    depth: Depth = None,
    openings: Annotated[
        str | None,
        option("FILE", "Openings to play, or `none`. By default, balanced ones are made."),
    ] = None,
    openings_in_order: Annotated[
        bool, flag("--openings-in-order", "Play the file's openings in order, not shuffled.")
    ] = False,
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
    win_score: Annotated[
        int | None, option("CP", "Call a game won at this lead in centipawns.")
    ] = None,
    win_moves: Annotated[int | None, option("N", "The moves that the lead must last: 3.")] = None,
    one_sided: Annotated[
        bool, flag("--one-sided", "The loser's score is enough for a win.")
    ] = False,
    draw_score: Annotated[
        int | None, option("CP", "Call a game drawn at scores this near 0.")
    ] = None,
    draw_moves: Annotated[int | None, option("N", "The moves that they must last: 8.")] = None,
    draw_after: Annotated[
        int | None, option("N", "No draw for this many moves after the opening: 40.")
    ] = None,
    syzygy: Annotated[
        str | None, option("DIR", "End chess games by the Syzygy tables in these folders.")
    ] = None,
    syzygy_pieces: Annotated[
        int | None, option("N", "Look up only positions with at most this many pieces.")
    ] = None,
    syzygy_ignore_50: Annotated[
        bool, flag("--syzygy-ignore-50", "Count wins that the fifty-move rule would draw.")
    ] = False,
    syzygy_only: Annotated[
        str | None, option("wins|draws", "Take only these results from the tables.")
    ] = None,
    protocol_log: Annotated[
        str | None, option("FILE", "Append all that is said to and by the engines.")
    ] = None,
    trusted: Trusted = False,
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
    """What every command that plays games takes. Only the signature is used."""


def with_shared_options(without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Show typer the shared options in the place of a command's last parameter, `**shared`."""

    def decorate(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        shared = signature(_shared_options).parameters.values()
        kept = (each for each in shared if each.name not in without)
        vars(command)["__signature__"] = Signature([*own, *kept])
        return command

    return decorate


@with_shared_options()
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
    from arena.api.compete import run_match
    from arena.cli.standings import print_event

    given = {"out": True} | given_options(context, "game", "first", "second")
    print_result(lambda: run_match(game, first, second, **given), print_event, shared["as_json"])


@with_shared_options()
def tournament(
    context: typer.Context,
    game: Annotated[
        str | None, argument("[GAME or FILE.toml]", "Without it, a demonstration.")
    ] = None,
    bots: Annotated[
        list[str] | None, argument("[BOT]...", "Bots, or folders and zips of submissions.")
    ] = None,
    format: Annotated[
        str | None, option("NAME", "round-robin (default), gauntlet, swiss or knockout.")
    ] = None,
    games: Annotated[
        int | None, option("N", "Games for each pairing, or instances of a puzzle.")
    ] = None,
    rounds: Annotated[int | None, option("N", "The rounds of a Swiss tournament.")] = None,
    anchor: Annotated[str | None, option("NAME", "Rate this bot 0, not the average.")] = None,
    against: Annotated[
        list[str] | None, option("BOT", "A baseline. Each entrant meets only these, for a grade.")
    ] = None,
    inside: Inside = None,
    entry: Entry = None,
    roster: Annotated[
        str | None, option("FILE.csv", "The class list, for full names and missing work.")
    ] = None,
    forbid_built_in: ForbidBuiltIn = False,
    **shared: Any,
) -> None:
    """Rank a field of bots."""
    from arena.api.compete import run_tournament
    from arena.cli.standings import print_event

    given = {"out": True} | given_options(context, "game", "bots")
    if game is None:
        game, bots, given = DEMONSTRATION_GAME, DEMONSTRATION_BOTS, {"games": 20} | given
    print_result(lambda: run_tournament(game, bots or (), **given), print_event, shared["as_json"])


def given_options(context: typer.Context, *others: str) -> dict[str, Any]:
    """Return the options that the user typed, apart from `others`."""
    return {
        name: value
        for name, value in context.params.items()
        if value not in (None, ()) and value is not False and name not in ("as_json", *others)
    }
