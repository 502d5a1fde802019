"""Helpers for the tests of learning."""

import numpy as np

import bots
import games
from arena.training.loop import Training
from arena.training.plan import Plan
from games.compiler import kernel
from tests.support import random_game


def train(folder, game, method, count, *, seed=1, threads=1, reuse=()):
    """Train in this process for a number of games, and return the finished run."""
    training = Training(Plan(game, method, games=count, reuse=reuse), folder, seed)
    list(training.run(threads))
    return training


def trained_bot(training, seed=0, **options):
    spec = training.method.bot.format(repr(str(training.folder.weights_path)))
    extra = "".join(f", {name}={value!r}" for name, value in options.items())
    return bots.load(f"{spec[:-1]}{extra})", seed)


def score(game, first, second, pairs, opening_plies=4):
    """Play random openings from both sides, and return the first bot's share of the points."""
    points = 0
    for number in range(2 * pairs):
        position = random_game(games.load(game), number // 2, opening_plies)
        while (outcome := position.outcome()) is None:
            bot = (first, second)[(position.player + number) % 2]
            position = position.play(bot.choose(position).move)
        points += 0.5 if outcome.winner is None else outcome.winner == number % 2
    return points / (2 * pairs)


def beyond_luck(pairs):
    """Return a `score` that a bot no better than its rival reaches less than once in 700 matches.

    It is three standard errors above a half, taking no game for a draw, which is the worst case.
    """
    return 0.5 + 3 * 0.5 / (2 * pairs) ** 0.5


def lost_lines(moves_of):
    """Try every opposing line of tic-tac-toe, from both sides, against each move it might make."""
    lost = []
    for side in (0, 1):
        layer = {games.load("tictactoe").start()}
        while layer:
            lost += [
                each.history
                for each in layer
                if each.outcome() and each.outcome().winner == 1 - side
            ]
            layer = {
                each.play(move)
                for each in layer
                if each.legal_moves()
                for move in (moves_of(each) if each.player == side else each.legal_moves())
            }
    return lost


def best_moves(bot):
    def moves_of(position):
        candidates = bot.choose(position).candidates
        return [each.move for each in candidates if each.value == candidates[0].value]

    return moves_of


@kernel
def _look(encoding, state, side, words, moves, actions):
    encoding.describe(state, side, words)
    for place in range(len(moves)):
        actions[place] = encoding.action(state, moves[place])
    return encoding.stage(state)


def encoded(position, side=None):
    """Return a position's words as a side sees them, its moves' actions, and its stage."""
    encoding, moves = position.game.encoding, np.array(position.move_codes(), np.int32)
    words, actions = np.zeros(encoding.words, np.uint64), np.zeros(len(moves), np.int64)
    side = position.player if side is None else side
    return words, actions, _look(encoding.token, position.state, side, words, moves, actions)


def bits_of(words):
    return np.unpackbits(words.view(np.uint8), bitorder="little").astype(np.int64)
