"""The endgame database, or tablebase: its layout, and looking a position up.

An entry is one byte. It says who wins with best play, and in how many plies the winner forces a
capture, a man's move or the end of the game: any of these stops the 40-move rule's count. This
is the distance to zeroing (DTZ).

Each side is described as its own player sees the board, so colour does not matter. Its pieces
are one word, men on dark cells and kings on light ones, and the word's rank among all with as
many bits numbers it (the combinatorial number system). There is a block of entries for each pair
of piece counts. Those of fewer pieces come first, so the small database begins the large one.
"""

from itertools import product
from math import comb

import numpy as np

from games.bits import NOTHING, ONE, without_lowest
from games.checkers.board import BLACK, QUIET_PLIES_TO_DRAW
from games.compiler import Array, Bits, Struct, inline, routine
from games.compiler.intrinsics import byte_swap, lowest_index, popcount, reverse_bits
from games.rules import KNOWN_WIN, UNKNOWN

VERSION = 1
SMALL_PIECES, LARGE_PIECES = 4, 5
"""One database is built in a moment, and a larger one in the background."""

DRAWN, LOST = 0, 128
"""An entry is `DRAWN`, the distance of a win, or `LOST` plus the distance of a loss."""

COUNTS = sorted(
    (counts for counts in product(range(1, LARGE_PIECES), repeat=2) if sum(counts) <= LARGE_PIECES),
    key=lambda counts: sum(counts) > SMALL_PIECES,
)
"""The blocks in order, as the mover's and the waiter's numbers of pieces."""

BINOMIALS = np.array([[comb(n, k) for n in range(65)] for k in range(LARGE_PIECES)], np.uint32)
_BLOCK_ENDS = np.cumsum([comb(64, mine) * comb(64, theirs) for mine, theirs in COUNTS])
SMALL_SIZE = int(_BLOCK_ENDS[sum(sum(counts) <= SMALL_PIECES for counts in COUNTS) - 1])
LARGE_SIZE = int(_BLOCK_ENDS[-1])
BLOCK_STARTS = np.zeros((LARGE_PIECES, LARGE_PIECES), np.uint32)
BLOCK_STARTS[tuple(zip(*COUNTS, strict=True))] = [0, *_BLOCK_ENDS[:-1]]

EVENTS_LEFT = np.array([1 + (7 - cell // 8) * ((cell // 8 + cell) % 2) for cell in range(64)])
"""For a bit of a side's word, how often that piece can yet stop the count: by each step that it
takes as a man, and by being captured. Their sum is the position's *stage*, which only falls."""

SLOWEST_WIN = (LARGE_PIECES * int(EVENTS_LEFT.max()) + 1) * QUIET_PLIES_TO_DRAW
"""The most that `exact_value` takes off a win. Each ply of best play gives at least one back."""


@inline
def _words(state: Struct) -> tuple[Bits, Bits]:
    mover = state.mover & ~state.kings | byte_swap(state.mover & state.kings)
    waiter = state.waiter & ~state.kings | byte_swap(state.waiter & state.kings)
    if state.player == BLACK:
        return mover, reverse_bits(waiter)
    return reverse_bits(mover), waiter


@inline
def _rank(word: Bits) -> Bits:
    rank, pieces = NOTHING, NOTHING
    while word:
        pieces += ONE
        rank += BINOMIALS[pieces, lowest_index(word)]
        word = without_lowest(word)
    return rank


@inline
def _stage(word: Bits) -> int:
    stage = 0
    while word:
        stage += EVENTS_LEFT[lowest_index(word)]
        word = without_lowest(word)
    return stage


@routine
def index_of(state: Struct) -> Bits:
    """Return the place of a state that the database covers."""
    mover, waiter = _words(state)
    mine, theirs = np.uint64(popcount(mover)), np.uint64(popcount(waiter))
    return BLOCK_STARTS[mine, theirs] + _rank(mover) * BINOMIALS[theirs, 64] + _rank(waiter)


@routine
def _look_up(state: Struct, tables: Array) -> int:
    if not (len(tables) and state.mover and state.waiter):
        return UNKNOWN
    entry = tables[index_of(state)]
    distance = entry % LOST
    if entry == LOST:
        return UNKNOWN  # The game is over, and the search scores that higher.
    if entry == DRAWN or state.quiet_plies + distance > QUIET_PLIES_TO_DRAW:
        return 0
    mover, waiter = _words(state)
    value = KNOWN_WIN - (_stage(mover) + _stage(waiter)) * QUIET_PLIES_TO_DRAW - distance
    return int(-value if entry > LOST else value)


@inline
def covered_pieces(tables: Array) -> int:
    return LARGE_PIECES if len(tables) == LARGE_SIZE else SMALL_PIECES


@inline
def exact_value(state: Struct, tables: Array) -> int:
    """Rate a win by its stage and then its distance, so that seeking the best one never loops."""
    if popcount(state.mover | state.waiter) > covered_pieces(tables):
        return UNKNOWN
    return _look_up(state, tables)
