"""The chess board. The pieces are Colin M. L. Burnett's, from python-chess."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

import chess
import chess.svg
from pygame import Rect, Surface

from arena.window.boards.board import Board, Material, Scene, count
from arena.window.model.cells import Cell, Route
from arena.window.toolkit import fonts, paint

if TYPE_CHECKING:
    from games.position import Position

VALUES = {"q": 9, "r": 5, "b": 3, "n": 3, "p": 1}
PIECE_MARGIN = 0.035
CHECK = paint.glow("check", "#e8101a", ((0, 1), (0.3, 0.95), (0.95, 0)), (50, 50), 68)


@lru_cache(96)
def _piece(symbol: str, size: int) -> Surface:
    drawing = chess.svg.piece(chess.Piece.from_symbol(symbol), 45)
    return paint.render_svg(drawing, size - 2 * round(size * PIECE_MARGIN))


class ChessBoard(Board):
    symbols = ("K", "k")
    side_colours = ("#f4f2ec", "#383b44")
    badge = "#d3b28e"
    near_side = 0
    numbers_pairs = True
    pieces_slide = True
    squares = ("#f0dab8", "#b68a64")
    palette = ("KQRBNP", "kqrbnp")
    sample = "r.bk .pp. .N.P P.QK"

    def piece(self, symbol: str, size: int) -> Surface:
        return _piece(symbol, size)

    def highlights(self, position: "Position", routes: Collection[Route]) -> Collection[Cell]:
        board = chess.Board(str(position))
        king = board.king(board.turn)
        return [(7 - king // 8, king % 8)] if king is not None and board.is_check() else []

    def material(self, position: "Position", player: int) -> Material:
        """Show the pieces that a player is up, and the lead in pawns."""
        sign = 1 if player == 0 else -1
        surplus = {
            kind: sign * (count(position, kind.upper()) - count(position, kind)) for kind in VALUES
        }
        won = "".join(kind * number for kind, number in surplus.items())
        lead = sum(VALUES[kind] * number for kind, number in surplus.items())
        return Material(tuple(won.upper() if player else won), f"+{lead}" if lead > 0 else "")

    def choices(self, moves: list[str], player: int) -> list[tuple[str, str]]:
        return [(moves[0][:-1] + kind, kind if player else kind.upper()) for kind in "qnrb"]

    def draw_coordinates(self, surface: Surface, board: Rect) -> None:
        size, pad = max(round(self.size * 0.15), 9), max(self.size // 22, 2)
        for index in range(8):
            cell = self.turned((7, index))
            label = fonts.text("abcdefgh"[cell[1]], size, self._ink(cell), True)
            corner = self.square(cell, board).move(pad + 1, 1 - pad).bottomleft
            surface.blit(label, label.get_rect(bottomleft=corner))
            cell = self.turned((index, 7))
            label = fonts.text(str(8 - cell[0]), size, self._ink(cell), True)
            corner = self.square(cell, board).move(-pad - 1, pad - 1).topright
            surface.blit(label, label.get_rect(topright=corner))

    def draw_under(self, surface: Surface, scene: Scene) -> None:
        super().draw_under(surface, scene)
        for cell in () if scene.motion else scene.highlights:
            surface.blit(paint.sprite(CHECK, self.size), self.square(cell))

    def _ink(self, cell: Cell) -> str:
        return "#f9ecd6" if sum(cell) % 2 else "#93683f"
