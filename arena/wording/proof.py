"""What `arena solve` may claim from a bot's answer."""

from dataclasses import dataclass

from arena.wording.numbers import counted
from engines.puzzles.solutions import solves
from engines.search import Choice
from games.game import Game
from games.position import Position

PROVER = "alphabeta(proof=True, memory=128)"
PUZZLE_PROVER = "idastar"
OUT_OF_BUDGET = "Not solved: the search ran out of budget. Raise --movetime or --nodes."


@dataclass(frozen=True)
class Proof:
    """A solution. `value` is None, and `moves` empty, where there is none."""

    value: int | None
    moves: list[str]
    summary: str
    is_optimal: bool = False


def prover_for(game: Game) -> str:
    """Name the bot that solves positions of `game` by default."""
    return PUZZLE_PROVER if game.is_puzzle else PROVER


def of_finished(position: Position) -> Proof:
    """State the value of a position in which the game is over."""
    outcome, game = position.outcome(), position.game
    assert outcome is not None
    value = 0
    if outcome.winner is not None and not game.is_puzzle:
        size = abs(int(outcome.score or 0)) if game.plays_for_margin else 1
        value = size if outcome.winner == position.player else -size
    return Proof(value, [], f"The game is over: {outcome.reason}.", is_optimal=True)


def of_choice(position: Position, choice: Choice) -> Proof:
    """State what a search proved, or why it proved nothing."""
    game = position.game
    if game.is_puzzle and solves(position, choice.line):
        is_shortest = choice.exact is not None
        doubt = choice.explanation or "There may be a shorter solution."
        rank = "No solution is shorter." if is_shortest else doubt
        summary = f"Solved in {counted(len(choice.line), 'move')}. {rank}"
        return Proof(len(choice.line), choice.line, summary, is_shortest)
    if choice.exact is None:
        return Proof(None, [], choice.explanation or OUT_OF_BUDGET)
    if choice.exact == 0:
        return Proof(0, choice.line, "A draw with best play.", is_optimal=True)
    winner = game.sides[position.player ^ (choice.exact < 0)]
    if game.plays_for_margin and choice.score is None:
        return Proof(None, [], f"{winner} wins, but this bot does not prove by how much.")
    detail = ""
    if game.plays_for_margin:
        detail = f" by {abs(choice.exact)} {game.evaluation_unit}"
    elif choice.mate is not None:
        detail = f" in {abs(choice.mate)}"
    return Proof(choice.exact, choice.line, f"{winner} wins{detail} with best play.", True)
