"""A recorded search as a tree that grows, step by step.

A replay decides nothing: it only arranges and words what the engine noted. Whatever it shows is a
function of a step's number, so going back or jumping costs no more than going on.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np

from engines.alphabeta.trace import after_null_move
from engines.search import Choice
from engines.trace import Trace
from games.position import Position
from games.rules import NO_MOVE

DONE = -1
"""The kind of every replay's last step."""
NEVER = 2**62
"""The step at which something happens that never does."""
KEPT_EVERY = 32
"""In a deep tree, positions this many plies apart are made in advance, so that none is far off."""

Style = Literal["first", "second", "open", "skipped", "goal"]
"""The root's player is to move, or the other; or the node waits, was dropped, or is a goal."""


@dataclass(slots=True, eq=False)
class Node:
    parent: Self | None
    move: int
    born: int
    """The step at which it joins the tree."""
    children: list[Self] = field(default_factory=list)
    ply: int = 0
    position: Position | None = None
    name: str = ""
    """This and `position` are filled when first asked for."""

    def __post_init__(self: Self) -> None:
        if self.parent:
            self.ply = self.parent.ply + 1
            self.parent.children.append(self)

    def path(self, most: int = NEVER) -> list[Self]:
        """List the nodes from the root to this one, or the last few of them."""
        nodes = [self]
        while len(nodes) < most and (parent := nodes[-1].parent):
            nodes.append(parent)
        return nodes[::-1]


AnyNode = TypeVar("AnyNode", bound=Node)


class Step(NamedTuple, Generic[AnyNode]):
    kind: int
    node: AnyNode
    nodes: int
    """The engine's count, up to and with this step."""
    facts: Any = None


class Look(NamedTuple):
    """What a node's box says. `detail` is a second line, for a node that the search is at."""

    label: str
    note: str = ""
    style: Style = "first"
    detail: str = ""


class Table(NamedTuple):
    """What the search is keeping in mind, such as its frontier."""

    title: str
    headings: tuple[str, ...]
    rows: list[tuple[Node | None, tuple[str, ...]]]
    marked: int | None = None


class Replay(ABC, Generic[AnyNode]):
    unit: ClassVar[str] = "node"
    """What the engine counts."""
    ranks_children: ClassVar[bool] = False
    """Whether `children` gives the most important first, rather than the oldest."""
    landmark: str
    """What happens at each of `landmarks`."""

    def __init__(self, position: Position, choice: Choice, trace: Trace) -> None:
        self.position, self.game, self.choice = position, position.game, choice
        self.search, self.settings, self.most_nodes = trace.search, trace.settings, trace.most_nodes
        self.steps: list[Step[AnyNode]] = []
        self.landmarks: list[int] = []
        self.nodes = 0
        """How many the trace shows the engine to have counted."""
        self.read(trace.steps)
        self.root = self.steps[-1].node.path()[0]
        """That of the last tree, in a search that starts again."""
        self.add(DONE, self.root)
        self.last = len(self.steps) - 1
        self.plies = np.array([step.node.ply for step in self.steps])
        self.deepest = int(self.plies.max())
        for step in self.steps:
            if step.node.ply % KEPT_EVERY == 1 or step.node.move == NO_MOVE:
                self.position_of(step.node)
        self.chosen = self.root
        """The end of the best line, or of the solution."""
        while best := self.best_child(self.chosen, self.last):
            self.chosen = best
        for child in self.root.children[:1]:
            self.name_of(child)  # Whatever this imports should not stall a frame.

    @abstractmethod
    def read(self, steps: list[tuple[Any, ...]]) -> None:
        """Build the tree from a trace, and `add` the steps."""

    @abstractmethod
    def look(self, node: AnyNode, at: int) -> Look: ...

    @abstractmethod
    def explain(self, at: int) -> tuple[str, str]:
        """Name a step, and say what it does and why."""

    @abstractmethod
    def describe(self, node: AnyNode, at: int) -> str:
        """Say what is known of a node so far."""

    @abstractmethod
    def table(self, at: int, most: int) -> Table: ...

    @abstractmethod
    def legend(self) -> tuple[str, str]:
        """Say how to read the tree."""

    @abstractmethod
    def best_child(self, node: AnyNode, at: int) -> AnyNode | None: ...

    def children(self, node: AnyNode, at: int) -> list[AnyNode]:
        return node.children[: bisect_right(node.children, at, key=attrgetter("born"))]

    def unsearched(self, node: AnyNode, at: int) -> str:
        """Count the moves from a node that are not in the tree, if they are worth a box."""
        return ""

    def tally(self, at: int) -> str:
        """Count what matters so far, beside the nodes."""
        return ""

    def playout(self, at: int) -> list[Position]:
        """List the positions beyond the tree that a step goes through."""
        return []

    def is_minor(self, node: AnyNode) -> bool:
        """Say whether a picture of the whole tree should leave a node out."""
        return False

    def add(self, kind: int, node: AnyNode, facts: Any = None) -> None:
        self.steps.append(Step(kind, node, self.nodes, facts))

    def after_subtree(self, at: int) -> int:
        """Return the next step that is not below this step's node."""
        later = np.flatnonzero(self.plies[at + 1 :] <= self.plies[at])
        return at + 1 + int(later[0]) if len(later) else self.last

    def position_of(self, node: AnyNode) -> Position:
        unknown = []
        while node.position is None and node.parent:
            unknown.append(node)
            node = node.parent
        position = node.position or self.position
        for each in reversed(unknown):
            if each.ply % KEPT_EVERY == 0:
                position = _without_past(position)
            is_null = each.move == NO_MOVE
            position = after_null_move(position) if is_null else play(position, each.move)
            each.position = position
        return position

    def name_of(self, node: AnyNode) -> str:
        """Return the move that led to a node, as people write it."""
        if not node.name:
            node.name = self.name_move(node.parent, node.move) if node.parent else "start"
        return node.name

    def name_move(self, node: AnyNode, move: int) -> str:
        if move == NO_MOVE:
            return "null move"
        position = self.position_of(node).play_on()
        text = _text_of(position, move)
        return self.game.display_move(position, text) if text else "?"

    def mover(self, node: AnyNode) -> str:
        """Name the player who is to move at a node."""
        return self.game.sides[self.position.player ^ node.ply % 2]


def play(position: Position, move: int) -> Position:
    """Play a move of a trace. A playout ignores repetition, so the past may have to be dropped."""
    start = position.play_on()
    if not _text_of(start, move):
        start = _without_past(position).play_on()
    return start.play(text) if (text := _text_of(start, move)) else position


def _text_of(position: Position, move: int) -> str | None:
    """A trace may come from a user's process, so no move of it is taken on trust."""
    codes = position.move_codes()
    return position.legal_moves()[codes.index(move)] if move in codes else None


def _without_past(position: Position) -> Position:
    return position.game.stepper.first_position(position.state)
