"""Tables too large to wait for. An idle process builds each, and its users do without till then.

That process ends with the one that wanted the table, and the next goes on from its last step.
All processes share one copy of a finished table in memory.
"""

import json
import os
import pkgutil
import shutil
import subprocess
import sys
import threading
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from games.compiler import Array
from games.plumbing.files import replacing
from games.plumbing.folders import SHARED_CACHE, cache_folder, cache_lock
from games.plumbing.modules import end_with, python_command, python_environment

SWITCH = "PLYGROUND_LARGE_TABLES"
"""Set to 0, this variable keeps such tables from being built or used."""
PATIENCE_SECONDS = 5
"""Building begins this long after the table is first wanted, so a brief command starts nothing."""
SPARE_SIZES = 8
"""A table is built only if the disk and the memory each have this many times its size free."""
SAVING_SECONDS = 15
IDLE_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


class LargeTable:
    """An array of `size` bytes. Change its name when its contents change.

    `steps` names a function, as `module:function`. Given the array and how many steps are done, it
    does the others, and yields after each.
    """

    def __init__(self, name: str, size: int, steps: str) -> None:
        self._name, self._size, self._steps = name, size, steps
        self._table: Array = None
        self._is_wanted = self._has_looked = False

    def prepare(self) -> None:
        """Load the table if it has been built, so that no clock counts the moment that takes."""
        if _is_allowed() and not self._has_looked:
            self._has_looked = True
            with suppress(OSError):
                self._load(cache_folder("tables") / self._name)

    def if_ready(self) -> Array:
        """Return the table, or else None at once, having set about getting it."""
        if self._table is None and not self._is_wanted and _is_allowed():
            self._is_wanted = True
            threading.Thread(target=self.wait, args=[PATIENCE_SECONDS], daemon=True).start()
        return self._table

    def wait(self, patience: float = 0) -> Array:
        """Load the table, or build it after `patience` seconds. Return None if that fails."""
        with suppress(OSError):
            path = cache_folder("tables") / self._name
            if not self._load(path):
                time.sleep(patience)
                with cache_lock(self._name):
                    if not self._load(path) and self._has_room(path):
                        arguments = map(str, (path, self._size, self._steps, os.getpid()))
                        subprocess.run(
                            [*python_command(__name__), *arguments],
                            stdin=subprocess.DEVNULL,
                            capture_output=True,
                            env=os.environ | python_environment(),
                            check=False,
                        )
                        self._load(path)
        return self._table

    def _load(self, path: Path) -> bool:
        """Checking the table also brings it into memory, so that no search waits for the disk."""
        expected = _read_progress(path).get("checksum")
        if expected is not None:
            with suppress(OSError, ValueError):
                # A read-only array would be another type to a kernel. Nothing is ever copied.
                table = np.asarray(np.memmap(path, np.uint8, "c", shape=self._size))
                if zlib.crc32(table.data) == expected:
                    self._table = table
        return self._table is not None

    def _has_room(self, path: Path) -> bool:
        free = min(shutil.disk_usage(path.parent).free, psutil.virtual_memory().available)
        return bool(free >= SPARE_SIZES * self._size)


def _is_allowed() -> bool:
    """A confined bot has a cache to itself, in which every such bot would build a copy."""
    return os.environ.get(SWITCH) != "0" and SHARED_CACHE not in os.environ


def _progress_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def _read_progress(path: Path) -> dict[str, int]:
    """Return the `steps` that are done of an unfinished table, or a finished one's `checksum`."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_progress_path(path).read_bytes()))
    return {}


def _write_progress(path: Path, **progress: int) -> None:
    with replacing(_progress_path(path)) as file:
        json.dump(progress, file)


def build(path: Path, size: int, steps: str) -> None:
    """Fill the file, going on from the last step that was saved."""
    is_there = path.exists() and path.stat().st_size == size
    done = _read_progress(path).get("steps", 0) if is_there else 0
    if not done:
        path.unlink(missing_ok=True)
    table, saved = np.memmap(path, np.uint8, "r+" if done else "w+", shape=size), time.monotonic()
    for step, _ in enumerate(pkgutil.resolve_name(steps)(np.asarray(table), done), done + 1):
        if time.monotonic() - saved >= SAVING_SECONDS:
            table.flush()
            _write_progress(path, steps=step)
            saved = time.monotonic()
    table.flush()
    _write_progress(path, checksum=zlib.crc32(table.data))


if __name__ == "__main__":
    end_with(int(sys.argv[4]))
    psutil.Process().nice(IDLE_PRIORITY)
    build(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
