"""A person's place in a game's tree, and their edits to its side lines and notes."""

from collections.abc import Sequence

from arena.window.model import markup
from arena.window.model.line import Line
from games.errors import InputError
from games.movetree import Node
from games.position import Position


class Navigator:
    """Moves through a `Line`'s tree. The moves of a game that `is_played` here cannot be edited."""

    def __init__(self, line: Line, is_played: bool) -> None:
        self.line, self.is_played = line, is_played
        self.cursor: Node | None = None
        """The node that is shown, or None to follow the game as it goes on."""
        self.route: Sequence[Node] = ()
        """A line that `following` keeps to, for as long as the cursor is on it."""
        self.is_edited = False
        """Whether there is work that has not been saved."""

    @property
    def node(self) -> Node:
        return self.cursor or self.line.nodes[-1]

    @property
    def is_on_line(self) -> bool:
        return self.node in self.line.ply_of

    @property
    def ply(self) -> int:
        """The ply of the game that is shown, or at which the side line that is shown leaves it."""
        node = self.node
        while node not in self.line.ply_of and node.parent:
            node = node.parent
        return self.line.ply_of.get(node, 0)

    @property
    def position(self) -> Position:
        node, line = self.node, self.line
        if node in line.ply_of and node is line.nodes[line.ply_of[node]]:
            return line.positions[line.ply_of[node]]  # The referee's own object.
        assert node.position
        return node.position

    @property
    def following(self) -> Node | None:
        """The node that a step forward goes to."""
        node = self.node
        for nodes in (self.route, self.line.path):
            if node in nodes[:-1]:
                return nodes[nodes.index(node) + 1]
        return next((each for each in node.children if each.position), None)

    def go(self, node: Node | None) -> None:
        if node and node.position:
            self.cursor = None if node is self.line.nodes[-1] else node
            self.route = self.route if node in self.route else ()

    def go_to(self, ply: int) -> None:
        """Go to a ply of the game."""
        self.go(self.line.nodes[min(max(ply, 0), len(self.line.moves))])

    def step(self, plies: int) -> None:
        for _ in range(abs(plies)):
            self.go(self.following if plies > 0 else self.node.parent)

    def switch(self, step: int) -> None:
        """Go to the next or the previous alternative, at the nearest move that has any."""
        node = self.node
        while node.parent and len(node.parent.children) == 1:
            node = node.parent
        if node.parent:
            choices = [each for each in node.parent.children if each.position]
            self.go(choices[(choices.index(node) + step) % len(choices)])

    def add(self, node: Node, moves: Sequence[str]) -> list[Node]:
        """Return the nodes of some moves from `node`, adding those that are new."""
        shown, nodes = self.node, [node]
        for move in moves:
            position = nodes[-1].position
            assert position
            nodes.append(self.line.add(nodes[-1], position.play(move)))
        self._changed(shown)
        return nodes[1:]

    def play(self, move: str) -> None:
        """Go along a move, which starts a side line if it is new."""
        is_known = any(each.move == move for each in self.node.children)
        [node] = self.add(self.node, [move])
        self.is_edited |= not is_known
        self.go(node)

    def fork_of(self, node: Node) -> Node | None:
        """Return the first move of the side line that `node` is in, if that may be promoted."""
        while node.parent and node not in self.line.ply_of:
            if self.is_played and node.parent in self.line.ply_of:
                return None
            if node is not node.parent.children[0]:
                return node if all(each.position for each in node.main_line()) else None
            node = node.parent
        return None

    def promote(self, node: Node, *, fully: bool = False) -> None:
        """Put a side line in place of the line that it varies, or `fully` of the main line."""
        shown = self.node
        while fork := self.fork_of(node):
            fork.put_first()
            self._edited(shown)
            if not fully:
                break

    def can_delete(self, node: Node) -> bool:
        return node.parent is not None and not (self.is_played and node in self.line.ply_of)

    def delete(self, node: Node) -> None:
        """Delete a move and all that follows it."""
        shown, parent = self.node, node.parent
        if parent is None or not self.can_delete(node):
            return
        successors = parent.children[1:2] if node in self.line.ply_of else []
        if not all(each.position for first in successors for each in first.main_line()):
            raise InputError("the side line that would take its place has an illegal move")
        is_gone = node is shown or node in shown.ancestors()
        node.delete()
        self._edited(parent if is_gone else shown)

    def set_comment(self, node: Node, words: str) -> None:
        if words != markup.own_words(node, self.line.game):
            markup.set_words(node, words)
            self._edited(self.node)

    def set_mark(self, node: Node, mark: str) -> None:
        markup.set_mark(node, mark)
        self._edited(self.node)

    def toggle_shape(self, shape: markup.Shape) -> None:
        markup.toggle_shape(self.node, self.line.game, shape)
        self._edited(self.node)

    def _edited(self, shown: Node) -> None:
        self.is_edited = True
        self._changed(shown)

    def _changed(self, shown: Node) -> None:
        self.line.revision += 1
        if not self.is_played:
            self.line.select_main_line()
        self.go(shown)
