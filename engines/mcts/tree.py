"""One thread's tree: its memory, its settings, and its place in the game."""

from typing import Any

import numpy as np

from engines.evaluation.evaluator import Evaluator
from engines.mcts.nodes import NODE, ROOT, keep_subtree
from engines.mcts.settings import Settings
from engines.mcts.simulation import simulate
from engines.mcts.workspace import new_workspaces
from engines.memory import aligned_zeros, reserving
from games.chance import new_dice
from games.compiler import Array
from games.game import Game
from games.position import Position

MAX_DEPTH = 1000
MAX_COUNT = 2**31 - 1
"""The most nodes, and the most visits to one, that their fields can hold."""

_prepared: set[tuple[type, Game, Any]] = set()
"""Even looking a compiled kernel up takes longer than the rest of setting up for a game."""


class Tree:
    """A tree that grows by playouts. The system provides its memory only as it is first used."""

    def __init__(
        self, game: Game, settings: Settings, seed: int, evaluator: Evaluator | None = None
    ) -> None:
        self.game = game
        self.evaluator = evaluator = evaluator or Evaluator(game, uses_handwritten=True)
        self._rules, self._evaluator = evaluator.rules, aligned_zeros(1, evaluator.state_type)[0]
        evaluator.install(self._evaluator)
        self.settings = settings
        capacity = min(int(settings.megabytes * 2**20) // NODE.itemsize, MAX_COUNT)
        with reserving(settings.megabytes, "a search tree"):
            self.nodes = np.empty(max(capacity, 1 + game.rules.max_moves), NODE)
        self.work = new_workspaces(game, settings, 1)[0]
        self.work.dice = new_dice(seed)
        self.keys = np.zeros(0, np.uint64)
        self.position: Position | None = None
        if (kind := (type(self), game, evaluator.state_type)) not in _prepared:
            keep_subtree.prepare(self.nodes, 0, 0, np.zeros(1, np.int64))
            self.prepare()
            _prepared.add(kind)

    def prepare(self) -> None:
        """Compile `grow`."""
        no_stop = np.zeros(1, np.int64)
        simulate.prepare(self._rules, self._evaluator, self.nodes, self.work, self.keys, 0, no_stop)

    def grow(self, count: int, stop_flag: Array) -> None:
        """Run `count` simulations, or fewer if stopped or proven. The root then has children."""
        simulate(self._rules, self._evaluator, self.nodes, self.work, self.keys, count, stop_flag)

    def move_to(self, position: Position, depth_limit: int | None, stop_flag: Array) -> None:
        """Make `position`, which is not over, the root, keeping whatever is known below it."""
        work, root = self.work, self._find(position)
        self.position = None
        if root != ROOT:
            work.used = 0 if root is None else keep_subtree(self.nodes, work.used, root, stop_flag)
        if work.used == 0:
            self.nodes[: ROOT + 1] = np.zeros(1, NODE)
            work.used = 1
        self.keys = np.concatenate([position.past, np.zeros(MAX_DEPTH, np.uint64)])
        work.root_state, work.root_ply = position.state, position.ply
        moves = position.move_codes()
        work.root_moves[: len(moves)], work.root_move_count = moves, len(moves)
        work.depth_limit = min(depth_limit or MAX_DEPTH, MAX_DEPTH)
        work.simulations = work.deepest = 0
        self.position = position

    def forget(self) -> None:
        """Start afresh at the next `move_to`."""
        self.position = None

    def _find(self, position: Position) -> int | None:
        """Return the node that stands for `position`, reached by the very same game, if any."""
        known = self.position
        if known is None or not self.settings.reuse or position.ply < known.ply:
            return None
        same, later = position, []
        while same.ply > known.ply and (earlier := same.previous):
            later.append(same)
            same = earlier
        if same.state.tobytes() != known.state.tobytes() or (same.past != known.past).any():
            return None
        index = ROOT
        for step in reversed(later):
            moves = [self.game.move_text(move) for move in self.children(index)["move"].tolist()]
            if step.last_move not in moves:
                return None
            index = int(self.nodes[index].first_child) + moves.index(step.last_move)
        return (
            index if {*self.children(index)["move"].tolist()} == {*position.move_codes()} else None
        )

    def children(self, index: int) -> Array:
        """Return a view of one node's children."""
        node = self.nodes[index]
        return self.nodes[node["first_child"] :][: node["child_count"]]

    @property
    def simulations(self) -> int:
        """How many have been run since `move_to`."""
        return int(self.work.simulations)

    @property
    def is_proven(self) -> bool:
        """Whether the root's value is known for certain."""
        return bool(self.nodes[ROOT].is_proven)

    @property
    def visits_left(self) -> int:
        """How many more simulations the root can count."""
        return MAX_COUNT - int(self.nodes[ROOT].visits)
