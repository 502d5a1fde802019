"""What goes to a worker, and what comes back."""

from dataclasses import dataclass

from arena.adjudication import Rule
from arena.clock import TimeControl
from arena.tournament.field import Entrant
from games.game_file import GameFile

BOTH = 2
"""The forfeiter of a game for which neither bot could get ready."""
APART = "\n"
"""Stands between the two kinds, and the two reasons, of such a forfeit."""


@dataclass(frozen=True)
class Opening:
    """Where a game or a puzzle starts: a position's text, and the moves already played from it."""

    start: str
    moves: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conditions:
    """What is the same for every game of an event."""

    game: str | GameFile
    event: str
    control: TimeControl
    max_plies: int | None = None
    resign: bool = False
    adjudication: tuple[Rule, ...] = ()
    logs_traffic: bool = False


@dataclass(frozen=True)
class Job:
    """One game to play. `key` is its identity: which versions of whom, from which opening."""

    key: str
    conditions: Conditions
    players: tuple[Entrant, ...]
    opening: Opening
    round: str
    seed: int
    culprit: int | None = None
    """A player who forfeits without playing, having brought down every worker that tried."""
    is_load_check: bool = False
    """Only see whether its one player can get ready."""


@dataclass(frozen=True)
class Played:
    """A finished game. In a puzzle, `winner` is 0 if it was solved."""

    key: str
    winner: int | None
    reason: str
    plies: int
    seconds: float
    """The time that the players spent thinking."""
    course: str
    """A digest of the players, the moves and the result, which duplicate games share."""
    forfeiter: int | None = None
    forfeit: str | None = None
    forfeit_reason: str | None = None
    first_seconds: float | None = None
    """Player 0's part of `seconds`. Format 1 did not keep it."""
    is_disturbed: bool = False
    """Whether a paused or busy machine took much of a player's time."""
    forfeit_log: str | None = None
    start: str = ""
    moves: str = ""
    record: str = ""
    """The game in its own file format."""
    evaluations: str = ""
    """For each move, its player's value for player 0, in hundredths, or `?` if it gave none."""
    nodes: int | None = None
    """What a puzzle's search expanded, if it said."""
    logs: tuple[str, ...] = ()
    """What each player printed."""
    traffic: str = ""
    """All that was said to and by the engines, if that was asked for."""
    files: tuple[dict[str, bool], ...] = ()
    """Each player's `files_used`."""
    built_in: tuple[list[str], ...] = ()
    """Each player's `built_in_used`."""


def forfeits_of(
    forfeiter: int | None, kind: str | None, reason: str | None
) -> list[tuple[int, str, str]]:
    """List a game's forfeits, each as a player, a kind and a reason."""
    if forfeiter is None:
        return []
    if forfeiter != BOTH:
        return [(forfeiter, kind or "", reason or "")]
    return [*zip(range(2), (kind or "").split(APART), (reason or "").split(APART), strict=True)]
