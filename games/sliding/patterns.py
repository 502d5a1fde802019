"""Additive pattern databases, after Korf and Felner.

The tiles are split into groups. A group's database holds, for each placement of its tiles, the
fewest moves *of those tiles* that bring them home. No move counts twice, so the groups add up.
The estimate is the greater of two such sums, from splits at right angles to each other.

One split's three database indices are packed into a word, four bits to a tile.
"""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from games.bits import ONE, without_lowest
from games.compiler import Array, Bits, Move, Struct, inline, kernel
from games.compiler.intrinsics import lowest_index
from games.plumbing.activity import Activity
from games.plumbing.tables import stored_table
from games.puzzle import Estimator, Heuristic
from games.sliding.rules import CELLS, FIELD, GRID, field, neighbours

FORMAT_VERSION = 1
SPLITS = 2
GROUPS = 3
GROUP_BITS = 24
GROUP_MASK = np.uint64((1 << GROUP_BITS) - 1)
UNREACHED = 255
LEFT_COLUMN = np.uint64(0x1111)
RIGHT_COLUMN = np.uint64(0x8888)

Group = tuple[int, ...]


class Databases(NamedTuple):
    places: Array
    """By cell, tile and split: the bits that the tile on that cell adds to the packed indices."""
    starts: Array
    """By split and group: where its database starts in `distances`."""
    distances: Array


@inline
def _total(indices: Bits, split: int, tables: Databases) -> int:
    total = 0
    for group in range(GROUPS):
        index = indices >> np.uint64(group * GROUP_BITS) & GROUP_MASK
        total += tables.distances[tables.starts[split, group] + index]
    return total


@inline
def _place(cell: Bits, tile: Bits, split: int, tables: Databases) -> Bits:
    return tables.places[(np.uint64(cell) << FIELD | tile) * np.uint64(SPLITS) + np.uint64(split)]


@inline
def study(state: Struct, estimate: int, tables: Databases) -> tuple[Bits, Bits]:
    first = second = np.uint64(0)
    for cell in range(CELLS):
        first ^= _place(cell, field(state.tiles, cell), 0, tables)
        second ^= _place(cell, field(state.tiles, cell), 1, tables)
    return first, second


@inline
def estimate(state: Struct, tables: Databases) -> int:
    first, second = study(state, 0, tables)
    return max(_total(first, 0, tables), _total(second, 1, tables))


@inline
def estimate_after(splits: tuple[Bits, Bits], move: Move, tables: Databases) -> int:
    tile, source, target = field(move, 0), field(move, 1), field(move, 2)
    first = splits[0] ^ _place(source, tile, 0, tables) ^ _place(target, tile, 0, tables)
    second = splits[1] ^ _place(source, tile, 1, tables) ^ _place(target, tile, 1, tables)
    return max(_total(first, 0, tables), _total(second, 1, tables))


PATTERNS = Estimator(estimate=estimate, study=study, estimate_after=estimate_after)


def pattern_heuristic(width: int, blank_home: int) -> Heuristic:
    """Assemble the databases for a goal. Groups of the same shape share one, turned to fit."""
    places = np.zeros((CELLS, CELLS, SPLITS), np.uint64)
    starts = np.zeros((SPLITS, GROUPS), np.uint64)
    shape_starts: dict[Group, int] = {}
    databases: list[Array] = []
    for split in range(SPLITS):
        for number, group in enumerate(_split(width, blank_home, transposed=bool(split))):
            shape, symmetry = min(
                (tuple(sorted(symmetry[cell] for cell in group)), symmetry)
                for symmetry in _symmetries(width)
            )
            if shape not in shape_starts:
                shape_starts[shape] = sum(map(len, databases))
                databases.append(_database(width, shape))
            starts[split, number] = shape_starts[shape]
            for tile in group:
                shift = number * GROUP_BITS + 4 * shape.index(symmetry[tile])
                places[:, tile, split] = [cell << shift for cell in symmetry]
    return Heuristic(PATTERNS, Databases(places.ravel(), starts, np.concatenate(databases)))


def _symmetries(width: int) -> list[Group]:
    """List the board's eight symmetries, each as the cell to which it takes every cell."""
    symmetries = []
    grid = np.arange(CELLS).reshape(GRID, GRID)
    for side in (grid[:width, :width], grid[:width, :width].T):
        for quarters in range(4):
            turned = grid.copy()
            turned[:width, :width] = np.rot90(side, quarters)
            symmetries.append(tuple(turned.ravel().tolist()))
    return symmetries


def _split(width: int, blank_home: int, *, transposed: bool) -> list[Group]:
    """Split the tiles 4-4, or into two blocks of six and the edge nearest the blank's home."""
    grid = np.arange(CELLS).reshape(GRID, GRID)[:width, :width]
    grid = grid.T if transposed else grid
    grid = grid if blank_home in grid[:2] else grid[::-1]
    if width == GRID:
        parts = [grid[1:, :2], grid[1:, 2:], grid[0]]
    else:
        parts = np.split(grid[grid != blank_home], [4, 8])
    return [tuple(part[part != blank_home].tolist()) for part in parts]


def _database(width: int, homes: Group) -> Array:
    name = f"sliding{width}-{''.join(f'{cell:x}' for cell in homes)}"
    return stored_table(name, FORMAT_VERSION, "pattern databases", partial(_build, width, homes))


@cache
def _beside(width: int) -> Array:
    return np.array(
        [sum(1 << each for each in neighbours(cell, width)) for cell in range(CELLS)], np.uint64
    )


def _build(width: int, homes: Group, activity: Activity) -> Array:
    """Search breadth-first from the goal, keeping for each placement a set of the blank's cells."""
    size = CELLS ** len(homes)
    board = np.uint64(sum(((1 << width) - 1) << GRID * row for row in range(width)))
    distances = np.full(size, UNREACHED, np.uint8)
    seen, frontier, following = np.zeros((3, size), np.uint16)
    frontier[sum(cell << 4 * slot for slot, cell in enumerate(homes))] = board
    placements = math.perm(width**2, len(homes))
    distance = reached = 0
    while frontier.any():
        reached += _expand_frontier(
            len(homes), board, _beside(width), distance, distances, seen, frontier, following
        )
        activity.fraction = reached / placements
        frontier, following = following, frontier
        distance += 1
    return distances


@inline
def _flood(cells: Bits, free: Bits) -> Bits:
    """Return the free cells that the blank can reach from `cells`, at no cost to the group."""
    region = np.uint64(0)
    while cells & free != region:
        region = cells & free
        sideways = (region & ~LEFT_COLUMN) >> ONE | (region & ~RIGHT_COLUMN) << ONE
        cells = region | sideways | region >> np.uint64(GRID) | region << np.uint64(GRID)
    return region


@kernel
def _expand_frontier(
    tiles: int,
    board: Bits,
    beside: Array,
    distance: int,
    distances: Array,
    seen: Array,
    frontier: Array,
    following: Array,
) -> int:
    """Empty `frontier` into `following`, one move on. Count the new placements."""
    reached = 0
    for placement in range(np.uint64(len(frontier))):
        arrivals = np.uint64(frontier[placement])
        if not arrivals:
            continue
        frontier[placement] = 0
        free = board
        for slot in range(tiles):
            free ^= ONE << field(placement, slot)
        blanks = _flood(arrivals & ~np.uint64(seen[placement]), free)
        if not seen[placement]:
            distances[placement] = distance
            reached += 1
        seen[placement] |= blanks
        for slot in range(tiles if blanks else 0):
            cell = field(placement, slot)
            targets = beside[cell] & blanks
            while targets:
                moved = placement ^ (cell ^ lowest_index(targets)) << np.uint64(slot) * FIELD
                following[moved] |= ONE << cell
                targets = without_lowest(targets)
    return reached
