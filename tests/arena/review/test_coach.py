import threading

import pytest

import games
from arena.review import Coach, Review, Stopped, annotated, read_review, without_review
from games import formats
from games.record import Record

SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"


def played(name, moves):
    return games.load(name).start().play_all(moves.split())


def test_a_move_that_allows_mate_is_a_blunder_with_its_refutation():
    end = played("chess", SCHOLARS_MATE)
    with Coach(end.game) as coach:
        review = coach.review(Record.of(end))
    blunder = review.judgements[5]
    assert (blunder.mark, blunder.refutation) == ("??", ("h5f7",))
    assert blunder.claim.kind == "forced-win"
    assert review.losing_move(1) == 5
    assert review.counts(1)["blunder"] == 1
    assert review.accuracy(0) > review.accuracy(1)


def test_a_stopped_review_returns_what_it_has_reported():
    record, stop = Record.of(played("chess", SCHOLARS_MATE)), threading.Event()
    own = Review(record)

    def report(index, judgement):
        own.add(index, judgement)
        stop.set()

    with Coach(record.start.game) as coach:
        review = coach.review(record, stop=stop, report=report)
        with pytest.raises(Stopped):
            coach.hint(record.start, stop=stop)
    assert review.judgements == own.judgements
    assert 0 < review.progress < 1


def test_a_review_is_saved_and_read_back(tmp_path):
    record = Record.of(played("chess", SCHOLARS_MATE))
    with Coach(record.start.game) as coach:
        review = coach.review(record)
    (tmp_path / "game.pgn").write_text(formats.write(annotated(review)))
    [saved] = formats.read(tmp_path / "game.pgn")
    assert read_review(saved).mistakes == review.mistakes
    assert without_review(saved).tree().rows() == record.tree().rows()
