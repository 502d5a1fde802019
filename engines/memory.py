"""Turns a `memory=` that the system cannot supply into one clear line."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from games.errors import InputError
from games.plumbing.system import MEGABYTE

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
ALWAYS_AFFORDABLE = 64


@contextmanager
def reserving(megabytes: float, purpose: str, *, fills: bool = False) -> Iterator[None]:
    """Enclose an allocation. One that `fills` its memory at once must also fit the machine."""
    try:
        # The system would promise the memory, and then kill the process that took it up.
        if fills and megabytes > ALWAYS_AFFORDABLE and megabytes * MEGABYTE > _most_bytes():
            raise MemoryError
        yield
    except MemoryError:
        raise InputError(f"cannot get {megabytes:,g} MB for {purpose}: lower memory=") from None


def _most_bytes() -> int:
    most: int = psutil.virtual_memory().available + psutil.swap_memory().free
    for file in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            most = min(most, int(Path(file).read_text()) - psutil.Process().memory_info().rss)
    return most
