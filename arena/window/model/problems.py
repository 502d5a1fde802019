"""Finds puzzles: a person's own mistakes, and new ones. It all searches, so a worker calls it."""

import random
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import bots
import games
from arena.bench.generate import SPARRING_BOT, proven_cases, sample_games
from arena.bench.suite import PROOF_NODES, PROVER, Case, prove
from arena.review import QUICK, Coach, Judgement, Stopped
from arena.review.judgement import chances
from arena.window.model.precompiler import precompiler
from arena.window.model.profile import Problem
from arena.window.model.setup import HUMAN
from arena.window.model.store import SavedGame
from bots import Limits
from engines.tuning import tuning_for
from games.game import Game
from games.motifs import BLUNDER, INACCURACY
from games.position import Position
from games.puzzle import Puzzle

MOST_FROM_A_GAME = 3
"""The worst mistakes are kept, so that one bad game does not fill a week's practice."""
LEAST_CHANCES = 0.2
"""With less than this after even the best move, the game was already lost."""
LONGEST_MATE, SHUFFLE_LENGTHS = 3, range(4, 11)
PUZZLE_LIMITS = Limits(nodes=200_000)
"""Plenty for a solution that a person could find, and it soon gives up on the others."""
SEARCHERS = {
    "alphabeta": (SPARRING_BOT, "alphabeta(lines=2, nodes=4000, endgames=False, memory=1)"),
    "mcts": ("mcts(nodes=200, memory=4)", "mcts(nodes=800, memory=4)"),
}
"""By a game's best kind of search: who plays the quick games, and who scouts them for tactics."""
CLEAR_LEAD, MOST_FRUITLESS_GAMES = 0.5, 10
"""A tactic's expected result, from -1 to 1, is this far above the next best move's."""
TACTICS_IN_A_ROW = 2


def coach_for(game: Game, stop: threading.Event, effort: float = 1) -> Coach:
    _precompile("best", game, stop)
    return Coach(game, effort=effort, limits=PUZZLE_LIMITS if game.is_puzzle else None)


def key_of(position: Position) -> str:
    return f"{position.game.spec} {position}"


def mistakes_in(saved: SavedGame, first: int, stop: threading.Event) -> dict[str, Problem]:
    """Look quickly at the one person's moves from ply `first`, and again at the doubtful ones."""
    game = games.named(saved.setup.game)
    precompiler.prepare_rules(game)
    person = saved.seats.index(HUMAN)
    found: list[Judgement] = []
    trail = game.parse(saved.start).play_all(saved.moves).trail()
    with coach_for(game, stop, QUICK) as quick, coach_for(game, stop) as coach:
        for position, move in zip(trail[first:], saved.moves[first:], strict=False):
            has_choice = position.player == person and len(position.legal_moves()) > 1
            if has_choice and quick.judge(position, move, stop=stop).grade:
                found += filter(_teaches, [coach.judge(position, move, stop=stop)])
    opponent = next((f" against {name}" for name in saved.names if name), "")
    origin = f"your game{opponent} on {saved.identity[:10]}"
    problems = {}
    for each in sorted(found, key=lambda each: -each.loss)[:MOST_FROM_A_GAME]:
        problem = _problem(each.position, "mistake", played=each.move, origin=origin)
        if game.is_puzzle:
            problem = replace(problem, kind="shuffle", length=len(each.recommended.line))
        problems[key_of(each.position)] = problem
    return problems


def _teaches(judgement: Judgement) -> bool:
    if judgement.position.game.is_puzzle:
        return judgement.loss > 0 and len(judgement.recommended.line) <= max(SHUFFLE_LENGTHS)
    is_serious = judgement.grade not in (None, INACCURACY)
    return is_serious and chances(judgement.recommended) >= LEAST_CHANCES


def generated(game: Game, seed: int, stop: threading.Event) -> Iterator[Problem]:
    """Yield new puzzles: tactics from quick games, and now and then one that is proven."""
    precompiler.prepare_rules(game)
    chance = random.Random(seed)
    if isinstance(game, Puzzle):
        yield from _shuffles(game, chance, stop)
        return
    tactics = _tactics(game, seed, stop)
    proven = _proven(game, chance, stop)
    while True:
        count = 0
        for source, most in ((tactics, TACTICS_IN_A_ROW), (proven, 1)):
            for problem in islice(source, most):
                count += 1
                yield problem
        if not count:
            return


def _shuffles(puzzle: Puzzle, chance: random.Random, stop: threading.Event) -> Iterator[Problem]:
    with coach_for(puzzle, stop) as coach:
        while True:
            position = puzzle.shuffle(chance.getrandbits(32), chance.choice(SHUFFLE_LENGTHS))
            length = len(coach.hint(position, stop=stop).recommended.line)
            yield _problem(position, "shuffle", length=length)


def _tactics(game: Game, seed: int, stop: threading.Event) -> Iterator[Problem]:
    """Yield at most one from each game: a position with one good move, which the coach explains."""
    player, spec = SEARCHERS.get(tuning_for(game).search, SEARCHERS["alphabeta"])
    fruitless, scout = 0, _precompile(spec, game, stop)
    with coach_for(game, stop) as coach:
        for trail in sample_games(game, seed, player=player):
            tactic = next((each for each in trail if _is_tactic(each, scout, coach, stop)), None)
            fruitless = 0 if tactic else fruitless + 1
            if tactic:
                yield _problem(tactic, "tactic")
            elif fruitless == MOST_FRUITLESS_GAMES:
                return


def _is_tactic(position: Position, scout: bots.Bot, coach: Coach, stop: threading.Event) -> bool:
    if stop.is_set():
        raise Stopped
    candidates = scout.choose(position).candidates if len(position.legal_moves()) > 2 else []
    if len(candidates) < 2:
        return False
    best, second = candidates[:2]
    if (best.value or 0) < max((second.value or 0) + CLEAR_LEAD, 0) or _retakes(
        position, best.move
    ):
        return False
    hint = coach.hint(position, stop=stop)
    is_clear = hint.move == best.move and hint.claim is not None
    return is_clear and coach.judge(position, second.move, stop=stop).grade == BLUNDER


def _retakes(position: Position, move: str) -> bool:
    """Say whether a move takes the piece that has just moved, which needs no finding."""
    clicks, before = position.game.clicks, position.previous
    landed = clicks(before, position.last_move or "")[-1:] if before else ()
    return clicks(position, move)[-1:] == landed


def _proven(game: Game, chance: random.Random, stop: threading.Event) -> Iterator[Problem]:
    for spec in () if game.scoring else (PROVER, SPARRING_BOT, "best"):
        _precompile(spec, game, stop)
    for case in proven_cases(game, chance.getrandbits(32)):
        if case.mate:
            yield _mate(case, chance.randint(1, min(case.mate, LONGEST_MATE)))
        else:
            yield _problem(case.position, "endgame", best=case.best, can_win=bool(case.value))


def _mate(case: Case, most: int) -> Problem:
    """Play along a forced win until it is short enough for a person."""
    position, length = case.position, case.mate or 0
    while length > most:
        for plies in (2 * length - 1, 2 * length - 2):
            position = position.play(prove(position, PROOF_NODES, plies).move)
        length -= 1
    return _problem(position, "mate", length=length)


def _problem(position: Position, kind: Any, **fields: Any) -> Problem:
    game, moves = position.game, " ".join(position.history)
    return Problem(game.name, game.spec, str(position.origin), moves, kind, **fields)


def _precompile(spec: str, game: Game, stop: threading.Event) -> bots.Bot:
    bot = bots.load(spec, seed=0)
    precompiler.prepare_bot(bot, game, stop)
    return bot
