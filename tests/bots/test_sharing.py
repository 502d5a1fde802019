"""One bot, used by several threads or on both sides of a fork."""

import copy
import math
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import bots
import games
from bots import Limits
from tests.support import random_game

TELLS_ITS_PROCESS = """
import os
import bots

def choose(position, limits):
    return bots.Choice(position.legal_moves()[-1], explanation=ME)

ME = os.urandom(8).hex()
"""
FORKS_WHEN_STARTED = """
import os, sys
import bots, games

start = games.load("tictactoe").start()
with bots.load(sys.argv[1]) as bot:
    before = bot.choose(start).explanation
    for child_plays in (False, True):
        if os.fork() == 0:
            if child_plays:
                choice = bot.choose(start.play("c1"))
                assert choice.move == "b1" and choice.explanation != before
            sys.exit()  # This closes the copy, and runs every finaliser.
        assert os.wait()[1] == 0
        choice = bot.choose(start.play("b1"))
        assert (choice.move, choice.explanation) == ("c1", before)
"""
FORKS_WHILE_THINKING = """
import math, os, threading
import bots, games

start = games.load("tictactoe").start()
bot, stop, has_begun = bots.load("mcts(solver=False)"), threading.Event(), threading.Event()
options = {"stop": stop, "report": lambda choice: has_begun.set()}
threading.Thread(target=bot.choose, args=(start, bots.Limits(math.inf)), kwargs=options).start()
has_begun.wait()
if os.fork() == 0:
    choice = bot.choose(start, bots.Limits(nodes=50))
    os._exit(sum(each.visits for each in choice.candidates) != 50)
stop.set()
assert os.wait()[1] == 0
"""
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def run(script, *arguments):
    command = [sys.executable, "-P", "-c", script, *arguments]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr


@pytest.fixture
def users_bot(tmp_path):
    (tmp_path / "mine.py").write_text(TELLS_ITS_PROCESS)
    return f"python({str(tmp_path / 'mine.py')!r})"


@pytest.mark.parametrize(
    ("name", "spec"),
    [("othello", "minimax"), ("othello", "alphabeta"), ("go5", "mcts"), ("tictactoe", None)],
)
def test_threads_get_right_answers_in_turn(name, spec, users_bot):
    game = games.load(name)
    positions = [each for seed in range(4) for each in random_game(game, seed, 12).trail()[:-1]]
    with bots.load(spec or users_bot, 1) as bot, ThreadPoolExecutor(4) as threads:
        choices = list(threads.map(lambda each: bot.choose(each, Limits(nodes=500)), positions))
    for position, choice in zip(positions, choices, strict=True):
        assert position.play_all(choice.line).history[position.ply] == choice.move
        assert choice.nodes <= 500
        if spec == "minimax":
            assert choice.line == bots.load(spec).choose(position, Limits(nodes=500)).line


def test_a_thread_that_waits_for_its_turn_can_be_stopped():
    start, bot = games.load("tictactoe").start(), bots.load("mcts(solver=False)")
    stop, has_begun = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as threads:
        options = {"stop": stop, "report": lambda choice: has_begun.set()}
        threads.submit(bot.choose, start, Limits(math.inf), **options)
        has_begun.wait()
        waiting = bot.choose(start, stop=has_begun)
        stop.set()
    assert waiting.move in start.legal_moves() and waiting.value is None


@pytest.mark.parametrize("spec", ["alphabeta", "mcts", "best"])
def test_choosing_from_a_report_is_refused_and_leaves_the_bot_usable(spec):
    start, bot = games.load("tictactoe").start(), bots.load(spec)
    with pytest.raises(games.InputError, match="during its own search"):
        bot.choose(start, Limits(nodes=100), report=lambda choice: bot.choose(start))
    assert bot.choose(start, Limits(nodes=100)).value is not None


def test_a_bot_can_be_copied_and_pickled():
    start, bot = games.load("tictactoe").start(), bots.load("random", 1)
    bot.prepare(start.game)
    twins = copy.deepcopy(bot), pickle.loads(pickle.dumps(bot))
    assert {twin.choose(start).move for twin in twins} == {bot.choose(start).move}


@forks
def test_a_forked_copy_leaves_the_parents_process_alone(users_bot):
    run(FORKS_WHEN_STARTED, users_bot)


@forks
def test_a_copy_forked_in_the_middle_of_a_search_starts_afresh():
    run(FORKS_WHILE_THINKING)
