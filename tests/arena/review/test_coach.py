"""A review's figures, and that it repeats, stops, and takes any analyst."""

import shlex
import sys
import threading
from dataclasses import replace

import pytest

import games
from arena.review import QUICK, Coach, Review, Stopped
from bots import Limits
from games.record import Record
from tests.arena.review.sources import ATARI, played
from tests.support import program, random_game

SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"


def reviewed(record, **options):
    with Coach(record.start.game, **options) as coach:
        return coach.review(record)


def test_a_review_sums_up_each_player():
    review = reviewed(Record.of(played("chess", SCHOLARS_MATE)))
    assert (review.judgements[5].mark, review.judgements[5].refutation) == ("??", ("h5f7",))
    assert review.losing_move(1) == 5
    assert review.counts(1) == {"inaccuracy": 0, "mistake": 0, "blunder": 1}
    assert review.accuracy(0) > 80 > 50 > review.accuracy(1)
    assert (len(review.values), review.values[7]) == (8, 1)


def test_perfect_play_is_wholly_accurate():
    review = reviewed(Record.of(played("tictactoe", "b2 a1 a2 c2 b1 b3 a3 c1 c3")))
    assert (review.accuracy(0), review.accuracy(1), review.mistakes) == (100, 100, {})
    assert review.losing_move(0) is None


@pytest.mark.parametrize("name", ["chess", "checkers", "othello", "go"])
def test_a_review_is_the_same_whatever_the_jobs_and_the_order(name):
    record = Record.of(random_game(games.load(name), 1, 10))
    first = reviewed(record, effort=QUICK)
    assert first.mistakes
    assert reviewed(record, effort=QUICK, jobs=3).as_json() == first.as_json()
    with Coach(record.start.game, effort=QUICK) as coach:
        for index, each in reversed(first.mistakes.items()):
            assert coach.judge(record.positions[index], record.moves[index]) == each


def test_more_effort_finds_what_less_overlooks():
    end = played("chess", "d4 d5 c4 e6 Nc3 Nf6 Bg5 Nbd7 cxd5 exd5 Nxd5")
    grades = []
    for effort in (0.001, 2):
        with Coach(end.game, effort=effort) as coach:
            grades.append(coach.judge(end.previous, end.last_move).grade)
    assert grades == [None, "blunder"]


def test_a_search_too_short_to_value_a_move_leaves_it_unjudged():
    record = Record.of(random_game(games.load("chess"), 1, 40))
    review = reviewed(record, limits=Limits(nodes=1))
    assert len(review.judgements) == 40
    assert all(each.is_known or not each.grade for each in review.judgements.values())


def test_a_stopped_review_returns_what_it_has_reported():
    record, stop = Record.of(random_game(games.load("chess"), 1, 200)), threading.Event()
    own = Review(record)

    def report(index, judgement):
        own.add(index, judgement)
        stop.set()

    with Coach(record.start.game) as coach:
        review = coach.review(record, stop=stop, report=report)
        with pytest.raises(Stopped):
            coach.hint(record.start, stop=stop)
        # Nothing that was cut short is remembered.
        opening = Record.of(record.positions[4])
        assert coach.review(opening).judgements == reviewed(opening).judgements
    assert review.judgements == own.judgements
    assert 0 < review.progress < 1


def test_a_move_that_the_rules_forbid_is_left_out():
    record = Record.of(played("chess", "e4"))
    after = record.start.game.parse(str(record.end).replace(" b ", " w "))
    record = replace(record, positions=(*record.positions, after), moves=("e2e4", "--"))
    review = reviewed(record)
    assert ([*review.judgements], review.progress) == ([0], 1)


@pytest.mark.parametrize("bot", ["mcts", "minimax(depth=3)", "alphabeta(eval=material)", "uci"])
def test_any_bot_that_evaluates_can_be_the_analyst(bot):
    end = played("chess", "e4 d6 Qg4")
    with Coach(end.game, f"uci({program('stockfish')!r})" if bot == "uci" else bot) as coach:
        judgement = coach.judge(end.previous, end.last_move)
    assert (judgement.mark, judgement.refutation[0]) == ("??", "c8g4")


def test_a_gtp_engine_that_analyses_can_be_the_analyst():
    command = shlex.join([sys.executable, "-P", "-m", "arena", "serve", "go"])
    position = played("go", "", ATARI)
    with Coach(position.game, f"gtp({command!r})", effort=QUICK) as coach:
        assert coach.judge(position, "A1").played.value < -0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bot": "random"}, "random gives no evaluation"),
        ({"bot": "astar"}, "astar does not suit"),
        ({"effort": 0}, "'effort' must be from"),
        ({"jobs": 0}, "'jobs' must be from"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(games.InputError, match=cause):
        reviewed(Record.of(played("tictactoe", "b2")), limits=Limits(nodes=100), **options)


def test_a_finished_game_or_an_illegal_move_is_refused():
    end = played("chess", SCHOLARS_MATE)
    with Coach(end.game) as coach:
        with pytest.raises(games.InputError, match="the game is over"):
            coach.hint(end)
        with pytest.raises(games.InputError, match="illegal move"):
            coach.judge(end.origin, "e5")
        with pytest.raises(games.InputError, match="this coach is for chess"):
            coach.hint(games.load("tictactoe").start())
