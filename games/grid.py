"""Makes `Position.grid`, the board as numbers, for users' code that is not compiled."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from games import rules
from games.compiler import Array
from games.compiler.user.operations import operations_of

if TYPE_CHECKING:
    from games.position import Stepper


class Grids:
    """One game's grids."""

    def __init__(self, stepper: "Stepper") -> None:
        game = self._game = stepper.game
        self._node_type, self._rules = stepper.node_type, game.rules
        self._cells = np.zeros(game.start().board.shape, np.int64)
        self.goal = game.goal_grid()
        if self.goal is not None:
            self.goal.flags.writeable = False
        self.of: Callable[[bytearray], Array] = self._from_board
        """Takes a position's node, and returns its grid."""
        if game.rules.cell is not rules.cell:
            arguments = self._rules, self._node_type, bytearray(), bytearray()
            self._write = operations_of(game).grid_of_node.prepare(*arguments)
            self._size, self._shape = self._cells.nbytes, self._cells.shape
            self.of = self._from_hook

    def _from_hook(self, node: bytearray) -> Array:
        cells = bytearray(self._size)
        self._write(self._rules, self._node_type, node, cells)
        return np.ndarray(self._shape, np.int64, bytes(cells))

    def _from_board(self, node: bytearray) -> Array:
        """Without the hook, take numbers as they are, and letters for the sides' initials."""
        state = np.frombuffer(node, self._node_type)[0]["state"]
        board = self._game.cells(state)
        if board.dtype.kind == "U":
            marks = {"XO"[state["player"]], self._game.sides[state["player"]][0].upper()}
            board = np.where(np.isin(np.char.upper(board), [*marks]), 1, -1) * (board != ".")
        return np.ndarray(board.shape, np.int64, board.astype(np.int64).tobytes())
