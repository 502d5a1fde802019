"""Writes the findings to a folder: JSON, CSV and a page."""

import json
import platform
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.bench.runner import Finding, Findings
from arena.bench.tables import tabulate
from arena.pages.spreadsheet import write_csv
from games.errors import InputError
from games.plumbing.files import replacing

FORMAT_VERSION = 1
PAGE, STORED = "bench.html", "bench.json"
PAGE_TITLE = b"<title>Search benchmark"
TABLES = {
    "bench.csv": "results",
    "bench-problems.csv": "problems",
    "bench-refinements.csv": "refinements",
    "bench-strength.csv": "strength",
    "bench-turing.csv": "turing",
}
"""Each spreadsheet, with the key under which `STORED` has its rows."""
PEERS = "peers.csv"
PEERS_HEADINGS = (
    "game,work,unit,value,lowest,highest,peer,peer_value,ratio,skipped",
    "game,work,unit,value,lowest,highest,target,peer,peer_value,ratio,target_ratio,met,skipped",
)
"""Its first line, as written now and by version 0.1."""


def summaries(findings: Findings) -> list[dict[str, Any]]:
    """Return the command's JSON: an entry for each bot and suite."""
    return _results(findings) + _turing(findings)


def _results(findings: Findings) -> list[dict[str, Any]]:
    return [run.summary() for runs in findings.runs for run in runs]


def _turing(findings: Findings) -> list[dict[str, Any]]:
    return [row for test in findings.turing_tests for row in test.summaries()]


def check_folder(folder: Path) -> None:
    """Refuse a folder in which the report would replace a file that no earlier report made."""
    _refuse_file(folder)
    try:
        stored = {"turing": []} | json.loads((folder / STORED).read_bytes())  # 0.1 had none.
        rows = {name: stored[key][:1] for name, key in TABLES.items()}
        rows["bench.csv"] = [*map(_flat, rows["bench.csv"])]
        ours = {name for name in rows if rows[name] and _has_headings(folder / name, rows[name][0])}
        ours.add(STORED)
        if (folder / PAGE).is_file() and PAGE_TITLE in (folder / PAGE).read_bytes():
            ours.add(PAGE)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        ours = set()
    for name in (*TABLES, STORED, PAGE):
        if name not in ours:
            _keep(folder / name)


def check_peers_file(folder: Path) -> None:
    """Refuse a folder in which `write_peers_file` would replace a file of the user's."""
    _refuse_file(folder)
    if not any(_has_headings(folder / PEERS, [each]) for each in PEERS_HEADINGS):
        _keep(folder / PEERS)
    folder.mkdir(parents=True, exist_ok=True)


def write_peers_file(results: list[dict[str, Any]], folder: Path) -> None:
    """Write the results of `run_comparisons` for a spreadsheet."""
    write_csv(folder / PEERS, list(results[0]), (row.values() for row in results))


def _refuse_file(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: the results need a folder")


def _has_headings(path: Path, headings: Iterable[str]) -> bool:
    """Say whether a file is a spreadsheet with just these columns."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.readline().rstrip() == ",".join(headings).encode()


def _keep(path: Path) -> None:
    """Refuse to go on if anything is at `path`."""
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} would be overwritten: choose another folder")


def write_report(findings: Findings, folder: Path) -> Path:
    """Write every file, all named `bench*`, and return the path of the page."""
    tables = {
        "results": _results(findings),
        "turing": _turing(findings),
        "problems": [
            {"game": run.suite.game.name, "suite": run.suite.name, "bot": run.bot, **asdict(trial)}
            for runs in findings.runs
            for run in runs
            for trial in run.trials
        ],
        "refinements": [
            {
                "game": ablation.game.spec,
                "search": variant.name,
                "spec": variant.spec,
                "depth": depth,
                "nodes": nodes,
            }
            for ablation in findings.ablations
            for variant in ablation.counted
            for depth, nodes in enumerate(variant.nodes, 1)
        ],
        "strength": [
            {"game": strength.game.spec, **asdict(each)}
            for strength in findings.strengths
            for each in strength.ratings
        ],
    }
    # Whenever this is interrupted, `STORED` vouches for every spreadsheet that is there.
    for name in TABLES:
        (folder / name).unlink(missing_ok=True)
    with replacing(folder / STORED) as file:
        json.dump({"version": FORMAT_VERSION, **tables}, file)
    for name, key in TABLES.items():
        if rows := [*map(_flat, tables[key])] if key == "results" else tables[key]:
            write_csv(folder / name, list(rows[0]), (row.values() for row in rows))
    _write_page(findings, folder / PAGE)
    return folder / PAGE


def _flat(summary: dict[str, Any]) -> dict[str, Any]:
    row = {name: value for name, value in summary.items() if name != "heuristic"}
    for name, (low, high) in row.pop("spread").items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row


def _write_page(findings: Findings, path: Path) -> None:
    from arena.bench.plots import plot
    from arena.pages.page import write_page

    parts: list[Finding] = [*findings.ablations, *findings.strengths]
    parts += [runs for runs in findings.runs if runs]
    parts += [test for test in findings.turing_tests if test.verdicts]
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        sections=[(tabulate(part), plot(part), _misses(part)) for part in parts],
        machine=f"{platform.system()} on {platform.machine()}, Python {platform.python_version()}",
        date=f"{datetime.now():%Y-%m-%d %H:%M}",
    )


def _misses(part: Finding) -> dict[str, list[str]]:
    runs = part if isinstance(part, list) else []
    missed = {
        run.bot: list(dict.fromkeys(each.problem for each in run.trials if each.solved is False))
        for run in runs
    }
    return {bot: problems for bot, problems in missed.items() if problems}
