"""Orders a tree's moves for reading: the game in rows, and between them comments and side lines."""

from dataclasses import dataclass, field

from arena.window.model.line import Line
from arena.window.model.markup import words_of
from games.movetree import Node


@dataclass(eq=False, slots=True)
class Row:
    """Moves of the game itself, side by side. A turn counts plies from player 0's first move."""

    turn: int
    """That of the first move."""
    nodes: list[Node] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Paragraph:
    """Moves that run on with their comments, `depth` side lines deep."""

    depth: int
    turn: int
    nodes: list[Node] = field(default_factory=list)
    starts_line: bool = False
    has_moves: bool = True
    """False for the comment on a move that is in a `Row`."""


class Outline:
    """`blocks` is the whole list. It has only the game's rows unless it `is_full`."""

    def __init__(self, line: Line, per_row: int, is_full: bool) -> None:
        self.blocks: list[Row | Paragraph] = []
        self.block_of: dict[Node, int] = {}
        """Where each node's move stands."""
        turn, row = line.root.position.player if line.root.position else 0, None
        for node in line.path:
            parent, count = node.parent, len(self.blocks)
            if node.move:
                if row is None or turn % per_row == 0:
                    self.blocks.append(row := Row(turn))
                row.nodes.append(node)
                self.block_of[node], count = len(self.blocks) - 1, len(self.blocks)
            if is_full:
                is_own_block = not node.move and parent is not None
                if is_own_block or words_of(node, line.game):
                    self.block_of.setdefault(node, count)
                    self.blocks.append(Paragraph(0, turn, [node], has_moves=is_own_block))
                if parent and len(parent.children) > 1:
                    self._add_lines([each for each in parent.children if each is not node], turn)
                row = row if len(self.blocks) == count else None
            turn += bool(node.move)
        if is_full:
            self._add_lines(line.path[-1].children, turn)

    def _add_lines(self, firsts: list[Node], turn: int) -> None:
        """Add side lines in the order of PGN: a move, its alternatives, and then what follows."""
        waiting = [(node, 1, turn, True) for node in reversed(firsts)]
        while waiting:
            node, depth, turn, starts_line = waiting.pop()
            paragraph, index = Paragraph(depth, turn, [], starts_line), len(self.blocks)
            self.blocks.append(paragraph)
            while True:
                paragraph.nodes.append(node)
                self.block_of[node] = index
                others = [] if starts_line or not node.parent else node.parent.children[1:]
                after, starts_line = turn + bool(node.move), False
                if others:
                    waiting += [(each, depth, after, False) for each in node.children[:1]]
                    waiting += [(each, depth + 1, turn, True) for each in reversed(others)]
                if others or not node.children:
                    break
                node, turn = node.children[0], after
