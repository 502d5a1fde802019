"""Allocates a search's memory, or says in one clear line that the system cannot supply it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from games.compiler import Array
from games.errors import InputError
from games.plumbing.system import MEGABYTE

CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
ALWAYS_AFFORDABLE = 64
CACHE_LINE = 64


def aligned_zeros(count: int, item_type: Any) -> Array:
    """Allocate an array that starts on a cache line."""
    size = count * np.dtype(item_type).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(item_type)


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
