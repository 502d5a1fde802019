"""The sliding puzzles in words."""

from typing import Any, ClassVar

from games.vocabulary import Vocabulary


class Facts(Vocabulary):
    piece_words: ClassVar = {"tile": "block, number"}
    paraphrases: ClassVar = {"gap": "blank, hole, space, empty tile, blank tile, empty space"}
    example = "slide the 7 down"

    def piece_name(self, mark: Any) -> str:
        return "tile"
