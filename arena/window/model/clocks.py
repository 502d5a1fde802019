"""Clocks as the home screen names them and reads them: in minutes, as players do."""

import re
from typing import NamedTuple

from games.errors import InputError

_NUMBER = r"(\d{1,4}(?:\.\d{0,3})?|\.\d{1,3})"
_TYPED = re.compile(rf"(?:(\d{{1,3}})/)?{_NUMBER}(?::([0-5]\d))?(?:[+|]{_NUMBER})?")
ADVICE = (
    "Write the minutes for each side, and any seconds that each move adds: 7+2, 0:30 or 0+5. "
    "40/90+30 gives 90 minutes for every 40 moves."
)


class ClockSetting(NamedTuple):
    """The fields of a `Setup` that make its clock. Times are in seconds."""

    clock: float | None = None
    increment: float = 0.0
    period: int | None = None

    @classmethod
    def read(cls, text: str) -> "ClockSetting":
        """Read what `ADVICE` describes."""
        if not (parts := _TYPED.fullmatch("".join(text.replace(",", ".").split()))):
            raise InputError("Write minutes + seconds, as in 7+2")
        minutes, seconds, increment = (float(part or 0) for part in parts.groups()[1:])
        setting = cls(60 * minutes + seconds, increment, int(parts[1]) if parts[1] else None)
        if not (setting.clock or increment):
            raise InputError("A clock needs some time")
        if setting.period is not None and not (setting.period and setting.clock):
            raise InputError("A period needs at least one move and some time, as in 40/90")
        return setting

    @property
    def typed(self) -> str:
        """The text that `read` takes."""
        if self.clock is None:
            return ""
        minutes, seconds = divmod(round(self.clock), 60)
        time = f"{minutes}:{seconds:02}" if seconds else str(minutes)
        return f"{f'{self.period}/' if self.period else ''}{time}+{self.increment:g}"

    def __str__(self) -> str:
        if self.clock is None:
            return "No clock"
        time = f"{self.clock:g} s" if self.clock % 60 else f"{self.clock / 60:g} min"
        moves = f"{self.period} in " if self.period else ""
        return moves + time + (f" + {self.increment:g} s" if self.increment else "")


USUAL = ((1, 0), (3, 2), (5, 0), (5, 3), (10, 0), (10, 5), (15, 10), (30, 0), (30, 20))
CLOCKS = (ClockSetting(), *(ClockSetting(60.0 * minutes, float(more)) for minutes, more in USUAL))
