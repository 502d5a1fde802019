"""Lays a replay's last tree out from left to right, and writes it as SVG."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import Any

from arena.pages.page import write_page
from arena.trees.replay import Look, Node, Replay

MOST_BOXES = 2000
COLUMN, ROW, BOX, MARGIN, HEADER = 210, 28, 150, 24, 118
NARROWEST = 760
FURTHEST_DROP = 5 * ROW


@dataclass
class Box:
    """A node in the picture, or a count of moves that were not searched."""

    look: Look
    node: Node | None = None
    is_chosen: bool = False
    x: float = MARGIN
    y: float = 0
    children: list["Box"] = field(default_factory=list)


def write_svg(replay: Replay[Any], title: str, path: Path) -> bool:
    """Write the picture, unless the tree is too large. Say whether it was written.

    Each leaf gets a row, and each parent is centred on its children, or on the first few.
    """
    boxes, rows, nodes = [], count(), 0
    waiting = [Box(replay.look(replay.root, replay.last), replay.root, is_chosen=True)]
    while waiting:  # Not recursive, because a depth-first search's tree is very deep.
        boxes.append(box := waiting.pop())
        if (nodes := nodes + bool(box.node and box.node.parent)) > MOST_BOXES:
            return False
        box.children = _children(replay, box)
        box.y = 0 if box.children else HEADER + next(rows) * ROW
        waiting += reversed(box.children)
    for box in reversed(boxes):
        if box.children:
            top, bottom = box.children[0].y, box.children[-1].y
            box.y = top + min((bottom - top) / 2, FURTHEST_DROP)
    write_page(
        path,
        Path(__file__).with_name("tree.svg"),
        title=title,
        caption=(*replay.legend(), shorten(replay.explain(replay.last)[1], 120)),
        boxes=boxes,
        width=max(max(box.x for box in boxes) + BOX + MARGIN, NARROWEST),
        height=max(box.y for box in boxes) + ROW + MARGIN,
        box_width=BOX,
    )
    return True


def _children(replay: Replay[Any], box: Box) -> list[Box]:
    node, at, x = box.node, replay.last, box.x + COLUMN
    if node is None:
        return []
    best = replay.best_child(node, at) if box.is_chosen else None
    drawn = (each for each in replay.children(node, at) if not replay.is_minor(each))
    boxes = [Box(replay.look(each, at), each, each is best, x) for each in drawn]
    if boxes and (rest := replay.unsearched(node, at)):
        boxes.append(Box(Look(rest, style="skipped"), x=x))
    return boxes
