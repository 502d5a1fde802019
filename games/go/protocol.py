"""Go over the Go Text Protocol."""

from sgfmill.common import format_vertex

from games import load
from games.errors import InputError
from games.game import Cell, Game
from games.go.game import Go
from games.gtp import COLOURS, Dialect
from games.position import Position


class GoDialect(Dialect):
    """The protocol as its standard has it."""

    def opening_commands(self, start: Position) -> list[str]:
        game = start.game
        assert isinstance(game, Go)
        # Every group of a position has a liberty, so laying it out captures nothing.
        stones = [f"play {colour} {vertex}" for _, colour, vertex in _stones(start)]
        return [f"boardsize {game.size}", "clear_board", f"komi {game.komi}", *stones]

    def variant(self, game: Game, size: int | None, komi: float | None) -> Game:
        assert isinstance(game, Go)
        return load(
            Go(game.size if size is None else size, game.komi if komi is None else komi).spec
        )

    def hand_over(self, position: Position) -> Position:
        passed = self.resume(position).play("pass")
        # Nobody really passed, so the opponent must not be able to end the game by passing.
        return position.game.parse(str(passed))

    def resume(self, position: Position) -> Position:
        return position.game.parse(str(position)) if position.outcome() else position

    def margin(self, position: Position) -> float:
        game = position.game
        assert isinstance(game, Go)
        return game.score(position, game.dead_stones(position)).score or 0

    def stones(self, position: Position, status: str) -> list[str]:
        assert isinstance(position.game, Go)
        dead = position.game.dead_stones(position)
        return [
            vertex
            for cell, _, vertex in _stones(position)
            if status == ("dead" if cell in dead else "alive")
        ]

    def handicap(self, game: Game, count: int) -> list[str]:
        assert isinstance(game, Go)
        size = game.size
        if not 2 <= count < size**2:
            raise InputError("invalid number of stones")
        # A board may have fewer usual points than are asked for.
        count = min(count, 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9)
        low = 2 if size < 13 else 3
        middle, high = size // 2, size - 1 - low
        corners = [(low, low), (high, high), (high, low), (low, high)]
        sides = [(middle, low), (middle, high), (low, middle), (high, middle)]
        centre = [(middle, middle)] if count > 4 and count % 2 else []
        points = (corners + sides)[: count - len(centre)] + centre
        return [format_vertex(point) for point in points]


def _stones(position: Position) -> list[tuple[Cell, str, str]]:
    """List each stone's cell, colour and vertex."""
    rows = position.board.tolist()
    return [
        ((row, column), COLOURS["XO".index(mark)], format_vertex((len(rows) - 1 - row, column)))
        for row, marks in enumerate(rows)
        for column, mark in enumerate(marks)
        if mark != "."
    ]
