"""A review goes into a record, comes back from its file, and leaves the user's notes alone."""

import io

import chess.pgn
import pytest

import games
from arena.review import QUICK, Coach, annotated, read_review, without_commands, without_review
from games import formats
from games.record import Record
from tests.arena.review.sources import played
from tests.support import random_game

NOTED = """{Mine} 1. e4 {[%clk 0:05:00]} e5 (1... c5 {Sicilian}) 2. Bc4 Nc6
3. Qh5 Nf6 $5 {Why?} (3... g6) 4. Qxf7# 1-0"""


@pytest.fixture
def through_a_file(tmp_path):
    def read(text, suffix=".pgn"):
        (tmp_path / f"game{suffix}").write_text(text, "utf-8")
        [record] = formats.read(tmp_path / f"game{suffix}")
        return record

    return read


def review_of(record):
    with Coach(record.start.game, effort=QUICK) as coach:
        return coach.review(record)


@pytest.mark.parametrize("name", ["chess", "checkers", "othello", "go", "tictactoe", "puzzle8"])
def test_a_review_survives_its_file_and_does_not_pile_up(name, through_a_file):
    own = {
        "tictactoe": lambda: played(name, "b2 a2 a1 c3 b1 c1"),
        "puzzle8": lambda: played(name, "7 7 4 4", "1 2 3 4 5 6 0 7 8"),
    }
    end = own.get(name, lambda: random_game(games.load(name), 1, 10))()
    suffix, record = formats.suffix(end.game), Record.of(end)
    root = record.tree()
    for _, node in [*root.walk()]:
        node.comments.append("A note of mine.\n")
    root.play(record.start.legal_moves()[-1])
    plain = through_a_file(formats.write(record.with_tree(root)), suffix)
    review = review_of(plain)
    text = formats.write(annotated(review))
    saved = through_a_file(text, suffix)

    back = read_review(saved)
    assert review.mistakes and back.mistakes == review.mistakes
    assert [each.explanation for each in back.mistakes.values()] == [
        each.explanation for each in review.mistakes.values()
    ]
    assert (back.analyst, back.values, back.accuracy(0)) == (
        "best",
        review.values,
        review.accuracy(0),
    )
    assert saved.moves == plain.moves
    assert without_review(saved) == plain
    assert formats.write(annotated(review, saved)) == text


def test_another_program_reads_the_marks_and_lines(through_a_file):
    text = formats.write(annotated(review_of(Record.of(played("chess", "e4 d6 Qg4")))))
    game = chess.pgn.read_game(io.StringIO(text))
    blunder = game.end()
    assert not game.errors and blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert without_commands(blunder.comments[0]).startswith(
        "Blunder. Qg4 puts the queen where Bxg4"
    )
    assert [node.san() for node in blunder.parent.variations[-1].mainline()] == ["Bxg4"]


def test_the_users_comments_glyphs_and_side_lines_are_kept(through_a_file):
    record = through_a_file(NOTED)
    saved = through_a_file(formats.write(annotated(review_of(record))))
    assert saved.tree().plies()[6][0].glyphs == [5]
    assert without_review(saved) == record


@pytest.mark.parametrize("edit", ["comment", "extend", "promote"])
def test_a_line_that_the_user_has_made_their_own_is_kept(edit):
    saved = annotated(review_of(Record.of(played("chess", "e4 d6 Qg4 Bxg4"))))
    root = saved.tree()
    better = root.plies()[2][0].children[1]
    last = [*better.main_line()][-1]
    if edit == "comment":
        last.comments.append("I see.")
    elif edit == "extend":
        last.play(last.position.legal_moves()[0])
    else:
        better.promote()
    cleaned = without_review(saved.with_tree(root))
    assert better.move in [each.move for each in cleaned.tree().plies()[2][0].children]
    assert "%review" not in formats.write(cleaned)


@pytest.mark.parametrize(
    "fields", ["played=a1a8/0", "played=e2e4/nan", "played=d2d4/0", "", "best=x"]
)
def test_a_damaged_note_is_passed_over(fields, through_a_file):
    record = through_a_file(f"1. e4 {{[%review {fields}]}} e5 {{[%review played=e7e5/0]}} *")
    assert [*read_review(record).judgements] == [1]


def test_a_record_without_a_review_has_none(through_a_file):
    assert read_review(through_a_file(NOTED)) is None
