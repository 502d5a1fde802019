"""Measures `like` against people's games.

python -m tests.benchmarks.like moves GAME FILE BOT...   how often each bot plays their move
python -m tests.benchmarks.like errors FILE BOT...       its errors in chess, beside theirs
python -m tests.benchmarks.like endings BOT...           whether it mates a lone king
"""

import argparse
import random
import statistics
import time
from collections import Counter

import bots
import games
from arena.review import Coach
from engines.learning.cloning import OPENING_PLIES, Cloning, split
from games import formats
from games.motifs import BLUNDER

RATING_BAND = 100
ENDINGS = {"queen": "Q", "rook": "R", "two rooks": "RR"}


def held_out(path, game):
    lines, records = [], {}
    for number, record in enumerate(formats.read(path, game), 1):
        lines.append(record.moves)
        if number % Cloning.test_every == 0:
            records[number] = record
    is_tested = split(lines)[1]
    return [record for number, record in records.items() if is_tested[number - 1]]


def moves(options):
    """Ask about moves that were a choice, after the opening, in games that `clone` holds out."""
    game = games.load(options.game)
    played = [
        (position, move)
        for record in held_out(options.file, game)
        for position, move in [*zip(record.positions, record.moves, strict=False)][OPENING_PLIES:]
        if len(position.legal_moves()) > 1
    ]
    played = random.Random(1).sample(played, min(options.count, len(played)))
    for spec in options.bots:
        with bots.load(spec, seed=1) as bot:
            bot.prepare(game)
            started = time.process_time()
            right = sum(bot.choose(position).move == move for position, move in played)
            each = 1000 * (time.process_time() - started) / len(played)
        print(f"{spec}: {right / len(played):.1%} of {len(played):,}, {each:.2f} ms a move")


def played_out(bot, position, seed, plies=10_000):
    bot.new_game(seed)
    while position.legal_moves() and position.ply < plies:
        position = position.play(bot.choose(position).move)
    return position


def errors(options):
    """Review games of people of each bot's rating, and games of the bot's against itself.

    People resign, and lose on time, and moves in a decided game lose little. So each of the bot's
    games is cut to the length of one of theirs, unless `--whole` is given.
    """
    game = games.load("chess")
    records = held_out(options.file, game)
    with Coach(game, effort=options.effort) as coach:
        for spec in options.bots:
            bot = bots.load(spec)
            rating = bot.claimed_rating(game)
            theirs = [r.end for r in records if abs(sum(r.ratings) / 2 - rating) <= RATING_BAND]
            its = [
                played_out(bot, game.start(), seed, 10_000 if options.whole else end.ply)
                for seed, end in enumerate(theirs)
            ]
            print(f"people of {rating}: {_errors(coach, theirs, options.count)}", flush=True)
            print(f"{spec}: {_errors(coach, its, options.count)}", flush=True)


def _errors(coach, ends, count):
    """Judge runs of consecutive moves, which share their searches, from all parts of the games."""
    played = [(each.previous, each.last_move) for end in ends for each in end.trail()[1:]]
    runs = [played[first : first + 5] for first in range(0, len(played), 5)]
    runs = random.Random(1).sample(runs, min(count // 5, len(runs)))
    judged = [[coach.judge(*each) for each in run] for run in runs]

    def mean(measure):
        means = [statistics.fmean(map(measure, run)) for run in judged]
        error = 1.96 * statistics.stdev(means) / len(means) ** 0.5
        return f"{100 * statistics.fmean(means):.2f}% ± {100 * error:.2f}"

    blunders, loss = mean(lambda move: move.grade == BLUNDER), mean(lambda move: move.loss)
    return f"blunders {blunders}, loss {loss}, of {sum(map(len, judged))} moves"


def endings(options):
    """Play from random positions against a king that searches four plies."""
    game, defender = games.load("chess"), bots.load("alphabeta(depth=4, memory=1)", seed=1)
    for spec in options.bots:
        players, chance = (bots.load(spec, seed=1), defender), random.Random(1)
        for name, pieces in ENDINGS.items():
            reasons = Counter()
            for _ in range(options.count):
                position = _ending(game, pieces, chance)
                while not (outcome := position.outcome()):
                    position = position.play(players[position.player].choose(position).move)
                reasons[outcome.reason] += 1
            print(f"{spec}, {name}: {dict(reasons.most_common())}", flush=True)


def _ending(game, pieces, chance):
    while True:
        cells = chance.sample(f"Kk{pieces}".ljust(64, "."), 64)
        try:
            return game.arrange([cells[first : first + 8] for first in range(0, 64, 8)], 0)
        except games.InputError:
            continue


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for measure, count, *inputs in (
        (moves, 10_000, "game", "file"),
        (errors, 2500, "file"),
        (endings, 20),
    ):
        command = commands.add_parser(measure.__name__, description=measure.__doc__)
        for name in inputs:
            command.add_argument(name)
        command.add_argument("bots", nargs="+")
        command.add_argument("--count", type=int, default=count)
        command.set_defaults(measure=measure)
        if measure is errors:
            command.add_argument("--effort", type=float, default=0.05)
            command.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
