"""The motifs of any game: forced wins, proven results, a puzzle's detours, lasting advantages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from games.game import Game
from games.motifs.claims import INACCURACY, MISTAKE, Advantage, Claim, Variation
from games.motifs.words import number
from games.position import Position

PLAIN_WIN = 3
"""To miss or allow a forced win in this many moves is a mistake, however the game stood."""
EARLY_PLIES = 4
LARGE_LOSS = 0.8
"""In units of a game's `evaluation_scale`: in chess, about two and a half pawns."""
RESULTS = {1: "win", 0: "draw", -1: "loss"}


class Motifs:
    """Reads lines for claims. Each method yields the most telling first.

    A subclass need only list its `advantages`. It may also add to `faults`, `gains` or
    `concessions`.
    """

    plies: ClassVar[int] = 8
    """The coach plays a shorter line on to this length before it asks about it."""
    horizon: ClassVar[int] = 8
    """An advantage must arise at least two plies before this one, and last until it."""
    win: ClassVar[str] = "a win"
    wins: ClassVar[str] = "wins at once"
    """What a forced end of the game is called, and what its last move does."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def advantages(self, position: Position, player: int) -> Iterator[Advantage]:
        """List what is good for a player in a position, the most important first."""
        yield from ()

    def calibrated(self, score: float) -> float:
        """Correct our own evaluation, before it is read as a player's chances."""
        return score

    def passed(self, position: Position) -> Position | None:
        """Return the position as if the mover had done nothing, or None if there is no such."""
        return position.play("pass") if "pass" in position.legal_moves() else None

    def faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Say what the move plainly throws away. Every move is asked, so this should be quick."""
        if self.game.is_puzzle:
            yield from _detours(played, best)
            return
        draws = []
        if played.value == 0 < (best.value or 0) and played.result == 0:
            draws = [*_draws(played, "lets the game end in a draw", played.mover(1))]
        if len(played.line) == 1:
            yield from draws  # A stalemate says more than the mate that it misses.
        wins, loses = best.forced_moves, -played.forced_moves
        if loses > 0 and (best.mate or 0) >= 0:
            claim = self.forced_win(played, 1)
            yield replace(claim, grade=MISTAKE if loses <= PLAIN_WIN else None)
        if wins > 0 and (played.mate or 0) <= 0:
            yield replace(self.forced_win(best, 0), grade=MISTAKE if wins <= PLAIN_WIN else None)
        elif wins == 1 and played.mate != 1:
            yield replace(self.forced_win(best, 0), grade=INACCURACY)
        if best.is_proven and played.is_proven:
            yield from self.changed_results(played, best)
        yield from draws

    def concessions(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Say what else a bad move gives up or misses. It is asked only if there is no fault."""
        if self.game.is_puzzle:
            return
        if best.value == best.result == 0:
            yield from (each.missed(best) for each in _draws(best, "draws", best.mover(0)))
        given = [*self.arising(played, 1, best)]
        missed = [each.missed(best) for each in self.arising(best, 0, played)]
        yield from sorted(given + missed, key=lambda claim: claim.facts["ply"] // 2)

    def gains(self, best: Variation) -> Iterator[Claim]:
        """Say what a move plainly wins. For the side that waits, that is a threat."""
        if (moves := best.forced_moves) > 0:
            text = f"forces {self.win} in {number(moves)}" if moves > 1 else self.wins
            yield Claim("forced-win", text, best.line, {"player": best.mover(0), "moves": moves})

    def merits(self, best: Variation) -> Iterator[Claim]:
        """Say what else a good move achieves."""
        if self.game.is_puzzle:
            yield from _solutions(best)
            return
        if best.is_proven and best.result is not None and best.result == best.value != -1:
            text = "wins against any defence" if best.result else "holds the draw"
            yield Claim("result", text, best.line, {"result": RESULTS[best.result]})
        yield from self.arising(best, 0)

    def forced_win(self, variation: Variation, ply: int) -> Claim:
        """Blame a move for the win that starts at `ply`: 0 if it was missed, and 1 if allowed."""
        moves = abs(variation.forced_moves)
        facts = {"player": variation.mover(ply), "moves": moves}
        if ply == len(variation.line):
            return Claim("forced-win", "ends the game in a loss", variation.line, facts)
        text = f"{('misses', 'allows')[ply]} {self.win} in {number(moves)}, "
        text += f"{'starting ' * (moves > 1)}with {variation.shown(ply)}"
        return Claim("forced-win", text, variation.line, facts)

    def changed_results(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Compare two proven lines, if each reaches the end that it promises."""
        before, after = best.result, played.result
        if before is None or after is None or (before, after) != (best.value, played.value):
            return
        if after < before:
            facts = {"before": RESULTS[before], "after": RESULTS[after]}
            text = f"turns a {facts['before']} into a {facts['after']}"
            yield Claim("changed-result", text, played.line, facts, best.line, MISTAKE)

    def arising(
        self, variation: Variation, ply: int, other: Variation | None = None
    ) -> Iterator[Claim]:
        """Yield the advantages that whoever moves at `ply` comes by, but would not in `other`."""
        player, line = variation.mover(ply), variation.cut(self.horizon)
        rivals = [line.start, other.cut(self.horizon).end] if other else [line.start]
        had = [[*self.advantages(position, player)] for position in rivals]
        held = [*self.advantages(line.end, player)]
        counts = [Counter(each.kind for each in found) for found in (held, *had)]
        new = [
            each
            for each in held
            if all(each not in found for found in had)
            and all(counts[0][each.kind] > count[each.kind] for count in counts[1:])
        ]
        along = [[*self.advantages(each, player)] for each in line.positions] if new else []
        for each in new:
            last = max(index for index, found in enumerate(along) if each not in found)
            # With no other line to compare, what comes late may owe nothing to the move.
            if last >= EARLY_PLIES and (each.is_minor or other is None):
                continue
            if each.is_minor and other and is_large(variation, other):
                continue
            if last + 2 < len(line.line) or line.result is not None:
                facts = {"player": player, "place": each.place, "ply": last}
                compared = other.line[: self.horizon] if other else ()
                yield Claim(
                    each.kind, each.text + line.after(1, last + 1), line.line, facts, compared
                )


def is_large(one: Variation, other: Variation) -> bool:
    """Say whether two lines differ by more than a small positional point could explain."""
    if one.score is None or other.score is None:
        return (
            bool(one.mate or other.mate) or abs((one.value or 0) - (other.value or 0)) > LARGE_LOSS
        )
    return 100 * abs(one.score - other.score) > LARGE_LOSS * one.start.game.evaluation_scale


def _draws(variation: Variation, text: str, player: int) -> Iterator[Claim]:
    if outcome := variation.end.outcome():
        text += f" ({outcome.reason}){variation.after(1, len(variation.line))}"
        yield Claim("draw", text, variation.line, {"player": player, "reason": outcome.reason})


def _detours(played: Variation, best: Variation) -> Iterator[Claim]:
    needed, shortest = len(played.line), len(best.line)
    if played.is_proven and best.is_proven and needed > shortest:
        takes_back = played.positions[1] == played.start.previous
        text = "takes back the last move, and " * takes_back
        text += f"makes the solution {needed} moves long, where {shortest} would do"
        facts = {"moves": needed, "shortest": shortest, "takes_back": takes_back}
        yield Claim("detour", text, played.line, facts, best.line, INACCURACY)


def _solutions(best: Variation) -> Iterator[Claim]:
    if best.result == 1:
        moves, kind = len(best.line), "shortest solution" if best.is_proven else "solution"
        text = f"starts a {kind}, of {moves} moves" if moves > 1 else "solves the puzzle"
        yield Claim("solution", text, best.line, {"moves": moves, "is_shortest": best.is_proven})
