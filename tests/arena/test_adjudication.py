"""The tests with real Syzygy tables need those of up to four pieces, in the folder SYZYGY_PATH."""

import math
import os
from pathlib import Path

import chess
import chess.syzygy
import pytest

import bots
import games
from arena.adjudication import DrawRule, WinRule, adjudicate
from arena.referee import Referee
from arena.tournament.options import Options

CHESS = games.load("chess")
GOES_ON = "no one yet"


def rules_of(game=CHESS, **options):
    return Options.of({"game": game, "bots": ["random"], **options}).adjudication_rules(game)


def winner(rules, values=(), position=None):
    """By default, player 1 has made the last move."""
    outcome = adjudicate(rules, position or CHESS.start(), values)
    return outcome.winner if outcome else GOES_ON


@pytest.mark.parametrize(
    ("values", "ply", "expected"),
    [
        ([-0.95, 0.95] * 3, 30, 1),
        ([0.95, -0.95] * 3, 30, 0),
        ([0.01, -0.02] * 8, 80, None),
        ([0.01, -0.02] * 8, 79, GOES_ON),
        ([0.95, 0.95] * 3, 30, GOES_ON),
        ([None, 1.0] * 8, 90, GOES_ON),
        ([0, 0.95] + [-0.95, 0.95] * 2, 30, GOES_ON),
        ([0.95] + [-0.95, 0.95] * 2, 5, GOES_ON),
    ],
)
def test_both_bots_must_agree_for_long_enough(values, ply, expected):
    assert winner(rules_of(adjudicate=True), [0.5] * (ply - len(values)) + values) == expected


@pytest.mark.parametrize(
    ("options", "centipawns", "expected"),
    [
        ({"win_score": 600, "win_moves": 1}, [600, -600], 0),
        ({"win_score": 600, "win_moves": 1}, [600, -599], GOES_ON),
        ({"win_score": 600, "win_moves": 2}, [600, -600], GOES_ON),
        ({"win_score": 600, "win_moves": 2, "one_sided": True}, [0, -600, 0, -600], 0),
        ({"win_score": 600, "win_moves": 2, "one_sided": True}, [600, 0, 600, 0], GOES_ON),
        ({"win_score": 600}, [0] * 200, GOES_ON),
        ({"draw_score": 20, "draw_moves": 1, "draw_after": 0}, [20, -20], None),
        ({"draw_score": 0, "draw_moves": 1, "draw_after": 0}, [0, 1], GOES_ON),
        ({"draw_score": 20, "draw_moves": 1, "draw_after": 2}, [0, 0, 0], GOES_ON),
        ({"draw_score": 20}, [900, -900] * 100, GOES_ON),
    ],
)
def test_a_threshold_is_in_centipawns_and_switches_on_only_its_own_rule(
    options, centipawns, expected
):
    values = [math.tanh(each / CHESS.evaluation_scale) for each in centipawns]
    assert winner(rules_of(**options), values) == expected


def test_the_referee_gives_the_game_to_the_side_that_is_ahead():
    position = CHESS.parse("qq2k3/8/8/8/8/8/4P3/4K3 w - - 0 1")
    referee = Referee(position, [bots.load("minimax(depth=1)") for _ in range(2)])
    assert (referee.play_out(None, [WinRule(), DrawRule()]).winner, len(referee.turns)) == (1, 6)
    assert referee.record(["a", "b"]).tags["Termination"] == "adjudication"


@pytest.fixture
def tables():
    return os.environ.get("SYZYGY_PATH") or pytest.skip("SYZYGY_PATH names no Syzygy tables")


@pytest.mark.parametrize(
    ("fen", "options", "expected"),
    [
        ("8/8/8/4k3/8/8/8/KQ6 w - - 0 1", {}, 0),
        ("8/8/8/4k3/8/8/8/KQ6 b - - 0 1", {}, 0),
        ("kq6/8/8/8/4K3/8/8/8 w - - 0 1", {}, 1),
        ("k7/8/8/8/8/8/P7/K7 w - - 0 1", {}, None),
        ("k7/8/8/8/8/8/P7/K7 w - - 0 1", {"syzygy_only": "wins"}, GOES_ON),
        ("8/8/8/4k3/8/8/8/KQ6 w - - 0 1", {"syzygy_only": "draws"}, GOES_ON),
        ("8/8/8/4k3/8/8/8/KQ6 w - - 98 80", {}, GOES_ON),
        ("8/8/8/4k3/8/8/8/KQ6 w - - 98 80", {"syzygy_ignore_50": True}, 0),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", {}, 0),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", {"syzygy_pieces": 3}, GOES_ON),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", {}, GOES_ON),
        (CHESS.start_text, {}, GOES_ON),
    ],
)
def test_real_tables_give_the_result(tables, fen, options, expected):
    assert winner(rules_of(syzygy=tables, **options), position=CHESS.parse(fen)) == expected


@pytest.mark.parametrize("name", ["chess", "chess960"])
def test_a_capture_into_real_tables_ends_the_game(tables, name):
    game = games.load(name)
    position = game.parse("k7/p7/8/8/8/8/1r6/KQ6 w - - 0 1")
    referee = Referee(position, [bots.load("minimax(depth=1)") for _ in range(2)])
    result = referee.play_out(None, rules_of(game, syzygy=tables, syzygy_pieces=4))
    assert (result.winner, result.reason, len(referee.turns)) == (0, "tablebase adjudication", 1)
    assert referee.record(["a", "b"]).tags["Termination"] == "adjudication"


def write_table(path, size=80):
    """Write what passes for a table until it is probed."""
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(chess.Board.tbw_magic.ljust(size, b"\0"))


@pytest.mark.parametrize(
    ("wdl", "ignore_50", "expected"),
    [(2, False, 0), (1, False, None), (-1, False, None), (1, True, 0), (-1, True, 1)],
)
def test_a_win_that_fifty_moves_would_draw(wdl, ignore_50, expected, tmp_path, monkeypatch):
    write_table(tmp_path / "KQvK.rtbw")
    monkeypatch.setattr(chess.syzygy.Tablebase, "get_wdl", lambda *_: wdl)
    rules = rules_of(syzygy=tmp_path, syzygy_ignore_50=ignore_50)
    assert winner(rules, position=CHESS.parse("8/8/8/4k3/8/8/8/KQ6 w - - 0 1")) == expected


def test_tables_may_be_in_several_folders_and_a_missing_one_decides_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Path("three/KQvK.rtbw"))
    write_table(Path("four/KQvKR.rtbw"))
    [rule] = rules_of(syzygy=os.pathsep.join(["three", "four"]))
    assert (rule.count, rule.pieces, rule.folders[0]) == (2, 4, tmp_path / "three")
    assert winner([rule], position=CHESS.parse("8/8/8/4k3/8/8/8/KR6 w - - 0 1")) == GOES_ON


@pytest.mark.parametrize(
    ("game", "options", "reason"),
    [
        ("chess", {"syzygy": "missing"}, "cannot read the Syzygy tables.*missing"),
        ("chess", {"syzygy": "."}, "holds no Syzygy tables"),
        ("chess", {"syzygy": "short"}, "KQvK.rtbw is cut short"),
        ("chess", {"syzygy_pieces": 5}, "syzygy_pieces needs the tables"),
        ("chess", {"syzygy": ".", "syzygy_only": "losses"}, "wins"),
        ("chess", {"win_score": 0}, "win_score must be from 1"),
        ("chess", {"draw_after": -1}, "draw_after must be from 0"),
        ("othello", {"syzygy": "short"}, "for chess, not othello"),
        ("puzzle8", {"win_score": 5}, "is a puzzle"),
    ],
)
def test_bad_options_are_refused(game, options, reason, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Path("short/KQvK.rtbw"), 70)
    with pytest.raises(games.InputError, match=reason):
        rules_of(games.load(game), **options)
