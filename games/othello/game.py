"""Othello for people. Columns are a to h from the left, and rows 1 to 8 from the top."""

import re

import numpy as np

from games.capabilities import EngineProtocol
from games.compiler import Array, Struct
from games.errors import InputError, quoted
from games.game import Cell, Game
from games.othello.board import CELLS, SIZE
from games.othello.encoding import ENCODING
from games.othello.endgame.solver import EndgameSolver
from games.othello.evaluation import evaluate, material, move_promise
from games.othello.guide import PAGES
from games.othello.rules import (
    MAX_MOVES,
    STATE,
    cell,
    count_moves,
    key,
    legal_moves,
    play,
    random_move,
    result,
)
from games.position import Outcome, Position
from games.rules import Rules

CELL_NAMES = tuple(column + row for row in "12345678" for column in "abcdefgh")
MOVE_NAMES = (*CELL_NAMES, "pass")
CENTRE = ("d4", "e4", "d5", "e5")
MARKS = "XO"
OTHER_MARKS = str.maketrans("*BW._", "XXO--")
"""How other programs write Black, White and empty."""
OTHER_PASSES = ("pa", "ps", "--")

RULES = Rules(
    max_moves=MAX_MOVES,
    legal_moves=legal_moves,
    count_moves=count_moves,
    play=play,
    result=result,
    key=key,
    cell=cell,
    random_move=random_move,
    evaluate=evaluate,
    material=material,
    move_promise=move_promise,
)


class Othello(Game):
    """Outflank discs to turn them over, and end with the most."""

    name = "othello"
    title = "Othello"
    sides = ("Black", "White")
    start_text = "-" * 27 + "OX------XO" + "-" * 27 + " X"
    rules = RULES
    state_type = STATE
    encoding = ENCODING
    record_format = "transcript"
    vocabulary = "games.othello.facts:Facts"
    motifs = "games.othello.motifs:OthelloMotifs"
    move_features = "games.othello.move_features:FEATURES"
    board_style = "games.othello.style:Style"
    guide = PAGES
    plays_for_margin = True
    evaluation_unit = "discs"
    evaluation_scale = 1200
    solver = EndgameSolver()

    @property
    def protocol(self) -> EngineProtocol:
        from games.othello.protocol import OthelloDialect

        return OthelloDialect()

    def read_state(self, text: str, state: Struct) -> None:
        marks = re.sub(r"[\s,/]", "", text).removesuffix(";").upper().translate(OTHER_MARKS)
        if stray := re.search(r"[^XO-]", marks):
            raise InputError(f"a cell is X, O or -, not {quoted(stray[0])}")
        if len(marks) != CELLS + 1:
            raise InputError(
                f"write 64 cells from a1, then X or O to move: that is 65 marks, not {len(marks)}"
            )
        if marks[CELLS] not in MARKS:
            raise InputError("the side to move, after the 64 cells, is X or O")
        for name in CENTRE:
            if marks[CELL_NAMES.index(name)] == "-":
                raise InputError(f"{name} is empty, but the four centre cells never are")
        state.player = player = MARKS.index(marks[CELLS])
        state.mover, state.waiter = (
            sum(1 << cell for cell in range(CELLS) if marks[cell] == MARKS[side])
            for side in (player, 1 - player)
        )

    def write_state(self, state: Struct) -> str:
        return f"{''.join(self.cells(state).flat).replace('.', '-')} {MARKS[state.player]}"

    def move_text(self, move: int) -> str:
        return MOVE_NAMES[move]

    def cells(self, state: Struct) -> Array:
        discs = np.array(_black_and_white(state), "<u8").view(np.uint8)
        black, white = np.unpackbits(discs, bitorder="little").reshape(2, SIZE, SIZE)
        return np.array([".", *MARKS])[black + 2 * white]

    def outcome(self, position: Position, ending: int) -> Outcome:
        black, white = (discs.bit_count() for discs in _black_and_white(position.state))
        reason = "full board" if black + white == CELLS else "neither side can move"
        if black == white:
            return Outcome(None, reason, 0)
        margin = CELLS - 2 * min(black, white)
        return Outcome(0, reason, margin) if black > white else Outcome(1, reason, -margin)

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        return (divmod(CELL_NAMES.index(move), SIZE),) if move in CELL_NAMES else ()

    def interpret(self, position: Position, text: str) -> str:
        return super().interpret(position, "pass" if text.lower() in OTHER_PASSES else text)

    def why_illegal(self, position: Position, text: str) -> str:
        mover, moves = self.sides[position.player], position.legal_moves()
        if text not in MOVE_NAMES:
            return "a move is a cell from a1 to h8, or pass"
        if moves == ["pass"]:
            return f"{mover} has no move and must pass"
        if text == "pass":
            return f"{mover} may pass only with no move, and can play {' '.join(moves)}"
        if position.board.flat[CELL_NAMES.index(text)] != ".":
            return "that cell is taken"
        return f"it flips no disc; {mover} can play {' '.join(moves)}"


def _black_and_white(state: Struct) -> tuple[int, int]:
    mover, waiter, player = state.item()
    return (waiter, mover) if player else (mover, waiter)
