"""How to finish a game of Go quickly. Playouts know simple ko, but not superko."""

import numpy as np

from games.chance import roll
from games.compiler import Array, Struct, inline
from games.go.board import PASS, is_playable, mover, swap_empties
from games.go.tactics import is_eye
from games.rules import NO_MOVE


@inline
def random_move(state: Struct, dice: Array) -> int:
    """Draw any move that does not fill an eye, or pass. Without that rule no group would live."""
    if state.passes >= 2:
        return NO_MOVE
    for untried in range(np.int64(state.empty_count), 0, -1):
        point = np.int64(state.empties[roll(dice, untried)])
        if not is_eye(state, point, np.int64(state.player)) and is_playable(
            state, point, mover(state)
        ):
            return point
        swap_empties(state, point, untried - 1)
    return PASS
