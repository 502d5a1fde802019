"""The laws of an encoding, on random games of every game that has one."""

import numpy as np
import pytest

import games
from games.compiler import kernel
from games.go import board, tactics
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


def go_planes(state, size, side):
    """Work Go's ten planes out point by point, from the functions that playouts use."""
    colour, planes = board.BLACK + side, np.zeros((10, size, size), np.uint8)
    planes[8], planes[9] = side == 0, state.passes > 0
    for row, column in np.ndindex(size, size):
        point, here = (row + 1) * board.WIDTH + column + 1, planes[:, row, column]
        if state.colour[point] != board.EMPTY:
            here[0 if state.colour[point] == colour else 1] = 1
            here[2:4] = read_stone(state, point)
            here[4] = point == state.last_move
        else:
            here[5:8] = read_empty(state, point, colour)
    return planes


@kernel
def read_stone(state, point):
    has_two = tactics.two_liberties(state, point)[0] != board.NOWHERE
    return board.in_atari(board.tally_at(state, point)), has_two


@kernel
def read_empty(state, point, colour):
    if not board.is_playable(state, point, colour):
        return True, False, False
    captures = tactics.stones_captured(state, point, colour) > 0
    return False, captures, tactics.stones_at_risk(state, point, colour) > 0


@pytest.mark.parametrize("size", [2, 4, 5, 8, 9, 12, 13])
def test_go_s_planes_agree_with_reading_each_point(size):
    batch = games.load(f"go(size={size})").batch(4, seed=size)
    for ply in range(300):
        batch.step(batch.random_actions())
        if ply % size == 0:
            states = [batch.position(number).state for number in range(4)]
            for side in (0, 1):
                expected = [go_planes(state, size, side) for state in states]
                assert (batch.observations_for(side) == expected).all()
