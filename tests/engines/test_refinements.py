"""Each refinement does something wherever it is used, and none makes alpha-beta a weak player."""

import random
from itertools import combinations

import pytest

import bots
import games
from bots import Limits
from engines.alphabeta.refinements import NAMES, QUIET_ORDERINGS, can_use, usual_refinements
from tests.support import random_game

DEPTHS = {"tictactoe": 9, "checkers": 9, "othello": 8, "chess": 8, "go5": 6}
LONGEST_GAME = 200


def searches(spec, name):
    """Search positions from every stage of some games, until the caller has seen enough."""
    game, bot = games.load(name), bots.load(spec)
    for seed in range(6):
        trail = random_game(game, seed, 300).trail()[:-1]
        for position in trail[:: len(trail) // 6 + 1] + trail[-4:]:
            bot.new_game(0)
            # Without a depth limit, a game's own solver can be tried.
            limits = Limits(nodes=20_000) if seed % 2 else Limits(depth=DEPTHS[name])
            choice = bot.choose(position, limits)
            yield choice.nodes, choice.line, choice.depth, choice.value


@pytest.mark.parametrize(
    ("name", "refinement"),
    [
        (name, refinement)
        for name in DEPTHS
        for refinement, is_used in usual_refinements(games.load(name)).items()
        if is_used and refinement != "eval_cache"
    ],
)
def test_each_refinement_that_a_game_uses_changes_its_search(name, refinement):
    specs = "alphabeta(memory=1)", f"alphabeta(memory=1, {refinement}=False)"
    pairs = zip(*(searches(spec, name) for spec in specs), strict=True)
    assert any(used != unused for used, unused in pairs)


@pytest.mark.parametrize("name", DEPTHS)
def test_the_evaluation_cache_is_filled_and_changes_no_answer(name):
    found = []
    for is_used in (True, False):
        bot = bots.load(f"alphabeta(eval_cache={is_used})")
        choice = bot.choose(games.load(name).start(), Limits(depth=4))
        found.append((choice.nodes, choice.line, choice.value))
        assert bot.engine.thread.evaluation_cache.any() == is_used
    assert found[0] == found[1]


@pytest.mark.parametrize("name", ["tictactoe", "checkers", "othello", "go5"])
def test_what_a_game_cannot_use_would_change_nothing(name):
    idle = [each for each in NAMES if not can_use(games.load(name), each) and each != "correction"]
    specs = "alphabeta(memory=1)", f"alphabeta(memory=1, {'=True, '.join(idle)}=True)"
    pairs = zip(range(12), *(searches(spec, name) for spec in specs), strict=False)
    assert all(usual == forced for _, usual, forced in pairs)


def score_against_minimax(spec, name, nodes, pairs):
    """Play random openings from both sides. A game that goes on too long is a draw."""
    game, points = games.load(name), 0.0
    for seed in range(pairs):
        for side in (0, 1):
            position = random_game(game, seed, 4)
            players = [bots.load(spec, seed), bots.load("minimax", seed)][:: 1 - 2 * side]
            while position.legal_moves() and position.ply < LONGEST_GAME:
                choice = players[position.player].choose(position, Limits(nodes=nodes))
                position = position.play(choice.move)
            winner = outcome.winner if (outcome := position.outcome()) else None
            points += 0.5 if winner is None else winner == side
    return points / (2 * pairs)


def switch_sets(name):
    """List textbook, it with each one refinement, the default less each one, and mixtures."""
    usable = [each for each in NAMES if can_use(games.load(name), each)]
    chance = random.Random(name)
    mixtures = [", ".join(f"{each}={chance.random() < 0.5}" for each in usable) for _ in range(8)]
    singles = [f"textbook=True, {each}=True" for each in usable]
    bets = [
        f"textbook=True, captures=True, {one}=True, {other}=True, {bet}=True"
        for one, other in combinations(QUIET_ORDERINGS, 2)
        for bet in ("reductions", "late_moves")
    ]
    return ["textbook=True", *singles, *bets, *(f"{each}=False" for each in usable), *mixtures]


@pytest.mark.parametrize("name", ["chess", "checkers", "othello"])
def test_textbook_alpha_beta_beats_minimax_at_equal_nodes(name):
    assert score_against_minimax("alphabeta(textbook=True)", name, nodes=1000, pairs=5) >= 0.5


@pytest.mark.slow
@pytest.mark.parametrize("nodes", [1000, 5000])
@pytest.mark.parametrize(
    ("name", "switches"),
    [(name, each) for name in ("chess", "checkers", "othello") for each in switch_sets(name)],
)
def test_with_any_switches_alpha_beta_beats_minimax_at_equal_nodes(name, switches, nodes):
    assert score_against_minimax(f"alphabeta({switches})", name, nodes, pairs=20) >= 0.5
