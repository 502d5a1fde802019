"""Timings of our own code and of other programs. Each function takes one measurement."""

import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import bots
import games
from arena.bench.generate import sample_games
from bots import Limits
from bots.outside import processes
from bots.uci import UciBot
from engines.search import Search
from games.errors import InputError
from games.perft import Perft
from games.plumbing.modules import python_command, python_environment
from games.position import Position

SAMPLE_SECONDS = 0.5
"""How long one measurement of a rate lasts, where it is free to choose."""
SEARCH_POSITIONS = 4
PLAIN_UCT = "mcts(rave=False, playout=random, solver=False, reuse=False)"
OPEN_SPIEL = "open-spiel"


def is_installed(peer: str) -> bool:
    """Say whether a peer, named by its program or its Python package, can be run."""
    return bool(find_spec("pyspiel") if peer == OPEN_SPIEL else processes.find_program(peer))


def perft(game: str, depth: int) -> float:
    """Return our sequences a second."""
    counter, search = Perft(games.load(game).start(), depth), Search(Limits())
    return search.run(lambda: counter.count(search.stop_flag)) / search.elapsed


def uci_perft(program: str, depth: int) -> float:
    """Return an engine's sequences a second, under `go perft`."""
    start = games.load("chess").start()
    with UciBot(program) as engine:
        engine.prepare(start.game)
        started = perf_counter()
        return engine.perft(start, depth) / (perf_counter() - started)


def search(game: str, spec: str) -> float:
    """Return a bot's nodes a second in the middle game."""
    trails = sample_games(games.load(game), seed=0, plies=16)
    return node_rate(spec, [next(trails)[-1] for _ in range(SEARCH_POSITIONS)])


def simulations(game: str) -> float:
    """Return plain UCT's simulations a second from the start."""
    return node_rate(PLAIN_UCT, [games.load(game).start()])


def open_spiel_simulations(game: str, count: int) -> float:
    """Return the simulations a second of OpenSpiel's C++ MCTS, with one random playout each."""
    import pyspiel

    loaded = pyspiel.load_game(game)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(loaded, evaluator, 2.0, count, 1000, False, 1, False)
    started = perf_counter()
    root = bot.mcts_search(loaded.new_initial_state())
    return root.explore_count / (perf_counter() - started)


def random_play(game: str) -> float:
    """Return the moves a second of random games through `Position`."""
    start = games.load(game).start()

    def play(choose: Callable[[Any], Any]) -> int:
        position, plies = start, 0
        while plies < 1000 and (moves := position.legal_moves()):
            position = position.play(choose(moves))
            plies += 1
        return plies

    return _move_rate(play)


def open_spiel_random_play(game: str) -> float:
    """Return the moves a second of the same Python loop on OpenSpiel."""
    import pyspiel

    loaded = pyspiel.load_game(game)

    def play(choose: Callable[[Any], Any]) -> int:
        state, plies = loaded.new_initial_state(), 0
        while plies < 1000 and (actions := state.legal_actions()):
            state.apply_action(choose(actions))
            plies += 1
        return plies

    return _move_rate(play)


def command(*arguments: str, is_cold: bool = False) -> float:
    """Return the seconds that `arena` takes from start to end; if cold, with an empty cache."""
    with tempfile.TemporaryDirectory(prefix="plyground-") as empty:
        variables = os.environ | python_environment()
        variables |= {"PLYGROUND_CACHE": empty} if is_cold else {}
        words, started = [*python_command("arena"), *arguments], perf_counter()
        ended = subprocess.run(words, env=variables, capture_output=True, errors="replace")
        seconds = perf_counter() - started
    if ended.returncode:
        raise InputError(f"`arena {' '.join(arguments)}` failed: {ended.stderr.strip()[-200:]}")
    return seconds


def node_rate(spec: str, positions: list[Position]) -> float:
    """Return a bot's nodes a second over some positions."""
    choices = []
    with bots.load(spec) as bot:
        for position in positions:
            bot.new_game(0)
            choices.append(bot.choose(position, Limits(SAMPLE_SECONDS)))
    return sum(choice.nodes for choice in choices) / sum(choice.seconds for choice in choices)


def _move_rate(play: Callable[[Callable[[Any], Any]], int]) -> float:
    choose, moves = random.Random(0).choice, 0
    play(choose)
    started = perf_counter()
    while perf_counter() - started < SAMPLE_SECONDS:
        moves += play(choose)
    return moves / (perf_counter() - started)
