"""Chess for people: FEN for positions, UCI for moves, and SAN wherever people read or type."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from games.arranging import Cells
from games.capabilities import Tablebase, Uci
from games.chess import fen
from games.chess.board import (
    BISHOP,
    DARK_SQUARES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    STATE,
    origin_of,
    promotion_of,
    target_of,
)
from games.chess.encoding import ENCODING
from games.chess.guide import PAGES
from games.chess.rules import RULES, lacks_material
from games.compiler import Array, Struct
from games.game import Cell, Game
from games.position import Outcome, Position
from games.rules import NO_MOVES, REPETITION


class Chess(Game):
    """FIDE chess, in which a third repetition and the fiftieth move draw without a claim."""

    name = "chess"
    title = "Chess"
    sides = fen.SIDES
    start_text = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    rules = RULES
    state_type = STATE
    encoding = ENCODING
    record_format = "pgn"
    vocabulary = "games.chess.facts:Facts"
    motifs = "games.chess.motifs:ChessMotifs"
    move_features = "games.chess.move_features:FEATURES"
    board_style = "games.chess.style:Style"
    guide = PAGES
    protocol = Uci()
    evaluation_unit = "pawns"
    is_chess960 = False

    def read_state(self, text: str, state: Struct) -> None:
        fen.read(self.start_text if text.lower() == "startpos" else text, state, self.is_chess960)

    def write_state(self, state: Struct) -> str:
        return fen.write(state)

    def position_text(self, cells: Cells, player: int, rights: Collection[str]) -> str:
        return fen.compose(cells, player, rights)

    def rights(self, cells: Cells, player: int) -> dict[str, bool]:
        return fen.possible_rights(cells, player, self.is_chess960)

    def move_text(self, move: int) -> str:
        promotion = fen.LETTERS[promotion_of(move)] if promotion_of(move) else ""
        return fen.SQUARES[origin_of(move)] + fen.SQUARES[target_of(move)] + promotion

    def cells(self, state: Struct) -> Array:
        return np.array(list(fen.letters(state))).reshape(8, 8)[::-1].copy()

    def outcome(self, position: Position, ending: int) -> Outcome:
        state = position.state
        if ending == NO_MOVES and state.checkers:
            return Outcome(1 - position.player, "checkmate")
        if ending == NO_MOVES:
            return Outcome(None, "stalemate")
        if ending == REPETITION:
            return Outcome(None, "threefold repetition")
        return Outcome(
            None, "insufficient material" if lacks_material(state) else "fifty-move rule"
        )

    def clicks(self, position: Position, move: str) -> tuple[Cell, ...]:
        """Return the origin and the target, which a pawn's four promotions share."""
        squares = (divmod(fen.SQUARES.index(name), 8) for name in (move[:2], move[2:4]))
        return tuple((7 - rank, file) for rank, file in squares)

    def interpret(self, position: Position, text: str) -> str:
        from games.chess import notation

        return notation.interpret(position, text)

    def why_refused(self, position: Position, cells: Sequence[Cell]) -> str | None:
        from games.chess import notation

        squares = [f"{'abcdefgh'[column]}{8 - row}" for row, column in cells]
        return None if position.board[cells[0]] == "." else notation.why_refused(position, squares)

    def display_move(self, position: Position, move: str) -> str:
        from games.chess import notation

        return notation.san(position, position.standard_move(move))

    def display_history(self, end: Position) -> list[str]:
        from games.chess.records import spell_line

        return spell_line(end.trail(), end.history)

    def tablebase(self, folders: Sequence[Path]) -> Tablebase:
        from games.chess.syzygy import Syzygy

        return Syzygy(folders)

    def can_still_win(self, position: Position, player: int) -> bool:
        """Say whether the material allows a mate, given the opponent's help."""
        state = position.state
        own, other = state.sides[[player, 1 - player]] & ~state.pieces[KING]
        knights, bishops = state.pieces[KNIGHT], state.pieces[BISHOP]
        if not own or own & ~(knights | bishops):
            return bool(own)
        if own & knights:
            return bool(own.bit_count() > 1 or other & ~state.pieces[QUEEN])
        has_both_colours = bishops & DARK_SQUARES and bishops & ~DARK_SQUARES
        return bool(has_both_colours or knights or state.pieces[PAWN])
