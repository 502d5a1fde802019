"""The search lab, worked by mouse and keys."""

import random
from itertools import pairwise

import pygame
import pytest

import bots
import games
from arena.trees import TEXTBOOK_ALPHABETA, replay_search
from arena.window.model.lab_layout import first_ply, lay_out
from arena.window.model.lab_overview import Overview
from arena.window.model.setup import HUMAN
from tests.support import arena


def recorded(window):
    lab = window.screen.lab
    window.until(lambda: not any(each.task for each in lab.experiments))
    return lab


def open_lab(window, game="tictactoe", *moves, **options):
    window.start(game, *(HUMAN,) * len(games.load(game).sides), **options)
    window.move(*moves)
    window.click("Search lab")
    return recorded(window)


def boxes(window, pane=1):
    names = [name for name in reversed(window.names()) if name.startswith(f"tree {pane} ")]
    return {name.partition(": ")[2]: name for name in reversed(names)}


@pytest.mark.parametrize("game", ["tictactoe", "checkers", "othello", "chess", "go5", "puzzle8"])
def test_two_searches_are_counted_as_the_engine_counts_them(window, game):
    lab = open_lab(window, game, seed=1)
    window.click("Compare")
    recorded(window)
    for key in ("→", "PgDn", "S", "↑", "PgDn", "←", "PgUp", "End"):
        window.press(key)
        window.app.draw()
    limits = bots.Limits(nodes=5000) if lab.game.is_puzzle else bots.Limits(depth=3)
    shown = [replay.steps[lab.step_of(replay)].nodes for replay in lab.replays]
    searches = [bots.load(each.spec).choose(lab.position, limits) for each in lab.experiments]
    assert shown == [each.nodes for each in searches]
    assert shown[0] < shown[1]


def test_the_board_follows_the_steps_forwards_and_back(window):
    lab = open_lab(window, "tictactoe", "b2")
    histories = []
    for key in ("→", "→", "→", "←", "←", "←"):
        window.press(key)
        window.app.draw()
        histories.append(len(window.screen.panes[0].view.position.history))
    assert histories == [2, 3, 4, 3, 2, 1]
    window.press("PgDn")
    assert lab.replays[0].explain(lab.at)[0].endswith("cut-off")
    window.click("timeline")
    assert abs(lab.at - lab.last / 2) < lab.last / 50


def test_playing_runs_to_the_end_and_stops(window):
    lab = open_lab(window)
    window.press(*"++++++", "Space")
    window.until(lambda: not lab.is_playing)
    assert lab.at == lab.last > 0


def test_a_click_looks_at_a_node_and_a_second_goes_to_its_step(window):
    lab = open_lab(window, "tictactoe", "a1", "b2", "c3", "a3")
    window.press("End")
    window.click(boxes(window)["c1"])
    node = lab.experiments[0].selected
    window.until(lambda: boxes(window) and not window.screen.panes[0].tree.is_moving)
    assert (window.screen.panes[0].view.position.last_move, lab.at) == ("c1", lab.last)
    window.click(boxes(window)["c1"])
    assert lab.at == node.born
    window.press("G")
    assert recorded(window).replays[0].position.history == ("a1", "b2", "c3", "a3", "c1")
    window.press("U", "U")
    assert recorded(window).replays[0].position.history == ("a1", "b2", "c3")


def test_the_search_and_its_limit_can_be_changed(window):
    lab = open_lab(window)
    window.click("limit 1: Less")
    assert recorded(window).replays[0].choice.depth == 2
    window.press("1")
    window.until(lambda: window.dialog.rows)
    window.click("Plain MCTS")
    assert recorded(window).replays[0].nodes == 200
    for spec, error in (("random", "no search that can be recorded"), ("mcts(nodes=7)", "")):
        window.press("1", "T")
        window.type(spec)
        window.press("Enter")
        assert error in recorded(window).experiments[0].error
    assert lab.replays[0].nodes == 7
    assert "limit 1: Less" not in window.names()


def test_a_dropped_file_is_the_evaluation_and_is_read_again(window, tmp_path):
    lab, file = open_lab(window), tmp_path / "mine.py"
    file.write_text("def evaluate(position): return 1 / 0")
    window.drop(file)
    assert "ZeroDivisionError" in recorded(window).experiments[0].error
    file.write_text("def evaluate(position): return 12.5")
    window.press("R")
    assert "Your evaluation gives -12.5" in recorded(window).replays[0].explain(4)[1]
    assert "textbook=True" in lab.experiments[0].spec


def test_the_game_waits_under_the_lab_with_its_clock_held(window):
    open_lab(window, "tictactoe", "b2", "a1", clock=60.0)
    game = window.screen._covered
    left = game.session.referee.remaining(0)
    window.press("End")
    assert game.session.referee.remaining(0) == left
    window.click("Back")
    assert window.screen is game
    window.until(lambda: game.session.referee.remaining(0) < left)
    window.move("c3")


@pytest.mark.parametrize("game", ["tictactoe", "puzzle8"])
def test_random_input_breaks_nothing(window, game):
    lab, chance, seen = open_lab(window, game, seed=1), random.Random(0), set()
    keys = [*"←→↑↓SCGUWFI12+", "PgDn", "PgDn", "PgUp", "Space", "End", "Esc"]
    for _ in range(150):
        if window.dialog:
            window.until(lambda: getattr(window.dialog, "rows", True))
            window.press(*"↓" * chance.randint(1, 6), "Enter")
        elif chance.random() < 0.6:
            window.press(chance.choice(keys))
        else:
            point = (chance.randrange(800), chance.randrange(60, 600))
            window.down(point)
            window.up(point)
            window.post(pygame.MOUSEWHEEL, y=chance.choice([-1, 0, 1]))
        window.app.draw()
        assert not any(each.error for each in recorded(window).experiments)
        seen |= {each.spec for each in lab.experiments}
    assert len(seen) > 2


@pytest.mark.parametrize(
    ("game", "spec"), [("chess", "alphabeta"), ("go5", "mcts"), ("puzzle8", "dfs")]
)
@pytest.mark.parametrize(("columns", "rows"), [(3, 8.5), (6, 20)])
def test_the_focus_is_always_in_view_and_no_boxes_overlap(game, spec, columns, rows):
    start = games.load(game).shuffle(1) if spec == "dfs" else games.load(game).start()
    replay = replay_search(bots.load(spec, 1), start, bots.Limits(nodes=600), 50_000)
    first = 0
    for at in range(0, replay.last, 7):
        focus = replay.steps[at].node
        first = first_ply(focus, at, columns, first)
        entries = lay_out(replay, at, focus, first, columns, rows)
        assert any(each.node is focus and not each.is_count for each in entries)
        assert all(each.node is None or each.node.born <= at for each in entries)
        for column in range(columns):
            spans = [
                (e.middle - e.rows / 2, e.middle + e.rows / 2)
                for e in entries
                if e.column == column
            ]
            edges = [0, *(edge for span in spans for edge in span), rows]
            assert all(upper <= lower + 1e-9 for upper, lower in pairwise(edges))


def test_the_overview_inks_each_node_at_its_step():
    start = games.load("tictactoe").start()
    replay = replay_search(bots.load(TEXTBOOK_ALPHABETA), start, bots.Limits(depth=2), 1000)
    overview = Overview(replay)
    raster = overview.raster(400, 60)
    for node, across in overview.across.items():
        assert raster[20 * node.ply + 10, int(400 * across)] == node.born
        assert overview.nearest(across, (node.ply + 0.5) / 3, replay.last) is node


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--bot", "random"), "no search that can be recorded"),
        (("--bot", "mcts") * 3, "at most twice"),
        (("--position", "XXXOO...."), "the game is over"),
        (("--depth", 0), "above 0"),
    ],
)
def test_the_command_refuses_bad_input_before_a_window_opens(arguments, cause):
    finished = arena("lab", "tictactoe", *arguments)
    assert (finished.returncode, len(finished.stderr.splitlines())) == (2, 1)
    assert cause in finished.stderr
