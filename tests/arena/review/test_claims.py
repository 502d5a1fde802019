"""Every sentence of the coach is true: an oracle replays its line and checks it."""

from itertools import islice

import pytest

import games
from arena.review import Coach
from tests.arena.review.oracles import check
from tests.arena.review.sources import played, rated_games, self_play

SELF_PLAYED = ("checkers", "othello", "go")


def mistakes(name, records, count, effort):
    """Return the first moves marked `?` or `??`, having checked the claim of every marked move."""
    found = []
    with Coach(games.load(name), effort=effort) as coach:
        for record in records:
            for each in coach.review(record).mistakes.values():
                if each.claim:
                    check(each.position, each.as_json()["claim"], each.fault)
                found += [each] * (each.grade != "inaccuracy")
            if len(found) >= count:
                return found[:count]
    raise AssertionError(f"there are only {len(found)} mistakes")


def specific_share(found):
    share = sum(each.claim is not None for each in found) / len(found)
    print(f"{share:.1%} of {len(found)} mistakes have a specific sentence")
    return share


def test_claims_about_peoples_chess_are_true():
    assert specific_share(mistakes("chess", rated_games(11, 1000), 20, 0.3)) > 0.5


@pytest.mark.parametrize("name", [*SELF_PLAYED, "chess960", "go5", "tictactoe"])
def test_claims_about_self_play_are_true(name):
    assert specific_share(mistakes(name, self_play(name), 8, 0.2)) > 0.5


@pytest.mark.slow
def test_nine_in_ten_mistakes_in_peoples_chess_get_a_true_and_specific_sentence():
    # Three rounds, each with a game from every band of ratings.
    records = (record for first in (31, 331, 631) for record in rated_games(first, 900))
    assert specific_share(mistakes("chess", records, 200, 1)) >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", SELF_PLAYED)
def test_nine_in_ten_mistakes_in_self_play_get_a_true_and_specific_sentence(name):
    assert specific_share(mistakes(name, self_play(name), 200, 1)) >= 0.9


@pytest.mark.parametrize("name", [*SELF_PLAYED, "chess", "tictactoe"])
def test_the_reasons_for_hints_are_true(name):
    positions = [each for record in islice(self_play(name), 2) for each in record.positions[:-1]]
    with Coach(games.load(name), effort=0.1) as coach:
        hints = [coach.hint(each) for each in positions[:: len(positions) // 20 + 1]]
    reasoned = [hint for hint in hints if hint.claim]
    assert reasoned
    for hint in reasoned:
        check(hint.recommended.start, hint.claim.as_json(), hint.explanation)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"won": ["queen", "pawn"]}, {}),
        ({"player": 0}, {}),
        ({"line": ["d1g4", "g8f6"]}, {}),
        ({}, {"queen": "rook"}),
    ],
)
def test_the_oracle_refuses_a_false_claim(change, words):
    position = played("chess", "e4 d6")
    with Coach(position.game) as coach:
        judgement = coach.judge(position, "Qg4")
    claim, sentence = judgement.claim.as_json(), judgement.fault
    check(position, claim, sentence)
    for old, new in words.items():
        sentence = sentence.replace(old, new)
    with pytest.raises(AssertionError):
        check(position, claim | change, sentence)
