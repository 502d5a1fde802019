"""How strong a game's levels are, as measured. Reading it loads no engine."""

import json
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import assets
from arena.window.model.setup import LEVELS, level_of, player_name

FILE = Path(assets.__file__).with_name("levels.json")
STEP = 0.02
"""The adaptive opponent plays at multiples of this. Just below a whole level, where the last weak
moves drop out, strength can rise twice as fast as the fitted curve, so the steps are small."""
BORROWED = {"chess960": "chess", "go5": "go", "go7": "go", "go13": "go"}
"""These were not measured, and take the ratings of the game that is most like them."""
ASSUMED_ELO_PER_LEVEL = 350
"""For any other game that was not measured. It is between the means of Go and of Othello."""


@dataclass(frozen=True)
class Ladder:
    """The Elo rating of some levels, with level 1 at 0. Those between are interpolated."""

    levels: Sequence[float]
    elo: Sequence[float]
    people: Sequence[int | None] = ()
    """For each of those levels, the rating of the people whom it plays like, if it does."""
    earlier: Mapping[str, float] = field(default_factory=dict)
    """If version 0.1 had other levels: the rating of each, by its `earlier_spec`."""

    @classmethod
    def of(cls, game: str) -> "Ladder":
        """Find the ladder of a game, given its name or its spec."""
        name = game.partition("(")[0]
        if entry := _measured().get(BORROWED.get(name, name)):
            return cls(entry["levels"], entry["elo"], entry["people"], entry.get("earlier", {}))
        return cls(LEVELS, [ASSUMED_ELO_PER_LEVEL * (level - LEVELS[0]) for level in LEVELS])

    def rating(self, level: float) -> float:
        return _interpolated(level, self.levels, self.elo)

    def level(self, rating: float) -> float:
        """Return the level that is an even match for a rating, or else the nearest."""
        return _interpolated(rating, self.elo, self.levels)

    @staticmethod
    def setting(level: float) -> float:
        """Round a level to a whole number of steps."""
        return round(round(level / STEP) * STEP, 2)

    def rating_of(self, player: str) -> float | None:
        """Return the rating of the bot that a spec names, if it is a level."""
        level = level_of(player)
        return self.earlier.get(player) if level is None else self.rating(level)

    def likeness(self, level: float) -> str:
        """Say whom a level plays like, as `like 1400`, or nothing if it is a search."""
        known = [pair for pair in zip(self.levels, self.people, strict=False) if pair[1]]
        if not known or level > known[-1][0]:
            return ""
        levels, ratings = zip(*known, strict=True)
        # Below the last level with the lowest rating, it errs more than those people do.
        if level < levels[ratings.count(ratings[0]) - 1]:
            return f"under {ratings[0]}"
        return f"like {round(_interpolated(level, levels, ratings), -1):.0f}"

    def described(self, level: float) -> str:
        """Name a level in lower case, with its `likeness`."""
        return ", ".join(filter(None, (f"level {level:g}", self.likeness(level))))

    def player_name(self, player: str) -> str:
        """Name any player as the window shows it."""
        level = level_of(player)
        return player_name(player) if level is None else self.described(level).capitalize()


def earlier_spec(level: float) -> str:
    """Name the bot that version 0.1 had for a level, in a game whose levels are now `like`."""
    return f"level({level:g}, ladder='alphabeta')"


def _interpolated(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """As `numpy.interp`, which the home screen opens too soon to wait for."""
    after = bisect(xs, x)
    if after in (0, len(xs)):
        return ys[max(after - 1, 0)]
    share = (x - xs[after - 1]) / (xs[after] - xs[after - 1])
    return ys[after - 1] + share * (ys[after] - ys[after - 1])


@cache
def _measured() -> dict[str, Any]:
    return json.loads(FILE.read_text("utf-8"))
