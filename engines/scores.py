"""The integer scores of minimax and alpha-beta, and what they mean to people.

From 0 outwards come evaluations, final margins (in a game played for them), wins known from
endgame tables, and forced wins. The last two score one less for each ply that they lie from the
root, so nearer wins are preferred.
"""

import math

from engines.search import Candidate, Choice
from games.game import Game
from games.rules import MAX_EVALUATION

WIN = 30_000
INFINITY = WIN + 1
SLOWEST_WIN = WIN - 1_000
DECIDED = MAX_EVALUATION + 1
"""Scores at least this far from 0 are facts, not estimates."""
WIDEST_MARGIN = DECIDED + 1_000


def candidate(game: Game, score: int, moves: list[int]) -> Candidate:
    """Describe a line of play and its score."""
    line = [game.stepper.move_texts[move] for move in moves]
    if abs(score) < DECIDED:
        return Candidate(line[0], math.tanh(score / game.evaluation_scale), line, score / 100)
    sign = 1 if score > 0 else -1
    if abs(score) <= WIDEST_MARGIN:
        return Candidate(line[0], float(sign), line, float(score - sign * DECIDED))
    mate = sign * ((WIN - abs(score) + 1) // 2) if abs(score) >= SLOWEST_WIN else None
    return Candidate(line[0], float(sign), line, mate=mate)


def choice(candidates: list[Candidate], depth: int, nodes: int, *, is_proven: bool) -> Choice:
    """Choose the first of `candidates`."""
    best = candidates[0]
    return Choice(
        best.move,
        best.value,
        best.line,
        nodes,
        depth=depth,
        score=best.score,
        mate=best.mate,
        exact=round(best.score or best.value or 0) if is_proven else None,
        candidates=candidates,
    )
