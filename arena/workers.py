"""Worker pools: the interface, a pool of threads, and a pool on a Dask cluster."""

import logging
import operator
import queue
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

import games
from arena.version import code_version
from games.errors import InputError, quoted
from games.game import Game
from games.game_file import GameFile
from games.plumbing.activity import announce
from games.plumbing.extras import require

CONNECT_SECONDS = 10
COUNT_SECONDS = 2.0
"""How often a cluster's threads are counted. That is also how a lost scheduler is noticed."""
MOST_RETRIES = 3


class WorkerPool(ABC):
    """Runs jobs side by side, and hands back their results in the order that they end."""

    @property
    @abstractmethod
    def has_room(self) -> bool:
        """Whether to submit another job before waiting for one to end."""

    @abstractmethod
    def submit(self, job: Any) -> None:
        """Start a job."""

    @abstractmethod
    def receive(self, seconds: float) -> Any:
        """Return a job's result, or None if none ends within `seconds`."""

    @abstractmethod
    def close(self) -> None:
        """Abandon any jobs, and leave nothing running."""

    def ease_off(self) -> bool:
        """Run no more jobs at once than there are cores. Say if the last ended among more."""
        return False

    def run_all(self, jobs: Iterable[Any]) -> Iterator[Any]:
        """Yield the results of `jobs`, each of which is only taken once there is room for it."""
        waiting, owed = iter(jobs), 0
        while True:
            if self.has_room and (job := next(waiting, None)) is not None:
                self.submit(job)
                owed += 1
            elif not owed:
                return
            elif (result := self.receive(COUNT_SECONDS)) is not None:
                owed -= 1
                yield result


class ThreadPool(WorkerPool):
    """Calls each job on a thread. That suits compiled work, which holds no interpreter lock."""

    def __init__(self, threads: int) -> None:
        self.threads, self._executor = threads, ThreadPoolExecutor(threads, "worker")
        self._running = 0
        self._finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()

    @property
    def has_room(self) -> bool:
        return self._running < self.threads

    def submit(self, job: Callable[[], object]) -> None:
        self._running += 1
        self._executor.submit(job).add_done_callback(self._finished.put)

    def receive(self, seconds: float) -> Any:
        try:
            future = self._finished.get(timeout=seconds)
        except queue.Empty:
            return None
        self._running -= 1
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class ClusterPool(WorkerPool):
    """Calls `work(job, *shared)` on a Dask cluster, whose code for `game` must be the same as ours.

    `shared` is sent only once. Unless `most` limits the jobs, each thread has `depth` of them.
    """

    def __init__(
        self,
        address: str,
        game: Game,
        work: Callable[..., object] = operator.call,
        *shared: object,
        depth: int = 1,
        most: int | None = None,
    ) -> None:
        require("distributed", "distributed", "--cluster")
        from distributed import Client

        # It would log its own tracebacks about a failure that `_lost` puts in one line.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            reason = f"cannot reach a Dask scheduler at {quoted(address)}: {error}"
            raise InputError(reason) from None
        # A task, unlike scattered data, is computed again when the worker that held it dies.
        sent = (self._client.submit(_unchanged, each, pure=False) for each in shared)
        self._arguments = game.source, code_version(game), work, *sent
        self._depth, self._most = depth, most
        self._running: dict[Any, tuple[Any, int]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads, self._count_due = 0, 0.0

    @property
    def has_room(self) -> bool:
        return len(self._running) < (self._most or self._depth * self._count_threads() + 1)

    def submit(self, job: Any, failures: int = 0) -> None:
        try:
            future = self._client.submit(_call, job, *self._arguments, pure=False)
        except Exception as error:
            raise _lost(error) from None
        self._running[future] = job, failures
        future.add_done_callback(self._finished.put)

    def receive(self, seconds: float) -> Any:
        from distributed import KilledWorker

        try:
            with nullcontext() if self._count_threads() else announce("Waiting for a Dask worker"):
                future = self._finished.get(timeout=seconds)
        except queue.Empty:
            return None
        job, failures = self._running.pop(future)
        try:
            return future.result()
        except (InputError, RuntimeError, MemoryError):
            raise
        except Exception as error:
            if not isinstance(error, KilledWorker) or failures == MOST_RETRIES:
                raise _lost(error) from None
        return self.submit(job, failures + 1)

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)

    def _count_threads(self) -> int:
        if time.monotonic() > self._count_due:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise _lost(error) from None
            self._count_due = time.monotonic() + COUNT_SECONDS
        return self._threads


def _lost(error: BaseException) -> InputError:
    detail = f"{type(error).__name__}: {error}" if str(error) else "its scheduler has gone"
    return InputError(
        f"the cluster failed ({detail}). The games so far are safe; "
        "check that its machines run this Plyground, and run the same command again"
    )


def _unchanged(value: object) -> object:
    return value


def _call(
    job: object, game: str | GameFile, code: str, work: Callable[..., object], *shared: object
) -> Any:
    if code_version(games.load(game)) != code:
        raise InputError("the cluster runs another version of Plyground: install this one there")
    return work(job, *shared)
