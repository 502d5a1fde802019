"""A small process that clears up after its starter, however the starter dies.

Every process that we start carries a *mark* in its environment, which its children inherit.
The reaper is told the marks through a pipe, and kills their bearers when that pipe closes.
It runs as a script, because importing the `bots` package would load NumPy.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from bots.outside import processes
from games.plumbing import system
from games.plumbing.modules import python_environment

IS_REAPER = "PLYGROUND_REAPER"
MOST_SWEEPS = 20

Identity = tuple[int, float]
"""A process's number, and when it began, since numbers are used again."""


def environment_of(process: psutil.Process) -> dict[str, str]:
    """Return a process's environment, or nothing if it is gone or somebody else's."""
    try:
        return process.environ()
    except (psutil.Error, OSError):
        return {}


def reap(mark: str, leader: int | None, known: Sequence[Identity]) -> None:
    """Kill all that bear `mark`, are `known`, descend from those or are in `leader`'s group."""
    killed: set[psutil.Process] = set()
    # A process can start another between being found and being killed.
    for _ in range(MOST_SWEEPS):
        found = _find_members(mark, dict(known)) - killed
        if leader is not None:
            processes.kill_group(leader)
            leader = None
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        killed |= found
        if not found:
            break


def _find_members(mark: str, known: dict[int, float]) -> set[psutil.Process]:
    found = set()
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            is_known = pid in known and process.create_time() == known[pid]
            if process not in found and (is_known or mark in environment_of(process)):
                found |= {process, *process.children(recursive=True)}
    # A relative's own reaper has folders to remove, and then ends by itself.
    return {process for process in found if IS_REAPER not in environment_of(process)}


class Reaper:
    """The starter's end of the pipe. The process starts when it is first needed."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._pipe = -1

    def watch(self, mark: str, leader: int | None, known: Sequence[Identity] = ()) -> None:
        """Arrange for `reap` to be called with these arguments when this process ends."""
        self._tell([mark, "tree", leader, known])

    def watch_folder(self, path: str) -> None:
        """Arrange for a folder to be removed after that."""
        self._tell([path, "folder"])

    def forget(self, mark_or_path: str) -> None:
        """Withdraw either."""
        self._tell([mark_or_path])

    def disown(self) -> None:
        """In a forked child, let go of the pipe, which would keep the parent's reaper waiting."""
        if self._process is not None:
            os.close(self._pipe)
        self._lock, self._process = threading.RLock(), None

    def _tell(self, message: list[Any]) -> None:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                far_end, self._pipe = os.pipe()
                self._process = subprocess.Popen(
                    [sys.executable, "-P", __file__],
                    stdin=far_end,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env={**os.environ, **python_environment(), IS_REAPER: "1"},
                    **processes.OWN_GROUP,
                )
                os.close(far_end)
            os.write(self._pipe, json.dumps(message).encode() + b"\n")


def _keep_watch() -> None:
    watched = {}
    for line in sys.stdin:
        mark, *details = json.loads(line)
        watched[mark] = details
        if not details:
            del watched[mark]
    for mark, (kind, *details) in watched.items():
        if kind == "tree":
            reap(mark, *details)
    for path, (kind, *_) in watched.items():
        if kind == "folder":
            shutil.rmtree(path, ignore_errors=True)


reaper = Reaper()
system.after_fork(reaper.disown)

if __name__ == "__main__":
    _keep_watch()
