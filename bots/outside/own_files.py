"""Which files are a bot's own: its folder, less other bots, hidden files and results."""

import os
import shutil
import sys
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from bots.outside.entry_points import FUNCTIONS
from bots.outside.processes import OUR_PACKAGES
from bots.outside.sources import is_bot, read_source
from games.plumbing.files import checksum, stamp
from games.plumbing.system import MEGABYTE

MOST_ENTRIES = 2000
MOST_UNNAMED_MEGABYTES = 100
"""A bot may lie in a large folder, such as a home. Past these limits, the nearest and smallest
files are taken, and all that its source names."""
MOST_NAMED_ENTRIES = 100_000
LARGEST_COPY_BYTES = 2**18
"""A process gets its own copy of a file up to this size, and a link to any larger."""

RESULTS_FILE = "results.sqlite"
RESULTS = (
    f"{RESULTS_FILE}*",
    "games.*",
    "superseded.*",
    "report.html",
    "*.csv",
    "logs",
    "entrants",
)
"""What an event writes. It counts as results only beside a `RESULTS_FILE`."""
NEVER_OWN = (RESULTS_FILE, "pyvenv.cfg", "conda-meta")
"""A folder that holds one of these is results, or an installation of Python."""
OUR_FOLDERS = frozenset(Path(__file__).resolve().parents[2] / name for name in OUR_PACKAGES)

Files = dict[str, Path]
"""Where each file is now, by its path from the bot's folder."""


def existing_files(words: Iterable[str], folder: Path = Path()) -> list[Path]:
    """Return the files in or under `folder` that any of `words` name."""
    paths = (folder / word for word in words if "." in word or "/" in word)
    return [path.absolute() for path in paths if os.path.isfile(path)]  # noqa: PTH113 - never raises


def mentioned_files(main: Path, home: Path | None = None) -> list[Path]:
    """List a bot's file, and what it imports or names beside it or in `home`, at any remove."""
    found = [main]
    for file in found:
        for folder in dict.fromkeys((main.parent, home or main.parent)) if _is_source(file) else ():
            source = read_source(file)
            tops = source.imports - sys.stdlib_module_names
            texts = [
                text for text in source.strings if not (Path(text).is_absolute() or ".." in text)
            ]
            files = existing_files([*texts, *(f"{top}.py" for top in tops)], folder)
            for package in {folder / top for top in tops} - OUR_FOLDERS:
                files += package.glob("**/*.py")
            found += sorted(set(files) - set(found))
    return found


def own_files(main: Path, rivals: Collection[Path] = (), home: Path | None = None) -> Files:
    """List what the bot in `main` may read. No path is a link.

    `rivals` are what other entrants handed in. `home` is a folder that is all the bot's own.
    """
    folder = home or main.parent
    sources = [*map(read_source, filter(_is_source, mentioned_files(main, home)))]
    imports = {name for source in sources for name in source.imports}
    texts = (text.replace("\\", "/") for source in sources for text in source.strings)
    words = imports | {part for text in texts for part in text.split("/") if part}
    hidden = {*rivals, *(each.parent for each in rivals), *OUR_FOLDERS} - {main, *main.parents}
    if (folder / RESULTS_FILE).exists():
        results = (path for pattern in RESULTS for path in folder.glob(pattern))
        hidden |= {path for path in results if path.suffix != ".py" and not _is_data(path)}
    beside = () if home else folder.glob("*.py")
    siblings = (path for path in beside if path != main and path.stem not in imports)
    # Where a class hands in evaluations or heuristics, those are the entrants.
    tasks = set() if is_bot(main) else {*FUNCTIONS.values()} & {*read_source(main).functions}
    hidden |= {path for path in siblings if is_bot(path) or tasks & {*read_source(path).functions}}
    sizes = dict(_walk(folder, hidden, words))
    files, room = {main.relative_to(folder).as_posix(): main}, MOST_UNNAMED_MEGABYTES * MEGABYTE
    for path in sorted(sizes, key=sizes.__getitem__):
        name = path.relative_to(folder)
        room -= sizes[path]
        is_named = path.stem == main.stem or words & {*name.parts, path.stem, path.suffix}
        # A link may lead only to what could be read anyway.
        target = path.resolve() if path.is_symlink() else path
        if (room >= 0 or is_named) and target in sizes:
            files[name.as_posix()] = target
    return files


def working_folder(main: Path, files: Files) -> Path:
    """Return a bot's file's folder, or its top one if its paths start from there.

    `main` and the result are paths from the top.
    """
    sources = map(read_source, filter(_is_source, files.values()))
    paths = {Path(text) for source in sources for text in source.strings}
    known = {each for name in files for each in (Path(name), *Path(name).parents[:-1])}
    from_top = any(path in known and path not in main.parents for path in paths)
    from_file = any(main.parent / path in known for path in paths if path.parts)
    return Path() if from_top and not from_file else main.parent


def _is_source(file: Path) -> bool:
    return file.suffix.lower() == ".py"


def _is_data(path: Path) -> bool:
    return path.suffix == ".csv" and path.stem not in ("standings", "results", "grades")


def _walk(folder: Path, hidden: Collection[Path], words: set[str]) -> Iterator[tuple[Path, int]]:
    """List files with their sizes, breadth first, but first any folder that `words` name."""
    waiting, count = deque([(folder, False)]), 0
    while waiting:
        parent, is_named = waiting.popleft()
        if count > (MOST_NAMED_ENTRIES if is_named else MOST_ENTRIES):
            return
        with suppress(OSError), os.scandir(parent) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_dir(), entry.name))
            if parent != folder and any(entry.name in NEVER_OWN for entry in entries):
                continue
            for entry in entries:
                path, is_wanted = Path(entry.path), is_named or entry.name in words
                if entry.name.startswith(".") or entry.name == "__pycache__" or path in hidden:
                    continue
                count += 1
                if entry.is_dir(follow_symlinks=False):
                    (waiting.appendleft if is_wanted else waiting.append)((path, is_wanted))
                    continue
                has_room = is_wanted or path.stem in words or count <= MOST_ENTRIES
                if has_room and entry.is_file() and os.access(path, os.R_OK):
                    yield path, entry.stat().st_size


def version_of(files: Mapping[str, Path]) -> dict[str, object]:
    """Return what changes when any of the files does, without reading the large ones."""
    return {
        name: checksum(path) if path.stat().st_size <= LARGEST_COPY_BYTES else stamp(path)
        for name, path in files.items()
    }


def all_files(folder: Path) -> Files:
    """List every file of a copy that was made from `own_files`."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def lay_out(files: Mapping[str, Path], folder: Path) -> list[Path]:
    """Fill a new folder for a process to work in. Return the files that it only links to."""
    linked = []
    folder.mkdir()
    for name, source in files.items():
        (copy := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if source.stat().st_size > LARGEST_COPY_BYTES:
            with suppress(OSError):  # Windows keeps links for administrators.
                copy.symlink_to(source)
                linked.append(source)
                continue
        shutil.copyfile(source, copy)
        with suppress(PermissionError):  # A confined bot, starting one of its own, may not.
            shutil.copymode(source, copy)
    return linked
