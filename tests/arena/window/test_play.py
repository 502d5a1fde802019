"""What is around the board: bots, clocks, the move list, thinking and review."""

import threading
import time

import pygame
import pytest

import bots
from arena.window.app import FRAME_SECONDS
from arena.window.screens.charts import clock_text
from arena.window.workers import current_activity
from games.plumbing.activity import announce
from tests.arena.window.driver import PATIENCE_SECONDS

ENDLESS = "alphabeta(seconds=600)"
QUICK = "alphabeta(depth=2)"
FOOLS_MATE = ("f3", "e5", "g4", "Qh4#")


def test_it_responds_and_closes_during_a_long_search(window):
    window.start("chess", "human", ENDLESS)
    window.move("e4")
    window.until(lambda: window.session.analysis)
    window.resize((1000, 700))
    window.press("?")
    assert window.dialog.title == "Keys" and window.session.is_thinking
    window.post(pygame.QUIT)
    assert not window.app.is_running  # The fixture then checks that the search has ended.


def test_a_take_back_before_the_reply_drops_the_search(window):
    window.start("chess", "human", ENDLESS)
    window.move("e4")
    window.until(lambda: window.session.analysis)
    window.click("Take back")
    assert window.session.analysis is None
    window.move("d4")
    window.until(lambda: window.session.analysis)
    assert window.session.analysis.position.history == ("d2d4",)
    assert window.screen.line.moves == ["d2d4"]


def test_a_take_back_undoes_the_reply_too(window):
    window.start("chess", "human", QUICK)
    window.move("e4", "a3")
    window.my_turn()
    window.press("Ctrl+Z")
    assert len(window.screen.line.moves) == 2 and window.screen.view.is_movable


def test_looking_back_and_playing_on_keeps_the_old_game(window):
    window.start("chess")
    window.move(*FOOLS_MATE)
    assert (window.status.title, window.status.detail) == (
        "Black wins",
        "Checkmate",
    )
    window.click("move 1")
    window.press("→")
    assert window.controller.shown.history == ("f2f3", "e7e5")
    window.click("Play on from here")
    window.move("e4")
    assert [game.moves[-1] for game in window.app.store.games()] == ["e2e4", "d8h4"]


def test_resigning_asks_first_and_a_rematch_swaps_sides(window):
    window.start("chess", "human", QUICK)
    window.click("Resign", "Cancel")
    assert window.session.is_live
    window.press("Ctrl+X", "Enter")
    assert (window.session.result.winner, window.session.result.reason) == (1, "resignation")
    window.click("Rematch")
    window.my_turn()
    assert window.session.people == [1] and window.board.flipped


def test_a_flag_falls(window):
    window.start("tictactoe", clock=60.0)
    window.move("b2")
    window.session.referee._clock.times[1] = 0.01
    window.until(lambda: window.session.result)
    assert (window.status.title, window.status.detail) == (
        "X wins",
        "Time ran out",
    )


def test_clock_readings():
    assert [*map(clock_text, (3725, 300, 59.9, 9.99, 0))] == [
        "1:02:05",
        "5:00",
        "0:59",
        "0:09.9",
        "0:00.0",
    ]


def test_a_hint_names_the_move_and_its_reason_without_playing_it(window):
    window.start("chess")
    window.move(*FOOLS_MATE[:3])
    window.click("Hint")
    window.until(lambda: window.status.detail != "Looking...")
    assert window.status.detail == "Qh4# is mate."
    assert len(window.screen.line.moves) == 3


def test_thinking_shows_several_candidates_from_the_leaders_side(window):
    window.start("chess", position="4k3/8/8/8/8/8/q7/4K3 w - - 0 1")
    window.click("Thinking switch")
    window.until(
        lambda: window.controller.analysis and window.controller.analysis.choice.depth == 4
    )
    analysis = window.controller.analysis
    assert {each.move for each in analysis.candidates} == {"e1d1", "e1f1"}
    assert analysis.value < 0
    assert analysis.advantage.startswith("Black +") and "depth 4" in analysis.statistics


def test_bots_can_be_paused_stepped_and_hurried(window):
    window.start("go5", "mcts(nodes=60)", "mcts(nodes=60)")
    window.press("Space")
    played = len(window.screen.line.moves)
    window.until(lambda: window.session._answer)
    assert any(each.visits for each in window.controller.analysis.candidates)
    window.click("Step")
    window.until(lambda: len(window.screen.line.moves) > played and window.session._answer)
    assert len(window.screen.line.moves) == played + 1
    window.click("Faster", "Faster", "Slower", "Resume")
    assert window.session.speed == 2
    window.until(lambda: not window.session.is_live)


@pytest.mark.parametrize(
    ("game", "bot", "rule"),
    [("tictactoe", "rules", "Open in the centre"), ("chess", "opener(then=random)", "main line")],
)
def test_a_bots_explanation_is_shown_and_recorded(window, game, bot, rule):
    window.start(game, bot, "human")
    window.my_turn()
    shown = window.status.detail
    assert rule in shown
    assert window.session.record().comments == {1: shown}


def test_a_search_solves_the_puzzle_and_shows_its_nodes(window):
    window.start("puzzle8", "human", position="0 1 3 4 2 5 7 8 6")
    window.click("Solve")
    window.until(lambda: window.dialog.rows)
    assert {"bfs", "dfs", "greedy", "astar", "idastar"} <= {row.title for row in window.dialog.rows}
    window.click("bfs")
    window.until(lambda: window.session.result)
    assert window.screen.line.moves == ["1", "2", "5", "6"]
    alone = bots.load("bfs").choose(window.screen.line.positions[0], bots.Limits(seconds=60))
    assert window.controller.analysis.statistics.split("  ·  ")[1] == f"{alone.nodes} nodes"


def test_a_search_with_a_files_heuristic_plays_its_solution(window, tmp_path):
    (file := tmp_path / "mine.py").write_text("def heuristic(position):\n    return 0.5\n")
    window.start("puzzle8", f"astar(heuristic={str(file)!r})", position="0 1 3 4 2 5 7 8 6")
    window.until(lambda: window.session.result)
    assert window.screen.line.moves == ["1", "2", "5", "6"]


def test_a_search_that_gives_up_hands_the_puzzle_back(window):
    window.start("puzzle8", "bfs(nodes=10)", position="8 6 7 2 5 4 3 0 1")
    window.my_turn()
    assert "No solution" in window.app.notice and window.screen.line.moves == []


def test_dragging_across_the_reviews_graph_goes_through_the_game(window):
    window.start("chess")
    window.move(*FOOLS_MATE)
    window.click("Review")
    x, y = window.find("graph")
    window.down((x, y - 20))  # Above the marks of the mistakes.
    assert window.controller.ply == 2
    window.hover((0, y))
    assert window.controller.ply == 0
    window.up((0, y))
    window.hover((x, y - 20))
    assert window.controller.ply == 0


def test_dragging_a_scroll_bar_reaches_the_end_of_a_list(window, tmp_path):
    for number in range(10, 50):
        (tmp_path / f"{number}.pgn").touch()
    window.drop(tmp_path)
    window.until(lambda: window.dialog.rows)
    x, y = window.find("list bar")
    assert "row 39: 49.pgn" not in window.names()
    window.down((x, y))
    window.up((x, window.app.ui.surface.height))
    assert "row 39: 49.pgn" in window.names()


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('os')._exit(3)", "'z9'"])
def test_a_bot_that_fails_gives_a_message_and_the_game_survives(window, tmp_path, fault):
    (tmp_path / "broken.py").write_text(f"def choose(position, limits):\n    return {fault}\n")
    window.start("tictactoe")
    window.move("b2")
    window.drop(tmp_path / "broken.py")
    window.until(lambda: window.dialog)
    assert window.dialog.title == "broken cannot move" and window.session.is_live
    window.click("Replace it", "Level: 1")
    window.my_turn()
    assert len(window.screen.line.moves) == 2 and window.session.name(1) == "Level 1"


def test_a_bad_spec_gives_a_message(window):
    window.click("Black", "Type a bot...")
    window.type("alphabta")
    window.press("Enter", "Enter")
    assert "did you mean 'alphabeta'" in window.dialog.text


@pytest.mark.parametrize("game", [None, "chess", "go5", "puzzle8"])
def test_every_action_has_a_key_and_is_listed(window, game):
    if game:
        window.start(game, "human")
    actions = window.app.actions().values()
    keys = [action.key for action in actions if action.enabled]
    assert len(keys) == len(set(keys)) and all(action.key for action in actions)
    window.press("?")
    assert {action.key for action in actions} <= {key for _, _, key in window.dialog.lines}


def test_tab_reaches_buttons(window):
    for _ in range(len(window.names())):
        if window.app.ui.focus != "Othello":
            window.press("Tab")
    window.press("Enter")
    assert window.screen.card.title == "Othello"


def test_nothing_is_drawn_while_nothing_happens(window):
    window.start("chess")
    window.move("e4")
    window.hover((-1, -1))
    window.finish_jobs(window.app.reader)
    window.finish_jobs(window.app.store.writer)
    window.until(lambda: window.app.ui.due == float("inf"))
    drawn_at, end = window.app.ui.now, time.monotonic() + 10 * FRAME_SECONDS
    window.until(lambda: time.monotonic() > end)
    assert window.app.ui.now == drawn_at


def test_sounds_follow_moves_unless_muted(window, monkeypatch):
    window.until(lambda: window.app.speaker.sounds)
    heard = []
    monkeypatch.setattr(window.app.speaker, "play", heard.append)
    window.start("chess")
    window.move("e4", "d5", "exd5")
    window.press("Ctrl+Shift+M")
    window.move("Qxd5")
    assert heard == ["move", "move", "capture"]


def test_without_an_audio_device_there_is_no_sound(open_window, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    window = open_window()
    window.finish_jobs(window.app.reader)  # It looks for the device.
    window.start("tictactoe")
    window.move("b2")
    assert window.app.speaker.sounds == {} and not window.dialog


def test_slow_loading_shows_progress_and_can_be_left(window):
    compiled, loaded = threading.Event(), []

    def compile_slowly():
        with announce("Compiling"):
            compiled.wait(PATIENCE_SECONDS)

    window.app.wait_for("Setting up", compile_slowly, loaded.append)
    window.until(lambda: "Close" in window.names() and current_activity())
    window.click("Close", "Go")
    [loader] = [thread for thread in threading.enumerate() if thread.name == "loader"]
    compiled.set()
    window.until(lambda: not loader.is_alive())
    assert window.screen.card.title == "Go" and not loaded
