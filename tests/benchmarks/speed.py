"""Times what no other program is compared with: `python -m tests.benchmarks.speed [PART]...`.

The parts are `searches`, `threads`, `stopping` and `commands`. Each figure is a median of three.
"""

import math
import statistics
import threading
from functools import partial
from time import perf_counter

import bots
import games
from arena.bench import rates
from arena.wording.numbers import compact
from bots import Limits
from tests.benchmarks.throughput import run_parts

STOPPED = (
    ("chess", "minimax"),
    ("chess", "alphabeta"),
    ("go", "zero"),
    ("go", "mcts"),
    ("puzzle15", "bfs"),
    ("puzzle15", "idastar(heuristic=misplaced)"),
)


def show(label, measure):
    print(f"  {label:<48}{compact(statistics.median(measure() for _ in range(3)))}", flush=True)


def searches():
    """Nodes a second."""
    print("Nodes a second")
    shuffles = [games.load("puzzle15").shuffle(seed) for seed in range(rates.SEARCH_POSITIONS)]
    manhattan = partial(rates.node_rate, "idastar(heuristic=manhattan)", shuffles)
    show("IDA* with Manhattan distance", manhattan)
    for spec in ("alphabeta", "alphabeta(eval=handwritten)"):
        show(f"checkers, {spec}", partial(rates.search, "checkers", spec))


def threads():
    """What a second thread adds."""
    print("Nodes a second, by threads")
    for game, bot in (("chess", "alphabeta"), ("go", "mcts")):
        for spec in (f"{bot}(threads={count})" for count in (1, 2)):
            show(f"{game}, {spec}", partial(rates.search, game, spec))


def seconds_to_stop(name, spec):
    game = games.load(name)
    position = game.shuffle(0) if game.is_puzzle else game.start()
    bot, stop, asked = bots.load(spec), threading.Event(), []

    def ask():
        asked.append(perf_counter())
        stop.set()

    bot.prepare(game)
    timer = threading.Timer(rates.SAMPLE_SECONDS, ask)
    timer.start()
    bot.choose(position, Limits(math.inf), stop=stop)
    answered = perf_counter()
    timer.join()
    return answered - asked[0]


def stopping():
    """The time from asking a search to stop until it has answered."""
    print("Seconds to stop")
    for game, spec in STOPPED:
        show(f"{game}, {spec}", partial(seconds_to_stop, game, spec))


def commands():
    """A command that loads no game."""
    print("Seconds from start to end")
    show("arena --help", partial(rates.command, "--help"))


if __name__ == "__main__":
    run_parts((searches, threads, stopping, commands), __doc__)
