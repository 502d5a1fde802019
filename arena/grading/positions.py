"""Positions from seeded random games, in which to try a bot."""

import random
from collections.abc import Callable, Iterator
from itertools import islice

from arena.tournament.openings import random_walk
from games.game import Game
from games.position import Position
from games.puzzle import Puzzle

MOST_GAMES, MOST_PLIES = 200, 300
FEWEST_CHOICES = 3
SHUFFLES = (1, 2, 5, 10, 20)


def awkward_positions(game: Game, seed: int) -> dict[str, Position]:
    """Return, by their descriptions, the kinds of position that a first bot gets wrong."""
    if isinstance(game, Puzzle):
        shuffled = {f"a shuffle of length {n}": game.shuffle(seed + n, n) for n in SHUFFLES}
        return {name: each for name, each in shuffled.items() if each.legal_moves()}
    kinds: dict[str, Callable[[Position], object]] = {
        "the start": lambda at: not at.ply,
        "the second player's first move": lambda at: at.ply == 1,
        "a forced pass": must_pass,
        "after the opponent's pass": lambda at: at.previous and _is_pass(at.previous, at.last_move),
        "only one legal move": lambda at: len(at.legal_moves()) == 1 and not must_pass(at),
    }
    seen = [each for trail in islice(_games(game, seed), MOST_GAMES) for each in trail]
    found = {name: next(filter(is_it, seen), None) for name, is_it in kinds.items()}
    first = next(_games(game, seed))
    found["the middle of a game"] = first[len(first) // 2]
    found["the most legal moves"] = max(seen, key=lambda at: len(at.legal_moves()))
    found["the longest move to write"] = max(seen, key=lambda at: max(map(len, at.legal_moves())))
    found["the last move of a game"] = first[-1]
    names: dict[Position, str] = {}
    return {name: at for name, at in found.items() if at and names.setdefault(at, name) == name}


def open_positions(game: Game, seed: int, count: int) -> list[Position]:
    """Return up to `count` different positions with a real choice, each from another game."""
    chance, found = random.Random(f"{seed} positions"), dict[Position, None]()
    for trail in islice(_games(game, seed), MOST_GAMES):
        # Late in a random game, one side is so far ahead that any move will do.
        early = trail[: max(2 * len(trail) // 3, 1)]
        if choices := [each for each in early if len(each.legal_moves()) >= FEWEST_CHOICES]:
            found[chance.choice(choices)] = None
        if len(found) == count:
            break
    return [*found]


def _games(game: Game, seed: int) -> Iterator[list[Position]]:
    """Yield random games without their last positions. A player passes only when forced to."""
    chance = random.Random(f"{seed} games")
    while True:
        yield random_walk(game.start(), MOST_PLIES, chance).trail()[:-1]


def _is_pass(position: Position, move: str | None) -> bool:
    return move is not None and not position.game.clicks(position, move)


def must_pass(position: Position) -> bool:
    """Say whether the one legal move is a pass."""
    moves = position.legal_moves()
    return len(moves) == 1 and _is_pass(position, moves[0])
