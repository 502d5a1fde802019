"""Tabular Q-learning: off-policy learning of each move's value, by trial and error.

After each move, its value moves towards the reward, or else towards the best value in the position
that it led to.

In a game for two, one table plays both sides, and the opponent's gain is the mover's loss.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engines.evaluation import qtable
from engines.learning.method import GenerationContext, Method, Ranges, Report
from engines.learning.tabular.grading import Grader
from engines.learning.tabular.graph import explore
from engines.weights import Arrays, Weights
from games.chance import chance, new_dice, roll
from games.compiler import Array, Bits, Struct, Token, inline, kernel, struct
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import copy_struct
from games.rules import ONGOING, Rules, ending, reward

ENTRY = struct(key=np.uint64, value=np.float32, visits=np.uint32)
PROBES = 16
"""A key lies in one of this many places. If all are taken, the least visited is forgotten."""
MAX_PLIES = 200
SHUFFLE_PLIES = 25
GAMES_AT_A_TIME = 2000


@dataclass(kw_only=True, eq=False)
class QLearning(Method):
    """A table of move values, learned by trial and error. For tiny games and the eight-puzzle."""

    first_games: int = 2000
    growth: float = 1.8
    most_games: int = 1_000_000
    exploration: float = 0.8
    """Epsilon: the share of moves that are random. The values learned are still of best play."""
    rate: float = 1
    """How far a value moves towards its target. These games have no chance, so all the way."""
    discount: float = 0.95
    """What a reward is worth for each move that it is further off."""
    memory: float = 32
    """The table's size in megabytes."""

    player_counts = (1, 2)
    bot = "qlearning(table={})"
    ranges: ClassVar[Ranges] = {
        **dict.fromkeys(("exploration", "rate", "discount"), (0, 1)),
        "memory": (0.001, 2**15),
    }

    def set_up(self, seed: int) -> None:
        game, moves = self.game, self.game.rules.max_moves
        self._table = np.zeros(int(self.memory * 2**20) // ENTRY.itemsize, ENTRY)
        self._hasher = qtable.MoveHasher(game, folds=True)
        episode_type = struct(
            first=game.state_type,
            start=game.state_type,
            state=game.state_type,
            past=(np.uint64, MAX_PLIES),
            moves=(np.int32, moves),
            keys=(np.uint64, moves),
            dice=(np.uint64, 1),
            is_puzzle=np.bool_,
            updates=np.int64,
            **dict.fromkeys(("exploration", "rate", "discount", "squared_errors"), np.float64),
        )
        self._episode = episode = np.zeros(1, episode_type)[0]
        episode["first"] = episode["start"] = game.start().state
        episode["is_puzzle"] = game.is_puzzle
        for name in ("exploration", "rate", "discount"):
            episode[name] = getattr(self, name)
        self._grader = Grader(game, graph, self._hasher) if (graph := explore(game)) else None

    def learn(self, generation: GenerationContext) -> Report:
        episode, hasher = self._episode, self._hasher
        episode["dice"] = new_dice(generation.seed)
        episode["updates"] = episode["squared_errors"] = 0
        for done in range(0, generation.games, GAMES_AT_A_TIME):
            generation.activity.fraction = done / generation.games
            count = 0 if generation.stop_flag[0] else min(GAMES_AT_A_TIME, generation.games - done)
            _play_games(hasher.rules, hasher.token, hasher.work, episode, self._table, count)
        weights = self.weights()
        grades = self._grader.grade(weights) if self._grader else {}
        loss = episode["squared_errors"] / max(episode["updates"], 1)
        is_perfect = bool(grades) and min(grades.values()) == 100
        return Report(loss, {"Entries": len(weights.arrays["keys"])} | grades, None, is_perfect)

    def weights(self) -> Weights:
        used = self._table[self._table["visits"] > 0]
        return qtable.pack(used["key"], used["value"], self._hasher.is_folded)

    def checkpoint(self) -> Arrays:
        places = np.flatnonzero(self._table["visits"])
        return {"places": places, "entries": self._table[places]}

    def restore(self, checkpoint: Arrays) -> None:
        self._table[checkpoint["places"]] = checkpoint["entries"]


@kernel
def _play_games(
    rules: Rules, hasher: Token, work: Struct, episode: Struct, table: Array, games: int
) -> None:
    """Play episodes by the epsilon-greedy policy, updating the table after each move."""
    state = episode.state
    for _ in range(games):
        if episode.is_puzzle:
            _shuffle_start(rules, episode)
        copy_struct(state, episode.start)
        last_key = uint64(0)
        for ply in range(MAX_PLIES):
            count = rules.legal_moves(state, episode.past[:ply], episode.moves)
            end = ending(rules, state, episode.past[:ply], count)
            if end == ONGOING:
                hasher.key_moves(rules, hasher, work, state, episode.moves[:count], episode.keys)
                place, value = _best_move(table, episode.keys[:count], episode.dice)
            else:
                place, value = 0, float(reward(rules, state, end))
            if ply > 0:
                _bellman_update(table, episode, last_key, value if episode.is_puzzle else -value)
            if end != ONGOING:
                break
            if chance(episode.dice, episode.exploration):
                place = int64(roll(episode.dice, count))
            last_key, episode.past[ply] = episode.keys[place], rules.key(state)
            rules.play(state, episode.moves[place])


@inline
def _shuffle_start(rules: Rules, episode: Struct) -> None:
    """Exploring starts: let a puzzle's start wander, so that in time every position is one."""
    for _ in range(SHUFFLE_PLIES):
        count = rules.legal_moves(episode.start, episode.past[:0], episode.moves)
        if count:
            rules.play(episode.start, episode.moves[roll(episode.dice, count)])
        else:
            copy_struct(episode.start, episode.first)


@inline
def _best_move(table: Array, keys: Array, dice: Array) -> tuple[int, float]:
    """Return the place and the value of the best move. Looking from a random place breaks ties."""
    best, highest, first = 0, -np.inf, int64(roll(dice, len(keys)))
    for step in range(len(keys)):
        place = (first + step) % len(keys)
        entry = _entry_for(table, keys[place])
        value = entry.value if entry.key == keys[place] else 0.0
        if value > highest:
            best, highest = place, value
    return best, highest


@inline
def _bellman_update(table: Array, episode: Struct, key: Bits, next_value: float) -> None:
    """Move a Q-value towards the discounted value of what followed, by the learning rate."""
    entry = _entry_for(table, key)
    if entry.key != key:
        entry.key, entry.value, entry.visits = key, 0, 0
    td_error = episode.discount * next_value - entry.value
    entry.value += episode.rate * td_error
    entry.visits += entry.visits < 2**31
    episode.squared_errors += td_error * td_error
    episode.updates += 1


@inline
def _entry_for(table: Array, key: Bits) -> Struct:
    """Return the key's entry or, if it has none, the one that it would replace."""
    first = least = (key >> uint64(32)) * uint64(len(table) - PROBES + 1) >> uint64(32)
    for place in range(first, first + uint64(PROBES)):
        if table[place].key == key or table[place].visits == 0:
            return table[place]
        if table[place].visits < table[least].visits:
            least = place
    return table[least]
