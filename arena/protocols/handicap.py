"""Where to put the handicap stones for which a board has no usual points."""

import numpy as np

from games.game import Game


def spread(game: Game, placed: list[str], count: int) -> list[str]:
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
