"""Takes a method through its generations."""

import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from arena.ratings.match import Difference, difference
from arena.training.folder import Folder
from arena.training.plan import Generation, Plan, shard_sizes
from arena.workers import ClusterPool, ThreadPool, WorkerPool
from engines.learning.method import GenerationContext
from engines.weights import Weights
from games.compiler import Array
from games.plumbing.activity import announce
from games.plumbing.system import typed_path

PLAYING, LEARNING, DUELLING = range(3)
FIRST_PLAYING_SHARE = 0.5
"""A guess at how much of a generation's time its games take, until one has been timed."""
DUEL_SHARE, FEWEST_PAIRS, MOST_PAIRS = 0.04, 16, 500
LEAST_SUPERIORITY = 0.2
"""Later weights have seen more games, so they become the best unless a duel speaks against it."""


class Training:
    """One run, new or resumed."""

    def __init__(self, plan: Plan, path: Path, seed: int | None) -> None:
        self._started = time.monotonic()
        method = plan.build()
        plan = replace(plan, sizes=tuple(method.sizes().items()))
        self.folder = Folder(path, plan, seed, method.shard_arrays)
        self.history = self.folder.history
        self._playing_share = FIRST_PLAYING_SHARE
        try:
            self.plan = replace(plan, sizes=tuple(self.folder.sizes.items()))
            self.method = method if self.plan == plan else self.plan.build()
            self._set_up()
        except BaseException:
            self.folder.close()
            raise

    @property
    def seconds(self) -> float:
        """The time spent so far, in this process and before."""
        return time.monotonic() - self._started

    @property
    def games(self) -> int:
        return self.history[-1].games if self.history else 0

    def run(self, threads: int, cluster: str | None = None) -> Generator[Generation, None, None]:
        """Yield each generation until a limit is reached. After an interrupt, the last stands."""
        self._stop_flag = np.zeros(1, np.int64)
        with ExitStack() as stack:
            stack.callback(self.folder.close)
            self._activity = stack.enter_context(announce("Training"))
            self._threads = stack.enter_context(closing(ThreadPool(threads)))
            self._players: WorkerPool = self._threads
            if cluster:
                self._players = stack.enter_context(closing(ClusterPool(cluster, self.method.game)))
            stack.callback(self._stop_flag.fill, 1)
            while games := self.plan.next_size(self.method, self.history):
                self._generation(games)
                yield self.history[-1]

    def _show_progress(self) -> None:
        share = self.plan.share_done(self.seconds, self.games)
        self._activity.update(share, f"generation {len(self.history) + 1}, {share:.0%} done")

    def _distribute(
        self, operation: str, jobs: Iterable[tuple[int, tuple[Any, ...]]]
    ) -> Iterator[tuple[int, Any]]:
        """Call the method's `operation` with each part's arguments. Yield the parts' results."""
        calls = (partial(_call, self.plan, operation, self._stop_flag, *job) for job in jobs)
        for result in self._players.run_all(calls):
            self._show_progress()
            yield result

    @property
    def _best(self) -> Weights:
        assert self.folder.best is not None
        return self.folder.best

    def _set_up(self) -> None:
        """Start the method afresh, or where the folder left it. Resuming is not on the clock."""
        method, folder = self.method, self.folder
        if folder.best is None:
            method.set_up(folder.seed % 2**63)
            self._latest = method.first_weights()
            folder.save(method.checkpoint(), folder.labelled(method.weights(), 0))
            return
        if self.plan.next_size(method, self.history):
            method.set_up(folder.seed % 2**63)
            with announce("Reading the stored games") as activity:
                for earlier in self.history:
                    activity.fraction = earlier.games / self.games
                    self._remember(earlier.number)
            method.restore(folder.learner)
            self._latest = method.weights() if self.history else method.first_weights()
        if self.history:
            self._best.save(folder.weights_path)
            self._started = time.monotonic() - self.history[-1].seconds

    def _generation(self, games: int) -> None:
        method, number = self.method, len(self.history) + 1
        self._show_progress()
        started, playing_seconds = self.seconds, 0.0
        if method.shard_arrays:
            if number == 1 and self.plan.reuse:
                with announce(f"Reading the games of {', '.join(self.plan.reuse)}"):
                    self.folder.adopt_shards([typed_path(each) for each in self.plan.reuse])
            else:
                playing_seconds = self._play(number, games)
            games = self._remember(number)
        share = self.plan.share_done(self.seconds, self.games + games)
        seed, pool = self._seed(number, LEARNING), self._threads
        with announce("Learning") as activity:
            context = GenerationContext(
                number, seed, games, pool.threads, share, self._stop_flag, activity
            )
            # On another thread, because Ctrl-C cannot reach a thread that is in a kernel.
            [found] = pool.run_all([partial(method.learn, context)])
        total = self.games + (found.games or games)
        weights = self.folder.labelled(method.weights(), total)
        loss = None if found.loss is None else float(found.loss)
        figures = {name: float(value) for name, value in found.figures.items()}
        row = Generation(number, 0, total, loss, figures, is_last=bool(found.is_finished))
        if method.duels:
            row = self._rate(row, weights)
        self._latest = weights
        if playing_seconds:
            self._playing_share = playing_seconds / (self.seconds - started)
        self.history.append(replace(row, seconds=self.seconds))
        self.folder.save(method.checkpoint(), weights if row.is_promoted else self._best)
        if row.is_promoted or number == 1:
            self._best.save(self.folder.weights_path)

    def _play(self, number: int, games: int) -> float:
        """Play a generation's missing shards. Return the seconds taken, or 0 if some were stored.

        The latest weights play, even if they are not the best: a learner that only saw the games
        of an unbeaten old player could never build on its own judgement.
        """
        sizes, weights = shard_sizes(self.method, games), self._latest
        started, was_begun = self.seconds, bool(self.folder.shard_paths(number))
        # Games may be slower than expected, and must leave time for learning and for the duel.
        last_start = started + self._playing_share * (self.plan.seconds - started)

        def jobs() -> Iterator[tuple[int, tuple[Any, ...]]]:
            for part, size in enumerate(sizes):
                is_due = part == 0 or self.seconds < last_start
                if is_due and not self.folder.shard_path(number, part).exists():
                    yield part, (weights, self._seed(number, PLAYING, part), size)

        with announce("Playing") as activity:
            for done, (part, shard) in enumerate(self._distribute("play", jobs()), 1):
                self.folder.store_shard(number, part, shard, sizes[part])
                activity.fraction = done / len(sizes)
        return 0 if was_begun else self.seconds - started

    def _remember(self, number: int) -> int:
        total = 0
        for path in self.folder.shard_paths(number):
            shard, games = self.folder.read_shard(path)
            self.method.remember(shard)
            total += games
        return total

    def _rate(self, row: Generation, weights: Weights) -> Generation:
        """Play new weights against the best, and rate them against the generation before.

        Those are usually the same match. Adding up only the leads that won a promotion would
        count good luck and leave bad luck out.
        """
        lead = step = self._duel(row, weights, self._best)
        if self.history and not self.history[-1].is_promoted:
            step = self._duel(row, weights, self._latest)
        elo = step.elo + (self.history[-1].elo or 0 if self.history else 0)
        row = replace(row, lead=lead.elo, low=lead.low, high=lead.high, elo=elo)
        return replace(row, is_promoted=lead.superiority >= LEAST_SUPERIORITY)

    def _duel(self, row: Generation, weights: Weights, rival: Weights) -> Difference:
        pairs = min(max(round(DUEL_SHARE * (row.games - self.games)), FEWEST_PAIRS), MOST_PAIRS)
        jobs = (
            (part, (weights, rival, self._seed(row.number, DUELLING, part), size))
            for part, size in enumerate(shard_sizes(self.method, pairs, games_each=2))
            if part == 0 or self.seconds < self.plan.seconds
        )
        results: Counter[int] = Counter()
        with announce("Playing a match against earlier weights") as activity:
            for _, half_points in self._distribute("duel", jobs):
                results.update(half_points)
                activity.fraction = results.total() / pairs
        return difference([results[half_points] for half_points in range(5)])

    def _seed(self, *place: int) -> int:
        return int(np.random.default_rng([self.folder.seed % 2**63, *place]).integers(2**62))


_method_of = lru_cache(maxsize=4)(Plan.build)


def _call(
    plan: Plan, operation: str, stop_flag: Array, part: int, arguments: tuple[Any, ...]
) -> tuple[int, Any]:
    # A flag that has come over the network may be read-only, which is another type to a kernel.
    stop_flag = np.require(stop_flag, requirements=["W", "A"])
    return part, getattr(_method_of(plan), operation)(*arguments, stop_flag)
