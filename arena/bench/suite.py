"""Problems with known answers, and how a bot's answer is judged."""

from dataclasses import dataclass
from functools import cache

import bots
from bots import Choice, Limits
from games.game import Game
from games.position import Position

PROVER = (
    "alphabeta(textbook=True, captures=True, killers=True, history=True, deepening=True,"
    " hash_move=True, pvs=True, mate_distance=True, table=True, eval=material, memory=4)"
)
"""Alpha-beta with nothing that overlooks a move, so that it finds the quickest forced win."""
PROOF_NODES = 20_000_000


@dataclass(frozen=True)
class Case:
    """One problem, with whatever is known of its answer."""

    name: str
    position: Position
    best: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    mate: int | None = None
    """The mover wins in this many moves. Any move that does so is right, listed or not."""
    value: int | None = None
    """The exact result or margin, or the length of a puzzle's shortest solution."""

    @property
    def has_answer(self) -> bool:
        """Whether an answer can be called right or wrong."""
        return bool(self.position.game.is_puzzle or self.best or self.avoid or self.mate)

    def accepts(self, choice: Choice) -> bool:
        """Say whether the move is right, in a game for two."""
        if choice.move in self.best or choice.move in self.avoid:
            return choice.move not in self.avoid
        if self.mate is None:
            return bool(self.avoid) and not self.best
        verdict = _wins_in(self.position, choice.move, self.mate)
        return self.is_proven_by(choice) if verdict is None else verdict

    def is_proven_by(self, choice: Choice) -> bool:
        """Say whether the bot also announced the right distance to mate, or the exact value."""
        if self.mate is not None:
            return 0 < (choice.mate or 0) <= self.mate
        return self.value is not None and choice.exact == self.value


@dataclass(frozen=True)
class Suite:
    """Problems of one game. `task` says what counts as solving one."""

    name: str
    task: str
    cases: list[Case]

    @property
    def game(self) -> Game:
        """The game of the first problem. Puzzles in one file may differ in their goals."""
        return self.cases[0].position.game


def prove(position: Position, nodes: int, depth: int | None = None) -> Choice:
    """Search every move to `depth`, as far as `nodes` allow."""
    return bots.load(PROVER).choose(position, Limits(nodes=nodes, depth=depth))


@cache
def _wins_in(position: Position, move: str, moves: int) -> bool | None:
    """Say whether `move` forces a win within `moves` moves, or None if that is too hard to tell."""
    after, plies = position.play(move), 2 * (moves - 1)
    outcome = after.outcome()
    if outcome or not plies:
        return outcome is not None and outcome.winner == position.player
    reply = prove(after, PROOF_NODES, plies)
    if reply.mate is not None:
        return -moves < reply.mate < 0
    return False if reply.exact is not None or (reply.depth or 0) >= plies else None
