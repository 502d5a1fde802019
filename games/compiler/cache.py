"""Compiled kernels on disk: one file for each kernel, signature, source and processor.

With no shared index, two processes that compile at once cannot mix up each other's code.
"""

import hashlib
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult

from games.compiler import sources
from games.files import replacing
from games.folders import cache_folder

SECONDS_KEPT_UNUSED = 30 * 24 * 3600


def location(function: Callable[..., Any], signature: tuple[Any, ...], target: Any) -> Path:
    """Return the file that holds `function` compiled for `signature`."""
    identity = (
        [str(argument) for argument in signature],
        sources.digest(function.__module__),
        target.codegen().magic_tuple(),
        (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK),
    )
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
    return cache_folder("kernels") / f"{function.__module__}.{function.__name__}-{key}.kernel"


def load(path: Path, target: Any) -> Any:
    """Return the kernel stored at `path`, or None if it is missing or cut short."""
    try:
        payload = pickle.loads(path.read_bytes())
    except (FileNotFoundError, EOFError, pickle.UnpicklingError):
        return None
    with suppress(OSError):
        path.touch()
    return CompileResult._rebuild(target, *payload)


def save(path: Path, result: Any) -> None:
    """Store a kernel atomically, and drop those that have long been unused."""
    if result.library.has_dynamic_globals:
        raise TypeError(f"{path.stem} reads a global array of over 1 MB: pass it as an argument")
    with replacing(path, None) as file:
        file.write(serialize.dumps(result._reduce()))
    for other in path.parent.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > SECONDS_KEPT_UNUSED:
                other.unlink()
