"""Checkers for people. Squares are 1 to 32 from the top left; Black starts on 1 to 12."""

from collections.abc import Collection, Sequence

import numpy as np

from games.arranging import Cells
from games.checkers import fen, notation
from games.checkers.board import CELL_OF, SQUARE_OF, STATE
from games.checkers.encoding import ENCODING
from games.checkers.guide import PAGES
from games.checkers.rules import RULES
from games.checkers.solver import DatabaseSolver
from games.compiler import Array, Struct
from games.errors import AmbiguousMove, InputError
from games.game import Cell, Game
from games.position import Outcome, Position
from games.rules import DRAWN_BY_RULE, NO_MOVES


class Checkers(Game):
    """English draughts: men move and jump forwards, kings one square either way."""

    name = "checkers"
    title = "Checkers"
    sides = fen.SIDES
    opening_plies = 6
    start_text = "B:W21-32:B1-12"
    rules = RULES
    state_type = STATE
    encoding = ENCODING
    record_format = "pdn"
    vocabulary = "games.checkers.facts:Facts"
    motifs = "games.checkers.motifs:CheckersMotifs"
    board_style = "games.checkers.style:Style"
    guide = PAGES
    evaluation_unit = "men"
    evaluation_scale = 110
    solver = DatabaseSolver()

    def read_state(self, text: str, state: Struct) -> None:
        fen.read_fen(text, state)

    def write_state(self, state: Struct) -> str:
        return fen.write_fen(state)

    def position_text(self, cells: Cells, player: int, rights: Collection[str]) -> str:
        return fen.compose(cells, player)

    def move_text(self, move: int) -> str:
        return notation.move_text(move)

    def cells(self, state: Struct) -> Array:
        cells = np.full(64, ".")
        kings = int(state.kings)
        for side, letter in enumerate(fen.LETTERS):
            pieces = fen.pieces_of(state, side)
            for cell in CELL_OF.values():
                if pieces >> cell & 1:
                    cells[cell] = letter if kings >> cell & 1 else letter.lower()
        return cells.reshape(8, 8)

    def outcome(self, position: Position, ending: int) -> Outcome:
        if ending == NO_MOVES:
            reason = "no move left" if position.state.mover else "all pieces captured"
            return Outcome(1 - position.player, reason)
        return Outcome(None, "40-move rule" if ending == DRAWN_BY_RULE else "threefold repetition")

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        return tuple(divmod(CELL_OF[square], 8) for square in notation.named_squares(move))

    def matching_moves(self, position: Position, text: str) -> list[str]:
        """List every legal move that loose text may mean: a short jump can fit several routes."""
        return notation.matching_moves(position, text)

    def interpret(self, position: Position, text: str) -> str:
        matches = self.matching_moves(position, text)
        if not matches:
            raise InputError(self.why_illegal(position, text))
        if len(matches) > 1:
            raise AmbiguousMove(f"it is ambiguous: write {' or '.join(matches)}", matches)
        return matches[0]

    def why_refused(self, position: Position, cells: Sequence[Cell]) -> str | None:
        squares = [SQUARE_OF.get(8 * row + column) for row, column in cells]
        if position.board[cells[0]] == ".":
            return None
        if None in squares:
            return "pieces move diagonally, on the dark squares"
        return notation.why_refused(position, [square or 0 for square in squares])

    def why_illegal(self, position: Position, text: str) -> str:
        return notation.why_illegal(position, text)
