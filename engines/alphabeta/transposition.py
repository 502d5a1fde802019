"""The transposition table: what earlier searches found out about each position.

An entry is two words: the packed facts, and the key xor those facts. Threads share the table
without locks (lockless hashing), because an entry that two of them wrote at once matches no key.
"""

import math

import numpy as np

from engines.alphabeta.proof import PROVEN_DEPTH
from engines.alphabeta.state import SearchState, StackEntry
from engines.evaluation.callback import has_function
from engines.memory import CACHE_LINE, aligned_zeros
from engines.scores import DECIDED, TOO_WIDE, WIDEST_MARGIN, narrowed, widened
from games.compiler import Array, Bits, Move, inline
from games.compiler.casts import int64
from games.compiler.intrinsics import prefetch, seldom
from games.compiler.spans import items
from games.rules import MAX_EVALUATION, NO_MOVE, bounded

LOWER_BOUND, UPPER_BOUND, EXACT = 1, 2, 3
WAS_PV = 1 << 7
"""A flag to store beside the bound, for a position that has been on the principal variation."""
NOT_FOUND = 0

WORDS_PER_BUCKET = 4
WORDS_PER_PAGE = 512
WORDS_A_SECOND, FEWEST_WORDS = 5_000_000, 2**16
"""About what one thread stores in a second, with as much again to spare."""
AGES = 32
# From the lowest bit: the bound (2 bits), age (5), `WAS_PV`, depth (8), score (16) and move (32).
AGE_SHIFT, DEPTH_SHIFT, SCORE_SHIFT, MOVE_SHIFT = 2, 8, 16, 32


def new_table(megabytes: float) -> Array:
    """Allocate an empty table whose buckets do not straddle cache lines."""
    words = max(int(megabytes * 2**20) // CACHE_LINE, 1) * CACHE_LINE // 8
    memory = aligned_zeros(words, np.int64)
    memory[::WORDS_PER_PAGE] = 0  # Has the system supply the pages now, before any clock starts.
    return memory


def words_needed(seconds: float) -> int:
    """Say how much of a table a search of this length can fill. The size doubles in steps."""
    return 1 << math.ceil(math.log2(min(max(seconds * WORDS_A_SECOND, FEWEST_WORDS), 2**62)))


@inline
def bound_of(entry: int) -> int:
    return entry & EXACT


@inline
def depth_of(entry: int) -> int:
    return entry >> DEPTH_SHIFT & 0xFF


@inline
def move_of(entry: int) -> Move:
    return entry >> MOVE_SHIFT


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
def prefetch_entry(thread: SearchState, key: Bits) -> None:
    """Start loading a position's bucket, which is seldom in the processor's cache."""
    table = items(thread.table, np.int64)
    prefetch(table, _bucket(table, key))


@inline
def _entry_for(table: Array, index: Bits, key: Bits) -> int:
    entry = table[index]
    return entry if table[index + np.uint64(1)] ^ entry == np.int64(key) else NOT_FOUND


@inline
def probe(thread: SearchState, key: Bits, ply: int) -> tuple[int, int]:
    """Return the position's entry, or `NOT_FOUND`, and its score as seen from the root."""
    table = items(thread.table, np.int64)
    index = _bucket(table, key)
    latest = _entry_for(table, index + np.uint64(2), key)
    entry = latest or _entry_for(table, index, key)
    score = int64(np.int16(entry >> SCORE_SHIFT))
    if not seldom(abs(score) > MAX_EVALUATION):
        return entry, score
    if score != TOO_WIDE:
        return entry, further(widened(score), ply)
    score = _entry_for(
        items(thread.wide_scores, np.int64),
        index + np.uint64(2 * (latest != 0)),
        key ^ np.uint64(entry),
    )
    return entry if score else NOT_FOUND, score


@inline
def store(thread: SearchState, key: Bits, depth: int, bound: int, score: int, move: Move) -> None:
    """Two-tier replacement: a bucket keeps this search's deepest entry, and the latest beside."""
    table, narrow = items(thread.table, np.int64), narrowed(score)
    if seldom(narrow == TOO_WIDE) and not has_function(thread.evaluator):
        narrow = bounded(score)  # A pruning margin has carried a bound past every evaluation.
    index, age = _bucket(table, key), thread.age
    kept = table[index]
    if kept >> AGE_SHIFT & AGES - 1 == age and depth_of(kept) > depth:
        index += np.uint64(2)
    elif _entry_for(table, index + np.uint64(2), key):
        table[index + np.uint64(2)] = NOT_FOUND
    entry = move << MOVE_SHIFT | (narrow & 0xFFFF) << SCORE_SHIFT
    entry |= depth << DEPTH_SHIFT | age << AGE_SHIFT | bound
    table[index] = entry
    table[index + np.uint64(1)] = entry ^ np.int64(key)
    if seldom(narrow == TOO_WIDE):
        wide_scores = items(thread.wide_scores, np.int64)
        wide_scores[index] = score
        wide_scores[index + np.uint64(1)] = score ^ np.int64(key ^ np.uint64(entry))


@inline
def cuts_off(
    thread: SearchState, node: StackEntry, entry: int, score: int, depth: int, alpha: int, beta: int
) -> bool:
    """Say whether an entry is deep enough, and has the right bound, to stand in for a search."""
    if node.is_pv_node or not thread.use.table_scores or depth_of(entry) < depth:
        return False
    needed = LOWER_BOUND if score >= beta else UPPER_BOUND if score <= alpha else EXACT
    if bound_of(entry) & needed != needed:
        return False
    thread.estimates += depth_of(entry) != PROVEN_DEPTH
    return True


@inline
def best_estimate(thread: SearchState, node: StackEntry, entry: int, score: int) -> int:
    """Return the static evaluation, or an entry's score that shows it to be too low or high."""
    needed = LOWER_BOUND if score > node.static_evaluation else UPPER_BOUND
    is_better = thread.use.table_scores and bound_of(entry) & needed and abs(score) < DECIDED
    return score if is_better else node.static_evaluation


@inline
def lead_over(thread: SearchState, node: StackEntry, entry: int, score: int, beta: int) -> int:
    """Return how far the `best_estimate` is above beta."""
    evaluation = best_estimate(thread, node, entry, score)
    # A user's scores can be compared, but not subtracted.
    return -int(evaluation < beta) if has_function(thread.evaluator) else evaluation - beta


@inline
def hash_move(thread: SearchState, entry: int, ply: int) -> Move:
    """Return the move to try first, or `NO_MOVE`."""
    if not thread.use.hash_move:
        return NO_MOVE
    return thread.root_hash_move if ply == 0 else move_of(entry) if entry else NO_MOVE
