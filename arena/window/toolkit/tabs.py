"""A dialog with a list of pages down its left side."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from arena.window.toolkit.dialogs import Dialog, DialogHost
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import WHITE
from arena.window.toolkit.widgets import RADIUS, ScrollList

LIST_WIDTH, ROW_HEIGHT = 180, 36


class TabbedDialog(Dialog):
    """Each tab has a title, and perhaps a short figure at its right. The arrow keys turn them."""

    width = 860

    def __init__(self, host: DialogHost, title: str, tabs: Sequence[tuple[str, str]]) -> None:
        super().__init__(host, title)
        self.tabs, self.current = tabs, 0
        self._list_view = ScrollList("tabs", ROW_HEIGHT)

    @abstractmethod
    def draw_page(self, box: Box) -> None: ...

    def turn_to(self, index: int) -> None:
        self.current = min(max(index, 0), len(self.tabs) - 1)
        self._list_view.reveal(self.current)

    def key(self, key: str) -> None:
        if step := {"↑": -1, "←": -1, "↓": 1, "→": 1}.get(key):
            self.turn_to(self.current + step)
        else:
            super().key("Esc" if key == "Enter" else key)

    def draw_body(self, box: Box) -> None:
        ui, theme = self.ui, self.ui.theme
        for index, row in self._list_view.rows(ui, box.cut_left(LIST_WIDTH, 24), len(self.tabs)):
            (title, aside), is_current = self.tabs[index], index == self.current
            if ui.region(title, row, partial(self.turn_to, index)) or is_current:
                ui.fill(row.inset(0, 1), theme.accent if is_current else theme.raised, RADIUS)
            inside = row.inset(12, 0)
            if aside:
                ink = WHITE if is_current else theme.muted
                ui.text(aside, inside.cut_right(30), ink, align="right")
            ui.text(title, inside, WHITE if is_current else None, bold=is_current)
        self.draw_page(box)
