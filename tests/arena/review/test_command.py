"""`arena review` and `arena.run_review`."""

import json

import pytest

import arena as api
import games
from arena.review import read_review
from games import formats
from games.record import Record
from tests.arena.review.sources import played
from tests.support import arena

GAMES = """[White "Ann"]
[Black "Bob"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {Oops} 4. Qxf7# 1-0

[White "Broken"]

1. e4 e4 *

[White "Cy"]

1. e4 d6 2. Qg4 *
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    return tmp_path / "games.pgn"


def test_the_json_has_a_list_for_each_game(file):
    finished = arena("review", file, "--json")
    first, broken, third = json.loads(finished.stdout)
    assert (finished.returncode, len(first), broken, len(third)) == (0, 7, [], 3)
    assert "game 2: ply 2: illegal move" in finished.stderr
    assert first[5].items() >= {"ply": 6, "move": "g8f6", "mark": "??"}.items()
    assert first[5]["best"] != "g8f6" and first[5]["loss"] > 0.4
    assert first[5]["explanation"].startswith("Nf6 allows mate in one")
    assert (first[6]["mark"], first[6]["explanation"], first[6]["loss"]) == (None, None, 0)


def test_the_printed_review_reads_as_a_player_would_write_it(file):
    printed = arena("review", file, "--number", 1).stdout
    for words in ("Game 1: Chess, Ann - Bob, 1-0", "3... Nf6??  Blunder", "Refutation: 4. Qxf7#"):
        assert words in printed
    assert "Game 3" not in printed


def test_saving_keeps_the_rest_of_the_file_and_does_not_pile_up(file):
    api.run_review(file, save=True)
    once = file.read_text()
    api.run_review(file, out=file)
    assert file.read_text() == once
    assert '[White "Broken"]\n\n1. e4 e4 *' in once and "{Oops}" in once
    first, _, third = formats.read(file)
    assert 5 in read_review(first).mistakes and 2 in read_review(third).mistakes


def test_out_gets_the_reviewed_games(file):
    result = api.run_review(file, out=file.with_name("reviewed.pgn.gz"), number=3)
    [saved] = formats.read(file.with_name("reviewed.pgn.gz"))
    assert read_review(saved).mistakes == result.reviews[3].mistakes
    assert file.read_text() == GAMES


def test_an_interrupted_run_saves_the_games_that_are_done(file):
    def interrupt(number, review):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        api.run_review(file, out=file.with_name("out.pgn"), report=interrupt)
    assert len(caught.value.args[0]) == len([*formats.read(file.with_name("out.pgn"))]) == 1


def test_positions_and_records_are_reviewed_and_drawn():
    end = played("tictactoe", "b2 a2")
    named = Record.of(end, players=("<b>Ann</b>", "Bob"))
    result = api.run_review([end, named])
    assert [rows[1].mark for rows in result] == ["??", "??"]
    assert read_review(result.records[0]).mistakes.keys() == {1}
    assert "&lt;b&gt;Ann" in result._repr_html_() and "2. a2??" in repr(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"number": 4}, "has no game 4"),
        ({"number": 0}, "there is no game 0"),
        ({"number": 2}, "game 2: ply 2: illegal move"),
        ({"out": "nowhere/out.pgn"}, "there is no folder nowhere"),
        ({"out": "out.zip"}, "only read"),
        ({"bot": "alphabet"}, "alphabet"),
        ({"nodes": 0}, "must be above 0"),
    ],
)
def test_bad_input_is_refused(file, options, cause):
    with pytest.raises(games.InputError, match=cause):
        api.run_review(file, **options)
