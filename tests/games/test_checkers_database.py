import random
from itertools import combinations

import numpy as np
import pytest

import bots
import games
from games.checkers.board import DARK, STATE
from games.checkers.database import DRAWN, LARGE_SIZE, LOST, exact_value, index_of
from games.checkers.moves import MAX_MOVES, legal_moves, play
from games.checkers.retrograde import build_small_database, solve_slices
from games.checkers.solver import LARGE_DATABASE
from games.compiler import inline, kernel
from games.compiler.intrinsics import byte_swap, copy_struct, popcount
from games.plumbing.activity import Activity
from games.rules import MAX_EVALUATION, UNKNOWN

GAME = games.load("checkers")
LONGEST_WINS = {"B:WK7,29:BK4,K31": 37, "B:W4,K8:BK25,K29": 51}
"""The most plies that a conversion takes, in play and with a man stuck on its crowning row."""
BOTS = {
    "by solver": ("alphabeta", bots.Limits(nodes=200)),
    "by search": ("alphabeta", bots.Limits(depth=3)),
}


@kernel
def probe(state, tables):
    return exact_value(state, tables)


def value(position):
    return probe(position.state, GAME.solver.database())


def solve(position):
    return GAME.solver.solve(position, np.zeros(1, np.int64), 1)


def random_ending(chance):
    squares = chance.sample(range(5, 29) if chance.random() < 0.5 else range(1, 33), 4)
    pieces = [chance.choice(["", "K"]) + str(square) for square in squares]
    white, black = pieces[: (split := chance.choice([1, 2, 2, 2, 3]))], pieces[split:]
    return GAME.parse(f"{chance.choice('BW')}:W{','.join(white)}:B{','.join(black)}")


@inline
def expected_entry(state, child, moves, entries):
    """Derive an entry from those of the children, by the definition alone."""
    quickest_win, slowest_loss, can_draw = 255, 0, False
    for move in moves[: legal_moves(state, entries[:0], moves)]:
        copy_struct(child, state)
        play(child, move)
        entry = entries[index_of(child)] if child.mover else LOST
        distance = entry % LOST + 1 if child.quiet_plies else 1
        if entry >= LOST:
            quickest_win = min(quickest_win, distance)
        elif entry == DRAWN:
            can_draw = True
        else:
            slowest_loss = max(slowest_loss, distance)
    return quickest_win if quickest_win < 255 else DRAWN if can_draw else LOST + slowest_loss


@kernel
def audit(movers, waiters, player, states, moves, entries, visits):
    """Count the wrong entries among these sides' pieces, with kings on the light cells."""
    state, wrong = states[0], 0
    for mover in movers:
        for waiter in waiters:
            state.mover = (mover | byte_swap(mover)) & DARK
            state.waiter = (waiter | byte_swap(waiter)) & DARK
            state.kings, state.player = byte_swap(mover | waiter) & DARK, player
            if popcount(state.mover | state.waiter) == popcount(mover) + popcount(waiter):
                visits[index_of(state)] += 1
                wrong += entries[index_of(state)] != expected_entry(
                    state, states[1], moves, entries
                )
    return wrong


def check_consistency(counts, entries):
    visits = np.zeros(len(entries), np.uint8)
    scratch = np.zeros(2, STATE), np.zeros(MAX_MOVES, np.int32)
    for pair in counts:
        sides = [(1 << np.array(list(combinations(range(64), n)), np.uint64)).sum(1) for n in pair]
        for player in (0, 1):
            assert audit(*sides, player, *scratch, entries, visits) == 0
    # Each entry serves one position and its twin with the colours swapped.
    assert set(np.unique(visits)) == {0, 2}
    return np.count_nonzero(visits)


def test_every_entry_of_up_to_three_pieces_follows_from_its_children():
    positions = check_consistency([(1, 1), (1, 2), (2, 1)], GAME.solver.database())
    assert positions == 64 * 62 + 64 * 62 * 60


@pytest.mark.slow
def test_every_entry_of_four_pieces_follows_from_its_children():
    """Distances that fall by one to a real conversion are a proof: no win can go in a circle."""
    activity = Activity("building")
    entries = build_small_database(activity)
    assert activity.fraction == 1
    assert (entries == GAME.solver.database()).all()
    positions = check_consistency([(1, 3), (2, 2), (3, 1)], entries)
    assert positions == 64 * 62 * 60 * 58 * 7 // 12


@pytest.mark.slow
def test_every_entry_of_five_pieces_follows_from_its_children_and_wins_games(monkeypatch):
    entries, small = np.zeros(LARGE_SIZE, np.uint8), GAME.solver.database()
    assert sum(solve_slices(entries, 0)) == LARGE_SIZE
    assert (entries[: len(small)] == small).all()
    positions = check_consistency([(1, 4), (2, 3), (3, 2), (4, 1)], entries)
    assert positions == 64 * 62 * 60 * 58 * 56 // 4
    monkeypatch.setattr(LARGE_DATABASE, "if_ready", lambda: entries)
    three_kings_against_two = GAME.parse("B:WK28,K32:BK1,K5,K6")
    choice = bots.load("alphabeta").choose(three_kings_against_two, bots.Limits(seconds=1))
    assert choice.exact == 1
    assert three_kings_against_two.play_all(choice.line).outcome().winner == 0


def test_only_a_search_that_need_not_repeat_uses_the_large_database(monkeypatch):
    """A database that calls every position drawn shows where it is believed."""
    monkeypatch.setattr(LARGE_DATABASE, "if_ready", lambda: np.zeros(LARGE_SIZE, np.uint8))
    bot, position = bots.load("alphabeta"), GAME.parse("B:WK32:BK1,K5,K6,K2")
    assert bot.choose(position, bots.Limits(seconds=1)).exact == 0
    for limits in (bots.Limits(nodes=1000), bots.Limits(depth=4)):
        assert bots.load("alphabeta").choose(position, limits).value > 0.5


@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("B:WK32:BK1", 0),  # Two double corners
        ("B:WK32:BK1,K5", 1),  # Two kings pry one out of its corner
        ("W:WK32:BK1,K5", -1),
        ("B:WK28,K32:BK1,K5", 0),
        ("B:W32:B28", -1),
    ],
)
def test_textbook_endings(fen, result):
    assert solve(GAME.parse(fen)).value == result


def test_the_small_database_covers_only_four_pieces():
    position = GAME.parse("B:WK28,K32:BK1,K5,K6")
    assert value(position) == UNKNOWN
    assert not GAME.solver.can_solve(position, 1)
    assert solve(position).value is None
    assert solve(GAME.parse("B:W:B1")).value is None


def with_count(fen, quiet_plies):
    state = GAME.parse(fen).state
    state.quiet_plies = quiet_plies
    return GAME.stepper.first_position(state)


@pytest.mark.parametrize(("fen", "distance"), LONGEST_WINS.items())
def test_a_win_that_the_count_would_overtake_is_a_draw(fen, distance):
    assert value(with_count(fen, 80 - distance)) > MAX_EVALUATION
    assert value(with_count(fen, 81 - distance)) == 0
    assert (GAME.solver.database() % LOST).max() == 52


def test_nothing_is_claimed_once_a_position_has_come_twice():
    there_and_back = ["1-6", "32-28", "6-1", "28-32"]
    position = GAME.parse("B:WK32:BK1,K5").play_all(there_and_back)
    assert GAME.solver.can_solve(position, 1)
    assert not GAME.solver.can_solve(position.play("1-6"), 1)


def test_solutions_end_as_they_claim():
    chance = random.Random(1)
    for position in (random_ending(chance) for _ in range(150)):
        solution = solve(position)
        end = position.play_all(solution.moves)
        if solution.value:
            assert end.outcome().winner == position.player ^ (solution.value < 0)
        else:
            assert value(end) == 0


def play_out(position, spec, limits):
    """Return who wins when the mover is the bot, and the other side resists for longest."""
    bot, attacker = bots.load(spec), position.player
    while position.outcome() is None:
        if position.player == attacker:
            position = position.play(bot.choose(position, limits).move)
        else:
            position = position.play(solve(position).moves[0])
    return position.outcome().winner


def won_endings(count):
    chance = random.Random(2)
    endings = iter(lambda: random_ending(chance), None)
    wins = (each for each in endings if value(each) > 0)
    return [next(wins) for _ in range(count)]


@pytest.mark.parametrize("way", BOTS)
@pytest.mark.parametrize("count", [10, pytest.param(300, marks=pytest.mark.slow)])
def test_the_bot_converts_wins_against_perfect_defence(way, count):
    for position in won_endings(count):
        assert play_out(position, *BOTS[way]) == position.player, position


@pytest.mark.parametrize("way", BOTS)
@pytest.mark.parametrize(("fen", "distance"), LONGEST_WINS.items())
def test_the_bot_converts_the_longest_wins_with_no_ply_to_spare(way, fen, distance):
    assert play_out(with_count(fen, 80 - distance), *BOTS[way]) == 0
