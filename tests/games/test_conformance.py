"""The laws of the game interface, checked on random games of every game."""

import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games.perft import Perft
from tests.support import random_game


@pytest.fixture(params=games.names())
def game(request):
    return games.load(request.param)


def sample(game, count=6):
    return [each for seed in range(count) for each in random_game(game, seed, 400).trail()]


def test_moves_are_distinct_text_and_end_with_the_game(game):
    for position in sample(game):
        moves = position.legal_moves()
        assert len(set(moves)) == len(moves) <= game.rules.max_moves
        assert (position.outcome() is None) == bool(moves)
        assert position.player == (position.origin.player + position.ply) % len(game.sides)


def test_two_player_games_end_with_a_reason(game):
    if not game.is_puzzle:
        outcome = random_game(game, 1).outcome()
        assert outcome.winner in (0, 1, None)
        assert outcome.reason
        if outcome.score is not None:
            assert outcome.winner == (None if outcome.score == 0 else int(outcome.score < 0))


def test_text_describes_the_same_board(game):
    for position in sample(game):
        parsed = game.parse(f" {position} ")
        assert str(parsed) == str(position)
        assert (parsed.board == position.board).all()
        assert parsed.player == position.player
        assert set(position.legal_moves()) <= set(parsed.legal_moves())


def test_playing_changes_nothing_that_was_handed_out(game):
    start = game.start()
    text, moves = str(start), start.legal_moves()
    start.legal_moves().clear()
    after = start.play(moves[0])
    assert (str(start), start.legal_moves(), start.history) == (text, moves, ())
    assert (after.history, after.previous, after.last_move) == ((moves[0],), start, moves[0])
    assert after != start
    with pytest.raises(ValueError, match="read-only"):
        start.board[0, 0] = start.board[0, 1]
    with pytest.raises(AttributeError):
        start.player = 1


def test_moves_are_read_in_any_case_and_as_displayed(game):
    for position in sample(game, 1)[:60]:
        for move in position.legal_moves():
            assert position.standard_move(f" {move.swapcase()} ") == move
            assert position.standard_move(game.display_move(position, move)) == move


@pytest.mark.parametrize("move", ["", "z99", "0" * 5000, "é\n", None, 3.5, ["a1"]], ids=range(7))
def test_an_illegal_move_says_why_in_one_line(game, move):
    with pytest.raises(games.InputError) as refusal:
        game.start().play(move)
    assert "\n" not in str(refusal.value)


def test_clicks_are_on_the_board_and_never_a_prefix_of_another_move(game):
    for position in sample(game, 2):
        rows, columns = position.board.shape
        routes = {game.clicks(position, move) for move in position.legal_moves()} - {()}
        for route in routes:
            assert all(0 <= row < rows and 0 <= column < columns for row, column in route)
            assert not any(route[:length] in routes for length in range(1, len(route)))


def test_positions_hash_copy_and_pickle(game):
    position = random_game(game, 2, 30)
    for twin in (copy.deepcopy(position), pickle.loads(pickle.dumps(position))):
        assert twin == position
        assert hash(twin) == hash(position)
        assert (twin.history, twin.legal_moves()) == (position.history, position.legal_moves())
    assert games.load(game.spec) == game


def test_perft_counts_what_positions_play(game):
    for position in random_game(game, 3, 40).trail()[:-3:7]:
        children = [position.play(move) for move in position.legal_moves()]
        assert Perft(position, 1).count() == len(children)
        assert Perft(position, 2).count() == sum(Perft(child, 1).count() for child in children)


@pytest.mark.parametrize("name", games.names())
@given(data=st.data())
def test_any_text_is_a_position_that_can_be_played_on_or_one_line_of_refusal(name, data):
    game = games.load(name)
    text = str(random_game(game, data.draw(st.integers(0, 9)), data.draw(st.integers(0, 40))))
    start = data.draw(st.integers(0, len(text)))
    damage = data.draw(st.text(text, max_size=4) | st.text(max_size=2))
    try:
        position = game.parse(text[:start] + damage + text[start + data.draw(st.integers(0, 4)) :])
    except games.InputError as error:
        assert "\n" not in str(error)
        return
    assert game.parse(str(position)) == position
    assert bool(position.legal_moves()) != bool(position.outcome())
    for move in position.legal_moves():
        assert position.play(move).last_move == move
