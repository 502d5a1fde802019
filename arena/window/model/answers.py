"""Judges an answer to a puzzle, and finds its solution. It searches, so a worker calls it."""

import threading
from dataclasses import dataclass

from arena.bench.suite import PROOF_NODES, Case, prove
from arena.review import Coach, Judgement
from arena.window.model.profile import Problem
from arena.wording.numbers import counted
from bots import Choice
from games.position import Position


@dataclass(frozen=True)
class Verdict:
    """What to say, and the moves to show, from the position in which the person was asked."""

    is_right: bool
    words: str
    line: tuple[str, ...]
    goes_on: bool = False
    """Whether more moves are to be found after `line`."""


@dataclass(frozen=True)
class Question:
    """One move of a problem. `length` counts those still to find, this one included."""

    problem: Problem
    position: Position
    length: int

    @property
    def task(self) -> str:
        """Say what is wanted."""
        problem, position, moves = self.problem, self.position, counted(self.length, "move")
        match problem.kind:
            case "mistake":
                played = position.game.display_move(position, problem.played)
                return f"You played {played} here, in {problem.origin}. Find a better move."
            case "mate":
                return f"Force a win in {moves}."
            case "endgame":
                scoring = position.game.scoring
                komi = f" The komi is {scoring.komi:g}." if scoring else ""
                return f"Find a move that {'wins' if problem.can_win else 'holds the draw'}.{komi}"
            case "shuffle":
                origin = f" You went a longer way in {problem.origin}." if problem.origin else ""
                return f"Put it in order in {moves}.{origin}"
        return "Find the best move."

    def judge(self, move: str, coach: Coach, stop: threading.Event) -> Verdict:
        problem, position = self.problem, self.position
        judgement, after = coach.judge(position, move, stop=stop), position.play(move)
        shown = position.game.display_move(position, move)
        match problem.kind:
            case "shuffle" if judgement.loss:
                return Verdict(False, f"Sliding {shown} takes longer.", (move,))
            case "mate" if not Case("", position, mate=self.length).accepts(Choice(move)):
                words = f"{shown} does not force a win in {counted(self.length, 'move')}."
                return _wrong(judgement, words)
            case "shuffle" | "mate" if outcome := after.outcome():
                return Verdict(True, f"{outcome.reason.capitalize()}.", (move,))
            case "shuffle":
                return Verdict(True, "", (move,), goes_on=True)
            case "mate":
                reply = prove(after, PROOF_NODES, 2 * self.length - 2).move
                return Verdict(True, "", (move, reply), goes_on=True)
            case "endgame" if move not in problem.best:
                return _wrong(judgement, f"{shown} lets the {self._result} slip.")
            case "endgame":
                return self._proven_solution(move, coach, stop)
        if judgement.grade or move == problem.played:
            return _wrong(judgement, f"{shown} is the move that you played.")
        best = self.solution(coach, stop)
        if move == best.line[0]:
            return best
        return Verdict(True, f"{shown} is good too. {best.words}", judgement.played.line[:1])

    def solution(self, coach: Coach, stop: threading.Event) -> Verdict:
        problem, position = self.problem, self.position
        if problem.kind == "endgame":
            return self._proven_solution(problem.best[0], coach, stop)
        if problem.kind == "mate":
            for plies in range(2 * self.length - 1, 0, -1):
                if position.legal_moves():
                    position = position.play(prove(position, PROOF_NODES, plies).move)
            line = position.history[len(self.position.history) :]
            first = position.game.display_move(self.position, line[0])
            return Verdict(True, f"{first} forces the win.", line)
        hint = coach.hint(position, stop=stop)
        if problem.kind == "shuffle":
            return Verdict(True, "This is a shortest solution.", hint.recommended.line)
        return Verdict(True, hint.explanation, hint.line)

    @property
    def _result(self) -> str:
        return "win" if self.problem.can_win else "draw"

    def _proven_solution(self, move: str, coach: Coach, stop: threading.Event) -> Verdict:
        """Give the coach's reason, if it has one for the same move."""
        position, hint = self.position, coach.hint(self.position, stop=stop)
        words = f"{position.game.display_move(position, move)} keeps the {self._result}."
        if hint.move != move:
            return Verdict(True, words, (move,))
        return Verdict(True, hint.explanation if hint.claim else words, hint.line)


def _wrong(judgement: Judgement, otherwise: str) -> Verdict:
    """Give the coach's reason, unless it has none or that would give the answer away."""
    claim = judgement.claim
    if claim and claim.line[0] == judgement.best:
        shown = judgement.played.shown(0)
        return Verdict(False, f"{shown} misses something better.", (judgement.move,))
    return Verdict(False, judgement.fault or otherwise, (judgement.move, *judgement.refutation))
