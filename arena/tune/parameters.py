"""The options that are varied. The optimiser sees each as a place in its range, from 0 to 1."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from bots.players import Player, build, varied
from games.errors import InputError, quoted, unknown
from games.game import Game

WIDE_RATIO = 10
"""A positive range whose ends are this many times apart is searched on a log scale."""
LARGEST = 1e15
RANGE = re.compile(r"\s*([^=]*?)\s*=([^:]+):([^:]+)")

Ranges = Mapping[str, tuple[float, float]] | Iterable[str] | str


@dataclass(frozen=True)
class Parameter:
    """One option. `start` is the bot's own value, if it has one."""

    name: str
    low: float
    high: float
    is_whole: bool
    start: float | None

    @property
    def is_logarithmic(self) -> bool:
        """Whether equal steps multiply the value instead of adding to it."""
        return self.low > 0 and self.high >= WIDE_RATIO * self.low

    @property
    def first_place(self) -> float:
        """Where the search begins: as near to `start` as the range allows, or in the middle."""
        if self.start is None:
            return 0.5
        scale = math.log if self.is_logarithmic else float
        low, high = scale(self.low), scale(self.high)
        return (scale(min(max(self.start, self.low), self.high)) - low) / (high - low)

    def exact_value(self, place: float) -> float:
        """Return the value at a place, which is first brought within the range."""
        place = min(max(place, 0), 1)
        if self.is_logarithmic:
            return self.low * (self.high / self.low) ** place
        return self.low + (self.high - self.low) * place

    def value(self, place: float) -> float:
        """The same as a bot is given it: whole, or to three figures."""
        exact = self.exact_value(place)
        if self.is_whole:
            return round(exact)
        size = exact if self.is_logarithmic else self.high - self.low
        return min(max(round(exact, 2 - math.floor(math.log10(size))), self.low), self.high)

    def values_around(self, place: float, distance: float) -> tuple[float, float]:
        """Return a value below a place and one above. Whole ones are at least 1 apart."""
        below, above = self.value(place - distance), self.value(place + distance)
        if self.is_whole and below == above:
            below = min(math.floor(self.exact_value(place)), round(self.high) - 1)
            above = below + 1
        return below, above


def parameters_of(player: Player, game: Game, ranges: Ranges) -> tuple[Parameter, ...]:
    """Check that the bot has these options, and takes both ends of each range."""
    bot = build(player)
    bot.check(game)
    present = bot.options(game)
    parameters = []
    for name, (low, high) in _read(ranges).items():
        # An outside engine names its options only once it runs.
        if name not in present and bot.spec.name != "uci":
            numeric = [each for each, value in present.items() if _is_number(value)]
            raise unknown(f"{bot.name} option", name, numeric)
        start = present.get(name)
        if start is not None and not _is_number(start):
            raise InputError(f"only a number can be tuned, and {name} is {quoted(start)}")
        looks_whole = all(isinstance(each, Integral) for each in (low, high, start or 0))
        if start is None and bot.spec.name != "uci" and name in bot.__dataclass_fields__:
            looks_whole = not _takes(player, name, low + (high - low) / math.pi)
        kind = int if looks_whole and not isinstance(start, float) else float
        if kind is int and (low % 1 or high % 1):
            raise InputError(f"{name} is a whole number, so the ends of its range must be too")
        for end in (low, high):
            build(varied(player, {name: kind(end)})).check(game)
        start = None if start is None else kind(start)
        parameters.append(Parameter(name, kind(low), kind(high), kind is int, start))
    return tuple(parameters)


def _read(ranges: Ranges) -> dict[str, tuple[float, float]]:
    if isinstance(ranges, Mapping):
        pairs = [*ranges.items()]
    else:
        pairs = [*map(_parsed, ranges if isinstance(ranges, list | tuple) else [ranges])]
    if not pairs:
        raise InputError("name an option to vary, as in --vary exploration=0.05:5")
    if len(dict(pairs)) < len(pairs):
        raise InputError("an option is given two ranges")
    for name, ends in pairs:
        is_pair = isinstance(ends, list | tuple) and len(ends) == 2 and all(map(_is_number, ends))
        if not (is_pair and -LARGEST < ends[0] < ends[1] < LARGEST):
            raise InputError(
                f"the range of {name} must be two numbers, the lower first, not {quoted(ends)}"
            )
    return dict(pairs)


def _parsed(text: object) -> tuple[str, Any]:
    try:
        name, *ends = RANGE.fullmatch(str(text)).groups()  # type: ignore[union-attr]
        return name, tuple(
            int(end) if end.strip().lstrip("+-").isdecimal() else float(end) for end in ends
        )
    except (AttributeError, ValueError):
        shape = "NAME=LOW:HIGH, as in exploration=0.05:5"
        raise InputError(f"cannot read the range {quoted(text)}: write {shape}") from None


def _takes(player: Player, name: str, value: float) -> bool:
    try:
        build(varied(player, {name: value}))
    except InputError:
        return False
    return True


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
