"""Works the window as a person does: by mouse and key events on SDL's queue."""

import time

import pygame

from arena.window.app import App
from arena.window.model.setup import HUMAN, Setup
from arena.window.model.status import status_of
from arena.window.screens.home import Home
from arena.window.toolkit.actions import NAMED_KEYS
from arena.window.toolkit.dialogs import ProgressDialog
from games.movetree import Node

PATIENCE_SECONDS = 240
"""Only ends a test that hangs. It must outlast compiling a game from an empty cache."""
KEY_CODES = {name: code for code, name in reversed(NAMED_KEYS.items())}
MODIFIERS = {"Ctrl": pygame.KMOD_CTRL, "Shift": pygame.KMOD_SHIFT, "Alt": pygame.KMOD_ALT}


class Driver:
    def __init__(self, size=(800, 600)):
        self.app = App(size)
        pygame.event.clear()

    @property
    def screen(self):
        return self.app.screen

    @property
    def session(self):
        return self.app.screen.session

    @property
    def controller(self):
        return self.app.screen.controller

    @property
    def status(self):
        return status_of(self.controller)

    @property
    def board(self):
        self.app.draw()  # Drawing lays the board out, and a step draws only when a frame is due.
        return self.screen.view.board

    @property
    def dialog(self):
        return self.app.dialogs[-1] if self.app.dialogs else None

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, attributes))
        self.app.step()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting, with {vars(self.dialog or self)}"
            self.app.workers.wait(self.app.step())
        self.app.step()

    def settle(self):
        """Wait for whatever is loading."""
        self.until(lambda: not isinstance(self.dialog, ProgressDialog))

    def finish_jobs(self, worker):
        """Wait until a worker has done its tasks, and their results have reached the window."""
        finished = []
        worker.submit(lambda task: True, finished.append)
        self.until(lambda: finished)

    def my_turn(self):
        self.until(lambda: self.screen.view.is_movable or not self.session.is_live or self.dialog)

    def names(self):
        self.app.draw()
        return [region.name for region in self.app.ui.reachable()]

    def find(self, name):
        """Return the middle of a button. A row of a list may be named by its title alone."""
        self.app.draw()
        for region in self.app.ui.reachable():
            if name in (region.name, region.name.startswith("row") and region.name.split(": ")[1]):
                return region.rect.center
        raise AssertionError(f"no {name!r} among {self.names()}")

    def point(self, target):
        """Return the pixel for a button's name, a board's cell, or a node in the move list."""
        if isinstance(target, Node):
            return self.find(f"node {id(target)}")
        if isinstance(target, str):
            return self.find(target)
        return self.board.square(target).center

    def hover(self, point):
        self.post(pygame.MOUSEMOTION, pos=point, rel=(0, 0), buttons=(0, 0, 0))

    def down(self, point):
        self.hover(point)
        self.post(pygame.MOUSEBUTTONDOWN, pos=point, button=pygame.BUTTON_LEFT)

    def up(self, point):
        self.hover(point)
        self.post(pygame.MOUSEBUTTONUP, pos=point, button=pygame.BUTTON_LEFT)

    def click(self, *targets):
        for target in targets:
            point = self.point(target)
            self.down(point)
            self.up(point)
            self.settle()

    def drag(self, source, target):
        self.down(self.point(source))
        self.up(self.point(target))

    def right_drag(self, source, target=None):
        """Click with the right button, or drag with it."""
        kinds = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
        for kind, point in zip(kinds, [*map(self.point, (source, target or source))], strict=True):
            self.hover(point)
            self.post(kind, pos=point, button=pygame.BUTTON_RIGHT)

    def enter(self, *moves):
        """Type moves, a key at a time."""
        for move in moves:
            self.press(*move, "Enter")

    def press(self, *keys):
        for key in keys:
            *held, name = key.split("+") if key != "+" else [key]
            letter, mod = name.lower(), sum(MODIFIERS[each] for each in held)
            self.post(
                pygame.KEYDOWN, key=KEY_CODES.get(name) or ord(letter), mod=mod, unicode=letter
            )
            if len(key) == 1 and key not in KEY_CODES:
                self.post(pygame.TEXTINPUT, text=key)
            self.settle()

    def type(self, text):
        self.press("Ctrl+U")
        self.post(pygame.TEXTINPUT, text=text)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.settle()

    def move(self, *moves):
        """Make moves by clicking on the board, or on the Pass button."""
        for text in moves:
            self.my_turn()
            position = self.controller.shown
            move = position.standard_move(text)
            for cell in position.game.clicks(position, move) or ["Pass"]:
                if self.controller.shown is position:
                    self.click(cell)
            if self.controller.shown is position:
                self.click(f"choose {move}")
            played = self.controller.shown.trail()[position.ply + 1]
            assert played.last_move == move

    def start(self, game, *players, position=None, **options):
        """Start a game as the command line does. By default people play both sides."""
        self.app.begin(Setup(game, players or (HUMAN, HUMAN), **options), position)
        self.settle()
        assert not isinstance(self.screen, Home), vars(self.dialog)

    def resize(self, size):
        self.app.window.size = size
        self.app.step()
        self.app.draw()
