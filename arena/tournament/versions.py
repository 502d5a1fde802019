"""Ties each stored game to the files that its bots turned out to read.

Nobody can know beforehand what a bot will open. So the store keeps, for each version of a bot,
the state of every file that it has read. If one differs in a later run, that is another version.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.tournament.field import Entrant
from arena.tournament.store import ResultStore
from arena.version import digest
from bots.outside.own_files import all_files
from games.errors import InputError
from games.plumbing.files import checksum

UNSTEADY = "changed during a run"
"""A state that no file is ever in, so that the games are played again."""
WRITTEN = "written by the bot"
"""A state that every file is in: a log is no change."""


class Versions:
    """Gives a field its versions, and notes what they read as they play."""

    def __init__(self, store: ResultStore, entrants: Sequence[Entrant]) -> None:
        self._store = store
        self._reads: dict[str, dict[str, str]] = {}
        self.entrants = [self._matching(each) for each in entrants]
        store.describe({}, self.entrants)

    def note(self, entrant: Entrant, files: Mapping[str, bool]) -> None:
        """Record a bot's `files_used`. Call it before the game is stored."""
        for file, entered in entrant.in_place:
            if _state(entrant, file, {}) != entered:
                raise InputError(
                    f"{file} changed during the run, so {entrant.name} is no longer the engine "
                    "that entered. Its games so far are kept: run the same command again"
                )
        known = self._reads[entrant.version]
        written = {name: WRITTEN for name in files if files[name] and known.get(name) != WRITTEN}
        changes = dict(written)
        for name in {*files, *(known if written else ())} - written.keys():
            is_loose = Path(name).is_absolute()  # What lies in the snapshot cannot change.
            if name not in known or is_loose or written:
                state = _state(entrant, name, known | written)
                changes[name] = UNSTEADY if is_loose and known.get(name, state) != state else state
        for name, state in changes.items() - known.items():
            known[name] = state
            self._store.add_read(entrant.version, name, state)

    def unsteady(self, entrant: Entrant) -> list[str]:
        """List the files outside the snapshot that changed after a bot had read them."""
        return [name for name, state in self._reads[entrant.version].items() if state == UNSTEADY]

    def _matching(self, entrant: Entrant) -> Entrant:
        for number in count():
            version = digest(entrant.version, number) if number else entrant.version
            known = self._reads[version] = self._store.reads(version)
            if all(_state(entrant, name, known) == state for name, state in known.items()):
                break
        entrant = replace(entrant, version=version)
        if entrant.folder and not known and self._store.has_played(version):
            # Format 1 did not note what was read, so from now on everything counts.
            self.note(entrant, dict.fromkeys(all_files(Path(entrant.folder)), False))
        return entrant


def _state(entrant: Entrant, name: str, known: Mapping[str, str]) -> str:
    """Describe a file, or with a final `/` the names in a folder. A bot gave the name."""
    path = Path(entrant.folder or "", name)
    if known.get(name) == WRITTEN:
        return WRITTEN
    try:
        if name.endswith("/"):
            written = [Path(each) for each, state in known.items() if state == WRITTEN]
            own = {part for each in written for part in (each, *each.parents)}
            return digest(sorted(e.name for e in path.iterdir() if Path(name, e.name) not in own))
        return checksum(path) if path.is_file() else "missing"
    except (OSError, ValueError):
        return "missing"
