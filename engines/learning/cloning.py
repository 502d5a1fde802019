"""The `clone` method: behaviour cloning, which learns to choose the moves that people chose.

The loss is the cross-entropy between the move played and the softmax over all legal moves.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal

import numpy as np

from engines.cloning.examples import Batch, Examples
from engines.cloning.lookahead import MOST_NODES, Lookahead
from engines.cloning.policy import KIND, MODELS, Policy, evaluator_checksum, packed
from engines.learning.adam import Adam
from engines.learning.method import GenerationContext, Method, Ranges, Report
from engines.weights import Arrays, Weights, shipped
from games import formats
from games.compiler import Array, struct
from games.errors import InputError, quoted
from games.formats.skipped import Skipped, log
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.system import typed_path
from games.record import UNRATED, Record

OPENING_PLIES = 10
"""The test leaves these out, as openings are known by heart."""
SAMPLED, LEAST_SAMPLED = 12, 0.05
"""A move's chance of being in a batch is this many times its chance of being played, or more."""
LONGEST_COINCIDENCE = 20
"""Two games of up to this many plies may be the same by chance."""
WARM_UP = 0.02


@dataclass(kw_only=True, eq=False)
class Cloning(Method):
    """Each generation is an epoch: one pass over the recorded moves."""

    records: str | None = None
    records_encoding: str | None = None
    """The file's text encoding, in place of the one that is detected."""
    player: str | None = None
    model: Literal["mlp", "rnn"] = "mlp"
    width: int = 128
    nodes: int = 500
    """The lookahead goes beyond two plies until it has used this many."""
    eval: Literal["handwritten", "best"] = "handwritten"
    """The lookahead's. `best` ties the model to the learned evaluation that we now ship."""
    start: str | None = None
    """A file to go on from, whose model, width, nodes and eval are kept. With `player`, ours."""
    epochs: int = 6
    rate: float | None = None
    decay: float = 0.15
    test_every: int = 10
    """One game in this many is held out as the test. 0 is for none."""
    memory: float = 1000
    """No further game is read once the examples take this many megabytes."""
    first_games: int = 1
    growth: float = 1

    unit = "epochs"
    bot = "like(net={})"
    ranges: ClassVar[Ranges] = {
        "width": (2, 1024),
        "nodes": (0, MOST_NODES),
        "epochs": (1, 10_000),
        "rate": (1e-6, 0.1),
        "decay": (0, 5),
        "test_every": (0, 10**6),
        "memory": (0.001, 10**6),
        "first_games": (1, 1),
        "growth": (1, 1),
    }

    def attach(self, game: Game) -> None:
        super().attach(game)
        game.require_encoding()
        if self.records is None:
            raise InputError("clone needs games to learn from: give --records FILE")

    def set_up(self, seed: int) -> None:
        self._start = start = self._starting_policy()
        self._model = start.model if start else MODELS[self.model](self.game, self.width)
        self._nodes = start.nodes if start else self.nodes
        evaluator = evaluator_checksum(self.game) if self.eval == "best" else None
        self._evaluator = start.evaluator if start else evaluator
        self._examples, (is_learned, is_tested) = self._read()
        is_asked, plies = self._examples.counts > 0, self._examples.plies
        self._learned = np.flatnonzero(is_asked & is_learned)
        self._tested = np.flatnonzero(is_asked & is_tested & (plies >= OPENING_PLIES))
        if not len(self._learned):
            raise InputError(f"{self.records} has no move to learn from, outside the test games")
        counts = self._examples.counts
        self._chances = np.repeat((1 / np.maximum(counts, 1)).astype(np.float16), counts)
        """Each move's, when it was last scored."""
        layers, random = self._model.layers(), np.random.default_rng(seed)
        layout = struct(**{name: (np.float32, shape) for name, (shape, _) in layers.items()})
        self._adam, self._gradient = Adam(layout, self.decay), np.zeros(1, layout)
        self._weights = {name: self._adam.parameters[name] for name in layers}
        for name, (shape, spread) in layers.items():
            self._weights[name][:] = (
                start.arrays[name] if start else random.normal(0, spread, shape)
            )

    def _starting_policy(self) -> Policy | None:
        ours = shipped(self.game, KIND)
        if self.start is None and not (self.player and self.model == "mlp" and ours.exists()):
            return None
        path = ours if self.start is None else typed_path(self.start)
        return Policy(self.game, Weights.load(path, self.game, KIND))

    def _read(self) -> tuple[Examples, Array]:
        """Return the examples, and the `split` of their positions."""
        lookahead = Lookahead(self.game, self._nodes, is_learned=self._evaluator is not None)
        look = lookahead.look if self._model.looks_ahead else None
        parts: list[Examples] = []
        lines, megabytes = [], 0.0
        with announce(f"Reading {self.records}") as activity:
            for record, sides in self._games():
                if megabytes > self.memory:
                    log.warning(f"Only the first {len(parts):,} games fit: raise memory= for more")
                    break
                # A move that our rules forbid leads to a position with no history.
                is_asked = [
                    before.player in sides
                    and len(before.legal_moves()) > 1
                    and bool(after.previous)
                    for before, after in pairwise(record.positions)
                ]
                parts.append(
                    Examples.of(record.positions, record.ratings, [*is_asked, False], look)
                )
                lines.append(record.moves)
                megabytes += parts[-1].megabytes
                activity.update(None, f"{len(parts):,} games")
        lengths = [len(each.states) for each in parts]
        return Examples.joined(parts), np.repeat(split(lines, self.test_every), lengths, axis=1)

    def _games(self) -> Iterator[tuple[Record, list[int]]]:
        """Yield each game to learn from, with the sides whose moves are wanted."""
        path, wanted = typed_path(str(self.records)), _plain(self.player or "")
        skipped, used, names = Skipped(path), 0, Counter[str]()
        for number, record in enumerate(formats.read(path, self.game, self.records_encoding), 1):
            if isinstance(record, InputError):
                skipped(record)
            elif record.start.game != self.game:
                skipped(f"game {number}: it is of {record.start.game.spec}, not {self.game.spec}")
            else:
                names.update(filter(None, record.players))
                sides = [side for side, name in enumerate(record.players) if _plain(name) == wanted]
                if sides or not wanted:
                    used += 1
                    yield record, sides if wanted else [0, 1]
        if wanted and not used and (names or not skipped.count):
            raise _no_such_player(str(self.player), str(self.records), names)
        skipped.report(used)

    def learn(self, generation: GenerationContext) -> Report:
        random, loss = np.random.default_rng(generation.seed), 0.0
        groups = [*self._model.groups(self._examples, self._learned, random)]
        gradient = {name: self._gradient[0][name] for name in self._weights}
        rate = self.rate or (0.0005 if self._start else 0.003)
        for step, positions in enumerate(groups):
            if generation.stop_flag[0]:
                return Report()
            generation.activity.fraction = step / len(groups)
            loss += self._backpropagate(self._examples.batch(positions), gradient, random)
            done = (generation.number - 1 + (step + 0.5) / len(groups)) / self.epochs
            share = min(done / WARM_UP, 1 - done)
            self._adam.step(self._gradient.view(np.float32), 1 / len(positions), rate * share)
        is_finished = generation.number >= self.epochs
        return Report(loss / len(self._learned), self._test(random), is_finished=is_finished)

    def _backpropagate(self, batch: Batch, gradient: Arrays, random: np.random.Generator) -> float:
        """Add a batch's gradient, and return its loss.

        This is a sampled softmax. Most moves are plainly bad and teach little, so only a few of
        those are scored, and each stands in for as many as were left out.
        """
        odds = (SAMPLED * self._chances[batch.rows].astype(np.float32)).clip(LEAST_SAMPLED, 1)
        odds[batch.is_played] = 1
        is_kept = random.random(len(odds)) < odds
        batch, odds = batch.only(is_kept), odds[is_kept]
        scores, backward = self._model.scores(self._weights, batch, random)
        chances, is_played = batch.softmax(scores - np.log(odds)), batch.is_played
        backward(chances - is_played, gradient)
        self._chances[batch.rows] = chances * odds
        return _cross_entropy(chances[is_played])

    def _test(self, random: np.random.Generator) -> dict[str, float]:
        if not (count := len(self._tested)):
            return {}
        right, loss = 0, 0.0
        for positions in self._model.groups(self._examples, self._tested, random):
            batch = self._examples.batch(positions)
            chances = batch.softmax(self._model.scores(self._weights, batch)[0])
            likeliest = np.lexsort((-chances, batch.owners))[batch.starts]
            right += batch.is_played[likeliest].sum()
            loss += _cross_entropy(chances[batch.is_played])
        return {"Test loss": loss / count, "Test moves": count, "Predicted, %": 100 * right / count}

    def weights(self) -> Weights:
        ratings = self._examples.ratings[self._learned]
        rated = ratings[ratings != UNRATED]
        span = (
            np.percentile(rated, (0, 50, 100)).astype(int).tolist() if len(rated) else [UNRATED] * 3
        )
        return packed(self._model, self._weights, self._nodes, self._evaluator, span)

    def checkpoint(self) -> Arrays:
        return {**self._adam.checkpoint(), "chances": self._chances}

    def restore(self, checkpoint: Arrays) -> None:
        if checkpoint["chances"].shape != self._chances.shape:
            raise InputError(f"{self.records} has changed since this run: choose another folder")
        self._adam.restore(checkpoint)
        self._chances[:] = checkpoint["chances"]


def split(
    lines: Sequence[Sequence[str]], test_every: int = Cloning.test_every
) -> tuple[Array, Array]:
    """Say which games are learned, and which are tested, given their moves.

    Files repeat games. A copy is no test, and a long one would only be learned by heart.
    """
    is_learned, learned = np.zeros(len(lines), bool), set()
    for place, line in enumerate(lines):
        if not test_every or (place + 1) % test_every:
            is_learned[place] = line not in learned or len(line) <= LONGEST_COINCIDENCE
            learned.add(line)
    return is_learned, np.array([line not in learned for line in lines])


def _cross_entropy(chances: Array) -> float:
    return float(-np.log(np.maximum(chances, 1e-30)).sum())


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace(",", " ").split())


def _no_such_player(player: str, records: str, names: Counter[str]) -> InputError:
    if not names:
        return InputError(f"{records} names no players, so it has no games of {quoted(player)}")
    words = set(_plain(player).split())
    ranked = [name for name, _ in names.most_common()]
    alike = [name for name in ranked if words & set(_plain(name).split())]
    others = ", ".join(map(quoted, (alike or ranked)[:3]))
    return InputError(f"{records} has no games of {quoted(player)}: its players include {others}")
