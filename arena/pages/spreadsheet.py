"""Writes tables for spreadsheets."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from games.plumbing.files import replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    with replacing(path) as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, headings))
        writer.writerows(map(_inert, row) for row in rows)


def rounded(value: object) -> object:
    """Keep four decimals of a cell that is a fraction."""
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
