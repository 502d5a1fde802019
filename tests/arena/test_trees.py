"""Recorded searches: the replay counts what the engine counts, and tracing changes nothing."""

from dataclasses import replace

import pytest

import bots
import games
from arena.trees import replay_search
from arena.trees.replay import NEVER
from bots import Limits
from bots.fault import BotFault
from bots.outside import answers
from bots.tracing import unit_of
from engines.alphabeta import trace as alphabeta
from engines.mcts import trace as mcts
from engines.puzzles import trace as puzzles
from engines.trace import Trace
from games.errors import InputError
from tests.support import random_game

MOST = 50_000
SHUFFLED = "4 1 3 7 0 8 5 6 2"
TWO_PLAYERS = ("tictactoe", "checkers", "othello", "chess", "go5")
SEARCHES = [
    *((game, "minimax(depth=2)") for game in TWO_PLAYERS),
    *((game, "alphabeta(textbook=True, depth=3)") for game in TWO_PLAYERS),
    *((game, "alphabeta(depth=5)") for game in TWO_PLAYERS),
    *((game, "mcts(nodes=150)") for game in TWO_PLAYERS),
    ("chess", "alphabeta(depth=8)"),
    ("chess", "alphabeta(nodes=777, lines=3)"),
    ("chess", "mcts(nodes=20, playout=random)"),
    ("othello", "level(3)"),
    ("tictactoe", "minimax(nodes=500)"),
    ("go", "zero(nodes=30)"),
    *(("puzzle8", name) for name in ("bfs", "dfs", "greedy", "astar", "idastar", "best")),
    ("puzzle8", "astar(weight=2.5, heuristic=manhattan)"),
    ("puzzle8", "astar(depth=9, heuristic=misplaced)"),
    ("puzzle8", "idastar(heuristic=misplaced)"),
    ("puzzle8", "idastar(heuristic=misplaced, nodes=200)"),
    ("puzzle8", "ants(ants=8)"),
]


def start_of(name):
    game = games.load(name)
    return game.parse(SHUFFLED) if game.is_puzzle else random_game(game, 1, 2)


def replayed(name, spec, most=MOST, **options):
    position = start_of(name)
    limits = Limits(nodes=3000) if position.game.is_puzzle else Limits(depth=3)
    with bots.load(spec, 1, **options) as bot, bots.load(spec, 1, **options) as untraced:
        replay = replay_search(bot, position, limits, most)
        return replay, replace(untraced.choose(position, limits), seconds=replay.choice.seconds)


def read_through(replay):
    """Ask for all that the lab shows, at the first and last steps and a spread of others."""
    steps = range(len(replay.steps))
    for at in {*steps[:60], *steps[-10:], *steps[:: len(steps) // 100 + 1]}:
        node = replay.steps[at].node
        assert all(replay.explain(at))
        assert replay.describe(node, at)
        assert "?" not in replay.look(node, at).label
        table = replay.table(at, 8)
        assert all(len(cells) == len(table.headings) for _, cells in table.rows)
        assert node.parent is None or node in replay.children(node.parent, at)


@pytest.mark.parametrize(("name", "spec"), SEARCHES)
def test_a_replay_counts_the_nodes_of_the_same_search_untraced(name, spec):
    replay, untraced = replayed(name, spec)
    assert replay.choice == untraced
    assert replay.nodes == replay.steps[-1].nodes == untraced.nodes > 0
    read_through(replay)


def wild(position):
    """Neither admissible nor consistent."""
    return position.key % 7 + 1.5 * (position.grid != position.goal).sum()


@pytest.mark.parametrize("spec", ["astar", "greedy", "idastar", "idastar(fallback=True)"])
def test_so_does_that_of_a_users_heuristic(spec):
    replay, untraced = replayed("puzzle8", spec, heuristic=wild)
    assert replay.choice == untraced
    assert replay.nodes == untraced.nodes
    for _, node, *_ in replay.steps[1:200]:
        assert replay.is_goal(node) or node.h == wild(replay.position_of(node))
    read_through(replay)


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("othello", 'alphabeta(eval="mine.py", depth=6, textbook=True)'),
        ("othello", 'mcts(eval="mine.py", nodes=100)'),
        ("puzzle8", 'astar(heuristic="mine.py")'),
    ],
)
def test_so_does_that_of_a_confined_file(name, spec, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def evaluate(position): return position.grid.sum() + 0.25 * len(position.legal_moves())\n"
        "def heuristic(position): return (position.grid != position.goal).sum() / 2\n"
    )
    replay, untraced = replayed(name, spec)
    assert replay.choice == untraced
    assert replay.nodes == untraced.nodes
    assert "alphabeta" not in spec or len(replay.steps) > answers.PAGE_STEPS
    read_through(replay)


@pytest.mark.parametrize("page", [None, ["mcts", {}, [[1]]], ["other", {}, []], ["mcts", [], []]])
def test_a_garbled_trace_is_a_fault(page):
    with pytest.raises(BotFault, match="trace cannot be read"):
        answers.read_trace(page, Trace(10))


def test_alpha_betas_values_and_windows_follow_from_the_nodes_shown():
    replay, _ = replayed("chess", "alphabeta(depth=8)")
    assert {alphabeta.TABLE, alphabeta.NULL_MOVE} <= {step.kind for step in replay.steps}
    for kind, node, *_ in replay.steps:
        if kind == alphabeta.ENTER and node.closed != NEVER and node.reason == alphabeta.SEARCHED:
            best = replay.best_child(node, node.closed)
            found = -best.score if best else node.stand_pat
            is_firm = "Fail-firm" in replay.explain(node.closed)[1]
            assert node.beta <= node.score < found if is_firm else node.score == found
        if kind == alphabeta.ENTER and node.parent and node.counts:
            assert node.parent.alpha <= -node.beta < -node.alpha <= node.parent.beta


def test_a_cut_off_is_explained_by_its_numbers():
    position = games.load("tictactoe").start().play_all(["a1", "b2", "c3", "a3", "c1"])
    bot = bots.load("alphabeta(textbook=True, eval=handwritten)")
    replay = replay_search(bot, position, Limits(depth=2), MOST)
    title, sentence = replay.explain(replay.landmarks[0])
    assert title == "α cut-off"
    assert "loss in 1 ≤ α = loss in 1" in sentence


@pytest.mark.parametrize(("name", "spec"), [("go5", "mcts(nodes=150)"), ("go", "zero(nodes=30)")])
def test_each_simulation_backs_up_the_path_that_it_selected(name, spec):
    replay, untraced = replayed(name, spec)
    for at, (kind, node, _, facts) in enumerate(replay.steps):
        if kind == mcts.BACK_UP:
            assert node.state(at).visits == node.state(at - 1).visits + 1
        elif kind == mcts.SELECT:
            assert facts[0].move == facts[1][0].move
        elif kind == mcts.RESULT and facts[1]:
            winner = replay.playout(at)[-1].outcome().winner
            assert (facts[0].score > 0) == (winner != replay.position_of(node).player)
    visits = {replay.name_of(each): each.state(replay.last).visits for each in replay.root.children}
    assert visits == {each.move: each.visits for each in untraced.candidates if each.visits}


@pytest.mark.parametrize("spec", ["bfs", "dfs", "greedy", "astar(weight=2.5, heuristic=manhattan)"])
def test_the_top_of_the_frontier_shown_is_what_the_engine_expands(spec):
    replay, _ = replayed("puzzle8", spec)
    for at in replay.landmarks:
        assert replay.table(at - 1, 1).rows[0][0] is replay.steps[at].node


def test_ida_star_visits_just_what_is_within_the_bound():
    replay, _ = replayed("puzzle8", "idastar(heuristic=misplaced)")
    for kind, node, *_ in replay.steps:
        if kind in (puzzles.VISIT, puzzles.CUT_OFF):
            assert (node.f <= node.start.rank) == (kind == puzzles.VISIT)


@pytest.mark.parametrize("spec", ["minimax(depth=9)", "alphabeta(seconds=99, textbook=True)"])
def test_a_full_trace_ends_the_search(spec):
    replay = replay_search(bots.load(spec), start_of("checkers"), Limits(), 500)
    assert replay.nodes == replay.choice.nodes == 500
    assert "the recording is full" in replay.explain(replay.last)[1]


def test_a_bot_without_a_search_is_refused():
    with pytest.raises(InputError, match="random has no search that can be recorded"):
        unit_of(bots.load("random"), games.load("chess"))
