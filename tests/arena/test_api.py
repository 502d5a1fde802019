"""Matches and tournaments from Python, with every kind of player."""

import functools
import json
import os
import random
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest

import arena
import bots
import games
from arena.tournament import runner
from arena.tournament.pickling import pickled
from bots.players import as_player
from games import InputError
from tests.arena.tournament.fixtures import InlinePool, is_alive, wait_until
from tests.support import arena_json

SCRIPT = """
import json, sys
from random import choice
import arena, bots, helper

print("started", file=sys.stderr)

class Corner(bots.Bot):
    def think(self, position, search):
        return bots.Choice(sorted(position.legal_moves())[0])

def make():
    calls = []
    def counting(position, limits):
        calls.append(1)
        return choice(list(set(position.legal_moves()))[: len(calls)])
    return counting

field = [make(), Corner(), lambda position, _: helper.last(position), helper.broken]
result = arena.run_tournament("tictactoe", field, games=4, seed=3, jobs=JOBS, out=OUT)
print(json.dumps([result, result.tracebacks, [each.moves for each in result.records]]))
"""
HELPER = """
def last(position):
    return position.legal_moves()[-1]

def broken(position, limits):
    return {}["no such key"]
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def inline(monkeypatch):
    """Play the pickled players in this process, which saves starting workers."""
    monkeypatch.setattr(runner, "_open_pool", lambda event, stack: InlinePool())


def match(first, second="random", **options):
    return arena.run_match("tictactoe", first, second, **{"games": 4, "seed": 1} | options)


def first_move(position, limits, place=0):
    return position.legal_moves()[place]


def run_script(jobs, out=None):
    Path("helper.py").write_text(HELPER)
    Path("script.py").write_text(SCRIPT.replace("JOBS", str(jobs)).replace("OUT", repr(out)))
    finished = subprocess.run([sys.executable, "-B", "script.py"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert finished.stderr.count("started") == 1
    assert "cannot be copied" not in finished.stderr
    return json.loads(finished.stdout)


def test_a_script_without_a_guard_repeats_on_any_cores_and_resumes():
    result, tracebacks, moves = run_script(jobs=2)
    assert sorted(os.listdir()) == ["helper.py", "script.py"]  # noqa: PTH208
    assert {row["name"]: row["forfeits"] for row in result["standings"]} == {
        "counting": 0, "Corner": 0, "lambda": 0, "broken": 12,
    }  # fmt: skip
    assert 'return {}["no such key"]' in tracebacks["broken"]
    assert tracebacks["broken"].count('File "') == 1
    assert run_script(jobs=1, out="kept")[2] == moves
    again, _, same = run_script(jobs=1, out="kept")
    assert (again["played"], again["resumed"], same) == (0, 24, moves)


def test_the_result_is_the_commands_json(inline):
    printed = arena_json("match", "tictactoe", "random", "random", "--games", 4, "--seed", 1)
    result = match("random")
    for name in printed.keys() - {"folder", "seconds"}:
        assert getattr(result, name) == printed[name]
    assert result.standings[0].name == printed["standings"][0]["name"]
    assert result.folder is None
    assert len(result.records) == 4
    assert result.verdict in repr(result)


def test_a_changed_player_never_gets_the_old_ones_games(inline):
    def version(place):
        class Model:
            def pick(self, moves):
                return moves[place]

        model = Model()
        return lambda position, limits: model.pick(position.legal_moves())

    played = [match(version(place), out="kept").played for place in (0, 0, -1, 0)]
    assert played == [4, 0, 4, 0]


def test_the_digest_follows_values_and_not_the_place_of_the_code():
    def digest(source, name="cell"):
        scope = {"__name__": "__main__", "np": np}
        exec(compile(source, name, "exec"), scope)
        return pickled(as_player(scope["choose"])).digest

    source = "W = np.ones(3)\ndef choose(p, l, k=1):\n    return [w + 2 for w in W]\n"
    assert digest(source) == digest(f"\n\n{source}", "another cell")
    edits = [("ones", "zeros"), ("k=1", "k=2"), ("+ 2", "+ 3"), ("w +", "w -")]
    assert len({digest(source), *(digest(source.replace(*edit)) for edit in edits)}) == 5


def test_a_bot_plays_with_its_function_and_with_later_changes(inline):
    def evaluate(position):
        return 1 / 0

    result = match(bots.load("alphabeta", eval=evaluate, name="mine"), depth=1)
    assert result.forfeits == 4
    assert "return 1 / 0" in result.tracebacks["mine"]
    changed = bots.load("mcts")
    changed.exploration = 0.5
    assert str(as_player(changed)) == "mcts(exploration=0.5)"


def test_a_compiled_function_that_calls_itself_keeps_its_defaults(inline):
    @bots.compiled
    def count(position, depth=1):
        if depth == 0 or position.outcome() is not None:
            return 1
        return 1 + count(position.play(position.legal_moves()[0]), depth - 1)

    def choose(position, limits):
        return position.legal_moves()[count(position) - 2]

    assert [each.moves for each in match(choose, first_move).records] == [
        each.moves for each in match(first_move, first_move).records
    ]


def test_a_function_may_ask_a_bot_that_has_already_played(inline, caplog):
    adviser = bots.load("alphabeta")
    adviser.choose(games.load("tictactoe").start(), bots.Limits(depth=1))
    result = match(lambda position, limits: adviser.choose(position, limits), depth=9)
    assert (result.losses, caplog.text) == (0, "")


def test_what_cannot_be_pickled_plays_here_and_leaves_the_random_numbers_alone(caplog):
    lock = threading.Lock()

    def choose(position, limits):
        with lock:
            return random.choice(position.legal_moves())

    before = random.getstate()
    first, second = match(choose, first_move, out="kept"), match(choose, first_move, out="kept")
    assert (first.forfeits, second.played) == (0, 4)
    assert [each.moves for each in first.records] == [each.moves for each in second.records]
    assert "choose cannot be copied" in caplog.text
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda position, limits: None, "returned None, but a move is text"),
        (lambda position, limits: "z9", "illegal move"),
        (lambda position, limits: sys.exit(3), "SystemExit: 3"),
    ],
)
def test_a_bad_answer_is_a_forfeit(inline, choose, reason):
    result = match(choose)
    assert (result.forfeits, result.score) == (4, 0)
    assert reason in repr(result)


def test_names_are_given_or_found_and_stay_text(inline):
    @dataclass(eq=False)
    class Mine(bots.Bot):
        def think(self, position, search):
            return bots.Choice(position.legal_moves()[0])

    field = [functools.partial(first_move, place=-1), first_move, Mine()]
    result = arena.run_tournament(games.load("tictactoe"), field, games=np.int64(2))
    assert {row.name for row in result.standings} == {"first_move", "first_move (2)", "Mine"}
    named = arena.run_tournament("tictactoe", {"<b>": first_move, "&": "random"}, games=2)
    assert "&lt;b&gt;" in named._repr_html_()
    assert "<b>" not in named._repr_html_()


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: match(42), "a player is a spec, a Bot or a function, not 42"),
        (lambda: match(bots.Bot), "Bot is a class"),
        (lambda: match(lambda position: 0), r"takes \(position, limits\)"),
        (lambda: match("random", gaems=2), "did you mean 'games'"),
        (lambda: match("random", nodes="many"), "must be a whole number"),
        (lambda: match("astar"), "does not suit"),
        (lambda: arena.run_tournament("tictactoe", [first_move]), "at least two bots"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(call, reason):
    with pytest.raises(InputError, match=reason) as raised:
        call()
    assert "\n" not in str(raised.value)
    assert not [*Path().iterdir()]


def test_ctrl_c_is_raised_and_leaves_no_worker():
    code = (
        "import arena, pathlib, time\n"
        "def stuck(position, limits):\n"
        "    pathlib.Path('thinking').touch()\n"
        "    time.sleep(600)\n"
        "try:\n"
        "    arena.run_match('tictactoe', stuck, 'random', nodes=1, jobs=1)\n"
        "except KeyboardInterrupt as interruption:\n"
        "    print(interruption.args[0].finished, flush=True)\n"
        "    input()\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as caller:
        try:
            wait_until(Path("thinking").exists)
            children = psutil.Process(caller.pid).children(recursive=True)
            workers = [each for each in children if "arena.tournament.worker" in each.cmdline()]
            caller.send_signal(signal.SIGINT)
            assert caller.stdout.readline() == "False\n"
            assert workers
            assert not any(map(is_alive, workers))
        finally:
            caller.kill()
