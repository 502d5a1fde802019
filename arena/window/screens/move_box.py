"""The box for a move, or for plain words. It opens at the first letter that is no shortcut."""

from collections.abc import Callable

from arena.window.model.controller import Controller
from arena.window.model.conversation import Conversation
from arena.window.model.typed import begins_a_move
from arena.window.toolkit.layout import Box
from arena.window.toolkit.text_field import TextField
from arena.window.toolkit.ui import LINE_SPACING, SMALL, Ui
from arena.window.workers import current_activity
from games.errors import InputError

ADVICE = 'Type a move, say it in words, or ask "what should I do?". Esc closes this box'
MOST_LINES, REPLY_SIZE = 5, 13


class MoveBox:
    """While it `is_open` it takes every key. It stays open for as long as it has words to show."""

    def __init__(
        self,
        controller: Controller,
        play: Callable[[str], object],
        command: Callable[[str], object],
        is_flipped: Callable[[], bool],
    ) -> None:
        self._controller = controller
        self.conversation = Conversation(
            controller, self._closing(play), self._closing(command), is_flipped
        )
        self.field = TextField(hint="A move, or a question", icon="text-cursor-input")
        self.is_open = False
        self.move = ""
        """What the text means so far, if it is a move."""
        self.refusal = ""
        """Why the text that was entered cannot be acted on."""
        self._read: object = None

    @property
    def words(self) -> str:
        """What stands under the field."""
        conversation = self.conversation
        if self.refusal or conversation.is_busy:
            return self.refusal or str(current_activity() or "Thinking...")
        if self.move and self._controller.can_move:
            shown = self._controller.game.display_move(self._controller.shown, self.move)
            return f"Enter plays {shown}"
        return conversation.reply.text if conversation.reply else ADVICE

    def open(self) -> None:
        self.is_open = True

    def close(self) -> None:
        self.is_open, self.move, self.refusal = False, "", ""
        self.field.set("")
        self.conversation.clear()

    def key(self, key: str) -> bool:
        """Say whether the key is for this box, and so for no action."""
        if not self.is_open:
            return self._controller.can_move and begins_a_move(self._controller.shown, key)
        if key == "Esc" or (key in ("Enter", "Backspace") and not self.field.text):
            self.close()
        elif key == "Enter":
            self._enter()
        elif key in ("←", "→") and not self.field.text:
            return False
        else:
            self.field.key(key)
        return True

    def type(self, text: str) -> None:
        self.is_open |= text[:1].isalnum()
        if self.is_open:
            self.field.type(text)

    def update(self) -> None:
        """Read the text again, if it or the position has changed."""
        if (held := self.conversation.update()) and not self.field.text:
            self.field.set(held)
            self._enter()
        read = self.field.text, self._controller.shown
        if self.is_open and self._read != read:
            self._read, self.refusal = read, ""
            self.move = self.conversation.preview(self.field.text) if self.field.text else ""

    def draw(self, ui: Ui, box: Box) -> None:
        """Draw it in a piece that is cut off the top of `box`."""
        self.field.draw(ui, box.cut_top(42).inset(12, 4))
        words = self.words
        is_reply = self.conversation.reply and words is self.conversation.reply.text
        ink, size = (ui.theme.text, REPLY_SIZE) if is_reply else (ui.theme.muted, SMALL)
        lines = len(ui.wrap(words, box.width - 28, size, MOST_LINES))
        place = box.cut_top(lines * size * LINE_SPACING, 6).inset(14, 0)
        ui.paragraph(words, place, ui.theme.warning if self.refusal else ink, size)

    def _closing(self, act: Callable[[str], object]) -> Callable[[str], None]:
        def close_and_act(text: str) -> None:
            self.close()
            act(text)

        return close_and_act

    def _enter(self) -> None:
        self.move, self._read = "", (self.field.text, self._controller.shown)
        try:
            self.conversation.enter(self.field.text)
        except InputError as error:
            self.is_open, self.refusal = True, str(error)[:1].upper() + str(error)[1:]
            self._read = self.field.text, self._controller.shown
        else:
            self.field.set("")
