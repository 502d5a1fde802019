"""The results of a match or a tournament on the terminal: while it runs, and at its end."""

import sys

from rich.console import RenderableType
from rich.table import Table

from arena.api.compete import EventResult
from arena.cli.output import console, table
from arena.grading.grades import GRADES_FILE, PAGES_FOLDER
from arena.tournament.event import Event
from arena.tournament.summary import Summary, summarize
from arena.tournament.tables import caption, match_figures, results_table

WIDE_COLUMNS = 100
"""A narrower terminal is not shown the games won, drawn and lost."""


def live_standings(event: object) -> list[RenderableType]:
    """Draw as much of an event's results so far as fits the terminal."""
    if not isinstance(event, Event) or not (event.tally.games and event.schedule.has_standings):
        return []
    return [
        _results(summarize(event, intervals=False), max(console(errors=True).height - 8, 3)),
        "",
    ]


def live_score(event: object) -> str:
    """Write a match's score and Elo so far, to end a line. Other events have nothing to add."""
    if not isinstance(event, Event) or event.options.format != "match":
        return ""
    if not (event.schedule.has_standings and (figures := match_figures(summarize(event)))):
        return ""
    return " | {Won, drawn, lost} ({Score}), Elo {Elo (logistic)}".format_map(figures)


def print_event(result: EventResult) -> None:
    """Print the results for people."""
    say, summary = console().print, result.summary
    say(summary.title, style="bold", soft_wrap=True)
    say(caption(summary))
    say("", _results(summary), "")
    for note in summary.notes:
        say(note, soft_wrap=not sys.stdout.isatty())
    say(summary.verdict, style="bold", soft_wrap=not sys.stdout.isatty())
    if summary.folder is not None:
        if summary.grades:
            pages = f"with a page for each entrant in {summary.folder / PAGES_FOLDER}"
            say(f"Grades: {summary.folder / GRADES_FILE}, {pages}", soft_wrap=True)
        say(f"Report: {summary.folder / 'report.html'}", soft_wrap=True)


def _results(summary: Summary, most_rows: int | None = None) -> Table:
    if figures := match_figures(summary):
        grid = Table.grid(padding=(0, 3))
        for label, text in figures.items():
            grid.add_row(label, text)
        return grid
    headings, rows = results_table(summary)
    left_out = {"Won", "Drawn", "Lost"} if console().width < WIDE_COLUMNS else set()
    width = sum(max(map(len, column)) + 3 for column in zip(headings, *rows, strict=True))
    if width > console().width and summary.grades and summary.grades[0].against:
        left_out |= {*summary.grades[0].against, "Mean length", "Consistent"}
    kept = [place for place, each in enumerate(headings) if each not in left_out]
    headings, *rows = ([row[place] for place in kept] for row in (headings, *rows))
    return table(headings, rows[:most_rows], left=2)
