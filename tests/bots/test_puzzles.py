import math
import threading

import pytest

import bots
import games
from bots import Limits
from bots.puzzles import FALLBACK_PRIORITY
from engines.puzzles.idastar import SLICE_NODES
from tests.support import reference_rows

KORF = "puzzle15(goal='0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15')"
KORF_12 = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"
EIGHTY_MOVES = "15 14 8 12 10 11 9 13 2 6 5 1 3 7 4 0"
SEARCHES = ["bfs", "dfs", "greedy", "astar", "idastar"]
NO_LIMIT = Limits(seconds=math.inf)


def solve(spec, position, limits=NO_LIMIT):
    choice = bots.load(spec).choose(position, limits)
    assert choice.move == choice.line[0]
    if len(choice.line) < 1000:
        assert position.play_all(choice.line).outcome()
    return choice


def hardest():
    return games.load(KORF).parse(EIGHTY_MOVES)


@pytest.mark.parametrize("goal", ["1 2 3 4 5 6 7 8 0", "1 2 3 8 0 4 7 6 5", "8 0 7 6 5 4 3 2 1"])
def test_informed_searches_return_breadth_firsts_length(goal):
    game = games.load("puzzle8").with_goal(goal)
    for position in [game.shuffle(seed, moves) for seed, moves in enumerate([1, 2, 9, None, None])]:
        shortest = solve("bfs", position).exact
        for name in game.heuristics:
            for search in ("astar", "idastar"):
                choice = solve(f"{search}(heuristic={name})", position)
                assert len(choice.line) == choice.exact == shortest
        assert solve("best", position).exact == shortest
        assert shortest <= len(solve("astar(weight=1.5)", position).line) <= 1.5 * shortest


@pytest.mark.parametrize("text", ["6 4 7 8 5 0 3 2 1", "8 6 7 2 5 4 3 0 1"])
@pytest.mark.parametrize("spec", ["bfs", "astar", "idastar"])
def test_the_hardest_eight_puzzles_take_31_moves(spec, text):
    assert solve(spec, games.load("puzzle8").parse(text)).exact == 31


@pytest.mark.parametrize(
    ("spec", "nodes", "length"),
    [
        ("bfs", 191_830, 24),
        ("dfs", 79_723, 37390),
        ("greedy", 51, 24),
        ("astar(heuristic=misplaced)", 19_955, 24),
        ("astar(heuristic=manhattan)", 268, 24),
        ("astar(heuristic=conflict)", 201, 24),
        ("astar", 51, 24),
        ("astar(weight=2)", 51, 24),
        ("idastar(heuristic=manhattan)", 502, 24),
        ("idastar", 36, 24),
    ],
)
def test_node_counts_are_pinned(spec, nodes, length):
    choice = solve(spec, games.load("puzzle8").start())
    assert (choice.nodes, len(choice.line)) == (nodes, length)
    assert (choice.exact is None) == (spec in ("dfs", "greedy", "astar(weight=2)"))


def test_ida_star_counts_nodes_as_korf_did():
    choice = solve("idastar(heuristic=manhattan)", games.load(KORF).parse(KORF_12))
    assert (choice.exact, choice.nodes) == (45, 546_344)


@pytest.mark.parametrize("most", [3_000_000, pytest.param(10**9, marks=pytest.mark.slow)])
def test_korfs_recomputed_counts(most):
    for row in reference_rows("puzzle/korf100.tsv"):
        if row["recomputed"] == "yes" and int(row["ida_nodes_generated"]) < most:
            choice = solve("idastar(heuristic=manhattan)", games.load(KORF).parse(row["tiles"]))
            assert choice.nodes == int(row["ida_nodes_generated"])


@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_korfs_hundred_are_solved_optimally(step):
    for row in reference_rows("puzzle/korf100.tsv")[::step]:
        position = games.load(KORF).parse(row["tiles"])
        assert solve("idastar", position).exact == int(row["optimal_moves"])


@pytest.mark.parametrize("spec", [*SEARCHES, "best"])
@pytest.mark.parametrize("nodes", [1, 6, 90])
def test_a_node_limit_holds_and_is_explained(spec, nodes):
    choice = bots.load(spec).choose(hardest(), Limits(nodes=nodes))
    # A node has up to four children, and is expanded only if all of them fit.
    assert nodes - 4 <= choice.nodes <= nodes
    assert choice.move in hardest().legal_moves()
    assert (choice.exact, choice.value) == (None, None)
    assert f"{nodes} nodes" in choice.explanation


@pytest.mark.parametrize("spec", [*SEARCHES, "best"])
def test_a_depth_limit_bounds_the_solution(spec):
    position = games.load("puzzle8").shuffle(3, 12)
    shortest = solve("bfs", position).exact
    assert len(solve(spec, position, Limits(depth=shortest)).line) == shortest
    short = bots.load(spec).choose(position, Limits(depth=shortest - 1))
    assert f"none within the depth limit of {shortest - 1}" in short.explanation


@pytest.mark.parametrize("spec", ["bfs", "dfs", "astar", "idastar"])
def test_time_limits_and_stop_requests_end_a_search(spec):
    assert "time ran out" in bots.load(spec).choose(hardest(), Limits(seconds=0.02)).explanation
    stop, reports = threading.Event(), []

    def report(choice):
        reports.append(choice)
        stop.set()

    choice = bots.load(spec).choose(hardest(), NO_LIMIT, stop=stop, report=report)
    assert "stopped" in choice.explanation
    # A search looks for the request between slices, of which IDA*'s are the longest.
    assert 0 < reports[0].nodes <= choice.nodes < reports[0].nodes + SLICE_NODES


def test_breadth_first_stops_at_its_memory_limit_and_says_so():
    choice = bots.load("bfs(memory=8)").choose(hardest(), NO_LIMIT)
    assert "memory limit of 8 MB" in choice.explanation
    # A node takes 56 bytes with its share of the index. Duplicates are counted, but not stored.
    stored = 8 * 2**20 // 56
    assert stored < choice.nodes < 2 * stored


def test_best_gives_some_solution_when_it_cannot_prove_the_shortest():
    choice = solve("best", hardest(), Limits(nodes=300_000))
    assert choice.exact is None
    assert 80 <= len(choice.line) <= FALLBACK_PRIORITY.estimate * 80
    assert "may be a shorter" in choice.explanation


@pytest.mark.parametrize("spec", ["greedy", "astar", "best"])
def test_a_bot_follows_its_own_solution(spec):
    bot, position = bots.load(spec), games.load("puzzle15").start()
    first = bot.choose(position, NO_LIMIT)
    for played, move in enumerate(first.line[:-1], 1):
        position = position.game.parse(str(position.play(move)))
        again = bot.choose(position)
        assert (again.line, again.nodes) == (first.line[played:], 0)
        assert again.exact == (first.exact and first.exact - played)


def test_without_a_solution_a_bot_does_not_shuffle_one_tile_back_and_forth():
    bot, position = bots.load("idastar(nodes=1)"), hardest()
    for _ in range(30):
        position = position.play(bot.choose(position).move)
    assert len(set(position.trail())) == 31


def test_a_stars_expansions_form_a_tree_in_order_of_cost():
    bot, start = bots.load("astar(heuristic=manhattan)"), games.load("puzzle8").shuffle(1, 14)
    choice = bot.choose(start)
    root, *others = bot.expansions()
    assert (root.parent, root.move, root.g) == (None, None, 0)
    positions = [start]
    for node in others:
        positions.append(positions[node.parent].play(node.move))
        assert (node.g, node.is_goal) == (positions[-1].ply, bool(positions[-1].outcome()))
    costs = [node.g + node.h for node in (root, *others)]
    assert costs == sorted(costs)
    assert list(positions[-1].history) == choice.line


@pytest.mark.parametrize(
    ("spec", "game", "reason"),
    [
        ("astar(heuristic=manhatan)", "puzzle8", "did you mean 'manhattan'"),
        ("astar(weight=0.5)", "puzzle8", "weight must be"),
        ("bfs(memory=0)", "puzzle8", "memory must be"),
        ("bfs(memory=99999999999)", "puzzle8", "memory must be"),
        ("bfs(heuristic=manhattan)", "puzzle8", "unknown bfs option"),
        ("idastar", "tictactoe", "does not suit"),
    ],
)
def test_bad_options_are_refused(spec, game, reason):
    with pytest.raises(games.InputError, match=reason):
        bots.load(spec).check(games.load(game))
