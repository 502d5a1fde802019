"""What a line of play shows about a move, for the coach. A game adds its own motifs in a subclass.

The coach searches, and hands over the lines. A motif reads them and searches no further, so all
that it says can be checked by replaying a line.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pkgutil import resolve_name
from typing import Any, ClassVar

from games.game import Game
from games.position import Position

INACCURACY, MISTAKE, BLUNDER = GRADES = ("inaccuracy", "mistake", "blunder")
PLAIN_MATE = 3
"""To miss or allow a forced win in this many moves is a mistake, however the game stood."""
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class Variation:
    """A move and the play that a search expects after it. Values are for the mover at `start`."""

    start: Position
    line: tuple[str, ...]
    value: float | None = None
    """The expected result, from -1 to 1."""
    score: float | None = None
    """The evaluation, in the game's `evaluation_unit`."""
    mate: int | None = None
    """Moves to a forced win, or negative, to a forced loss."""
    is_proven: bool = False
    """Whether the value is exact. In a puzzle, whether the rest of the line is a shortest way."""

    @property
    def move(self) -> str:
        return self.line[0]

    @cached_property
    def positions(self) -> list[Position]:
        """`start`, then the position after each move."""
        return [*accumulate(self.line, Position.play, initial=self.start)]

    def shown(self, index: int) -> str:
        """Write one of the line's moves as people read it."""
        return self.start.game.display_move(self.positions[index], self.line[index])

    def winner(self) -> int | None:
        """Say who has won at the end of the line, if anybody has."""
        outcome = self.positions[-1].outcome()
        return outcome.winner if outcome else None


@dataclass(frozen=True)
class Claim:
    """Something true of a move, in words and as data. docs/review.md lists the kinds."""

    kind: str
    text: str
    """A sentence that lacks only the move as its subject: `leaves the queen to Bxd1`."""
    line: tuple[str, ...]
    """The moves that show it, from the position in which the move was to be chosen."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What the text says, as JSON values. A `ply` is an index into `line`."""
    other: tuple[str, ...] = ()
    """The line with which it was compared, from the same position."""
    grade: str | None = None
    """The least grade that such a move earns, even in a game that was already decided."""


class Motifs:
    """The claims that hold in any game. Each method yields the most telling first."""

    plies: ClassVar[int] = 8
    """The coach plays a shorter line on to this length before it asks about it."""
    win: ClassVar[str] = "a win"
    """What a forced end of the game is called."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Say what is wrong with the move that was played, compared with the best."""
        if self.game.is_puzzle:
            yield from self.detours(played, best)
            return
        yield from self.forced_faults(played, best)
        yield from self.own_faults(played, best)
        yield from self.changed_results(played, best)

    def merits(self, best: Variation) -> Iterator[Claim]:
        """Say what a move achieves."""
        if self.game.is_puzzle:
            yield from self.solutions(best)
            return
        yield from self.forced_merits(best)
        yield from self.own_merits(best)
        yield from self.proven_results(best)

    def own_faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the game's own faults, which rank below a forced win or loss."""
        yield from ()

    def own_merits(self, best: Variation) -> Iterator[Claim]:
        """Yield the game's own merits."""
        yield from ()

    def passed(self, position: Position) -> Position | None:
        """Return the position if the mover did nothing, or None if that makes no sense."""
        return position.play("pass") if "pass" in position.legal_moves() else None

    def forced_faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield a forced loss that was allowed, a forced win that was missed, or a needless end."""
        wins, loses = forced_moves(best), -forced_moves(played)
        if loses > 0 and (best.mate or 0) >= 0:
            grade = MISTAKE if loses <= PLAIN_MATE else None
            text = f"allows {self.forced_win(played, 1)}" if played.line[1:] else "loses at once"
            yield Claim("allows-win", text, played.line, {"moves": loses}, grade=grade)
        if wins > 0 and ((played.mate or 0) <= 0 or wins == 1 < (played.mate or 0)):
            is_plain = wins <= PLAIN_MATE
            grade = INACCURACY if (played.mate or 0) > 0 else MISTAKE if is_plain else None
            text = f"misses {self.forced_win(best, 0)}"
            yield Claim("misses-win", text, best.line, {"moves": wins}, grade=grade)
        outcome = played.positions[-1].outcome()
        is_drawn = outcome is not None and outcome.winner is None
        if outcome and is_drawn and (best.value or 0) > 0 and not best.is_proven:
            text = f"lets the game end in a draw ({outcome.reason})"
            yield Claim("allows-draw", text, played.line, {"reason": outcome.reason})

    def forced_merits(self, best: Variation) -> Iterator[Claim]:
        if (moves := forced_moves(best)) > 0:
            text = f"forces {self.win} in {number(moves)}" if moves > 1 else "wins at once"
            yield Claim("wins", text, best.line, {"moves": moves})

    def forced_win(self, variation: Variation, ply: int) -> str:
        """Name the forced win that starts at one of a line's moves."""
        moves, first = abs(forced_moves(variation)), variation.shown(ply)
        return f"{self.win} in {number(moves)}, {'starting ' * (moves > 1)}with {first}"

    def changed_results(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield a worse result, where both are proven and both lines reach the end."""
        before, after = proven_result(best), proven_result(played)
        if before and after and (played.value or 0) < (best.value or 0):
            text, facts = f"turns a {before} into a {after}", {"before": before, "after": after}
            yield Claim("changes-result", text, played.line, facts, best.line, MISTAKE)

    def proven_results(self, best: Variation) -> Iterator[Claim]:
        if (result := proven_result(best)) in ("win", "draw"):
            text = "wins against any defence" if result == "win" else "holds the draw"
            yield Claim("keeps-result", text, best.line, {"result": result})

    def detours(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield a puzzle's move that is on no shortest solution."""
        needed, shortest = len(played.line), len(best.line)
        if played.is_proven and best.is_proven and needed > shortest:
            takes_back = played.positions[1] == played.start.previous
            text = "takes back the last move, and " * takes_back
            text += f"makes the solution {needed} moves long, where {shortest} would do"
            facts = {"moves": needed, "shortest": shortest, "takes_back": takes_back}
            yield Claim("detour", text, played.line, facts, best.line, INACCURACY)

    def solutions(self, best: Variation) -> Iterator[Claim]:
        if best.winner() == 0:
            moves, kind = len(best.line), "shortest solution" if best.is_proven else "solution"
            text = f"starts a {kind}, of {moves} moves" if moves > 1 else "solves the puzzle"
            yield Claim("solves", text, best.line, {"moves": moves})

    def opponent(self, variation: Variation) -> str:
        """Name the side that did not choose the line's first move."""
        return self.game.sides[1 - variation.start.player]


def forced_moves(variation: Variation) -> int:
    """Return the line's `mate` as the line itself bears it out, or 0 if it does not."""
    mate, plies = variation.mate or 0, len(variation.line)
    if not mate or variation.winner() != variation.start.player ^ (mate < 0):
        return 0
    moves = (plies + 1) // 2
    return 0 if moves > abs(mate) else moves if mate > 0 else -moves


def proven_result(variation: Variation) -> str | None:
    """Name the mover's result, if a search proved it and the line ends in it."""
    outcome, value = variation.positions[-1].outcome(), variation.value
    if outcome is None or not variation.is_proven:
        return None
    result = 0 if outcome.winner is None else 1 if outcome.winner == variation.start.player else -1
    return ("draw", "win", "loss")[result] if result == value else None


def number(count: int) -> str:
    """Write a small number as a word."""
    return NUMBERS[count] if count < len(NUMBERS) else str(count)


def amount(count: int, thing: str, things: str = "") -> str:
    """Write `a pawn` or `two pawns`."""
    return f"a {thing}" if count == 1 else f"{number(count)} {things or thing + 's'}"


def listed(things: Sequence[str]) -> str:
    """Write `a, b and c`."""
    return " and ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))


def motifs_of(game: Game) -> Motifs:
    """Return the game's own motifs, or else the general ones."""
    kind: type[Motifs] = resolve_name(game.motifs) if game.motifs else Motifs
    return kind(game)
