"""Modal dialogs: messages, prompts, progress and lists."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from arena.window.toolkit import widgets
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.layout import Box
from arena.window.toolkit.text_field import TextField
from arena.window.toolkit.ui import BODY, HEADING, LINE_SPACING, SMALL, Ui
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS, ScrollList
from arena.window.workers import Task, Worker, current_activity
from games.errors import InputError

PADDING, TITLE_HEIGHT, BUTTON_HEIGHT = 24, 30, 38
LOG_LINES = 9


class DialogHost(Protocol):
    """What a dialog needs of its window."""

    ui: Ui
    dialogs: list["Dialog"]
    """The open dialogs. The last is on top, and takes all input."""
    reader: Worker
    """The thread on which folders and files are listed."""

    def open(self, dialog: "Dialog") -> None: ...


class Dialog(ABC):
    """A titled panel over the screen. Of its `buttons`, the one for Enter is highlighted."""

    width: float = 480
    closes_on_outside_click = True
    field: TextField | None = None
    task: Task | None = None
    """Work that is dropped when the dialog closes."""

    def __init__(self, host: DialogHost, title: str) -> None:
        self.host, self.ui, self.title = host, host.ui, title

    @abstractmethod
    def body_height(self) -> float: ...

    @abstractmethod
    def draw_body(self, box: Box) -> None: ...

    def buttons(self) -> list[Action]:
        return []

    def close(self) -> None:
        if self.task:
            self.task.cancel()
        if self in self.host.dialogs:
            self.host.dialogs.remove(self)
        self.ui.focus = None

    def then(self, run: Callable[[], object]) -> Callable[[], None]:
        """Return a function that closes the dialog and calls `run`."""

        def close_and_run() -> None:
            self.close()
            run()

        return close_and_run

    def type(self, text: str) -> None:
        if self.field:
            self.field.type(text)

    def key(self, key: str) -> None:
        action = next((each for each in self.buttons() if each.key == key and each.enabled), None)
        if key == "Esc":
            self.close()
        elif action:
            action.run()
        elif self.field:
            self.field.key(key)

    def draw(self) -> None:
        ui, buttons = self.ui, self.buttons()
        height = 2 * PADDING + TITLE_HEIGHT + 12 + self.body_height()
        height += BUTTON_HEIGHT + 18 if buttons else 0
        ui.fill(ui.window, ui.theme.backdrop)
        ui.region(
            "outside", ui.window, self.close if self.closes_on_outside_click else None, modal=True
        )
        panel = ui.window.inset(20).centred(self.width, height)
        ui.fill(panel, ui.theme.panel, PANEL_RADIUS + 2)
        ui.outline(panel, ui.theme.line, PANEL_RADIUS + 2)
        ui.region("dialog", panel)
        inside = panel.inset(PADDING)
        top = inside.cut_top(TITLE_HEIGHT, 12)
        close = Action("Close", "x", "Esc", self.close)
        widgets.button(ui, top.cut_right(30, 8), close, "quiet", "icon")
        ui.text(self.title, top, size=HEADING, bold=True)
        row = inside.cut_bottom(BUTTON_HEIGHT, 18) if buttons else inside
        self.draw_body(inside)
        for action in reversed(buttons):
            box = row.cut_right(max(widgets.button_width(ui, action), 88), 8)
            widgets.button(ui, box, action, "primary" if action.key.endswith("Enter") else "plain")


class Message(Dialog):
    """A message box, with a button for each choice and perhaps the last lines of a log."""

    def __init__(
        self, host: DialogHost, title: str, text: str, choices: Sequence[Action] = (), log: str = ""
    ) -> None:
        super().__init__(host, title)
        self.text = text
        self._choices = choices or [Action("OK", "", "Enter", lambda: None)]
        self._log = log[-4000:].rstrip().splitlines()[-LOG_LINES:]
        self.width = 720 if self._log else 500

    def buttons(self) -> list[Action]:
        return [replace(action, run=self.then(action.run)) for action in self._choices]

    def body_height(self) -> float:
        lines = self.ui.wrap(self.text, self.width - 2 * PADDING)
        return len(lines) * BODY * LINE_SPACING + (len(self._log) * 18 + 34 if self._log else 0)

    def draw_body(self, box: Box) -> None:
        if self._log:
            log = box.cut_bottom(len(self._log) * 18 + 20, 14)
            self.ui.fill(log, self.ui.theme.raised, RADIUS)
            for line, row in zip(self._log, log.inset(12, 10).rows(len(self._log)), strict=True):
                self.ui.text(line, row, size=SMALL)
        self.ui.paragraph(self.text, box, self.ui.theme.muted)


def confirm(host: DialogHost, title: str, text: str, verb: str, run: Callable[[], object]) -> None:
    """Ask before doing something that cannot be undone."""
    choices = [Action("Cancel", "", "Esc", lambda: None), Action(verb, "", "Enter", run)]
    host.open(Message(host, title, text, choices))


class ProgressDialog(Dialog):
    """Blocks input during slow work. It is invisible at first, so that it never flashes."""

    width = 440
    closes_on_outside_click = False
    DELAY_SECONDS = 0.2
    _opened: float | None = None

    def draw(self) -> None:
        self._opened = self._opened or self.ui.now
        if self.ui.now - self._opened >= self.DELAY_SECONDS:
            super().draw()
        else:
            self.ui.region("outside", self.ui.window, modal=True)
            self.ui.redraw(self.DELAY_SECONDS)

    def body_height(self) -> float:
        return 44

    def draw_body(self, box: Box) -> None:
        work = current_activity()
        self.ui.text(str(work or "Loading..."), box.cut_top(22, 12), self.ui.theme.muted)
        widgets.progress(self.ui, box.cut_top(6), work.fraction if work else None)


class Prompt(Dialog):
    """Asks for one line of text. `check` may say what it means, or raise why it will not do."""

    width = 560

    def __init__(
        self,
        host: DialogHost,
        title: str,
        advice: str,
        text: str,
        accept: Callable[[str], object],
        check: Callable[[str], str] | None = None,
    ) -> None:
        super().__init__(host, title)
        self.field: TextField = TextField(text)
        self.field.select_all()
        self._advice, self._accept, self._check = advice, accept, check

    def buttons(self) -> list[Action]:
        accept = self.then(partial(self._accept, self.field.text.strip()))
        return [Action("OK", "", "Enter", accept, self._verdict()[0])]

    def body_height(self) -> float:
        return 120 if self._check else 92

    def draw_body(self, box: Box) -> None:
        if self._check:
            is_good, words = self._verdict()
            ink = self.ui.theme.link if is_good else self.ui.theme.warning
            self.ui.text(words, box.cut_bottom(20, 8), ink, 13)
        self.field.draw(self.ui, box.cut_bottom(40, 10))
        self.ui.paragraph(self._advice, box, self.ui.theme.muted)

    def _verdict(self) -> tuple[bool, str]:
        text = self.field.text.strip()
        try:
            return bool(text), self._check(text) if self._check and text else ""
        except InputError as error:
            return False, str(error)


class TextDialog(Dialog):
    """Edits text of many lines, which may be left empty. A stray click does not lose it."""

    width = 640
    closes_on_outside_click = False

    def __init__(
        self, host: DialogHost, title: str, text: str, accept: Callable[[str], object]
    ) -> None:
        super().__init__(host, title)
        self.field: TextField = TextField(text, is_multiline=True)
        self._accept = accept

    def buttons(self) -> list[Action]:
        save = self.then(partial(self._accept, self.field.text.strip()))
        return [Action("Cancel", "", "Esc", self.close), Action("Save", "", "Ctrl+Enter", save)]

    def body_height(self) -> float:
        return 290

    def draw_body(self, box: Box) -> None:
        self.field.draw(self.ui, box)


@dataclass(frozen=True)
class Row:
    """One line of a list. Without `run` it cannot be chosen."""

    title: str
    run: Callable[[], object] | None
    icon: str = ""
    detail: str = ""
    aside: str = ""


class ListDialog(Dialog):
    """A list to choose from, with the mouse or the arrow keys."""

    def __init__(
        self, host: DialogHost, title: str, rows: Sequence[Row] = (), row_height: float = 40
    ) -> None:
        super().__init__(host, title)
        self.rows = list(rows)
        self.empty_text = ""
        self.current = -1
        self._list_view = ScrollList("list", row_height)

    def shown(self) -> list[Row]:
        return self.rows

    def body_height(self) -> float:
        return min(len(self.rows), 12) * self._list_view.row_height

    def choose(self, row: Row) -> None:
        if row.run:
            self.then(row.run)()

    def scroll_to_top(self) -> None:
        self.current, self._list_view.offset = -1, 0

    def key(self, key: str) -> None:
        rows = self.shown()
        if step := {"↑": -1, "↓": 1, "PgUp": -8, "PgDn": 8}.get(key):
            self.current = max(min(self.current + step, len(rows) - 1), 0)
            self._list_view.reveal(self.current)
        elif key == "Enter" and 0 <= self.current < len(rows):
            self.choose(rows[self.current])
        else:
            self.current = -1
            super().key(key)

    def draw_body(self, box: Box) -> None:
        rows = self.shown()
        if not rows:
            self.ui.text(self.empty_text, box, self.ui.theme.muted, align="centre")
        for index, place in self._list_view.rows(self.ui, box, len(rows)):
            self._draw_row(index, rows[index], place)

    def _draw_row(self, index: int, row: Row, box: Box) -> None:
        ui, theme = self.ui, self.ui.theme
        hovered = ui.region(f"row {index}: {row.title}", box, partial(self.choose, row))
        if (hovered and row.run) or index == self.current:
            ui.fill(box, theme.hover if index == self.current else theme.raised, RADIUS)
        inside = box.inset(10, 0)
        if row.icon:
            ui.icon(row.icon, inside.cut_left(20, 12), theme.link if row.run else theme.warning)
        if row.aside:
            aside = inside.cut_right(min(ui.measure(row.aside, 13), inside.width / 2), 12)
            ui.text(row.aside, aside, theme.muted, 13, align="right")
        if row.detail:
            inside = inside.centred(inside.width, 38)
            ui.text(row.detail, inside.cut_bottom(18), theme.muted, SMALL)
        ui.text(row.title, inside, None if row.run else theme.muted, bold=bool(row.detail))


class SearchDialog(ListDialog):
    """A long list with a search field that filters it."""

    width = 680

    def __init__(self, host: DialogHost, title: str) -> None:
        super().__init__(host, title, row_height=52)
        self.field: TextField = TextField(hint="Type to search", icon="search")
        self.empty_text = "Reading..."
        self._searched: tuple[str, int] = ("", 0)
        self._found: list[Row] = []

    def shown(self) -> list[Row]:
        text = self.field.text.casefold()
        if text != self._searched[0]:
            self._searched, self._found = (text, 0), []
            self.scroll_to_top()
        for row in self.rows[self._searched[1] :]:
            words = f"{row.title} {row.detail} {row.aside}".casefold()
            if all(word in words for word in text.split()):
                self._found.append(row)
        self._searched = (text, len(self.rows))
        return self._found

    def body_height(self) -> float:
        return 52 + 8 * 52

    def draw_body(self, box: Box) -> None:
        self.field.draw(self.ui, box.cut_top(40, 12))
        super().draw_body(box)


def menu(
    host: DialogHost,
    title: str,
    labels: Sequence[str],
    chosen: str,
    choose: Callable[[str], object],
) -> None:
    """Offer a few named values."""
    rows = [Row(each, partial(choose, each), aside="current" * (each == chosen)) for each in labels]
    dialog = ListDialog(host, title, rows)
    dialog.width = 340
    host.open(dialog)


class KeysDialog(Dialog):
    """Lists every action of the screen with its key."""

    width = 820
    ROW_HEIGHT = 29

    def __init__(self, host: DialogHost, actions: Iterable[Action], shortcuts: Shortcuts) -> None:
        super().__init__(host, "Keys")
        self.lines = [(each.icon, each.description or each.label, each.key) for each in actions]
        described: dict[str, list[str]] = {}
        for key, (description, _) in shortcuts.items():
            described.setdefault(description, []).append(key)
        self.lines += [("keyboard", words, " ".join(keys)) for words, keys in described.items()]
        self.lines.append(("keyboard", "Go from button to button; Enter presses", "Tab"))
        self._per_column = (len(self.lines) + 1) // 2

    def key(self, key: str) -> None:
        super().key("Esc" if key in ("?", "Enter") else key)

    def body_height(self) -> float:
        return self._per_column * self.ROW_HEIGHT

    def draw_body(self, box: Box) -> None:
        places = [row for column in box.columns(2, 40) for row in column.rows(self._per_column)]
        for (icon, words, key), row in zip(self.lines, places, strict=False):
            widgets.key_cap(self.ui, row, key)
            self.ui.icon(icon, row.cut_left(18, 10), self.ui.theme.muted, 16)
            self.ui.text(words, row, size=13.5)
