"""What the coach says about Othello."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from games.motifs import MISTAKE, Advantage, Claim, Motifs, Variation
from games.motifs.words import amount, number
from games.position import Position

CORNERS = {"a1": (0, 0), "h1": (0, 7), "a8": (7, 0), "h8": (7, 7)}
X_SQUARES = {"a1": "b2", "h1": "g2", "a8": "b7", "h8": "g7"}
EDGES = {"top": np.s_[0, :], "bottom": np.s_[7, :], "left": np.s_[:, 0], "right": np.s_[:, 7]}
MOST_OF_AN_EDGE = 5
COUNTED_PLIES = 7
LEAST_MOVES, LEAST_FRONTIER = 2, 3
"""The smallest differences between two lines that are worth a sentence."""


def _mobility(position: Position) -> int:
    return sum(move != "pass" for move in position.legal_moves())


def _frontier(position: Position, player: int) -> int:
    """Count a player's discs that touch an empty cell."""
    empty = np.pad(position.board == ".", 1)
    touching = np.lib.stride_tricks.sliding_window_view(empty, (3, 3)).any(axis=(2, 3))
    return int((touching & (position.board == "XO"[player])).sum())


def _margin(variation: Variation) -> int | None:
    """Return the mover's proven margin, if the line ends in it."""
    outcome = variation.end.outcome()
    if not variation.is_proven or outcome is None or outcome.score is None:
        return None
    margin = int(-outcome.score if variation.start.player else outcome.score)
    return margin if margin == (variation.score or 0) else None


def _ending(margin: int) -> str:
    return f"a {'win' if margin > 0 else 'loss'} by {abs(margin)}" if margin else "a draw"


class OthelloMotifs(Motifs):
    plies = horizon = 14

    def advantages(self, position: Position, player: int) -> Iterator[Advantage]:
        side, board = self.game.sides[player], position.board
        for name, cell in CORNERS.items():
            if board[cell] == "XO"[player]:
                yield Advantage("corner", name, f"gives {side} the {name} corner")
        for name, cells in EDGES.items():
            edge = "".join(board[cells])
            run = "XO"[player] * MOST_OF_AN_EDGE
            if edge.startswith(run) or edge.endswith(run):
                yield Advantage("edge", name, f"gives {side} most of the {name} edge for good")

    def changed_results(self, played: Variation, best: Variation) -> Iterator[Claim]:
        before, after = _margin(best), _margin(played)
        if before is not None and after is not None and after < before:
            text = f"turns {_ending(before)} into {_ending(after)}, with perfect play"
            grade = MISTAKE if played.result != best.result else None
            facts = {"before": before, "after": after}
            yield Claim("margin", text, played.line, facts, best.line, grade)

    def gains(self, best: Variation) -> Iterator[Claim]:
        if (margin := _margin(best)) is not None:
            text = f"leads to {_ending(margin)}, with perfect play"
            yield Claim("margin", text, best.line, {"after": margin})
        yield from super().gains(best)

    def concessions(self, played: Variation, best: Variation) -> Iterator[Claim]:
        claims = [self._reworded(each, played) for each in super().concessions(played, best)]
        yield from sorted(claims, key=lambda claim: claim.kind != "corner")
        yield from self._mobilities(played, best)
        yield from self._frontiers(played, best)

    def merits(self, best: Variation) -> Iterator[Claim]:
        yield from (self._reworded(each, best) for each in super().merits(best))
        replies = [_mobility(best.start.play(move)) for move in best.start.legal_moves()]
        if (count := _mobility(best.positions[1])) == min(replies) < max(replies):
            text = f"leaves {best.side(1)} {amount(count, 'move', 'one')}, the fewest possible"
            facts = {"player": best.mover(0), "moves": count}
            yield Claim("fewest-replies", text, best.line[:1], facts)

    def _reworded(self, claim: Claim, variation: Variation) -> Claim:
        """Say it as players do when a corner goes at once, or through its X-square."""
        if claim.kind != "corner":
            return claim
        corner, ply = claim.facts["place"], claim.facts["ply"]
        if ply == 0:
            verb = "takes" if claim.line[0] == variation.move else "does not take"
            return replace(claim, text=f"{verb} the {corner} corner")
        if claim.facts["player"] == variation.start.player:
            return claim
        text = f"gives up the {corner} corner{variation.after(1, ply + 1) * (ply > 1)}"
        return replace(
            claim, text="is an X-square, and " * (variation.move == X_SQUARES[corner]) + text
        )

    def _mobilities(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the turns at which either side's choice of moves differs for the worse."""
        counts = _counts(played, best, _mobility)
        harm = [(has - would) * (-1) ** ply for ply, (has, would) in enumerate(counts)]
        if sum(harm) <= 0:
            return
        # A few moves matter most to a side that has few, and the first plies are the surest.
        weights = [each / (min(counts[ply]) + 2) / (ply + 4) for ply, each in enumerate(harm)]
        for ply in sorted(range(len(harm)), key=lambda ply: -weights[ply]):
            if harm[ply] >= LEAST_MOVES:
                text = f"{('gives', 'leaves')[ply % 2]} {played.side(ply + 1)}"
                text += f" {amount(counts[ply][0], 'move', 'one')}"
                yield _comparison("mobility", text, played, best, ply, counts[ply])

    def _frontiers(self, played: Variation, best: Variation) -> Iterator[Claim]:
        counts = _counts(played, best, partial(_frontier, player=played.mover(0)))
        for ply, (has, would) in enumerate(counts):
            if has - would >= LEAST_FRONTIER:
                text = f"leaves {played.side(0)} {amount(has, 'frontier disc')}"
                yield _comparison("frontier", text, played, best, ply, (has, would))


def _counts(
    played: Variation, best: Variation, count: Callable[[Position], int]
) -> list[tuple[int, int]]:
    """Count something in both lines, after each of their first moves."""
    pairs = zip(played.positions[1 : COUNTED_PLIES + 1], best.positions[1:], strict=False)
    return [(count(one), count(other)) for one, other in pairs]


def _comparison(
    kind: str, text: str, played: Variation, best: Variation, ply: int, counts: tuple[int, int]
) -> Claim:
    text += f" rather than {number(counts[1])}{played.after(1, ply + 1)}"
    facts = {"player": played.mover(1), "ply": ply, "count": counts[0], "instead": counts[1]}
    return Claim(kind, text, played.line[:COUNTED_PLIES], facts, best.line[:COUNTED_PLIES])
