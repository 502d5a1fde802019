"""The solver's transposition table. Entries hold whole boards, so no clash can spoil a proof."""

import numpy as np

from games.bits import ONE
from games.chance import STEP
from games.compiler import Array, Bits, Struct, inline, struct
from games.compiler.intrinsics import popcount
from games.othello.endgame.last_cells import WORST
from games.rules import NO_MOVE

ENTRY = struct(
    mover=np.uint64,
    waiter=np.uint64,
    lower=np.int8,
    upper=np.int8,
    move=np.int8,
    empties=np.uint8,
    level=np.uint8,
)
"""Bounds on the mover's margin, and the move that reaches the lower one.

`level` says how selective the search was that found them: the higher, the surer."""
MOST_INDEX_BITS = 21
INDEX_SHIFT = np.uint64(64 - MOST_INDEX_BITS)

NEAR_EMPTIES, NEAR_SLOTS = 9, 2**14
"""Positions this near the end recur soon or never. They keep to the first slots, which therefore
stay in the processor's cache: fetching any other takes longer than searching such a position."""
MIXER = np.uint64(0xD1B54A32D192ED03)
HALF_WORD = np.uint64(32)


def new_table(empties: int) -> Array:
    """Return an empty table that suits an endgame of this size: at most 49 MB."""
    return np.zeros(NEAR_SLOTS + (2 << min(max(empties - 4, 0), MOST_INDEX_BITS - 1)), ENTRY)


@inline
def first_slot(table: Array, mover: Bits, waiter: Bits) -> Bits:
    """Return the first of the two slots in which a position may be kept."""
    mixed = (mover ^ mover >> HALF_WORD) * STEP + (waiter ^ waiter >> HALF_WORD) * MIXER
    index = mixed >> INDEX_SHIFT
    if popcount(~(mover | waiter)) <= NEAR_EMPTIES:
        return index & np.uint64(NEAR_SLOTS - 2)
    return np.uint64(NEAR_SLOTS) + (index & np.uint64(len(table) - NEAR_SLOTS - 2))


@inline
def _holds(entry: Struct, mover: Bits, waiter: Bits) -> bool:
    return (entry.mover ^ mover | entry.waiter ^ waiter) == 0


@inline
def probe(table: Array, mover: Bits, waiter: Bits, level: int) -> tuple[int, int, int]:
    """Return the margin's lower and upper bounds, as sure as `level`, and the best move known."""
    slot = first_slot(table, mover, waiter)
    entry = table[slot + np.uint64(_holds(table[slot + ONE], mover, waiter))]
    if not _holds(entry, mover, waiter):
        return WORST, -WORST, NO_MOVE
    if entry.level < level:
        return WORST, -WORST, entry.move
    return entry.lower, entry.upper, entry.move


@inline
def store(
    table: Array, mover: Bits, waiter: Bits, level: int, lower: int, upper: int, move: int
) -> None:
    """Keep bounds, in place of the position's old ones or else of the position nearer the end."""
    slot = first_slot(table, mover, waiter)
    first, second = table[slot], table[slot + ONE]
    empties = popcount(~(mover | waiter))
    use_second = _holds(second, mover, waiter) or (
        second.empties < first.empties and not _holds(first, mover, waiter)
    )
    entry = table[slot + np.uint64(use_second)]
    entry.mover, entry.waiter, entry.empties = mover, waiter, empties
    entry.lower, entry.upper, entry.move, entry.level = lower, upper, move, level
