"""What every call does for the person who makes it: short errors, and progress in a notebook."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from bots.players import seeded
from games.errors import InputError
from games.plumbing import activity

PROGRESS_SECONDS = 0.5

Folder = str | os.PathLike[str] | bool | None
"""Where results are kept: nowhere, in a folder, or if True, where the command would put them."""
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def public(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Show a call's progress, and keep our own frames out of the traceback of bad input."""

    @wraps(call)
    def wrapped(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            # The caller's random numbers go on afterwards as if there had been no call.
            with _progress_in_notebook(), seeded(secrets.randbits(63)):
                return call(*arguments, **options)
        except InputError as error:
            raise error.with_traceback(None) from None

    return wrapped


def folder_options(out: object) -> dict[str, Any]:
    """Return `out` as an option. True leaves the choice of a folder to the run."""
    return {} if out is None or isinstance(out, bool) else {"out": out}


@contextmanager
def _progress_in_notebook() -> Iterator[None]:
    shell = "IPython" in sys.modules and import_module("IPython").get_ipython()
    if not hasattr(shell, "kernel") or activity.listeners:
        yield
        return
    line = import_module("IPython.display").display({"text/plain": ""}, raw=True, display_id=True)
    due = 0.0

    def update() -> None:
        nonlocal due
        if activity.running and (time.monotonic() > due or not activity.running[-1].status):
            due = time.monotonic() + PROGRESS_SECONDS
            line.update({"text/plain": str(activity.running[-1])}, raw=True)

    activity.listeners.append(update)
    try:
        yield
    finally:
        activity.listeners.remove(update)
        line.update({"text/plain": ""}, raw=True)
