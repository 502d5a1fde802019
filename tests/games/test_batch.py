"""A batch plays exactly the games that `Position` does."""

import copy
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import games
from games.compiler import inline
from games.tictactoe.game import TicTacToe
from tests.learning.support import encoded

KNIGHTS_OUT_AND_BACK = ["g1f3", "g8f6", "f3g1", "f6g8"]


def reward_of(position):
    """Return the reward for the move that led to a position."""
    outcome = position.outcome()
    if outcome is None or outcome.winner is None:
        return 0
    return 1 if outcome.winner == position.previous.player else -1


def assert_shows(batch, positions):
    encoding = batch.game.encoding
    assert batch.players.tolist() == [each.player for each in positions]
    for number, position in enumerate(positions):
        moves = batch.legal_moves(number)
        assert [*moves.values()] == position.legal_moves()
        assert np.flatnonzero(batch.legal_mask[number]).tolist() == sorted(moves)
        words, actions, _ = encoded(position)
        assert {*actions} == {action for action in moves if action < encoding.actions}
        assert (batch.observations[number] == encoding.unpack(words)).all()


@pytest.mark.parametrize("name", [*games.names(), "go(size=2)", "go(size=3, komi=0)"])
def test_random_games_agree_with_positions(name):
    game = games.load(name)
    starts = [game.shuffle(seed, 2) for seed in range(9)] if game.is_puzzle else None
    batch = game.batch(4, seed=1, starts=starts)
    positions, endings = [batch.position(number) for number in range(4)], 0
    while endings < 6:
        assert_shows(batch, positions)
        actions = batch.random_actions()
        moves = batch.to_moves(actions)
        assert (batch.to_actions(moves) == actions).all()
        rewards, finished = batch.step(actions)
        for number, move in enumerate(moves):
            after = positions[number] = positions[number].play(move)
            is_cut_short = game.is_puzzle and after.ply == 1000
            assert rewards[number] == reward_of(after)
            assert finished[number] == (bool(after.outcome()) or is_cut_short)
            if finished[number]:
                positions[number], endings = batch.position(number), endings + 1
                assert positions[number] in (starts or map(game.parse, game.start_texts))
    assert [batch.position(each).history for each in range(4)] == [p.history for p in positions]


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("chess", "1n1n1n1n/P1P1P1P1/8/8/8/8/8/K6k w - - 0 1", 4 * (4 + 7) + 3),
        ("chess", "K6k/8/8/8/8/8/1p6/R1R5 b - - 0 1", 4 * 3 + 3),
        ("checkers", "B:W6,7,14,15,22,23:BK2", 6),
    ],
)
def test_moves_that_share_a_number_have_distinct_actions(name, text, count):
    start = games.load(name).parse(text)
    assert len({*encoded(start)[1]}) < len(start.legal_moves()) == count
    batch = start.game.batch(count, starts=[start], restarts=False)
    batch.step(np.flatnonzero(batch.legal_mask[0]))
    played = [batch.position(number).last_move for number in range(count)]
    assert sorted(played) == sorted(start.legal_moves())


def test_a_queen_keeps_the_plain_action_and_moves_are_read_loosely():
    batch = games.load("chess").batch(4, starts=["7k/P7/8/8/8/8/8/K7 w - - 0 1"])
    queen, *others = batch.to_actions(["a8=Q+", "A7A8R", "a8=B", "a7a8n"]).tolist()
    assert queen < 4096 and others == [4097, 4098, 4099]


@pytest.mark.parametrize("played_before", [0, 5])
def test_a_third_repetition_draws_with_the_start_s_own_past_counted(played_before):
    game, moves = games.load("chess"), KNIGHTS_OUT_AND_BACK * 2
    batch = game.batch(1, starts=[game.start().play_all(moves[:played_before])])
    for _ in range(2):
        steps = [batch.step(batch.to_actions([move])) for move in moves[played_before:]]
        assert [bool(finished[0]) for _, finished in steps] == [False] * (7 - played_before) + [
            True
        ]
        assert steps[-1][0] == 0 and not batch.truncated[0]


def test_superko_forbids_what_the_board_alone_allows():
    game, forbidden = games.load("go(size=2)"), 0
    batch = game.batch(32, seed=1)
    for _ in range(30):
        batch.step(batch.random_actions())
        for number in range(32):
            position = batch.position(number)
            assert [*batch.legal_moves(number).values()] == position.legal_moves()
            forbidden += len(game.parse(str(position)).legal_moves()) > len(position.legal_moves())
    assert forbidden


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ([0, 4], r"illegal action 4 in game 1: the mask forbids it in '....X....'"),
        ([0, 10], "illegal action 10 in game 1: actions run from 0 to 9"),
        ([-1, 0], "illegal action -1 in game 0"),
        ([2**32, 0], "illegal action 4294967296 in game 0"),
        (np.array([0, 2**64 - 1], np.uint64), "illegal action 18446744073709551615"),
        ([0], "give 2 actions"),
        (0, "give 2 actions"),
        ([[0], [1]], "give 2 actions"),
        ([[0], 1], "whole numbers"),
        ([0.0, 1.0], "whole numbers, not float64"),
        ([True, False], "whole numbers, not bool"),
        (["a1", "a2"], "to_actions"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(actions, reason):
    batch = games.load("tictactoe").batch(2)
    batch.step([4, 4])
    batch.legal_mask[:] = True
    with pytest.raises(games.InputError, match=reason) as refusal:
        batch.step(actions)
    assert "\n" not in str(refusal.value)
    batch.step(np.array([0, 9, 8, 9], np.uint8)[::2])
    assert [batch.position(number).history for number in (0, 1)] == [("b2", "a3"), ("b2", "c1")]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"size": 0}, "size must be a whole number from 1, not 0"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"seed": "one"}, "seed must be a whole number"),
        ({"max_plies": 0}, "max_plies must be"),
        ({"starts": []}, "at least one position"),
        ({"starts": ["XXXOO...."]}, "three in a row"),
        ({"starts": [3]}, "3 is no position of tictactoe"),
    ],
)
def test_bad_options_are_refused(options, reason):
    with pytest.raises(games.InputError, match=reason):
        games.load("tictactoe").batch(**{"size": 1} | options)


def test_without_restarts_a_game_stays_as_it_ended():
    batch = games.load("tictactoe").batch(2, starts=["XX.OO...."], max_plies=2, restarts=False)
    steps = [(*batch.step(actions), batch.truncated) for actions in ([2, 8], [-1, 7], [0, 0])]
    assert np.array(steps).tolist() == [
        [[1, 0], [True, False], [False, False]],
        [[0, 0], [True, True], [False, True]],
        [[0, 0], [True, True], [False, False]],
    ]
    assert not batch.legal_mask.any() and str(batch.position(0)) == "XXXOO...."
    batch.reset()
    assert batch.legal_mask.sum() == 10


def test_a_seed_fixes_everything_and_copies_go_their_own_way():
    def play(batch):
        seen = []
        for _ in range(40):
            seen.append(batch.observations)
            batch.step(batch.random_actions())
        return np.array(seen)

    game = games.load("puzzle8")
    batch = game.batch(8, seed=1, max_plies=9)
    twins = copy.deepcopy(batch), pickle.loads(pickle.dumps(batch)), game.batch(8, 1, max_plies=9)
    seen = play(batch)
    assert len(np.unique(seen[0], axis=0)) > 1 and (seen[0] != seen[1]).any()
    assert all((play(twin) == seen).all() for twin in twins)
    assert (play(game.batch(8, seed=2, max_plies=9)) != seen).any()


@pytest.mark.parametrize("goal", ["1 2 3 4 5 6 7 8 0", "0 1 2 3 4 5 6 7 8"])
def test_a_puzzle_has_a_plane_for_each_tile_and_an_action_for_each_cell(goal):
    game = games.load("puzzle8").with_goal(goal)
    start = game.shuffle(random.Random(1).getrandbits(9))
    batch = game.batch(1, starts=[start])
    assert (batch.observations[0] == [start.board == int(tile) for tile in goal.split()]).all()
    assert all(start.board.flat[cell] == int(tile) for cell, tile in batch.legal_moves(0).items())


@inline
def one_action(state, move):
    return 0


@inline
def far_action(state, move):
    return 1_000_000 * (state.player == 1)


def variant(name, **changes):
    encoding = replace(TicTacToe.encoding, **changes) if changes else None
    return type(name, (TicTacToe,), {"name": name, "encoding": encoding})()


def test_a_plug_in_s_actions_may_collide_but_not_overrun():
    batch = variant("crowded", action=one_action).batch(1)
    assert sorted(batch.legal_moves(0)) == [0, *range(10, 18)]
    with pytest.raises(games.InputError, match="gives an action outside 0 to 11"):
        variant("cramped", action=one_action, spare_actions=2).batch(1)
    batch = variant("wild", action=far_action).batch(1)
    with pytest.raises(games.InputError, match="gives an action outside 0 to 17"):
        batch.step([0])
    with pytest.raises(games.InputError, match="has no encoding"):
        variant("bare").batch(1)
