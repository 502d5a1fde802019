"""Reads a class list, to give submissions their students' full names and to see who has none."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.submissions.reading import Submission
from games.errors import InputError
from games.plumbing.text import read_text

LARGEST_MEGABYTES = 10
NAME_COLUMNS = (
    ("student",), ("fullname",), ("studentname",), ("firstname", "lastname"),
    ("firstname", "surname"), ("identifier",), ("name",),
)  # fmt: skip
"""The columns that make up a name, in the order in which they are tried."""
ID_COLUMN = re.compile(r".*(id|idnumber|identifier|user|username|login|mail|mailaddress)|github")
NOT_STUDENTS = ("", "total", "pointspossible", "studenttest")
"""The last two are rows of Canvas's gradebook."""


@dataclass(frozen=True)
class Student:
    """One row. `ids` are all that a site may know the student by, as `squeezed` writes them."""

    name: str
    id: str
    ids: frozenset[str]


def squeezed(text: str) -> str:
    """Keep what spellings of one name share, as `Smith, Ann` and `smith_ann` do."""
    return re.sub(r"[\W_]", "", text.casefold())


def read_roster(path: Path) -> list[Student]:
    """Read a table with a heading for each column, as a course site exports it."""
    text = read_text(path, LARGEST_MEGABYTES)
    for delimiter in "\t;,":
        try:
            rows = [*csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)]
        except csv.Error:
            continue
        for number, row in enumerate(rows):
            headings = [*map(squeezed, row)]
            if naming := next((each for each in NAME_COLUMNS if {*each} <= {*headings}), None):
                below = (each for each in rows[number + 1 :] if each != row)
                listed = (
                    _student(dict(zip(headings, each, strict=False)), naming) for each in below
                )
                if students := [*dict.fromkeys(filter(None, listed))]:
                    return students
    raise InputError(f"{path} lists no names under a heading such as Name or Student")


def with_roster(submissions: Sequence[Submission], roster: Sequence[Student]) -> list[Submission]:
    """Name the submissions from the class list, and add one with a problem for each absentee."""
    named, absent = [], dict.fromkeys(roster)
    for submission in submissions:
        # Names come first, since a list's numbers may not be those that the site uses.
        members = [_find(roster, submission.name)]
        if not members[0]:
            members = [_find(roster, each) for each in submission.id.split()]
        if students := [each for each in members if each]:
            name = " & ".join(each.name for each in students)
            ids = submission.id or " ".join(each.id for each in students)
            submission = replace(submission, name=name, id=ids)
            absent = {each: None for each in absent if each not in students}
        named.append(replace(submission, is_unlisted=not students))
    return named + [
        Submission(each.name, each.id, problem="nothing was handed in") for each in absent
    ]


def _find(roster: Sequence[Student], text: str) -> Student | None:
    """Return the one student whom an id or a name can mean."""
    key = squeezed(text)
    found = [each for each in roster if key in each.ids]
    found = found or [each for each in roster if key in _spellings(each.name)]
    return found[0] if len(found) == 1 else None


def _spellings(name: str) -> set[str]:
    """A name may start from any of its words: `Ann Smith` and `Smith, Ann`."""
    words = [*map(squeezed, re.split(r"[\s,]+", name))]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _student(cells: dict[str, str], naming: Sequence[str]) -> Student | None:
    name = " ".join(" ".join(cells.get(each, "") for each in naming).split())
    if squeezed(name) in NOT_STUDENTS:
        return None
    # Moodle's grading worksheet has `Participant 1234`, and a data frame may write `1234.0`.
    ids = [
        re.sub(r"^\w+ (?=\d+$)|(?<=\d)\.0$", "", cell.strip())
        for heading, cell in cells.items()
        if ID_COLUMN.fullmatch(heading) and cell.strip() and heading not in naming
    ]
    users = [each.partition("@")[0] for each in ids]
    return Student(name, ids[0] if ids else "", frozenset(map(squeezed, [*ids, *users])))
