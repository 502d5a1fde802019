"""A notice that shows for a few seconds, in the part of the top bar that has no button."""

import time
from collections.abc import Callable
from itertools import pairwise

from arena.window.toolkit.layout import Box
from arena.window.toolkit.ui import SMALL, Ui

WIDEST, PADDING, ROW_HEIGHT, MOST_ROWS = 620, 14, 15, 3
LEAST_SECONDS, LETTERS_PER_SECOND = 2, 20


class Toast:
    """It goes with the screen on which it first showed, unless it `outlasts_screen`."""

    def __init__(self, text: str = "", *, outlasts_screen: bool = False) -> None:
        self.text, self._outlasts_screen = text, outlasts_screen
        self._until = time.monotonic() + LEAST_SECONDS + len(text) / LETTERS_PER_SECOND
        self._screen: object = None

    def draw(self, ui: Ui, room: Box, screen: object, show_whole: Callable[[str], object]) -> None:
        """Draw it at the right of `room`. A click dismisses it, or shows what did not fit."""
        self._screen = self._screen or screen
        if screen is not self._screen and not self._outlasts_screen:
            self.text = ""
        if not self.text or ui.now >= self._until:
            return
        ui.redraw(self._until - ui.now)
        widest = min(room.width, WIDEST) - 2 * PADDING
        lines = ui.wrap(self.text, widest, SMALL, MOST_ROWS + 1)
        is_cut = len(lines) > MOST_ROWS
        if is_cut:
            lines = (*lines[: MOST_ROWS - 1], "Click to read it all")

        def click() -> None:
            self._until = 0
            if is_cut:
                show_whole(self.text)

        width = min(max((ui.measure(line, SMALL) for line in lines), default=0), widest)
        height = max(len(lines) * ROW_HEIGHT + 8, 32)
        box = room.centred(room.width, height).cut_right(width + 2 * PADDING + 2)
        ui.region("toast", box, click)
        ui.fill(box, ui.theme.text, 10)
        rows = box.inset(PADDING, 0).centred(width + 2, len(lines) * ROW_HEIGHT).rows(len(lines))
        for line, row in zip(lines, rows, strict=True):
            ui.text(line, row, ui.theme.page, SMALL, align="centre")


def widest_gap(ui: Ui, bar: Box) -> Box:
    """Return the widest stretch of a bar in which nothing takes input."""
    rect = ui.rect(bar)
    taken = sorted(
        (each.rect.left, each.rect.right) for each in ui.regions if rect.contains(each.rect)
    )
    edges = [(rect.left, rect.left), *taken, (rect.right, rect.right)]
    gaps = ((before[1], after[0]) for before, after in pairwise(edges))
    left, right = max(gaps, key=lambda gap: gap[1] - gap[0])
    return Box(left / ui.scale, bar.y, (right - left) / ui.scale, bar.height).inset(8, 0)
