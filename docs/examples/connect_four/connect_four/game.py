"""The game for people. A move is a column from 1 to 7, and a position is its rows from the top."""

import re

import numpy as np

from connect_four.rules import CELLS, COLUMNS, ROWS, RULES, STATE
from games.compiler import Array, Struct
from games.encoding import Encoding, mover_and_waiter
from games.errors import InputError
from games.game import Cell, Game
from games.position import Outcome, Position

GRID = np.arange(CELLS, dtype=np.uint64).reshape(ROWS, COLUMNS)


class ConnectFour(Game):
    """Drop discs to get four in a row."""

    name = "connect4"
    title = "Connect Four"
    sides = ("X", "O")
    start_text = "/".join(["." * COLUMNS] * ROWS)
    rules = RULES
    state_type = STATE
    opening_plies = 4
    encoding = Encoding(
        rows=ROWS, columns=COLUMNS, describe=mover_and_waiter, symmetries=(GRID[:, ::-1].ravel(),)
    )

    def read_state(self, text: str, state: Struct) -> None:
        marks = re.sub(r"[\s/]", "", text).upper()
        if not re.fullmatch(f"[XO.]{{{CELLS}}}", marks):
            raise InputError(f"write {ROWS} rows of {COLUMNS} cells: X, O or .")
        if any("." in marks[column::COLUMNS].lstrip(".") for column in range(COLUMNS)):
            raise InputError("a disc has nothing under it")
        if (player := marks.count("X") - marks.count("O")) not in (0, 1):
            raise InputError("X moves first, so it has as many discs as O or one more")
        discs = [sum(1 << cell for cell in range(CELLS) if marks[cell] == side) for side in "XO"]
        state.player, state.mover, state.waiter = player, discs[player], discs[1 - player]

    def write_state(self, state: Struct) -> str:
        return "/".join(map("".join, self.cells(state)))

    def move_text(self, move: int) -> str:
        return str(move % COLUMNS + 1)

    def cells(self, state: Struct) -> Array:
        marks = np.array([".", self.sides[state.player], self.sides[1 - state.player]])
        return marks[(state.mover >> GRID & 1) + 2 * (state.waiter >> GRID & 1)]

    def outcome(self, position: Position, ending: int) -> Outcome:
        if position.margin:
            return Outcome(1 - position.player, "four in a row")
        return Outcome(None, "full board")

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        column = int(move) - 1
        return ((int((position.board[:, column] == ".").sum()) - 1, column),)
