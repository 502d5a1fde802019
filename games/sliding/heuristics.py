"""Admissible heuristics: lower bounds on the moves that a sliding puzzle still needs.

Misplaced tiles and Manhattan distance add up a cost for each tile. Linear conflict adds up a cost
for each row and column. The pattern databases are in `patterns.py`.
"""

from functools import cache

import numpy as np

from games.compiler import Array, Bits, Move, Struct, inline
from games.puzzle import Estimator, Heuristic, keep_estimate
from games.sliding.rules import CELLS, GRID, field, tiles_after

LINE_BITS = 16
LINE_STATES = 1 << LINE_BITS
FIRST_CHANGE = CELLS * CELLS
"""A table of tile costs holds each cost by cell and tile, and from here its change by move."""


@inline
def tile_costs(state: Struct, tables: Array) -> int:
    """Count misplaced tiles or Manhattan distance, whichever the tables hold."""
    total = 0
    for cell in range(CELLS):
        total += tables[np.uint64(cell * CELLS) + field(state.tiles, cell)]
    return total


@inline
def tile_costs_after(estimate: int, move: Move, tables: Array) -> int:
    return int(estimate + tables[np.uint64(FIRST_CHANGE) + np.uint64(move)])


def _tile_cost_tables(costs: Array, blank_home: int) -> Array:
    costs = costs * (np.arange(CELLS) != blank_home)
    changes = costs[:, None, :] - costs[None, :, :]
    return np.concatenate([costs.ravel(), changes.ravel()]).astype(np.int8)


@inline
def _transposed(tiles: Bits) -> Bits:
    swap = (tiles ^ tiles >> np.uint64(12)) & np.uint64(0x0000F0F00000F0F0)
    tiles ^= swap | swap << np.uint64(12)
    swap = (tiles ^ tiles >> np.uint64(24)) & np.uint64(0x00000000FF00FF00)
    return tiles ^ (swap | swap << np.uint64(24))


@inline
def _linear_conflict(tiles: Bits, tables: Array) -> int:
    columns = _transposed(tiles)
    total = 0
    for line in range(GRID):
        shift = np.uint64(line * LINE_BITS)
        total += tables[0, line, np.uint16(tiles >> shift)]
        total += tables[1, line, np.uint16(columns >> shift)]
    return total


@inline
def linear_conflict(state: Struct, tables: Array) -> int:
    return _linear_conflict(state.tiles, tables)


@inline
def keep_tiles(state: Struct, estimate: int, tables: Array) -> Bits:
    return state.tiles


@inline
def linear_conflict_after(tiles: Bits, move: Move, tables: Array) -> int:
    return _linear_conflict(tiles_after(tiles, move), tables)


def _linear_conflict_tables(blank_home: int) -> Array:
    """Tabulate Manhattan distance with linear conflicts, for all that a row or column can hold.

    A line pays for its tiles' steps to their home lines. Of the tiles that are already in their
    home line, all but the longest run in the right order must also step out and back in.
    """
    tiles = (np.arange(LINE_STATES) >> 4 * np.arange(GRID)[:, None] & 15).astype(np.int8)
    is_tile = tiles != blank_home
    rows, columns = np.divmod(tiles, GRID)
    tables = np.zeros((2, GRID, LINE_STATES), np.int8)
    for direction, (home_line, home_place) in enumerate([(rows, columns), (columns, rows)]):
        for line in range(GRID):
            belongs = is_tile & (home_line == line)
            run = belongs.astype(np.int8)
            for last in range(1, GRID):
                in_order = home_place[:last] < home_place[last]
                run[last] *= 1 + (run[:last] * in_order).max(0)
            steps = (abs(home_line - line) * is_tile).sum(0)
            tables[direction, line] = steps + 2 * (belongs.sum(0) - run.max(0))
    return tables


TILE_COSTS = Estimator(estimate=tile_costs, study=keep_estimate, estimate_after=tile_costs_after)
LINEAR_CONFLICT = Estimator(
    estimate=linear_conflict, study=keep_tiles, estimate_after=linear_conflict_after
)


@cache
def build(name: str, width: int, blank_home: int) -> Heuristic:
    """Return a heuristic. Tiles are known by their homes, so only the blank's home matters."""
    if name == "patterns":
        from games.sliding.patterns import pattern_heuristic

        return pattern_heuristic(width, blank_home)
    if name == "conflict":
        return Heuristic(LINEAR_CONFLICT, _linear_conflict_tables(blank_home))
    rows, columns = np.divmod(np.arange(CELLS), GRID)
    distances = abs(rows[:, None] - rows) + abs(columns[:, None] - columns)
    costs = {"manhattan": distances, "misplaced": np.sign(distances)}[name]
    return Heuristic(TILE_COSTS, _tile_cost_tables(costs, blank_home))
