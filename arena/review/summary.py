"""A game's judgements, and what they add up to for each player."""

import math
from dataclasses import dataclass, field
from statistics import fmean, harmonic_mean
from typing import Any

from arena.review.judgement import Judgement, chances
from games.motifs import GRADES
from games.record import Record

HALVING_LOSS = 0.15
"""A move's accuracy halves with each such loss, so the least blunder is 50% accurate."""
WORST_ACCURACY = 0.1
"""No move counts for less, or a single one would take the harmonic mean to nothing."""


@dataclass
class Review:
    """The judgements so far. A window builds its own, by passing `add` what a coach reports."""

    record: Record
    analyst: str = ""
    judgements: dict[int, Judgement] = field(default_factory=dict)
    """By the move's index in `record.moves`."""

    @property
    def indices(self) -> list[int]:
        """The moves that can be judged: all but those that our rules forbid."""
        played = zip(self.record.positions, self.record.moves, strict=False)
        return [index for index, (start, move) in enumerate(played) if move in start.legal_moves()]

    @property
    def progress(self) -> float:
        """The share of the moves that has been judged."""
        total = len(self.indices)
        return len(self.judgements) / total if total else 1.0

    @property
    def mistakes(self) -> dict[int, Judgement]:
        """The judgements that have a grade."""
        return {index: each for index, each in self.judgements.items() if each.grade}

    @property
    def values(self) -> dict[int, float]:
        """Player 0's expected result, from -1 to 1, by the number of moves played: for a graph."""
        values: dict[int, float] = {}
        for index, each in sorted(self.judgements.items()):
            sign = -1 if each.position.player else 1
            for ply, variation in enumerate((each.recommended, each.played), index):
                if variation.value is not None:
                    values.setdefault(ply, sign * variation.value)
        return values

    def add(self, index: int, judgement: Judgement) -> None:
        self.judgements[index] = judgement

    def counts(self, player: int) -> dict[str, int]:
        """Count a player's moves of each grade."""
        grades = [each.grade for each in self._moves_of(player).values()]
        return {grade: grades.count(grade) for grade in GRADES}

    def accuracy(self, player: int) -> float | None:
        """Score a player's moves from 0 to 100, or return None if they have had no choice yet.

        It is halfway between the plain and the harmonic mean, so that bad moves weigh more.
        """
        scores = [
            max(0.5 ** (each.loss / HALVING_LOSS), WORST_ACCURACY)
            for each in self._moves_of(player).values()
            if each.is_known and len(each.position.legal_moves()) > 1
        ]
        return round(50 * math.fsum((fmean(scores), harmonic_mean(scores))), 1) if scores else None

    def losing_move(self, player: int) -> int | None:
        """Return the index of the graded move that cost a player the game, if there is one.

        It is the costliest since their chances were last even or better, or else of them all.
        """
        own = self._moves_of(player)
        since = max((index for index in own if chances(own[index].played) >= 0.5), default=-1)
        graded = [index for index in own if own[index].grade]
        later = [index for index in graded if index > since]
        return max(later or graded, key=lambda index: own[index].loss, default=None)

    def as_json(self) -> list[dict[str, Any]]:
        """List the judgements as `arena review` prints them. A `ply` counts from 1."""
        judgements = sorted(self.judgements.items())
        return [{"ply": index + 1, **each.as_json()} for index, each in judgements]

    def _moves_of(self, player: int) -> dict[int, Judgement]:
        judgements = sorted(self.judgements.items())
        return {index: each for index, each in judgements if each.position.player == player}
