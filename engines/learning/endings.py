"""Exact endings: a game of self-play is finished by the game's solver, so its result is true."""

import numpy as np

from engines.learning.selfplay import PLY
from engines.scores import NARROW_DECIDED
from engines.search import NO_NODE_LIMIT
from games.compiler import Array
from games.game import Game
from games.rules import NO_MOVE


def with_exact_ending(game: Game, plies: Array, seconds: float, stop_flag: Array) -> Array:
    """Replace all plies from the first position that the solver should finish in `seconds`."""
    assert game.solver is not None
    position, texts = game.start(), game.stepper.move_texts
    for move in plies["move"][:-1].tolist():
        if game.solver.can_solve(position, seconds):
            break
        position = position.play(texts[move])
    else:
        return plies
    solution = game.solver.solve(position, stop_flag, NO_NODE_LIMIT)
    if solution.value is None:
        return plies[:0]
    played, ending = plies[: position.ply], []
    score = int(np.sign(solution.value)) * NARROW_DECIDED + solution.value
    for move in solution.moves:
        code = position.move_codes()[position.legal_moves().index(move)]
        ending.append((code, score, False, False))
        position, score = position.play(move), -score
    return np.concatenate([played, np.array([*ending, (NO_MOVE, score, False, True)], PLY)])
