"""Reads a list of puzzles: one on each line, or a table with a column of them.

Published lists seldom state their goal. Unless the user or the file names one, each of the
puzzle's usual goals is tried, and the one that the positions and their lengths fit is taken.
"""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import bots
from arena.bench.suite import Case
from games.errors import InputError, quoted
from games.formats.skipped import Skipped
from games.plumbing.text import numbered_lines, read_text
from games.puzzle import Puzzle

HEADINGS = {
    "position": ("tiles", "position", "puzzle", "state", "board", "start"),
    "name": ("id", "name", "no", "number", "instance"),
    "goal": ("goal",),
    "length": ("optimal_moves", "optimal_length", "optimal", "solution_length", "length"),
}
COLUMN_OF = {heading: column for column, headings in HEADINGS.items() for heading in headings}
DELIMITERS = "\t;,|"
LENGTHS_CHECKED = 3
CHECK_NODES = 3_000_000


@dataclass(frozen=True)
class _Row:
    line: int
    position: str = ""
    name: str = ""
    goal: str = ""
    length: str = ""


class _Reading(NamedTuple):
    cases: list[Case]
    faults: list[str]


def read_puzzles(path: Path, puzzle: Puzzle, encoding: str | None, skipped: Skipped) -> list[Case]:
    """Read the puzzles under the goal that most of them fit, and hand the others to `skipped`."""
    lines = [
        (number, line)
        for number, line in numbered_lines(read_text(path, encoding=encoding).replace("\0", " "))
        if line.strip(f' "{DELIMITERS}') and not line.lstrip().startswith(("#", "%", "//", "```"))
    ]
    try:
        rows = _table(lines)
    except csv.Error as error:
        raise InputError(f"{path} is no list of puzzles: {error}") from None
    rows = _plain_list(lines, puzzle) if rows is None else rows
    is_chosen = puzzle.spec != puzzle.name
    readings = []
    for variant in [puzzle] if is_chosen else puzzle.usual_variants():
        readings.append(_reading(rows, variant, is_chosen))
        if not readings[-1].faults:
            break
    best = min(readings, key=lambda reading: len(reading.faults))
    for fault in best.faults:
        skipped(fault)
    return best.cases


def _reading(rows: list[_Row], puzzle: Puzzle, is_chosen: bool) -> _Reading:
    """Read each row under one goal. It is the wrong goal if most of the lengths checked are."""
    reading = _Reading([], [])
    checked = wrong = 0
    for number, row in enumerate(rows, 1):
        try:
            case = _case(row, puzzle, number, is_chosen)
            if case.value is not None and checked < LENGTHS_CHECKED:
                checked += 1
                if fault := _wrong_length(case):
                    wrong += 1
                    raise InputError(fault)
            reading.cases.append(case)
        except InputError as error:
            reading.faults.append(f"line {row.line}: {error}")
    if 2 * wrong > checked:
        unchecked = ["its length may be for another goal"] * len(reading.cases)
        return _Reading([], reading.faults + unchecked)
    return reading


def _table(lines: list[tuple[int, str]]) -> list[_Row] | None:
    """Read the rows below the first line that heads a column of positions, if any does."""
    for index, (_, heading) in enumerate(lines[:20]):
        for delimiter in DELIMITERS:
            columns = _columns(heading, delimiter)
            if "position" in columns:
                below = [each for each in lines[index:] if _columns(each[1], delimiter) != columns]
                return [_row(number, _cells(line, delimiter), columns) for number, line in below]
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]


def _columns(line: str, delimiter: str) -> list[str | None]:
    headings = (re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in _cells(line, delimiter))
    return [COLUMN_OF.get(heading) for heading in headings]


def _row(line: int, cells: list[str], columns: list[str | None]) -> _Row:
    named = zip(columns, cells, strict=False)
    # Of two columns that could mean the same, the first counts.
    return _Row(line, **{column: cell for column, cell in reversed(list(named)) if column})


def _plain_list(lines: list[tuple[int, str]], puzzle: Puzzle) -> list[_Row]:
    """Read a position from each line, after its number if most lines are numbered in order."""
    size = len(puzzle.start_text.split())
    words = {number: re.findall(r"[^\s,;]+", line) for number, line in lines}
    labels = {
        number: each[0].rstrip(".:)") for number, each in words.items() if len(each) == size + 1
    }
    labels = {number: label for number, label in labels.items() if _whole_number(label)}
    numbers = [int(re.split("[.,]", label)[0]) for label in labels.values()]
    if 2 * len(labels) <= len(lines) or numbers != sorted(set(numbers)):
        labels = {}
    return [
        _Row(number, " ".join(words[number][1:]), labels[number])
        if number in labels
        else _Row(number, line.strip(' "'))
        for number, line in lines
    ]


def _whole_number(text: str) -> re.Match[str] | None:
    return re.fullmatch(r"([0-9]{1,6})(?:[.,]0{1,2})?", text)


def _case(row: _Row, puzzle: Puzzle, number: int, is_chosen: bool) -> Case:
    own = puzzle.with_goal(row.goal) if row.goal else puzzle
    if is_chosen and own != puzzle:
        raise InputError(f"its goal is not that of {puzzle}: name the game as {puzzle.name}")
    position = own.parse(row.position)
    if position.outcome():
        raise InputError("it is solved already")
    if not row.length:
        return Case(row.name or str(number), position)
    if not (length := _whole_number(row.length)):
        raise InputError(f"the length must be a whole number, not {quoted(row.length)}")
    return Case(row.name or str(number), position, value=int(length[1]))


def _wrong_length(case: Case) -> str | None:
    shortest = bots.load("idastar").choose(case.position, bots.Limits(nodes=CHECK_NODES)).exact
    if shortest in (None, case.value):
        return None
    return (
        f"its shortest solution has {shortest} moves, not {case.value}: "
        f"if the goal is another, name it as in {case.position.game.name}(goal='...')"
    )
