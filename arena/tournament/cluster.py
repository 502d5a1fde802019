"""Runs the same jobs on a Dask cluster, where each thread drives a worker process of its own.

The bots' files travel with the jobs. On the other side they lie under a private root, at the
paths that they have here, so that relative paths and imports go on working.
"""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.tournament.event import Event
from arena.tournament.field import Entrant
from arena.tournament.job import Job, Played
from arena.tournament.pool import ProcessPool
from arena.version import digest
from arena.workers import ClusterPool
from bots.outside.own_files import all_files
from bots.outside.processes import is_installed_program
from games.plumbing.files import checksum
from games.plumbing.spec import Spec, parse

IDLE_SECONDS = 10.0
"""A cluster is not told when a runner is killed, so its bots are closed once they fall idle."""


@dataclass(frozen=True)
class Payload:
    """What a cluster needs besides the jobs. `files` maps a path to its contents and its mode."""

    name: str
    folder: str
    home: str
    snapshot: str | None
    files: dict[str, tuple[bytes, int]]


def open_cluster(address: str, event: Event) -> ClusterPool:
    """Return a pool for an event's jobs. Games can be short, so each thread has its next ready."""
    payload = _pack(event.entrants, event.snapshot.root)
    return ClusterPool(address, event.game, _play, payload, depth=2, most=event.options.jobs)


def _pack(entrants: Sequence[Entrant], snapshot: Path | None) -> Payload:
    engines = (Path(file) for each in entrants for file, _ in each.in_place)
    # Each machine has its own installed programs, with the libraries that they need.
    paths = [path for path in engines if not is_installed_program(path)]
    paths += all_files(snapshot).values() if snapshot else []
    # Bytes that several bots share travel once.
    contents = {checksum(path): path for path in paths}
    shared = {name: path.read_bytes() for name, path in contents.items()}
    files = {str(path): (shared[checksum(path)], path.stat().st_mode & 0o777) for path in paths}
    name = digest(str(Path.cwd()), [each.version for each in entrants], list(files))
    places = str(Path.cwd()), str(Path.home()), str(snapshot) if snapshot else None
    return Payload(name, *places, files)


# What follows runs on the cluster.


class _RemoteWorker:
    """A copy of the files and a worker process, which one Dask thread uses at a time."""

    def __init__(self, payload: Payload) -> None:
        self.payload = payload
        self.root = Path(tempfile.mkdtemp(prefix="plyground-", dir=_scratch_folder()))
        for path, (contents, mode) in payload.files.items():
            copy = self._here(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(contents)
            copy.chmod(mode | 0o600)
        self._here(payload.folder).mkdir(parents=True, exist_ok=True)
        self.pool = ProcessPool(1, 1, os.cpu_count(), self._here(payload.folder))
        self.timer: threading.Timer | None = None

    def play(self, job: Job) -> Played:
        self.pool.submit(replace(job, players=tuple(map(self._moved, job.players))))
        while (played := self.pool.receive(IDLE_SECONDS)) is None:
            pass
        return played

    def close(self) -> None:
        self.pool.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def _here(self, path: str) -> Path:
        return self.root.joinpath(*Path(os.path.normpath(path)).parts[1:])

    def _moved(self, entrant: Entrant) -> Entrant:
        payload = self.payload
        paths = [payload.snapshot] if payload.snapshot else []
        paths += [file for file, _ in entrant.in_place if file in payload.files]
        moved = {path: str(self._here(path)) for path in paths}
        return replace(entrant, frozen=str(_relocated(parse(entrant.frozen), moved, payload.home)))


def _relocated(value: Any, moved: dict[str, str], home: str) -> Any:
    """Point the full paths in a spec at their copies."""
    if isinstance(value, Spec):
        arguments = tuple(_relocated(each, moved, home) for each in value.arguments)
        options = {key: _relocated(each, moved, home) for key, each in value.options.items()}
        return Spec(value.name, arguments, options)
    if isinstance(value, str) and moved:
        paths = "|".join(map(re.escape, sorted(moved, key=len, reverse=True)))
        full = home + value[1:] if value.startswith("~/") else value
        for path, copy in moved.items():
            if Path(full) == Path(path).parent:  # An engine's `dir`.
                return str(Path(copy).parent)
        return re.sub(rf"(?<![\w./])(?:{paths})", lambda found: moved[found[0]], full)
    return value


_idle: list[_RemoteWorker] = []
_lock = threading.Lock()


def _play(job: Job, payload: Payload) -> Played:
    with _lock:
        found = next((each for each in _idle if each.payload.name == payload.name), None)
        if found is not None and found.timer is not None:
            _idle.remove(found)
            found.timer.cancel()
    worker = found or _RemoteWorker(payload)
    try:
        return worker.play(job)
    finally:
        with _lock:
            worker.timer = threading.Timer(IDLE_SECONDS, _close_if_idle, [worker])
            worker.timer.daemon = True
            worker.timer.start()
            _idle.append(worker)


def _close_if_idle(worker: _RemoteWorker) -> None:
    with _lock:
        if worker not in _idle:
            return
        _idle.remove(worker)
    worker.close()


def _scratch_folder() -> str:
    from distributed import get_worker

    return str(get_worker().local_directory)
