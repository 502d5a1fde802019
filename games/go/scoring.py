"""Area scoring: a player has their stones, and the empty points that reach only their stones."""

from games.compiler import Struct, inline, routine
from games.compiler.casts import int64
from games.go.board import BLACK, SIDE_BITS, SIDES, WHITE, beside

BOTH = BLACK | WHITE


@inline
def colours_touching(state: Struct, point: int, directions: int) -> int:
    """Return the colours, or'ed together, of the stones on some of a point's eight neighbours."""
    black, white = state.pattern[point] & directions, state.pattern[point] >> 8 & directions
    return BLACK * (black & ~white != 0) | WHITE * (white & ~black != 0)


@inline
def sign_of(colours: int) -> int:
    """Return 1 for Black alone, -1 for White alone, and 0 for both or neither."""
    return (colours & BLACK) - (colours >> 1)


@routine
def count_area(state: Struct) -> int:
    """Return Black's area less White's, leaving in `reach` the colours that each empty sees."""
    empties, reach = state.empties[: state.empty_count], state.reach
    for index in range(len(reach)):
        reach[index] = 0
    for point in empties:
        reach[point] = colours_touching(state, int64(point), SIDE_BITS)
    spreading, lead = True, 0
    while spreading:
        spreading, lead = False, int64(state.stone_lead)
        for point in empties:
            colours = int64(reach[point])
            for step in SIDES:
                colours |= reach[beside(int64(point), step)]
            spreading |= colours != reach[point]
            reach[point] = colours
            lead += sign_of(colours)
    return lead


@inline
def result(state: Struct) -> int:
    """Return the mover's margin as the board stands, with half a point counted as a whole."""
    halves = 2 * count_area(state) - state.half_komi
    margin = (halves + (halves > 0)) >> 1
    return -margin if state.player else margin
