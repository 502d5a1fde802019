"""What rule files know about checkers. A cell's name is its number."""

from collections.abc import Iterator
from typing import Any

from games.checkers.board import SQUARE_OF
from games.position import Position
from games.vocabulary import Vocabulary, fact


class Facts(Vocabulary):
    shipped_rules = "checkers.rules"

    def cell_name(self, row: int, column: int) -> str | None:
        square = SQUARE_OF.get(8 * row + column)
        return str(square) if square else None

    def owner(self, mark: Any) -> int:
        return int(mark in "wW")

    def piece_name(self, mark: Any) -> str:
        return "king" if mark.isupper() else "man"

    @fact("?move is capture")
    def captures(self) -> list[str]:
        return _jumps(self.position)

    @fact("?move allows capture")
    def offers(self) -> Iterator[str]:
        return (move for move in self.position.legal_moves() if _jumps(self.position.play(move)))


def _jumps(position: Position) -> list[str]:
    return [move for move in position.legal_moves() if "x" in move]
