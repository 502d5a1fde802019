"""A scrolling list whose items differ in height, and are measured only when they come into view."""

from collections.abc import Callable, Iterator

from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.ui import Ui

WHEEL_POINTS = 56
LEAST_THUMB = 24
MEASURED_WHOLE = 60
"""A list of more items than this has a scroll bar that counts items, and not their heights."""


class LazyList:
    """Its place is an item and a distance into it, so a frame's cost is that of what it shows."""

    def __init__(self, name: str, height_of: Callable[[int], float]) -> None:
        self.name, self._height_of = name, height_of
        self._top, self._offset = 0, 0.0

    def reveal(self, index: int, start: float, end: float, room: float) -> None:
        """Scroll as little as will show the part of an item from `start` to `end` points down it.

        If the part is higher than the `room`, its start is shown.
        """
        above = -self._offset
        for each in range(self._top, index):
            above += self._height_of(each)
            if above > room:
                break
        if index < self._top or above + start < 0:
            self._top, self._offset = index, start
        elif above + end > room:
            self._top, self._offset = index, min(end - room, start)

    def items(self, ui: Ui, box: Box, count: int) -> Iterator[tuple[int, Box]]:
        """Yield each visible item's index and box, with drawing clipped to the list."""
        ui.region(self.name, box, scroll=self._scroll)
        if not count or box.height <= 0:
            return
        self._settle(box.height, count)
        index, y = self._top, box.y - self._offset
        with ui.clipped(box):
            while index < count and y < box.bottom:
                height = self._height_of(index)
                yield index, Box(box.x, y, box.width, height)
                index, y = index + 1, y + height
        if self._top or self._offset or index < count or y > box.bottom + 0.5:
            self._draw_bar(ui, box, count, index - self._top)

    def _settle(self, room: float, count: int) -> None:
        """Bring the offset within the top item, and leave no gap after the last."""
        self._top = min(self._top, count - 1)
        while self._top < count - 1 and self._offset >= self._height_of(self._top):
            self._offset -= self._height_of(self._top)
            self._top += 1
        filled, index = -self._offset, self._top
        while index < count and filled < room:
            filled, index = filled + self._height_of(index), index + 1
        self._offset -= max(room - filled, 0)
        while self._offset < 0 and self._top:
            self._top -= 1
            self._offset += self._height_of(self._top)
        self._offset = max(self._offset, 0)

    def _scroll(self, steps: float) -> None:
        self._offset -= steps * WHEEL_POINTS

    def _draw_bar(self, ui: Ui, box: Box, count: int, in_view: int) -> None:
        is_measured = count <= MEASURED_WHOLE
        if is_measured:
            heights = [*map(self._height_of, range(count))]
            passed, whole, shown = (
                sum(heights[: self._top]) + self._offset,
                sum(heights),
                box.height,
            )
        else:
            passed, whole, shown = self._top, count, in_view
        hidden = max(whole - shown, 1)
        length = min(max(box.height * shown / whole, LEAST_THUMB), box.height - 1)
        travel = box.height - length

        def drag(point: Point) -> None:
            share = min(max((point[1] - box.y - length / 2) / travel, 0), 1)
            place = (0, share * hidden) if is_measured else (round(share * (count - 1)), 0.0)
            self._top, self._offset = place

        hovered = ui.region(f"{self.name} bar", Box(box.right, box.y, 10, box.height), drag=drag)
        thumb = Box(box.right + 3, box.y + travel * min(passed / hidden, 1), 4, length)
        ui.fill(thumb, ui.theme.muted if hovered else ui.theme.faint, 2)
