"""Buttons, switches and scrolling."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from arena.window.toolkit import paint
from arena.window.toolkit.actions import Action
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import WHITE, mix
from arena.window.toolkit.ui import SMALL, PointerHandler, Ui

RADIUS = 8
PANEL_RADIUS = 12

Style = Literal["plain", "primary", "quiet"]
Shape = Literal["row", "icon", "stacked"]


def button(
    ui: Ui, box: Box, action: Action, style: Style = "plain", shape: Shape = "row", name: str = ""
) -> None:
    """Draw an action's button: its icon beside its label, alone, or above it."""
    theme = ui.theme
    tip = action.tip if action.key or shape == "icon" else ""
    click = action.run if action.enabled else None
    hovered = ui.region(name or action.label, box, click, tip=tip) and action.enabled
    ink = theme.text if action.enabled else theme.faint
    if style == "primary" and action.enabled:
        ink = WHITE
        ui.fill(box, mix(theme.accent, WHITE, 0.12) if hovered else theme.accent, RADIUS)
    elif style != "quiet" or hovered:
        ui.fill(box, theme.hover if hovered else theme.raised, RADIUS)
    elif action.enabled:
        ink = theme.muted
    if shape == "icon":
        ui.icon(action.icon, box, ink)
    elif shape == "stacked":
        inside = box.centred(box.width, 38)
        ui.icon(action.icon, inside.cut_top(20, 2), ink)
        ui.text(action.label, inside, ink, 11.5, align="centre")
    else:
        inside = box.centred(button_width(ui, action) - 28, box.height)
        if action.icon:
            ui.icon(action.icon, inside.cut_left(18, 7), ink, 17)
        ui.text(action.label, inside, ink, bold=True)


def button_width(ui: Ui, action: Action) -> float:
    return ui.measure(action.label, bold=True) + (25 if action.icon else 0) + 29


def segments(
    ui: Ui,
    name: str,
    box: Box,
    labels: Sequence[str],
    chosen: int,
    choose: Callable[[int], None],
    notes: Sequence[str] = (),
) -> None:
    """Draw a row of choices, of which one is on. Each may have a note under its label."""
    ui.fill(box, ui.theme.raised, RADIUS)
    for index, part in enumerate(box.inset(3).columns(len(labels), 2)):
        hovered = ui.region(f"{name}: {labels[index]}", part, partial(choose, index))
        if index == chosen or hovered:
            ui.fill(part, ui.theme.accent if index == chosen else ui.theme.hover, RADIUS - 2)
        ink = WHITE if index == chosen else ui.theme.text
        if any(notes):
            part = part.centred(part.width, 34)
            muted = WHITE if index == chosen else ui.theme.muted
            ui.text(notes[index], part.cut_bottom(16), muted, SMALL, align="centre")
        ui.text(labels[index], part, ink, 13, bold=index == chosen, align="centre")


def stepper(
    ui: Ui, name: str, box: Box, labels: Sequence[str], chosen: int, choose: Callable[[int], None]
) -> None:
    """Draw one of many ordered choices between a minus and a plus."""
    ui.fill(box, ui.theme.raised, RADIUS)
    inside = box.inset(3)
    ends = ((inside.cut_left(32), -1, "minus", "Less"), (inside.cut_right(32), 1, "plus", "More"))
    for part, step, icon, word in ends:
        possible = 0 <= chosen + step < len(labels)
        action = Action(word, icon, "", partial(choose, chosen + step), possible)
        button(ui, part, action, "quiet", "icon", f"{name}: {word}")
    ui.text(labels[chosen], inside, bold=True, align="centre")


def slider(ui: Ui, name: str, box: Box, share: float | None, move: Callable[[float], None]) -> None:
    """Draw a track across a box, with a knob a share of the way along it if one is given."""

    def drag(point: Point) -> None:
        move(min(max((point[0] - box.x) / box.width, 0), 1))

    ui.region(name, box.inset(-12, 0), drag=drag)
    track = box.centred(box.width, 6)
    ui.fill(track, ui.theme.hover, 3)
    if share is not None:
        ui.fill(Box(track.x, track.y, share * track.width, track.height), ui.theme.accent, 3)
    knob = Box(track.x + (share or 0) * track.width, track.y + track.height / 2, 0, 0)
    ui.image(paint.disc(ui.theme.faint if share is None else ui.theme.link, ui.px(18)), knob)


def switch(ui: Ui, box: Box, is_on: bool) -> None:
    track = box.centred(32, 18)
    ui.fill(track, ui.theme.accent if is_on else ui.theme.faint, 9)
    knob = track.cut_right(18) if is_on else track.cut_left(18)
    ui.image(paint.disc(WHITE, ui.rect(track).height - 2 * ui.px(2)), knob)


def key_cap(ui: Ui, box: Box, key: str) -> None:
    """Draw a key at the right of a box."""
    cap = box.centred(box.width, 22).cut_right(max(ui.measure(key, SMALL, True) + 14, 24))
    ui.fill(cap, ui.theme.raised, 5)
    ui.outline(cap, ui.theme.hover, 5)
    ui.text(key, cap, size=SMALL, bold=True, align="centre")


def progress(ui: Ui, box: Box, fraction: float | None) -> None:
    """Draw a progress bar, which sweeps to and fro while the fraction is unknown."""
    ui.fill(box, ui.theme.hover, box.height)
    if fraction is None:
        start = 0.7 * (1 - math.cos(ui.now * 2.6)) / 2
        bar = Box(box.x + box.width * start, box.y, box.width * 0.3, box.height)
    else:
        bar = Box(box.x, box.y, box.width * min(fraction, 1), box.height)
    ui.fill(bar, ui.theme.accent, box.height)
    ui.redraw(1 / 30 if fraction is None else 0.25)


class ScrollList:
    """A list of rows of equal height, scrolled by the wheel or by dragging its scroll bar."""

    def __init__(self, name: str, row_height: float) -> None:
        self.name = name
        self.row_height = row_height
        self.offset = 0.0
        self._wanted: int | None = None

    def reveal(self, row: int) -> None:
        """Bring a row into view at the next frame."""
        self._wanted = row

    def rows(
        self, ui: Ui, box: Box, count: int, takes_clicks: PointerHandler | None = None
    ) -> Iterator[tuple[int, Box]]:
        """Yield each visible row's index and box, with drawing clipped to the list."""
        step, total = self.row_height, count * self.row_height
        if self._wanted is not None:
            top, self._wanted = self._wanted * step, None
            self.offset = min(max(self.offset, top + step - box.height), top)
        self.offset = max(min(self.offset, total - box.height), 0)
        ui.region(self.name, box, scroll=self._scroll, handler=takes_clicks)
        first = int(self.offset // step)
        with ui.clipped(box):
            for index in range(first, min(count, math.ceil((self.offset + box.height) / step))):
                yield index, Box(box.x, box.y + index * step - self.offset, box.width, step)
        if total > box.height > 0:
            self._draw_bar(ui, box, total)

    def _scroll(self, steps: float) -> None:
        self.offset -= steps * 2 * self.row_height

    def _draw_bar(self, ui: Ui, box: Box, total: float) -> None:
        length = min(max(box.height**2 / total, 24), box.height - 1)
        travel, hidden = box.height - length, total - box.height

        def drag(point: Point) -> None:
            self.offset = (point[1] - box.y - length / 2) / travel * hidden

        hovered = ui.region(f"{self.name} bar", Box(box.right, box.y, 10, box.height), drag=drag)
        thumb = Box(box.right + 3, box.y + travel * self.offset / hidden, 4, length)
        ui.fill(thumb, ui.theme.muted if hovered else ui.theme.faint, 2)
