"""Syzygy endgame tables, which python-chess probes. Only the WDL files (`.rtbw`) are needed."""

import struct
from collections.abc import Sequence
from pathlib import Path

import chess
import chess.syzygy

from games.capabilities import Tablebase
from games.chess.notation import board_of
from games.errors import InputError, cause
from games.position import Position

SURE_WIN = 2
"""A win of 1 takes so long that the fifty-move rule draws it."""


class Syzygy(Tablebase):
    """The tables in some folders."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._tables = chess.syzygy.Tablebase()
        names = set()
        for file in (file for folder in folders for file in _tables_in(folder)):
            self._tables.add_file(file)
            names.add(file.stem)
        self.count = len(names)
        self.most_pieces = max(map(len, names)) - len("v")

    def result(self, position: Position, most_pieces: int, *, ignore_50: bool) -> int | None:
        state = position.state
        # The tables suppose that the fifty moves have just begun.
        if state["clock"] and not ignore_50:
            return None
        if int(state["sides"].sum()).bit_count() > most_pieces:
            return None
        try:
            wdl = self._tables.get_wdl(board_of(position))
        except (OSError, ValueError, IndexError, struct.error) as error:
            raise InputError(f"the Syzygy tables fail at {position}: {cause(error)}") from None
        if wdl is None:
            return None
        return (wdl > 0) - (wdl < 0) if ignore_50 or abs(wdl) == SURE_WIN else 0


def _tables_in(folder: Path) -> list[Path]:
    try:
        files = [
            file
            for file in sorted(folder.iterdir())
            if file.suffix == ".rtbw" and chess.syzygy.is_tablename(file.stem)
        ]
        damaged = [file for file in files if not _looks_whole(file)]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the Syzygy tables: {cause(error)}") from None
    if not files:
        raise InputError(f"{folder} holds no Syzygy tables, which have names like KQvK.rtbw")
    if damaged:
        raise InputError(f"{damaged[0]} is cut short, or is no Syzygy table")
    return files


def _looks_whole(file: Path) -> bool:
    """A table has its mark, then blocks of 64 bytes, and ends with a checksum of 16."""
    with file.open("rb") as opened:
        return opened.read(4) == chess.Board.tbw_magic and file.stat().st_size % 64 == 16
