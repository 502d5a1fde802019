"""A hand-written evaluation of checkers positions in which the mover has no jump.

Both sides are examined at once. White's pieces, turned upside down, fall on the light cells, so
one word holds Black's view of the board and White's, and in both the men move down.
"""

import numpy as np

from games.bits import NOTHING
from games.checkers import weights
from games.checkers.board import BLACK, CELL_OF, DARK, MOST_PIECES, SQUARE_OF, WHITE
from games.compiler import Array, Bits, Struct, inline
from games.compiler.intrinsics import byte_swap, popcount

MAN_VALUE, KING_VALUE = 100, 130
FULL_BOARD = 2 * MOST_PIECES
HALF = 16
"""A score holds two sums in one integer: for a full board, and this far up, for an empty one."""

NOT_LEFT_EDGE = np.uint64(0xFEFEFEFEFEFEFEFE)
NOT_RIGHT_EDGE = np.uint64(0x7F7F7F7F7F7F7F7F)
INTERIOR = np.uint64(0x007E7E7E7E7E7E00)
LAST_ROW = np.uint64(0xFF << 56)
BYTE = np.uint64(0xFF)
RUNAWAY_STEPS = 3


def _score(pair: tuple[int, int]) -> int:
    return pair[0] + (pair[1] << HALF)


def _row_pair_scores(by_square: Array) -> Array:
    """Tabulate each pair of rows. Their dark cells, laid over each other, make one byte."""
    by_cell = np.zeros(64, np.int64)
    by_cell[list(SQUARE_OF)] = by_square
    is_set = np.arange(256)[:, None] >> np.arange(8) & 1
    return by_cell.reshape(4, 2, 8).sum(axis=1) @ is_set.T


def _piece_square_tables() -> Array:
    """Tabulate where men and kings stand, by colour, kind, pair of rows and byte."""
    men, kings = ([_score(pair) for pair in kind] for kind in (weights.MAN, weights.KING))
    black = np.array([_row_pair_scores(men), _row_pair_scores(kings)])
    has = {square: np.arange(256) >> CELL_OF[square] % 8 & 1 for square in range(1, 9)}
    back_row = np.array([_score(pair) for pair in weights.BACK_ROW])
    black[0, 0] += back_row[has[1] + 2 * has[2] + 4 * has[3] + 8 * has[4]]
    black[0, 0] += _score(weights.TRIANGLE) * has[2] * has[3] * has[7]
    mirrored = [int(f"{byte:08b}"[::-1], 2) for byte in range(256)]
    return np.ascontiguousarray([black, black[:, ::-1, mirrored]], np.int32)


PIECE_SQUARE_TABLES = _piece_square_tables()
MEN, KINGS = range(2)
SAFE_MOVES = np.array(
    [_score(weights.SAFE_MOVES[min(count, len(weights.SAFE_MOVES) - 1)]) for count in range(65)],
    np.int32,
)
TRAPPED_KING = _score(weights.TRAPPED_KING)
RUNAWAY = _score(weights.RUNAWAY)
BACKED = _score(weights.BACKED)
FIRST_KING = _score(weights.FIRST_KING)
THREATENED = _score(weights.THREATENED)
TURN = _score(weights.TURN)
OPPOSITION = _score(weights.OPPOSITION)
LEAD = _score(weights.LEAD)
EVEN_ROWS = np.uint64(0x00FF00FF00FF00FF)


@inline
def _piece_square(pieces: Bits, colour: int, kind: int) -> int:
    folded = pieces | pieces >> 8
    score = 0
    for pair in range(4):
        score += PIECE_SQUARE_TABLES[colour, kind, pair, folded >> np.uint64(16 * pair) & BYTE]
    return score


@inline
def _balance(both: Bits) -> int:
    """Count Black's bits less White's."""
    return 2 * popcount(both & DARK) - popcount(both)


@inline
def _above(cells: Bits) -> Bits:
    return (cells & NOT_LEFT_EDGE) >> 9 | (cells & NOT_RIGHT_EDGE) >> 7


@inline
def _runaways(men: Bits, enemy: Bits, empty: Bits) -> Bits:
    """Return the men with a short path to the crowning row that passes in front of no enemy."""
    clear = empty & ~_above(enemy)
    path = LAST_ROW & empty
    for _ in range(RUNAWAY_STEPS - 1):
        path |= _above(path) & clear
    return men & _above(path)


@inline
def _activity(own: Bits, crowned: Bits, movers_cells: Bits) -> int:
    """Score, for Black, the steps that walk into no jump, and the pieces at risk or running."""
    enemy = byte_swap(own)
    empty = ~(own | enemy)
    kings, enemy_kings = own & crowned, enemy & crowned
    # A piece can be jumped along the diagonal that falls to the right, or the one that rises.
    falling = (enemy >> 9 & empty << 9 | enemy_kings << 9 & empty >> 9) & INTERIOR
    rising = (enemy >> 7 & empty << 7 | enemy_kings << 7 & empty >> 7) & INTERIOR
    # These are the pieces that may step each way. What they leave behind is a landing square.
    down_right = own & NOT_RIGHT_EDGE & (empty & ~(rising | enemy >> 9 & INTERIOR)) >> 9
    down_left = own & NOT_LEFT_EDGE & (empty & ~(falling | enemy >> 7 & INTERIOR)) >> 7
    steps = popcount(down_right) + popcount(down_left)
    blacks = popcount(down_right & DARK) + popcount(down_left & DARK)
    score = THREATENED * _balance(own & movers_cells & (falling | rising))
    if crowned:
        up_left = kings & NOT_LEFT_EDGE & (empty & ~(rising | enemy_kings << 9 & INTERIOR)) << 9
        up_right = kings & NOT_RIGHT_EDGE & (empty & ~(falling | enemy_kings << 7 & INTERIOR)) << 7
        steps += popcount(up_left) + popcount(up_right)
        blacks += popcount(up_left & DARK) + popcount(up_right & DARK)
        free = down_right | down_left | up_left | up_right
        score += TRAPPED_KING * _balance(kings & ~free)
    men = own ^ kings
    score += SAFE_MOVES[np.uint64(blacks)] - SAFE_MOVES[np.uint64(steps - blacks)]
    score += RUNAWAY * _balance(_runaways(men, enemy, empty))
    return score + BACKED * _balance(men & _above(men))


@inline
def evaluate(state: Struct) -> int:
    is_black = state.player == BLACK
    black, white = (state.mover, state.waiter) if is_black else (state.waiter, state.mover)
    kings = state.kings
    score = _piece_square(black & ~kings, BLACK, MEN) - _piece_square(white & ~kings, WHITE, MEN)
    if kings:
        score += _piece_square(black & kings, BLACK, KINGS) - _piece_square(
            white & kings, WHITE, KINGS
        )
        score += FIRST_KING * (int(black & kings != NOTHING) - int(white & kings != NOTHING))
    own, crowned = black | byte_swap(white), kings | byte_swap(kings)
    score += _activity(own, crowned, DARK if is_black else ~DARK)
    score = TURN + (score if is_black else -score)

    mine, theirs = popcount(state.mover), popcount(state.waiter)
    if mine == theirs:
        home_rows = EVEN_ROWS if is_black else ~EVEN_ROWS
        score += OPPOSITION * (2 * (popcount((black | white) & home_rows) & 1) - 1)
    score += LEAD * (int(mine > theirs) - int(mine < theirs))
    return _taper(score, mine + theirs)


@inline
def _taper(score: int, pieces: int) -> int:
    """Tapered evaluation: blend a score's two sums by the number of pieces left."""
    when_full = np.int16(score)
    when_empty = (score - when_full) >> HALF
    return when_empty + ((when_full - when_empty) * pieces * (2**HALF // FULL_BOARD) >> HALF)


@inline
def material(state: Struct) -> int:
    men = popcount(state.mover) - popcount(state.waiter)
    kings = popcount(state.mover & state.kings) - popcount(state.waiter & state.kings)
    return MAN_VALUE * men + (KING_VALUE - MAN_VALUE) * kings
