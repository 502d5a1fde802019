"""Draws the part of a search tree that is in view, and takes clicks on its nodes."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import pygame
from pygame import Surface

from arena.trees.replay import Node, Replay, Style
from arena.window.model.lab_layout import Entry, first_ply, lay_out
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import BETTER, WHITE, WORSE, Colour, Theme, mix
from arena.window.toolkit.ui import SMALL, Ui

ROW, ROW_GAP, RADIUS = 27, 4, 6
NARROWEST, WIDEST, COLUMN_GAP, MARGIN = 118, 168, 30, 10
GLIDE_SECONDS = 0.06
"""In this time a box covers about two thirds of the way to its new place."""
CURVE = [(step / 8, (1 - math.cos(math.pi * step / 8)) / 2) for step in range(9)]
FOCUS_FILLS = {"first": "#1f5fd0", "second": "#a85a00", "goal": "#a85a00"}
"""Dark enough to be under white text."""


class TreeView:
    def __init__(self, ui: Ui, name: str) -> None:
        self._ui, self._name = ui, name
        self._first = 0
        self._places: dict[object, Point] = {}
        self._drawn_at = 0.0
        self.is_moving = False

    def draw(
        self,
        box: Box,
        replay: Replay[Any],
        at: int,
        focus: Node,
        select: Callable[[Node], object],
        scroll: Callable[[float], None],
    ) -> None:
        ui, inside = self._ui, box.inset(MARGIN, 4)
        columns = max(int((inside.width + COLUMN_GAP) // (NARROWEST + COLUMN_GAP)), 3)
        columns = min(columns, max(replay.deepest + 1, 3))
        width = min((inside.width + COLUMN_GAP) / columns - COLUMN_GAP, WIDEST)
        pitch = min((inside.width - width) / (columns - 1), width + 3 * COLUMN_GAP)
        self._first = first_ply(focus, at, columns, self._first)
        entries = lay_out(replay, at, focus, self._first, columns, inside.height / ROW)
        boxes = self._glide(entries, inside, pitch, width)
        ui.region(self._name, box, scroll=scroll)
        with ui.clipped(box):
            for entry in sorted(entries, key=lambda each: (each.is_on_path, each.is_best)):
                self._draw_edges(entry, boxes)
            for number, (entry, place) in enumerate(boxes.items()):
                name = f"{self._name} {number}: {entry.look.label}"
                click = partial(select, entry.node) if entry.node else None
                is_hovered = bool(click) and ui.region(name, place, click)
                self._draw_box(entry, place, entry.node is focus and not entry.is_count, is_hovered)

    def _glide(
        self, entries: list[Entry], area: Box, pitch: float, width: float
    ) -> dict[Entry, Box]:
        """Move each box a part of the way to its place, so that the eye can follow it."""
        ui, boxes = self._ui, {}
        places: dict[object, Point] = {}
        seconds = ui.now - self._drawn_at if self.is_moving else 1 / 60
        share, self._drawn_at, self.is_moving = (
            1 - math.exp(-seconds / GLIDE_SECONDS),
            ui.now,
            False,
        )
        for entry in entries:
            x, y = entry.column * pitch, entry.middle * ROW
            family = entry.parent and entry.parent.node
            key = (family, entry.node) if entry.is_count else entry.node
            old_x, old_y = self._places.get(key, (x, y))
            if abs(x - old_x) + abs(y - old_y) > 1:
                x, y, self.is_moving = (
                    old_x + share * (x - old_x),
                    old_y + share * (y - old_y),
                    True,
                )
            places[key], height = (x, y), entry.rows * ROW - ROW_GAP
            boxes[entry] = Box(area.x + x, area.y + y - height / 2, width, height)
        self._places = places
        if self.is_moving:
            ui.redraw()
        return boxes

    def _draw_edges(self, entry: Entry, boxes: dict[Entry, Box]) -> None:
        """Join a box to its parent. A stub stands for a parent or children that are out of view."""
        ui, theme, box = self._ui, self._ui.theme, boxes[entry]
        middle, bold = box.centre[1], max(ui.px(2.2), 2)
        if entry.is_folded:
            for spread in (-5, 0, 5):
                self._line([(box.right, middle), (box.right + 8, middle + spread)], theme.muted, 1)
        if entry.parent is None:
            if entry.node and entry.node.parent:
                self._line([(box.x - MARGIN, middle), (box.x, middle)], theme.link, bold)
            return
        left, top = boxes[entry.parent].right, boxes[entry.parent].centre[1]
        points = [(left + x * (box.x - left), top + y * (middle - top)) for x, y in CURVE]
        colour = theme.link if entry.is_on_path else theme.text if entry.is_best else theme.faint
        self._line(points, colour, bold if entry.is_on_path or entry.is_best else 1)

    def _line(self, points: list[Point], colour: Colour, pixels: int) -> None:
        surface, scale = self._ui.surface, self._ui.scale
        scaled = [(x * scale, y * scale) for x, y in points]
        if pixels == 1:
            pygame.draw.aalines(surface, colour, False, scaled)
        for start, end in pairwise(scaled) if pixels > 1 else ():
            pygame.draw.aaline(surface, colour, start, end, pixels)

    def _draw_box(self, entry: Entry, box: Box, is_focus: bool, is_hovered: bool) -> None:
        ui, look, theme = self._ui, entry.look, self._ui.theme
        fill, edge, ink = _colours(look.style, theme)
        if is_focus and look.style in FOCUS_FILLS:
            fill, ink = FOCUS_FILLS[look.style], WHITE
        if is_focus or is_hovered:
            edge = theme.text
        size = ui.px(box.width), ui.px(box.height)
        border = ui.px(2 if is_focus or entry.is_on_path else 1)
        ui.surface.blit(_tile(size, fill, edge, ui.px(RADIUS), border), ui.rect(box))
        inside = box.inset(7, 0)
        top = inside.cut_top(ROW - ROW_GAP)
        if look.note:
            note = top.cut_right(min(ui.measure(look.note, SMALL, True) + 1, top.width - 16), 2)
            ui.text(look.note, note, ink, SMALL, bold=True, align="right")
        ui.text(look.label, top, ink, SMALL)
        if entry.rows > 1:
            inside.y -= 3
            ui.text(look.detail, inside, ink, 11.5, align="centre")


def _colours(style: Style, theme: Theme) -> tuple[Colour, Colour, Colour]:
    """Return a box's fill, its edge and its ink."""
    if style == "skipped":
        return theme.panel, theme.hover, theme.muted
    if style == "open":
        return theme.raised, theme.faint, theme.text
    hue = BETTER if style == "first" else WORSE
    return mix(theme.panel, hue, 0.45 if style == "goal" else 0.17), hue, theme.text


@lru_cache(128)
def _tile(size: tuple[int, int], fill: Colour, edge: Colour, radius: int, border: int) -> Surface:
    tile = Surface(size, pygame.SRCALPHA)
    paint.rounded(tile, tile.get_rect(), edge, radius)
    paint.rounded(tile, tile.get_rect().inflate(-2 * border, -2 * border), fill, radius - border)
    return tile
