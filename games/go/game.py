"""Go for people. Columns are lettered from the left, skipping I; rows count from the bottom."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from games.capabilities import EngineProtocol, Scoring
from games.chance import new_dice
from games.compiler import Array, Struct
from games.errors import InputError, quoted
from games.game import Cell, Game
from games.go.board import (
    EDGE,
    EMPTY,
    MAX_SIZE,
    PASS,
    POINTS,
    SIDE_BITS,
    SIDES,
    STATE,
    WIDTH,
    pseudo_liberties,
)
from games.go.encoding import encoding
from games.go.guide import PAGES
from games.go.rules import RULES
from games.go.scoring import BOTH, colours_touching
from games.go.survey import add_ownership, set_up
from games.position import Outcome, Position

COLUMNS = "ABCDEFGHJKLMN"
MARKS = ".XO"
MARK_OF_COLOURS = np.array([*MARKS, "."])
DEFAULT_SIZE, DEFAULT_KOMI, MAX_KOMI = 9, 7.5, 1000
NAMED_SIZES = (5, 7, 13)
OWNERSHIP_PLAYOUTS = 1000
DEAD_GROUP, DEAD_STONE = -0.3, 0.2
"""The ownership, from -1 to 1, below which they are dead. Playouts flatter a lone invader."""


class Go(Game):
    """Surround more of the board than the opponent does."""

    sides = ("Black", "White")
    opening_plies = 2
    rules = RULES
    state_type = STATE
    record_format = "sgf"
    vocabulary = "games.go.facts:Facts"
    motifs = "games.go.motifs:GoMotifs"
    board_style = "games.go.style:Style"
    guide = PAGES
    evaluation_scale = 1500
    past_forbids_moves = True

    def __init__(self, size: int = DEFAULT_SIZE, komi: float = DEFAULT_KOMI) -> None:
        if not 2 <= size <= MAX_SIZE:
            raise InputError(f"Go is played on sizes 2 to {MAX_SIZE}, not {quoted(size)}")
        if not abs(komi) <= MAX_KOMI:
            raise InputError(f"komi must be from -{MAX_KOMI} to {MAX_KOMI}, not {quoted(komi)}")
        self.size = size
        self.encoding = encoding(size)
        self.komi = float(komi) + 0.0
        self.name = f"go{size}" if size in NAMED_SIZES else "go"
        self.title = f"Go {size}x{size}"
        self.start_text = "/".join(["." * size] * size) + " X"
        self._points = np.add.outer(WIDTH * np.arange(size, 0, -1), np.arange(1, size + 1))
        self._cells = {self.move_text(point): cell for cell, point in np.ndenumerate(self._points)}

    @property
    def spec(self) -> str:
        options = [] if self.size in (DEFAULT_SIZE, *NAMED_SIZES) else [f"size={self.size}"]
        if self.komi != DEFAULT_KOMI:
            options.append(f"komi={self.komi!r}".removesuffix(".0"))
        return f"{self.name}({', '.join(options)})" if options else self.name

    @property
    def scoring(self) -> Scoring:
        return self

    @property
    def protocol(self) -> EngineProtocol:
        from games.go.protocol import GoDialect

        return GoDialect()

    def read_state(self, text: str, state: Struct) -> None:
        *rows, side = re.split(r"[\s,/]+", text.upper())
        if not rows or side not in ("X", "O"):
            raise InputError("write the rows from the top joined by /, then X or O for the mover")
        if stray := re.search(r"[^XO.]", "".join(rows)):
            raise InputError(f"a point is X, O or ., not {quoted(stray[0])}")
        if len(rows) != self.size or {len(row) for row in rows} != {self.size}:
            raise InputError(f"the board needs {self.size} rows of {self.size} points")
        self._set_up(state, np.array([[MARKS.index(mark) for mark in row] for row in rows]))
        state.player = "XO".index(side)
        groups = state.group[self._points]
        if smothered := groups[
            (groups > 0) & (pseudo_liberties(state.tally[groups]) == 0)
        ].tolist():
            raise InputError(f"the group at {self.move_text(smothered[0])} has no liberty")

    def _set_up(self, state: Struct, colours: Array) -> int:
        """Fill a zeroed state from rows of colours, and return Black's lead in area."""
        bordered = np.full(POINTS, EDGE, np.uint8)
        bordered[self._points] = colours
        state.lines = self.size
        state.half_komi = math.floor(self.komi) + math.ceil(self.komi)
        return set_up(state, bordered)

    def write_state(self, state: Struct) -> str:
        return f"{'/'.join(map(''.join, self.cells(state).tolist()))} {'XO'[state.player]}"

    def move_text(self, move: int) -> str:
        row, column = divmod(move, WIDTH)
        return "pass" if move == PASS else f"{COLUMNS[column - 1]}{row}"

    def cells(self, state: Struct) -> Array:
        return MARK_OF_COLOURS[state.colour[self._points]]

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        return () if move == "pass" else ((self._cells[move][0], self._cells[move][1]),)

    def why_illegal(self, position: Position, text: str) -> str:
        if text.upper() not in self._cells:
            corner = f"{COLUMNS[self.size - 1]}{self.size}"
            no_i = " (there is no column I)" if text.startswith("i") else ""
            return f"a move is pass, or a point from A1 to {corner}{no_i}"
        state, point = position.state, int(self._points[self._cells[text.upper()]])
        if state.colour[point] != EMPTY:
            return "that point is occupied"
        if point == state.ko:
            return "a ko may not be retaken at once, as that repeats an earlier board"
        if self._is_suicide(state, point):
            return "it is suicide, leaving its own group without a liberty"
        return "it repeats an earlier board (superko)"

    def _is_suicide(self, state: Struct, point: int) -> bool:
        return self.move_text(point) not in self.parse(self.write_state(state)).legal_moves()

    def proven_endgames(self, seed: int) -> Iterator[tuple[Position, list[str]]]:
        from games.go.endgames import Endgames

        return Endgames(self, self.size, self.komi).problems(seed)

    def outcome(self, position: Position, ending: int) -> Outcome:
        return self.score(position)

    def score(self, position: Position, dead: Iterable[Cell] = ()) -> Outcome:
        """Count the board as it stands, once the stones on the `dead` cells are taken off."""
        margin = self._without(position, dead)[1] - self.komi
        return Outcome(None if margin == 0 else int(margin < 0), "two passes", margin)

    def territory(self, position: Position, dead: Iterable[Cell] = ()) -> Array:
        """Return whom each point counts for in `score`, stones included: X, O, or . for nobody."""
        state = self._without(position, dead)[0]
        return MARK_OF_COLOURS[(state.colour | state.reach)[self._points]]

    def open_cells(self, position: Position, dead: Iterable[Cell] = ()) -> frozenset[Cell]:
        """Return each region that is nobody's and has a point that does not touch both colours.

        The rest are dame and the shared liberties of a seki, which no move turns into territory.
        """
        state = self._without(position, dead)[0]
        owners = MARK_OF_COLOURS[state.colour | state.reach]
        neutral = {int(point) for point in self._points.flat if owners[point] == "."}
        found = [each for each in neutral if colours_touching(state, each, SIDE_BITS) != BOTH]
        neutral -= {*found}
        for point in found:  # The list grows as it is read.
            reached = neutral & {point + step for step in SIDES}
            neutral -= reached
            found += reached
        cells = np.argwhere(np.isin(self._points, found)).tolist()
        return frozenset((row, column) for row, column in cells)

    def _without(self, position: Position, dead: Iterable[Cell]) -> tuple[Struct, int]:
        colours = position.state.colour[self._points]
        for row, column in dead:
            if not (0 <= row < self.size and 0 <= column < self.size):
                raise InputError(f"the cell {quoted((row, column))} is off the board")
            colours[row, column] = EMPTY
        state = np.zeros(1, STATE)[0]
        return state, self._set_up(state, colours)

    def forecast(self, position: Position, owners: Array) -> tuple[Array, float]:
        komi = self.komi if position.player else -self.komi
        return owners.reshape(self.size, self.size)[::-1], float(owners.sum()) + komi

    def may_resign(self, position: Position) -> bool:
        """Not before a third of the board is filled: until then the opponent may well go wrong."""
        return 3 * int(position.state.empty_count) <= 2 * self.size**2

    def ownership(self, position: Position) -> Array:
        """Estimate by playouts who will get each point, from 1 for Black to -1 for White."""
        totals, scratch = np.zeros(POINTS, np.int64), np.zeros(RULES.max_moves, np.int32)
        add_ownership(
            position.state, position.state, OWNERSHIP_PLAYOUTS, new_dice(0), scratch, totals
        )
        return totals[self._points] / OWNERSHIP_PLAYOUTS

    def dead_stones(self, position: Position) -> frozenset[Cell]:
        """Propose the groups that are often captured if play goes on."""
        groups, board = position.state.group[self._points], position.board
        kept = self.ownership(position) * np.where(board == "X", 1, -1)
        dead = np.zeros(board.shape, bool)
        for group in np.unique(groups[board != "."]):
            stones = groups == group
            dead[stones] = kept[stones].mean() < (DEAD_GROUP if stones.sum() > 1 else DEAD_STONE)
        return frozenset((row, column) for row, column in np.argwhere(dead).tolist())


def go5(komi: float = DEFAULT_KOMI) -> Go:
    """Go on a 5x5 board."""
    return Go(5, komi)


def go7(komi: float = DEFAULT_KOMI) -> Go:
    """Go on a 7x7 board."""
    return Go(7, komi)


def go13(komi: float = DEFAULT_KOMI) -> Go:
    """Go on a 13x13 board."""
    return Go(13, komi)
