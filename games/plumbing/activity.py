"""Progress: slow work says here how far it has got, and whichever interface is running shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(eq=False)
class Activity:
    """One piece of slow work. A display may read its fields at any time, from any thread."""

    description: str
    fraction: float | None = None
    """How much is done, where that is known."""
    status: str = ""
    """The same in words, such as `12 of 100 games`."""
    subject: object = None
    """What is being worked on, for a listener that can show more of it."""

    def update(self, fraction: float | None, status: str = "") -> None:
        """Record progress, and call the listeners."""
        self.fraction, self.status = fraction, status
        _notify()

    def __str__(self) -> str:
        detail = self.status or ("" if self.fraction is None else f"{self.fraction:.0%}")
        return self.description + (f": {detail}" if detail else "...")


running: list[Activity] = []
"""The activities under way, oldest first. A window can read this as it draws."""

listeners: list[Callable[[], None]] = []
"""Called, on the working thread, whenever an activity starts, is updated or ends."""


_is_refused = ContextVar("is_refused", default=False)


class SlowWork(BaseException):
    """Slow work was about to start under `refusing_slow_work`. It is no error to be handled."""

    def __init__(self, description: str) -> None:
        self.description = description


@contextmanager
def refusing_slow_work() -> Iterator[None]:
    """Make `announce` raise `SlowWork` on this thread, so that the work can be done elsewhere."""
    token = _is_refused.set(True)
    try:
        yield
    finally:
        _is_refused.reset(token)


@contextmanager
def announce(description: str, subject: object = None) -> Iterator[Activity]:
    """Mark the enclosed work as slow. To show progress, set the result's `fraction` or `update`."""
    if _is_refused.get():
        raise SlowWork(description)
    activity = Activity(description, subject=subject)
    running.append(activity)
    try:
        _notify()
        yield activity
    finally:
        running.remove(activity)
        _notify()


def _notify() -> None:
    for listener in listeners:
        listener()
