"""Minimax: look at every move, and expect the opponent to answer with its best."""

import math

import numpy as np

import bots

WIN = 1000.0
WORTH = np.array([0, 1, 3, 3, 5, 9, 0])  # of each number in the grid: chess's P, N, B, R, Q and K


@bots.compiled
def evaluate(position):
    """Guess how well the mover stands: here, by counting material."""
    score = 0
    for piece in position.grid.flat:
        score += WORTH[piece] if piece > 0 else -WORTH[-piece]
    return score


@bots.compiled
def minimax(position, depth, nodes):
    """Return the mover's score and its best move. One side's gain is the other's loss (negamax)."""
    nodes[0] += 1
    outcome = position.outcome()
    if outcome is not None:
        if outcome.winner is None:
            return 0.0, None
        return (WIN + depth if outcome.winner == position.player else -WIN - depth), None
    if depth == 0:
        return evaluate(position), None
    best, best_move = -math.inf, None
    for move in position.legal_moves():
        score = -minimax(position.play(move), depth - 1, nodes)[0]
        if score > best:
            best, best_move = score, move
    return best, best_move


def choose(position, limits):
    depth, nodes = limits.depth or 3, np.zeros(1, int)
    score, move = minimax(position, depth, nodes)
    return bots.Choice(move, score=score, nodes=nodes[0], depth=depth)
