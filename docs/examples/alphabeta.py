"""Alpha-beta as the textbook has it: minimax, less the moves that cannot change the result."""

import math

WIN = 1000.0


def evaluate(position):
    """Guess how well the mover stands: here, by how many moves it has."""
    return len(position.legal_moves())


def alphabeta(position, depth, alpha, beta):
    """Return the mover's score. It is sure of `alpha`, and its opponent will not allow `beta`."""
    outcome = position.outcome()
    if outcome is not None:
        if outcome.winner is None:
            return 0.0
        return WIN + depth if outcome.winner == position.player else -WIN - depth
    if depth == 0:
        return evaluate(position)
    best = -math.inf
    for move in position.legal_moves():
        best = max(best, -alphabeta(position.play(move), depth - 1, -beta, -max(alpha, best)))
        if best >= beta:
            break  # The cut-off: the opponent will avoid this position.
    return best


def choose(position, limits):
    depth = limits.depth or 3
    best_move, alpha = None, -math.inf
    for move in position.legal_moves():
        score = -alphabeta(position.play(move), depth - 1, -math.inf, -alpha)
        if score > alpha:
            best_move, alpha = move, score
    return best_move
