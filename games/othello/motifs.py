"""What the coach says about Othello."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from games.motifs import MISTAKE, Advantage, Claim, Motifs, Variation
from games.motifs.words import amount, number
from games.position import Position

CORNERS = {"a1": (0, 0), "h1": (0, 7), "a8": (7, 0), "h8": (7, 7)}
X_SQUARES = {"a1": "b2", "h1": "g2", "a8": "b7", "h8": "g7"}
EDGES = {"top": np.s_[0, :], "bottom": np.s_[7, :], "left": np.s_[:, 0], "right": np.s_[:, 7]}
MOST_OF_AN_EDGE = 5
MOBILITY_PLIES = 7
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
        yield from (each for each in claims if each.kind == "corner")
        yield from (each for each in claims if each.kind != "corner")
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
            verb = "takes" if claim.line[0] == variation.move else "misses"
            return replace(claim, text=f"{verb} the {corner} corner")
        if claim.facts["player"] == variation.start.player:
            return claim
        text = f"gives up the {corner} corner{variation.after(1, ply + 1) * (ply > 1)}"
        return replace(
            claim, text="is an X-square, and " * (variation.move == X_SQUARES[corner]) + text
        )

    def _mobilities(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the turns at which either side's choice of moves differs for the worse."""
        plies = range(min(len(played.line), len(best.line), MOBILITY_PLIES))
        counts = [[_mobility(each.positions[ply + 1]) for each in (played, best)] for ply in plies]
        harm = [(has - would) * (-1) ** ply for ply, (has, would) in enumerate(counts)]
        if sum(harm) <= 0:
            return
        # A few moves matter most to a side that has few, and the first plies are the surest.
        for ply in sorted(plies, key=lambda ply: -harm[ply] / (min(counts[ply]) + 2) / (ply + 4)):
            if harm[ply] >= LEAST_MOVES:
                has, would = counts[ply]
                moves = amount(has, "move", "one")
                text = f"{('gives', 'leaves')[ply % 2]} {played.side(ply + 1)} {moves}"
                text += f" rather than {number(would)}{played.after(1, ply + 1)}"
                facts = {"player": played.mover(1), "ply": ply, "moves": has, "instead": would}
                lines = (each.line[:MOBILITY_PLIES] for each in (played, best))
                yield Claim("mobility", text, next(lines), facts, next(lines))

    def _frontiers(self, played: Variation, best: Variation) -> Iterator[Claim]:
        for ply in range(min(len(played.line), len(best.line), MOBILITY_PLIES)):
            has, would = (
                _frontier(each.positions[ply + 1], played.mover(0)) for each in (played, best)
            )
            if has - would >= LEAST_FRONTIER:
                text = f"leaves {played.side(0)} {amount(has, 'frontier disc')} rather than {number(would)}"
                facts = {"player": played.mover(1), "ply": ply, "discs": has, "instead": would}
                lines = (each.line[:MOBILITY_PLIES] for each in (played, best))
                yield Claim(
                    "frontier", text + played.after(1, ply + 1), next(lines), facts, next(lines)
                )
