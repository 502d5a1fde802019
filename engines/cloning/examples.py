"""Games as arrays: each position, its legal moves, and the move that was played."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from engines.cloning.lookahead import FORESIGHT
from games.compiler import Array
from games.plumbing.system import MEGABYTE
from games.position import Position
from games.record import UNRATED
from games.rules import NO_MOVE

USUAL_RATING, RATING_SPREAD = 1600, 600


@dataclass(frozen=True)
class Examples:
    """The first four arrays have a row for each position, in the order of play."""

    states: Array
    last_moves: Array
    """The move that led to it, or `NO_MOVE` if the row before is of another game."""
    ratings: Array
    """The mover's, or `UNRATED`."""
    counts: Array
    """How many legal moves it has, if its move is to be predicted. Otherwise 0."""
    moves: Array
    """Those legal moves, of one position after another."""
    foresight: Array
    """What a `Lookahead` found out about each of `moves`."""

    @classmethod
    def of(
        cls,
        line: Sequence[Position],
        ratings: Sequence[float],
        is_asked: Sequence[bool],
        look: Callable[[Position], Array] | None,
    ) -> "Examples":
        """Lay out the positions of one game. `ratings` has each player's."""
        asked = [position for position, wanted in zip(line, is_asked, strict=True) if wanted]
        moves = [position.move_codes() for position in asked]
        counts = np.zeros(len(line), np.int64)
        counts[np.flatnonzero(is_asked)] = [*map(len, moves)]
        state_type = line[0].game.state_type
        # A position pads a small state's bytes to a whole word.
        states = bytearray().join(each.state_bytes[: state_type.itemsize] for each in line)
        found = bytearray().join(look(each).tobytes() for each in asked) if look else bytearray()
        return cls(
            np.frombuffer(states, state_type),
            np.array([NO_MOVE, *map(_last_move, line[1:])], np.int32),
            np.array([ratings[position.player] for position in line], np.float32),
            counts,
            np.array([move for legal in moves for move in legal], np.int32),
            np.frombuffer(found, FORESIGHT),
        )

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        columns = ([getattr(part, each.name) for part in parts] for each in fields(cls))
        # NumPy would join records field by field, slowly, and lay them out anew.
        return cls(*(np.frombuffer(bytearray().join(each), each[0].dtype) for each in columns))

    @property
    def megabytes(self) -> float:
        return float(sum(getattr(self, each.name).nbytes for each in fields(self)) / MEGABYTE)

    @cached_property
    def firsts(self) -> Array:
        """Where each position's moves begin."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def plies(self) -> Array:
        """How many moves are known to have led to each position."""
        rows = np.arange(len(self.states))
        return rows - np.maximum.accumulate(np.where(self.last_moves == NO_MOVE, rows, 0))

    @cached_property
    def skills(self) -> Array:
        """The ratings as an input for a network: 0 for a usual one, and for none."""
        scaled = ((self.ratings - USUAL_RATING) / RATING_SPREAD).clip(-3, 3)
        return np.where(self.ratings == UNRATED, np.float32(0), scaled)

    def batch(self, positions: Array) -> "Batch":
        """Return all the moves of some positions."""
        counts = self.counts[positions]
        owners = np.repeat(np.arange(len(positions)), counts)
        shifts = self.firsts[positions] - (np.cumsum(counts) - counts)
        return Batch(self, positions, np.arange(len(owners)) + shifts[owners], owners)


@dataclass(frozen=True)
class Batch:
    """Some moves of some positions, for a model to score. Each position has at least one."""

    examples: Examples
    positions: Array
    """Rows of `examples.states`."""
    rows: Array
    """Rows of `examples.moves`, position by position."""
    owners: Array
    """For each of `rows`, the place of its position in `positions`."""

    @cached_property
    def starts(self) -> Array:
        """Where each position's moves begin in `rows`."""
        return np.searchsorted(self.owners, np.arange(len(self.positions)))

    @property
    def is_played(self) -> Array:
        """Which of `rows` the game went on with."""
        played = self.examples.last_moves[self.positions + 1]
        return self.examples.moves[self.rows] == played[self.owners]

    def only(self, is_kept: Array) -> "Batch":
        return Batch(self.examples, self.positions, self.rows[is_kept], self.owners[is_kept])

    def softmax(self, scores: Array) -> Array:
        """Turn the scores of each position's moves into chances that add up to 1."""
        powers = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owners])
        return powers / np.add.reduceat(powers, self.starts)[self.owners]


def _last_move(position: Position) -> int:
    if (before := position.previous) is None:
        return NO_MOVE
    return before.move_codes()[before.legal_moves().index(str(position.last_move))]
