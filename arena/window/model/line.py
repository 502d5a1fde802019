"""A game's tree of moves, and the line through it that is the game."""

from copy import copy
from itertools import islice, pairwise

from games.formats.registry import own_format
from games.movetree import Node, by_ply
from games.position import Position
from games.record import Record

LABELS_PREPARED = 20_000
"""Writing a chess move is slow, so this many are written while a file loads, and not in a frame."""


class Line:
    """`positions[i + 1]` follows `moves[i]`. Every other move in the tree is in a side line."""

    def __init__(self, record: Record) -> None:
        self.root, self.game = record.tree(), record.start.game
        numbering = getattr(own_format(self.game), "first_number", None)
        self.first_number: int = (numbering and numbering(record.start)) or 1
        self.revision = 0
        """Grows with each change to the tree."""
        self.sealed: Node | None = None
        """The last node of a game that must not grow longer."""
        self._labels: dict[Node, str] = {}
        self._kept: set[Node] = set()
        for _, node in islice(self.root.walk(), LABELS_PREPARED):
            self.label(node)
        self.select_main_line()

    @property
    def labels(self) -> list[str]:
        return [*map(self.label, self.move_nodes)]

    def label(self, node: Node) -> str:
        """Write a node's move as people do, such as `Nf3` for `g1f3`."""
        before = node.position and node.position.previous
        if node not in self._labels and node.move and before and not node.flag:
            self._labels[node] = self.game.display_move(before, node.move)
        return self._labels.get(node, node.move)

    def select_main_line(self) -> None:
        """Take the tree's main line for the game."""
        plies = self.root.plies()
        self._lay(plies, [nodes[-1].position for nodes in plies if nodes[-1].position])

    def played_on(self, node: Node, position: Position) -> "Line":
        """Return the line of a new game in the same tree, which has got as far as `node`."""
        line = copy(self)
        line.keep_moves()
        line._end_at(node, position)
        return line

    def keep_moves(self) -> None:
        """Let no take-back delete a move that is in the tree now, since its file has it too."""
        self._kept = {each for _, each in self.root.walk()}

    def add(self, node: Node, position: Position) -> Node:
        """Return the node for a move from `node`, adding it if it is new."""
        assert position.last_move
        if node is self.sealed and not node.children and self.move_nodes:
            node = self._repeated(node)
        self.revision += 1
        return node.follow(position.last_move, position)

    def follow(self, position: Position, comment: str | None = None) -> None:
        """End at `position`: add the move that led to it, or delete the moves that came after."""
        node = self.nodes[-1]
        if position is self.positions[-1]:
            return
        if position.previous is self.positions[-1]:
            node = self.add(node, position)
            node.comments += [comment] if comment and comment not in node.comments else []
        else:
            while node is not self.nodes[position.ply] and (parent := node.parent):
                if not (node.children or node in self._kept):
                    node.delete()
                node = parent
        self._end_at(node, position)

    def repair(self) -> None:
        """Put back any of the game's moves that went with a side line that was deleted."""
        for parent, child in pairwise(self.path):
            if child.parent is None:
                parent.append(child)
        self.revision += 1

    def as_main_line(self) -> Node:
        """Copy the tree, and make this line the copy's main line."""
        root = node = Node.from_rows(self.root.rows())
        for parent, child in pairwise(self.path):
            node = node.children[parent.children.index(child)]
        node.promote()
        return root

    def _repeated(self, last: Node) -> Node:
        """Return a side line that repeats the last move, as that is how a file can go past it."""
        first = next(each for each in (last, *reversed(last.ancestors())) if each.move)
        assert first.parent
        for other in first.parent.children:
            if other is not first and (other.move, other.position) == (first.move, last.position):
                return other
        return first.parent.append(Node(last.position, first.move, first.flag))

    def _end_at(self, node: Node, position: Position) -> None:
        """Lay the line as far back as the position has a history."""
        self._lay(by_ply([*node.ancestors(), node]), position.trail())

    def _lay(self, plies: list[list[Node]], positions: list[Position]) -> None:
        self.path = [node for nodes in plies for node in nodes]
        """Every node from the root to the game's end, including SGF's that have no move."""
        skipped = len(plies) - len(positions)
        self.ply_of = {
            node: max(ply - skipped, 0) for ply, nodes in enumerate(plies) for node in nodes
        }
        self.positions = positions
        self.nodes = [nodes[-1] for nodes in plies[skipped:]]
        """The node of each of `positions`."""
        self.move_nodes = [nodes[0] for nodes in plies[skipped + 1 :]]
        self.moves = [node.move for node in self.move_nodes]
        self.revision += 1
