"""A search's evaluation of a position, and the text that shows it."""

from dataclasses import dataclass
from functools import cached_property

from arena.window.model.counting import Estimate
from arena.wording.choices import line_text
from arena.wording.numbers import compact
from bots import Choice
from engines.search import Candidate
from games.position import Position

LINES, PLIES_SHOWN, PLIES_IN_A_ROW = 3, 10, 7


def score_text(found: Choice | Candidate, sign: int = 1) -> str:
    """Write an evaluation, from the mover's side or, with a `sign` of -1, the other's."""
    if found.mate is not None:
        return f"#{sign * found.mate}"
    if found.score is not None:
        return f"{sign * found.score + 0.0:+.1f}"
    return "" if found.value is None else f"{(1 + sign * found.value) / 2:.0%}"


@dataclass(frozen=True)
class Analysis:
    """A search's result so far. `author` names the bot."""

    position: Position
    choice: Choice
    author: str

    @cached_property
    def sign(self) -> int:
        """The factor, 1 or -1, that turns the mover's values into player 0's."""
        return -1 if self.position.player else 1

    @property
    def value(self) -> float | None:
        """Player 0's expected result, from -1 to 1."""
        return None if self.choice.value is None else self.sign * self.choice.value

    @cached_property
    def line(self) -> list[str]:
        moves = self.choice.line[:PLIES_SHOWN] or [self.choice.move]
        return line_text(self.position, moves).split()

    @cached_property
    def lines(self) -> list[tuple[str, str, str]]:
        """For each of the best few moves: the move, its evaluation, and the line's text.

        As is usual, a score is player 0's, and a winning chance is the mover's.
        """
        return [
            (
                each.move,
                score_text(each, 1 if each.score is each.mate is None else self.sign),
                line_text(self.position, each.line[:PLIES_IN_A_ROW] or [each.move]),
            )
            for each in self.candidates[:LINES]
        ]

    @property
    def advantage(self) -> str:
        """Who is ahead, and by how much."""
        value, player = self.choice.value or 0, self.position.player
        if not (words := score_text(self.choice, -1 if value < 0 else 1)):
            return ""
        leader = self.position.game.sides[1 - player if value < 0 else player]
        return f"{leader} {words}" if value else "Even"

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The legal moves that were searched, best first."""
        choice, legal = self.choice, self.position.legal_moves()
        own = Candidate(choice.move, choice.value, choice.line, choice.score, choice.mate)
        return [each for each in choice.candidates or [own] if each.move in legal]

    @cached_property
    def estimate(self) -> Estimate | None:
        ownership = self.choice.ownership
        return Estimate(self.position, ownership) if ownership else None

    @property
    def statistics(self) -> str:
        """The depth, the nodes and their rate."""
        choice = self.choice
        parts = [f"depth {choice.depth}"] if choice.depth else []
        if choice.nodes:
            parts.append("1 node" if choice.nodes == 1 else f"{compact(choice.nodes)} nodes")
        if choice.nodes and choice.seconds:
            parts.append(f"{compact(round(choice.nodes / choice.seconds))}/s")
        return "  ·  ".join(parts)
