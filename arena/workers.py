"""Worker pools that call functions: on this machine's threads, or on a Dask cluster."""

import logging
import queue
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import games
from arena.version import code_version
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.extras import require

CONNECT_SECONDS = 10
COUNT_SECONDS = 2.0
"""How often a cluster's threads are counted. That is also how a lost scheduler is noticed."""
MOST_RETRIES = 3


class WorkerPool(ABC):
    """Makes calls side by side, and hands back their results in the order that they end."""

    def __init__(self) -> None:
        self.running: dict[Any, Any] = {}
        """The futures whose results have not been received."""
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    @property
    @abstractmethod
    def size(self) -> int:
        """How many calls keep every worker busy."""

    @abstractmethod
    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Start a call, which must not return None."""

    @abstractmethod
    def close(self) -> None:
        """Abandon the calls that have not begun."""

    def receive(self, seconds: float) -> Any:
        """Return the result of a call, or None if none ends within `seconds`."""
        try:
            future = self._finished.get(timeout=seconds)
        except queue.Empty:
            return None
        return self._result(future, self.running.pop(future))

    def map_unordered(self, function: Callable[..., Any], jobs: Iterable[Any]) -> Iterator[Any]:
        """Yield `function(job)` for each job. One is only taken once a worker is free for it."""
        waiting = iter(jobs)
        while True:
            while len(self.running) < self.size and (job := next(waiting, None)) is not None:
                self.submit(function, job)
            if not self.running:
                return
            if (result := self.receive(COUNT_SECONDS)) is not None:
                yield result

    def _track(self, future: Any, call: Any = None) -> None:
        self.running[future] = call
        future.add_done_callback(self._finished.put)

    def _result(self, future: Any, call: Any) -> Any:
        return future.result()


class ThreadPool(WorkerPool):
    """Threads of this process. They suit compiled work, which holds no interpreter lock."""

    def __init__(self, threads: int) -> None:
        super().__init__()
        self._threads, self._executor = threads, ThreadPoolExecutor(threads, "worker")

    @property
    def size(self) -> int:
        return self._threads

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._track(self._executor.submit(function, *arguments))

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class Cluster(WorkerPool):
    """The Dask scheduler at `address`. Its machines must have the same code for `game` as this."""

    def __init__(self, address: str, game: Game) -> None:
        require("distributed", "distributed", "--cluster")
        from distributed import Client

        super().__init__()
        # It would log its own tracebacks about a failure that `_lost` puts in one line.
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            reason = f"cannot reach a Dask scheduler at {quoted(address)}: {error}"
            raise InputError(reason) from None
        self._version = game.spec, code_version(game)
        self._threads, self._count_due = 0, 0.0

    @property
    def size(self) -> int:
        """One for each thread, and one more for whichever is free first."""
        if time.monotonic() > self._count_due:
            with _failures_in_one_line():
                self._threads = sum(self._client.nthreads().values())
            self._count_due = time.monotonic() + COUNT_SECONDS
        return self._threads + 1

    def share(self, value: object) -> Any:
        """Send a large value once. Pass what this returns to `submit` in its place."""
        # A task, unlike scattered data, is computed again when the worker that held it dies.
        return self._client.submit(_unchanged, value, pure=False)

    def submit(self, function: Callable[..., Any], *arguments: Any, failures: int = 0) -> None:
        with _failures_in_one_line():
            future = self._client.submit(_call, *self._version, function, *arguments, pure=False)
        self._track(future, (function, arguments, failures))

    def receive(self, seconds: float) -> Any:
        if self.size > 1:
            return super().receive(seconds)
        with announce("Waiting for the cluster to have a worker"):
            return super().receive(seconds)

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)

    def _result(self, future: Any, call: Any) -> Any:
        from distributed import KilledWorker

        function, arguments, failures = call
        try:
            return future.result()
        except (InputError, RuntimeError, MemoryError):
            raise
        except Exception as error:
            if not isinstance(error, KilledWorker) or failures == MOST_RETRIES:
                raise _lost(error) from None
        return self.submit(function, *arguments, failures=failures + 1)


@contextmanager
def _failures_in_one_line() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _lost(error) from None


def _lost(error: BaseException) -> InputError:
    detail = f"{type(error).__name__}: {error}" if str(error) else "its scheduler has gone"
    return InputError(
        f"the cluster failed ({detail}). The games so far are safe; "
        "check that its machines run this Plyground, and run the same command again"
    )


def _unchanged(value: object) -> object:
    return value


def _call(game: str, code: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if code_version(games.load(game)) != code:
        raise InputError("the cluster runs another version of Plyground: install this one there")
    return function(*arguments)
