"""Ends a game early: when the bots' scores agree on its result, or when endgame tables know it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from games.capabilities import Tablebase
from games.errors import InputError
from games.game import Game
from games.position import Outcome, Position

WIN_VALUE, WIN_MOVES = 0.93, 3
DRAW_VALUE, DRAW_MOVES, DRAW_AFTER = 0.04, 8, 40
BY_SCORES, BY_TABLES = "adjudication", "tablebase adjudication"

Values = Sequence[float | None]
"""The value that each move's bot gave it, if any, from the first move after the opening."""
Results = Literal["wins", "draws"]


@dataclass(frozen=True)
class WinRule:
    """The loser has been `value` behind for `moves` in a row, and the winner agrees."""

    value: float = WIN_VALUE
    moves: int = WIN_MOVES
    is_one_sided: bool = False
    """Whether the loser's word is enough."""

    @classmethod
    def of(cls, game: Game, score: int | None, moves: int | None, is_one_sided: bool) -> "WinRule":
        """Build it from a command's options, with the defaults for those not given."""
        return cls(_value(score, game, WIN_VALUE), moves or WIN_MOVES, is_one_sided)

    def outcome(self, position: Position, values: Values) -> Outcome | None:
        """Judge the position that the last of the values' moves has led to."""
        for age, loser in enumerate((1 - position.player, position.player)):
            if self._has_held(values, age, -1) and (
                self.is_one_sided or self._has_held(values, 1 - age, 1)
            ):
                return Outcome(1 - loser, BY_SCORES)
        return None

    def _has_held(self, values: Values, age: int, sign: int) -> bool:
        """Say whether the side that moved `age` plies before the last has been ahead, or behind."""
        last = len(values) - 1 - age
        for ply in range(last, last - 2 * self.moves, -2):
            if ply < 0 or (value := values[ply]) is None or not sign * value >= self.value:
                return False
        return True


@dataclass(frozen=True)
class DrawRule:
    """Both have been within `value` of even for `moves` in a row, and `after` moves are played."""

    value: float = DRAW_VALUE
    moves: int = DRAW_MOVES
    after: int = DRAW_AFTER

    @classmethod
    def of(cls, game: Game, score: int | None, moves: int | None, after: int | None) -> "DrawRule":
        """Build it from a command's options, with the defaults for those not given."""
        after = DRAW_AFTER if after is None else after
        return cls(_value(score, game, DRAW_VALUE), moves or DRAW_MOVES, after)

    def outcome(self, position: Position, values: Values) -> Outcome | None:
        """Judge the position that the last of the values' moves has led to."""
        if len(values) < 2 * max(self.moves, self.after):
            return None
        latest = values[-2 * self.moves :]
        is_even = all(value is not None and abs(value) <= self.value for value in latest)
        return Outcome(None, BY_SCORES) if is_even else None


@dataclass(frozen=True)
class TablebaseRule:
    """The position is in the game's endgame tables, with at most `pieces` pieces."""

    folders: tuple[Path, ...]
    count: int
    """The tables that the folders held when the event began."""
    pieces: int
    ignore_50: bool = False
    only: Results | None = None

    def outcome(self, position: Position, values: Values) -> Outcome | None:
        """Look the position up."""
        tables = _opened(position.game, self.folders, self.count)
        result = tables.result(position, self.pieces, ignore_50=self.ignore_50)
        if result is None or self.only == ("draws" if result else "wins"):
            return None
        winner = {1: position.player, 0: None, -1: 1 - position.player}[result]
        return Outcome(winner, BY_TABLES)


Rule = TablebaseRule | WinRule | DrawRule


@lru_cache(maxsize=2)
def _opened(game: Game, folders: tuple[Path, ...], count: int) -> Tablebase:
    """Open the tables once in each process, which may be on another machine."""
    tables = game.tablebase(folders)
    if tables.count != count:
        raise InputError(
            f"a worker finds {tables.count} Syzygy tables, where the event has {count}"
        )
    return tables


def _value(score: int | None, game: Game, default: float) -> float:
    """Turn centipawns into a value, as every search does. So a bot needs to give only a value."""
    return default if score is None else math.tanh(score / game.evaluation_scale)


def adjudicate(rules: Sequence[Rule], position: Position, values: Values) -> Outcome | None:
    """Return the outcome that the first rule to apply gives."""
    for rule in rules:
        if outcome := rule.outcome(position, values):
            return outcome
    return None
