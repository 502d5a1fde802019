"""Writes the findings to a folder: JSON, CSV and a page."""

import json
import platform
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.bench.ladder import Ladder
from arena.bench.measure import Run
from arena.bench.session import Findings
from arena.bench.strength import Strength
from arena.bench.tables import tabulate
from arena.pages.spreadsheet import write_csv
from games.files import replacing

FORMAT_VERSION = 1
PAGE = "bench.html"


def summaries(findings: Findings) -> list[dict[str, Any]]:
    """Return the command's JSON: an entry for each bot and suite."""
    return [run.summary() for runs in findings.runs for run in runs]


def write_report(findings: Findings, folder: Path) -> Path:
    """Write every file, all named `bench*`, and return the path of the page."""
    tables = {
        "bench": [_flat(summary) for summary in summaries(findings)],
        "bench-problems": [
            {"game": run.suite.game.name, "suite": run.suite.name, "bot": run.bot, **asdict(trial)}
            for runs in findings.runs
            for run in runs
            for trial in run.trials
        ],
        "bench-refinements": [
            {
                "game": ladder.game.spec,
                "search": rung.name,
                "spec": rung.spec,
                "depth": depth,
                "nodes": nodes,
            }
            for ladder in findings.ladders
            for rung in ladder.rungs
            for depth, nodes in enumerate(rung.nodes, 1)
        ],
        "bench-strength": [
            {"game": strength.game.spec, **asdict(each)}
            for strength in findings.strengths
            for each in strength.ratings
        ],
    }
    for name, rows in tables.items():
        if rows:
            write_csv(folder / f"{name}.csv", list(rows[0]), (row.values() for row in rows))
        else:
            (folder / f"{name}.csv").unlink(missing_ok=True)
    whole = {name.removeprefix("bench-"): rows for name, rows in list(tables.items())[1:]}
    with replacing(folder / "bench.json") as file:
        json.dump({"version": FORMAT_VERSION, "results": summaries(findings), **whole}, file)
    _write_page(findings, folder / PAGE)
    return folder / PAGE


def _flat(summary: dict[str, Any]) -> dict[str, Any]:
    row = dict(summary)
    for name, (low, high) in row.pop("spread").items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row


def _write_page(findings: Findings, path: Path) -> None:
    from arena.bench.plots import plot
    from arena.pages.page import write_page

    parts: list[list[Run] | Ladder | Strength] = [*findings.ladders, *findings.strengths]
    parts += [runs for runs in findings.runs if runs]
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        sections=[(tabulate(part), plot(part), _misses(part)) for part in parts],
        machine=f"{platform.system()} on {platform.machine()}, Python {platform.python_version()}",
        date=f"{datetime.now():%Y-%m-%d %H:%M}",
    )


def _misses(part: list[Run] | Ladder | Strength) -> dict[str, list[str]]:
    runs = part if isinstance(part, list) else []
    missed = {
        run.bot: list(dict.fromkeys(each.problem for each in run.trials if each.solved is False))
        for run in runs
    }
    return {bot: problems for bot, problems in missed.items() if problems}
