"""`arena review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import INTERRUPTED, Encoding, GameOfFile, Json, argument, flag, option
from arena.cli.output import print_json

if TYPE_CHECKING:
    from arena.review import Review


def review(
    file: Annotated[Path, argument("FILE", "Any file of games that `arena replay` reads.")],
    number: Annotated[int | None, option("N", "Review only this game of the file.")] = None,
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="The analyst: any that evaluates.")
    ] = "best",
    effort: Annotated[float, option("X", "Search this many times as long.")] = 1,
    nodes: Annotated[int | None, option("N", "Nodes for a first look at a position.")] = None,
    movetime: Annotated[float | None, option("SECONDS", "Time for that, instead.")] = None,
    depth: Annotated[int | None, option("N", "Plies to search, instead.")] = None,
    jobs: Annotated[int | None, option("N", "Threads. By default, one for each core.")] = None,
    save: Annotated[bool, flag("--save", "Write the review into FILE.")] = False,
    out: Annotated[Path | None, option("FILE", "Write the reviewed games into this file.")] = None,
    game: GameOfFile = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Find each player's mistakes, and say what is wrong with them."""
    from arena.api.review import part_of, run_review

    def show(place: int, found: "Review") -> None:
        print(*part_of(place, found).lines(), "", sep="\n", flush=True)

    try:
        result = run_review(
            file,
            bot=bot,
            effort=effort,
            nodes=nodes,
            movetime=movetime,
            depth=depth,
            jobs=jobs,
            number=number,
            game=game,
            encoding=encoding,
            out=out,
            save=save,
            report=None if as_json else show,
        )
    except KeyboardInterrupt as interruption:
        if as_json and interruption.args:
            print_json(interruption.args[0])
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print_json(result)
