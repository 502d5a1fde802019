"""Deep Q-learning (DQN): Q-learning with a network in the table's place.

Two things keep it stable. With *experience replay*, it learns from transitions drawn at random
from a replay buffer, not from each move as it is played. And its targets come from a
*target network*, a copy of the network that is seldom updated.
"""

from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import numpy as np

from engines.evaluation.accumulator import whole_vectors
from engines.evaluation.features import list_features, list_images
from engines.evaluation.qnetwork import action_value, activate, layers_type
from engines.learning.adam import Adam
from engines.learning.method import GenerationContext, Method, Ranges, Report
from engines.learning.samples import ReplayBuffer, ReplayWindow, sample_index
from engines.weights import Arrays, Weights
from games.chance import chance, new_dice, roll
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import float32, int64
from games.compiler.intrinsics import copy_struct
from games.rules import ONGOING, Rules, ending, reward

MAX_PLIES = 400
BATCH, TARGET_UPDATE_STEPS = 256, 100
INITIAL_DEVIATION, WEIGHT_DECAY, LEAST_RATE = 0.1, 0.02, 0.05
TEST_GAMES = 500


@dataclass(kw_only=True, eq=False)
class DeepQLearning(Method):
    """A network of move values, learned by trial and error. It plays with no search."""

    first_games: int = 1000
    width: int = 192
    exploration: float = 0.1
    """Epsilon: the share of moves that are random."""
    rate: float = 0.001
    discount: float = 0.99
    visits: float = 3
    """How many moves are replayed for each one played."""
    memory: float = 64
    """The replay buffer's size in megabytes."""

    bot = "dqn(net={})"
    ranges: ClassVar[Ranges] = {
        **dict.fromkeys(("exploration", "rate", "discount"), (0, 1)),
        "width": (1, 2048),
        "visits": (0.01, 1000),
        "memory": (1, 2**20),
    }

    def set_up(self, seed: int) -> None:
        game, encoding, width = self.game, self.encoding, whole_vectors(self.width)
        layers = layers_type(encoding, width)
        self._adam = Adam(layers, WEIGHT_DECAY)
        self._network = network = self._adam.parameters
        network["rows"] = np.random.default_rng(seed).normal(
            0, INITIAL_DEVIATION, network["rows"].shape
        )
        transition_type = struct(
            words=(np.uint64, encoding.words),
            actions=(np.uint16, game.rules.max_moves),
            count=np.uint16,
            taken=np.uint16,
            is_last=np.bool_,
            reward=np.int8,
        )
        self._replay = ReplayBuffer(transition_type, self.memory)
        work_type = struct(
            gradient=layers,
            target_network=layers,
            hidden=(np.float32, width),
            start=game.state_type,
            state=game.state_type,
            past=(np.uint64, MAX_PLIES + 1),
            dice=(np.uint64, 1),
            total=np.int64,
            moves=(np.int32, game.rules.max_moves),
            features=(np.uint16, encoding.features),
        )
        self._works = np.zeros(1, work_type)
        self._works["start"] = game.start().state

    def learn(self, generation: GenerationContext) -> Report:
        work, replay, encoding = self._works[0], self._replay, self.encoding
        work["dice"], gradient = new_dice(generation.seed), self._works["gradient"].view(np.float32)
        rate = self.rate * max(1 - generation.share_done, LEAST_RATE)
        images, steps_due = (encoding.feature_images, encoding.action_images), 0.0
        losses: list[float] = []
        for number in range(generation.games):
            if generation.stop_flag[0]:
                break
            generation.activity.fraction, work["total"] = number / generation.games, replay.total
            self._play(replay.ring, self.exploration, self.exploration)
            steps_due += self.visits * (work["total"] - replay.total) / BATCH
            replay.total = int(work["total"])
            while len(losses) < steps_due:
                if len(losses) % TARGET_UPDATE_STEPS == 0:
                    work["target_network"] = self._network
                window = replay.latest(replay.total)
                losses.append(_add_gradients(self._network, work, images, window, self.discount))
                self._adam.step(gradient, 1 / BATCH, rate)
        return Report(fmean(losses or [0]), {"Against random, %": self._against_random()})

    def _play(self, transitions: Array, *epsilons: float) -> int:
        token, work = self.encoding.token, self._works[0]
        by_player = float(epsilons[0]), float(epsilons[1])
        return _play_game(self.game.rules, token, self._network, work, transitions, by_player)

    def _against_random(self) -> float:
        transitions = self._replay.ring[:1].copy()
        lead = sum(
            self._play(transitions, 0, 1) - self._play(transitions, 1, 0)
            for _ in range(TEST_GAMES // 2)
        )
        return 50 + 50 * lead / TEST_GAMES

    def weights(self) -> Weights:
        network = self._network
        return Weights("qnetwork", {name: network[name].copy() for name in network.dtype.names})

    def checkpoint(self) -> Arrays:
        """The replay buffer is left out: it soon fills again."""
        return self._adam.checkpoint()

    def restore(self, checkpoint: Arrays) -> None:
        self._adam.restore(checkpoint)


@kernel
def _play_game(
    rules: Rules,
    encoding: Token,
    network: Struct,
    work: Struct,
    transitions: Array,
    epsilons: tuple[float, float],
) -> int:
    """Play an epsilon-greedy game into the replay buffer. Return 1, 0 or -1 for player 0."""
    state, ply = work.state, 0
    copy_struct(state, work.start)
    count = rules.legal_moves(state, work.past[:0], work.moves)
    while True:
        transition = transitions[work.total % len(transitions)]
        _record_choices(encoding, work, transition, count)
        if chance(work.dice, epsilons[state.player]):
            place = int64(roll(work.dice, transition.count))
        else:
            place = _best_action(network, work, transition)[0]
        transition.taken, work.past[ply] = transition.actions[place], rules.key(state)
        rules.play(state, work.moves[place])
        work.total, ply = work.total + 1, ply + 1
        count = rules.legal_moves(state, work.past[:ply], work.moves)
        end = ending(rules, state, work.past[:ply], count)
        transition.is_last = end != ONGOING or ply == MAX_PLIES
        transition.reward = -reward(rules, state, end)
        if transition.is_last:
            return int64(transition.reward) if state.player else -int64(transition.reward)


@inline
def _record_choices(encoding: Token, work: Struct, transition: Struct, count: int) -> None:
    """Describe the position, and keep its sensible moves, or else its first."""
    encoding.describe(work.state, int64(work.state.player), transition.words)
    kept = 0
    for move in work.moves[:count]:
        work.moves[kept], transition.actions[kept] = move, encoding.action(work.state, move)
        kept += encoding.is_sensible(work.state, move)
    transition.count = max(kept, 1)


@inline
def _best_action(network: Struct, work: Struct, transition: Struct) -> tuple[int, float]:
    """Return the place of the greedy action, and its Q-value."""
    activate(network, work.features[: list_features(transition.words, work.features)], work.hidden)
    best, highest = 0, -np.inf
    for place in range(transition.count):
        value = action_value(network, work.hidden, transition.actions[place])
        if value > highest:
            best, highest = int64(place), value
    return best, highest


@kernel
def _add_gradients(
    network: Struct,
    work: Struct,
    images: tuple[Array, Array],
    window: ReplayWindow,
    discount: float,
) -> float:
    """Replay a minibatch, each move turned by a random symmetry. Return the mean squared error."""
    transitions, total = window[0], 0.0
    for _ in range(BATCH):
        index, image = sample_index(window, work.dice), roll(work.dice, len(images[0]))
        transition, target = transitions[index], float(transitions[index].reward)
        if not transition.is_last:  # The Bellman target. The next position is the opponent's.
            reply = _best_action(
                work.target_network, work, transitions[(index + 1) % len(transitions)]
            )[1]
            target = -discount * min(max(reply, -1), 1)
        features = work.features[: list_images(transition.words, images[0][image], work.features)]
        activate(network, features, work.hidden)
        action = images[1][image, transition.taken]
        error = action_value(network, work.hidden, action) - target
        total += error * error
        _backward(network, work, features, action, float32(error))
    return total / BATCH


@inline
def _backward(network: Struct, work: Struct, features: Array, action: int, error: float) -> None:
    """Backpropagation: add one transition's gradient to `work.gradient`."""
    hidden, gradient = work.hidden, work.gradient
    for unit in range(len(hidden)):
        gradient.worth[unit] += error * hidden[unit]
        gradient.advantages[action, unit] += error * hidden[unit]
        weight = network.worth[unit] + network.advantages[action, unit]
        hidden[unit] = error * weight if hidden[unit] > 0 else float32(0)
        gradient.biases[unit] += hidden[unit]
    for feature in features:
        for unit in range(len(hidden)):
            gradient.rows[feature, unit] += hidden[unit]
