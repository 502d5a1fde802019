"""The laws of the game interface: every game of ours keeps them, and each catches its fault."""

import copy
import json
import os
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import games
from arena.cli.main import app
from arena.conformance import encoding, hooks, interface
from arena.conformance.probe import Probe
from arena.conformance.runner import check_game, laws_for
from games.perft import Perft
from tests.games.faulty_game import Faulty
from tests.support import ROOT, arena, lay_out_example, random_game

LAWS = [law.__name__ for module in (interface, hooks, encoding) for law in module.LAWS]
OTHER_FAULTS = {
    "too_many": ("legal_moves", "it counts 3 moves, and max_moves is 2"),
    "overrun": ("legal_moves", "legal_moves wrote past the end of its array"),
    "raises": ("legal_moves", "it raised IndexError: string index out of range"),
    "meddles": ("evaluate", "evaluate changed it"),
    "stray_bit": ("describe", "it sets a bit that is no cell"),
}


@pytest.fixture(params=games.names())
def game(request):
    return games.load(request.param)


@pytest.fixture
def faulty_is_installed(monkeypatch):
    monkeypatch.setitem(games.registry._all, "faulty", "tests.games.faulty_game:Faulty")
    monkeypatch.setattr("games.plumbing.registry._in_use", {})


def broken(game, count=6):
    verdicts = check_game(game, count, seed=0)
    return {each.law: each for each in verdicts if each.finding is not None}


def test_every_game_keeps_every_law(game):
    assert broken(game) == {}


def test_every_optional_hook_has_a_law_which_applies_only_where_it_is_defined():
    names = {name for name in vars(games.load("tictactoe").rules) if not name.startswith("_")}
    required = {"max_moves", "legal_moves", "play", "result", "key"}
    assert {law.__name__ for law in hooks.LAWS} == names - required
    assert [law.__name__ for law in laws_for(Faulty())] == LAWS
    applied = set(laws_for(games.load("tictactoe"))) & set(hooks.LAWS)
    assert {law.__name__ for law in applied} == {"evaluate", "cell"}


def test_the_faulty_game_keeps_every_law_until_a_fault_is_switched_on(faulty_is_installed):
    assert broken(Faulty()) == {}


@pytest.mark.parametrize("law", LAWS)
def test_each_law_catches_its_fault(law, faulty_is_installed):
    verdict = broken(Faulty(law))[law]
    assert verdict.statement and verdict.position
    assert law == "move_input" or "it raised" not in verdict.finding


@pytest.mark.parametrize("fault", OTHER_FAULTS)
def test_overruns_exceptions_and_side_effects_are_caught(fault, faulty_is_installed):
    assert [(law, each.finding) for law, each in broken(Faulty(fault)).items()] == [
        OTHER_FAULTS[fault]
    ]


def test_the_command_names_the_law_the_position_and_the_move(faulty_is_installed):
    command = ["check", "faulty(fault='move_slot')"]
    printed, as_json = (CliRunner().invoke(app, command + more) for more in ([], ["--json"]))
    assert printed.exit_code == as_json.exit_code == 1
    assert printed.stdout.splitlines()[0] == (
        "BROKEN move_slot in '4 1 1', move d: it gives 1024. "
        "The law: It is a whole number from 0 to 1,023."
    )
    report = json.loads(as_json.stdout)
    [law] = [each for each in report["laws"] if each["finding"]]
    assert (report["broken"], law["position"], law["move"]) == (1, "4 1 1", "d")
    assert law["history"] == ["b"]


def test_the_manuals_plug_in_passes_the_command(tmp_path):
    path = f"{lay_out_example(tmp_path / 'site')}{os.pathsep}{ROOT}"
    finished = arena("check", "connect4", env=os.environ | {"PYTHONPATH": path})
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "evaluate, describe, action, symmetries" in finished.stdout


def test_two_player_games_end_with_a_reason(game):
    if not game.is_puzzle:
        outcome = random_game(game, 1).outcome()
        assert outcome.winner in (0, 1, None)
        assert outcome.reason
        if outcome.score is not None:
            assert outcome.winner == (None if outcome.score == 0 else int(outcome.score < 0))


def test_playing_changes_nothing_that_was_handed_out(game):
    start = game.start()
    text, moves = str(start), start.legal_moves()
    start.legal_moves().clear()
    after = start.play(moves[0])
    assert (str(start), start.legal_moves(), start.history) == (text, moves, ())
    assert (after.history, after.previous, after.last_move) == ((moves[0],), start, moves[0])
    assert after != start
    with pytest.raises(ValueError, match="read-only"):
        start.board[0, 0] = start.board[0, 1]
    with pytest.raises(AttributeError):
        start.player = 1


@pytest.mark.parametrize("move", ["", "z99", "0" * 5000, "é\n", None, 3.5, ["a1"]], ids=range(7))
def test_an_illegal_move_says_why_in_one_line(game, move):
    with pytest.raises(games.InputError) as refusal:
        game.start().play(move)
    assert "\n" not in str(refusal.value)


def test_positions_hash_copy_and_pickle(game):
    position = random_game(game, 2, 30)
    for twin in (copy.deepcopy(position), pickle.loads(pickle.dumps(position))):
        assert twin == position
        assert hash(twin) == hash(position)
        assert (twin.history, twin.legal_moves()) == (position.history, position.legal_moves())
    assert games.load(game.spec) == game


def test_perft_counts_what_positions_play(game):
    for position in random_game(game, 3, 40).trail()[:-3:7]:
        children = [position.play(move) for move in position.legal_moves()]
        assert Perft(position, 1).count() == len(children)
        assert Perft(position, 2).count() == sum(Perft(child, 1).count() for child in children)


@pytest.mark.parametrize("name", games.names())
@given(data=st.data())
def test_any_text_is_a_position_that_can_be_played_on_or_one_line_of_refusal(name, data):
    game = games.load(name)
    text = str(random_game(game, data.draw(st.integers(0, 9)), data.draw(st.integers(0, 40))))
    start = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.text(text, max_size=4) | st.text(max_size=2))
    damaged = text[:start] + damage + text[start + data.draw(st.integers(0, 4)) :]
    interface.check_text(Probe(game, 0), damaged)
