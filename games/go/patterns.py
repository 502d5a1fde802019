"""The 3x3 shapes in which the centre is usually worth playing at once, for either side.

In a diagram `*` is the move, `X` and `O` are the two colours either way round, `x` and `o` are
anything on the board but that colour, `?` is anything on the board, and `#` is the edge. Each
diagram also stands for its rotations and reflections.
"""

import numpy as np

from games.compiler import Array, Struct, inline
from games.go.board import AROUND, BLACK, EDGE, EMPTY, PATTERN_BITS, WHITE, WIDTH

DIAGRAMS = {
    "hane that holds a stone on both sides": "XOX .*. ???",
    "hane that leaves no cut": "XO. .*. ?.?",
    "bend round the head of a stone": "XO? X*. x.?",
    "diagonal attachment": ".O. X*. ...",
    "cut, or its connection": "XO? O*o ?o?",
    "cut where one side has peeped": "XO? O*X ???",
    "push between two stones": "?X? O*O ooo",
    "cut across a knight's move": "OX? o*O ???",
    "chase along the edge": "X.? O*? ###",
    "block a cut on the edge": "OX? X*O ###",
    "block a link along the edge": "?X? x*O ###",
    "descend to the edge": "?XO x*x ###",
    "cut on the edge": "?OX X*O ###",
}


def _colours(mark: str, ours: int, theirs: int) -> tuple[int, ...]:
    return {
        "X": (ours,),
        "O": (theirs,),
        "x": (EMPTY, theirs),
        "o": (EMPTY, ours),
        ".": (EMPTY,),
        "?": (EMPTY, ours, theirs),
        "#": (EDGE,),
    }[mark]


def _build_table() -> Array:
    table = np.zeros(1 << 16, np.bool_)
    places = [divmod(step + WIDTH + 1, WIDTH) for step in AROUND]
    for diagram in DIAGRAMS.values():
        rows = diagram.split()
        for turn in range(8):
            rows = rows[::-1] if turn % 2 else ["".join(row) for row in zip(*rows, strict=True)]
            patterns = [0]
            for bit, (row, column) in enumerate(places):
                colours = _colours(rows[row][column], BLACK, WHITE)
                patterns = [old | PATTERN_BITS[each] << bit for old in patterns for each in colours]
            table[patterns] = True
    return table | table.reshape(256, 256).T.ravel()


IS_URGENT = _build_table()


@inline
def is_urgent(state: Struct, point: int) -> bool:
    return IS_URGENT[state.pattern[point]]
