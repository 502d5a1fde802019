"""The transposition table: how it packs its entries, and which it replaces."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bots
import games
from engines.alphabeta import transposition
from engines.alphabeta.proof import PROVEN_DEPTH
from engines.alphabeta.transposition import AGES, EXACT, LOWER_BOUND, NOT_FOUND, UPPER_BOUND
from engines.scores import NARROW_WIN, WIDEST_MARGIN, WIN, widened
from games.compiler import kernel, struct
from games.compiler.spans import SPAN, point_at
from games.rules import NO_MOVE

WORDS = np.zeros((2, 1024), np.int64)


@kernel
def _store(table, key, depth, bound, score, move):
    transposition.store(table, key, depth, bound, score, move)


@kernel
def _probe(table, key, ply):
    entry, score = transposition.probe(table, key, ply)
    facts = transposition.depth_of(entry), transposition.bound_of(entry)
    return entry, (*facts, score, transposition.move_of(entry))


def new_table():
    """Return as much of a search's state as the table needs, in arrays that each call empties."""
    evaluator = struct(python_address=np.int64)
    thread = np.zeros(1, struct(table=SPAN, wide_scores=SPAN, age=np.int64, evaluator=evaluator))[0]
    thread.evaluator.python_address = 1  # Only a user's function has scores that are wide.
    WORDS[:] = 0
    point_at(thread.table, WORDS[0])
    point_at(thread.wide_scores, WORDS[1])
    return thread


def store(table, key, *, age=0, depth=1, bound=EXACT, score=0, move=1):
    table.age = age
    _store(table, np.uint64(key), depth, bound, score, move)


def probe(table, key, ply=0):
    """Return the depth, bound, score and move, or None."""
    entry, facts = _probe(table, np.uint64(key), ply)
    return None if entry == NOT_FOUND else facts


def depths(table, *keys):
    return [found and found[0] for found in (probe(table, key) for key in keys)]


@pytest.fixture
def table():
    """The high half of a key chooses its bucket, so all small keys share the first."""
    return new_table()


@settings(deadline=None)
@given(
    key=st.integers(0, 2**64 - 1),
    age=st.integers(0, AGES - 1),
    depth=st.integers(0, PROVEN_DEPTH),
    bound=st.sampled_from([LOWER_BOUND, UPPER_BOUND, EXACT]),
    score=st.integers(-WIN, WIN) | st.integers(-NARROW_WIN, NARROW_WIN).map(widened),
    move=st.integers(NO_MOVE, 2**31 - 1),
    flipped_bit=st.integers(0, 63),
)
def test_an_entry_comes_back_whole_and_only_for_its_own_key(
    key, age, depth, bound, score, move, flipped_bit
):
    table = new_table()
    store(table, key, age=age, depth=depth, bound=bound, score=score, move=move)
    assert probe(table, key) == (depth, bound, score, move)
    assert probe(table, key ^ 1 << flipped_bit) is None


def test_the_deepest_entry_stays_and_the_latest_is_kept_beside_it(table):
    store(table, 1, depth=9)
    store(table, 2, depth=3)
    store(table, 3, depth=2)
    assert depths(table, 1, 2, 3) == [9, None, 2]
    store(table, 4, depth=9)
    assert depths(table, 1, 3, 4) == [None, 2, 9]


def test_a_deep_entry_of_an_earlier_search_gives_way(table):
    store(table, 1, age=5, depth=9)
    store(table, 2, age=6, depth=1)
    assert depths(table, 1, 2) == [None, 1]


def test_the_latest_entry_for_a_position_is_the_one_found(table):
    store(table, 1, depth=9)
    store(table, 1, depth=4)
    assert depths(table, 1) == [4]
    store(table, 1, depth=10)
    assert depths(table, 1) == [10]


def test_an_entry_that_two_threads_wrote_at_once_is_not_found(table):
    store(table, 1, score=10)
    first_word = WORDS[0, 0]
    store(table, 2, score=20)
    WORDS[0, 0] = first_word
    assert depths(table, 1, 2) == [None, None]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_mate_is_counted_from_the_root_that_meets_it_and_a_margin_is_not(table, sign):
    mate_at_ply_seven = sign * (WIN - 7)
    store(table, 1, score=transposition.further(mate_at_ply_seven, -4))
    assert probe(table, 1, ply=2)[2] == sign * (WIN - 5)
    store(table, 1, score=sign * WIDEST_MARGIN)
    assert probe(table, 1, ply=2)[2] == sign * WIDEST_MARGIN


def test_a_short_search_keeps_to_the_start_of_the_table_and_never_shrinks_it():
    bot, start = bots.load("alphabeta(memory=16)"), games.load("checkers").start()
    megabytes = []
    for limits in ({"seconds": 0.001}, {"seconds": 0.04}, {"seconds": 0.001}, {"depth": 2}):
        bot.choose(start, bots.Limits(**limits))
        megabytes.append(8 * bot.engine.thread.table["length"] / 2**20)
    assert megabytes == [0.5, 2, 2, 16]
