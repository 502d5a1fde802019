"""What the Turing test's classifier sees of a move, in any game: a few facts, each a category."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import bots
from bots import Choice, Limits
from games.game import Cell
from games.position import Position

Features = list[Hashable]

JUDGE = "alphabeta(eval=handwritten, endgames=False, memory=1)"
DEPTHS, MOST_NODES = 4, 5000
DECIDED = 0.9
"""Beyond this expected result many people resign, so a bot's moves would have none to compare."""
LOSS_STEPS = (0.01, 0.05, 0.15, 0.35, 0.8)
"""In evaluation scales. In chess they run from 0.03 of a pawn to nearly a piece."""
PHASE_STEPS = (12, 30, 60)
"""In plies."""
BOOK_PLIES = 24


class Look(NamedTuple):
    """What the judge made of a position at one depth."""

    move: str | None
    advantage: float
    """The mover's, in evaluation scales."""


class MoveFeatures:
    """Describes moves. `others` are people's games that are not judged: they make the book."""

    def __init__(self, others: Iterable[tuple[Position, tuple[str, ...]]]) -> None:
        self._judge = bots.load(JUDGE)
        self._book = Counter(
            (start, moves[:ply])
            for start, moves in others
            for ply in range(min(len(moves), BOOK_PLIES) + 1)
        )

    def of(self, start: Position, moves: tuple[str, ...], skipped: int) -> list[Features]:
        """Describe each move after the first `skipped` that was a choice in an undecided game."""
        trail = [*accumulate(moves, lambda at, move: at.play(move).play_on(), initial=start)]
        cells = [*map(start.game.clicks, trail, moves)]
        self._judge.new_game(0)
        looks = {ply: self._look(trail[ply]) for ply in range(skipped, len(trail))}
        described = []
        for ply, move in enumerate(moves[skipped:], skipped):
            before, after = trail[ply : ply + 2]
            if len(before.legal_moves()) > 1 and math.tanh(abs(looks[ply][-1].advantage)) < DECIDED:
                known = (self._book[start, moves[:end]] for end in (ply, ply + 1))
                features: Features = [
                    *_quality(move, looks[ply], looks[ply + 1], ply),
                    *_shape(before, after, cells[max(ply - 2, 0) : ply + 1]),
                    *_popularity(*known),
                ]
                described.append(features)
        return described

    def _look(self, position: Position) -> list[Look]:
        """Search once, and keep the answer of every depth."""
        if outcome := position.outcome():
            result = 0 if outcome.winner is None else 1 if outcome.winner == position.player else -1
            return [Look(None, _advantage(position, Choice("", result)))] * DEPTHS
        found: list[Choice] = []
        last = self._judge.choose(
            position, Limits(nodes=MOST_NODES, depth=DEPTHS), report=found.append
        )
        return [Look(c.move, _advantage(position, c)) for c in [*found, *[last] * DEPTHS][:DEPTHS]]


def _advantage(position: Position, choice: Choice) -> float:
    if choice.value in (1, -1) or choice.score is None:
        return math.atanh(0.999 * (choice.value or 0))
    return 100 * choice.score / position.game.evaluation_scale


def _quality(move: str, before: list[Look], after: list[Look], ply: int) -> Iterator[Hashable]:
    """How good it is: what it loses at each depth, and which depths would have played it."""
    agreed = tuple(look.move == move for look in before)
    # The search after the move is a ply shallower, so that the two reach the same horizon.
    losses = [
        0 if look.move == move else bisect(LOSS_STEPS, look.advantage + reply.advantage)
        for look, reply in zip(before[1:], after, strict=False)
    ]
    is_obvious = len({look.move for look in before}) == 1
    yield "agreed", agreed
    yield "obvious", is_obvious, losses[-1]
    yield "loss by phase", bisect(PHASE_STEPS, ply), losses[-1]
    yield "loss, shallow and deep", losses[0], losses[-1]
    yield from (("loss", depth, loss) for depth, loss in enumerate(losses))


def _shape(before: Position, after: Position, cells: list[tuple[Cell, ...]]) -> Iterator[Hashable]:
    """What it looks like. `cells` are those of the mover's last move, the reply, and this move."""
    phase, replies = bisect(PHASE_STEPS, before.ply), len(after.legal_moves())
    yield "replies", replies.bit_length()
    if not cells[-1]:
        yield "pass", phase
        return
    origin, target = cells[-1][0], cells[-1][-1]
    piece, taken = int(before.grid[origin]), int(before.grid[target])
    changed = int((before.board != after.board).sum())
    rows, columns = target[0] - origin[0], abs(target[1] - origin[1])
    forwards = rows if before.player else -rows
    yield "piece", piece, phase
    yield "taken", piece, taken
    yield "changed", changed, phase
    yield "step", piece, forwards, columns
    yield "direction", (forwards > 0) - (forwards < 0), bool(taken), phase
    row = len(before.grid) - 1 - target[0] if before.player and piece else target[0]
    yield "target", piece, row, target[1]
    yield "column", piece, target[1], phase
    for age, earlier in enumerate(cells[-2::-1]):
        if earlier:
            for name, cell in (("origin", origin), ("target", target)):
                distance = max(abs(a - b) for a, b in zip(cell, earlier[-1], strict=True))
                yield "distance", age, name, distance
            yield "returns", age, target == earlier[0]


def _popularity(reached: int, followed: int) -> Iterator[Hashable]:
    """How usual it is, given how many other games came this way and how many went on with it."""
    if reached:
        rarity = (reached // followed).bit_length() if followed else None
        yield "book", rarity, reached.bit_length() // 3
