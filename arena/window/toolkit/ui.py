"""Immediate-mode drawing and input.

A screen draws itself afresh for each frame, and as it draws it names the regions that respond to
the pointer. Events go to the regions of the last frame, so clicks land on what was seen.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Protocol

from pygame import Rect, Surface

from arena.window.toolkit import fonts, paint
from arena.window.toolkit.layout import Box, scale_for
from arena.window.toolkit.paint import Point
from arena.window.toolkit.placement import free_place
from arena.window.toolkit.theme import THEMES, Colour

BODY, SMALL, HEADING = 14, 12.5, 18
LINE_SPACING = 1.4
TIP_DELAY_SECONDS, DOUBLE_CLICK_SECONDS = 0.45, 0.4
WIDEST_TIP, TIP_ROW_HEIGHT = 340, 16

Align = Literal["left", "centre", "right"]


class PointerHandler(Protocol):
    """A widget that takes the pointer's raw events, in pixels."""

    def press(self, point: Point) -> None: ...
    def move(self, point: Point) -> None: ...
    def release(self, point: Point) -> None: ...


@dataclass
class Region:
    """A rectangle that takes input. One that is `modal` blocks all that were drawn before it."""

    name: str
    rect: Rect
    click: Callable[[], object] | None = None
    scroll: Callable[[float], None] | None = None
    drag: Callable[[Point], None] | None = None
    """Called with the pointer's place, in points, while the button is held."""
    handler: PointerHandler | None = None
    tip: str = ""
    modal: bool = False
    right_drag: Callable[[Point, Point], object] | None = None
    """Called with the pixels at which the right button went down and came up."""


class Ui:
    """The frame being drawn, and the state of the pointer and the keyboard's focus."""

    def __init__(self) -> None:
        self.surface = Surface((1, 1))
        self.theme = THEMES["dark"]
        self.scale = 1.0
        self.now = time.monotonic()
        self.regions: list[Region] = []
        self.pointer: Point = (-1, -1)
        self.hovered: Region | None = None
        self.pressed: Region | None = None
        self.right_pressed: tuple[Region, Point] | None = None
        """While the right button is held: where it went down."""
        self.focus: str | None = None
        self.due = 0.0
        """When the next frame is needed. Nothing is drawn until then."""
        self._hovered_since = 0.0
        self._legible: list[Rect] = []
        """Where the frame has text, above any modal region."""

    def redraw(self, after: float = 0) -> None:
        """Ask for a frame within `after` seconds."""
        self.due = min(self.due, time.monotonic() + after)

    def begin(self, surface: Surface, theme: str) -> Box:
        """Start a frame, and return the whole window."""
        self.surface, self.theme, self.scale = surface, THEMES[theme], scale_for(*surface.size)
        self.now, self.due, self.regions = time.monotonic(), math.inf, []
        self._legible = []
        surface.fill(self.theme.page)
        return self.window

    def end(self) -> None:
        """Finish a frame with the focus ring and any tooltip."""
        if focused := self._focused():
            ring = focused.rect.inflate(self.px(4), self.px(4))
            paint.outline(self.surface, ring, self.theme.link, self.px(9), self.px(2))
        self._find_hovered()
        if self.hovered and self.hovered.tip and not self.pressed:
            wait = self._hovered_since + TIP_DELAY_SECONDS - self.now
            if wait <= 0:
                self._draw_tip(self.hovered)
            else:
                self.redraw(wait)

    @property
    def window(self) -> Box:
        return Box(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def px(self, points: float) -> int:
        """Convert a length to whole pixels."""
        return max(round(points * self.scale), 1)

    def rect(self, box: Box) -> Rect:
        """Convert a box to whole pixels, so that edges are sharp and neighbours meet."""
        left, top = round(box.x * self.scale), round(box.y * self.scale)
        right, bottom = round(box.right * self.scale), round(box.bottom * self.scale)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def box(self, rect: Rect) -> Box:
        return Box(*(length / self.scale for length in rect))

    def fill(self, box: Box, colour: Colour, radius: float = 0) -> None:
        paint.rounded(self.surface, self.rect(box), colour, round(radius * self.scale))

    def outline(self, box: Box, colour: Colour, radius: float, width: float = 1) -> None:
        paint.outline(self.surface, self.rect(box), colour, self.px(radius), self.px(width))

    def rule(self, box: Box) -> None:
        """Draw a hairline along the top of a box."""
        rect = self.rect(box)
        paint.fill(self.surface, Rect(rect.topleft, (rect.width, self.px(1))), self.theme.line)

    def icon(self, name: str, box: Box, colour: Colour, size: float = 18) -> None:
        self.image(fonts.icon(name, self.px(size), colour), box)

    def image(self, image: Surface, box: Box) -> None:
        x, y = box.centre
        paint.blit_centred(self.surface, image, (x * self.scale, y * self.scale))

    def measure(self, line: str, size: float = BODY, bold: bool = False) -> float:
        return (fonts.width(line, self.px(size), bold) + 1) / self.scale

    def text(
        self,
        line: str,
        box: Box,
        colour: Colour | None = None,
        size: float = BODY,
        *,
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        """Draw one line in the middle of a box's height, shortened if it must be."""
        if not line:
            return
        rect, pixels = self.rect(box), self.px(size)
        line = fonts.shortened(line, pixels, bold, rect.width)
        image = fonts.text(line, pixels, colour or self.theme.text, bold)
        slack = rect.width - image.width
        indent = {"left": 0, "centre": slack // 2, "right": slack}[align]
        corner = (rect.left + indent, rect.top + (rect.height - image.height) // 2)
        self._legible.append(self.surface.blit(image, corner))

    def wrap(self, text: str, width: float, size: float = BODY, most: int = 12) -> tuple[str, ...]:
        return fonts.wrapped(text, self.px(size), self.px(width) - 1, most)

    def paragraph(
        self, text: str, box: Box, colour: Colour, size: float = BODY, align: Align = "left"
    ) -> None:
        """Draw as many lines as fit, from the top of a box."""
        room, step = box.inset(0), size * LINE_SPACING
        for line in self.wrap(text, box.width, size, max(int(box.height / step + 0.1), 1)):
            self.text(line, room.cut_top(step), colour, size, align=align)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Keep drawing, and regions, inside a box."""
        before = self.surface.get_clip()
        self.surface.set_clip(self.rect(box).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def region(
        self,
        name: str,
        box: Box,
        click: Callable[[], object] | None = None,
        *,
        scroll: Callable[[float], None] | None = None,
        drag: Callable[[Point], None] | None = None,
        handler: PointerHandler | None = None,
        tip: str = "",
        modal: bool = False,
        right_drag: Callable[[Point, Point], object] | None = None,
    ) -> bool:
        """Make a box take input, and say whether the pointer is over it."""
        rect = self.rect(box).clip(self.surface.get_clip())
        self.regions.append(
            Region(name, rect, click, scroll, drag, handler, tip, modal, right_drag)
        )
        if modal:
            self._legible = []
        return self.hovered is not None and self.hovered.name == name

    def move(self, point: Point) -> None:
        left = self.hovered
        self.pointer = point
        self._find_hovered()
        for region in (self.pressed,) if self.pressed else (left, self.hovered):
            if region and region.handler:
                region.handler.move(point)
        if self.right_pressed:
            self.redraw()
        self._drag()

    def press(self, point: Point) -> None:
        self.pressed = self.focus = None
        self.move(point)
        self.pressed = self.hovered
        self._hovered_since = math.inf
        if self.pressed and self.pressed.handler:
            self.pressed.handler.press(point)
        self._drag()

    def release(self, point: Point) -> None:
        self.move(point)
        pressed, self.pressed = self.pressed, None
        if pressed and pressed.handler:
            pressed.handler.release(point)
        elif pressed and self.hovered and self.hovered.name == pressed.name and self.hovered.click:
            self.hovered.click()

    def press_right(self, point: Point) -> None:
        self.move(point)
        self.right_pressed = (self.hovered, point) if self.hovered else None

    def release_right(self, point: Point) -> None:
        self.move(point)
        (region, start), self.right_pressed = self.right_pressed or (None, point), None
        if (
            region
            and region.right_drag
            and any(each.name == region.name for each in self.reachable())
        ):
            region.right_drag(start, point)

    def scroll(self, steps: float) -> None:
        for region in self.reachable():
            if region.scroll and region.rect.collidepoint(self.pointer):
                region.scroll(steps)
                return

    def navigate(self, key: str) -> bool:
        """Move the focus with Tab, or press what has it. Say whether the key was used."""
        if key in ("Tab", "Shift+Tab"):
            names = [each.name for each in self.reachable() if each.click and not each.modal]
            names = names[::-1] if key == "Tab" else names
            following = names.index(self.focus) + 1 if self.focus in names else 0
            self.focus = names[following % len(names)] if names else None
            return True
        focused = self._focused()
        if key in ("Enter", "Space") and focused and focused.click:
            focused.click()
            return True
        return False

    def reachable(self) -> Iterator[Region]:
        """List the regions that input can reach, topmost first."""
        for region in reversed(self.regions):
            yield region
            if region.modal:
                return

    def _drag(self) -> None:
        if self.pressed and self.pressed.drag:
            self.pressed.drag((self.pointer[0] / self.scale, self.pointer[1] / self.scale))
            self.redraw()

    def _focused(self) -> Region | None:
        return next((each for each in self.reachable() if each.name == self.focus), None)

    def _find_hovered(self) -> None:
        under = (each for each in self.reachable() if each.rect.collidepoint(self.pointer))
        before, self.hovered = self.hovered, next(under, None)
        if (before and before.name) != (self.hovered and self.hovered.name):
            self._hovered_since = time.monotonic()
            self.redraw()

    def _draw_tip(self, region: Region) -> None:
        lines = self.wrap(region.tip, WIDEST_TIP, SMALL) or ("",)
        width = min(max(self.measure(line, SMALL) for line in lines), WIDEST_TIP) + 18
        size = (self.px(width), self.px(len(lines) * TIP_ROW_HEIGHT + 6))
        widgets = (each for each in self.reachable() if each.click or each.handler or each.drag)
        needed = [*self._legible, *(each.rect for each in widgets if not each.modal)]
        about, window, *obstacles = [
            (each.x, each.y, each.width, each.height)
            for each in (region.rect, self.surface.get_rect().inflate(-2, -2), *needed)
        ]
        tip = self.box(free_place(size, about, window, tuple(obstacles), self.scale))
        self.fill(tip, self.theme.text, 6)
        for line, row in zip(lines, tip.inset(8, 3).rows(len(lines)), strict=True):
            self.text(line, row, self.theme.page, SMALL, align="centre")
