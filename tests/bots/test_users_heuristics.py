"""A user's own heuristic in greedy search, A* and IDA*, and ours as functions."""

import _thread
import inspect
import math
import pickle
import threading
import time
import traceback

import pytest

import bots
import games
from arena.trees import draw_search
from arena.wording import proof
from bots import Limits
from bots.fault import BotFault
from bots.outside import answers
from engines.puzzles.solutions import solves
from games.errors import InputError
from tests.support import arena_json

EIGHT = games.load("puzzle8")
POSITIONS = [EIGHT.shuffle(seed, moves) for seed, moves in enumerate((1, 2, 5, 9, 14, 17, 20))]
ENOUGH = Limits(nodes=10**7)
SEARCHES = ("greedy", "astar", "idastar", "idastar(fallback=True)")
manhattan = bots.heuristic("manhattan")


def misplaced(position):
    return ((position.grid != position.goal) & (position.grid != 0)).sum()


def search(spec, heuristic, position, limits=ENOUGH):
    return bots.load(spec, heuristic=heuristic).choose(position, limits)


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize("function", [misplaced, bots.compiled(misplaced)], ids=type)
def test_a_copy_of_our_heuristic_makes_the_same_search(spec, function):
    for position in POSITIONS:
        theirs, ours = search(spec, function, position), search(spec, "misplaced", position)
        assert (theirs.line, theirs.nodes, theirs.exact) == (ours.line, ours.nodes, None)


@pytest.mark.parametrize(("scale", "shift"), [(0.001, 0), (1e6, 0), (0.37, -500), (1e-3, 1e6)])
def test_greedy_search_depends_only_on_the_order_of_the_estimates(scale, shift):
    position = EIGHT.start()
    theirs = search("greedy", lambda each: scale * manhattan(each) + shift, position)
    ours = search("greedy", "manhattan", position)
    assert (theirs.line, theirs.nodes) == (ours.line, ours.nodes)


ADMISSIBLE = {
    "thousandths": lambda position: manhattan(position) / 1000,
    "fractions": lambda position: manhattan(position) * (0.5 + position.key % 997 / 1994),
    "inconsistent": lambda position: manhattan(position) * (position.key % 3 > 0),
    "sometimes negative": lambda position: manhattan(position) - position.key % 7 * 1.5,
    "steep and negative": lambda position: 5 * manhattan(position) - 200,
    "rounded up": lambda position: manhattan(position) + 1e-9,
}


@pytest.mark.parametrize("spec", SEARCHES[1:])
@pytest.mark.parametrize("name", ADMISSIBLE)
def test_any_admissible_heuristic_finds_a_shortest_solution(spec, name):
    for position in POSITIONS[:-1]:
        choice = search(spec, ADMISSIBLE[name], position)
        assert solves(position, choice.line)
        assert len(choice.line) == search("idastar", "manhattan", position).exact


def test_a_star_expands_in_the_order_of_unrounded_priorities():
    bot = bots.load("astar", heuristic=lambda position: manhattan(position) / 1000)
    bot.choose(POSITIONS[3], ENOUGH)
    costs = [each.g + each.h for each in bot.expansions()]
    assert costs == sorted(costs)
    assert bot.expansions()[0].h == manhattan(POSITIONS[3]) / 1000


def test_ida_star_raises_its_bound_by_whole_moves():
    def fractional(position):
        return manhattan(position) - position.key % 997 / 1000

    position, iterations = EIGHT.parse("8 6 7 2 5 4 3 0 1"), []
    bot = bots.load("idastar", heuristic=fractional)
    assert len(bot.choose(position, ENOUGH, report=iterations.append).line) == 31
    assert len(iterations) == len(range(manhattan(position), 31 + 1, 2))


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize("scale", [3, 1e6, 1e300])
def test_an_overestimate_still_gives_a_solution_that_is_not_called_shortest(spec, scale):
    for position in (EIGHT.start(), games.load("puzzle15").start()):
        choice = search(spec, lambda each: scale * manhattan(each), position)
        found = proof.of_choice(position, choice)
        assert (choice.exact, found.is_optimal, found.value) == (None, False, len(choice.line))
        assert ("only if the heuristic is admissible" in found.summary) == (spec != "greedy")


@pytest.mark.parametrize("spec", SEARCHES)
def test_a_depth_limit_bounds_the_solution_and_not_the_estimate(spec):
    position = POSITIONS[3]
    shortest = search("idastar", "manhattan", position).exact
    bot = bots.load(spec, heuristic=lambda each: 1e6 * manhattan(each))
    assert len(bot.choose(position, Limits(depth=shortest)).line) == shortest
    assert "none within" in bot.choose(position, Limits(depth=shortest - 1)).explanation


@pytest.mark.parametrize("spec", SEARCHES)
def test_limits_and_stops_are_obeyed_between_two_calls(spec):
    calls, stop, position = [], threading.Event(), games.load("puzzle15").shuffle(1)

    def slow(each):
        calls.append(each)
        if len(calls) == 20:
            stop.set()
            time.sleep(0.3)  # Long enough for the watching thread to have run.
        return manhattan(each)

    choice = bots.load(spec, heuristic=slow).choose(position, ENOUGH, stop=stop)
    assert (len(calls), choice.value) == (20, None)
    assert "stopped" in choice.explanation
    assert search(spec, misplaced, position, Limits(nodes=100)).nodes <= 100
    assert "time ran out" in search(spec, lambda _: 0, position, Limits(seconds=0.02)).explanation


@pytest.mark.parametrize("spec", ["astar", "idastar"])
def test_ctrl_c_ends_the_search(spec):
    calls = []

    def interrupted(position):
        calls.append(position)
        if len(calls) == 20:
            _thread.interrupt_main()
            time.sleep(0.3)
        return 0

    with pytest.raises(KeyboardInterrupt):
        search(spec, interrupted, EIGHT.start())
    assert len(calls) == 20


def fails_later(position):
    return 100 // (position.grid[0, 0] - 1) if position.grid[0, 0] != 1 else position.grid[7, 7]


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize("function", [fails_later, bots.compiled(fails_later)], ids=type)
def test_an_exception_is_raised_with_the_users_traceback(spec, function):
    with pytest.raises(IndexError) as caught:
        search(spec, function, EIGHT.parse("8 6 7 2 5 4 3 0 1"))
    assert traceback.extract_tb(caught.tb)[-1].name == "fails_later"


@pytest.mark.parametrize("answer", [None, math.inf, math.nan, "3"])
def test_an_answer_must_be_a_finite_number(answer):
    with pytest.raises(InputError, match="must be a finite number"):
        search("astar", lambda _: answer, EIGHT.start())


def test_ants_refuse_a_function():
    with pytest.raises(InputError, match="use greedy, astar or idastar"):
        bots.load("ants", heuristic=misplaced)


def test_our_heuristics_are_functions_that_the_searches_still_trust():
    for position in POSITIONS:
        assert bots.heuristic("misplaced")(position) == misplaced(position)
    other_goal = EIGHT.with_goal("0 1 2 3 4 5 6 7 8").parse("1 2 0 3 4 5 6 7 8")
    assert pickle.loads(pickle.dumps(manhattan))(other_goal) == manhattan(other_goal) == 2
    assert search("astar", manhattan, EIGHT.parse("8 6 7 2 5 4 3 0 1")).exact == 31


@pytest.mark.parametrize("name", ["best", "handwritten", "material"])
def test_our_evaluations_are_functions_that_agree_with_minimax(name):
    position, evaluate = games.load("othello").start().play("f5"), bots.evaluation(name)
    best = max(-evaluate(position.play(move)) for move in position.legal_moves())
    assert bots.load("minimax", eval=name, depth=1).choose(position).score == pytest.approx(best)
    choices = [bots.load("minimax", eval=x, depth=3).choose(position) for x in (name, evaluate)]
    assert choices[0].line == choices[1].line


def test_our_functions_refuse_plainly_what_they_cannot_do():
    @bots.compiled
    def calling_ours(position):
        return manhattan(position) + 1

    start = games.load("tictactoe").start()
    for attempt, reason in (
        (lambda: calling_ours(EIGHT.start()), "leave out @bots.compiled"),
        (lambda: manhattan(start), "is for puzzles"),
        (lambda: bots.evaluation("best")(EIGHT.start()), "is for two players"),
        (lambda: bots.heuristic("manhatan")(EIGHT.start()), "manhattan"),
        (lambda: bots.evaluation("handwriten"), "handwritten"),
    ):
        with pytest.raises(InputError, match=reason):
            attempt()


@pytest.fixture
def heuristic_file(tmp_path):
    (tmp_path / "mine.py").write_text(
        inspect.getsource(misplaced).replace("misplaced", "heuristic")
    )
    return tmp_path / "mine.py"


def test_a_file_solves_and_is_drawn_as_its_function_is(heuristic_file):
    spec, position = f"astar(heuristic={str(heuristic_file)!r})", POSITIONS[3]
    found = arena_json("solve", "puzzle8", "--position", str(position), "--bot", spec)
    our_tree, their_tree = (heuristic_file.with_name(name) for name in ("ours.svg", "theirs.svg"))
    ours = draw_search(position, "astar(heuristic=misplaced)", Limits(), our_tree)
    assert (found["value"], found["nodes"], found["is_optimal"]) == (ours.exact, ours.nodes, False)
    assert "only if the heuristic is admissible" in found["summary"]
    draw_search(position, spec, Limits(), their_tree)
    assert (
        their_tree.read_text().partition("<path")[2] == our_tree.read_text().partition("<path")[2]
    )


def test_a_file_cannot_claim_a_shortest_solution(heuristic_file):
    heuristic_file.write_text("import bots\nheuristic = bots.heuristic('manhattan')\n")
    with bots.load("astar", heuristic=str(heuristic_file)) as bot:
        choice = bot.choose(POSITIONS[3])
    assert (choice.value, choice.exact) == (1, None)


@pytest.mark.parametrize("listed", [None, [1.0], [1.0, math.nan], [1.0, "2"], {"a": 1, "b": 2}])
def test_unsound_answers_from_a_file_are_faults(listed):
    with pytest.raises(BotFault):
        answers.read_estimates(listed, 2)
    with pytest.raises(BotFault):
        answers.read_expansions([[None, None, 0, 1.0, False], [1, "2", 1, listed, False]])
