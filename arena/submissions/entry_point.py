"""Finds the one file of a submission that plays, by what each file defines."""

from collections.abc import Sequence
from pathlib import Path

from arena.wording.numbers import some_of
from bots.outside.entry_points import WHOLE_BOT
from bots.outside.sources import TEST_FILE, read_source
from games.errors import InputError
from games.plumbing.files import checksum

SIGNATURES = {WHOLE_BOT: f"{WHOLE_BOT}(position, limits)"}


def candidates(files: Sequence[Path], top: Path, function: str) -> list[Path]:
    """List the files under `top` that could play: no tests, no helpers of another, no copies."""
    sources = {file: read_source(file) for file in files if file.suffix.lower() == ".py"}
    found = [file for file, source in sources.items() if function in source.defines]
    found = found or [
        file
        for file, source in sources.items()
        if any(function in names for names in source.borrows.values()) and not _is_test(file, top)
    ]
    found = [file for file in found if not _is_test(file, top)] or found
    imported = {
        name
        for file in found
        for module in (*sources[file].imports, *sources[file].borrows)
        for name in module.split(".")
        if name != file.stem
    }
    found = [file for file in found if file.stem not in imported] or found
    found.sort(key=lambda file: (len(file.parts), len(file.name), file))
    copies: dict[str, Path] = {}
    return [file for file in found if copies.setdefault(checksum(file), file) == file]


def entry_point(files: Sequence[Path], top: Path, function: str, preferred: str | None) -> Path:
    """Return the file that plays, or say why there is none. `preferred` is a name to try first."""
    named = [file for file in files if preferred and file.name.lower() == preferred.lower()]
    found = candidates(named, top, function) or candidates(files, top, function)
    if len(found) > 1:
        raise InputError(f"{_listed(found, top)} each define {function}: only one may")
    if not found:
        raise InputError(why_none(files, top, function))
    return found[0]


def why_none(files: Sequence[Path], top: Path, function: str) -> str:
    """Say what was handed in, where none of it defines `function`."""
    sources = [file for file in files if file.suffix.lower() == ".py"]
    if not files:
        return "no files were handed in"
    if not sources:
        has_notebook = any(file.suffix.lower() == ".ipynb" for file in files)
        advice = ": export the notebook as a Python file" * has_notebook
        return f"there are no .py files, only {_listed(files, top)}{advice}"
    signature = SIGNATURES.get(function, f"{function}(position)")
    reason = f"there is no function {signature} at the top level of {_listed(sources, top)}"
    others = {name for file in sources for name in read_source(file).defines}
    if others and function == WHOLE_BOT:
        return f"{reason}; to play its {min(others)}, name a search with --as"
    return reason


def _is_test(file: Path, top: Path) -> bool:
    return any(map(TEST_FILE.fullmatch, file.relative_to(top).with_suffix("").parts))


def _listed(files: Sequence[Path], top: Path) -> str:
    return some_of([file.relative_to(top).as_posix() for file in files])
