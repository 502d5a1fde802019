"""What commands print: results on standard output, and progress on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import typer

from arena.cli.options import INTERRUPTED

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from arena.api.results import Fields

Result = TypeVar("Result", bound="Fields")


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


def print_result(
    run: "Callable[[], Result]", show: "Callable[[Result], None]", as_json: bool
) -> None:
    """Print the result of a call that plays games, even one that Ctrl-C cut short."""
    try:
        result = run()
    except KeyboardInterrupt as interruption:
        if not interruption.args:
            raise
        [result] = interruption.args
    if as_json:
        print_json(result)
    else:
        show(result)
    if not result.finished:
        raise typer.Exit(INTERRUPTED)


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
