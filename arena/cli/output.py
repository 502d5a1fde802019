"""What commands print: results on standard output, and progress on standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from games.plumbing import activity

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table


@cache
def console(*, errors: bool = False) -> "Console":
    """Return the console for results or for progress. Neither reads markup in users' text."""
    from rich.console import Console

    stream = sys.stderr if errors else sys.stdout
    width = None if stream.isatty() else 200
    return Console(stderr=errors, markup=False, emoji=False, highlight=False, width=width)


def print_json(value: object) -> None:
    """Print a command's one JSON value."""
    print(json.dumps(value, allow_nan=False))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> "Table":
    """Lay out rows, with the first `left` columns as text and the others as numbers."""
    from rich import box
    from rich.table import Table

    laid_out = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        laid_out.add_column(heading, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        laid_out.add_row(*("" if cell is None else str(cell) for cell in row))
    return laid_out


def show_activities() -> None:
    """Show compiling and table building as they happen: live on a terminal, else a line each."""
    activity.listeners.append(_ActivityDisplay().update)


class _ActivityDisplay:
    def __init__(self) -> None:
        self._mentioned: set[str] = set()
        self._live: object = None

    def update(self) -> None:
        if sys.stderr.isatty():
            self._animate()
            return
        for description in {each.description for each in activity.running} - self._mentioned:
            self._mentioned.add(description)
            print(f"{description}...", file=sys.stderr, flush=True)

    def _animate(self) -> None:
        from rich.live import Live
        from rich.spinner import Spinner

        spinner = Spinner("dots")

        def draw() -> Spinner:
            spinner.text = "; ".join(map(str, activity.running))
            return spinner

        if isinstance(self._live, Live) and not activity.running:
            self._live.stop()
            self._live = None
        elif self._live is None and activity.running:
            self._live = Live(
                get_renderable=draw,
                console=console(errors=True),
                transient=True,
                redirect_stdout=False,
            )
            self._live.start()
