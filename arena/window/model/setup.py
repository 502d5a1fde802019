"""The choices that start a game, as plain values that can be stored."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

HUMAN = "human"
ADAPTIVE = "adaptive"
LEVELS = range(1, 9)
SHUFFLES = {"Easy": 8, "Medium": 20, "Hard": 50, "Random": None}
"""The random moves that mix a puzzle at each difficulty. None is any solvable order."""


@dataclass(frozen=True)
class Setup:
    """The game, its players and their limits. A player is a bot's spec, `HUMAN` or `ADAPTIVE`."""

    game: str
    players: tuple[str, ...] = (HUMAN, ADAPTIVE)
    clock: float | None = None
    increment: float = 0.0
    seconds: float | None = None
    nodes: int | None = None
    depth: int | None = None
    shuffle: str = "Medium"
    seed: int | None = None
    handicap: int = 0
    """The stones that Black starts with, in Go."""
    period: int | None = None
    """The moves for which `clock` is given, again and again."""

    def for_mover(self, mover: int, sides: int) -> "Setup":
        """Give the person the side to move, and the other to the same opponent as before."""
        other = next((each for each in self.players if each != HUMAN), ADAPTIVE)
        return replace(self, players=tuple(HUMAN if at == mover else other for at in range(sides)))


def level_spec(level: float) -> str:
    return f"level({level:g})"


def level_of(player: str) -> float | None:
    """Return the level that a spec names, if it is a plain level."""
    match = re.fullmatch(r"level\((\d(\.\d*)?)\)", player.replace(" ", "").lower())
    return float(match[1]) if match else None


def player_name(player: str) -> str:
    """Name a player without loading it."""
    if level := level_of(player):
        return f"Level {level:g}"
    if player.lower().endswith(".py"):
        return Path(player).stem
    return {HUMAN: "Person", ADAPTIVE: "Adaptive"}.get(player, player)


def player_icon(player: str) -> str:
    if player.lower().endswith(".py"):
        return "file-code"
    return "bot" if level_of(player) else {HUMAN: "user", ADAPTIVE: "sparkles"}.get(player, "cpu")


def seating(first: str | None, second: str | None) -> tuple[str, ...]:
    """Seat the players that a command names. If it names only the second, fill in the first."""
    given = [_standard(each) for each in (first, second) if each is not None]
    if first is None:
        given.insert(0, ADAPTIVE if given == [HUMAN] else HUMAN)
    return tuple(given)


def _standard(player: str) -> str:
    """Normalise a player. A bot file's path is made absolute, so that a stored game finds it."""
    word = player.strip().lower()
    if word.endswith(".py"):
        return str(Path(player.strip()).absolute())
    return word if word in (HUMAN, ADAPTIVE) else player
