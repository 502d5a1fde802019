"""Positions as PDN writes them: `B:W21,22,K30:B1-4` is the mover, then each side's squares.

Published problems sometimes have a man on its crowning row. It stays a man, and cannot move.
"""

import re
from collections.abc import Iterator

from games.arranging import Cells
from games.checkers.board import BLACK, CELL_OF, MOST_PIECES, WHITE, squares
from games.compiler import Struct
from games.errors import InputError, quoted

SIDES = ("Black", "White")
LETTERS = "BW"
FEN = re.compile(r"([BW]) ?: ?([BW])([^:]*): ?(?!\2)([BW])([^:]*?)[ .]*")
PIECES = re.compile(r"(K?)([0-9]{1,4})(?:-\1?([0-9]{1,4}))?")


def read_fen(text: str, state: Struct) -> None:
    """Fill a zeroed state, or say what is wrong with the text."""
    found = FEN.fullmatch(" ".join(text.upper().strip('"').split()))
    if not found:
        raise InputError("write who moves, then each side's squares, as in B:W21,K30:B1-4")
    state.player = LETTERS.index(found[1])
    for letter, listed in (found.group(2, 3), found.group(4, 5)):
        _place(state, LETTERS.index(letter), listed)
    if not state.mover | state.waiter:
        raise InputError("the board is empty")


def write_fen(state: Struct) -> str:
    """Return a state's text, with White first and the squares ascending."""
    kings = int(state.kings)
    fields = [LETTERS[state.player]]
    for side in (WHITE, BLACK):
        pieces = pieces_of(state, side)
        listed = (
            "K" * (kings >> cell & 1) + str(square)
            for square, cell in CELL_OF.items()
            if pieces >> cell & 1
        )
        fields.append(LETTERS[side] + ",".join(listed))
    return ":".join(fields)


def compose(cells: Cells, player: int) -> str:
    """Write a position's text from its board."""
    symbols = {square: cells[cell // 8][cell % 8] for square, cell in CELL_OF.items()}
    fields = [LETTERS[player]]
    for letter in LETTERS:
        own = {square: each for square, each in symbols.items() if each.upper() == letter}
        fields.append(letter + ",".join("K" * (own[at] == letter) + str(at) for at in own))
    return ":".join(fields)


def pieces_of(state: Struct, side: int) -> int:
    """Return one side's bitboard."""
    return int(state.mover if side == state.player else state.waiter)


def check_square(square: int) -> None:
    """Refuse a number that is not on the board."""
    if square not in CELL_OF:
        raise InputError(f"there is no square {square}: they run from 1 to 32")


def _place(state: Struct, side: int, listed: str) -> None:
    for square, is_king in _pieces(listed):
        piece = squares(square)
        if piece & (state.mover | state.waiter):
            raise InputError(f"square {square} is named twice")
        if is_king:
            state.kings |= piece
        state["mover" if side == state.player else "waiter"] |= piece
    if (count := pieces_of(state, side).bit_count()) > MOST_PIECES:
        raise InputError(f"{SIDES[side]} has {count} pieces, and {MOST_PIECES} is the most")


def _pieces(listed: str) -> Iterator[tuple[int, bool]]:
    for item in re.sub(r"(?<=[K-]) | (?=-)", "", listed).replace(",", " ").split():
        found = PIECES.fullmatch(item)
        if not found:
            raise InputError(f"{quoted(item)} is not a square like 5, K5 or 5-8")
        first, last = int(found[2]), int(found[3] or found[2])
        check_square(first)
        check_square(last)
        if first > last:
            raise InputError(f"the range {item} runs backwards")
        for square in range(first, last + 1):
            yield square, bool(found[1])
