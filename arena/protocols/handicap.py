"""Handicap stones: the usual points, and more where a board has too few of those."""

from collections.abc import Iterable

import numpy as np

from games.errors import InputError
from games.game import Game
from games.gtp import Dialect, dialect_of
from games.position import Position


def handicap_start(game: Game, count: int) -> Position:
    """Return the start of a game in which Black has `count` stones, and White moves first."""
    if not game.scoring or not isinstance(game.protocol, Dialect):
        raise InputError(f"{game.title} has no handicap stones")
    most = game.start().board.size // 2
    if not 2 <= count <= most:
        raise InputError(f"a handicap in {game.title} is from 2 to {most} stones, not {count}")
    return with_stones(game, points(game, count))


def points(game: Game, count: int) -> list[str]:
    return _spread(game, dialect_of(game).handicap(game, count), count)


def with_stones(game: Game, vertices: Iterable[str]) -> Position:
    """Set Black's stones on an empty board, with White to move."""
    position = game.start()
    for vertex in vertices:
        turn = dialect_of(game).hand_over(position) if position.player else position
        position = turn.play(vertex)
    return game.parse(str(position))


def _spread(game: Game, placed: list[str], count: int) -> list[str]:
    """Make `placed` up to `count` points, each the furthest from the others and the edge."""
    start = game.start()
    names = [move for move in start.legal_moves() if game.clicks(start, move)]
    cells = np.array([game.clicks(start, move)[0] for move in names])
    from_edge = np.minimum(cells + 1, start.board.shape - cells).min(axis=1)
    chosen = [names.index(move) for move in placed]
    while len(chosen) < count:
        distances = np.linalg.norm(cells[:, None] - cells[chosen], axis=2)
        room = np.minimum(distances.min(axis=1, initial=np.inf), from_edge)
        chosen.append(int(np.lexsort((from_edge, room))[-1]))
    return [names[place] for place in chosen]
