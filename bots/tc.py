"""Reads a clock's text, such as `10+0.1` or `40/5:00`, for a command's `--tc` or a bot's `tc=`."""

import math
import re

from games.errors import InputError, quoted

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_CLOCK = re.compile(rf"(?:(\d{{1,9}})/)?(?:(\d+):)?{_NUMBER}(?:\+{_NUMBER})?")


def read_tc(tc: str | float) -> tuple[float, float, int | None]:
    """Return the seconds, the increment, and the moves in a period if the clock has periods."""
    if not (parts := _CLOCK.fullmatch("".join(str(tc).split()))):
        advice = "write seconds, as in 10+0.1, or moves and seconds, as in 40/60"
        raise InputError(f"cannot read the clock {quoted(tc)}: {advice}")
    minutes, seconds, increment = (float(part or 0) for part in parts.groups()[1:])
    clock = 60 * minutes + seconds, increment, int(parts[1]) if parts[1] else None
    check_clock(*clock)
    return clock


def check_clock(seconds: float, increment: float, period: int | None) -> None:
    """Refuse a clock on which no game could be played."""
    if not 0 <= increment < math.inf:
        raise InputError(f"an increment must be 0 seconds or more, not {increment:g}")
    if not 0 < (seconds or increment) < math.inf:
        raise InputError(f"a clock must start above 0 seconds, not at {seconds:g}")
    if period is not None and not (period > 0 and seconds):
        raise InputError("a clock's period needs at least one move and some time, as in 40/60")
