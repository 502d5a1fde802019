"""The analysis board: side lines, comments, what is drawn, and the analyst."""

import shutil
import sys

import pygame
import pytest

import games
from arena.window.model import markup
from arena.window.model.line import Line
from arena.window.model.markup import Shape
from arena.window.model.outline import Outline, Row
from arena.window.toolkit import fonts
from games import formats
from games.plumbing.folders import data_folder
from games.record import Record
from tests.arena.window.test_board import pixels, square
from tests.arena.window.test_model import read
from tests.arena.window.test_saving import lines, save
from tests.support import random_game

STUDY = """[Event "Lesson"]\n[Result "1-0"]

{Start} 1. e4 {The king's
pawn [%clk 1:30:05] [%cal Ge2e4,Rd8h4,Gz9z9] [%csl Ye4]} (1. d4 {Closed} d5 (1... Nf6 2. c4) 2. c4)
1... e5 {[%clk 0:04:09.5]} 2. Nf3 1-0"""
SIX = ["chess", "checkers", "othello", "go5", "tictactoe", "puzzle8"]


def open_text(window, folder, text, name="game.pgn"):
    (path := folder / name).write_text(text)
    window.drop(path)
    return path


def texts_drawn(window, monkeypatch):
    """Draw a frame, and list its lines of text as they appear."""
    drawn, render = [], fonts.text
    with monkeypatch.context() as patch:
        patch.setattr(fonts, "text", lambda line, *rest: drawn.append(line) or render(line, *rest))
        window.app.draw()
    return drawn


@pytest.mark.parametrize("name", SIX)
def test_any_move_in_a_file_starts_a_side_line_that_is_analysed_and_saved(window, tmp_path, name):
    game = games.load(name)
    played = random_game(game, seed=1, plies=3)
    text = formats.write(Record.of(played))
    path = open_text(window, tmp_path, text, "game" + formats.suffix(game))
    other = next(each for each in game.start().legal_moves() if each != played.history[0])
    window.move(other)
    controller = window.controller
    window.until(lambda: controller.analysis and controller.analysis.position.history == (other,))
    window.finish_jobs(controller.analyst._worker)
    reply = controller.analysis.lines[0][0]
    assert len(controller.analysis.lines) == (1 if game.is_puzzle else 3)
    window.click("line 1")
    save(window, path)
    assert lines(next(formats.read(path))) == [" ".join(played.history), f"{other} {reply}"]


def test_the_list_is_in_the_order_of_pgn(tmp_path):
    line = Line(read(tmp_path, STUDY))
    blocks = [
        ("row" if isinstance(each, Row) else each.depth, each.turn, *map(line.label, each.nodes))
        for each in Outline(line, 2, is_full=True).blocks
    ]
    assert blocks == [
        (0, 0, ""),
        ("row", 0, "e4"),
        (0, 0, "e4"),
        (1, 0, "d4", "d5"),
        (2, 1, "Nf6", "c4"),
        (1, 2, "c4"),
        ("row", 1, "e5"),
        ("row", 2, "Nf3"),
    ]


def test_side_lines_are_walked_promoted_deleted_and_commented(window, tmp_path):
    path = open_text(window, tmp_path, STUDY)
    window.press("→", "↓", "→", "↓")
    assert window.controller.shown.history == ("d2d4", "g8f6")
    window.click("Promote")
    assert window.screen.line.labels == ["e4", "e5", "Nf3"]
    window.click("Comment")
    window.type("An Indian {defence}")
    window.press("Ctrl+Enter")
    window.right_drag(window.controller.navigator.node)
    window.click("Make the main line")
    assert window.screen.line.labels == ["d4", "Nf6", "c4"]
    window.right_drag("move 1")
    window.click("Mark as good or bad", "!  Good move")
    window.click(window.screen.line.root.children[1].children[0], "Delete")
    assert window.dialog.text == "2 moves will be deleted."
    window.press("Enter")
    assert window.controller.shown.history == ("e2e4",)
    save(window, path)
    [saved] = formats.read(path)
    assert lines(saved) == ["d2d4 g8f6 c2c4", "d2d4 d7d5 c2c4", "e2e4"]
    assert (saved.comments[2], saved.tree().children[0].glyphs) == ("An Indian {defence}", [1])
    assert (saved.result, saved.tags["OriginalResult"]) == ("*", "1-0")


def test_moving_on_from_the_end_leaves_a_decided_game_as_long_as_it_was(window, tmp_path):
    path = open_text(window, tmp_path, "1. e4 e5 1-0")
    for move in ("Nf3", "Nc3"):
        window.press("End")
        window.move(move)
    save(window, path)
    [saved] = formats.read(path)
    assert lines(saved) == ["e2e4 e7e5", "e2e4 e7e5 g1f3", "e2e4 e7e5 b1c3"]
    assert (saved.moves, saved.result) == (("e2e4", "e7e5"), "1-0")


def test_side_lines_leave_a_played_game_as_it_was_played(window, tmp_path):
    window.start("tictactoe")
    window.move("a1", "b1", "a2", "b2", "a3")
    window.press("←", "←")
    assert not window.app.actions()["delete"].enabled
    window.move("a3")
    assert not window.app.actions()["promote"].enabled
    save(window, tmp_path / "game.txt")
    assert lines(next(formats.read(tmp_path / "game.txt"))) == ["a1 b1 a2 b2 a3", "a1 b1 a2 a3"]
    assert [each.moves for each in window.app.store.games()] == [("a1", "b1", "a2", "b2", "a3")]
    window.press("Ctrl+Z", "Ctrl+Z")
    window.move("c3")
    save(window, tmp_path / "game.txt")
    assert lines(next(formats.read(tmp_path / "game.txt"))) == ["a1 b1 a2 c3", "a1 b1 a2 a3"]


def test_a_side_line_with_an_illegal_move_is_shown_but_not_entered_or_promoted(window, tmp_path):
    open_text(window, tmp_path, "1. e4 (1. d4 Ke3 2. c4) e5 *")
    side = window.screen.line.root.children[1]
    window.click(side, side.children[0])
    window.press("→")
    assert window.controller.navigator.node is side and not window.app.actions()["promote"].enabled
    window.click("move 1", "Delete")
    window.press("Enter")
    assert "illegal move" in window.dialog.text and window.screen.line.labels == ["e4", "e5"]


def test_a_forced_pass_in_a_side_line_is_offered(window, tmp_path):
    open_text(window, tmp_path, "d3c3b3b2f5a3a1", "game.txt")
    window.press("End")
    window.move("c1")
    assert window.status.title == "Black has no move"
    window.click("Pass")
    assert window.controller.shown.last_move == "pass"


def test_analysis_that_is_left_unsaved_is_kept(window, tmp_path):
    open_text(window, tmp_path, "1. e4 e5 *")
    window.move("e4", "e5")
    window.press("Ctrl+N")
    window.finish_jobs(window.app.store.writer)
    assert not [*data_folder("analysis").iterdir()]
    for reply in ("c5", "e6"):
        if reply == "c5":
            window.drop(tmp_path / "game.pgn")
        window.move("e4", reply)
        window.press("Ctrl+N", "L")
        window.until(lambda: window.dialog.rows)
        window.click("Your analysis")
        window.until(lambda: window.dialog.rows)
        [kept] = data_folder("analysis").iterdir()
        window.click(kept.name)
    assert lines(next(formats.read(kept))) == ["e2e4 e7e5", "e2e4 c7c5", "e2e4 e7e6"]


def test_commands_in_comments_are_drawn_and_not_written(window, tmp_path, monkeypatch):
    open_text(window, tmp_path, STUDY)
    window.click("Analysis switch", "move 2")
    drawn = texts_drawn(window, monkeypatch)
    assert {"Lesson", "The king's pawn", "1:30:05", "4:09"} <= {*drawn} and "%" not in "".join(
        drawn
    )
    assert markup.clocks_at(window.controller.navigator.node) == {0: 5405, 1: 249.5}
    window.press("←")
    arrows = [Shape((square("e2"), square("e4"))), Shape((square("d8"), square("h4")), "R")]
    assert window.controller.shapes == [*arrows, Shape((square("e4"),), "Y")]
    with_shapes = pixels(window)
    window.right_drag(square("e2"), square("e4"))
    assert pixels(window) != with_shapes


def test_a_comment_is_edited_without_its_commands_which_stay(window, tmp_path):
    open_text(window, tmp_path, STUDY)
    window.press("→", ";")
    assert window.dialog.field.text == "The king's pawn"
    window.type("Best by test")
    window.click("Save")
    node = window.controller.navigator.node
    assert markup.words_of(node, window.session.game) == "Best by test"
    assert markup.clock_of(node) == 5405 and len(window.controller.shapes) == 3


def test_a_long_comment_can_be_read_to_its_last_word(window, tmp_path, monkeypatch):
    words = [f"word{number}" for number in range(400)]
    open_text(window, tmp_path, f"1. e4 {{{' '.join(words)}}} e5 *")
    window.hover(window.find("moves"))
    seen = set()
    for _ in range(60):
        seen |= {word for line in texts_drawn(window, monkeypatch) for word in line.split()}
        window.post(pygame.MOUSEWHEEL, y=-1)
    assert {*words, "e5"} <= seen


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("a.pgn", "1. e4 *", "{[%csl Gb7][%cal Ga8c6]}"),
        ("a.sgf", "(;SZ[5];B[cc])", "AR[aa:cc]B[cc]CR[bb]"),
        ("a.txt", "1. f5 *", "{[%csl Gb2][%cal Ga1c3]}"),
    ],
)
def test_arrows_and_circles_are_saved_as_the_format_has_them(window, tmp_path, name, text, written):
    path = open_text(window, tmp_path, text, name)
    window.press("End")
    for route in ([(0, 0), (2, 2)], [(1, 1)], [(3, 3)], [(3, 3)]):
        window.right_drag(*route)
    drawn = {Shape(((0, 0), (2, 2))), Shape(((1, 1),))}
    save(window, path)
    window.drop(path)
    window.press("End")
    assert written in path.read_text() and {*window.controller.shapes} == drawn


def test_sgf_marks_labels_and_clocks_are_read(window, tmp_path):
    text = "(;SZ[5]GN[Shapes];B[cc]BL[59.5]TR[aa:ab]LB[ee:A]MA[zz];AB[bb]C[One\nTwo])"
    open_text(window, tmp_path, text, "a.sgf")
    window.press("→")
    triangles = [Shape(((row, 0),), symbol="triangle") for row in (0, 1)]
    assert window.controller.shapes == [*triangles, Shape(((4, 4),), label="A")]
    assert markup.clocks_at(window.controller.navigator.node) == {0: 59.5}
    pixels(window)
    window.press("→")
    assert markup.words_of(window.controller.navigator.node, window.session.game) == "One\nTwo"
    assert window.screen.heading == "Shapes"


def test_a_studys_chapters_are_listed_by_their_titles(window, tmp_path):
    chapters = (
        '[Event "Endings: Lucena"]\n\n1. e4 *\n\n[Event "E"]\n[ChapterName "Philidor"]\n\n1. d4 *'
    )
    open_text(
        window, tmp_path, chapters + '\n\n[Event "Open"]\n[White "A"]\n[Black "B"]\n\n1. c4 *'
    )
    window.until(lambda: len(window.dialog.rows) == 3)
    assert [row.title for row in window.dialog.rows] == ["Endings: Lucena", "Philidor", "A - B"]


def choose_analyst(window, spec):
    window.click("Analyst", "Type a bot...")
    window.type(spec)
    window.press("Enter")


def test_the_analyst_is_chosen_remembered_and_replaced_if_it_fails(open_window):
    window = open_window()
    window.click("Tic-tac-toe", "Analysis board")
    choose_analyst(window, "mcts")
    window.until(lambda: window.controller.analysis)
    assert window.controller.analysis.candidates[0].visits
    window = open_window()
    window.click("Analysis board")
    assert window.controller.analyst.spec == "mcts"
    choose_analyst(window, 'uci("stockfish")')
    window.until(lambda: window.dialog and window.controller.analysis)
    assert "do not play tictactoe" in window.dialog.text
    assert window.controller.analysis.author == "best"


@pytest.mark.skipif(not shutil.which("stockfish", path="/usr/games"), reason="needs Stockfish")
def test_a_uci_engine_gives_three_lines(window, tmp_path):
    open_text(window, tmp_path, "1. f3 e5 2. g4 *")
    choose_analyst(window, 'uci("/usr/games/stockfish")')
    window.press("End")
    controller = window.controller
    window.until(lambda: controller.analysis and len(controller.analysis.lines) == 3)
    assert controller.analysis.lines[0] == ("d8h4", "#-1", "Qh4#")


KATAGO = """import sys
for line in sys.stdin:
    if line.startswith("kata-analyze"):
        best = "info move C3 visits 90 winrate 0.75 scoreLead 4.5 order 0 pv C3 pass B2"
        others = "info move B2 visits 9 winrate nan pv B2 info move A1 visits 1 winrate 0.1 pv A1"
        print("=\\n" + best, others, "ownership" + " 1" * 15 + " -1" * 10, flush=True)
        sys.stdin.readline()
        print()
    print("= kata-analyze\\n" if line.startswith("list") else "=\\n", flush=True)
"""


def test_a_gtp_engine_gives_its_candidates_and_its_territory(window, tmp_path):
    (tmp_path / "katago").write_text(KATAGO)
    open_text(window, tmp_path, "(;SZ[5]KM[0.5];B[ee])", "a.sgf")
    choose_analyst(window, f"gtp({f'{sys.executable} {tmp_path}/katago'!r})")
    window.click("Territory")
    controller = window.controller
    for key, sign in (("Home", 1), ("End", -1), ("Home", 1)):
        window.press(key)
        window.until(lambda: controller.analysis and controller.analysis.choice.nodes == 91)
        assert controller.analysis.lines[0] == ("C3", f"{4.5 * sign:+}", "C3 pass B2")
        assert [each.move for each in controller.analysis.candidates] == ["C3", "A1"]
        estimate = controller.estimate
        assert (estimate.ownership[0, 0], estimate.margin) == (sign, 5 * sign - 0.5)
    assert not window.dialog


def test_our_own_gtp_server_can_be_the_analyst(window):
    window.click("Go", *["Board size: Less"] * 4, "Analysis board")
    choose_analyst(window, f"gtp({f'{sys.executable} -m arena serve go5 mcts'!r})")
    controller = window.controller
    for move in ("C3", "B2"):
        window.move(move)
        window.until(lambda: window.dialog or (controller.analysis and controller.analysis.value))
        assert controller.analysis.candidates[0].visits and not window.dialog
