"""Bots that play the move with the highest learned value, without any search."""

from dataclasses import dataclass

import numpy as np

from bots.learned import Learned
from engines.evaluation.qnetwork import QNetwork
from engines.evaluation.qtable import QTable
from engines.search import Candidate, Choice, Search
from games.game import Game
from games.position import Position

LONGEST_SOLUTION = 1000
READERS: dict[str, type[QTable | QNetwork]] = {"qtable": QTable, "qnetwork": QNetwork}


@dataclass(kw_only=True, eq=False)
class ValueBot(Learned):
    """Equally good moves are chosen between at random."""

    def check(self, game: Game) -> None:
        super().check(game)
        self._reader(game)

    def set_up(self, game: Game) -> None:
        self._values = self._reader(game).values
        self._random = np.random.default_rng(self.seed % 2**64)
        self._values(game.start())

    def think(self, position: Position, search: Search) -> Choice:
        if position.game.is_puzzle:
            return self._follow(position, search)
        ranked = self._ranked(position)
        candidates = [Candidate(move, min(max(value, -1), 1), [move]) for value, move in ranked]
        return Choice(candidates[0].move, candidates[0].value, nodes=1, candidates=candidates)

    def _follow(self, position: Position, search: Search) -> Choice:
        """Follow the best moves, to give a whole solution if they lead to one."""
        line: list[str] = []
        seen: set[Position] = set()
        longest = min(search.limits.depth or LONGEST_SOLUTION, search.node_limit)
        while position not in seen and len(line) < longest and not (line and search.should_stop):
            seen.add(position)
            line.append(self._ranked(position)[0][1])
            if (position := position.play(line[-1])).outcome():
                return Choice(line[0], 1.0, line, len(line), depth=len(line))
        reason = "No solution was found: the table's moves did not reach the goal."
        return Choice(line[0], nodes=len(line), explanation=reason)

    def _ranked(self, position: Position) -> list[tuple[float, str]]:
        values, moves = self._values(position), position.legal_moves()
        order = np.lexsort((self._random.random(len(moves)), -values))
        return [(float(values[place]), moves[place]) for place in order]

    def _reader(self, game: Game) -> QTable | QNetwork:
        weights = self.weights(game)
        return READERS[weights.kind](game, weights)


@dataclass(kw_only=True, eq=False)
class QLearningBot(ValueBot):
    """Looks each move up in a table from Q-learning, value iteration or policy iteration."""

    table: str | None = None

    method, kinds = "qlearning", ("qtable",)

    @property
    def path(self) -> str | None:
        return self.table


@dataclass(kw_only=True, eq=False)
class DqnBot(ValueBot):
    """Asks a network from deep Q-learning what each move is worth, and searches no further."""

    net: str | None = None

    player_counts = (2,)
    method, kinds = "dqn", ("qnetwork",)

    @property
    def path(self) -> str | None:
        return self.net
