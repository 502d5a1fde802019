"""Writes files so that a crash never leaves half of one, and tells when one has changed."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any


@contextmanager
def replacing(path: Path, encoding: str | None = "utf-8") -> Iterator[IO[Any]]:
    """Open a file that takes the place of `path` only once it is whole. No encoding: bytes."""
    partial = path.with_name(f".{path.name}.partial")
    as_text: dict[str, Any] = {"encoding": encoding, "errors": "replace", "newline": ""}
    try:
        with partial.open("w", **as_text) if encoding else partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def stamp(path: Path) -> tuple[int, ...] | None:
    """Return something cheap that changes whenever a file does, or None if there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file's contents. It is read again only once it changes."""
    return _checksum(path, stamp(path))


@lru_cache(maxsize=4096)
def _checksum(path: Path, version: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
