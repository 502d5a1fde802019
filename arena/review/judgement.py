"""The verdict on one move. It follows from two lines of play, with no further search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from games.motifs import BLUNDER, GRADES, INACCURACY, MISTAKE, Claim, Variation, motifs_of
from games.position import Position

MARKS = {INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??"}
LEAST_LOSS = {INACCURACY: 0.05, MISTAKE: 0.1, BLUNDER: 0.15}
"""The fall in a player's chances, from 0 to 1, that earns each grade. These are lichess's."""
PLIES_SHOWN = 8
"""The length of a line that no claim gives a length to."""


@dataclass(frozen=True)
class Judgement:
    """A move that was played, beside the best. A good move has no `grade` and no `claim`."""

    played: Variation
    recommended: Variation
    loss: float
    """How far the mover's chances fell, from 0 to 1. In a puzzle, the share of moves wasted."""
    grade: str | None = None
    """One of `GRADES`."""

    @cached_property
    def claim(self) -> Claim | None:
        """What is wrong with it. A graded move has none if its lines show nothing specific."""
        motifs, lines = motifs_of(self.position.game), (self.played, self.recommended)
        if self.grade is None:
            return None
        return next(motifs.faults(*lines), None) or next(motifs.concessions(*lines), None)

    @property
    def position(self) -> Position:
        """The position before the move."""
        return self.played.start

    @property
    def move(self) -> str:
        return self.played.move

    @property
    def best(self) -> str:
        return self.recommended.move

    @property
    def is_known(self) -> bool:
        """Whether the two moves could be compared. A hard puzzle may need more effort."""
        return _are_comparable(self.played, self.recommended)

    @property
    def mark(self) -> str | None:
        """`?!`, `?` or `??`."""
        return self.grade and MARKS[self.grade]

    @property
    def refutation(self) -> tuple[str, ...]:
        """The moves that answer a graded move, from the position after it."""
        return _shown(self.played, self.claim)[1:] if self.grade else ()

    @property
    def best_line(self) -> tuple[str, ...]:
        """The best move and what follows it, from `position`."""
        return _shown(self.recommended, self.claim)

    @property
    def fault(self) -> str | None:
        """The sentence that says what is wrong with a graded move."""
        if self.grade is None:
            return None
        if self.claim:
            return f"{self.played.shown(0)} {self.claim.text}."
        side = self.position.game.sides[self.position.player]
        fall = f"from {chances(self.recommended):.0%} to {chances(self.played):.0%}"
        reply = f", after {self.played.shown(1)}" if self.refutation else ""
        return f"{self.played.shown(0)} lowers {side}'s chances {fall}{reply}."

    @property
    def explanation(self) -> str | None:
        """`fault`, and then the best move unless that has named it."""
        if self.claim and self.claim.line[0] == self.best:
            return self.fault
        return self.fault and f"{self.fault} {self.recommended.shown(0)} was best."

    def as_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "best": self.best,
            "loss": self.loss,
            "mark": self.mark,
            "explanation": self.explanation,
            "grade": self.grade,
            "player": self.position.player,
            "value": self.played.value,
            "score": self.played.score,
            "mate": self.played.mate,
            "refutation": [*self.refutation],
            "best_line": [*self.best_line],
            "claim": self.claim and self.claim.as_json(),
        }


@dataclass(frozen=True)
class Hint:
    """The best move in a position, and what it achieves if its line shows something specific."""

    recommended: Variation
    claim: Claim | None = None

    @property
    def move(self) -> str:
        return self.recommended.move

    @property
    def line(self) -> tuple[str, ...]:
        """The move, and what follows it."""
        return _shown(self.recommended, self.claim)

    @property
    def explanation(self) -> str:
        best, start = self.recommended, self.recommended.start
        if self.claim:
            return f"{best.shown(0)} {self.claim.text}."
        if start.game.is_puzzle:
            return f"{best.shown(0)} is a guess: the search found no solution."
        side = start.game.sides[start.player]
        return f"{best.shown(0)} gives {side} the best chances, {chances(best):.0%}."


def _shown(variation: Variation, claim: Claim | None) -> tuple[str, ...]:
    """Return as much of a line as shows the claim."""
    is_about_it = claim is not None and claim.line[0] == variation.move
    return claim.line if claim and is_about_it else variation.line[:PLIES_SHOWN]


def chances(variation: Variation) -> float:
    """Return the score, from 0 to 1, that a person can expect from a line."""
    return (1 + (variation.value or 0)) / 2


def _are_comparable(played: Variation, best: Variation) -> bool:
    if played.start.game.is_puzzle:
        return played.is_proven and best.is_proven
    return played.value is not None and best.value is not None


def loss_of(played: Variation, best: Variation) -> float:
    if not _are_comparable(played, best):
        return 0.0
    is_puzzle = played.start.game.is_puzzle
    loss = 1 - len(best.line) / len(played.line) if is_puzzle else chances(best) - chances(played)
    return round(max(loss, 0.0), 4)


def judged(played: Variation, best: Variation) -> Judgement:
    """Grade a move by its loss, or by what it plainly gives away if that is worse."""
    if played.move == best.move:
        return Judgement(played, best, 0.0)
    loss, faults = loss_of(played, best), motifs_of(played.start.game).faults(played, best)
    earned = [grade for grade, least in LEAST_LOSS.items() if loss >= least]
    earned += [claim.grade for claim in faults if claim.grade]
    return Judgement(played, best, loss, max(earned, key=GRADES.index, default=None))
