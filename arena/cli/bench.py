"""`arena bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import Depth, Encoding, Json, Movetime, Nodes, argument, flag, option
from arena.cli.output import console, print_json, table
from games.errors import InputError

if TYPE_CHECKING:
    from arena.bench.tables import Section

PEER_REPEATS = 3


def bench(
    game: Annotated[str | None, argument("[GAME]", "Without one, a tour of them all.")] = None,
    suite: Annotated[
        list[Path] | None, option("FILE", "EPD, OBF or a list of puzzles. May be repeated.")
    ] = None,
    people: Annotated[
        Path | None, option("FILE", "People's games: can a classifier tell the bots' from them?")
    ] = None,
    encoding: Encoding = None,
    bot: Annotated[
        list[str] | None, typer.Option("--bot", metavar="BOT", help="May be repeated.")
    ] = None,
    movetime: Movetime = None,
    nodes: Nodes = None,
    depth: Depth = None,
    count: Annotated[
        int | None, option("N", "Problems in each suite, or games with --people.")
    ] = None,
    repeats: Annotated[int | None, option("N", "Measure N times and show the spread.")] = None,
    seed: Annotated[int, option("N", "Fix the problems and the bots.")] = 0,
    studies: Annotated[
        bool | None,
        typer.Option(
            help="Also measure each alpha-beta refinement, and strength against time. "
            "On unless a bot or a suite is named."
        ),
    ] = None,
    think: Annotated[
        list[float] | None, option("SECONDS", "A time a move to rate. Give two or more.")
    ] = None,
    games: Annotated[int | None, option("N", "Games of each pairing when rating.")] = None,
    peers: Annotated[
        bool, flag("--peers", "Instead, time us beside other installed programs.")
    ] = False,
    cold: Annotated[
        bool, typer.Option(help="With --peers, time starts from an empty cache.")
    ] = True,
    out: Annotated[Path | None, option("DIR", "Write the page, JSON and CSV here.")] = None,
    as_json: Json = False,
) -> None:
    """Compare searches on problems with known answers."""
    from arena.api.bench import BenchResult, run_bench

    if peers:
        has_limit = (movetime, nodes, depth) != (None,) * 3
        if suite or people or bot or think or games or count or has_limit:
            raise InputError(
                "--peers does fixed work: it takes only a game, --repeats and --no-cold"
            )
        _compare(game, PEER_REPEATS if repeats is None else repeats, cold, out, as_json)
        return
    if studies is None and as_json and out is None and not (think or games):
        studies = False  # Nothing would show them.

    def finish(result: BenchResult) -> None:
        if as_json:
            print_json(result)
        if result.page is not None:
            console(errors=as_json).print(f"Plots: {result.page}", soft_wrap=True)

    try:
        result = run_bench(
            game, bot or (), suite=suite or (), encoding=encoding, movetime=movetime, nodes=nodes,
            depth=depth, count=count, repeats=1 if repeats is None else repeats, seed=seed,
            studies=studies, think=think or (), games=games, out=out or not as_json, people=people,
            on_section=lambda section: _show(section, as_json),
        )  # fmt: skip
    except KeyboardInterrupt as interruption:
        for partial in interruption.args:
            finish(partial)
        raise
    finish(result)


def _compare(game: str | None, repeats: int, cold: bool, out: Path | None, as_json: bool) -> None:
    from arena.bench.peers import run_comparisons, tabulate_comparisons
    from arena.bench.report import check_peers_file, write_peers_file
    from arena.bench.runner import BenchOptions

    options = BenchOptions(game, repeats=repeats)
    if out is not None:
        check_peers_file(out)
    results = []
    try:
        for result in run_comparisons(options.game, options.repeats, cold=cold):
            results.append(result)
    finally:
        if results:
            _show(tabulate_comparisons(results), as_json)
            if as_json:
                print_json(results)
            if out is not None:
                write_peers_file(results, out)


def _show(section: "Section", as_json: bool) -> None:
    if not as_json:
        console().print(section.title, style="bold")
        console().print(section.caption, style="dim")
        console().print(table(section.headings, section.rows))
        for heading, *sentences in section.verdicts:
            console().print("\n" + "\n  ".join([heading, *sentences]), soft_wrap=True)
    for warning in section.warnings:
        console(errors=True).print(warning)
    if not as_json:
        console().print()
