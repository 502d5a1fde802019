"""Timings of our own code and of other programs. Each function takes one measurement."""

import math
import os
import random
import subprocess
import tempfile
import threading
from collections.abc import Callable
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import bots
import games
from arena.bench.generate import sample_games
from bots import Limits
from bots.outside import processes
from bots.outside.process_tree import ProcessTree
from bots.uci import UciBot
from engines.search import Search
from games.errors import InputError
from games.perft import Perft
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
    return _node_rate(spec, _middle_games(game), Limits(SAMPLE_SECONDS))


def simulations(game: str) -> float:
    """Return plain UCT's simulations a second from the start."""
    return _node_rate(PLAIN_UCT, [games.load(game).start()], Limits(SAMPLE_SECONDS))


def open_spiel_simulations(game: str, count: int) -> float:
    """Return the simulations a second of OpenSpiel's C++ MCTS, with one random playout each."""
    import pyspiel

    loaded = pyspiel.load_game(game)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(loaded, evaluator, 2.0, count, 1000, False, 1, False)
    started = perf_counter()
    root = bot.mcts_search(loaded.new_initial_state())
    return root.explore_count / (perf_counter() - started)


def puzzle_search(game: str, spec: str) -> float:
    """Return a puzzle search's nodes a second, on random instances."""
    puzzle: Any = games.load(game)
    positions = [puzzle.shuffle(seed) for seed in range(SEARCH_POSITIONS)]
    return _node_rate(spec, positions, Limits(SAMPLE_SECONDS / 2))


def stopping(game: str, spec: str) -> float:
    """Return the seconds from asking a search to stop until it has answered."""
    loaded: Any = games.load(game)
    position = loaded.shuffle(0) if loaded.is_puzzle else loaded.start()
    bot, stop, asked = bots.load(spec), threading.Event(), []

    def ask() -> None:
        asked.append(perf_counter())
        stop.set()

    bot.prepare(loaded)
    timer = threading.Timer(SAMPLE_SECONDS, ask)
    timer.start()
    bot.choose(position, Limits(math.inf), stop=stop)
    answered = perf_counter()
    timer.join()
    return answered - asked[0]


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
        environment = processes.python_environment() | (
            {"PLYGROUND_CACHE": empty} if is_cold else {}
        )
        started = perf_counter()
        tree = ProcessTree(
            [*processes.python_command("arena"), *arguments],
            environment={**os.environ, **environment},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        try:
            errors = tree.process.communicate()[1].decode(errors="replace")
            seconds = perf_counter() - started
        finally:
            tree.kill()
    if tree.process.returncode:
        raise InputError(f"`arena {' '.join(arguments)}` failed: {errors.strip()[-200:]}")
    return seconds


def _middle_games(game: str) -> list[Position]:
    trails = sample_games(games.load(game), seed=0, plies=16)
    return [next(trails)[-1] for _ in range(SEARCH_POSITIONS)]


def _node_rate(spec: str, positions: list[Position], limits: Limits) -> float:
    choices = []
    with bots.load(spec) as bot:
        for position in positions:
            bot.new_game(0)
            choices.append(bot.choose(position, limits))
    return sum(choice.nodes for choice in choices) / sum(choice.seconds for choice in choices)


def _move_rate(play: Callable[[Callable[[Any], Any]], int]) -> float:
    choose, moves = random.Random(0).choice, 0
    play(choose)
    started = perf_counter()
    while perf_counter() - started < SAMPLE_SECONDS:
        moves += play(choose)
    return moves / (perf_counter() - started)
