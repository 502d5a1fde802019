"""Lays a tree out from left to right, and writes it as SVG."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from arena.pages.page import write_page

MOST_NODES = 2000
COLUMN, ROW, BOX, MARGIN, HEADER = 190, 28, 130, 24, 100
NARROWEST = 760
FURTHEST_DROP = 5 * ROW


@dataclass
class Node:
    """A box in the picture. `style` is a class in tree.svg."""

    label: str
    note: str = ""
    style: str = "first"
    children: list["Node"] = field(default_factory=list)
    is_chosen: bool = False
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Picture:
    """A tree, with the lines of text above it."""

    title: str
    caption: tuple[str, str]
    root: Node


def write_svg(picture: Picture, path: Path) -> None:
    """Give each leaf a row, and centre each parent on its children, or the first few."""
    nodes, waiting, rows = [], [picture.root], count()
    picture.root.x = MARGIN
    while waiting:  # Not recursive, because a depth-first search's tree is very deep.
        nodes.append(node := waiting.pop())
        node.y = 0 if node.children else HEADER + next(rows) * ROW
        for child in reversed(node.children):
            child.x = node.x + COLUMN
            waiting.append(child)
    for node in reversed(nodes):
        if node.children:
            top, bottom = node.children[0].y, node.children[-1].y
            node.y = top + min((bottom - top) / 2, FURTHEST_DROP)
    width = max(max(node.x for node in nodes) + BOX + MARGIN, NARROWEST)
    height = max(node.y for node in nodes) + ROW + MARGIN
    template = Path(__file__).with_name("tree.svg")
    write_page(path, template, picture=picture, nodes=nodes, width=width, height=height, box=BOX)
