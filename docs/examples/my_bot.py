"""A bot for any two-player game: it tries random games after each move, and keeps the best."""

import random
import time


def choose(position, limits):
    deadline = time.perf_counter() + 0.8 * limits.seconds
    points = dict.fromkeys(position.legal_moves(), 0)
    while time.perf_counter() < deadline:
        for move in points:
            if time.perf_counter() < deadline:
                points[move] += play_out(position.play(move), position.player)
    return max(points, key=points.get)


def play_out(position, player):
    """Finish the game at random. Return 1 if `player` wins, -1 for a loss, and 0 for a draw."""
    while moves := position.legal_moves():
        position = position.play(random.choice(moves))
    winner = position.outcome().winner
    return 0 if winner is None else 1 if winner == player else -1
