"""Runs the same jobs on a Dask cluster, where each thread drives a worker process of its own.

The bots' files travel with the jobs. On the other side they lie under a private root, at the
paths that they have here, so that relative paths and imports go on working.
"""

import logging
import os
import queue
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import games
from arena.tournament.field import Entrant, code_version, digest
from arena.tournament.job import Job, Played
from arena.tournament.pool import LocalPool
from bots.outside.own_files import all_files
from bots.outside.processes import is_installed_program
from games.errors import InputError, quoted
from games.plumbing import activity
from games.plumbing.extras import require
from games.plumbing.files import checksum
from games.plumbing.spec import Spec, parse

CONNECT_SECONDS = 10
SURVEY_SECONDS = 2.0
IDLE_SECONDS = 10.0
"""A cluster is not told when a runner is killed, so its bots are closed once they fall idle."""
MOST_RETRIES = 3


@dataclass(frozen=True)
class Luggage:
    """What a cluster needs besides the jobs. `files` maps a path to its contents and its mode."""

    name: str
    code: str
    folder: str
    home: str
    snapshot: str | None
    files: dict[str, tuple[bytes, int]]


def connect(address: str) -> Any:
    """Return a client of the Dask scheduler at `address`."""
    require("distributed", "distributed", "--cluster")
    from distributed import Client

    # It would log its own tracebacks about a failure that `lost` puts in one line.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None


def check_version(game: str, code: str) -> None:
    """On a cluster's worker, refuse to work for a runner with another `code_version`."""
    if code_version(games.load(game)) != code:
        raise InputError("the cluster runs another version of Plyground: install this one there")


class ClusterPool:
    """A `Pool` on the Dask scheduler at `address`. Dask reruns the games of a worker that dies."""

    def __init__(
        self,
        address: str,
        entrants: Sequence[Entrant],
        snapshot: Path | None,
        game: str,
        jobs: int | None,
    ) -> None:
        self._client = connect(address)
        self._most = jobs
        # A task, unlike scattered data, is computed again when the worker that held it dies.
        luggage = _pack(entrants, snapshot, game)
        self._luggage = self._client.submit(_unchanged, luggage, pure=False)
        self._running: dict[Any, tuple[Job, int]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads, self._surveyed = 0, -SURVEY_SECONDS

    @property
    def has_room(self) -> bool:
        """See `Pool`."""
        self._survey()
        return len(self._running) < (self._most or 2 * self._threads + 1)

    def submit(self, job: Job, failures: int = 0) -> None:
        """See `Pool`."""
        future = self._client.submit(_play, job, self._luggage, pure=False)
        self._running[future] = job, failures
        future.add_done_callback(self._finished.put)

    def receive(self, seconds: float) -> Played | None:
        """See `Pool`."""
        from distributed import KilledWorker

        try:
            future = self._finished.get(timeout=seconds)
        except queue.Empty:
            self._survey()
            if not self._threads:
                with activity.announce("Waiting for the cluster to have a worker"):
                    time.sleep(seconds)
            return None
        job, failures = self._running.pop(future)
        try:
            played: Played = future.result()
        except (InputError, RuntimeError):
            raise
        except Exception as error:
            if isinstance(error, KilledWorker) and failures < MOST_RETRIES:
                self.submit(job, failures + 1)
                return None
            raise lost(error) from None
        return played

    def ease_off(self) -> bool:
        """See `Pool`. A cluster's owner decides how many threads each machine has."""
        return False

    def close(self) -> None:
        """See `Pool`."""
        self._client.close(timeout=CONNECT_SECONDS)

    def _survey(self) -> None:
        if time.monotonic() - self._surveyed > SURVEY_SECONDS:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise lost(error) from None
            self._surveyed = time.monotonic()


def lost(error: BaseException) -> InputError:
    """Put a failure of the cluster into one line."""
    detail = f"{type(error).__name__}: {error}" if str(error) else "its scheduler has gone"
    return InputError(
        f"the cluster failed ({detail}). The games so far are safe; "
        "check that its machines run this Plyground, and run the same command again"
    )


def _pack(entrants: Sequence[Entrant], snapshot: Path | None, game: str) -> Luggage:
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
    return Luggage(name, code_version(games.load(game)), *places, files)


def _unchanged(luggage: Luggage) -> Luggage:
    return luggage


# What follows runs on the cluster.


class _Station:
    """A copy of the files and a worker process, which one Dask thread uses at a time."""

    def __init__(self, luggage: Luggage) -> None:
        self.luggage = luggage
        self.root = Path(tempfile.mkdtemp(prefix="plyground-", dir=_scratch_folder()))
        for path, (contents, mode) in luggage.files.items():
            copy = self._here(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(contents)
            copy.chmod(mode | 0o600)
        self._here(luggage.folder).mkdir(parents=True, exist_ok=True)
        self.pool = LocalPool(1, 1, os.cpu_count(), self._here(luggage.folder))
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
        luggage = self.luggage
        paths = [luggage.snapshot] if luggage.snapshot else []
        paths += [file for file, _ in entrant.in_place if file in luggage.files]
        moved = {path: str(self._here(path)) for path in paths}
        return replace(entrant, frozen=str(_relocated(parse(entrant.frozen), moved, luggage.home)))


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


_idle: list[_Station] = []
_lock = threading.Lock()


def _play(job: Job, luggage: Luggage) -> Played:
    check_version(job.conditions.game, luggage.code)
    with _lock:
        found = next((each for each in _idle if each.luggage.name == luggage.name), None)
        if found is not None and found.timer is not None:
            _idle.remove(found)
            found.timer.cancel()
    station = found or _Station(luggage)
    try:
        return station.play(job)
    finally:
        with _lock:
            station.timer = threading.Timer(IDLE_SECONDS, _retire, [station])
            station.timer.daemon = True
            station.timer.start()
            _idle.append(station)


def _retire(station: _Station) -> None:
    with _lock:
        if station not in _idle:
            return
        _idle.remove(station)
    station.close()


def _scratch_folder() -> str:
    from distributed import get_worker

    return str(get_worker().local_directory)
