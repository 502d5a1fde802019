"""The Turing test's classifier: logistic regression on moves, whose evidence adds up in a game."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from games.compiler import Array

Moves = Sequence[Sequence[Hashable]]
"""One game: for each move, the features that it has."""

FOLDS = 10
PENALTY = 10.0
"""The L2 penalty on the weights. From 3 to 30 it makes little difference."""


def held_out_verdicts(pairs: Sequence[tuple[Moves, Moves]]) -> list[tuple[bool, bool]]:
    """Say of each game, people's and then the bot's, whether it is taken for people's.

    This is cross-validation: a game is judged by a classifier that saw neither it nor its twin.
    """
    games = [game for pair in pairs for game in pair]
    features = _matrix([move for game in games for move in game])
    game_of = np.repeat(np.arange(len(games)), [len(game) for game in games])
    is_peoples, fold_of = game_of % 2 == 0, game_of // 2 % FOLDS
    log_odds = np.zeros(len(game_of))
    for fold in np.unique(fold_of):
        held = fold_of == fold
        log_odds[held] = features[held] @ _fit(features[~held], is_peoples[~held])
    verdicts = np.bincount(game_of, log_odds) > 0
    return [(theirs, its) for theirs, its in verdicts.reshape(-1, 2).tolist()]


def _matrix(moves: Moves) -> csr_array:
    """Return a row of 0s and 1s for each move, with a column for each feature."""
    numbers: dict[Hashable, int] = {}
    columns = [numbers.setdefault(feature, len(numbers)) for move in moves for feature in move]
    return csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, moves)])))


def _fit(features: csr_array, labels: Array) -> Array:
    """Find the weights under which the labels are likeliest."""

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        log_odds = features @ weights
        loss = np.logaddexp(0, log_odds).sum() - log_odds @ labels + PENALTY * weights @ weights / 2
        return loss, features.T @ (expit(log_odds) - labels) + PENALTY * weights

    start = np.zeros(features.shape[1])
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x
