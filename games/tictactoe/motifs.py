"""What the coach says about tic-tac-toe: which row is completed, and which forks decide."""

from collections.abc import Iterator
from dataclasses import replace

from games.motifs import Claim, Motifs, Variation
from games.motifs.words import listed
from games.position import Position
from games.tictactoe.game import NAMES

ROWS = {
    "the top row": (0, 1, 2),
    "the middle row": (3, 4, 5),
    "the bottom row": (6, 7, 8),
    "the left column": (0, 3, 6),
    "the middle column": (1, 4, 7),
    "the right column": (2, 5, 8),
    "the diagonal from a3": (0, 4, 8),
    "the diagonal from a1": (2, 4, 6),
}


def _threats(position: Position, player: int) -> dict[str, str]:
    """Return the cells that would complete a row for a player, each with that row's name."""
    marks, found = str(position), {}
    for name, cells in ROWS.items():
        if sorted(marks[cell] for cell in cells) == [".", *"XO"[player] * 2]:
            found[next(NAMES[cell] for cell in cells if marks[cell] == ".")] = name
    return found


class TicTacToeMotifs(Motifs):
    plies = 9

    def forced_win(self, variation: Variation, ply: int) -> Claim:
        claim = self._explained(super().forced_win(variation, ply), variation, ply)
        if ply and "row" in claim.facts:
            text = f"does not block {claim.facts['row']}, which {variation.shown(1)} completes"
            return replace(claim, text=text)
        return claim.allowed(variation) if ply else claim.missed(variation)

    def gains(self, best: Variation) -> Iterator[Claim]:
        return (self._explained(each, best, 0) for each in super().gains(best))

    def merits(self, best: Variation) -> Iterator[Claim]:
        threats = _threats(best.start, best.mover(1))
        if row := threats.get(best.move):
            yield Claim("block", f"blocks {row}", best.line[:1], {"row": row})
        yield from super().merits(best)

    def _explained(self, claim: Claim, variation: Variation, ply: int) -> Claim:
        """Say what the move at `ply` does. Any win that takes more than that move has a fork."""
        player, last = variation.mover(ply), len(variation.line) - 1
        if ply == last:
            row = _threats(variation.positions[ply], player)[variation.line[ply]]
            return replace(claim, text=f"completes {row}", facts={**claim.facts, "row": row})
        cells = sorted(_threats(variation.positions[last - 1], player))
        if len(cells) < 2:
            return replace(claim, text="forces a win")
        text = f"threatens {'both ' * (len(cells) == 2)}{listed(cells)}"
        if ply < last - 2:
            way = variation.after(ply + 1, last - 2).removeprefix(", ")
            text = f"leads to a fork: {way}, {variation.shown(last - 2)} {text}"
        return replace(claim, text=text, facts={**claim.facts, "ply": last - 2, "fork": cells})
