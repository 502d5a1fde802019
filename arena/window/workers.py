"""Keeps slow work off the drawing thread, and hands its results back to that thread."""

import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")

_importing = threading.Lock()


def import_engines() -> None:
    """Import numba and all that needs it. Its modules cannot be imported by two threads at once."""
    with _importing:
        import_module("arena.window.play")


class Job:
    """One piece of work. Once it is cancelled, nothing more is heard from it."""

    def __init__(self, crew: "Crew") -> None:
        self.stop = threading.Event()
        self._crew = crew

    def cancel(self) -> None:
        self.stop.set()

    def tell(self, listener: Callable[[Result], object], news: Result) -> None:
        """Have `listener` called with `news` on the drawing thread."""
        self._crew.post(lambda: self.stop.is_set() or listener(news))


class Worker:
    """A thread that does jobs in order. It never keeps the program from ending."""

    def __init__(self, crew: "Crew", name: str) -> None:
        self._crew = crew
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._work, name=name, daemon=True)
        self.thread.start()

    def submit(
        self,
        work: Callable[[Job], Result],
        done: Callable[[Result], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Queue `work`. Then `done` or `failed` is called, on the drawing thread."""
        job = Job(self._crew)
        self._tasks.put(partial(self._run, job, work, done, failed or self._crew.complain))
        return job

    def catch_up(self) -> None:
        """From another worker: wait for the jobs that are queued."""
        reached = threading.Event()
        self._tasks.put(reached.set)
        while self.thread.is_alive() and not reached.wait(0.05):
            pass

    def retire(self) -> None:
        """End the thread after the jobs that are queued."""
        self._tasks.put(None)

    def _work(self) -> None:
        for task in iter(self._tasks.get, None):
            task()

    @staticmethod
    def _run(job: Job, work: Callable[[Job], Any], done: Any, failed: Any) -> None:
        if job.stop.is_set():
            return
        try:
            job.tell(done, work(job))
        except Exception as error:
            job.tell(failed, error)


class Crew:
    """All of a window's workers, and the mailbox through which they reach the drawing thread."""

    def __init__(self, complain: Callable[[Exception], object]) -> None:
        self.complain = complain
        self._mail: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._arrived = threading.Event()
        self._workers: list[Worker] = []

    def hire(self, name: str) -> Worker:
        self._workers = [worker for worker in self._workers if worker.thread.is_alive()]
        self._workers.append(Worker(self, name))
        return self._workers[-1]

    def post(self, call: Callable[[], object] = lambda: None) -> None:
        """From any thread: have `call` made on the drawing thread, and a frame drawn."""
        self._mail.put(call)
        self._arrived.set()

    def collect(self) -> list[Callable[[], object]]:
        """Take the calls that are waiting."""
        self._arrived.clear()
        return [self._mail.get() for _ in range(self._mail.qsize())]

    def wait(self, seconds: float) -> None:
        """Sleep until there is mail, or for `seconds`."""
        self._arrived.wait(seconds)

    def dismiss(self, seconds: float) -> bool:
        """Retire every worker, and say whether all of them ended in time."""
        deadline = time.monotonic() + seconds
        for worker in self._workers:
            worker.retire()
        for worker in self._workers:
            worker.thread.join(max(deadline - time.monotonic(), 0))
        return not any(worker.thread.is_alive() for worker in self._workers)
