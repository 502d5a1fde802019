"""Writes an event's files: the games, tables for spreadsheets, and one HTML page."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.pages.spreadsheet import write_csv
from arena.phrases import counted
from arena.tournament import tables
from arena.tournament.event import Event
from arena.tournament.summary import Summary
from games import formats
from games.files import replacing
from games.record import result_text

MOST_GAMES_SHOWN = 1000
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
    store, folder, suffix = event.store, event.store.folder, formats.suffix(event.game)
    store.settle()
    _write_records(folder / f"games{suffix}", store.games())
    if event.is_finished:  # Until then, a game that does not count may yet do so.
        superseded, path = store.superseded(), folder / f"superseded{suffix}"
        if first := next(superseded, None):
            _write_records(path, chain([first], superseded))
        else:
            path.unlink(missing_ok=True)
    standings = summary.json()["standings"]
    rows = ([rank, *map(_rounded, row.values())] for rank, row in enumerate(standings, 1))
    write_csv(folder / "standings.csv", ["rank", *standings[0]], rows)
    headings = [*RESULT_COLUMNS, "forfeited_by", "forfeit_reason"]
    write_csv(folder / "results.csv", headings, _results(event))
    _write_page(event, summary, f"games{suffix}")


def _write_records(path: Path, rows: Iterable[sqlite3.Row]) -> None:
    with replacing(path) as file:
        file.writelines(row["record"] for row in rows)


def _rounded(value: object) -> object:
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def _results(event: Event) -> Iterator[list[object]]:
    for row in event.store.games():
        names = row["first_name"], row["second_name"]
        # A spreadsheet would take `1-0` for a date, so a result is given as points.
        points = {0: 1, 1: 0, None: 0 if event.game.is_puzzle else 0.5}[row["winner"]]
        forfeiter = None if row["forfeiter"] is None else names[row["forfeiter"]]
        yield [
            *(row["number"], row["round"], *names, points, row["reason"], row["plies"]),
            *(_rounded(row["seconds"]), forfeiter, row["forfeit_reason"]),
        ]


def _write_page(event: Event, summary: Summary, games_file: str) -> None:
    from arena.pages.page import write_page
    from arena.tournament.plots import plot

    headings, rows = tables.standings_table(summary)
    write_page(
        event.store.folder / "report.html",
        Path(__file__).with_name("report.html"),
        event=event,
        summary=summary,
        is_match=event.options.format == "match",
        tiles=tables.match_figures(summary) or _tiles(event, summary),
        headings=headings,
        rows=rows,
        plot=plot(event, summary),
        has_crosstable=2 < len(rows) <= LARGEST_CROSSTABLE and bool(event.tally.pairings),
        forfeits=_forfeits(event) if summary.facts["forfeits"] else {},
        games=islice(event.store.games(), MOST_GAMES_SHOWN),
        most_games=MOST_GAMES_SHOWN,
        games_file=games_file,
        counted=counted,
        points_text=tables.points_text,
        result_text=result_text,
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
    examples: dict[str, dict[str, sqlite3.Row]] = defaultdict(dict)
    for row in event.store.games():
        if row["forfeiter"] is not None:
            shown = examples[row["second_name" if row["forfeiter"] else "first_name"]]
            is_new_kind = all(each["forfeit"] != row["forfeit"] for each in shown.values())
            if len(shown) < MOST_LOGS_SHOWN or is_new_kind:
                shown.setdefault(row["forfeit_reason"], row)
    totals = zip(event.entrants, event.tally.totals, strict=True)
    return {
        entrant.name: (total.forfeits, list(examples[entrant.name].values()))
        for entrant, total in totals
        if total.forfeits
    }
