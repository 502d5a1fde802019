"""Go for learning: the stones, and the facts about liberties that a small network finds hard."""

from games.compiler import Array, Move, Struct, inline, routine
from games.compiler.casts import int64, uint64
from games.encoding import WORD, Encoding, turns_and_flips
from games.go.board import BLACK, EMPTY, NOWHERE, PASS, WIDTH, in_atari, is_playable, tally_at
from games.go.scoring import count_area, sign_of
from games.go.tactics import is_eye, stones_at_risk, stones_captured, two_liberties

PLANES = 10
OWN_STONE, OTHER_STONE, ONE_LIBERTY, TWO_LIBERTIES, LAST_MOVE = range(5)
FORBIDDEN, CAPTURES, SELF_ATARI, PLAYS_BLACK, AFTER_PASS = range(5, PLANES)


@inline
def _cell(state: Struct, point: int) -> int:
    return (point // WIDTH - 1) * state.lines + point % WIDTH - 1


@inline
def _point(state: Struct, cell: int) -> int:
    return (cell // state.lines + 1) * WIDTH + cell % state.lines + 1


@inline
def _cells(state: Struct) -> int:
    return int64(state.lines) * int64(state.lines)


@inline
def _planes_at(state: Struct, point: int, colour: int) -> int:
    """Return a bit for each plane that this point is in."""
    if state.colour[point] == EMPTY:
        if not is_playable(state, point, colour):
            return 1 << FORBIDDEN
        captures = stones_captured(state, point, colour) > 0
        return captures << CAPTURES | (stones_at_risk(state, point, colour) > 0) << SELF_ATARI
    planes = 1 << (OWN_STONE if state.colour[point] == colour else OTHER_STONE)
    planes |= in_atari(tally_at(state, point)) << ONE_LIBERTY
    planes |= (two_liberties(state, point)[0] != NOWHERE) << TWO_LIBERTIES
    return planes | (point == state.last_move) << LAST_MOVE


@routine
def describe(state: Struct, side: int, words: Array) -> None:
    for word in range(len(words)):
        words[word] = 0
    everywhere = (side == 0) << PLAYS_BLACK | (state.passes > 0) << AFTER_PASS
    for cell in range(_cells(state)):
        planes = everywhere | _planes_at(state, _point(state, cell), BLACK + side)
        for plane in range(PLANES):
            word = plane * (len(words) // PLANES) + cell // WORD
            words[word] |= uint64(planes >> plane & 1) << uint64(cell % WORD)


@inline
def action(state: Struct, move: Move) -> int:
    return _cells(state) if move == PASS else _cell(state, move)


@inline
def is_sensible(state: Struct, move: Move) -> bool:
    """Fill no eye, and be the first to pass only once the board is half full."""
    if move == PASS:
        return state.passes > 0 or 2 * state.empty_count <= _cells(state)
    return not is_eye(state, int64(move))


@inline
def owners(state: Struct, owners: Array) -> None:
    count_area(state)
    for cell in range(_cells(state)):
        point = _point(state, cell)
        owners[cell] = sign_of(int64(state.colour[point] | state.reach[point]))


def encoding(size: int) -> Encoding:
    return Encoding(
        rows=size,
        columns=size,
        describe=describe,
        planes=PLANES,
        action=action,
        spare_actions=0,
        is_sensible=is_sensible,
        symmetries=turns_and_flips(size),
        owners=owners,
    )
