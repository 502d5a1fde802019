"""Games with mistakes in them."""

import random
from itertools import count

import bots
import games
from games.record import Record
from tests.benchmarks.review import sample
from tests.support import reference

RANDOM_SHARE, LONGEST = 0.12, 120
ATARI = (
    "........./........./........./...XXX.../..XOOOX../..XOOOX../...XX..../.OO...OO./......... O"
)


def played(name, moves, start=None):
    game = games.load(name)
    return (game.parse(start) if start else game.start()).play_all(moves.split())


def rated_games(first, step):
    """Yield people's chess games. The file goes from the weakest players to the strongest."""
    for _, record in sample(reference("chess/rated_games.pgn.gz"), first, step):
        yield record


def self_play(name):
    """Yield the games of a hasty bot that now and then moves at random."""
    game = games.load(name)
    limits = bots.Limits(nodes=8 if name == "go" else 300)
    for seed in count():
        position, dice = game.start(), random.Random(seed)
        with bots.load("best", seed) as bot:
            while (moves := position.legal_moves()) and position.ply < LONGEST:
                is_random = dice.random() < RANDOM_SHARE
                move = dice.choice(moves) if is_random else bot.choose(position, limits).move
                position = position.play(move)
        yield Record.of(position)
