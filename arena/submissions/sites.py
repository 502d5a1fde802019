"""Reads the names with which course sites export a class's work."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import Path

import yaml

from games.errors import InputError
from games.plumbing.text import decode, read_text

CANVAS = re.compile(
    r"(?:(?P<name>[^\W\d][^\WA-Z]*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[a-zA-Z0-9]{5})"
    r"_(?:\d{4,}_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<who>.+)_(?:attempt|intento|poging|tentative)_(?P<when>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<file>.+)|\.txt)"
)
GRADESCOPE_METADATA = "submission_metadata.yml"
REUPLOADED = re.compile(r"(.+?)(?:-\d{1,2}| ?\(\d{1,2}\))+(\.\w+)")
"""Canvas calls a second upload of `helper.py` `helper-1.py`, and a browser `helper (1).py`."""


@dataclass
class HandIn:
    """One student's work as it came: files and folders, by the names that the student gave."""

    name: str
    id: str = ""
    is_late: bool = False
    parts: dict[str, Path] = field(default_factory=dict)
    paths: list[Path] = field(default_factory=list)
    """All in the export that is about this student."""


def read_export(folder: Path, paths: Sequence[Path]) -> list[HandIn]:
    """Return each student's work, if a site has named most of a folder's `paths`."""
    readers: Sequence[Callable[[Path, Sequence[Path]], Iterator[HandIn]]]
    readers = _gradescope, _moodle, _blackboard, _canvas, _github_classroom
    for read in readers:
        found = [*read(folder, paths)]
        if 2 * len({path for each in found for path in each.paths}) > len(paths):
            return found
    return []


def _canvas(folder: Path, paths: Sequence[Path]) -> Iterator[HandIn]:
    """`smithann_LATE_1234_567890_bot-1.py`: the student, their id, the file's id and its name."""
    students: dict[str, HandIn] = {}
    for path in paths:
        match = CANVAS.fullmatch(path.name)
        if match and path.is_file() and (match["name"] or match["id"].startswith("anon")):
            new = HandIn(match["name"] or match["id"], match["id"], bool(match["late"]))
            student = students.setdefault(new.id, new)
            student.paths.append(path)
            student.parts[match["file"] or path.name.rpartition("_")[2]] = path
    for student in students.values():
        for name, path in [*student.parts.items()]:
            if (match := REUPLOADED.fullmatch(name)) and match[1] + match[2] not in student.parts:
                student.parts[match[1] + match[2]] = path
                if match[2].lower() in (".py", ".zip"):  # Data may really be called `book-1.txt`.
                    del student.parts[name]
    return iter(students.values())


def _moodle(folder: Path, paths: Sequence[Path]) -> Iterator[HandIn]:
    """`Ann Smith_1234_assignsubmission_file`: a folder, or the start of each file's name."""
    students: dict[str, HandIn] = {}
    for path in paths:
        if match := MOODLE.fullmatch(path.name):
            student = students.setdefault(match["id"], HandIn(match["name"], match["id"]))
            student.paths.append(path)
            if path.is_dir():
                student.parts |= {each.name: each for each in path.iterdir()}
            else:
                student.parts[match["file"] or path.name] = path
    return iter(students.values())


def _blackboard(folder: Path, paths: Sequence[Path]) -> Iterator[HandIn]:
    """`Task_asmith_attempt_2025-01-31-09-30-00_bot.py`, with a receipt. The last attempt counts."""
    students: dict[str, list[tuple[str, str | None, Path]]] = defaultdict(list)
    for path in paths:
        if (match := BLACKBOARD.fullmatch(path.name)) and path.is_file():
            students[match["who"]].append((match["when"], match["file"], path))
    for who, files in students.items():
        last = max(when for when, _, _ in files)
        names = {path.name: name for when, name, path in files if when == last and name}
        receipts = (path for when, name, path in files if when == last and not name)
        text = "\n".join(decode(path.read_bytes()) for path in receipts)
        # The labels are in the course's language. Each stored name follows the original one.
        values = re.findall(r"^[^:\n]+: *(.*?) *$", text, re.MULTILINE)
        names |= {b: Path(a).name for a, b in pairwise(values) if b in names}
        user = who.rpartition("_")[2]
        named = re.fullmatch(r"(.+) \((.+)\)", values[0]) if values else None
        parts = {name: folder / stored for stored, name in names.items()}
        full_name, user = named.groups() if named else (user, user)
        yield HandIn(full_name, user, False, parts, [path for _, _, path in files])


def _gradescope(folder: Path, paths: Sequence[Path]) -> Iterator[HandIn]:
    """`submission_1234`, with the students' names in a YAML file. A group is one entrant."""
    if (metadata := folder / GRADESCOPE_METADATA) not in paths:
        return
    try:
        # This loader builds only text, lists and mappings, whatever the file's tags ask for.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for key, facts in yaml.load(read_text(metadata), loader).items():
            people = facts.get(":submitters") or [{}]
            name = " & ".join(each.get(":name") or key for each in people)
            ids = " ".join(each.get(":sid") or each.get(":email") or "" for each in people).strip()
            own = [path for path in paths if path.name == key]
            yield HandIn(name, ids, False, {path.name: path for path in own}, [metadata, *own])
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
        raise InputError(f"{GRADESCOPE_METADATA} is not as Gradescope writes it") from None


def _github_classroom(folder: Path, paths: Sequence[Path]) -> Iterator[HandIn]:
    """`task-submissions/task-annsmith`: a repository, named after the assignment and the user."""
    prefix = folder.name.removesuffix("submissions")
    if not (prefix != folder.name and prefix.endswith("-")):
        clones = [path.name.split("-")[:-1] for path in paths if (path / ".git").exists()]
        shared = takewhile(lambda words: len({*words}) == 1, zip(*clones, strict=False))
        prefix = "".join(f"{words[0]}-" for words in shared) if len(clones) > 2 else ""
    for path in paths if prefix else ():
        if path.is_dir() and path.name.startswith(prefix):
            user = path.name.removeprefix(prefix)
            yield HandIn(user, user, False, {path.name: path}, [path])
