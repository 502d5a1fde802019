"""Divides a folder or an archive among its students, and finds what plays for each."""

import re
import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arena.submissions.entry_point import candidates, entry_point, why_none
from arena.submissions.sites import HandIn, read_export
from arena.submissions.unpacking import (
    LITTER,
    Allowance,
    archive_stem,
    contents,
    extract,
    files_under,
)
from bots.outside.own_files import RESULTS_FILE, mentioned_files
from bots.outside.sources import TEST_FILE, is_bot, read_source
from games.errors import InputError, cause
from games.plumbing.archives import MEGABYTE

STUDENT_MEGABYTES, STUDENT_FILES = 100, 2000
"""As much as a bot's copy of its folder holds."""
CLASS_MEGABYTES, CLASS_FILES = 4000, 100_000
LARGEST_RATIO = 20
"""Source code packs to about a fifth. An archive that grows more than this is no class."""
DEEPEST_ARCHIVE = 3
MOST_VERSIONS = 3
"""Of a bot, that one student is taken to have left lying about."""
MOST_SOURCES_READ = 50
IMPERSONAL = re.compile(
    r"(my|final|new|old)?[\W_]*"
    r"(bot|agent|player|ai|main|src|source|code|solution|submission|starter|project|assignment|hw"
    r"|homework|lab|search|eval|evaluate|evaluation|heuristic|minimax|alphabeta|mcts|astar)"
    r"([\W_\d].*)?|.*[\W_](bot|agent|player|ai)",
    re.IGNORECASE,
)
"""What a student calls a part of their work, and nobody calls a student."""


@dataclass(frozen=True)
class Submission:
    """What one student handed in: a `file` that plays, or a `problem`."""

    name: str
    id: str = ""
    """What a course site or a class list knows the student by."""
    is_late: bool = False
    file: Path | None = None
    folder: Path | None = None
    """The folder of their files, unless the file lies among other students'."""
    problem: str | None = None
    paths: tuple[Path, ...] = ()
    """Where it lay, which no other entrant may read."""
    is_unlisted: bool = False
    """Whether there is a class list, and it is not on it."""


class SubmissionReader:
    """Reads submissions that define `function`. What it unpacks goes under `scratch`."""

    def __init__(self, scratch: Path, function: str, preferred: str | None = None) -> None:
        self._scratch, self._function, self._preferred = scratch, function, preferred
        self._folders = 0

    def read_field(self, path: Path, *, is_graded: bool, is_whole_field: bool) -> list[Submission]:
        """Read a folder or an archive that holds a class, or else one student's work.

        Unless it `is_graded`, each bot that lies directly in a folder is an entrant of its own.
        """
        if path.is_dir():
            inside = contents(path)
            has_several = is_whole_field and sum(map(self._may_be_student, inside)) > 1
            if has_several or (not is_graded and any(map(self._is_loose_bot, inside))):
                return self._read_class(path)
            if len(inside) == 1 and archive_stem(inside[0]) is not None:
                path = inside[0]
        return self._read_whole(path, may_be_plain_class=True)

    def read_own(self, path: Path) -> list[Submission]:
        """Read one student's file, folder or archive, or else a course site's export."""
        if path.is_file() and archive_stem(path) is None:
            return [self._loose(path)]
        return self._read_whole(path, may_be_plain_class=False)

    def _read_whole(self, path: Path, *, may_be_plain_class: bool) -> list[Submission]:
        try:
            inner = _unwrapped(path if path.is_dir() else self._opened(path))
        except InputError as error:
            return [Submission(_name_of(path), problem=str(error), paths=(path,))]
        if read_export(inner, contents(inner)) or (may_be_plain_class and self._is_class(inner, 2)):
            return [replace(each, paths=(*each.paths, path)) for each in self._read_class(inner)]
        if may_be_plain_class and path.is_dir() and self._is_class(path, 1):
            return self._read_class(path)
        return [self._read(_hand_in(path))]

    def _is_class(self, folder: Path, fewest: int) -> bool:
        """Say whether a folder's bots are too many for one student, or are named like people."""
        names = [_name_of(each) for each in contents(folder) if self._may_be_student(each)]
        personal = sum(not IMPERSONAL.fullmatch(name) for name in names)
        return len(names) > MOST_VERSIONS or (personal >= fewest and 2 * personal > len(names))

    def _opened(self, archive: Path) -> Path:
        """Unpack what may be a whole class."""
        likely = LARGEST_RATIO * archive.stat().st_size // MEGABYTE
        megabytes = min(max(likely, STUDENT_MEGABYTES), CLASS_MEGABYTES)
        folder = self._new_folder() / (_name_of(archive).lstrip(".") or "_")
        extract(archive, folder, Allowance(megabytes, CLASS_FILES))
        return folder

    def _read_class(self, folder: Path) -> list[Submission]:
        paths = contents(folder)
        exported = read_export(folder, paths)
        found = [*map(self._read, exported)]
        taken = {path for each in exported for path in each.paths}
        others = [path for path in paths if path not in taken and not path.name.startswith("_")]
        return [*found, *self._read_others(others)]

    def _read_others(self, paths: Sequence[Path]) -> Iterator[Submission]:
        """Read the files, folders and archives that bear their students' names."""
        loose = [path for path in paths if self._is_loose_bot(path)]
        used = {each for file in loose for each in mentioned_files(file.absolute())}
        words = {
            part
            for file in used
            for text in (read_source(file).strings if file.suffix == ".py" else ())
            for part in re.split(r"[/\\]", text)
        }
        for path in paths:
            is_shared = any(each.is_relative_to(path.absolute()) for each in used)
            is_data = path.name in words and not self._may_be_student(path)
            if path not in loose and (is_shared or is_data):
                continue
            if path.suffix.lower() in (".py", ".ipynb") and path.is_file():
                yield self._loose(path)
            elif archive_stem(path) is not None or (
                path.is_dir() and not _holds_only_results(path)
            ):
                yield self._read(_hand_in(path))

    def _is_loose_bot(self, path: Path) -> bool:
        is_source = path.suffix.lower() == ".py" and not path.name.startswith("_")
        return is_source and path.is_file() and is_bot(path, self._function)

    def _may_be_student(self, path: Path) -> bool:
        if not path.is_dir():
            return archive_stem(path) is not None or self._is_loose_bot(path)
        try:
            files = [*islice(files_under(path), STUDENT_FILES)]
        except OSError:
            return False
        if TEST_FILE.fullmatch(path.name):
            return False
        return any(map(archive_stem, files)) or bool(candidates(files, path, self._function))

    def _loose(self, file: Path) -> Submission:
        if file.suffix.lower() == ".py" and is_bot(file, self._function):
            return Submission(file.stem, file=file, paths=(file,))
        problem = why_none([file], file.parent, self._function)
        return Submission(file.stem, problem=problem, paths=(file,))

    def _read(self, hand_in: HandIn) -> Submission:
        found = Submission(hand_in.name, hand_in.id, hand_in.is_late, paths=tuple(hand_in.paths))
        try:
            top = _unwrapped(self._gathered(hand_in))
            file = entry_point([*files_under(top)], top, self._function, self._preferred)
        except (InputError, OSError) as error:
            return replace(found, problem=cause(error))
        return replace(found, file=file, folder=top)

    def _gathered(self, hand_in: HandIn) -> Path:
        """Return one folder with a student's files. Archives are opened until something plays."""
        parts = {name: path for name, path in hand_in.parts.items() if not LITTER.fullmatch(name)}
        if len(parts) == 1 and (only := next(iter(parts.values()))).is_dir():
            files = [*files_under(only)]
            if candidates(files, only, self._function) or not any(map(archive_stem, files)):
                return only
        folder, allowance = self._new_folder(), Allowance(STUDENT_MEGABYTES, STUDENT_FILES)
        for name, path in parts.items():
            for file in files_under(path) if path.is_dir() else filter(Path.is_file, [path]):
                (copy := folder / name / file.relative_to(path)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copyfile(file, copy)
        for _ in range(DEEPEST_ARCHIVE):
            files = [*files_under(folder)]
            for archive in () if candidates(files, folder, self._function) else files:
                if (stem := archive_stem(archive)) is not None:
                    target = archive.with_name(stem.lstrip(".") or "_")
                    while target.exists():
                        target = target.with_name(f"{target.name}_")
                    extract(archive, target, allowance)
                    archive.unlink()
        return folder

    def _new_folder(self) -> Path:
        self._folders += 1
        (folder := self._scratch / str(self._folders)).mkdir()
        return folder


def _name_of(path: Path) -> str:
    if path.is_dir():
        return path.name if path.name not in ("", "..") else path.resolve().name
    return archive_stem(path) or path.stem


def _hand_in(path: Path) -> HandIn:
    name = unicodedata.normalize("NFC", _name_of(path))
    return HandIn(name, parts={"_" if path.is_dir() else path.name: path}, paths=[path])


def _unwrapped(folder: Path) -> Path:
    """Go down through folders that hold just one other, as far as an export or a package."""
    while len(inside := contents(folder)) == 1 and inside[0].is_dir():
        if read_export(folder, inside):
            break
        sources = (file for file in files_under(inside[0]) if file.suffix == ".py")
        if inside[0].is_symlink() or any(
            inside[0].name in read_source(file).imports and file.stem != inside[0].name
            for file in islice(sources, MOST_SOURCES_READ)
        ):
            break
        folder = inside[0]
    return folder


def _holds_only_results(folder: Path) -> bool:
    return folder.name == "runs" or (any(folder.glob(f"*/{RESULTS_FILE}")) and not contents(folder))
