"""How a bot can fail."""

import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

from bots.outside.processes import OUR_PACKAGES
from games.errors import InputError

FaultKind = Literal["crash", "timeout", "illegal move"]


class BotFault(InputError):
    """A bot failed to prepare or to give a legal move in time. `log` is what it last printed."""

    def __init__(self, kind: FaultKind, reason: str, log: str = "") -> None:
        super().__init__(kind, reason, log)
        self.kind = kind
        self.reason = reason
        self.log = log

    def __str__(self) -> str:
        return f"{self.kind}: {self.reason}"


def fault_of(error: Exception) -> BotFault:
    """Describe an exception as a crash. If a user's code raised it, the traceback is theirs."""
    if isinstance(error, BotFault):
        return error
    report = traceback.TracebackException.from_exception(error)
    if places := [at for at, frame in enumerate(report.stack) if is_users_file(frame.filename)]:
        del report.stack[: places[0]]
    reason = f"{type(error).__name__}: {error}".removesuffix(": ")
    return BotFault("crash", reason, "".join(report.format()))


@contextmanager
def users_faults() -> Iterator[None]:
    """Raise as a `BotFault` any exception that comes out of a user's code."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if any(is_users_file(frame.filename) for frame in frames):
            raise fault_of(error) from None
        raise


def is_users_file(name: str) -> bool:
    """Say whether code is neither ours nor an installed library's. A notebook's cell is such."""
    return not name.startswith("<frozen") and not any(map(Path(name).is_relative_to, _installed()))


@cache
def _installed() -> list[Path]:
    libraries = [each for each in map(Path, sys.path) if any(each.glob("*.dist-info"))]
    ours = (Path(__file__).parents[1] / name for name in OUR_PACKAGES)
    return [Path(sysconfig.get_path("stdlib")), *map(Path.absolute, libraries), *ours]
