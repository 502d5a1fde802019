"""`arena bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import Depth, Encoding, Json, Movetime, Nodes, argument, flag, option
from arena.cli.output import console, print_json, table
from games.errors import InputError

if TYPE_CHECKING:
    from arena.bench.runner import BenchOptions
    from arena.bench.tables import Section

PEER_REPEATS = 3


def bench(
    game: Annotated[str | None, argument("[GAME]", "Without one, a tour of them all.")] = None,
    suite: Annotated[
        list[Path] | None, option("FILE", "EPD, OBF or a list of puzzles. May be repeated.")
    ] = None,
    encoding: Encoding = None,
    bot: Annotated[
        list[str] | None, typer.Option("--bot", metavar="BOT", help="May be repeated.")
    ] = None,
    movetime: Movetime = None,
    nodes: Nodes = None,
    depth: Depth = None,
    count: Annotated[int | None, option("N", "Problems in each suite.")] = None,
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
    from arena.bench.runner import BenchOptions
    from arena.clock import TimeControl

    if out is not None and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file: the results need a folder")
    if studies is None:
        has_reader = out is not None or not as_json
        studies = bool(think or games) or (has_reader and not (suite or bot))
    control = TimeControl(movetime, nodes, depth)
    repeats = (PEER_REPEATS if peers else 1) if repeats is None else repeats
    options = BenchOptions(
        game,
        suite or (),
        bot or (),
        control,
        seed,
        count,
        repeats,
        studies,
        think or (),
        games,
        encoding,
    )
    if not peers:
        _measure(options, out, as_json)
    elif suite or bot or think or games or count or control.limits().are_set:
        raise InputError("--peers does fixed work: it takes only a game, --repeats and --no-cold")
    else:
        _compare(options, cold, out, as_json)


def _measure(options: "BenchOptions", out: Path | None, as_json: bool) -> None:
    from arena.bench.report import check_folder, summaries, write_report
    from arena.bench.runner import Bench
    from arena.bench.tables import tabulate
    from games.plumbing.folders import data_folder

    measuring = Bench(options)
    if out is not None:
        check_folder(out)
    folder = out or (None if as_json else data_folder("bench"))
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        for finding in measuring.run():
            _show(tabulate(finding), as_json)
    finally:
        # What was finished before an interruption is kept.
        if as_json and any(measuring.findings.runs):
            print_json(summaries(measuring.findings))
        if folder is not None and any(measuring.findings.runs):
            page = write_report(measuring.findings, folder)
            console(errors=as_json).print(f"Plots: {page}", soft_wrap=True)


def _compare(options: "BenchOptions", cold: bool, out: Path | None, as_json: bool) -> None:
    from arena.bench.peers import run_comparisons, tabulate_comparisons
    from arena.bench.report import check_peers_file, write_peers_file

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
