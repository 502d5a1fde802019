"""Chooses the part of a search tree that fits on the screen, and gives each box its place.

Each ply has a column. The line to the node in focus is always unfolded, and then the best line on
from it. Other nodes show their children where there is room. So the work depends on the size of
the screen, and not on that of the tree.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from arena.trees.replay import Look, Node, Replay

DETAIL_ROWS, GAP_ROWS = 0.65, 0.3
"""The room for a box's second line, and that between the children of two parents."""
FOLDS = 3
"""Keeping the best child, and those around the focus, leaves at most this many runs hidden."""


@dataclass(eq=False)
class Entry:
    """A box. One that counts hidden nodes has the first of them as its `node`."""

    look: Look
    node: Node | None
    parent: "Entry | None" = None
    is_count: bool = False
    is_on_path: bool = False
    is_best: bool = False
    is_folded: bool = False
    """It has children that are not shown."""
    column: int = 0
    middle: float = 0.0
    """In rows, from the top."""

    @property
    def rows(self) -> float:
        return 1 + DETAIL_ROWS * bool(self.is_on_path and self.look.detail)


def first_ply(focus: Node, at: int, columns: int, before: int) -> int:
    """Choose the ply of the leftmost column, moving as little as may be from the one `before`."""
    least = max(focus.ply + _has_children(focus, at) - (columns - 1), 0)
    return max(min(before, focus.ply - 1), least) if least else 0


def lay_out(
    replay: Replay[Any], at: int, focus: Node, first: int, columns: int, rows: float
) -> list[Entry]:
    """List the boxes, each after its parent."""
    path = focus.path(focus.ply - first + 1)
    line = [*path]
    while len(line) < columns and (best := replay.best_child(line[-1], at)):
        line.append(best)
    column = [Entry(replay.look(path[0], at), path[0], is_on_path=True, middle=rows / 2)]
    entries: list[Entry] = []
    for number in range(columns):
        entries += column
        room = rows - DETAIL_ROWS if number + 1 < columns else 0
        families = _families(replay, at, column, line[number : number + 2], room)
        column = [child for family in families for child in family]
        for child in column:
            child.column = number + 1
            child.is_on_path = not child.is_count and child.node in path[number + 1 : number + 2]
        _stack(families, rows)
    return entries


def _has_children(node: Node, at: int) -> bool:
    return bool(node.children) and node.children[0].born <= at


def _families(
    replay: Replay[Any], at: int, column: list[Entry], line: list[Node], room: float
) -> list[list[Entry]]:
    """Unfold the line's node in a column, and then those nearest to it that fit."""
    parents = [each for each in column if not each.is_count]
    main = next((each for each in parents if each.node in line[:1]), None)
    centre = main.middle if main and not replay.ranks_children else 0
    families: dict[Entry, list[Entry]] = {}
    for parent in sorted(parents, key=lambda each: (each is not main, abs(each.middle - centre))):
        node = parent.node
        parent.is_folded = node is not None and _has_children(node, at)
        if room < 1 or not (parent.is_folded or parent is main):
            continue
        children = replay.children(node, at)
        rest = replay.unsearched(node, at) if parent is main or len(children) <= room else ""
        fitting = int(room) - bool(rest)
        if len(children) > fitting and parent is not main:
            room = 0  # Families from further off would lie far from their parents.
            continue
        best = replay.best_child(node, at) if parent is main else None
        family = _family(replay, at, parent, children, (*line[1:], best), fitting)
        if rest:
            family.append(Entry(Look(rest, style="skipped"), None, parent, is_count=True))
        families[parent], parent.is_folded = family, False
        room -= len(family) + GAP_ROWS
    return [families[each] for each in parents if families.get(each)]


def _family(
    replay: Replay[Any],
    at: int,
    parent: Entry,
    children: list[Node],
    needed: tuple[Node | None, ...],
    most: int,
) -> list[Entry]:
    """List a node's children, or those that are `needed` and their neighbours. The last is best."""
    best, places = needed[-1], range(len(children))
    kept = {*places}
    if len(children) > most:
        fixed = [children.index(each) for each in needed if each and each in children]
        centre = 0 if replay.ranks_children else fixed[0] if fixed else len(children)
        nearest = sorted(places, key=lambda place: (place not in fixed, abs(place - centre)))
        kept = {*nearest[: max(most - FOLDS, 1)]}
    entries = []
    for is_kept, run in groupby(places, kept.__contains__):
        nodes = [children[place] for place in run]
        if is_kept or len(nodes) == 1:
            entries += [Entry(replay.look(n, at), n, parent, is_best=n is best) for n in nodes]
        else:
            more = Look(f"{len(nodes)} more", style="open")
            entries.append(Entry(more, nodes[0] if entries else nodes[-1], parent, is_count=True))
    return entries


def _stack(families: list[list[Entry]], rows: float) -> None:
    """Centre each family on its parent, pushing down what overlaps and then up what overflows."""
    heights = [sum(each.rows for each in family) for family in families]
    tops: list[float] = []
    floor = 0.0
    for family, height in zip(families, heights, strict=True):
        parent = family[0].parent
        tops.append(max((parent.middle if parent else 0) - height / 2, floor))
        floor = tops[-1] + height + GAP_ROWS
    ceiling = rows
    for family, height, top in reversed([*zip(families, heights, tops, strict=True)]):
        top = min(top, ceiling - height)
        ceiling = top - GAP_ROWS
        for entry in family:
            entry.middle, top = top + entry.rows / 2, top + entry.rows
