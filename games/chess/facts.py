"""What rule files know about chess. python-chess finds the attacks."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import chess

from games.chess.castling import castling_rook
from games.chess.polyglot import Polyglot
from games.errors import InputError
from games.game import Cell, Game
from games.vocabulary import Book, Vocabulary, fact

WORTH = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))


class Facts(Vocabulary):
    shipped_rules = "chess.rules"
    piece_words: ClassVar = {
        "pawn": "prawn, pon",
        "knight": "horse, horsey, horsie, pony, night, kt, n",
        "bishop": "bish",
        "rook": "castle, tower, rock, r",
        "queen": "lady, q",
        "king": "k",
    }
    move_words: ClassVar = {
        "castle": "castles, castling, castled",
        "check": "checks, checking, check the king, check his king, check their king, "
        "put him in check, put the king in check",
        "checkmate": "mate, mates, check mate, checkmates, mate in one, mate in 1",
        "promote": "promotes, promoting, promotion, underpromote, turn, turn it, become, becomes",
        "en passant": "ep, e p, enpassant, en passent, on passant, in passing",
        "block": "blocks, blocking, interpose, block the check, block it",
    }
    paraphrases: ClassVar = {
        "kingside": "king side, king's side, short, short side",
        "queenside": "queen side, queen's side, long, long side",
        "e pawn": "king pawn, king's pawn, kings pawn",
        "d pawn": "queen pawn, queen's pawn, queens pawn",
        "light-square": "light squared, light square, white squared, white square, light",
        "dark-square": "dark squared, dark square, black squared, black square, dark",
        "promote to queen": "queening, queens, queen it, queen the pawn, queen my pawn, "
        "make a queen, get a queen, make it a queen, get a new queen",
        "promote to queen the": "queen the, queen my",
        "promote to knight": "make a knight, make it a knight",
        "promote to rook": "make a rook, make it a rook",
        "takes": "x",
        "promote to": "equals",
    } | {
        f"{owner}side {piece}": f"{owner}'s {piece}, {owner}s {piece}, {owner} {piece}"
        for owner in ("king", "queen")
        for piece in ("knight", "bishop", "rook")
    }
    paraphrases |= {
        f"capture {piece} with {piece}": f"trade {piece}s, swap {piece}s, exchange {piece}s"
        for piece in ("pawn", "knight", "bishop", "rook", "queen")
    }
    example = "take the pawn with the knight"
    forward = -1

    @classmethod
    def open_book(cls, path: Path, game: Game) -> Book:
        return Polyglot(path).weights

    def owner(self, mark: Any) -> int:
        return int(mark.islower())

    def piece_name(self, mark: Any) -> str:
        return chess.piece_name(chess.PIECE_SYMBOLS.index(mark.lower()))

    def kinds(self, move: str) -> set[str]:
        board, played = self._board, chess.Move.from_uci(move)
        after = self.position.play(move)
        is_king = board.piece_type_at(played.from_square) == chess.KING
        found = {
            "castle": move in self._castlings,
            "check": after.state["checkers"],
            "checkmate": after.state["checkers"] and not after.play_on().legal_moves(),
            "promote": played.promotion,
            "en passant": board.is_en_passant(played),
            "block": board.is_check() and not (is_king or board.is_capture(played)),
        }
        return {kind for kind, is_so in found.items() if is_so}

    def promotion(self, move: str) -> str:
        return self.piece_name(move[4]) if move[4:] else ""

    def why_not(self, meanings: Collection[str]) -> str:
        try:
            if "castle" in meanings:
                self.game.interpret(self.position, "O-O-O" if "queenside" in meanings else "O-O")
        except InputError as refusal:
            return str(refusal)
        return ""

    def alarm(self) -> str:
        return "is in check" if self._board.is_check() else ""

    def regions(self) -> dict[str, Collection[Cell]]:
        return {
            "kingside": [cell for cell in self.names if cell[1] > 3],
            "queenside": [cell for cell in self.names if cell[1] <= 3],
            "light-square": [cell for cell in self.names if sum(cell) % 2 == 0],
            "dark-square": [cell for cell in self.names if sum(cell) % 2],
        }

    @cached_property
    def _castlings(self) -> set[str]:
        return {*self.castlings()}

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
