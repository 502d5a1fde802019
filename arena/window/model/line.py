"""A game's tree of moves, and the one line through it that the window shows."""

from games.movetree import Node, comment_text
from games.position import Position
from games.record import Record


class Line:
    """`positions[i + 1]` follows `moves[i]`. `notes` are by the number of moves before them."""

    def __init__(self, record: Record) -> None:
        self.root = root = record.tree()
        # The record's comments are tidier than the tree's, which keep the file's line breaks.
        self._tidy = {ply[0]: record.comments.get(at, "") for at, ply in enumerate(root.plies())}
        self._labels: dict[Node, str] = {}
        self.select(root)

    def select(self, node: Node) -> None:
        """Show the line through `node`, as far as its moves can be replayed."""
        self.nodes: list[Node] = []
        """The node of each of `positions`."""
        self.positions: list[Position] = []
        self.moves: list[str] = []
        self.labels: list[str] = []
        """The moves as people write them, such as `Nf3` for `g1f3`."""
        self.notes: dict[int, str] = {}
        for ply, nodes in enumerate(node.plies()):
            first, last = nodes[0], nodes[-1]
            if last.position is None:
                break
            if ply:
                self.moves.append(first.move)
                self.labels.append(self._label(self.positions[-1], first))
            self.nodes.append(last)
            self.positions.append(last.position)
            if first.flag:
                self.notes[ply] = f"The rules forbid {first.move}: {first.flag}"
            elif text := self._tidy.get(first, comment_text(nodes)):
                self.notes[ply] = text

    def follow(self, position: Position, comment: str | None = None) -> None:
        """End at `position`: add the move that led to it, or delete the moves that came after."""
        node = self.nodes[-1]
        if position.previous is node.position and position.last_move:
            node = node.follow(position.last_move, position)
            node.comments += [comment] if comment else []
        elif position is not node.position:
            node = self.nodes[position.ply]
            self.nodes[position.ply + 1].delete()
        self.select(node)

    def _label(self, before: Position, node: Node) -> str:
        if node not in self._labels and not node.flag:
            self._labels[node] = before.game.display_move(before, node.move)
        return self._labels.get(node, node.move)
