"""Shows a match or a tournament on the terminal: live while it runs, and then its results."""

import sys
import time
from datetime import timedelta
from pathlib import Path

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from arena.cli.output import console, table
from arena.tournament.event import Event
from arena.tournament.runner import Watcher
from arena.tournament.summary import Summary, summarize
from arena.tournament.tables import match_figures, standings_table
from arena.wording.numbers import counted

LIVE_SECONDS = 0.25
LINE_SECONDS = 15.0
"""Between lines of progress, when standard error is a file."""
LARGEST_SHARE = 0.02
"""Of a core, that drawing may take from the games."""


class Progress(Watcher):
    """A progress bar with the standings, on standard error."""

    def __init__(self) -> None:
        self._home = Path.cwd()
        self._live: Live | None = None
        self._pause = LIVE_SECONDS if sys.stderr.isatty() else LINE_SECONDS
        self._started = time.monotonic()
        self._due = self._started + self._pause

    def begin(self, event: Event) -> None:
        console(errors=True).print(
            f"Results go to {self._shown(event.store.folder)}", soft_wrap=True
        )

    def tick(self, event: Event) -> None:
        now = time.monotonic()
        if not event.played:
            self._started = now
        if now < self._due:
            return
        if sys.stderr.isatty():
            if self._live is None:
                self._live = Live(console=console(errors=True), transient=True, auto_refresh=False)
                self._live.start()
            self._live.update(self._view(event), refresh=True)
        else:
            print(self._status(event), file=sys.stderr, flush=True)
        self._due = now + max(self._pause, min((time.monotonic() - now) / LARGEST_SHARE, 3))

    def warn(self, text: str) -> None:
        self.close()
        console(errors=True).print(text, soft_wrap=True)

    def close(self) -> None:
        """Take the live view off the screen."""
        if self._live is not None:
            self._live.stop()
            self._live = None

    def print_summary(self, summary: Summary) -> None:
        """Print the results for people."""
        say = console().print
        resumed = summary.facts["resumed"]
        count = counted(summary.games, "attempt" if summary.is_puzzle else "game")
        say(summary.title, style="bold", soft_wrap=True)
        say(f"{summary.subtitle} · {count}" + f", {resumed:,} from earlier runs" * bool(resumed))
        say("", _results(summary), "")
        for note in summary.notes:
            say(note, soft_wrap=not sys.stdout.isatty())
        say(summary.verdict, style="bold", soft_wrap=not sys.stdout.isatty())
        say(f"Report: {self._shown(summary.folder) / 'report.html'}", soft_wrap=True)

    def _shown(self, path: Path) -> Path:
        """Return a path as it leads from where the command was typed."""
        path = path.absolute()
        return path.relative_to(self._home) if path.is_relative_to(self._home) else path

    def _view(self, event: Event) -> RenderableType:
        done = event.played + event.stored
        bar = ProgressBar(max(event.schedule.total, done), done, width=30)
        if event.test is not None:
            lower, upper = event.test.bounds
            bar.update(abs(event.ratio), upper if event.ratio > 0 else -lower)
        line = Table.grid(padding=(0, 2))
        line.add_row(bar, self._status(event))
        most_rows = max(console(errors=True).height - 6, 3)
        return Group(_results(summarize(event, intervals=False), most_rows), "", line)

    def _status(self, event: Event) -> str:
        done, total = event.played + event.stored, event.schedule.total
        rate = event.played / max(time.monotonic() - self._started, 1e-3)
        if event.test is not None:
            return f"{counted(done, 'game')}, LLR {event.ratio:.2f}"
        status = f"{done:,} of {counted(max(total, done), 'game')}"
        if event.played > 1:
            status += f", about {timedelta(seconds=round(max(total - done, 0) / rate))} left"
        return status


def _results(summary: Summary, most_rows: int | None = None) -> Table:
    if figures := match_figures(summary):
        grid = Table.grid(padding=(0, 3))
        for label, text in figures.items():
            grid.add_row(label, text)
        return grid
    headings, rows = standings_table(summary)
    if console().width < 100:
        kept = [
            place for place, each in enumerate(headings) if each not in ("Won", "Drawn", "Lost")
        ]
        headings, *rows = ([row[place] for place in kept] for row in (headings, *rows))
    return table(headings, rows[:most_rows], left=2)
