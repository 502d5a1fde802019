"""What rule files know about checkers. A cell's name is its number."""

from collections.abc import Collection, Iterator
from typing import Any, ClassVar

from games.checkers.board import SQUARE_OF
from games.position import Position
from games.vocabulary import Vocabulary, fact


class Facts(Vocabulary):
    shipped_rules = "checkers.rules"
    piece_words: ClassVar = {"man": "men, pawn", "king": "queen, crowned piece"}
    move_words: ClassVar = {
        "crown": "crowns, crowning, promote, king me, get a king, make a king, get kinged",
        "double jump": "double, jump twice, take two, take both, capture two, capture both",
        "triple jump": "triple, take three, capture three",
    }
    paraphrases: ClassVar = {
        "piece": "checker, checkers, draught",
        "capture": "jump, jumps, jumping, hop, leap",
        "Black": "red",
    }
    example = "move the piece on 11 to 15"
    forward = 1

    def cell_name(self, row: int, column: int) -> str | None:
        square = SQUARE_OF.get(8 * row + column)
        return str(square) if square else None

    def owner(self, mark: Any) -> int:
        return int(mark in "wW")

    def piece_name(self, mark: Any) -> str:
        return "king" if mark.isupper() else "man"

    def kinds(self, move: str) -> set[str]:
        first, *_, last = self.game.clicks(self.position, move)
        crowns = self.board[first].islower() and last[0] in (0, 7)
        jumps = {2: {"double jump"}, 3: {"triple jump"}}.get(move.count("x"), set())
        return jumps | {"crown"} if crowns else jumps

    def why_not(self, meanings: Collection[str]) -> str:
        jumps = _jumps(self.position)
        return f"a jump is compulsory: {' or '.join(jumps)}" if jumps else ""

    @fact("?move is capture")
    def captures(self) -> list[str]:
        return _jumps(self.position)

    @fact("?move allows capture")
    def offers(self) -> Iterator[str]:
        return (move for move in self.position.legal_moves() if _jumps(self.position.play(move)))


def _jumps(position: Position) -> list[str]:
    return [move for move in position.legal_moves() if "x" in move]
