"""What rule files know about Othello."""

from collections.abc import Iterator
from typing import Any, ClassVar

from games.vocabulary import Vocabulary, fact


class Facts(Vocabulary):
    shipped_rules = "othello.rules"
    piece_words: ClassVar = {"disc": "disk, stone"}
    paraphrases: ClassVar = {"capture": "flip, flips, flipping, turn over, outflank"}
    example = "take the top left corner"

    def cell_name(self, row: int, column: int) -> str:
        return self.game.move_text(row * len(self.board) + column)

    def piece_name(self, mark: Any) -> str:
        return "disc"

    @fact("?move leaves-them ?number moves")
    def replies(self) -> Iterator[tuple[str, int]]:
        for move in self.position.legal_moves():
            yield move, sum(each != "pass" for each in self.position.play(move).legal_moves())
