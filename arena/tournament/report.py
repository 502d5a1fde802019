"""Writes an event's files: the games, tables for spreadsheets, and one HTML page."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.grading.pages import write_grades
from arena.grading.tables import grades_table
from arena.pages.spreadsheet import rounded, write_csv
from arena.pages.viewer import Viewer
from arena.tournament import tables
from arena.tournament.event import Event
from arena.tournament.job import APART, BOTH, forfeits_of
from arena.tournament.replays import replay_of, seconds_of
from arena.tournament.summary import Summary
from arena.wording.numbers import counted
from games import formats
from games.plumbing.activity import announce
from games.plumbing.files import replacing

MOST_GAMES_SHOWN = 2000
"""Each is played through again for the page, which takes a few milliseconds."""
MOST_LOGS_SHOWN = 3
"""For each bot, with a different reason each."""
LARGEST_CROSSTABLE = 64
RESULT_COLUMNS = (
    "number",
    "round",
    "first",
    "second",
    "first_points",
    "reason",
    "plies",
    "seconds",
)


def write_reports(event: Event, summary: Summary) -> None:
    """Write every file afresh from the database."""
    folder, suffix = event.store.folder, formats.suffix(event.game)
    write_games(event)
    standings = summary.json()["standings"]
    rows = ([rank, *map(rounded, row.values())] for rank, row in enumerate(standings, 1))
    write_csv(folder / "standings.csv", ["rank", *standings[0]], rows)
    headings = [
        *RESULT_COLUMNS,
        "forfeited_by",
        "forfeit_reason",
        "also_forfeited_by",
        "first_seconds",
        "second_seconds",
    ]
    write_csv(folder / "results.csv", headings, _results(event))
    _write_page(event, summary, f"games{suffix}")
    write_grades(event, summary)


def write_games(event: Event) -> None:
    """Write the games that count, and any others, in the game's own format."""
    store, folder, suffix = event.store, event.store.folder, formats.suffix(event.game)
    store.settle()
    _write_records(folder / f"games{suffix}", store.games())
    if event.is_finished:  # Until then, a game that does not count may yet do so.
        superseded, path = store.superseded(), folder / f"superseded{suffix}"
        if first := next(superseded, None):
            _write_records(path, chain([first], superseded))
        else:
            path.unlink(missing_ok=True)


def tracebacks(event: Event) -> dict[str, str]:
    """Return, for each bot that forfeited, the log of one such game."""
    if not any(total.forfeits for total in event.tally.totals):
        return {}
    logs = {name: examples[0]["forfeit_log"] for name, (_, examples) in _forfeits(event).items()}
    return {name: log.strip() for name, log in logs.items() if log and log.strip()}


def _write_records(path: Path, rows: Iterable[sqlite3.Row]) -> None:
    with replacing(path) as file:
        file.writelines(row["record"] for row in rows)


def _results(event: Event) -> Iterator[list[object]]:
    for row in event.store.games():
        names = row["first_name"], row["second_name"]
        # A spreadsheet would take `1-0` for a date, so a result is given as points.
        is_drawn = not event.game.is_puzzle and row["forfeiter"] != BOTH
        points = {0: 1, 1: 0, None: 0.5 if is_drawn else 0}[row["winner"]]
        forfeiter, also, *_ = *(names[player] for player, _, _ in _forfeits_in(row)), None, None
        reason = row["forfeit_reason"] and row["forfeit_reason"].replace(APART, "; ")
        yield [
            *(row["number"], row["round"], *names, points, row["reason"], row["plies"]),
            *(rounded(row["seconds"]), forfeiter, reason, also, *map(rounded, seconds_of(row))),
        ]


def _forfeits_in(row: sqlite3.Row) -> list[tuple[int, str, str]]:
    return forfeits_of(row["forfeiter"], row["forfeit"], row["forfeit_reason"])


def _write_page(event: Event, summary: Summary, games_file: str) -> None:
    from arena.pages.page import write_page
    from arena.tournament.plots import llr_plot, plot

    headings, rows = tables.standings_table(summary)
    with announce("Writing the report"):
        shown = islice(event.store.games(), MOST_GAMES_SHOWN)
        viewer = Viewer(event.game, (replay_of(event, row) for row in shown))
    write_page(
        event.store.folder / "report.html",
        Path(__file__).with_name("report.html"),
        event=event,
        summary=summary,
        is_match=event.options.format == "match",
        tiles=tables.match_figures(summary) or _tiles(event, summary),
        headings=headings,
        rows=rows,
        plot=None if event.options.against else plot(event, summary),
        llr_plot=llr_plot(event),
        has_crosstable=2 < len(rows) <= LARGEST_CROSSTABLE
        and bool(event.tally.pairings)
        and not event.options.against,
        forfeits=_forfeits(event) if summary.facts["forfeits"] else {},
        grades=grades_table(summary.grades) if event.options.against else None,
        viewer=viewer,
        games_file=games_file,
        counted=counted,
        points_text=tables.points_text,
    )


def _tiles(event: Event, summary: Summary) -> dict[str, str]:
    results, games = event.tally.by_colour, max(summary.games, 1)
    tiles = {"Bots": str(len(event.entrants))}
    if summary.is_puzzle:
        tiles |= {"Attempts": f"{summary.games:,}", "Solved": f"{results.wins / games:.0%}"}
    else:
        tiles["Games"] = f"{summary.games:,}"
        tiles[f"{event.game.sides[0]}'s score"] = f"{results.points / games:.0%}"
        tiles["Drawn"] = f"{results.draws / games:.0%}"
    return tiles | {"Forfeits": f"{summary.facts['forfeits']:,}"}


def _forfeits(event: Event) -> dict[str, tuple[Counter[str], list[Any]]]:
    """Return each bot's forfeits by kind, and a few that differ as examples."""
    examples: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for row in event.store.games():
        for player, kind, reason in _forfeits_in(row):
            shown = examples[row["second_name" if player else "first_name"]]
            is_new_kind = all(each["forfeit"] != kind for each in shown.values())
            # A game that it alone forfeited has only its own log.
            is_better = reason in shown and shown[reason]["forfeiter"] == BOTH
            if is_better or (reason not in shown and (len(shown) < MOST_LOGS_SHOWN or is_new_kind)):
                shown[reason] = {**row, "forfeit": kind, "forfeit_reason": reason}
    totals = zip(event.entrants, event.tally.totals, strict=True)
    return {
        entrant.name: (total.forfeits, list(examples[entrant.name].values()))
        for entrant, total in totals
        if total.forfeits
    }
