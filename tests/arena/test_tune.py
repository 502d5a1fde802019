"""Tuning: the optimiser on a made-up game, and the command on real ones."""

import math
import random
from pathlib import Path

import pytest

import arena
import games
from arena.tournament import runner
from arena.tune.parameters import Parameter, parameters_of
from arena.tune.runner import _spec_text
from arena.tune.spsa import Spsa
from bots.players import as_player, varied
from games import InputError
from tests.arena.tournament.fixtures import InlinePool
from tests.support import arena_json

FILE = """
import os, random

with open("starts", "a") as file:
    print(os.getpid(), file=file)

def choose(position, limits, care=0.2, width=3):
    assert type(width) is int
    moves = position.legal_moves()
    wins = [move for move in moves if position.play(move).outcome()]
    return wins[0] if wins and random.random() < care else random.choice(moves)
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def use_pool(monkeypatch):
    def use(**options):
        monkeypatch.setattr(runner, "_open_pool", lambda event, stack: InlinePool(**options))

    use()
    return use


def careful(position, limits, care=0.1, idle=1):
    """With probability `care`, takes a win, or else a move that leaves the other side none."""
    moves = position.legal_moves()
    random.shuffle(moves)

    def can_end(before):
        return [move for move in before.legal_moves() if before.play(move).outcome()]

    safe = can_end(position) or [move for move in moves if not can_end(position.play(move))]
    return safe[0] if safe and random.random() < care else moves[0]


def tune(bot=careful, vary="care=0:1", **options):
    usual = {"games": 40, "confirm": 10, "seed": 1, "openings": "none", "depth": 1}
    return arena.run_tune("tictactoe", bot, vary, **usual | options)


def test_spsa_finds_a_known_peak_through_the_noise_of_games():
    parameters = [Parameter("a", 0.01, 100, False, 30), Parameter("b", 0, 20, True, 2)]

    def elo(values):
        return -100 * math.log10(values["a"] / 0.3) ** 2 - 3 * (values["b"] - 12) ** 2

    for seed in range(10):
        spsa, chance = Spsa(parameters, 50, seed), random.Random(seed)
        for _ in range(50):
            leads = []
            for direction in (spsa.direction() for _ in range(50)):
                plus, minus = spsa.perturbed(direction)
                assert type(plus["b"]) is int
                wins = chance.random() < 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400))
                leads.append((direction, 1 if wins else -1))
            spsa.step(leads)
        assert elo(spsa.best()) > elo({"a": 30, "b": 2}) / 20  # It has made up 95% of the loss.


def test_a_narrow_whole_range_is_still_perturbed():
    flag = Parameter("flag", 0, 1, True, 0)
    assert {flag.values_around(place, 0.1) for place in (0, 0.3, 0.5, 1)} == {(0, 1)}


@pytest.mark.parametrize(
    ("bot", "vary", "is_whole", "start"),
    [
        ("mcts(exploration=2)", "exploration=1:3", False, 2),
        ("mcts", "exploration=0:3", False, 0.2),
        ("mcts", "horizon=0:9", True, 0),
        ("alphabeta", "depth=1:5", True, None),
        ("alphabeta", "seconds=1:5", False, None),
        ("level(3)", "level=1:8", False, 3),
        (careful, "idle=0:5", True, 1),
        (careful, "idle=0:5.0", False, 1),
    ],
)
def test_an_options_kind_and_start_are_the_bots_own(bot, vary, is_whole, start):
    [found] = parameters_of(as_player(bot), games.load("othello"), vary)
    assert (found.is_whole, found.start) == (is_whole, start)


def test_options_reach_a_search_that_runs_with_a_file():
    spec = varied('mcts(eval="mine.py")', {"exploration": 0.5, "weight": 2})
    assert (str(spec.options["inside"]), spec.options["weight"]) == ("mcts(exploration=0.5)", 2)


def test_the_tuned_bot_is_written_as_it_was_typed():
    assert _spec_text('mcts(eval="a.py")', {"weight": 2}) == "mcts(eval='a.py', weight=2)"
    assert _spec_text("a.py", {"weight": 2}) == "python('a.py', weight=2)"


def test_a_real_gain_is_confirmed(use_pool):
    result = tune(games=300, confirm=100)
    assert result.best["care"] > 0.6
    assert result.confirmed
    assert result.confirmation.elo_low > 0
    assert result.confirmation.seed != result.seed
    assert result.bot.options()["care"] == result.best["care"]
    assert "data:image/svg+xml" in result._repr_html_()
    assert not [*Path().iterdir()]


def test_an_option_that_does_nothing_is_not_called_a_gain(use_pool):
    result = tune(vary={"idle": (0.0, 5.0)}, confirm=40)
    assert not result.confirmed
    assert result.confirmation.elo_low < 0 < result.confirmation.elo_high
    assert "No gain is confirmed" in repr(result)


def test_a_run_resumes_and_repeats_however_the_games_are_shared_out(use_pool):
    vary = ["care=0:1", "idle=0:5"]
    whole = tune(vary=vary, games=120)
    use_pool(size=3, interrupt_after=50)
    with pytest.raises(KeyboardInterrupt) as interruption:
        tune(vary=vary, games=120, out="kept")
    assert not interruption.value.args[0].confirmed
    use_pool(size=2)
    resumed = tune(vary=vary, games=120, out="kept")
    assert (resumed.course, resumed.best) == (whole.course, whole.best)
    assert 0 < resumed.resumed == 120 - resumed.played
    with pytest.raises(InputError, match="--fresh"):
        tune(vary="care=0:0.5", games=120, out="kept")


def test_the_command_tunes_a_file_without_starting_it_for_each_value():
    Path("mine.py").write_text(FILE)
    result = arena_json(
        *("tune", "tictactoe", 'python("mine.py", care=0.3)', "--vary", "care=0:1", "width=1:9"),
        *("--games", 20, "--confirm", 0, "--jobs", 1, "--movetime", 1, "--trusted"),
    )
    assert (result["start"], result["forfeits"]) == ({"care": 0.3, "width": 3}, 0)
    assert type(result["best"]["width"]) is int
    assert len({*Path("starts").read_text().split()}) == 2
    assert Path(result["folder"], "report.html").read_text().count("<svg") == 2


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"vary": "cares=0:1"}, "did you mean 'care'"),
        ({"vary": "care"}, "write NAME=LOW:HIGH"),
        ({"vary": "care=1:0"}, "the lower first"),
        ({"vary": "care=0:inf"}, "two numbers"),
        ({"vary": []}, "name an option"),
        ({"vary": ["care=0:1", "care=0:2"]}, "two ranges"),
        ({"bot": "mcts", "vary": "solver=0:1"}, "only a number"),
        ({"bot": "mcts", "vary": "exploration=-1:1"}, "must be from 0"),
        ({"bot": "mcts", "vary": "threads=1:2.5"}, "whole number"),
        ({"sprt": (0, 5)}, "unknown option 'sprt'"),
        ({"bot": lambda position, limits, care=0.5: 1 / 0}, "forfeited every game: ZeroDiv"),
    ],
)
def test_bad_input_is_one_line(use_pool, options, reason):
    with pytest.raises(InputError, match=reason):
        tune(**options)
