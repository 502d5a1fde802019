"""Tic-tac-toe for people. Columns are a to c from the left, and rows 1 to 3 from the bottom."""

import re

import numpy as np

from games.compiler import Array, Struct
from games.encoding import Encoding, mover_and_waiter, turns_and_flips
from games.errors import InputError
from games.game import Cell, Game
from games.position import Outcome, Position
from games.tictactoe.guide import PAGES
from games.tictactoe.rules import CELLS, HAS_LINE, RULES, STATE

NAMES = tuple(column + row for row in "321" for column in "abc")


class TicTacToe(Game):
    """Three in a row on a 3x3 board."""

    name = "tictactoe"
    title = "Tic-tac-toe"
    sides = ("X", "O")
    opening_plies = 2
    start_text = "." * CELLS
    rules = RULES
    state_type = STATE
    vocabulary = "games.tictactoe.facts:Facts"
    motifs = "games.tictactoe.motifs:TicTacToeMotifs"
    board_style = "games.tictactoe.style:Style"
    guide = PAGES
    encoding = Encoding(rows=3, columns=3, describe=mover_and_waiter, symmetries=turns_and_flips(3))

    def read_state(self, text: str, state: Struct) -> None:
        marks = re.sub(r"[\s,/]", "", text).upper()
        if not re.fullmatch(r"[XO.]{9}", marks):
            raise InputError("write nine cells of X, O or ., top row first")
        player = marks.count("X") - marks.count("O")
        if player not in (0, 1):
            raise InputError("X moves first, so it has as many marks as O or one more")
        state.player = player
        state.mover, state.waiter = (
            sum(1 << cell for cell, mark in enumerate(marks) if mark == self.sides[side])
            for side in (player, 1 - player)
        )
        if HAS_LINE[state.mover]:
            raise InputError(f"play went on after {self.sides[player]} had won")

    def write_state(self, state: Struct) -> str:
        mover, waiter = self.sides[state.player], self.sides[1 - state.player]
        return "".join(
            mover if state.mover >> cell & 1 else waiter if state.waiter >> cell & 1 else "."
            for cell in range(CELLS)
        )

    def move_text(self, move: int) -> str:
        return NAMES[move]

    def cells(self, state: Struct) -> Array:
        return np.array(list(self.write_state(state))).reshape(3, 3)

    def outcome(self, position: Position, ending: int) -> Outcome:
        if HAS_LINE[position.state.waiter]:
            return Outcome(1 - position.player, "three in a row")
        return Outcome(None, "full board")

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        return (divmod(NAMES.index(move), 3),)

    def why_illegal(self, position: Position, text: str) -> str:
        return "that cell is taken" if text in NAMES else "a move is a cell from a1 to c3"
