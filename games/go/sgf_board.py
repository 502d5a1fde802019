"""What SGF's nodes do to the board. sgfmill plays the moves that our rules forbid."""

from functools import lru_cache
from typing import Any

from sgfmill import boards, sgf_properties
from sgfmill.common import format_vertex

from games.errors import InputError, quoted
from games.formats.format import MainLine
from games.game import Game
from games.go.sgf_root import Properties, text_of
from games.position import Position

Point = tuple[int, int]
"""A row from the bottom and a column, as sgfmill counts them."""

COLOURS, MARKS = "bw", "XO"
STONES = {"AE": ".", "AB": "X", "AW": "O"}
SET_UP = frozenset([*STONES, "PL"])


@lru_cache(maxsize=2**12)
def point_of(value: bytes, size: int) -> Point | None:
    """Return the point that two letters name, or None for a pass."""
    try:
        point: Point | None = sgf_properties.interpret_go_point(value.strip().lower(), size)
    except ValueError:
        raise InputError(f"{quoted(value.decode())} is not a point of the board") from None
    return point


def coordinates(point: Point | None, size: int) -> bytes:
    """Write a point. The empty value is the standard pass, though sgfmill would write `tt`."""
    return b"" if point is None else bytes(sgf_properties.serialise_go_point(point, size))


def apply(line: MainLine, node: Properties, size: int, has_begun: bool) -> None:
    """Add a node's set-up and its move. Until the game `has_begun`, either colour may move."""
    if not SET_UP.isdisjoint(node):
        line.positions[-1] = _set_up(line.positions[-1], node, size)
    for player, name in enumerate("BW"):
        if name in node:
            _play(line, player, point_of(node[name][0], size), has_begun)
            has_begun = True


def _set_up(position: Position, node: Properties, size: int) -> Position:
    cells = position.board[::-1].copy()
    for name, mark in STONES.items():
        for value in node.get(name, ()):
            corners = [point_of(corner, size) for corner in value.split(b":")]
            if None not in corners:
                rows, columns = zip(*corners, strict=True)
                cells[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1] = mark
    # Handicap stones are Black's first move.
    is_handicap = text_of(node, "HA") not in ("", "0", "1") and "AB" in node
    player = {"B": 0, "W": 1}.get(text_of(node, "PL").upper(), int(is_handicap) or position.player)
    if player == position.player and (cells[::-1] == position.board).all():
        return position
    return _position(position.game, cells[::-1], player)


def _position(game: Game, rows: Any, player: int) -> Position:
    return game.parse(f"{'/'.join(map(''.join, rows))} {MARKS[player]}")


def _play(line: MainLine, player: int, point: Point | None, has_begun: bool) -> None:
    position, move = line.positions[-1], format_vertex(point)
    why = None
    if player != position.player:
        why = f"it is not {position.game.sides[player]}'s turn" if has_begun else None
        position = line.positions[-1] = _position(position.game, position.board, player)
    if why is None:
        try:
            return line.play(move)
        except InputError as error:
            why = str(error).partition(": ")[2]
    return line.force(move, forced(position, point), why)


def forced(position: Position, point: Point | None) -> Position:
    """Play as SGF does, where any move is possible and replaces any stone on its point."""
    size = len(position.board)
    board = boards.Board(size)
    stones = dict(zip(MARKS, COLOURS, strict=True))
    board.board = [[stones.get(mark) for mark in row] for row in position.board[::-1].tolist()]
    if point is not None:
        board.board[point[0]][point[1]] = None
        board.play(*point, COLOURS[position.player])
    marks = {None: ".", "b": "X", "w": "O"}
    rows = [[marks[stone] for stone in row] for row in board.board[::-1]]
    return _position(position.game, rows, 1 - position.player)


def set_up_between(before: Position, after: Position) -> Properties:
    """Return the properties that turn one position into another."""
    if before is after or before == after:
        return {}
    old, new = before.board[::-1], after.board[::-1]
    node = {"PL": ["BW"[after.player].encode()]}
    for name, mark in STONES.items():
        rows, columns = ((new == mark) & (old != mark)).nonzero()
        points = zip(rows.tolist(), columns.tolist(), strict=True)
        if values := sorted(coordinates(point, len(new)) for point in points):
            node[name] = values
    return node
