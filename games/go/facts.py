"""What rule files know about Go. Lines are counted from the edge, which is line 1."""

from collections.abc import Collection, Iterator
from typing import Any, ClassVar

import numpy as np

from games.game import Cell
from games.go.game import COLUMNS
from games.vocabulary import Vocabulary, fact

NEAR = 2


class Facts(Vocabulary):
    shipped_rules = "go.rules"
    piece_words: ClassVar = {"stone": "group, chain"}
    paraphrases: ClassVar = {
        "centre": "tengen",
        "star": "hoshi",
        "3-3": "san san, sansan, three three",
        "3-4": "komoku, 4-3",
        "4-4": "four four",
    }
    example = "play on the top left star point"

    def cell_name(self, row: int, column: int) -> str:
        return f"{COLUMNS[column]}{len(self.board) - row}"

    def piece_name(self, mark: Any) -> str:
        return "stone"

    def regions(self) -> dict[str, Collection[Cell]]:
        lines = {name: (lower, higher) for name, lower, higher in self.lines()}
        star = (4, 4) if len(self.board) > 11 else (3, 3)
        wanted = {"star": star, "3-3": (3, 3), "3-4": (3, 4), "4-4": (4, 4)}
        return {
            region: [cell for cell, name in self.names.items() if lines[name] == pair]
            for region, pair in wanted.items()
        }

    def corner_size(self) -> int:
        return len(self.board) // 2

    @fact("board measures ?size", fixed=True)
    def size(self) -> list[int]:
        return [len(self.board)]

    @fact("?point is-on-lines ?lower ?higher", fixed=True)
    def lines(self) -> Iterator[tuple[str | int, ...]]:
        for cell, name in self.names.items():
            yield name, *sorted(min(each + 1, len(self.board) - each) for each in cell)

    @fact("?point is open")
    def open_points(self) -> Iterator[str]:
        """List the points with no stone within two lines in any direction."""
        is_open = np.ones(self.board.shape, bool)
        for row, column in np.argwhere(self.board != ".").tolist():
            top, left = max(row - NEAR, 0), max(column - NEAR, 0)
            is_open[top : row + NEAR + 1, left : column + NEAR + 1] = False
        return (self.names[row, column] for row, column in np.argwhere(is_open).tolist())

    @fact("position is contact")
    def is_contact(self) -> bool:
        """Say whether stones of opposite colours are neighbours, even diagonally."""
        return any(
            "O" in self.board[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
            for row, column in np.argwhere(self.board == "X").tolist()
        )
