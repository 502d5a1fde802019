"""Finds a game's mistakes from the evaluations of its positions."""

from dataclasses import dataclass

from arena.window.model.analysis import Analysis
from arena.window.model.line import Line

GRADES = ((0.5, "Blunder", "??"), (0.3, "Mistake", "?"), (0.17, "Inaccuracy", "?!"))
"""The least loss of expected result, on its scale from -1 to 1, that earns each name."""


@dataclass(frozen=True)
class Mistake:
    """A move that lowered its player's expected result. `better` has the search's own move."""

    grade: str
    sign: str
    better: Analysis


class Review:
    """The evaluations so far, by ply. They come in from the last position to the first."""

    def __init__(self, line: Line, last_value: float | None) -> None:
        """`last_value` is player 0's result, if the game ended on the board."""
        self.line = line
        self.analyses: dict[int, Analysis] = {}
        self.values = {} if last_value is None else {len(line.moves): last_value}
        self.mistakes: dict[int, Mistake] = {}
        self.pending = [ply for ply, each in enumerate(line.positions) if each.legal_moves()]

    @property
    def progress(self) -> float:
        return len(self.analyses) / max(len(self.analyses) + len(self.pending), 1)

    def add(self, ply: int, analysis: Analysis) -> None:
        """Take in one position's evaluation, and judge the move that was played from it."""
        self.pending.remove(ply)
        self.analyses[ply] = analysis
        if analysis.value is None:
            return
        self.values[ply] = analysis.value
        if ply + 1 not in self.values or self.line.moves[ply] == analysis.choice.move:
            return
        loss = analysis.sign * (analysis.value - self.values[ply + 1])
        for least, grade, sign in GRADES:
            if loss >= least:
                self.mistakes[ply] = Mistake(grade, sign, analysis)
                return
