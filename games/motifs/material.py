"""The motifs of a game in which pieces are captured: what a line wins, once the trading stops."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, ClassVar

from games.motifs.claims import BLUNDER, MISTAKE, Claim, Variation
from games.motifs.general import Motifs, is_large
from games.motifs.words import amount, listed

MAIN_SHARE = 0.7
"""A line is cut once this share of its gain is in hand. The rest is seldom the move's doing."""
PLAIN_PLIES = 6
"""A loss that is complete this soon is graded by its size, however the game stood."""
CONFIRMING_SHARE = 0.25
"""The evaluation must then fall by this share of it, which rules out a sacrifice. It falls by
less than the whole when the game is decided."""


@dataclass(frozen=True)
class Haul:
    """What the player who moves at `ply` has won by the end of `variation`."""

    variation: Variation
    ply: int
    gain: float
    won: list[str]
    lost: list[str]
    promoted: list[str]
    last: int
    """The ply of that player's last capture or promotion."""
    is_plain: bool
    """Whether the gain is in hand within `PLAIN_PLIES`."""


class MaterialMotifs(Motifs, ABC):
    """A subclass says what each move captures, and may name the tactic that does it."""

    worth: ClassVar[Mapping[str, float]]
    """Of each piece that can be captured, in the game's `evaluation_unit`."""
    reach: ClassVar[int]
    """The plies of a line, fewer than `plies`, within which a search is sure of its captures."""
    mistake: ClassVar[float]
    blunder: ClassVar[float]
    """The plain losses that earn those grades."""

    @abstractmethod
    def captures(self, variation: Variation, ply: int) -> list[str]:
        """Name the pieces that one of a line's moves takes."""

    @abstractmethod
    def is_forcing(self, variation: Variation, ply: int) -> bool:
        """Say whether the player who moves at `ply` has no free hand, as in check."""

    def promotion(self, variation: Variation, ply: int) -> str | None:
        """Name the piece that the least one becomes by a move, if that counts as material."""
        return None

    def describe(self, haul: Haul) -> tuple[str, dict[str, Any]]:
        """Return what the move at the haul's `ply` does, and any further facts that this states."""
        return f"wins {self.booty(haul)}{haul.variation.after(haul.ply + 1, haul.last + 1)}", {}

    def blame(self, haul: Haul, claim: Claim) -> Claim:
        """Turn what the reply wins into a fault of the move that was played."""
        return claim.allowed(haul.variation)

    def faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        forced = [*super().faults(played, best)]
        material = [*self._material_faults(played.cut(self.reach), best.cut(self.reach))]
        # A long way to the end says less than the piece that goes first.
        is_remote = forced and len(forced[0].line) > 2 * PLAIN_PLIES
        yield from material + forced if is_remote else forced + material

    def concessions(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield what is lost far down the line, and before that for a small loss, `positional`."""
        kinds = [self._material_faults(played.cut(self.plies), best.cut(self.plies))]
        kinds.insert(is_large(played, best), self.positional(played, best))
        return chain(*kinds)

    def positional(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the concessions that are not of material."""
        return super().concessions(played, best)

    def gains(self, best: Variation) -> Iterator[Claim]:
        yield from super().gains(best)
        if haul := self.haul(best.cut(self.reach), 0):
            yield self._claim(haul)

    def booty(self, haul: Haul) -> str:
        return " for ".join(filter(None, map(self.pieces_text, self.untraded(haul.won, haul.lost))))

    def untraded(self, won: list[str], lost: list[str]) -> tuple[list[str], list[str]]:
        """Return the pieces that change hands, less those that are traded for their equals."""
        won, lost = [*won], [*lost]
        for is_equal in (str.__eq__, lambda one, other: self.worth[one] == self.worth[other]):
            for piece in [*won]:
                if equal := next((each for each in lost if is_equal(piece, each)), None):
                    won.remove(piece)
                    lost.remove(equal)
        return won, lost

    def pieces_text(self, pieces: list[str]) -> str:
        counts = Counter(sorted(pieces, key=lambda piece: -self.worth[piece]))
        return listed([amount(count, piece) for piece, count in counts.items()])

    def balances(self, line: Variation) -> dict[int, float]:
        """Return what the first mover is up by after each number of plies at which all is quiet."""
        balance, quiet = 0.0, {}
        for ply in range(len(line.line)):
            change = self._change(line, ply)
            if ply and not change and not self.is_forcing(line, ply):
                quiet[ply] = balance
            balance += -change if ply % 2 else change
        return quiet | ({len(line.line): balance} if line.result is not None else {})

    def haul(self, variation: Variation, ply: int) -> Haul | None:
        """Find what whoever moves at `ply` wins, and keeps for the rest of the line."""
        gains = {end: -each if ply else each for end, each in self.balances(variation).items()}
        if not gains or (final := gains[max(gains)]) < 1:
            return None
        enough = max(MAIN_SHARE * final, 1)
        short = max((end for end, gain in gains.items() if gain < enough), default=0)
        held = [end for end in gains if end > short]
        # The line goes on through any piece that has to be given back.
        end = next(end for end in held if gains[end] <= final + 1)
        line, own = variation.cut(end), range(ply, end, 2)
        won = [piece for each in own for piece in self.captures(line, each)]
        lost = [piece for each in range(1 - ply, end, 2) for piece in self.captures(line, each)]
        promoted = [piece for each in own if (piece := self.promotion(line, each))]
        if any(self.promotion(line, each) for each in range(1 - ply, end, 2)):
            return None  # Both sides' promotions make a longer story than a sentence can tell.
        last = max(each for each in own if self._change(line, each))
        return Haul(line, ply, gains[end], won, lost, promoted, last, held[0] <= PLAIN_PLIES)

    def _change(self, variation: Variation, ply: int) -> float:
        """Return what one move gains its player."""
        piece = self.promotion(variation, ply)
        taken = sum(self.worth[each] for each in self.captures(variation, ply))
        return taken + (self.worth[piece] - min(self.worth.values()) if piece else 0)

    def _material_faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        balances = self.balances(played), self.balances(best)
        if not all(balances) or (played.mate or 0) > 0:
            return
        has, could_have = (each[max(each)] for each in balances)
        if (gap := could_have - has) < 1:
            # The best line keeps no more in all, but it may keep the greatest piece.
            haul = self.haul(played, 1)
            grade = haul and self._grade(haul, haul.gain, played, best)
            if haul and grade and self._loses_greatest(haul, best):
                yield replace(self.blame(haul, self._claim(haul)), other=(), grade=grade)
            return
        hauls = [haul for haul in (self.haul(played, 1), self.haul(best, 0)) if haul]
        for haul in sorted(hauls, key=lambda haul: -haul.gain):
            claim = self._claim(haul)
            claim = self.blame(haul, claim) if haul.ply else claim.missed(best)
            other = best.line[: max(balances[1])] if haul.ply else played.line[: max(balances[0])]
            grade = self._grade(haul, min(haul.gain, gap), played, best)
            yield replace(claim, other=other, grade=grade)

    def _grade(self, haul: Haul, size: float, played: Variation, best: Variation) -> str | None:
        """Grade a plain loss by its `size`, or by a greatest piece that could have been kept."""
        if best.score is not None and played.score is not None:
            is_confirmed = best.score - played.score >= CONFIRMING_SHARE * size
        else:
            is_confirmed = (best.value or 0) > (played.value or 0) or bool(best.mate or played.mate)
        if not (haul.is_plain and is_confirmed) or (best.mate or 0) < 0:
            return None
        if self._loses_greatest(haul, best):
            size = max(size, *self.worth.values())
        if size < self.mistake:
            return None
        return BLUNDER if haul.ply and size >= self.blunder else MISTAKE

    def _loses_greatest(self, haul: Haul, best: Variation) -> bool:
        """Say whether the reply wins the greatest piece cheaply, where the best line keeps it."""
        greatest = max(self.worth, key=self.worth.__getitem__)
        is_lost = haul.ply == 1 and greatest in self.untraded(haul.won, haul.lost)[0]
        taken = (self.captures(best, ply) for ply in range(1, len(best.line), 2))
        return is_lost and haul.gain >= self.mistake and greatest not in chain(*taken)

    def _claim(self, haul: Haul) -> Claim:
        text, tactic = self.describe(haul)
        player, line = haul.variation.mover(haul.ply), haul.variation.line
        pieces = {"won": haul.won, "lost": haul.lost, "promoted": haul.promoted}
        return Claim("material", text, line, {"player": player, **pieces, **tactic})
