"""Writes files so that a crash or a full disk never leaves half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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
