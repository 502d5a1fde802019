"""A user's evaluation inside our searches: as a function, and from a confined file."""

import math
import threading
import traceback

import numpy as np
import pytest

import bots
import games
from bots import Limits
from bots.fault import BotFault
from bots.outside import confinement
from engines.alphabeta.refinements import BY_MARGIN, NAMES
from games.plumbing.activity import listeners, running
from tests.support import arena_json, random_game

OTHELLO = games.load("othello")
MIDDLE = random_game(OTHELLO, 1, 20)
WEIGHTS = np.random.default_rng(0).integers(-50, 50, (8, 8))
EXACT = ", ".join(f"{each}=True" for each in NAMES[: NAMES.index("table")] if each not in BY_MARGIN)
MOBILE = """
import bots

@bots.compiled
def evaluate(position, mobility=0.5):
    return position.grid.sum() + mobility * len(position.legal_moves())
"""


def weighed(position):
    return int((position.grid * WEIGHTS).sum())


def far_apart(position):
    """Millions and thousandths at once."""
    return 1e6 * position.grid[2:4].sum() + 1e-3 * (position.grid * WEIGHTS).sum()


def negamax(position, depth, evaluate):
    if depth == 0:
        return evaluate(position)
    return max(
        -negamax(position.play(move), depth - 1, evaluate) for move in position.legal_moves()
    )


@pytest.mark.parametrize("spec", ["minimax", f"alphabeta(textbook=True, table=True, {EXACT})"])
@pytest.mark.parametrize(
    "wrap", [lambda function: function, bots.compiled], ids=["plain", "compiled"]
)
def test_the_score_is_the_users_own_number_to_the_last_bit(spec, wrap):
    bot = bots.load(spec, eval=wrap(far_apart))
    for position in random_game(OTHELLO, 5, 30).trail()[10::10]:
        choice = bot.choose(position, Limits(depth=4))
        assert choice.score == negamax(position, 4, far_apart)
        assert choice.score == -negamax(position.play(choice.move), 3, far_apart)
        assert -1 < choice.value < 1


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "mcts"])
@pytest.mark.parametrize("name", ["othello", "chess"])
def test_the_scale_changes_nothing(spec, name):
    position, searches = random_game(games.load(name), 1, 20), []
    for scale in (2.0**-1000, 2.0**-10, 1, 2.0**20, 2.0**1000):
        bot = bots.load(spec, 1, eval=lambda position, scale=scale: scale * weighed(position))
        choice = bot.choose(position, Limits(nodes=3000))
        searches.append((choice.line, choice.value, choice.depth))
    assert all(each == searches[0] for each in searches)


def test_a_proven_win_outranks_any_evaluation():
    position = games.load("tictactoe").parse("XX.OO....")
    choice = bots.load("alphabeta", eval=lambda position: -1.7e308).choose(
        position, Limits(depth=1)
    )
    assert (choice.move, choice.mate) == ("c3", 1)


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "mcts"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("tictactoe", "XO..X.O.."), ("chess", "7k/8/6K1/8/8/8/5n2/5Q2 w - - 0 1")],
)
def test_it_sees_whole_positions_and_never_a_finished_game(spec, name, text):
    start, seen = games.load(name).parse(text), []
    bot = bots.load(spec, 1, eval=lambda position: seen.append(position) or 0)
    bot.prepare(start.game)
    seen.clear()
    bot.choose(start, Limits(nodes=2000))
    assert seen
    for position in seen:
        assert position.outcome() is None
        twin = start.game.parse(str(position))
        assert (position.legal_moves(), position.player) == (twin.legal_moves(), twin.player)
        assert (position.grid == twin.grid).all()


def fails_deep_down(position):
    return position.grid[0, 8 * (np.abs(position.grid).sum() > 27)]


@pytest.mark.parametrize("spec", ["minimax", "alphabeta(threads=2)", "mcts"])
@pytest.mark.parametrize("function", [fails_deep_down, bots.compiled(fails_deep_down)])
def test_its_exception_ends_even_an_endless_search(spec, function):
    with pytest.raises(IndexError) as caught:
        bots.load(spec, eval=function).choose(MIDDLE, Limits(seconds=math.inf))
    assert traceback.extract_tb(caught.tb)[-1].name == "fails_deep_down"


@pytest.mark.parametrize("answer", [None, math.nan, math.inf, "3", 10**400])
def test_an_answer_that_is_no_finite_number_is_refused(answer):
    with pytest.raises(games.InputError, match="it must be a finite number"):
        bots.load("alphabeta", eval=lambda position: answer).choose(MIDDLE, Limits(depth=2))


def test_a_compiled_function_that_returns_text_is_refused_likewise():
    with pytest.raises(games.InputError, match=r"returned 'good' for .* a finite number"):
        bots.load("minimax", eval=bots.compiled(lambda position: "good")).choose(MIDDLE)


def test_a_refinement_that_needs_our_units_is_refused():
    with pytest.raises(games.InputError, match="futility counts in our evaluation's units"):
        bots.load("alphabeta(futility=True)", eval=weighed)


def test_a_new_function_compiles_nothing():
    bots.load("alphabeta").prepare(OTHELLO)
    bots.load("minimax", eval=weighed).prepare(OTHELLO)
    announced = []
    listeners.append(listener := lambda: announced.extend(running))
    try:
        bots.load("alphabeta", eval=far_apart).choose(MIDDLE, Limits(depth=2))
    finally:
        listeners.remove(listener)
    assert announced == []


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MOBILE)
    return tmp_path / "mine.py"


@pytest.mark.parametrize("search", ["alphabeta(lines=2, {})", "mcts({})"])
def test_a_file_plays_as_its_function_does_with_its_options(mine, search):
    def evaluate(position):
        return position.grid.sum() + 3 * len(position.legal_moves())

    limits = Limits(nodes=3000)
    expected = bots.load(search.format(""), 1, eval=evaluate).choose(MIDDLE, limits)
    with bots.load(search.format('eval="mine.py", mobility=3'), 1) as bot:
        found = bot.choose(MIDDLE, limits)
        assert (bot.options()["mobility"], bot.options()["threads"]) == (3, 1)
    assert (found.candidates, found.nodes) == (expected.candidates, expected.nodes)


def test_when_only_some_moves_are_wanted_our_search_keeps_to_them_and_a_bot_need_not(mine):
    first, *others = MIDDLE.legal_moves()
    (mine.parent / "bot.py").write_text("choose = lambda position, _: position.legal_moves()[0]")
    with bots.load('alphabeta(eval="mine.py", depth=2)') as search, bots.load("bot.py") as bot:
        assert [search.choose(MIDDLE.restricted_to([each])).move for each in others] == others
        assert bot.choose(MIDDLE.restricted_to(others)).move == first


def test_a_bot_may_itself_load_a_search_with_a_file(mine):
    spec = 'alphabeta(eval="mine.py", depth=3)'
    (mine.parent / "bot.py").write_text(f"import bots\nchoose = bots.load({spec!r}).choose")
    with bots.load(spec) as search, bots.load("bot.py") as bot:
        assert bot.choose(MIDDLE).line == search.choose(MIDDLE).line


def test_the_tree_of_a_files_search_is_drawn_with_its_own_numbers(mine):
    bot = 'alphabeta(eval="mine.py", textbook=True, mobility=1000)'
    found = arena_json("analyse", "othello", "--bot", bot, "--tree", "tree.svg")
    assert found["score"] > 1000
    assert f"{found['score']:+.4g}" in (mine.parent / "tree.svg").read_text()


def test_a_files_search_reports_and_can_be_stopped(mine):
    stop, reports = threading.Event(), []

    def stop_at_depth_three(choice):
        reports.append(choice)
        if choice.depth == 3:
            stop.set()

    with bots.load('alphabeta(eval="mine.py")') as bot:
        choice = bot.choose(MIDDLE, Limits(math.inf), stop=stop, report=stop_at_depth_three)
    assert [each.depth for each in reports[:3]] == [1, 2, 3]
    assert (choice.move, choice.depth) == (reports[-1].move, reports[-1].depth)


@pytest.mark.skipif(not confinement.is_available(), reason=confinement.CANNOT_CONFINE)
def test_a_files_function_is_confined_unless_trusted(mine, tmp_path_factory):
    marker = tmp_path_factory.mktemp("elsewhere") / "marker"
    mine.write_text(f"def evaluate(position):\n    return open({str(marker)!r}, 'w').write('x')\n")
    with bots.load('minimax(eval="mine.py")') as bot, pytest.raises(BotFault, match="confined"):
        bot.choose(MIDDLE, Limits(depth=1))
    assert not marker.exists()
    with bots.load('minimax(eval="mine.py", trusted=True)') as bot:
        bot.choose(MIDDLE, Limits(depth=1))
    assert marker.exists()


def test_a_files_exception_is_a_forfeit_with_its_traceback(mine):
    mine.write_text("def evaluate(position):\n    return 1 / 0\n")
    match = "match", "othello", 'alphabeta(eval="mine.py")', "random", "--games", 2, "--nodes", 200
    result = arena_json(*match, "--jobs", 1, "--out", "out")
    assert (result["forfeits"], result["score"]) == (2, 0)
    [log] = {path.read_text() for path in (mine.parent / "out" / "logs").iterdir()}
    assert f'File "{mine}", line 2, in evaluate' in log
    assert "engines" not in log


def test_a_confined_bots_kernels_are_kept_for_it_alone(mine):
    mine.write_text(
        MOBILE.replace("0.5", "0.625")
        + "from games.plumbing import activity\n"
        + "activity.listeners.append(lambda: print('compiling'))\n"
    )
    (mine.parent / "copy.py").write_bytes(mine.read_bytes())
    has_compiled = []
    for file in ("mine.py", "mine.py", "copy.py"):
        with bots.load(f'alphabeta(eval="{file}")') as bot:
            bot.choose(MIDDLE, Limits(depth=1))
            has_compiled.append("compiling" in bot.log)
    assert has_compiled == [True, False, True]


def test_a_bots_keyword_parameters_are_its_options(mine):
    mine.write_text(
        "def choose(position, limits, skip=0, *, style='calm', depth=1):\n"
        "    print(repr((skip, style, depth)))\n"
        "    return position.legal_moves()[skip]\n"
    )
    with bots.load('python("mine.py", skip=2, style=wild, depth=5)') as bot:
        assert bot.choose(MIDDLE).move == MIDDLE.legal_moves()[2]
        assert "(2, 'wild', 5)" in bot.log
    assert bots.load("mine.py").options()["style"] == "calm"
    with pytest.raises(games.InputError, match="option 'skp': did you mean 'skip'"):
        bots.load('python("mine.py", skp=2)')
    with pytest.raises(games.InputError, match="'skip' must be a whole number"):
        bots.load('python("mine.py", skip="two")')
