"""Lets slow one-off work, such as compiling, tell whichever interface is running."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Activity:
    """One piece of slow work. `fraction` is how much is done, where that is known."""

    description: str
    fraction: float | None = None

    def __str__(self) -> str:
        return self.description + ("..." if self.fraction is None else f": {self.fraction:.0%}")


running: list[Activity] = []
"""The activities under way, oldest first. A window can read this as it draws."""

listeners: list[Callable[[], None]] = []
"""Called, on the working thread, whenever an activity starts or ends."""


@contextmanager
def announce(description: str) -> Iterator[Activity]:
    """Mark the enclosed work as slow. Set `fraction` on the result to show progress."""
    activity = Activity(description)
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
