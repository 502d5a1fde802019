"""The transposition table: what earlier searches found out about each position.

An entry is two words: the packed facts, and the key xor those facts. Threads share the table
without locks, because an entry that two of them wrote at once matches no key.
"""

import numpy as np

from engines.scores import WIDEST_MARGIN
from engines.walk import CACHE_LINE, aligned_zeros, estimate, key_at
from games.compiler import Array, Bits, Move, Struct, inline
from games.compiler.intrinsics import prefetch
from games.rules import Rules

LOWER_BOUND, UPPER_BOUND, EXACT = 1, 2, 3
PROVEN_DEPTH = 255
"""The depth of an entry whose score rests on no estimate."""
NOT_FOUND = 0

WORDS_PER_BUCKET = 4
WORDS_PER_PAGE = 512
AGES = 64
# From the lowest bit: the bound (2 bits), age (6), depth (8), score (16) and move (32).
AGE_SHIFT, DEPTH_SHIFT, SCORE_SHIFT, MOVE_SHIFT = 2, 8, 16, 32

EVALUATIONS_KEPT = 2**13


def new_table(megabytes: float) -> Array:
    """Allocate an empty table whose buckets do not straddle cache lines."""
    words = max(int(megabytes * 2**20) // CACHE_LINE, 1) * CACHE_LINE // 8
    memory = aligned_zeros(words, np.int64)
    memory[::WORDS_PER_PAGE] = 0  # Has the system supply the pages now, before any clock starts.
    return memory


@inline
def bound_of(entry: int) -> int:
    return entry & EXACT


@inline
def depth_of(entry: int) -> int:
    return entry >> DEPTH_SHIFT & PROVEN_DEPTH


@inline
def move_of(entry: int) -> Move:
    return entry >> MOVE_SHIFT


@inline
def score_of(entry: int, ply: int) -> int:
    return further(int(np.int16(entry >> SCORE_SHIFT)), ply)


@inline
def further(score: int, plies: int) -> int:
    """Move a win or loss further away. Entries count from their own position, not the root."""
    if abs(score) <= WIDEST_MARGIN:
        return score
    return score - plies if score > 0 else score + plies


@inline
def _bucket(table: Array, key: Bits) -> Bits:
    buckets = np.uint64(len(table)) // np.uint64(WORDS_PER_BUCKET)
    return ((key >> np.uint64(32)) * buckets >> np.uint64(32)) * np.uint64(WORDS_PER_BUCKET)


@inline
def expect(table: Array, key: Bits) -> None:
    """Start loading a position's bucket, which is seldom in the processor's cache."""
    prefetch(table, _bucket(table, key))


@inline
def _entry_for(table: Array, index: Bits, key: Bits) -> int:
    entry = table[index]
    return entry if table[index + np.uint64(1)] ^ entry == np.int64(key) else NOT_FOUND


@inline
def probe(table: Array, key: Bits) -> int:
    """Return the position's entry, or `NOT_FOUND`."""
    index = _bucket(table, key)
    return _entry_for(table, index + np.uint64(2), key) or _entry_for(table, index, key)


@inline
def store(
    table: Array, key: Bits, age: int, depth: int, bound: int, score: int, move: Move
) -> None:
    """Keep a bucket's deepest entry of this search in its first place, and the latest beside."""
    index = _bucket(table, key)
    kept = table[index]
    if kept >> AGE_SHIFT & AGES - 1 == age and depth_of(kept) > depth:
        index += np.uint64(2)
    elif _entry_for(table, index + np.uint64(2), key):
        table[index + np.uint64(2)] = NOT_FOUND
    entry = move << MOVE_SHIFT | (score & 0xFFFF) << SCORE_SHIFT
    entry |= depth << DEPTH_SHIFT | age << AGE_SHIFT | bound
    table[index] = entry
    table[index + np.uint64(1)] = entry ^ np.int64(key)


@inline
def evaluation(rules: Rules, walk: Struct, ply: int) -> int:
    """Evaluate a position, unless that was done lately.

    Most evaluated positions never reach the table, so each thread keeps a small list of its own
    that fits the processor's cache. A word of it is a key with the score as its low 16 bits.
    """
    if not walk.use.eval_cache:
        return estimate(rules, walk, ply)
    key = np.int64(key_at(walk, ply))
    index = key & EVALUATIONS_KEPT - 1
    if (walk.evaluations[index] ^ key) >> 16:
        walk.evaluations[index] = key & ~0xFFFF | estimate(rules, walk, ply) & 0xFFFF
    return int(np.int16(walk.evaluations[index]))
