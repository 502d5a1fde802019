"""One person who uses the window: their name, and the puzzles that are to come back to them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from arena.wording.numbers import counted

FIRST_PROFILE = "first"
"""It always exists, and owns the games that name no profile."""
FIRST_NAME = "Player"
LONGEST_NAME = 40
DAY = 24 * 3600
INTERVALS = (600, 0.75 * DAY, 3 * DAY, 7 * DAY, 21 * DAY, 60 * DAY)
"""The seconds until a puzzle comes back, by the times in a row that it has been solved."""


@dataclass(frozen=True)
class Problem:
    """A position in which to find the right move. It is shown to people as a puzzle."""

    name: str
    game: str
    """The game's spec."""
    start: str
    moves: str
    """Those from `start` to the position, with spaces between. Ko and repetition need them."""
    kind: Literal["mistake", "tactic", "mate", "endgame", "shuffle"]
    length: int = 1
    """The moves to find."""
    best: tuple[str, ...] = ()
    """In an endgame, every move that keeps the result."""
    can_win: bool = True
    played: str = ""
    """The move that the person made here in a game of theirs."""
    origin: str = ""
    """Which game that was, in words."""
    streak: int = 0
    due: float = 0.0
    """When to ask it again, as `time.time` counts."""

    @property
    def is_learned(self) -> bool:
        return self.streak >= len(INTERVALS)

    def answered(self, is_right: bool, now: float) -> "Problem":
        """Schedule it as Leitner boxes do: each success lengthens the wait; a miss resets it."""
        streak = self.streak + 1 if is_right else 0
        return replace(self, streak=streak, due=now + INTERVALS[min(streak, len(INTERVALS) - 1)])


@dataclass(frozen=True)
class Tally:
    """The puzzles of one game that were tried, and those solved at the first try with no help."""

    tried: int = 0
    solved: int = 0


@dataclass
class Profile:
    """The ratings are not kept here, as they follow from the stored games."""

    identity: str = FIRST_PROFILE
    name: str = FIRST_NAME
    problems: dict[str, Problem] = field(default_factory=dict)
    """By the game and the position, so that one mistake made twice is one puzzle."""
    searched: dict[str, int] = field(default_factory=dict)
    """For each stored game, the moves that have been looked through for mistakes."""
    tallies: dict[str, Tally] = field(default_factory=dict)

    def due(self, names: Collection[str], now: float) -> list[str]:
        """List the keys of the problems to ask in some games, the longest overdue first."""
        waiting = self.unlearned(names)
        keys = [key for key, problem in waiting.items() if problem.due <= now]
        return sorted(keys, key=lambda key: waiting[key].due)

    def unlearned(self, names: Collection[str]) -> dict[str, Problem]:
        problems = self.problems.items()
        return {key: each for key, each in problems if each.name in names and not each.is_learned}

    def tally(self, names: Collection[str]) -> Tally:
        tallies = [self.tallies.get(name, Tally()) for name in names]
        return Tally(sum(each.tried for each in tallies), sum(each.solved for each in tallies))

    def record(self, key: str, problem: Problem, is_right: bool, now: float) -> None:
        """Count a first answer. A generated puzzle is kept only once it has been missed."""
        before = self.tally([problem.name])
        self.tallies[problem.name] = Tally(before.tried + 1, before.solved + is_right)
        if key in self.problems or not is_right:
            self.problems[key] = problem.answered(is_right, now)


def wait_text(seconds: float) -> str:
    """Say roughly how long it is until a puzzle comes back."""
    if seconds < 3600:
        return f"in {counted(max(round(seconds / 60), 1), 'minute')}"
    if seconds < DAY:
        return f"in {counted(round(seconds / 3600), 'hour')}"
    return f"in {counted(round(seconds / DAY), 'day')}"
