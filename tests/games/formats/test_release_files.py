"""The records and the rule file that version 0.1.0 wrote open whole."""

import pytest

import bots
import games
from games import formats
from tests.support import ROOT

STORED = ROOT / "tests" / "fixtures" / "release"


def test_move_lists():
    game, puzzle = formats.read(STORED / "move-lists.txt")
    assert (" ".join(game.moves), game.result) == ("b2 a2 a1 c3 c1 b1 a3", "1-0")
    assert (game.players, game.tags) == (("Zoë", 'Bo "B"'), {"Event": "Club night"})
    assert game.comments == {0: "start", 2: "an edge loses"}
    assert (str(puzzle.start), puzzle.moves) == ("1 2 3 4 0 5 7 8 6", ("5", "6"))


def test_transcripts():
    unfinished, won = formats.read(STORED / "transcripts.txt")
    assert (unfinished.moves[-2:], unfinished.players) == (("pass", "e3"), ("Zoë", 'Bo "B"'))
    assert unfinished.comments == {2: "end of book", 9: "forced"}
    assert (won.result, won.end.outcome().score) == ("1-0", 64)


def test_a_counted_game_of_go():
    [record] = formats.read(STORED / "counted.sgf")
    assert (record.moves, record.result) == (("C3", "A1", "pass", "pass"), "B+17.5")
    assert (record.tags["Termination"], record.tags["Margin"]) == ("normal", "17.5")


@pytest.mark.parametrize("name", ["move-lists.txt", "transcripts.txt", "counted.sgf"])
def test_they_are_written_again_as_they_were(name):
    text = "".join(map(formats.write, formats.read(STORED / name)))
    assert text == (STORED / name).read_text("utf-8")


def test_a_rule_file():
    bot = bots.load(f"rules({str(STORED / 'tictactoe.rules')!r})")
    choice = bot.choose(games.load("tictactoe").parse("XX.OO...."))
    assert choice.move == "c3" and "No rule applies" not in choice.explanation
