"""Positions as users' code reads them when it is not compiled: the board as a grid of numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from games import rules
from games.compiler import Array
from games.compiler.user.operations import operations_of
from games.position import Position, Stepper

CELL = np.dtype(np.int64)


class Grids:
    """One game's grids."""

    def __init__(self, stepper: Stepper) -> None:
        game = self._game = stepper.game
        self.stepper, self._node_type, self._rules = stepper, stepper.node_type, game.rules
        operations = operations_of(game)
        self.shape, self.has_hook = game.start().board.shape, game.rules.cell is not rules.cell
        self.goal = game.goal_grid()
        if self.goal is not None:
            self.goal.flags.writeable = False
        self.of: Callable[[bytearray], Array] = self._from_board
        """Takes a position's node, and returns its grid."""
        if self.has_hook:
            arguments = self._rules, self._node_type, bytearray(), bytearray()
            self._write, self.of = operations.grid_of_node.prepare(*arguments), self._from_hook
        fields: Any = operations.block_type.fields
        self._size, self.offset = fields["grid"][0].itemsize, fields["grid"][1]
        self.state_span = slice(fields["state"][1], fields["state"][1] + game.state_type.itemsize)
        """Where a compiled position's block has its state. Its grid is at `offset`."""

    def _from_hook(self, node: bytearray) -> Array:
        cells = bytearray(self._size)
        self._write(self._rules, self._node_type, node, cells)
        return np.ndarray(self.shape, CELL, bytes(cells))

    def _from_board(self, node: bytearray) -> Array:
        """Without the hook, take numbers as they are, and letters for the sides' initials."""
        state = np.frombuffer(node, self._node_type, 1)[0]["state"]
        board = self._game.cells(state)
        if board.dtype.kind == "U":
            marks = {"XO"[state["player"]], self._game.sides[state["player"]][0].upper()}
            board = np.where(np.isin(np.char.upper(board), [*marks]), 1, -1) * (board != ".")
        return np.ndarray(board.shape, np.int64, board.astype(np.int64).tobytes())


class SearchedPosition(Position):
    """A position that a compiled search has reached. Until more is asked for, it is just a grid."""

    __slots__ = ("_block", "_earlier")

    def __init__(self, grids: Grids, block: bytes, past: bytes) -> None:
        self._stepper, self._block, self._earlier = grids.stepper, block, past
        self._grid = np.ndarray(grids.shape, CELL, block, grids.offset) if grids.has_hook else None

    @property
    def state_bytes(self) -> bytearray:
        return bytearray(self._block[self._stepper.grids.state_span])

    def __getattr__(self, name: str) -> Any:
        if name not in Position.__slots__:
            raise AttributeError(f"'Position' object has no attribute {name!r}")
        stepper, grid = self._stepper, self._grid
        self._wrap(stepper, self._block[stepper.grids.state_span], self._earlier)
        self._grid = grid
        return getattr(self, name)
