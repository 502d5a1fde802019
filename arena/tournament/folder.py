"""Which folder a run belongs in, and whether the games already there can be mixed with its own."""

import json
import os
import re
import secrets
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from arena.tournament.field import Entrant
from arena.tournament.options import Options
from arena.tournament.store import FILE_NAME, ResultStore, peek
from arena.version import digest
from games.errors import InputError
from games.plumbing.folders import data_folder
from games.plumbing.system import typed_path

REPORT_NAMES = (
    "games.*",
    "superseded.*",
    "report.html",
    "standings.csv",
    "results.csv",
    "course.csv",
)


def choose_folder(options: Options, sources: Sequence[str], names: Sequence[str]) -> Path:
    """Return `--out`, or else the newest folder that these settings and sources can continue."""
    if options.out is not None:
        folder = typed_path(options.out)
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file: the results need a folder")
        is_ours = (folder / FILE_NAME).exists()
        in_the_way = [file for name in REPORT_NAMES for file in folder.glob(name)]
        if options.fresh and (is_ours or in_the_way):
            return _claim(folder.resolve() if folder.name in ("", "..") else folder)
        if in_the_way and not is_ours:
            raise InputError(f"{in_the_way[0]} would be overwritten: choose another folder")
        return folder
    settings = options.settings()
    base = _derived(settings, names)
    best: tuple[int, Path] | None = None
    for folder in () if options.fresh else _existing(base):
        facts = peek(folder)
        if facts and not _changes(facts, settings, options.extend):
            shared = set(facts["sources"])
            if shared <= set(sources) and (best is None or len(shared) >= best[0]):
                best = len(shared), folder
    return best[1] if best else _claim(base)


def record_settings(
    store: ResultStore, options: Options, sources: Sequence[str], entrants: Sequence[Entrant]
) -> None:
    """Record the settings and the field in a new folder, or refuse if an old one has others."""
    facts, settings = store.facts(), options.settings()
    names = [each.name for each in entrants]
    seats: list[str] = facts.get("seats", [])
    if facts:
        changes = _changes(facts, settings, options.extend)
        kept = len(set(names) & set(seats))
        if kept < (2 if options.format == "match" else 1):
            changes.append(f"the bots {', '.join(seats[:3])}{', ...' * (len(seats) > 3)}")
        if changes:
            only_more = not _changes(facts, settings, extend=True) and len(changes) == 1
            advice = "--extend to play more, or " * (only_more and changes[0].startswith("games"))
            raise InputError(
                f"{store.folder} holds games with {'; '.join(changes)}: "
                f"add {advice}--fresh to start another folder beside it"
            )
    seed = facts.get("seed", secrets.randbits(32) if options.seed is None else options.seed)
    seats += [name for name in names if name not in seats]
    store.describe({"settings": settings, "seed": seed, "sources": sources, "seats": seats})


def _changes(facts: dict[str, Any], settings: dict[str, Any], extend: bool) -> list[str]:
    stored = facts["settings"] | {"seed": facts["seed"]}
    changes = []
    for name, new in (settings | dict.fromkeys(stored.keys() - settings.keys())).items():
        old = stored.get(name)
        grows = extend and name in ("games", "rounds") and (new or 0) > (old or 0)
        if new != old and not grows and not (name == "seed" and new is None):
            changes.append(f"{name} {_written(old)}, not {_written(new)}")
    return changes


def _written(value: object) -> str:
    return "unset" if value is None else json.dumps(value)


def _derived(settings: dict[str, Any], names: Sequence[str]) -> Path:
    is_match = settings["format"] == "match"
    kind = "-vs-".join(name[:24] for name in names) if is_match else settings["format"]
    label = re.sub(r"[^a-z0-9]+", "-", f"{settings['game']}-{kind}".lower()).strip("-")
    lasting = {name: value for name, value in settings.items() if name not in ("games", "rounds")}
    parent = Path("runs") if os.access(".", os.W_OK) else data_folder("runs")
    return parent / f"{label}-{digest(lasting)[:6]}"


def _numbered(base: Path, number: int) -> Path:
    return base if number == 1 else base.with_name(f"{base.name}-{number}")


def _numbers(base: Path) -> list[int]:
    pattern = re.compile(re.escape(base.name) + r"(?:-([1-9][0-9]*))?")
    found = (pattern.fullmatch(each.name) for each in base.parent.glob("*"))
    return sorted(int(match[1] or 1) for match in found if match)


def _existing(base: Path) -> Iterator[Path]:
    return (_numbered(base, number) for number in _numbers(base))


def _claim(base: Path) -> Path:
    """Create the next folder in a series, even if other runs are doing the same."""
    base.parent.mkdir(parents=True, exist_ok=True)
    numbers = count(max(_numbers(base), default=0) + 1)
    while True:
        folder = _numbered(base, next(numbers))
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder
