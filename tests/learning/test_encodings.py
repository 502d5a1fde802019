"""The laws of an encoding, on random games of every game that has one."""

import numpy as np
import pytest

import games
from tests.learning.support import bits_of, encoded
from tests.support import random_game

NAMES = ["tictactoe", "checkers", "chess", "othello", "go5", "go"]


@pytest.mark.parametrize("name", NAMES)
def test_planes_hold_the_pieces_and_actions_tell_moves_apart(name):
    game = games.load(name)
    encoding = game.encoding
    for position in random_game(game, 1, 200).trail():
        words, actions, stage = encoded(position)
        planes = encoding.unpack(words)
        pieces = planes[: encoding.piece_planes].sum(axis=0)
        assert planes.sum() == bits_of(words).sum()
        assert pieces.max() <= 1
        assert pieces.sum() == (position.board != ".").sum()
        assert 0 <= stage < encoding.stages
        assert all(0 <= action < encoding.actions for action in actions)
        simple = {each[:4] if name == "chess" else each for each in position.legal_moves()}
        assert len(set(actions)) == len(simple) or "x" in "".join(simple)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("chess", "4k3/8/8/1p6/8/2N5/8/6K1 w - - 0 1", "6k1/8/2n5/8/1P6/8/8/4K3 b - - 0 1"),
        ("chess", "4k3/8/8/1p6/8/2N5/8/6K1 w - - 0 1", "3k4/8/8/6p1/8/5N2/8/1K6 w - - 0 1"),
        ("checkers", "B:W21,K26:B1,K14", "W:W32,K19:B12,K7"),
    ],
)
def test_a_side_sees_the_same_whichever_way_it_sits(name, first, second):
    views = [encoded(games.load(name).parse(text)) for text in (first, second)]
    assert views[0][0].tolist() == views[1][0].tolist()
    assert sorted(views[0][1]) == sorted(views[1][1])


def test_symmetries_turn_features_and_actions_together():
    game = games.load("go5")
    encoding = game.encoding
    words, actions, _ = encoded(game.start().play_all(["A2", "A1", "B1", "D3"]))
    turned, turned_actions, _ = encoded(game.start().play_all(["D1", "E1", "E2", "C4"]))
    matching = [
        number
        for number, image in enumerate(encoding.feature_images)
        if sorted(image[np.flatnonzero(bits_of(words))]) == [*np.flatnonzero(bits_of(turned))]
    ]
    assert len(matching) == 1
    assert sorted(encoding.action_images[matching[0]][actions]) == sorted(turned_actions)
