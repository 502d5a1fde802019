"""Polyglot opening books. python-chess looks positions up in them."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import chess
import chess.polyglot
import numpy as np

from games.chess.notation import board_of
from games.errors import InputError, cause
from games.formats.skipped import Skipped
from games.plumbing.archives import ARCHIVE_SUFFIXES, COMPRESSED_SUFFIXES, unpack
from games.position import Position

ENTRY = np.dtype([("key", ">u8"), ("rest", "V8")])
KEYS_CHECKED = 1000
MOST_DISORDER = 0.1
"""The share of keys that may be lower than the one before. In a file that is no book, half are."""


class Polyglot:
    """A book. A sound one on disk is never loaded whole, and is open only while it is read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            status = path.stat()
            self._loaded = _loaded(path, status.st_size, status.st_mtime_ns)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the book: {cause(error)}") from None

    def weights(self, position: Position) -> dict[str, int]:
        """Return the weight of each legal move that the book has for a position."""
        weights: Counter[str] = Counter()
        try:
            book = self._loaded or chess.polyglot.open_reader(self._path)
        except OSError as error:
            raise InputError(f"cannot read the book: {cause(error)}") from None
        with book:
            for entry in book.find_all(board_of(position)):
                weights[entry.move.uci()] += entry.weight
        return {move: weights[move] for move in position.legal_moves() if move in weights}


class _InMemory(chess.polyglot.MemoryMappedReader):
    def __init__(self, data: bytes) -> None:
        self.mmap = data  # type: ignore[assignment]

    def __len__(self) -> int:
        return len(self.mmap) // ENTRY.itemsize

    def close(self) -> None:
        """There is no file."""


@lru_cache(maxsize=4)
def _loaded(path: Path, size: int, modified: int) -> _InMemory | None:
    """Unpack a book and mend its order, or return None if it can be read where it lies."""
    is_packed = path.suffix.lower() in (*ARCHIVE_SUFFIXES, *COMPRESSED_SUFFIXES)
    if not is_packed and size and size % ENTRY.itemsize == 0:
        with chess.polyglot.open_reader(path) as book:
            keys = [book[at].key for at in range(0, len(book), len(book) // KEYS_CHECKED + 1)]
        if keys == sorted(keys):
            return None
    members, skipped = unpack(path), Skipped(path)
    books = [each.data for each in members if each.suffix == ".bin"]
    parts = [_entries(path, data, skipped) for data in books or [each.data for each in members]]
    if not parts:
        raise _damaged(path, "it is empty")
    entries = np.concatenate(parts, dtype=ENTRY)
    skipped.report(len(entries))
    return _InMemory(entries[np.argsort(entries["key"], kind="stable")].tobytes())


def _entries(path: Path, data: bytes, skipped: Skipped) -> np.ndarray:
    count, spare = divmod(len(data), ENTRY.itemsize)
    if not data:
        raise _damaged(path, "it is empty")
    if spare and count < 2:  # One entry has no order, to show that it is of a book.
        raise _damaged(path, f"its size is no multiple of {ENTRY.itemsize} bytes")
    entries = np.frombuffer(data, ENTRY, count)
    if (entries["key"][1:] < entries["key"][:-1]).sum() > MOST_DISORDER * count:
        raise _damaged(path, "its positions are out of order")
    if spare:
        skipped(f"entry {count + 1:,}: it is cut short")
    return entries


def _damaged(path: Path, symptom: str) -> InputError:
    return InputError(f"{path} is damaged, or is not a Polyglot book: {symptom}")
