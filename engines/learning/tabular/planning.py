"""The methods `value_iteration` and `policy_iteration`, which solve a game and play no games."""

from abc import abstractmethod
from contextlib import closing
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation import qtable
from engines.learning.method import GenerationContext, Method, Ranges, Report
from engines.learning.tabular import mdp
from engines.learning.tabular.graph import MOST_STATES, Graph, explore
from engines.search import Limits
from engines.weights import Arrays, Weights
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.spec import Spec

OPPONENTS_LIMITS = Limits(nodes=200, seconds=0.1)


@dataclass(kw_only=True, eq=False)
class Planning(Method):
    """Its result is a Q-table with every move of every position."""

    first_games: int = 4
    slip: float = 0
    """In a puzzle, the chance that a random move is made instead of the chosen one."""
    opponent: str | Spec = "perfect"
    """In a game for two: `perfect`, or any bot."""
    questions: int = 1
    """How often that bot is asked about each position, to estimate its policy."""

    player_counts = (1, 2)
    bot = "qlearning(table={})"
    ranges: ClassVar[Ranges] = {"slip": (0, 0.9), "questions": (1, 1000)}

    def attach(self, game: Game) -> None:
        super().attach(game)
        misplaced = "opponent" if game.is_puzzle else "slip"
        if getattr(self, misplaced) != getattr(Planning, misplaced):
            raise InputError(f"the option {misplaced!r} does not apply to {game.name}")

    def opponent_wanted(self) -> str | Spec | None:
        return None if str(self.opponent).lower() in ("perfect", "random") else self.opponent

    def set_up(self, seed: int) -> None:
        if (graph := explore(self.game)) is None:
            reason = f"has over {MOST_STATES:,} positions, or rules that depend on the past"
            raise InputError(f"{self.game.spec} cannot be solved in this way: it {reason}")
        if self.game.is_puzzle:
            self.process = mdp.puzzle_process(graph, self.slip)
        elif str(self.opponent).lower() == "perfect":
            self.process = mdp.perfect_process(graph)
        else:
            self.process = mdp.opposed_process(graph, self._opponent_policy(graph, seed))
        self.values = np.zeros(len(graph.states))
        hasher = qtable.MoveHasher(self.game, folds=False)
        self._keys = hasher.keys(graph.states, graph.first_edges, graph.moves)

    def _opponent_policy(self, graph: Graph, seed: int) -> Array:
        """Return the chance that the opponent takes each edge."""
        if str(self.opponent).lower() == "random":
            return 1 / graph.counts[graph.sources]
        opponent_policy = np.zeros(len(graph.moves))
        self.opponent_bot.new_game(seed)
        with closing(self.opponent_bot) as bot, announce("Asking the opponent") as activity:
            for state in np.repeat(graph.open_states, self.questions):
                position = self.game.stepper.first_position(graph.states[state])
                place = position.legal_moves().index(bot.choose(position, OPPONENTS_LIMITS).move)
                opponent_policy[graph.first_edges[state] + place] += 1 / self.questions
                activity.fraction = state / len(graph.states)
        return opponent_policy

    def learn(self, generation: GenerationContext) -> Report:
        steps, change = 0, np.inf
        while steps < generation.games and change >= mdp.TOLERANCE and not generation.stop_flag[0]:
            earlier = self.values
            self.step()
            steps, change = steps + 1, abs(self.values - earlier).max()
        if self.game.is_puzzle:
            figures = {"Mean moves": -self.values.mean(), "Most moves": -self.values.min()}
        else:
            figures = {"Value of the start": self.values[0]}
        return Report(change, figures, steps, is_finished=change < mdp.TOLERANCE)

    @abstractmethod
    def step(self) -> None:
        """Replace `values` by better ones."""

    def weights(self) -> Weights:
        return qtable.pack(self._keys, self.process.edge_values(self.values), is_folded=False)

    def checkpoint(self) -> Arrays:
        return {"values": self.values}

    def restore(self, checkpoint: Arrays) -> None:
        self.values = checkpoint["values"]


@dataclass(kw_only=True, eq=False)
class ValueIteration(Planning):
    """Solves a small game or puzzle exactly, by value iteration."""

    unit = "sweeps"

    def step(self) -> None:
        self.values = self.process.sweep(self.values)


@dataclass(kw_only=True, eq=False)
class PolicyIteration(Planning):
    """Solves a small game or puzzle exactly, by policy iteration."""

    unit = "rounds"

    def set_up(self, seed: int) -> None:
        super().set_up(seed)
        open_states = self.process.graph.open_states
        self._policy = np.full(len(open_states), mdp.UNDECIDED)
        self.values[open_states] = mdp.INITIAL_VALUE

    def step(self) -> None:
        self._policy = self.process.improve(self._policy, self.values)
        self.values = self.process.evaluate(self._policy, self.values)

    def checkpoint(self) -> Arrays:
        return super().checkpoint() | {"policy": self._policy}

    def restore(self, checkpoint: Arrays) -> None:
        super().restore(checkpoint)
        self._policy = checkpoint["policy"]
