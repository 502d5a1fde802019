"""`@bots.compiled` gives the answers that Python gives, or says plainly why it cannot."""

import pickle
import random
import runpy
import traceback

import numpy as np
import pytest

import bots
import games
from bots import Limits
from games.compiler.user.function import Compiled
from tests.support import ROOT, random_game

OTHELLO = random_game(games.load("othello"), 1, 20)
LETTERS = {"checkers": "bB", "chess": "PNBRQK"}
CORNERS, PAIRS = [(0, 0), (7, 7)], [[1, 2], [3, 4]]
WEIGHTS = np.ones((8, 8), int)
NAMES = {1: "one"}


def machine_code_alone(function, *arguments):
    """Call it compiled, without the return to Python that follows an error."""
    compiled = Compiled(function)
    compiled.prepare(*arguments)
    compiled.interpreted = None
    return compiled(*arguments)


@pytest.mark.parametrize("name", games.names())
def test_the_grid_is_the_board_as_numbers_from_the_movers_side(name):
    game = games.load(name)
    for position in random_game(game, 3, 150).trail()[::7]:
        board, grid = position.board, position.grid
        assert not grid.flags.writeable
        if game.is_puzzle:
            assert (grid == board).all()
            continue
        own = {
            "checkers": ("bB", "wW"),
            "chess": ("PNBRQK", "pnbrqk"),
        }.get(game.variant_of or name, ("X", "O"))[:: 1 - 2 * position.player]
        expected = [[own[0].find(each) - own[1].find(each) for each in row] for row in board]
        assert grid.tolist() == expected


def test_a_puzzles_goal_is_the_grid_that_solves_it():
    position = games.load('puzzle8(goal="0 1 2 3 4 5 6 7 8")').parse("1 0 2 3 4 5 6 7 8")
    assert position.grid.flatten().tolist() == [1, 0, 2, 3, 4, 5, 6, 7, 8]
    assert (position.play("1").grid == position.goal).all()
    assert OTHELLO.goal is None


def play_to_the_end(position):
    seen = []
    while (moves := position.legal_moves()) and len(seen) < 600:
        seen.append((len(moves), position.player, position.grid[0].sum()))
        # Few choices make for repetitions.
        position = position.play(moves[random.randrange(min(len(moves), 2))])
    outcome = position.outcome()
    return seen, position, outcome is not None and outcome.winner is None


@pytest.mark.parametrize(
    "name",
    ["chess", "go5", *(pytest.param(each, marks=pytest.mark.slow) for each in games.names())],
)
def test_whole_games_go_as_in_python_with_repetition_and_superko(name):
    for seed in range(8):
        start, results = random_game(games.load(name), seed, 4), []
        for play in (play_to_the_end, lambda start: machine_code_alone(play_to_the_end, start)):
            random.seed(seed)
            results.append((play(start), random.random()))
        assert results[0] == results[1]


def max_value(position, depth):
    if depth == 0 or position.outcome():
        return position.grid.sum()
    return max(min_value(position.play(move), depth - 1) for move in position.legal_moves())


def min_value(position, depth):
    if depth == 0:
        return -0.5 * position.grid.sum()
    return min(max_value(position.play(move), depth - 1) for move in position.legal_moves())


def two_functions_call_each_other(position):
    return max_value(position, 3)


def ties_are_broken_as_python_breaks_them(position):
    moves = position.legal_moves()
    moves.sort(key=lambda move: position.play(move).grid.sum(), reverse=True)
    return moves, min(moves, key=lambda move: position.play(move).grid[3].sum())


def lists_are_constants(position):
    return sum(position.grid[corner] + PAIRS[corner[0] % 2][1] for corner in CORNERS)


def moves_are_text(position):
    move = position.legal_moves()[0]
    return move == "pass", move != "b2", move[0], position.play("f4").player


def positions_and_moves_are_keys(position):
    seen = {position: position.legal_moves()[0]}
    for move in position.legal_moves():
        seen[position.play(move)] = move
    return len(seen), seen[position], len({position}), seen[position] in position.legal_moves()


def an_outcome_is_whole(position):
    while position.outcome() is None:
        position = position.play(position.legal_moves()[0])
    outcome = position.outcome()
    return outcome.winner, outcome.score, outcome.reason, 1 - 2 * outcome.winner


def random_numbers_go_on(position):
    moves = position.legal_moves()
    random.shuffle(moves)
    return moves, random.choice(moves), np.random.randint(0, 1000)


@pytest.mark.parametrize(
    "function",
    [
        two_functions_call_each_other,
        ties_are_broken_as_python_breaks_them,
        lists_are_constants,
        an_outcome_is_whole,
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (moves_are_text, positions_and_moves_are_keys, random_numbers_go_on)
        ),
    ],
)
def test_the_answers_are_pythons(function):
    answers = []
    for call in (function, lambda position: machine_code_alone(function, position)):
        random.seed(1)
        np.random.seed(1)
        answers.append(call(OTHELLO))
    assert answers[0] == answers[1]


def test_a_whole_bot_is_compiled_once_whichever_limits_are_set():
    @bots.compiled
    def choose(position, limits, skip=0):
        return position.legal_moves()[(limits.depth or 1) + skip]

    moves = OTHELLO.legal_moves()
    assert choose(OTHELLO, Limits(0.1)) == moves[1]
    assert choose(OTHELLO, Limits(depth=2, nodes=5), skip=1) == moves[3]
    assert len(choose._programs) == 1


def weighed(position):
    return (position.grid * WEIGHTS).sum()


def test_a_global_that_changes_is_seen_as_in_a_notebook(monkeypatch):
    monkeypatch.setitem(globals(), "WEIGHTS", WEIGHTS.copy())
    compiled = pickle.loads(pickle.dumps(bots.compiled(weighed)))
    before = compiled(OTHELLO)
    WEIGHTS[3, 3] = 100
    assert before != compiled(OTHELLO) == weighed(OTHELLO)


def bad_index(position):
    return position.grid[8 + position.player, 0]


def illegal_move(position):
    return position.play(position.play(position.legal_moves()[0]).legal_moves()[0]).player


def runaway(position):
    return 0 if position.player else 1 + runaway(position.play(position.legal_moves()[0]))


@pytest.mark.parametrize(
    ("function", "position", "error"),
    [
        (bad_index, OTHELLO, IndexError),
        (illegal_move, OTHELLO, ValueError),
        (runaway, games.load("puzzle8").start(), RecursionError),
    ],
)
def test_an_error_is_pythons_with_the_users_line(function, position, error):
    with pytest.raises(error) as caught:
        bots.compiled(function)(position)
    lines = [each.lineno for each in traceback.extract_tb(caught.tb) if each.filename == __file__]
    assert function.__code__.co_firstlineno + 1 in lines


def reads_a_dict(position):
    return NAMES[1]


def reads_history(position):
    return position.history


def reads_a_file(position):
    return open("weights")  # noqa: PTH123


def misspells(position):
    return wieghts  # noqa: F821


def changes_the_grid(position):
    position.grid[0, 0] = 1


def calls_a_faulty_helper(position):
    return reads_history(position)


@pytest.mark.parametrize(
    ("function", "at_fault", "reason"),
    [
        (reads_a_dict, reads_a_dict, "make NAMES a tuple or a NumPy array"),
        (reads_history, reads_history, "a position has no history"),
        (reads_a_file, reads_a_file, "cannot use open"),
        (misspells, misspells, "wieghts is not defined"),
        (changes_the_grid, changes_the_grid, "read-only"),
        (calls_a_faulty_helper, reads_history, "a position has no history"),
    ],
)
def test_what_cannot_be_compiled_gets_one_line(function, at_fault, reason):
    with pytest.raises(games.InputError) as caught:
        bots.compiled(function)(OTHELLO)
    message, line = str(caught.value), at_fault.__code__.co_firstlineno + 1
    assert message.startswith(
        f"cannot compile {function.__name__}: test_compiled.py, line {line}: "
    )
    assert reason in message
    assert "\n" not in message


def example(name):
    return runpy.run_path(str(ROOT / "docs" / "examples" / f"{name}.py"))


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "mcts", "astar"])
def test_the_examples_are_short(name):
    assert len((ROOT / "docs" / "examples" / f"{name}.py").read_text().splitlines()) < 50


@pytest.mark.parametrize("search", ["minimax", "alphabeta"])
@pytest.mark.parametrize(
    "name", ["othello", *(pytest.param(each, marks=pytest.mark.slow) for each in LETTERS)]
)
def test_the_example_searches_find_the_values_of_our_minimax(search, name):
    theirs = example(search)
    ours = bots.load("minimax", eval=theirs["evaluate"])
    for position in random_game(games.load(name), 2, 30).trail()[::6]:
        found, expected = (
            each(position, Limits(depth=3)) for each in (theirs["choose"], ours.choose)
        )
        assert (found.move, found.score) == (expected.move, expected.score)
        assert found.nodes == expected.nodes or (
            search == "alphabeta" and found.nodes < expected.nodes
        )


@pytest.mark.slow
def test_the_example_mcts_keeps_the_value_of_tictactoe():
    choose, minimax = example("mcts")["choose"], bots.load("minimax(depth=9)")
    random.seed(0)
    for seed in range(8):
        for position in random_game(games.load("tictactoe"), seed, 9).trail()[1:-1]:
            chosen = position.restricted_to([choose(position, Limits(nodes=5000))])
            assert minimax.choose(chosen).exact == minimax.choose(position).exact


@pytest.mark.slow
def test_the_example_astar_finds_solutions_as_short_as_ours():
    choose, puzzle = example("astar")["choose"], games.load("puzzle8")
    for position in map(puzzle.shuffle, range(20)):
        line = choose(position, Limits()).line
        assert position.play_all(line).outcome()
        assert len(line) == bots.load("astar").choose(position).exact
