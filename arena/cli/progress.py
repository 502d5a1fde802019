"""Shows on standard error every activity that is announced, and every line that is logged."""

import logging
import sys
import time
from typing import TYPE_CHECKING

from arena.cli.output import console
from games.plumbing import activity

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

LIVE_SECONDS = 0.25
LINE_SECONDS = 15.0
"""Between lines of progress, when standard error is a file."""
LARGEST_SHARE = 0.02
"""Of a core, that working out the standings may take from the games."""
LONGEST_PAUSE_SECONDS = 3


def show_progress() -> None:
    """Show progress from now on: live on a terminal, and otherwise in a line now and then."""
    activity.listeners.append((_LiveDisplay if sys.stderr.isatty() else _LineDisplay)().update)
    logger = logging.getLogger("arena")
    logger.addHandler(_Printer())
    logger.setLevel(logging.INFO)
    logger.propagate = False


class _Printer(logging.Handler):
    """Prints through the console, which keeps a line clear of the live display."""

    def emit(self, record: logging.LogRecord) -> None:
        console(errors=True).print(record.getMessage(), soft_wrap=True)


class _LineDisplay:
    def __init__(self) -> None:
        self._mentioned: set[str] = set()
        self._due = 0.0

    def update(self) -> None:
        for each in activity.running[:]:
            is_due = each.status and time.monotonic() > self._due
            if is_due or each.description not in self._mentioned:
                self._mentioned.add(each.description)
                self._due = time.monotonic() + LINE_SECONDS
                print(f"{each}{_score(each.subject)}", file=sys.stderr, flush=True)


def _score(subject: object) -> str:
    """Write how a match stands, to follow its line of progress."""
    if subject is None:
        return ""
    from arena.cli.standings import live_score

    return live_score(subject)


class _LiveDisplay:
    """A line for each activity, below the standings of any event that is being played."""

    def __init__(self) -> None:
        self._live: Live | None = None
        self._standings: list[RenderableType] = []
        self._due = 0.0

    def update(self) -> None:
        from rich.live import Live

        self._update_standings()
        if self._live is not None and not activity.running:
            self._live.stop()
            self._live = None
        elif self._live is None and activity.running:
            self._live = Live(
                get_renderable=self._draw,
                console=console(errors=True),
                transient=True,
                redirect_stdout=False,
            )
            self._live.start()

    def _update_standings(self) -> None:
        """This is done on the working thread, as an event may not be read while it changes."""
        subjects = [each.subject for each in activity.running[:] if each.subject is not None]
        if not subjects:
            self._standings = []
        elif (now := time.monotonic()) > self._due:
            from arena.cli.standings import live_standings

            self._standings = live_standings(subjects[-1])
            affordable = min((time.monotonic() - now) / LARGEST_SHARE, LONGEST_PAUSE_SECONDS)
            self._due = now + max(LIVE_SECONDS, affordable)

    def _draw(self) -> "RenderableType":
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        lines = Table.grid(padding=(0, 2))
        for each in activity.running[:]:
            bar = ProgressBar(1, each.fraction or 0, 20, pulse=each.fraction is None)
            lines.add_row(bar, str(each))
        return Group(*self._standings, lines)
