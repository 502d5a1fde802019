"""Who takes part: each bot's name, and a version that changes whenever its play could."""

import hashlib
import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import bots
from bots.outside.bot import existing_files
from bots.spec import read
from games.errors import InputError, quoted
from games.game import Game
from games.spec import Spec
from games.system import typed_path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Entrant:
    """One bot of the field. `files` decide its play, and go with it to a cluster."""

    name: str
    spec: str
    version: str
    files: tuple[str, ...] = ()
    threads: int = 1
    is_outside: bool = False


def digest(*parts: object) -> str:
    """Return a short name for these values that is the same in every run."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def enter(sources: Sequence[str], game: Game) -> list[Entrant]:
    """Check and name the bots. A source is a spec, or a folder of `.py` files."""
    entrants = [_entrant(spec, game) for source in sources for spec in _specs(source)]
    named = zip(entrants, _distinct_names(entrants), strict=True)
    return [replace(each, name=name, version=digest(name, each.version)) for each, name in named]


def has_changed(entrant: Entrant, game: Game) -> bool:
    """Say whether a bot's files are no longer those with which it entered."""
    try:
        return digest(entrant.name, _entrant(read(entrant.spec), game).version) != entrant.version
    except (InputError, OSError):
        return True


@cache
def code_version(game: Game) -> str:
    """Digest the code and the assets through which a built-in bot plays `game`."""
    file, is_in_package = Path(inspect.getfile(type(game))), "." in type(game).__module__
    sources = [*file.parent.rglob("*.py")] if is_in_package else [file]
    sources += (ROOT / "games").glob("*.py")
    sources += [*(ROOT / "engines").rglob("*.py"), *(ROOT / "bots").glob("*.py")]
    sources += (ROOT / "assets").rglob("*.np[yz]")
    sources += (ROOT / "assets").rglob("*.rules")
    return digest(sorted(map(_contents, sources)))


def _specs(source: str) -> list[Spec]:
    if source.strip().lower() in bots.names() or not _is_folder(source):
        if source.endswith(("/", "\\")):
            raise InputError(f"there is no folder {quoted(source)}")
        return [read(source)]
    files = [
        file
        for file in sorted(typed_path(source).iterdir())
        if file.suffix.lower() == ".py" and not file.name.startswith(("_", ".")) and file.is_file()
    ]
    specs = {file: Spec("python", (str(file),)) for file in files}
    used = {each for spec in specs.values() for each in bots.load(spec).files()[1:]}
    for file in files:
        if file.absolute() in used and b"choose" not in file.read_bytes():
            del specs[file]  # A module that the bots share.
    if not specs:
        raise InputError(f"the folder {quoted(source)} holds no .py files")
    return list(specs.values())


def _is_folder(source: str) -> bool:
    try:
        return bool(source.strip()) and typed_path(source).is_dir()
    except (OSError, ValueError):
        return False


def _entrant(spec: Spec, game: Game) -> Entrant:
    bot = bots.load(spec)
    bot.check(game)
    words = [value for _, value in _values(spec) if isinstance(value, str)]
    files = list(dict.fromkeys([*bot.files(), *existing_files(words)]))
    # What is in a file matters, and not how its path was typed.
    anonymous = [
        (key, "file" if isinstance(value, str) and existing_files([value]) else value)
        for key, value in _values(spec)
    ]
    ours = None if bot.is_outside else code_version(game)
    threads = [value for key, value in _values(spec) if key.lower().endswith(".threads")]
    printable = "".join(letter if letter.isprintable() else " " for letter in bot.name)
    return Entrant(
        name=" ".join(printable.split()) or spec.name,
        spec=str(spec),
        version=digest(anonymous, [*map(_contents, files)], ours),
        files=tuple(map(str, files)),
        threads=max([1, *(count for count in threads if isinstance(count, int))]),
        is_outside=bot.is_outside,
    )


def _values(spec: Spec, place: str = "") -> Iterator[tuple[str, Any]]:
    """List every name and literal in a spec, however deeply nested, with where it stands."""
    yield place, spec.name
    arguments: Iterable[tuple[object, Any]] = enumerate(spec.arguments)
    for key, value in (*arguments, *sorted(spec.options.items())):
        if isinstance(value, Spec):
            yield from _values(value, f"{place}.{key}")
        else:
            yield f"{place}.{key}", value


def _contents(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """Tell namesakes apart by their files' folders, or failing that by number."""
    names: list[str] = []
    uses = Counter(each.name for each in entrants)
    for entrant in entrants:
        name = entrant.name
        namesakes = [each for each in entrants if each.name == name and each.files]
        folders = {Path(each.files[0]).parent.name for each in namesakes}
        if entrant.files and len(folders) > 1:
            name = f"{Path(entrant.files[0]).parent.name}/{name}"
        candidate, number = name, 1
        while candidate in names or (number > 1 and candidate in uses):
            number += 1
            candidate = f"{name} ({number})"
        names.append(candidate)
    return names
