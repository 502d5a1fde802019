"""Keeps two runs out of one folder. The lock ends with its process, however that ends."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from games.errors import InputError


def lock_folder(folder: Path, refusal: str) -> BaseFileLock:
    """Create the folder if need be, and return its lock, held. If another has it, refuse."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(refusal) from None
    return lock
