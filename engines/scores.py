"""The integer scores of minimax and alpha-beta, and what they mean to people.

From 0 outwards come evaluations, final margins (in a game played for them), wins known from
endgame tables, and forced wins. The last two score one less for each ply that they lie from the
root, so nearer wins are preferred.

Our own evaluations are small integers. A user's can be any float, and is searched as the integer
with the same bits: those come in the same order, so nothing is rounded. The proven scores lie
beyond them all, where infinity would. To be stored in 16 bits, a score is `narrowed`.
"""

import math

import numpy as np

from engines.search import Candidate, Choice
from games.compiler import inline
from games.compiler.casts import int64
from games.game import Game
from games.rules import MAX_EVALUATION

DECIDED = int(np.float64(math.inf).view(np.int64))
"""Scores at least this far from 0 are facts, not estimates."""
NARROW_DECIDED, NARROW_WIN = MAX_EVALUATION + 1, 30_000
GAP = DECIDED - NARROW_DECIDED
WIN = NARROW_WIN + GAP
INFINITY = WIN + 1
SLOWEST_WIN = WIN - 1_000
WIDEST_MARGIN = DECIDED + 1_000
TOO_WIDE = -(2**15)


@inline
def narrowed(score: int) -> int:
    """Return a score in 16 bits, or `TOO_WIDE` for a user's evaluation."""
    if abs(score) <= MAX_EVALUATION:
        return score
    return score - GAP if score >= DECIDED else score + GAP if score <= -DECIDED else TOO_WIDE


@inline
def widened(score: int) -> int:
    return score if abs(score) <= MAX_EVALUATION else score + GAP if score > 0 else score - GAP


@inline
def from_float(value: float) -> int:
    size = int64(np.float64(abs(value)).view(np.int64))
    return size if value > 0 else -size


@inline
def squashed(value: float, spread: float) -> float:
    """Turn a user's evaluation into an expected result. Unlike tanh, it keeps large ones apart."""
    return value / (abs(value) + spread)


def candidate(game: Game, score: int, moves: list[int], spread: float = 0) -> Candidate:
    """Describe a line of play and its score. A `spread` says that the evaluation is a user's."""
    line = [game.stepper.move_texts[move] for move in moves]
    sign = 1 if score >= 0 else -1
    if abs(score) < DECIDED and spread:
        value = sign * float(np.int64(abs(score)).view(np.float64))
        return Candidate(line[0], squashed(value, spread), line, value, is_own_scale=True)
    if abs(score) < DECIDED:
        return Candidate(line[0], math.tanh(score / game.evaluation_scale), line, score / 100)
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
        is_own_scale=best.is_own_scale,
    )
