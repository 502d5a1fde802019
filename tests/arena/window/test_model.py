"""The window's model, with no window."""

import subprocess
import sys
import time

import pytest

import games
from arena.window.model.controller import Controller
from arena.window.model.line import Line
from arena.window.model.loading import Loader
from arena.window.model.setup import HUMAN, Setup
from arena.window.model.status import status_of
from arena.window.model.store import Store
from arena.window.workers import Background
from games import formats
from games.record import Record
from tests.support import ROOT

STUDY = """[Event "Lesson"]

{Start} 1. e4 {The king's
pawn} (1. d4 {Closed} d5 (1... Nf6 2. c4)) e5 2. Nf3 *"""
HANG_SECONDS = 240
"""Longer than compiling a game from an empty cache."""


def read(folder, text, name="game.pgn"):
    (folder / name).write_text(text)
    [record] = formats.read(folder / name)
    return record


class Model:
    """Stands in for the window: it loads games, and makes the calls that the workers post."""

    def __init__(self):
        self.problems = []
        self.workers = Background(self.problems.append)
        self.store = Store(self.workers.start("writer"), self.problems.append)
        self.loader, self.controller = Loader(self.store), None

    def show(self, loaded):
        if self.controller:
            self.controller.close()
        self.controller = Controller(loaded, self.workers, self.store, lambda notice: None)
        return self.controller

    def begin(self, game, *players):
        return self.show(self.loader.begin(Setup(game, players or (HUMAN, HUMAN))))

    def until(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            self.controller.update()
            self.workers.wait(0.01)
            for call in self.workers.collect():
                call()


@pytest.fixture
def model():
    model = Model()
    yield model
    model.controller.close()
    assert model.workers.shut_down(HANG_SECONDS) and not model.problems


def test_stones_that_are_set_up_belong_to_the_move_before_them(tmp_path):
    line = Line(read(tmp_path, "(;SZ[5];B[cc];W[bb];AB[aa];B[dd])", "game.sgf"))
    assert line.moves == ["C3", "B4", "D2"]
    assert [position.board[0, 0] for position in line.positions] == [".", ".", "X", "X"]


def test_a_move_grows_the_tree_and_a_take_back_prunes_it_with_its_comments():
    start = games.load("tictactoe").start()
    line = Line(Record.of(start))
    line.follow(centre := start.play("b2"), "The centre")
    line.follow(centre.play("a1"), "A corner")
    assert [node.comments for node in line.nodes] == [[], ["The centre"], ["A corner"]]
    line.follow(centre)
    line.follow(centre.play("c3"))
    assert [node.move for _, node in line.root.walk()] == ["", "b2", "c3"]
    assert [node.comments for node in line.nodes] == [[], ["The centre"], []]


def test_looking_back_stays_put_while_the_bot_replies(model):
    controller = model.begin("tictactoe", HUMAN, "random")
    controller.session.play("b2")
    controller.go_to(0)
    model.until(lambda: len(controller.line.moves) == 2)
    assert controller.shown.history == () and not controller.can_move
    assert status_of(controller).title == "The start"
    controller.go_to(2)
    assert controller.cursor is None and controller.can_move


def test_the_analyst_never_helps_against_a_bot_unasked(model):
    controller = model.begin("tictactoe", HUMAN, "random")
    controller.toggle_thinking()
    controller.session.play("b2")
    model.until(lambda: controller.can_move)
    controller.update()
    assert controller.shows_thinking and controller.analyst.position is None
    controller.go_to(1)
    controller.update()
    assert controller.analyst.position.history == ("b2",)


def test_playing_on_from_a_file_gives_the_person_the_side_to_move(model, tmp_path):
    controller = model.show(model.loader.view(read(tmp_path, STUDY)))
    controller.go_to(1)
    loaded = controller.play_on()(model.loader)
    assert (loaded.setup.players, loaded.line.labels) == (("adaptive", HUMAN), ["e4"])
    assert controller.line.labels == ["e4", "e5", "Nf3"]


def test_a_game_is_played_and_stored_where_pygame_cannot_be_imported():
    script = """
import sys
sys.modules["pygame"] = None
from tests.arena.window.test_model import Model, status_of
model = Model()
controller = model.begin("tictactoe")
for move in ("a1", "b1", "a2", "b2", "a3"):
    controller.session.play(move)
print(status_of(controller).title, next(model.store.games()).ending.reason, sep=": ")
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert output == "X wins: three in a row\n"
