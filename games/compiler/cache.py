"""Compiled kernels on disk: one file for each kernel, signature, fingerprint and processor.

With no shared index, two processes that compile at once cannot mix up each other's code.
"""

import hashlib
import io
import pickle
import sys
import time
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from numba.core import environment, serialize
from numba.core.compiler import CompileResult

from games.compiler.fingerprint import fingerprint
from games.plumbing.files import replacing
from games.plumbing.folders import cache_folder, cached_copies

SECONDS_KEPT_UNUSED = 30 * 24 * 3600
CHECKSUM_BYTES = 32


class UncachableError(TypeError):
    """A kernel holds the address of something in this process."""


class _Reader(pickle.Unpickler):
    """numba would import each function's module, for globals that compiled code never reads.

    The same code may have been compiled from a module that this process does not have.
    """

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if found is environment._rebuild_env:
            return lambda _, *others: found("builtins", *others)
        return found


def file_name(kernel: Any, signature: tuple[Any, ...]) -> str:
    """Name the file that holds `kernel` compiled for `signature`."""
    identity = (
        [str(argument) for argument in signature],
        fingerprint(kernel),
        kernel.targetctx.codegen().magic_tuple(),
        (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK),
    )
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
    return f"{kernel.__name__}_{key}.kernel"


def load(name: str, target: Any) -> Any:
    """Return a stored kernel, or None if it is missing or damaged."""
    for path in cached_copies("kernels", name):
        stored = path.read_bytes()
        checksum, payload = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if checksum == hashlib.sha256(payload).digest():
            if path.parent == cache_folder("kernels"):
                with suppress(OSError):
                    path.touch()
            return CompileResult._rebuild(target, *_Reader(io.BytesIO(payload)).load())
    return None


def save(name: str, result: Any) -> None:
    """Store a kernel atomically, and drop those that have long been unused."""
    if result.library.has_dynamic_globals:
        function = name.rpartition("_")[0]
        raise UncachableError(
            f"{function} reads a global array of over 1 MB: pass it as an argument"
        )
    path, payload = cache_folder("kernels") / name, serialize.dumps(result._reduce())
    with replacing(path, None) as file:
        file.write(hashlib.sha256(payload).digest() + payload)
    for other in [*path.parent.iterdir(), *cache_folder("locks").iterdir()]:
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > SECONDS_KEPT_UNUSED:
                other.unlink()
