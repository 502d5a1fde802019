"""Keeps slow work off the drawing thread, and hands its results back to that thread."""

import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import TypeVar

from games.plumbing import activity

Result = TypeVar("Result")


def current_activity() -> activity.Activity | None:
    """Return the compiling or table building that is under way, if any is."""
    return next(reversed(activity.running[:]), None)


class Task:
    """One piece of work. Once it is cancelled, none of its callbacks is called."""

    def __init__(self, background: "Background") -> None:
        self.stop = threading.Event()
        self._background = background

    def cancel(self) -> None:
        self.stop.set()

    def report(self, callback: Callable[[Result], object], value: Result) -> None:
        """Have `callback` called with `value` on the drawing thread."""
        self._background.post(lambda: self.stop.is_set() or callback(value))


class Worker:
    """A thread that does tasks in order. It never keeps the program from ending."""

    def __init__(self, background: "Background", name: str) -> None:
        self._background = background
        self._queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._work, name=name, daemon=True)
        self.thread.start()

    def submit(
        self,
        work: Callable[[Task], Result],
        done: Callable[[Result], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Task:
        """Queue `work`. Then `done` or `failed` is called, on the drawing thread."""
        task = Task(self._background)

        def run() -> None:
            try:
                if not task.stop.is_set():
                    task.report(done, work(task))
            except Exception as error:
                task.report(failed or self._background.show_error, error)

        self._queue.put(run)
        return task

    def flush(self) -> None:
        """From another worker: wait until the queued tasks are done."""
        reached = threading.Event()
        self._queue.put(reached.set)
        while self.thread.is_alive() and not reached.wait(0.05):
            pass

    def finish(self) -> None:
        """End the thread after the tasks that are queued."""
        self._queue.put(None)

    def _work(self) -> None:
        for call in iter(self._queue.get, None):
            call()


class Background:
    """A window's workers, and the queue of calls that they send to the drawing thread."""

    def __init__(self, show_error: Callable[[Exception], object]) -> None:
        self.show_error = show_error
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._arrived = threading.Event()
        self._started: list[Worker] = []

    def start(self, name: str) -> Worker:
        self._started = [worker for worker in self._started if worker.thread.is_alive()]
        self._started.append(Worker(self, name))
        return self._started[-1]

    def post(self, call: Callable[[], object] = lambda: None) -> None:
        """From any thread: have `call` made on the drawing thread, and a frame drawn."""
        self._calls.put(call)
        self._arrived.set()

    def collect(self) -> list[Callable[[], object]]:
        """Take the calls that are waiting."""
        self._arrived.clear()
        return [self._calls.get() for _ in range(self._calls.qsize())]

    def wait(self, seconds: float) -> None:
        """Sleep until a call is posted, or for `seconds`."""
        self._arrived.wait(seconds)

    def shut_down(self, seconds: float) -> bool:
        """End every worker, and say whether all of them ended in time."""
        deadline = time.monotonic() + seconds
        for worker in self._started:
            worker.finish()
        for worker in self._started:
            worker.thread.join(max(deadline - time.monotonic(), 0))
        return not any(worker.thread.is_alive() for worker in self._started)
