"""Positions stay small, and right, however long the game."""

import pickle
import random
import tracemalloc
from functools import partial

import pytest

import bots
import games
from games.position import BLOCK_BYTES, KEY_BYTES
from tests.support import first_moves

BLOCK_PLIES = BLOCK_BYTES // KEY_BYTES
LINEAR_GROWTH = 12
"""For ten times the plies, with a fifth to spare. Quadratic growth would make it 100."""


def endless_go(plies):
    """Two players who never pass by choice, and take back some moves rather than end the game."""
    position, chance = games.load("go13").start(), random.Random(0)
    while position.ply < plies or position.outcome():
        moves = position.legal_moves()
        position = (
            position.play(chance.choice(moves[:-1] or moves)) if moves else position.trail()[-50]
        )
    return position


def with_bytes_held(play, plies):
    play(2)
    tracemalloc.start()
    try:
        return play(plies), tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_memory_is_linear_even_for_players_who_look_ahead():
    play = partial(first_moves, games.load("puzzle15"), looks_ahead=True)
    (_, short), (_, long) = (with_bytes_held(play, each * BLOCK_PLIES) for each in (2, 20))
    assert long <= LINEAR_GROWTH * short


@pytest.mark.slow
def test_a_hundred_thousand_plies_of_go_take_linear_memory_and_can_be_searched():
    (_, short), (position, long) = (with_bytes_held(endless_go, each) for each in (10**4, 10**5))
    assert long <= LINEAR_GROWTH * short
    assert len({str(each)[:-2] for each in position.trail()}) == 1 + sum(
        move != "pass" for move in position.history
    )
    for spec in ("minimax", "alphabeta", "mcts"):
        line = bots.load(spec).choose(position, bots.Limits(nodes=2000)).line
        assert position.play_all(line).ply == position.ply + len(line)
    assert pickle.loads(pickle.dumps(position)).legal_moves() == position.legal_moves()


@pytest.mark.parametrize("plies", [20_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_a_long_game_has_its_history_and_pickles(plies):
    position = first_moves(games.load("puzzle15"), plies)
    trail, twin = position.trail(), pickle.loads(pickle.dumps(position))
    assert [each.ply for each in trail] == list(range(plies + 1))
    assert position.past.tolist() == twin.past.tolist() == [each.key for each in trail[:-1]]
    assert twin.history == position.history == tuple(each.last_move for each in trail[1:])


def test_no_board_ever_comes_back_in_go():
    seen, longest_ban = {}, 0
    for position in first_moves(games.load("go5"), 1600).trail():
        seen.setdefault(str(position)[:-2], position.ply)
        fresh = position.game.parse(str(position))
        boards = {move: str(fresh.play(move))[:-2] for move in fresh.legal_moves()[:-1]}
        allowed = [move for move, board in boards.items() if board not in seen]
        assert position.legal_moves() == [*allowed, "pass"]
        ages = [position.ply - seen[board] for board in boards.values() if board in seen]
        longest_ban = max([longest_ban, *ages])
    assert longest_ban > 2 * BLOCK_PLIES


def test_a_repetition_is_seen_across_blocks_and_play_beyond_a_draw_pickles():
    position, shuffle = games.load("chess").start(), ["g1f3", "g8f6", "f3g1", "f6g8"]
    for move in [*shuffle * (BLOCK_PLIES // 4 - 2), "e2e3", "e7e6", *shuffle]:
        position = position.play_on().play(move)
    assert position.outcome() is None and BLOCK_PLIES - 4 < position.ply < BLOCK_PLIES
    twin = pickle.loads(pickle.dumps(position))
    assert twin.play_all(shuffle).outcome().reason == "threefold repetition"
