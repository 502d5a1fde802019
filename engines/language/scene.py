"""The board as a person sees it: what each legal move does, and which cells their words name."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from engines.language.lexicon import Word
from games.drawing.style import style_of
from games.game import Cell
from games.position import Position
from games.vocabulary import EMPTY, vocabulary_of

WAYS = {"top": (-1, 0), "bottom": (1, 0), "left": (0, -1), "right": (0, 1)}


@dataclass(frozen=True)
class Act:
    """What a legal move does. One that places a piece has no `origin`, and a pass no `stops`."""

    move: str
    origin: Cell | None
    stops: tuple[Cell, ...]
    scene: "Scene"

    @cached_property
    def victims(self) -> list[Cell]:
        """The cells on which the opponent loses a piece."""
        position = self.scene.position
        before, after = position.board, position.play(self.move).board
        changed = [(row, column) for row, column in np.argwhere(before != after).tolist()]
        return [cell for cell in changed if self.scene.owner(cell) == 1 - position.player]

    @cached_property
    def kinds(self) -> set[str]:
        position, kinds = self.scene.position, self.scene.vocabulary.kinds(self.move)
        earlier, last = position.previous, position.last_move
        if earlier and last and {*position.game.clicks(earlier, last)[-1:]} & {*self.victims}:
            kinds.add("recapture")
        return kinds if self.stops else {"pass"}

    @property
    def shift(self) -> Cell:
        """The rows and the columns that the piece goes."""
        first, last = (self.origin, self.stops[-1]) if self.origin else ((0, 0), (0, 0))
        return last[0] - first[0], last[1] - first[1]


class Scene:
    """`is_flipped` says that the board is seen from its other end, which swaps left and right."""

    def __init__(self, position: Position, is_flipped: bool = False) -> None:
        self.position, self.game, self.is_flipped = position, position.game, is_flipped
        self.vocabulary = vocabulary_of(self.game)(position)
        self.board = self.vocabulary.board

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """Each cell by its name in lower case. In a puzzle, that is its tile."""
        names = self.vocabulary.names
        if self.game.is_puzzle:
            return {str(self.board[cell]): cell for cell in names if cell not in self.gaps}
        return {name.lower(): cell for cell, name in names.items()}

    @cached_property
    def gaps(self) -> set[Cell]:
        return {cell for cell in self.vocabulary.names if self.board[cell].item() in EMPTY}

    @cached_property
    def acts(self) -> list[Act]:
        found = []
        for move in self.position.legal_moves():
            route = self.game.clicks(self.position, move)
            route += (*self.gaps,) if self.game.is_puzzle else ()
            has_origin = len(route) > 1
            found.append(Act(move, route[0] if has_origin else None, route[has_origin:], self))
        return found

    @cached_property
    def pieces_move(self) -> bool:
        """Whether pieces go from cell to cell, and are not just placed."""
        return any(act.origin for act in self.acts)

    def owner(self, cell: Cell) -> int | None:
        return None if cell in self.gaps else self.vocabulary.owner(self.board[cell].item())

    def player_of(self, owner: Word | None) -> int | None:
        """Say whom "my", "his" or a side's name stands for. The person is the mover."""
        mover = self.position.player
        players = {"mine": mover, "theirs": 1 - mover, "0": 0, "1": 1}
        return players[owner.meaning] if owner else None

    def piece(self, cell: Cell) -> str:
        return self.vocabulary.piece_name(self.board[cell].item())

    def holding(self, piece: str, player: int | None) -> list[Cell]:
        """List the cells with a player's pieces of one kind, or of any. None is for both."""
        cells = (cell for cell in self.vocabulary.names if cell not in self.gaps)
        owned = (cell for cell in cells if player in (None, self.owner(cell)))
        return [cell for cell in owned if piece in ("", self.piece(cell))]

    def way(self, name: str) -> Cell:
        """Return a step along the rows and the columns. Where nothing advances, forward is up."""
        if name in WAYS or not self.vocabulary.forward:
            down, across = WAYS.get(name) or WAYS["top" if name == "forward" else "bottom"]
            return (-down, -across) if self.is_flipped else (down, across)
        ahead = self.vocabulary.forward * (-1) ** self.position.player
        return ahead if name == "forward" else -ahead, 0

    def region(self, words: list[Word], *, in_any_row: bool = False) -> set[Cell]:
        """Return the cells that fit all of a place's words."""
        cells, meanings = {*self.vocabulary.names}, [word.meaning for word in words]
        lines = [{*range(size)} for size in self.board.shape]
        is_line = {"row", "rank", "column", "edge"} & {*meanings}
        depth = 1 if is_line else self.vocabulary.corner_size()
        for at, word in enumerate(words):
            near = meanings[at + 1 : at + 2] + meanings[max(at - 1, 0) : at]
            near = near[::-1] if word.sort == "number" else near
            line = next((each for each in near if each in ("row", "rank", "column")), "")
            if word.sort == "cell":
                cells &= {self.cells[word.meaning]}
            elif word.sort == "gap":
                cells &= self.gaps
            elif word.sort == "region":
                cells &= {*self.vocabulary.regions()[word.meaning]}
            elif word.sort == "column":
                lines[1] &= {style_of(self.game).coordinates[0].index(word.meaning)}
            elif word.sort == "way":
                axis = int(not self.way(word.meaning)[0])
                lines[axis] &= self._end(axis, self.way(word.meaning)[axis], depth)
            elif word.sort in ("number", "ordinal"):
                lines[line == "column"] &= self._numbered(line, int(word.meaning))
            elif word.meaning == "middle" and meanings[at + 1 : at + 2] == [line]:
                lines[line == "column"] &= self._middle(line == "column")
                meanings[at] = ""
        for axis, size in enumerate(self.board.shape):
            # A middle pawn stands in any row, and so does a disc that falls down its column.
            has_rows = bool(style_of(self.game).coordinates[1]) or self.pieces_move
            is_free = len(lines[axis]) == size and (axis or (has_rows and not in_any_row))
            if "middle" in meanings and is_free:
                lines[axis] &= self._middle(axis)
            if "corner" in meanings:
                lines[axis] &= self._end(axis, -1, depth) | self._end(axis, 1, depth)
        if "edge" in meanings:
            cells = {cell for cell in cells if self._edges(cell) == 1}
        return cells & {*product(lines[0], lines[1])}

    def around(self, cells: set[Cell], way: str) -> set[Cell]:
        """Return the cells that are one step from these: one way, or any of the four."""
        steps = [self.way(way)] if way else WAYS.values()
        return {(row + down, column + across) for row, column in cells for down, across in steps}

    def _end(self, axis: int, step: int, depth: int) -> set[int]:
        return {*range(self.board.shape[axis])[::-step][:depth]}

    def _middle(self, axis: int) -> set[int]:
        size = self.board.shape[axis]
        return {(size - 1) // 2, size // 2}

    def _edges(self, cell: Cell) -> int:
        return sum(at in (0, size - 1) for at, size in zip(cell, self.board.shape, strict=True))

    def _numbered(self, line: str, number: int) -> set[int]:
        """Row 1 may be the one that the board calls so, or the first from the top."""
        axis = line == "column"
        names = style_of(self.game).coordinates[not axis]
        named = {at for at, name in enumerate(names) if name == str(number)}
        seen = range(self.board.shape[axis])[:: -1 if self.is_flipped else 1]
        counted = {*(seen[-1:] if number < 0 else seen[number - 1 : number])}
        return set() if not line else named if line == "rank" else named | counted
