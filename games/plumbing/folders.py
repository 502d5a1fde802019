"""Where Plyground keeps files for the user. The installed package may be read-only."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from games.errors import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock

SHARED_CACHE = "PLYGROUND_SHARED_CACHE"


def cache_folder(name: str) -> Path:
    """Return a folder for things that can be built again. `PLYGROUND_CACHE` moves it."""
    return _made(
        os.environ.get("PLYGROUND_CACHE") or platformdirs.user_cache_dir("plyground"), name
    )


def cached_copies(folder: str, name: str) -> list[Path]:
    """List the places that hold a cached file. A confined bot has a cache of its own to write
    to, and also reads the user's, which `SHARED_CACHE` then names."""
    shared = [Path(os.environ[SHARED_CACHE], folder)] if SHARED_CACHE in os.environ else []
    return [each / name for each in (*shared, cache_folder(folder)) if (each / name).exists()]


def cache_lock(name: str) -> AbstractContextManager[object]:
    """Return the lock under which one process builds a cached file while the others wait."""
    from filelock import FileLock

    # Apart from the files, because whoever can read a lock can hold it.
    return FileLock(cache_folder("locks") / f"{name}.lock")


def lock_folder(folder: Path, refusal: str) -> "BaseFileLock":
    """Create a folder if need be, and return its lock, held. If another run has it, refuse."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(refusal) from None
    return lock


def data_folder(name: str) -> Path:
    """Return a folder for things that the user would miss. `PLYGROUND_DATA` moves it."""
    return _made(os.environ.get("PLYGROUND_DATA") or platformdirs.user_data_dir("plyground"), name)


def _made(root: str, name: str) -> Path:
    folder = Path(root, name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
