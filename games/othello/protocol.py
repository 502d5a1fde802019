"""Othello over the Go Text Protocol, as Quarry and GRhino speak it."""

from games.errors import InputError
from games.game import Game
from games.gtp import Dialect
from games.othello.board import SIZE
from games.position import Position


class OthelloDialect(Dialect):
    """Row 1 is at the top, and nobody announces a pass."""

    announces_passes = False
    set_up_command = "grhino-setup_board"

    def opening_commands(self, start: Position) -> list[str]:
        set_up = [] if start == start.game.start() else [f"{self.set_up_command} {start}"]
        return [f"boardsize {SIZE}", "clear_board", *set_up]

    def variant(self, game: Game, size: int | None, komi: float | None) -> Game:
        if size not in (None, SIZE):
            raise InputError(f"Othello is played on size {SIZE}")
        return game

    def hand_over(self, position: Position) -> Position:
        return position.play("pass")

    def margin(self, position: Position) -> float:
        outcome = position.outcome()
        if outcome is None:
            raise InputError("the game is not over")
        return outcome.score or 0
