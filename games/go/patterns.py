"""The 3x3 shapes in which the centre is usually worth playing at once, for either side.

Steering playouts by hanes, cuts and edge blocks is the idea of Gelly, Wang, Munos and Teytaud's
MoGo. Each rule below is tested on all 65,536 neighbourhoods at once, as arrays.
"""

import numpy as np

from games.compiler import Array, Struct, inline
from games.go.board import AROUND, BLACK, EDGE, EMPTY, PATTERN_BITS, WHITE, WIDTH

PATTERNS = 1 << 16


def _is_contact_fight(cells: Array) -> Array:
    """Say where Black's move in the middle of `cells` meets a white stone head on."""
    (northwest, north, northeast), (west, _, east), (southwest, south, _) = cells
    leans_on = (north == WHITE) & (northwest == BLACK)
    hane = leans_on & (west == EMPTY) & (east == EMPTY) & (northeast != WHITE) & (south != EDGE)
    hane &= (northeast == BLACK) | (south == EMPTY)
    bend = leans_on & (west == BLACK) & (east == EMPTY) & (south == EMPTY) & (southwest != BLACK)
    is_guarded = (east == WHITE) & (south != BLACK) | (south == WHITE) & (east != BLACK)
    cut = leans_on & (west == WHITE) & ~is_guarded & (east != EDGE) & (south != EDGE)
    splits = (north == BLACK) & (east == WHITE) & (south != WHITE) & (west != EDGE)
    wedge = splits & (south != EDGE) & ((west == WHITE) | (northwest == WHITE))
    attachment = (north == WHITE) & (west == BLACK) & ((cells == EMPTY).sum(axis=(0, 1)) == 7)
    return hane | bend | cut | wedge | attachment


def _is_edge_fight(cells: Array) -> Array:
    """Say where Black's move on the lower edge keeps White from passing along it."""
    (northwest, north, northeast), (west, _, east), (_, south, _) = cells
    block = (north == BLACK) & (east == WHITE) & ((west != BLACK) | (northwest == WHITE))
    descent = (north == BLACK) & (northeast == WHITE) & (east == EMPTY) & (west != BLACK)
    chase = (north == EMPTY) & (northeast == BLACK) & (east == WHITE)
    cut = (north == WHITE) & (northeast == BLACK) & (east == WHITE) & (west == BLACK)
    return (south == EDGE) & (west != EDGE) & (block | descent | chase | cut)


def _build_table() -> Array:
    cells = np.full((3, 3, PATTERNS), EMPTY, np.uint8)
    patterns = np.arange(PATTERNS, dtype=np.uint16)
    for bit, step in enumerate(AROUND):
        point = cells[divmod(step + WIDTH + 1, WIDTH)]
        for colour in (BLACK, WHITE, EDGE):
            point[patterns >> bit & PATTERN_BITS[EDGE] == PATTERN_BITS[colour]] = colour
    table = np.zeros(PATTERNS, np.bool_)
    for side in (cells, cells[::-1]):
        for turned in (np.rot90(side, turns) for turns in range(4)):
            table |= _is_contact_fight(turned) | _is_edge_fight(turned)
    with_colours_swapped = table.reshape(256, 256).T.ravel()
    return table | with_colours_swapped


IS_URGENT = _build_table()


@inline
def is_urgent(state: Struct, point: int) -> bool:
    return IS_URGENT[state.pattern[point]]
