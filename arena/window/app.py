"""The window itself: its events, its top bar, and a loop that draws only when something changes."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pygame

import games
from arena.pictures import is_picture
from arena.window.boards import CARDS
from arena.window.model import import_engines
from arena.window.model.precompiler import precompiler
from arena.window.model.setup import Setup
from arena.window.model.store import Store
from arena.window.screens import opening
from arena.window.screens.home import LOGO, Home
from arena.window.screens.rules_dialog import show_rules
from arena.window.screens.screen import Screen
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action, key_name
from arena.window.toolkit.dialogs import Dialog, KeysDialog, Message, ProgressDialog
from arena.window.toolkit.display import open_window
from arena.window.toolkit.sound import Speaker
from arena.window.toolkit.toast import Toast, widest_gap
from arena.window.toolkit.ui import Ui
from arena.window.workers import Background, Task
from games.errors import InputError, cause
from games.plumbing import activity

if TYPE_CHECKING:
    from arena.window.model.loading import LoadedGame, Loader
    from bots.tracing import Unit
    from games.position import Position

T = TypeVar("T")

FRAME_SECONDS = 1 / 60
"""Also how often input is looked for: SDL's own wait would wake a thousand times a second."""
BAR_HEIGHT, MARGIN = 58, 18
CLOSING_SECONDS = 2.0
SWITCH_SECONDS = 0.001
"""How long a worker that runs Python, such as the compiler, may keep a frame waiting."""


class App:
    """One window. `step` does one round of its loop, and `run` does them until it is closed."""

    def __init__(self, size: tuple[int, int] | None = None) -> None:
        self.window = open_window(Home.title, size)
        self.window.set_icon(paint.sprite(LOGO, 128))
        self.ui = Ui()
        self.dialogs: list[Dialog] = []
        self.toast = Toast()
        self.is_running = True
        self.workers = Background(self.show_error)
        self.reader = self.workers.start("reader")
        self.store = Store(self.workers.start("writer"), self._warn)
        self.settings = self.store.settings
        self.speaker = Speaker()
        self.screen: Screen = Home(self)
        self._fatal_error: Exception | None = None
        self._required: Dialog | None = None
        self._begun = ""
        self._drawn_at = 0.0
        self._is_hand = False
        self._text_target: Dialog | Screen | None = None
        activity.listeners.append(self.workers.post)
        self.draw()
        self.reader.submit(lambda task: self.speaker.open())

    def run(self) -> None:
        """Run until the window is closed. If a load that was required failed, raise its error."""
        sys.setswitchinterval(SWITCH_SECONDS)
        early = self.workers.start("importer")
        early.submit(lambda task: import_engines())
        early.finish()
        precompiler.look_ahead(self._likely_games())
        try:
            while self.is_running:
                self.workers.wait(self.step())
        finally:
            has_ended = self.close()
        if self._fatal_error:
            raise self._fatal_error
        if not has_ended:
            os._exit(0)  # A compiler cannot be stopped, nor safely shut down under it.

    def step(self) -> float:
        """Handle what has happened, draw if need be, and return how long there is to wait."""
        for event in pygame.event.get():
            self._guarded(partial(self._handle, event))
        for call in self.workers.collect():
            self._guarded(call)
            self.ui.redraw()
        wait = self.screen.update()
        if wait <= 0:
            self.ui.redraw()
        if time.monotonic() >= max(self.ui.due, self._drawn_at + FRAME_SECONDS):
            self.draw()
        next_frame = max(self.ui.due, self._drawn_at + FRAME_SECONDS) - time.monotonic()
        return max(min(wait, next_frame, FRAME_SECONDS), 0)

    def close(self, patience: float = CLOSING_SECONDS) -> bool:
        """Stop the bots and finish writing. Say whether every worker has ended."""
        self.window.hide()
        for dialog in self.dialogs[:]:
            dialog.close()
        self.screen.close()
        self.store.save_settings()
        activity.listeners.remove(self.workers.post)
        precompiler.close()
        has_ended = self.workers.shut_down(patience)
        self.store.writer.thread.join()
        self.window.destroy()
        return has_ended

    def draw(self) -> None:
        ui, self._drawn_at = self.ui, time.monotonic()
        area = ui.begin(self.window.get_surface(), self.settings.theme).inset(MARGIN, 0)
        top = area.cut_top(BAR_HEIGHT)
        area.cut_bottom(MARGIN)
        width = self.screen.width(area)
        area, bar = area.centred(width, area.height), top.centred(width, 36)
        actions = self.actions()
        groups = (
            ("help", "rules", "sound", "theme"),
            ("library", "paste", "open"),
            self.screen.bar_actions,
        )
        for group in groups:
            for name in group:
                widgets.button(ui, bar.cut_right(38, 2), actions[name], "quiet", "icon")
            bar.cut_right(14)
        self.screen.draw(bar, area)
        gap = widest_gap(ui, top.centred(width, top.height))
        if self.dialogs:
            self.dialogs[-1].draw()
        self.toast.draw(ui, gap, self.screen, lambda text: self.open(Message(self, "Notice", text)))
        ui.end()
        self._set_cursor(bool(ui.hovered and ui.hovered.click and not ui.hovered.modal))
        self.window.flip()

    def actions(self) -> dict[str, Action]:
        is_dark, is_muted = self.settings.theme == "dark", self.settings.muted
        paste = partial(opening.paste, self, self.screen.setup)
        rules = partial(show_rules, self, self.screen.setup.game)
        library, theme, sound = ("Ctrl+Shift+" * self.screen.takes_words + key for key in "LTM")
        return self.screen.actions() | {
            "open": Action("Open a file", "folder-open", "Ctrl+O", partial(opening.browse, self)),
            "paste": Action("Paste a position or game", "clipboard-paste", "Ctrl+V", paste),
            "library": Action(
                "Your games", "history", library, partial(opening.show_library, self)
            ),
            "theme": Action(
                "Light or dark", "sun" if is_dark else "moon", theme, self._switch_theme
            ),
            "sound": Action("Sound", "volume-x" if is_muted else "volume-2", sound, self._mute),
            "rules": Action("Rules of the game", "book-open", "F1", rules),
            "help": Action("Keys", "circle-help", "?", self._show_keys),
        }

    def show(self, screen: Screen) -> None:
        """Replace the screen, which the caller has closed."""
        self.screen, self.ui.focus = screen, None
        self.window.title = screen.title

    def go_home(self) -> None:
        self.screen.close()  # First, so that the home screen finds the game as it was left.
        self.show(Home(self))

    def open(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)
        self.ui.focus = None
        self.ui.redraw()

    def notify(self, text: str) -> None:
        """Show a notice for a few seconds, as a toast."""
        self.toast = Toast(text)
        self.ui.redraw()

    @property
    def notice(self) -> str:
        """What the latest toast says."""
        return self.toast.text

    def _warn(self, text: str) -> None:
        self.toast = Toast(text, outlasts_screen=True)
        self.ui.redraw()

    def sound(self, name: str) -> None:
        if not self.settings.muted:
            self.speaker.play(name)

    def show_error(self, error: Exception) -> None:
        """Show an error. Anything but bad input comes with its traceback."""
        if isinstance(error, InputError | OSError):
            text = cause(error)
            if text.partition(" ")[0].isalpha():  # A word, and not the name of a file.
                text = text[0].upper() + text[1:]
            self.open(Message(self, "That did not work", text))
        else:
            log = "".join(traceback.format_exception(error))
            print(log, file=sys.stderr)
            self.open(Message(self, "Something went wrong", repr(error), log=log))

    def wait_for(self, title: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Do slow work on a worker, behind a dialog, and then pass its result to `done`."""
        dialog = ProgressDialog(self, title)

        def fail(error: Exception) -> None:
            dialog.close()
            if dialog is self._required and isinstance(error, InputError | OSError):
                self._fatal_error, self.is_running = error, False
            else:
                self.show_error(error)

        def run(task: Task) -> T:
            import_engines()
            return work()

        worker = self.workers.start("loader")
        dialog.task = worker.submit(run, lambda got: dialog.then(partial(done, got))(), fail)
        worker.finish()
        self.open(dialog)

    def require_load(self) -> None:
        """End the program, and show no message, if what is now loading proves to be bad input."""
        self._required = self.dialogs[-1] if self.dialogs else None

    def load(self, title: str, build: "Callable[[Loader], LoadedGame]") -> None:
        """Show the game that `build` sets up."""

        def work() -> Callable[[], Screen]:
            from arena.window.model.loading import Loader
            from arena.window.screens.play import Play

            return partial(Play, self, build(Loader(self.store)))

        self._switch(title, work)

    def _switch(self, title: str, load: Callable[[], Callable[[], Screen]]) -> None:
        """Load on a worker, and then make the screen and show it."""

        def work() -> Callable[[], Screen]:
            make_screen = load()
            _spare_the_collector()
            return make_screen

        def show(make_screen: Callable[[], Screen]) -> None:
            screen = make_screen()
            self.screen.close()
            self.show(screen)

        self.wait_for(title, work, show)

    def begin(self, setup: Setup, start: "Position | str | None" = None) -> None:
        """Start a new game."""
        self._begun = setup.game
        self.load("Setting up the board", lambda loader: loader.begin(setup, start))

    def open_lab(
        self,
        position: "Position",
        orientation: int | None = None,
        specs: Sequence[str] = (),
        amounts: "dict[Unit, int] | None" = None,
    ) -> None:
        """Show the search lab, over a screen that waits until it is left."""

        def work() -> Callable[[], Screen]:
            from arena.window.model.lab import Lab
            from arena.window.screens.lab.screen import LabScreen

            _spare_the_collector()
            lab = partial(Lab, self.workers, position, specs, amounts)
            return lambda: LabScreen(self, lab(), self.show, self.screen, orientation)

        self.wait_for("Opening the lab", work, lambda make_screen: self.show(make_screen()))

    def practise(self, spec: str, names: tuple[str, ...]) -> None:
        """Show puzzles: new ones of one game, and the person's mistakes in those with `names`."""

        def work() -> Callable[[], Screen]:
            from arena.window.screens.puzzles import Puzzles

            game = games.load(spec)
            precompiler.prepare_rules(game)
            return partial(Puzzles, self, game, names)

        self._switch("Setting up the board", work)

    def open_path(self, path: Path, encoding: str | None = None) -> None:
        """Open a file of games or a picture, look into a folder, or seat a bot."""
        if path.is_dir():
            opening.browse(self, path, encoding)
        elif path.suffix.lower() == ".py":
            self.screen.seat_opponent(str(path))
        elif is_picture(path) or not self.screen.take_games(path):
            opening.open_file(self, path, encoding)

    def _likely_games(self) -> list[str]:
        """List our games: the one that is wanted or selected, those played before, and the rest."""
        cards = sorted(CARDS, key=lambda card: card.title not in self.settings.setups)
        wanted = (self._begun or self.screen.setup.game).partition("(")[0]
        cards.sort(key=lambda card: wanted not in card.names)
        return [card.names[0] for card in cards]

    def _guarded(self, call: Callable[[], object]) -> None:
        try:
            call()
        except (InputError, OSError, pygame.error) as error:
            self.show_error(error)

    def _handle(self, event: pygame.Event) -> None:
        ui = self.ui
        if event.type == pygame.MOUSEMOTION:
            ui.move(self._in_pixels(event.pos))
            return
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) and ui.due <= time.monotonic():
            self.screen.update()
            self.draw()  # Input belongs to what the events before it have put on the screen.
        ui.redraw()
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self.is_running = False
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                ui.press(self._in_pixels(event.pos))
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                ui.release(self._in_pixels(event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_RIGHT:
                ui.press_right(self._in_pixels(event.pos))
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_RIGHT:
                ui.release_right(self._in_pixels(event.pos))
            case pygame.MOUSEWHEEL:
                ui.scroll(getattr(event, "precise_y", event.y))
            case pygame.WINDOWLEAVE if not ui.pressed:
                ui.move((-1, -1))
            case pygame.KEYDOWN:
                self._press_key(key_name(event))
            case pygame.TEXTINPUT if self._text_target is (top := self._on_top()):
                top.type(event.text)
            case pygame.DROPFILE:
                self.open_path(Path(event.file))
        self.store.save_settings()

    def _on_top(self) -> Dialog | Screen:
        return self.dialogs[-1] if self.dialogs else self.screen

    def _press_key(self, key: str) -> None:
        # A key's text arrives after it. It is not for a dialog that the key opens, and is for
        # nobody if the key ran an action.
        self._text_target = self._on_top()
        if not key:
            return
        if self.ui.navigate(key):
            self._text_target = None
        elif self.dialogs:
            self.dialogs[-1].key(key)
        elif not self.screen.key(key) and (run := self._bound_to(key)):
            self._text_target = None
            run()

    def _bound_to(self, key: str) -> Callable[[], object] | None:
        if shortcut := self.screen.shortcuts().get(key):
            return shortcut[1]
        key = "+" if key == "=" else key
        possible = (each for each in self.actions().values() if each.enabled)
        return next((each.run for each in possible if each.key == key), None)

    def _in_pixels(self, point: tuple[int, int]) -> tuple[float, float]:
        """Convert from the window's units, which on a HiDPI screen can be several pixels each."""
        density = self.ui.surface.width / max(self.window.size[0], 1)
        return point[0] * density, point[1] * density

    def _set_cursor(self, is_hand: bool) -> None:
        if is_hand != self._is_hand:
            self._is_hand = is_hand
            with suppress(pygame.error):  # Not every video driver has cursors.
                hand, arrow = pygame.SYSTEM_CURSOR_HAND, pygame.SYSTEM_CURSOR_ARROW
                pygame.mouse.set_cursor(hand if is_hand else arrow)

    def _show_keys(self) -> None:
        self.open(KeysDialog(self, self.actions().values(), self.screen.shortcuts()))

    def _switch_theme(self) -> None:
        self.settings.theme = "light" if self.settings.theme == "dark" else "dark"

    def _mute(self) -> None:
        self.settings.muted = not self.settings.muted


def _spare_the_collector() -> None:
    gc.collect()  # Earlier games hold their bots' tables.
    if not gc.get_freeze_count():
        gc.freeze()  # Searching all of numba's objects for cycles would stall a frame.
