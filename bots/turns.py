"""Lets several threads share one bot, by taking turns."""

import threading
from collections.abc import Callable
from typing import Any

from engines.search import POLL_SECONDS, Choice

Report = Callable[[Choice], None]


class Turns:
    """Whose turn it is to use a bot. A copy or a pickle of it starts with nobody's."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside: set[int] = set()
        """The thread whose turn it is, and any on which its search is making a report."""

    @property
    def is_taken(self) -> bool:
        """Whether some thread is in its turn."""
        return self._lock.locked()

    @property
    def is_mine(self) -> bool:
        """Whether the caller is within the present turn, and so must not wait for its end."""
        return threading.get_ident() in self._inside

    def take(self, stop: threading.Event | None = None) -> bool:
        """Wait for a turn. Return False, without one, if `stop` is set first."""
        while not self._lock.acquire(timeout=POLL_SECONDS):
            if stop is not None and stop.is_set():
                return False
        self._inside = {threading.get_ident()}
        return True

    def end(self) -> None:
        """Let the next thread have its turn."""
        self._inside = set()
        self._lock.release()

    def within(self, report: Report) -> Report:
        """Make a turn's reports count as part of it, on whichever thread they are made."""

        def inside(choice: Choice) -> None:
            self._inside.add(threading.get_ident())
            report(choice)

        return inside

    def __reduce__(self) -> tuple[Any, ...]:
        return Turns, ()
