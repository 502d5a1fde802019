"""Positions stay small, and right, however long the game."""

import pickle
import tracemalloc

import pytest

import games
from games.position import BLOCK_BYTES, KEY_BYTES
from tests.support import first_moves

BLOCK_PLIES = BLOCK_BYTES // KEY_BYTES


def bytes_held(name, plies, **options):
    first_moves(games.load(name), 2)
    tracemalloc.start()
    try:
        position = first_moves(games.load(name), plies, **options)
        assert position.ply == plies
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "plies", "looks_ahead"),
    [
        ("puzzle15", 2 * BLOCK_PLIES, True),
        pytest.param("go13", 10_000, False, marks=pytest.mark.slow),
    ],
)
def test_ten_times_the_plies_take_about_ten_times_the_memory(name, plies, looks_ahead):
    short, long = (bytes_held(name, each, looks_ahead=looks_ahead) for each in (plies, 10 * plies))
    assert long <= 12 * short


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
