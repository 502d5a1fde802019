"""A game with its variations and notes. Nothing here recurses, so a tree may be of any depth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from games.errors import InputError
from games.position import Position


class NodeRow(NamedTuple):
    """What one node holds, and how far below the first it lies."""

    depth: int
    position: Position | None
    move: str
    flag: str
    comments: tuple[str, ...]
    starting_comments: tuple[str, ...]
    glyphs: tuple[int, ...]
    properties: dict[str, tuple[str, ...]]


@dataclass(eq=False, slots=True)
class Node:
    """A move and what is said about it. The first child goes on with the line; others vary it.

    The root has no move, and neither has an SGF node that only sets up stones or marks points.
    """

    position: Position | None
    """After the move. None where a side line cannot be replayed: its moves are as written."""
    move: str = ""
    flag: str = ""
    """Why our rules forbid the move, or why it cannot be replayed."""
    comments: list[str] = field(default_factory=list)
    """After the move. PGN's clocks and arrows, such as `[%clk 0:05:00]`, are in their text."""
    starting_comments: list[str] = field(default_factory=list)
    """Before the first move of a variation."""
    glyphs: list[int] = field(default_factory=list)
    """PGN's numeric annotation glyphs: 1 is `!` and 2 is `?`."""
    properties: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """All else, as the file has it: SGF's properties, or at the root a tag's further values."""
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)

    def append(self, child: Node) -> Node:
        """Add a last child, and return it."""
        child.parent = self
        self.children.append(child)
        return child

    def play(self, move: str) -> Node:
        """Return the node for a legal move from here, adding it if it is new."""
        if self.position is None:
            raise InputError("this side line cannot be replayed, so no move can be added to it")
        position = self.position.play(move)
        return self.follow(str(position.last_move), position)

    def follow(self, move: str, position: Position, flag: str = "") -> Node:
        """Return the node for a move that leads to `position`, adding it if it is new."""
        for node in self.main_line():
            if node is not self and (node.move or node.position != self.position):
                break
            last = node  # Markup may lie between two moves.
            for child in node.children:
                if child.move == move and child.position == position:
                    return child
        return last.append(Node(position, move, flag))

    def promote(self) -> None:
        """Make the line through this node the main line."""
        for node in (self, *self.ancestors()):
            node.put_first()

    def put_first(self) -> None:
        """Make this node its parent's first child, so that the others vary it."""
        if (parent := self.parent) is not None:
            parent.children.remove(self)
            parent.children.insert(0, self)
            self._drop_starting_comments()

    def delete(self) -> None:
        """Take this node, and all that follows it, out of its tree."""
        if (parent := self.parent) is None:
            raise InputError("the start of a game cannot be deleted")
        parent.children.remove(self)
        self.parent = None
        if parent.children:
            parent.children[0]._drop_starting_comments()

    def _drop_starting_comments(self) -> None:
        """Where a move starts no variation, what is said before it is said after the last."""
        if self.parent:
            self.parent.comments += self.starting_comments
            self.starting_comments = []

    def main_line(self) -> Iterator[Node]:
        """Yield this node, its first child, and so on."""
        node = self
        yield node
        while node.children:
            node = node.children[0]
            yield node

    def ancestors(self) -> list[Node]:
        """List the nodes that lead to this one, from the root to its parent."""
        nodes, node = [], self.parent
        while node is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def plies(self) -> list[list[Node]]:
        """Split the whole line through this node into plies: a move, and any set-up or markup.

        The first group has the root, and no move. The line through the root is the main line.
        """
        return by_ply([*self.ancestors(), *self.main_line()])

    def walk(self) -> Iterator[tuple[int, Node]]:
        """Yield every node from here on, with its depth, each before its children."""
        waiting = [(0, self)]
        while waiting:
            depth, node = waiting.pop()
            yield depth, node
            for child in reversed(node.children):
                waiting.append((depth + 1, child))

    def rows(self) -> list[NodeRow]:
        """Flatten the tree. Two trees hold the same when their rows are equal."""
        return [
            NodeRow(
                depth,
                node.position,
                node.move,
                node.flag,
                tuple(node.comments),
                tuple(node.starting_comments),
                tuple(node.glyphs),
                dict(node.properties),
            )
            for depth, node in self.walk()
        ]

    @staticmethod
    def from_rows(rows: Sequence[NodeRow]) -> Node:
        """Build the tree that `rows` flattened."""
        path: list[Node] = []
        for depth, position, move, flag, comments, starting, glyphs, properties in rows:
            node = Node(position, move, flag, [*comments], [*starting], [*glyphs], {**properties})
            del path[depth:]
            path.append(path[-1].append(node) if path else node)
        return path[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Node.from_rows, (self.rows(),)


def by_ply(nodes: Sequence[Node]) -> list[list[Node]]:
    """Split the nodes of a line, starting a new group at each move."""
    groups: list[list[Node]] = []
    for node in nodes:
        if node.move or not groups:
            groups.append([])
        groups[-1].append(node)
    return groups


def comment_text(nodes: Sequence[Node]) -> str:
    """Join the comments of one ply's nodes."""
    return " ".join(each.strip() for node in nodes for each in node.comments).strip()
