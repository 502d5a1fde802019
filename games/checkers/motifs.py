"""What the coach says about checkers."""

from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from games.checkers.board import SQUARE_OF
from games.motifs import Advantage, Claim, Variation
from games.motifs.material import Haul, MaterialMotifs
from games.motifs.words import amount
from games.position import Position

NAMES = {1: "man", 2: "king"}
JUMPS = {2: "a double jump", 3: "a triple jump"}
BACK_ROWS = (range(1, 5), range(29, 33))
CENTRE = (14, 15, 18, 19)
FEW_MOVES = 1


def _pieces(position: Position, player: int) -> dict[int, str]:
    cells = (position.grid.ravel() * (1 if player == position.player else -1)).tolist()
    return {square: NAMES[cells[cell]] for cell, square in SQUARE_OF.items() if cells[cell] > 0}


def _must_jump(position: Position) -> bool:
    return any("x" in move for move in position.legal_moves())


def _safe_moves(position: Position) -> int:
    """Count the moves after which the opponent has no jump."""
    return sum(not _must_jump(position.play(move)) for move in position.legal_moves())


class CheckersMotifs(MaterialMotifs):
    plies, reach, horizon = 32, 20, 16
    worth = MappingProxyType({"man": 1, "king": 1.5})
    mistake, blunder = 1, 2

    def advantages(self, position: Position, player: int) -> Iterator[Advantage]:
        we, they = self.game.sides[player], self.game.sides[1 - player]
        ours, theirs = _pieces(position, player), _pieces(position, 1 - player)
        for count in range(1, [*ours.values()].count("king") + 1):
            text = f"lets {we} crown {'a' if count == 1 else 'another'} king"
            yield Advantage("king", str(count), text)
        if "man" in ours.values():
            for square in BACK_ROWS[1 - player]:
                if square not in theirs:
                    text = f"opens square {square} in {they}'s back row"
                    yield Advantage("back-row", str(square), text, is_minor=True)
        if sum(square in ours for square in CENTRE) > 1 and not theirs.keys() & CENTRE:
            yield Advantage("centre", "", f"leaves the four centre squares to {we}", is_minor=True)

    def captures(self, variation: Variation, ply: int) -> list[str]:
        if "x" not in variation.line[ply]:
            return []
        victim = variation.mover(ply + 1)
        before, after = (_pieces(each, victim) for each in variation.positions[ply : ply + 2])
        return [piece for square, piece in before.items() if square not in after]

    def is_forcing(self, variation: Variation, ply: int) -> bool:
        return _must_jump(variation.positions[ply])

    def describe(self, haul: Haul) -> tuple[str, dict[str, Any]]:
        line = haul.variation
        ply = max(range(haul.ply, len(line.line), 2), key=lambda each: line.line[each].count("x"))
        if (count := line.line[ply].count("x")) < 2:
            return super().describe(haul)
        jump = JUMPS.get(count, f"a jump of {amount(count, 'piece')}")
        text = f"wins {self.booty(haul)} by {jump}{line.after(haul.ply + 1, ply + 1)}"
        return text, {"tactic": "jump", "ply": ply, "pieces": count}

    def blame(self, haul: Haul, claim: Claim) -> Claim:
        line, booty = haul.variation, self.booty(haul)
        if claim.facts.get("ply") == 1:
            jump = JUMPS.get(claim.facts["pieces"], "a long jump")
            return replace(claim, text=f"allows {jump}, {line.shown(1)}, and loses {booty}")
        if "tactic" in claim.facts:
            return super().blame(haul, claim)
        if haul.last == 1 and not haul.lost:
            return replace(claim, text=f"leaves {booty} to {line.shown(1)}")
        return replace(claim, text=f"loses {booty}{line.after(1, haul.last + 1)}")

    def positional(self, played: Variation, best: Variation) -> Iterator[Claim]:
        claims = [*super().positional(played, best)]
        yield from (each for each in claims if each.kind in ("draw", "king"))
        yield from self._binds(played, 1, best)
        yield from (each.missed(best) for each in self._binds(best, 0, played))
        yield from (each for each in claims if each.kind not in ("draw", "king"))

    def _binds(self, variation: Variation, ply: int, other: Variation) -> Iterator[Claim]:
        """Yield the point at which the opponent of whoever moves at `ply` runs out of moves."""
        line, rival = variation.cut(self.horizon), other.cut(self.horizon)
        found = [self._bound(each, ply) for each in (line, rival)]
        if found[0] is not None and found[1] is None:
            count = _safe_moves(line.positions[found[0] + 1])
            moves = "only one move that offers no jump" if count else "only moves that offer a jump"
            text = f"leaves {line.side(ply + 1)} {moves}{line.after(1, found[0] + 1)}"
            facts = {"player": line.mover(ply), "ply": found[0], "moves": count}
            yield Claim("bind", text, line.line, facts, rival.line)

    def _bound(self, line: Variation, ply: int) -> int | None:
        for each in range(ply, len(line.line), 2):
            position = line.positions[each + 1]
            is_free = position.legal_moves() and not _must_jump(position)
            if is_free and _safe_moves(position) <= FEW_MOVES:
                return each
        return None
