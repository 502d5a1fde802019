"""The box in which a move is typed. It opens at the first letter or digit that is no shortcut."""

from collections.abc import Callable

from arena.window.model.controller import Controller
from arena.window.model.typed import begins_a_move, read_move
from arena.window.toolkit.layout import Box
from arena.window.toolkit.text_field import TextField
from arena.window.toolkit.ui import LINE_SPACING, SMALL, Ui
from games.errors import InputError

ADVICE = "Enter plays it, and Esc closes this box"
MOST_LINES = 3


class MoveBox:
    """While it `is_open` it takes every key. `play` gets the move when Enter is pressed."""

    def __init__(self, controller: Controller, play: Callable[[str], object]) -> None:
        self._controller, self._play = controller, play
        self.field = TextField(hint="Your move", icon="text-cursor-input")
        self.is_open = False
        self.move = ""
        """What the text means so far, if it is a move."""
        self.refusal = ""
        """Why the text that was entered is no move."""
        self._read: object = None

    def open(self) -> None:
        self.is_open = self._controller.can_move or self._controller.can_premove

    def close(self) -> None:
        self.is_open, self.move, self.refusal = False, "", ""
        self.field.set("")

    def key(self, key: str) -> bool:
        """Say whether the key is for this box, and so for no action."""
        if not self.is_open:
            return self._controller.can_move and begins_a_move(self._controller.shown, key)
        if key == "Esc" or (key in ("Enter", "Backspace") and not self.field.text):
            self.close()
        elif key == "Enter":
            self._enter()
        else:
            self.field.key(key)
        return True

    def type(self, text: str) -> None:
        if not self.is_open and text[:1].isalnum():
            self.open()
        if self.is_open:
            self.field.type(text)

    def update(self) -> None:
        """Read the text again, if it or the position has changed."""
        if self.is_open and self._read != (read := (self.field.text, self._controller.shown)):
            self._read, self.refusal = read, ""
            try:
                self.move = self._meaning()
            except InputError:
                self.move = ""

    def draw(self, ui: Ui, box: Box) -> None:
        """Draw it in a piece that is cut off the top of `box`."""
        self.field.draw(ui, box.cut_top(42).inset(12, 4))
        words = self.refusal or ADVICE
        lines = len(ui.wrap(words, box.width - 28, SMALL, MOST_LINES))
        place = box.cut_top(lines * SMALL * LINE_SPACING, 4).inset(14, 0)
        ui.paragraph(words, place, ui.theme.warning if self.refusal else ui.theme.muted, SMALL)

    def _meaning(self) -> str:
        controller = self._controller
        return read_move(controller.shown, self.field.text, is_premove=controller.can_premove)

    def _enter(self) -> None:
        try:
            move = self._meaning()
        except InputError as error:
            self.refusal = str(error)[:1].upper() + str(error)[1:]
        else:
            self.close()
            self._play(move)
