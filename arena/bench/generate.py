"""The built-in suites: made from a seed, with answers that are proven as they are made."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, cycle, islice

import numpy as np

import bots
from arena.bench.suite import Case, Suite, prove
from bots import Limits
from engines.search import NO_NODE_LIMIT
from games.errors import InputError
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position
from games.puzzle import Puzzle

SHUFFLES = (30, 6, 70, 18, 150, 12, 45, 24, 100, 9, 36, 15, 201, 21, 55, 27, 85, 40, 121, 300)
"""Mixed, so that the first few problems already range from easy to hard."""
SPARRING_BOT = "alphabeta(nodes=300, endgames=False, memory=0.1)"
RANDOM_OPENING_PLIES = 4
SLIP_CHANCE = 0.1
LONGEST_GAME = 240
MOST_FRUITLESS_GAMES = 1000
SOLVER_SECONDS = 0.003
SOLVER_TRIES = 2
PROOF_NODES = 300_000
SMALL_GAME_NODES = 50_000
MATE_PLIES_BACK = (7, 5)
LONGEST_MATE = 4

Finder = Callable[[list[Position]], Case | None]


def built_in_suite(game: Game, seed: int, size: int) -> Suite:
    """Make up to `size` distinct problems, of the kind that the game lets us prove."""
    name, task, found = _source(game, seed)
    cases: list[Case] = []
    with announce(f"Making and proving {game} problems") as activity:
        for case in islice(found, size):
            cases.append(replace(case, name=str(len(cases) + 1)))
            activity.fraction = len(cases) / size
    if not cases:
        raise InputError(f"no problems could be proven for {game}: give a file with --suite")
    return Suite(f"{name}, seed {seed}", task, cases)


def proven_cases(game: Game, seed: int) -> Iterator[Case]:
    """Make the problems of `built_in_suite` one at a time."""
    return _source(game, seed)[2]


def sample_games(
    game: Game,
    seed: int,
    plies: int = LONGEST_GAME,
    slips: float = SLIP_CHANCE,
    player: str = SPARRING_BOT,
) -> Iterator[list[Position]]:
    """Yield the positions of one game after another, between players who sometimes slip."""
    bot = bots.load(player)
    for number in count():
        chance, position = random.Random(f"{seed} {number}"), game.start()
        bot.new_game(0)
        while (moves := position.legal_moves()) and position.ply < plies:
            is_random = position.ply < RANDOM_OPENING_PLIES or chance.random() < slips
            move = chance.choice(moves) if is_random else None
            if move is None or (len(moves) > 1 and not game.clicks(position, move)):
                move = bot.choose(position).move
            position = position.play(move)
        yield position.trail()


def _source(game: Game, seed: int) -> tuple[str, str, Iterator[Case]]:
    if isinstance(game, Puzzle):
        return "shuffles", "reach the goal", _shuffles(game, seed)
    keep = "find a move that keeps the result of perfect play"
    if game.scoring is not None:
        endgames = game.scoring.proven_endgames(seed)
        cases = (Case("", position, tuple(moves), value=1) for position, moves in endgames)
        return "endgames", keep, cases
    if game.solver is not None:
        return "endgames", keep, _from_games(game, seed, _solver_problem, slips=1)
    if prove(game.start(), SMALL_GAME_NODES).exact is not None:
        return "positions", keep, _from_games(game, seed, _searched_problem, slips=1)
    return (
        "forced wins",
        "find the quickest win",
        _from_games(game, seed, _mate_problem, SLIP_CHANCE),
    )


def _shuffles(puzzle: Puzzle, seed: int) -> Iterator[Case]:
    chance, solver = random.Random(seed), bots.load("idastar")
    for moves in cycle(SHUFFLES):
        position = puzzle.shuffle(chance.getrandbits(63), moves)
        yield Case("", position, value=solver.choose(position, Limits(nodes=NO_NODE_LIMIT)).exact)


def _from_games(game: Game, seed: int, find: Finder, slips: float) -> Iterator[Case]:
    seen, fruitless = set(), 0
    for trail in sample_games(game, seed, slips=slips):
        case = find([each for each in trail if each.legal_moves()])
        if case is not None and case.position not in seen:
            seen.add(case.position)
            fruitless = 0
            yield case
        elif (fruitless := fruitless + 1) == MOST_FRUITLESS_GAMES:
            return


def _without_history(position: Position) -> Position:
    return position.game.parse(str(position))


def _solver_problem(trail: list[Position]) -> Case | None:
    solver = trail[0].game.solver
    assert solver is not None

    def solved(position: Position) -> int | None:
        return solver.solve(position, np.zeros(1, np.int64), NO_NODE_LIMIT).value

    within_reach = [each for each in trail if solver.can_solve(each, SOLVER_SECONDS)]
    return _critical(within_reach[:SOLVER_TRIES], solved)


def _searched_problem(trail: list[Position]) -> Case | None:
    return _critical(trail[2:], lambda position: prove(position, PROOF_NODES).exact)


def _critical(trail: list[Position], value_of: Callable[[Position], int | None]) -> Case | None:
    """Find the first position in which at least half of the moves throw the result away."""
    for position in map(_without_history, trail):
        moves = position.legal_moves()
        value = value_of(position) if len(moves) >= 3 else None
        if value is None or value < 0:
            continue
        best = []
        for move in moves:
            after = _value_after(position, move, value_of)
            if after is not None and np.sign(after) == np.sign(value):
                best.append(move)
            if after is None or 2 * len(best) > len(moves):
                break
        else:
            return Case("", position, tuple(best), value=value)
    return None


def _value_after(
    position: Position, move: str, value_of: Callable[[Position], int | None]
) -> int | None:
    after = position.play(move)
    if (outcome := after.outcome()) is None:
        value = value_of(after)
        return None if value is None else -value
    return 0 if outcome.winner is None else 1 if outcome.winner == position.player else -1


def _mate_problem(trail: list[Position]) -> Case | None:
    """Find the earliest of the last positions from which a search of every move sees the end."""
    for back in MATE_PLIES_BACK:
        if back <= len(trail):
            position = _without_history(trail[-back])
            choice = prove(position, PROOF_NODES, 2 * LONGEST_MATE - 1)
            # A table can show a win beyond the depth searched, which need not be the quickest.
            if choice.mate and 2 < 2 * choice.mate - 1 <= (choice.depth or 0):
                return Case("", position, (choice.move,), mate=choice.mate)
    return None
