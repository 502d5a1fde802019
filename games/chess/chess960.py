"""Chess960, or Fischer random chess: the pieces of the first rank start in any of 960 orders."""

import re
from functools import cached_property
from itertools import combinations

from games.capabilities import Uci
from games.chess import fen
from games.chess.board import origin_of
from games.chess.castling import castling_rook
from games.chess.game import Chess
from games.compiler import Struct
from games.errors import InputError
from games.position import Position

STARTS = 960
KNIGHT_PLACES = tuple(combinations(range(5), 2))


class Chess960Uci(Uci):
    is_chess960 = True

    def describe(self, position: Position) -> str:
        return f"fen {fen.write(position.state, shredder=True)}"


class Chess960(Chess):
    """Castling is written as the king's move onto its rook, as UCI has it."""

    name = "chess960"
    title = "Chess960"
    variant_of = "chess"
    opening_plies = 2
    protocol = Chess960Uci()
    is_chess960 = True

    @cached_property
    def start_texts(self) -> tuple[str, ...]:
        return tuple(map(numbered_start, range(STARTS)))

    def read_state(self, text: str, state: Struct) -> None:
        if re.fullmatch(r"[-+]?[0-9]{1,9}", text):
            if not 0 <= int(text) < STARTS:
                raise InputError(f"the starts are numbered from 0 to {STARTS - 1}")
            text = numbered_start(int(text))
        super().read_state(text, state)

    def move_text(self, move: int) -> str:
        rook = castling_rook(move)
        if rook is None:
            return super().move_text(move)
        return fen.SQUARES[origin_of(move)] + fen.SQUARES[rook]


def numbered_start(number: int) -> str:
    """Return the FEN of a start in Scharnagl's numbering, in which 518 is ordinary chess."""
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    pieces = [*"rkr"]
    for place in KNIGHT_PLACES[knights]:
        pieces.insert(place, "n")
    pieces.insert(queen, "q")
    for place in sorted((2 * light + 1, 2 * dark)):
        pieces.insert(place, "b")
    rank = "".join(pieces)
    return f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq - 0 1"
