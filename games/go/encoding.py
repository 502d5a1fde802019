"""Go for learning."""

from games.compiler import Array, Move, Struct, inline
from games.compiler.casts import int64, uint64
from games.encoding import WORD, Encoding, turns_and_flips
from games.go.board import BLACK, EMPTY, PASS, WIDTH

OWN_STONES, OTHER_STONES, PLAYS_BLACK = range(3)
PLANES = 3


@inline
def _cell(state: Struct, point: int) -> int:
    return (point // WIDTH - 1) * state.lines + point % WIDTH - 1


@inline
def _mark(words: Array, plane: int, cell: int) -> None:
    words[plane * (len(words) // PLANES) + cell // WORD] |= uint64(1) << uint64(cell % WORD)


@inline
def describe(state: Struct, side: int, words: Array) -> None:
    for word in range(len(words)):
        words[word] = 0
    for row in range(1, state.lines + 1):
        for point in range(row * WIDTH + 1, row * WIDTH + state.lines + 1):
            if state.colour[point] != EMPTY:
                _mark(words, int64(state.colour[point] != BLACK + side), _cell(state, point))
            if side == 0:
                _mark(words, PLAYS_BLACK, _cell(state, point))


@inline
def action(state: Struct, move: Move) -> int:
    return int64(state.lines) ** 2 if move == PASS else _cell(state, move)


def encoding(size: int) -> Encoding:
    return Encoding(
        rows=size,
        columns=size,
        describe=describe,
        planes=PLANES,
        action=action,
        symmetries=turns_and_flips(size),
    )
