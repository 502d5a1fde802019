"""Reading and writing FEN. Nothing that the kernels could not take gets past `read`.

In Chess960 a castling right may be its rook's file. Shredder-FEN writes every right so. X-FEN does
only where another rook stands further out, and is otherwise ordinary FEN.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from games.arranging import Cells
from games.chess.attacks import BETWEEN
from games.chess.board import BLACK, EMPTY, KING, WHITE, forward
from games.chess.castling import is_ordinary
from games.chess.play import settle
from games.compiler import Struct
from games.errors import InputError, quoted

SIDES = ("White", "Black")
LETTERS = "pnbrqk"
LETTER_OF_KIND = bytes.maketrans(bytes(range(EMPTY + 1)), f"{LETTERS}.".encode())
FILE_NAMES = "abcdefgh"
SQUARES = tuple(file + rank for rank in "12345678" for file in FILE_NAMES)
STARTING_PIECES = {"n": 2, "b": 2, "r": 2, "q": 1}
LARGEST_COUNTER = 9999
CASTLINGS = {"White O-O": "K", "White O-O-O": "Q", "Black O-O": "k", "Black O-O-O": "q"}


def letter(side: int, kind_letter: str) -> str:
    """Return a piece's letter in its side's case."""
    return kind_letter.upper() if side == WHITE else kind_letter.lower()


def letters(state: Struct) -> str:
    """Return the letter on each square from a1 to h8, with `.` where it is empty."""
    board = bytearray(state["kinds"].tobytes().translate(LETTER_OF_KIND))
    for square in _squares(int(state["sides"][WHITE])):
        board[square] -= ord("a") - ord("A")
    return board.decode()


def _squares(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def write(state: Struct, *, shredder: bool = False) -> str:
    """Return all six fields, in X-FEN or in Shredder-FEN."""
    # A field is several times as quick to read by its key as by attribute.
    board, rooks, passed = letters(state), int(state["castling"]), state["en_passant"]
    fields = (
        _write_board([board[start : start + 8] for start in range(56, -1, -8)]),
        "wb"[state["player"]],
        _write_castling(rooks, board, shredder) if rooks else "-",
        SQUARES[passed] if passed else "-",
        str(state["clock"]),
        str(state["plies"] // 2 + 1),
    )
    return " ".join(fields)


def compose(cells: Cells, player: int, rights: Collection[str]) -> str:
    """Write a FEN from a board and some of its `possible_rights`."""
    castling = "".join(right for name, right in CASTLINGS.items() if name in rights)
    passed = next((name[-2:] for name in rights if name not in CASTLINGS), "-")
    return f"{_write_board(cells)} {'wb'[player]} {castling or '-'} {passed}"


def possible_rights(cells: Cells, player: int, is_chess960: bool) -> dict[str, bool]:
    """Name each castling that a board allows, which is usual, and each capture en passant."""
    board, rights = "".join(map("".join, reversed(cells))), {}
    for name, right in CASTLINGS.items():
        with suppress(InputError):
            rights[name] = bool(_read_castling(right, board, is_chess960))
    takers = "".join(cells[3 + player])
    for file, name in enumerate(FILE_NAMES):
        with suppress(InputError):
            if letter(player, "p") in takers[max(file - 1, 0) : file + 2]:
                square = _read_en_passant(name + "63"[player], board, player)
                rights[f"En passant {SQUARES[square]}"] = False
    return rights


def _write_board(ranks: Cells) -> str:
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(map("".join, ranks)))


def _write_castling(rooks: int, board: str, shredder: bool) -> str:
    rights = ""
    for side in (WHITE, BLACK):
        rank = _first_rank(board, side)
        for file in range(7, -1, -1):
            if rooks >> 56 * side + file & 1:
                wing, beyond = ("k", rank[file + 1 :]) if "k" in rank[:file] else ("q", rank[:file])
                rights += letter(side, FILE_NAMES[file] if shredder or "r" in beyond else wing)
    return rights


def _first_rank(board: str, side: int) -> str:
    """Return a side's first rank, with its own pieces in lower case."""
    return board[56:] if side == BLACK else board[:8].swapcase()


def read(text: str, state: Struct, is_chess960: bool) -> None:
    """Fill a zeroed state. The two counters may be left out, as in EPD."""
    fields = text.replace(",", " ").split()
    if not 4 <= len(fields) <= 6:
        raise InputError(
            "a FEN has the pieces, w or b, the castling rights, the en passant square"
            f" and up to two counters, but this has {len(fields)} field{'s' * (len(fields) != 1)}"
        )
    placement, turn, rights, passed, clock, number = fields + ["0", "1"][len(fields) - 4 :]
    board = _read_board(placement)
    for side in (WHITE, BLACK):
        _check_army(board, side)
    if turn.lower() not in ("w", "b"):
        raise InputError(f"the side to move is w or b, not {quoted(turn)}")
    player = "wb".index(turn.lower())
    passed_square = _read_en_passant(passed.lower(), board, player)

    state.kinds[:] = [EMPTY if piece == "." else LETTERS.index(piece.lower()) for piece in board]
    state.sides[BLACK] = sum(1 << square for square, piece in enumerate(board) if piece.islower())
    state.player = player
    state.castling = _read_castling(rights, board, is_chess960)
    state.en_passant = passed_square
    state.clock = _read_counter(clock, "halfmove clock")
    state.plies = 2 * max(_read_counter(number, "move number") - 1, 0) + player
    if settle(state):
        raise InputError(f"{SIDES[1 - player]} is in check, but it is {SIDES[player]}'s move")
    _check_checkers(state, board, passed_square)


def _read_board(placement: str) -> str:
    if stray := re.search(r"[^pnbrqkPNBRQK1-8/]", placement):
        raise InputError(f"{stray[0]!r} is neither a piece nor a number of empty squares")
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), placement).split("/")[::-1]
    if len(ranks) != 8:
        raise InputError(f"the board needs 8 ranks, not {len(ranks)}")
    for number, rank in enumerate(ranks, 1):
        if len(rank) != 8:
            raise InputError(f"rank {number} needs 8 squares, not {len(rank)}")
    if "p" in (ranks[0] + ranks[7]).lower():
        raise InputError("a pawn cannot stand on the first or the last rank")
    return "".join(ranks)


def _check_army(board: str, side: int) -> None:
    count = {kind: board.count(letter(side, kind)) for kind in LETTERS}
    if count["k"] != 1:
        raise InputError(f"{SIDES[side]} needs one king, not {count['k']}")
    if count["p"] > 8:
        raise InputError(f"{SIDES[side]} has more than 8 pawns")
    promoted = sum(max(count[kind] - usual, 0) for kind, usual in STARTING_PIECES.items())
    if promoted + count["p"] > 8:
        raise InputError(f"{SIDES[side]} has more promoted pieces than missing pawns")


def _read_castling(rights: str, board: str, is_chess960: bool) -> int:
    if rights == "-":
        return 0
    if not re.fullmatch("[KQkqA-Ha-h]+", rights) or len(set(rights)) != len(rights):
        files = " the rooks' files," * is_chess960
        raise InputError(f"the castling rights are some of KQkq,{files} or -, not {quoted(rights)}")
    rooks = {}
    for right in rights:
        side = WHITE if right.isupper() else BLACK
        king, rook = _castling_files(right.lower(), _first_rank(board, side))
        can_castle = 0 < king < 7 and rook >= 0
        if not (can_castle and (is_chess960 or is_ordinary(king, rook))):
            raise InputError(_why_no_castling(right, side, is_chess960, can_castle))
        if (side, rook > king) in rooks:
            raise InputError(f"{SIDES[side]} has two rights to castle on one side of the king")
        rooks[side, rook > king] = 56 * side + rook
    return sum(1 << rook for rook in rooks.values())


def _castling_files(right: str, rank: str) -> tuple[int, int]:
    """Return the files of the king and the rook that a right is for, or -1 for one not there."""
    king = rank.find("k")
    if right in FILE_NAMES:
        file = FILE_NAMES.index(right)
        return king, file if rank[file] == "r" else -1
    return king, rank.rfind("r", king + 1) if right == "k" else rank.find("r", 0, max(king, 0))


def _why_no_castling(right: str, side: int, is_chess960: bool, suits_chess960: bool) -> str:
    needs, rank = f"the castling right {right} needs {SIDES[side]}'s king on", "18"[side]
    if is_chess960:
        places = {"k": "to its right", "q": "to its left"}
        place = places.get(right.lower(), f"on {right.lower()}{rank}")
        return f"{needs} b{rank} to g{rank} and a rook {place}"
    corner = "h" if right.lower() in "kefgh" else "a"
    return f"{needs} e{rank} and a rook on {corner}{rank}" + suits_chess960 * ", except in chess960"


def _read_en_passant(name: str, board: str, player: int) -> int:
    if name == "-":
        return 0
    rank = "63"[player]
    if name not in SQUARES or name[1] != rank:
        raise InputError(f"the en passant square is on rank {rank}, or -, not {quoted(name)}")
    square, ahead = SQUARES.index(name), forward(player)
    if board[square + ahead] + board[square] + board[square - ahead] != letter(1 - player, "..p"):
        raise InputError(f"no pawn has just passed the en passant square {name}")
    return square


def _read_counter(digits: str, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", digits) or int(digits) > LARGEST_COUNTER:
        raise InputError(f"the {name} is from 0 to {LARGEST_COUNTER}, not {quoted(digits)}")
    return int(digits)


def _check_checkers(state: Struct, board: str, passed: int) -> None:
    """Refuse checks that no single move could have given."""
    if not (checkers := [*_squares(int(state["checkers"]))]):
        return
    king = board.index(letter(state.player, LETTERS[KING]))
    is_possible = len(checkers) <= 2
    if len(checkers) == 2:
        is_opposite = BETWEEN[checkers[0], checkers[1]] >> np.uint64(king) & np.uint64(1)
        is_possible = not is_opposite and any(board[each] in "bBrRqQ" for each in checkers)
    if passed:
        ahead = forward(int(state.player))
        is_possible &= all(
            checker == passed - ahead or int(BETWEEN[king, checker]) >> passed + ahead & 1
            for checker in checkers
        )
    if not is_possible:
        last_move = f"double step past {SQUARES[passed]}" if passed else "move"
        origins = " and ".join(SQUARES[square] for square in checkers)
        raise InputError(f"impossible check: no {last_move} could give check from {origins}")
