"""Go over the Go Text Protocol."""

from games import load
from games.game import Game
from games.go.game import COLUMNS, Go
from games.gtp import COLOURS, Dialect
from games.position import Position


class GoDialect(Dialect):
    """The protocol as its standard has it."""

    def opening_commands(self, start: Position) -> list[str]:
        game = start.game
        assert isinstance(game, Go)
        # Every group of a position has a liberty, so laying it out captures nothing.
        stones = [
            f"play {COLOURS['XO'.index(mark)]} {COLUMNS[column]}{game.size - row}"
            for row, marks in enumerate(start.board.tolist())
            for column, mark in enumerate(marks)
            if mark != "."
        ]
        return [f"boardsize {game.size}", "clear_board", f"komi {game.komi}", *stones]

    def variant(self, game: Game, size: int | None, komi: float | None) -> Game:
        assert isinstance(game, Go)
        return load(
            Go(game.size if size is None else size, game.komi if komi is None else komi).spec
        )

    def hand_over(self, position: Position) -> Position:
        passed = position.play("pass")
        # Nobody really passed, so the opponent must not be able to end the game by passing.
        return position.game.parse(str(passed))

    def resume(self, position: Position) -> Position:
        return position.game.parse(str(position)) if position.outcome() else position

    def margin(self, position: Position) -> float:
        game = position.game
        assert isinstance(game, Go)
        return game.score(position, game.dead_stones(position)).score or 0
