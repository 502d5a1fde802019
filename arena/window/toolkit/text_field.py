"""The widget in which text is typed: one line that scrolls sideways, or many that wrap."""

import math
import time
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache

import pygame

from arena.window.toolkit import fonts
from arena.window.toolkit.editor import Editor
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import fade
from arena.window.toolkit.ui import BODY, DOUBLE_CLICK_SECONDS, LINE_SPACING, Ui
from arena.window.toolkit.widgets import RADIUS, ScrollList

ROW_HEIGHT = BODY * LINE_SPACING

Span = tuple[int, int]
"""Where a row starts and ends in the text."""


class TextField(Editor):
    """Its owner, a dialog or a screen, passes on keys and typed text while it has the focus."""

    def __init__(
        self, text: str = "", hint: str = "", icon: str = "", *, is_multiline: bool = False
    ) -> None:
        super().__init__(text, is_multiline=is_multiline)
        self.hint, self.icon = hint, icon
        self._list_view = ScrollList("text", ROW_HEIGHT)
        self._inside, self._scale, self._size = Box(0, 0, math.inf, ROW_HEIGHT), 1.0, round(BODY)
        self._first = 0
        """In a field of one line, the first character in view."""
        self._revealed: tuple[str, int] | None = None
        self._column = (-1, 0.0)
        """A caret that went up or down, and how far along its row it first was."""
        self._clicks, self._clicked_at, self._is_held = 0, 0.0, False
        self._on_click: Callable[[], object] | None = None

    def destination(self, key: str) -> int | None:
        steps = {"↑": -1, "↓": 1, "Home": 0, "End": 0}
        page = max(int(self._inside.height / ROW_HEIGHT) - 1, 1)
        step = (steps | {"PgUp": -page, "PgDn": page}).get(key)
        if step is None or not self.is_multiline:
            return super().destination(key)
        rows = self._rows()
        row = self._row_of_caret(rows)
        if not step:
            return rows[row][key == "End"]
        caret, along = self._column
        along = along if caret == self.caret else self._width(rows[row][0], self.caret)
        self._column = (self._place(rows, row + step, along), along)
        return self._column[0]

    def draw(
        self,
        ui: Ui,
        box: Box,
        *,
        has_focus: bool = True,
        on_click: Callable[[], object] | None = None,
    ) -> None:
        """Draw it. An owner that does not always give it the focus does so in `on_click`."""
        ui.fill(box, ui.theme.raised, RADIUS)
        if has_focus:
            ui.outline(box, ui.theme.accent, RADIUS, 1.5)
        inside = box.inset(12, 8 if self.is_multiline else (box.height - ROW_HEIGHT) / 2)
        if self.icon:
            ui.icon(self.icon, inside.cut_left(16, 8), ui.theme.muted, 16)
        self._inside, self._scale, self._size = inside, ui.scale, ui.px(BODY)
        self._on_click = on_click
        ui.region(self.hint or "text field", box, handler=self)
        if not self.text:
            clear_of_caret = inside.inset(4, 0).cut_top(ROW_HEIGHT)
            ui.text(self.hint, clear_of_caret, ui.theme.muted)
        if self.is_multiline:
            self._draw_rows(ui, has_focus)
        else:
            self._scroll_to_caret()
            with ui.clipped(inside.inset(-1, 0)):
                self._draw_row(ui, self._rows()[0], inside, has_focus)

    def press(self, point: Point) -> None:
        """A click places the caret, a second selects a word, and a third everything."""
        place, now = self._place_under(point), time.monotonic()
        start, end = self.selection
        is_repeat = now - self._clicked_at < DOUBLE_CLICK_SECONDS and start <= place <= end
        self._clicks, self._clicked_at = self._clicks + 1 if is_repeat else 1, now
        self._is_held = self._clicks == 1
        if self._clicks == 1:
            self.select(self.anchor if pygame.key.get_mods() & pygame.KMOD_SHIFT else place, place)
        elif self._clicks == 2:
            self.select_word(place)
        else:
            self.select_all()
        if self._on_click:
            self._on_click()

    def move(self, point: Point) -> None:
        if self._is_held:
            self.select(self.anchor, self._place_under(point))

    def release(self, point: Point) -> None:
        self._is_held = False

    def _draw_rows(self, ui: Ui, has_focus: bool) -> None:
        rows = self._rows()
        if self._revealed != (self.text, self.caret):
            self._revealed = (self.text, self.caret)
            self._list_view.reveal(self._row_of_caret(rows))
        for index, place in self._list_view.rows(ui, self._inside, len(rows), takes_clicks=self):
            self._draw_row(ui, rows[index], place, has_focus)

    def _draw_row(self, ui: Ui, row: Span, box: Box, has_focus: bool) -> None:
        (start, end), (low, high) = row, self.selection
        if has_focus and low < high and low <= end and high > start:
            left, right = self._width(start, max(low, start)), self._width(start, min(high, end))
            width = right - left + (4 if high > end else 0)
            ui.fill(Box(box.x + left, box.y, width, box.height), fade(ui.theme.accent, 0.4))
        ui.text(self.text[start:end], Box(box.x, box.y, self._width(start, end) + 4, box.height))
        if has_focus and start <= self.caret <= end:
            x = box.x + self._width(start, self.caret)
            ui.fill(Box(x, box.y + 1, 1.5, box.height - 2), ui.theme.link)
        if self._is_held:
            ui.redraw(1 / 30)

    def _scroll_to_caret(self) -> None:
        def first_that_shows(last: int) -> int:
            firsts = range(max(last - fonts.LONGEST_LINE + 1, 0), last + 1)
            room = self._inside.width - 2
            too_early = bisect_right(firsts, False, key=lambda at: self._width(at, last) <= room)
            return firsts[min(too_early, len(firsts) - 1)]

        latest = min(self.caret, first_that_shows(len(self.text)))
        self._first = max(min(self._first, latest), first_that_shows(self.caret))

    def _rows(self) -> tuple[Span, ...]:
        if not self.is_multiline:
            return ((self._first, min(self._first + fonts.LONGEST_LINE, len(self.text))),)
        return _wrap(self.text, self._size, (self._inside.width - 2) * self._scale)

    def _row_of_caret(self, rows: tuple[Span, ...]) -> int:
        return bisect_right(rows, self.caret, key=lambda row: row[0]) - 1

    def _width(self, start: int, end: int) -> float:
        return fonts.width(self.text[start:end], self._size) / self._scale

    def _place(self, rows: tuple[Span, ...], row: int, along: float) -> int:
        """Return the gap between characters that is nearest to a point in a row."""
        if not 0 <= row < len(rows):
            return 0 if row < 0 else len(self.text)
        start, end = rows[row]

        def middle(at: int) -> float:
            return (self._width(start, at) + self._width(start, at + 1)) / 2

        return start + bisect_right(range(start, end), along, key=middle)

    def _place_under(self, point: Point) -> int:
        along, down = point[0] / self._scale - self._inside.x, point[1] / self._scale
        if not self.is_multiline:
            is_before = along < 0 and self._is_held
            return max(self._first - 1, 0) if is_before else self._place(self._rows(), 0, along)
        row = (down - self._inside.y + self._list_view.offset) // ROW_HEIGHT
        return self._place(self._rows(), max(int(row), 0), along)


@lru_cache(4)
def _wrap(text: str, size: int, room: float) -> tuple[Span, ...]:
    """Break text into rows of `room` pixels. The space or line break that ends one is in none."""
    rows, offset = [], 0
    for paragraph in text.split("\n"):
        rows += [(offset + start, offset + end) for start, end in _break(paragraph, size, room)]
        offset += len(paragraph) + 1
    return tuple(rows)


@lru_cache(512)
def _break(paragraph: str, size: int, room: float) -> tuple[Span, ...]:
    rows: list[Span] = []
    start = 0
    while True:
        rest = paragraph[start : start + fonts.LONGEST_LINE]
        fits = max(fonts.fitting(rest, size, room), 1)
        if start + fits >= len(paragraph):
            return (*rows, (start, len(paragraph)))
        space = rest.rfind(" ", 1, fits + 1)
        rows.append((start, start + (fits if space < 0 else space)))
        start = rows[-1][1] + (space >= 0)
