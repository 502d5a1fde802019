"""Polyglot opening books, read by python-chess."""

from collections import Counter
from pathlib import Path

import chess
import chess.polyglot

from games.errors import InputError, cause
from games.position import Position

ENTRY_BYTES = chess.polyglot.ENTRY_STRUCT.size
KEYS_CHECKED = 1000


class Polyglot:
    """A book on disk. It is never loaded whole, and is open only while it is read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as book:
            keys = [book[at].key for at in range(0, len(book), len(book) // KEYS_CHECKED + 1)]
        if keys != sorted(keys):
            raise self._damaged("its positions are out of order")

    def weights(self, position: Position) -> dict[str, int]:
        """Return the weight of each legal move that the book has for a position."""
        weights: Counter[str] = Counter()
        with self._open() as book:
            for entry in book.find_all(chess.Board(str(position))):
                weights[entry.move.uci()] += entry.weight
        return {move: weights[move] for move in position.legal_moves() if move in weights}

    def _open(self) -> chess.polyglot.MemoryMappedReader:
        try:
            with self._path.open("rb") as file:
                size = file.seek(0, 2)
            if size and size % ENTRY_BYTES == 0:
                return chess.polyglot.open_reader(self._path)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the book: {cause(error)}") from None
        raise self._damaged(
            f"its size is no multiple of {ENTRY_BYTES} bytes" if size else "it is empty"
        )

    def _damaged(self, symptom: str) -> InputError:
        return InputError(f"{self._path} is damaged, or is not a Polyglot book: {symptom}")
