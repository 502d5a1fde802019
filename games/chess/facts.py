"""What rule files know about chess. python-chess finds the attacks."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import chess

from games.chess.castling import castling_rook
from games.chess.polyglot import Polyglot
from games.game import Game
from games.vocabulary import Book, Vocabulary, fact

WORTH = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))


class Facts(Vocabulary):
    shipped_rules = "chess.rules"

    @classmethod
    def open_book(cls, path: Path, game: Game) -> Book:
        return Polyglot(path).weights

    def owner(self, mark: Any) -> int:
        return int(mark.islower())

    def piece_name(self, mark: Any) -> str:
        return chess.piece_name(chess.PIECE_SYMBOLS.index(mark.lower()))

    @cached_property
    def routes(self) -> dict[str, list[str]]:
        return {move: [move[:2], move[2:4]] for move in self.position.legal_moves()}

    @fact("game is-at-move ?number")
    def move_number(self) -> list[int]:
        return [int(self.position.state.plies) // 2 + 1]

    @fact("?move moves ?piece")
    def movers(self) -> Iterator[tuple[str, str]]:
        return ((move, self.piece_name(self.cells[move[:2]])) for move in self.routes)

    @fact("?move is capture")
    def captures(self) -> Iterator[str]:
        castlings = set(self.castlings())
        for move, (origin, target) in self.routes.items():
            is_en_passant = self.cells[origin] in "Pp" and origin[0] != target[0]
            if (target in self.pieces or is_en_passant) and move not in castlings:
                yield move

    @fact("?move is castling")
    def castlings(self) -> Iterator[str]:
        for move, code in zip(self.routes, self.position.move_codes(), strict=True):
            if self.cells[move[:2]] in "Kk" and castling_rook(code) is not None:
                yield move

    @fact("?move gives check")
    def checks(self) -> Iterator[str]:
        return (move for move in self.routes if self.position.play(move).state["checkers"])

    @fact("?cell is threatened")
    def threatened(self) -> Iterator[str]:
        """List the pieces of either side that a cheaper one attacks, or more than defend them."""
        board = self._board
        attacked = dict.fromkeys(chess.COLORS, 0)
        for colour in chess.COLORS:
            for square in chess.scan_forward(board.occupied_co[colour]):
                attacked[not colour] |= board.attacks_mask(square)
        for colour, squares in attacked.items():
            for square in chess.scan_forward(squares & board.occupied_co[colour]):
                attackers = board.attackers(not colour, square)
                is_outnumbered = len(attackers) > len(board.attackers(colour, square))
                if is_outnumbered or min(map(self._worth, attackers)) < self._worth(square):
                    yield chess.square_name(square)

    @cached_property
    def _board(self) -> chess.Board:
        return chess.Board(str(self.position))

    def _worth(self, square: int) -> int:
        return WORTH[self._board.piece_type_at(square) or chess.PAWN]
