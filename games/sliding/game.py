"""The sliding puzzles for people. A position lists the tiles row by row, with 0 for the blank."""

import random
import re
from itertools import combinations
from typing import ClassVar

import numpy as np

from games import load
from games.compiler import Array, Struct
from games.errors import InputError, quoted
from games.game import Cell
from games.plumbing.spec import Spec
from games.position import Position
from games.puzzle import Heuristic, Puzzle
from games.sliding.encoding import encoding
from games.sliding.guide import PAGES
from games.sliding.rules import CELLS, GRID, ONWARD, RULES, STATE, neighbours

START_SEED = 1
LONGEST_SHUFFLE = 1_000_000


class SlidingPuzzle(Puzzle):
    """Numbered tiles in a square frame, to slide into the order of `goal`."""

    width: ClassVar[int]
    start_shuffle: ClassVar[int]
    rules = RULES
    onward = ONWARD
    state_type = STATE
    vocabulary = "games.sliding.facts:Facts"
    board_style = "games.sliding.style:Style"
    guide = PAGES
    heuristics = ("misplaced", "manhattan", "conflict", "patterns")

    def __init__(self, goal: str | None = None) -> None:
        self._cells = [row * GRID + x for row in range(self.width) for x in range(self.width)]
        self.encoding = encoding(self.width)
        self._blank_first = list(range(self.width**2))
        self._blank_last = [*self._blank_first[1:], 0]
        try:
            self.goal = self._blank_last if goal is None else self._read_tiles(goal)
        except InputError as error:
            raise InputError(f"bad {self.name} goal {quoted(goal)}: {error}") from None
        self._home = dict(zip(self.goal, self._cells, strict=True))
        self._tile = dict(zip(self._cells, self.goal, strict=True))
        self.start_text = _text(self._walk(random.Random(START_SEED), self.start_shuffle))

    @property
    def spec(self) -> str:
        options = {} if self.goal == self._blank_last else {"goal": _text(self.goal)}
        return str(Spec(self.name, options=options))

    def goal_grid(self) -> Array:
        return np.reshape(self.goal, (self.width, self.width))

    def with_goal(self, goal: str) -> Puzzle:
        puzzle = load(str(Spec(self.name, options={"goal": goal})))
        assert isinstance(puzzle, Puzzle)
        return puzzle

    def usual_variants(self) -> list[Puzzle]:
        return [self.with_goal(_text(goal)) for goal in (self._blank_last, self._blank_first)]

    def heuristic(self, name: str) -> Heuristic:
        from games.sliding.heuristics import build

        return build(name, self.width, self._home[0])

    def shuffle(self, seed: int, moves: int | None = None) -> Position:
        chance = random.Random(seed)
        if moves is not None:
            if not 1 <= moves <= LONGEST_SHUFFLE:
                raise InputError(f"a shuffle takes 1 to {LONGEST_SHUFFLE:,} moves, not {moves}")
            return self.parse(_text(self._walk(chance, moves)))
        tiles = self.goal
        while tiles == self.goal or self._parity(tiles) != self._parity(self.goal):
            tiles = chance.sample(self.goal, len(self.goal))
        return self.parse(_text(tiles))

    def read_state(self, text: str, state: Struct) -> None:
        tiles = self._read_tiles(text)
        if self._parity(tiles) != self._parity(self.goal):
            reason = f"it is unsolvable: no moves lead to the goal {_text(self.goal)}"
            if self._parity(tiles) == self._parity(self._blank_first):
                reason += f"; did you mean {self.name}(goal='{_text(self._blank_first)}')?"
            raise InputError(reason)
        homes = {cell: self._home[tile] for cell, tile in zip(self._cells, tiles, strict=True)}
        state.tiles = sum(homes.get(cell, cell) << 4 * cell for cell in range(CELLS))
        state.blank = self._cells[tiles.index(0)]
        state.width = self.width

    def write_state(self, state: Struct) -> str:
        return _text(self._tiles(state))

    def move_text(self, move: int) -> str:
        return str(self._tile[move % CELLS])

    def cells(self, state: Struct) -> Array:
        return np.array(self._tiles(state)).reshape(self.width, self.width)

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        return (divmod(self._tiles(position.state).index(int(move)), self.width),)

    def why_illegal(self, position: Position, text: str) -> str:
        return f"only a tile beside the blank can slide: {' '.join(position.legal_moves())}"

    def _tiles(self, state: Struct) -> list[int]:
        homes = int(state.tiles)
        return [self._tile[(homes >> 4 * cell) % CELLS] for cell in self._cells]

    def _read_tiles(self, text: str) -> list[int]:
        count = self.width**2
        words = re.findall(r"[^\s,;/|()\[\]]+", text)
        if count < 10 and len("".join(words)) == count:
            words = list("".join(words))
        words = ["0" if word in "_.-" else word for word in words]
        if len(words) != count or not all(re.fullmatch("[0-9]{1,2}", word) for word in words):
            raise InputError(f"write the {count} numbers row by row, with 0 for the blank")
        tiles = [int(word) for word in words]
        if missing := [tile for tile in range(count) if tile not in tiles]:
            raise InputError(f"each of 0 to {count - 1} must appear, and {missing[0]} does not")
        return tiles

    def _parity(self, tiles: list[int]) -> int:
        """Return what no move can change: each one swaps a pair and takes the blank one step."""
        inversions = sum(first > second for first, second in combinations(tiles, 2))
        return (inversions + sum(divmod(tiles.index(0), self.width))) % 2

    def _walk(self, chance: random.Random, moves: int) -> list[int]:
        """Move the blank at random, never straight back, and not stopping on the goal."""
        board = dict(self._tile)
        previous = blank = self._home[0]
        while moves > 0 or board == self._tile:
            step = chance.choice([to for to in neighbours(blank, self.width) if to != previous])
            board[blank], board[step] = board[step], 0
            previous, blank = blank, step
            moves -= 1
        return list(board.values())


def _text(tiles: list[int]) -> str:
    return " ".join(map(str, tiles))


class EightPuzzle(SlidingPuzzle):
    """Eight tiles in a 3x3 frame."""

    name = "puzzle8"
    title = "Eight-puzzle"
    width = 3
    start_shuffle = 40


class FifteenPuzzle(SlidingPuzzle):
    """Fifteen tiles in a 4x4 frame."""

    name = "puzzle15"
    title = "Fifteen-puzzle"
    width = 4
    start_shuffle = 50
