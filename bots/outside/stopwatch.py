"""Times a program's turn, leaving out the time in which it could not run."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, thread_time

from bots.outside import processes
from bots.outside.process_tree import ProcessTree

SHORTEST_PAUSE = 0.25
"""If we ourselves did not run for this long, the machine stood still."""
SHORTEST_EXAMINED = 0.005
"""A shorter turn is charged whole, since asking the system about it would slow quick games."""


class Stopwatch:
    """Leaves out pauses of the whole machine, and time spent waiting for a processor.

    A program can keep itself waiting, by running many threads or children. So it is always
    charged the processor time that they used, and gets no allowance while it starts children.
    """

    def __init__(self, tree: ProcessTree) -> None:
        self._tree = tree
        self._started = self._last_tick = self._last_work = self._paused = self._own_wait = 0.0
        self._first = self._latest = tree.usage()

    def start(self) -> None:
        """Begin a turn."""
        self._started = self._last_tick = perf_counter()
        self._last_work, self._paused = thread_time(), 0.0
        self._first, self._own_wait = self._latest, processes.own_seconds_waited()

    def tick(self) -> float:
        """Return the seconds since the start, pauses aside. Call it often: gaps count as pauses."""
        now, work = perf_counter(), thread_time()
        if (gap := now - self._last_tick - (work - self._last_work)) > SHORTEST_PAUSE:
            self._paused += gap
        self._last_tick, self._last_work = now, work
        return now - self._started - self._paused

    def read(self) -> float:
        """Return the seconds to charge for the turn so far."""
        if (elapsed := self.tick()) < SHORTEST_EXAMINED:
            return elapsed
        first, latest = self._first, self._tree.usage()
        self._latest = latest
        if latest.members != first.members:
            return elapsed
        waited = processes.own_seconds_waited() - self._own_wait
        waited += sum(each - first.waits.get(thread, 0) for thread, each in latest.waits.items())
        return min(
            max(elapsed - waited, latest.processor_seconds - first.processor_seconds), elapsed
        )

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Leave out the enclosed work, during which the program must be paused."""
        self.tick()
        own_wait = processes.own_seconds_waited()
        try:
            yield
        finally:
            self._paused += (now := perf_counter()) - self._last_tick
            self._last_tick, self._last_work = now, thread_time()
            self._own_wait += processes.own_seconds_waited() - own_wait
