import pytest

import bots
import games
from bots import Limits


def lengths(spec, count, name="puzzle8"):
    game, bot, found = games.load(name), bots.load(spec, seed=0), []
    for seed in range(count):
        position = game.shuffle(seed)
        choice = bot.choose(position, Limits(nodes=3_000_000))
        assert position.play_all(choice.line).outcome().reason == "solved"
        assert len(set(position.play_all(choice.line).trail())) == len(choice.line) + 1
        found.append(len(choice.line))
    return found


def test_ants_find_solutions_with_no_loops_near_the_shortest():
    found, shortest = lengths("ants", 12), lengths("idastar", 12)
    # A solution that is not the shortest is at least two moves longer. Allow one such each.
    assert sum(shortest) <= sum(found) <= sum(shortest) + 2 * len(found)
    assert found[:3] == lengths("ants", 3)


def test_pheromone_shortens_the_solutions():
    assert sum(lengths("ants", 8, "puzzle15")) < sum(lengths("ants(deposit=0)", 8, "puzzle15"))


@pytest.mark.parametrize("limits", [Limits(nodes=50), Limits(depth=5), Limits(seconds=1e-6)])
def test_without_a_solution_the_ants_say_so(limits):
    position = games.load("puzzle8").parse("8 6 7 2 5 4 3 0 1")
    choice = bots.load("ants(patience=3)").choose(position, limits)
    assert choice.move in position.legal_moves()
    assert (choice.value, choice.exact) == (None, None)
    if limits.nodes:
        assert choice.nodes <= limits.nodes
    assert choice.explanation.startswith("No solution was found")
