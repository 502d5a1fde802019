"""Runs a method's games on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from arena.tournament.cluster import SURVEY_SECONDS, check_version, connect, lost
from arena.tournament.field import code_version
from arena.training.plan import Plan
from engines.learning.method import Method
from games.compiler import Array
from games.errors import InputError

Key = TypeVar("Key")
Result = TypeVar("Result")


class Crew:
    """Workers for `Method.play` and `Method.duel`. Compiled games hold no interpreter lock."""

    def __init__(self, plan: Plan, threads: int, cluster: str | None) -> None:
        self.threads = threads
        self.stop_flag = np.zeros(1, np.int64)
        self._local = ThreadPoolExecutor(threads, "training")
        self._client = connect(cluster) if cluster else None
        code = code_version(plan.build().game) if cluster else None
        self._call = partial(_call, plan, code)

    def spread(
        self, operation: str, jobs: Iterable[tuple[Key, tuple[Any, ...]]]
    ) -> Iterator[tuple[Key, Any]]:
        """Call the method's `operation` with each job's arguments, and yield the results as they
        come. A job is only taken from `jobs` once a worker is free for it."""
        try:
            yield from self._spread(operation, iter(jobs))
        except (InputError, MemoryError):
            raise
        except Exception as error:
            if self._client is None:
                raise
            raise lost(error) from None

    def _spread(
        self, operation: str, jobs: Iterator[tuple[Key, tuple[Any, ...]]]
    ) -> Iterator[tuple[Key, Any]]:
        pool: Executor = self._client.get_executor(pure=False) if self._client else self._local
        running: dict[Future[Any], Key] = {}
        while True:
            for key, arguments in islice(jobs, max(self._workers() - len(running), 0)):
                running[pool.submit(self._call, operation, arguments, self.stop_flag)] = key
            if not running:
                return
            # A lost scheduler ends no job, but shows when the workers are counted again.
            for future in wait(running, SURVEY_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    def aside(self, work: Callable[[], Result]) -> Result:
        """Work on another thread, because Ctrl-C cannot reach a thread that is in a kernel."""
        return self._local.submit(work).result()

    def _workers(self) -> int:
        return sum(self._client.nthreads().values()) + 1 if self._client else self.threads

    def close(self) -> None:
        self.stop_flag[0] = 1
        self._local.shutdown(cancel_futures=True)
        if self._client:
            self._client.close()


def _call(
    plan: Plan, code: str | None, operation: str, arguments: tuple[Any, ...], stop_flag: Array
) -> Any:
    # A flag that has come over the network may be read-only, which is another type to a kernel.
    stop_flag = np.require(stop_flag, requirements=["W", "A"])
    return getattr(_method(plan, code), operation)(*arguments, stop_flag)


@lru_cache(maxsize=4)
def _method(plan: Plan, code: str | None) -> Method:
    if code is not None:
        check_version(plan.game, code)
    return plan.build()
