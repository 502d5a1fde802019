"""Draws the whole tree in small, with the line to the node in focus."""

from collections.abc import Callable

import pygame
from pygame import Surface

from arena.trees.replay import Node
from arena.window.model.lab_overview import Overview
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import mix
from arena.window.toolkit.ui import Ui

LONGEST_LINE = 100


class OverviewView:
    def __init__(self, ui: Ui, name: str) -> None:
        self._ui, self._name = ui, name
        self._made_for: object = None

    def draw(
        self, box: Box, overview: Overview, at: int, focus: Node, select: Callable[[Node], object]
    ) -> None:
        ui, rect = self._ui, self._ui.rect(box)
        if not (rect.width and rect.height):
            return
        if self._made_for != (overview, rect.size):
            self._made_for, self._steps = (overview, rect.size), overview.raster(*rect.size)
            self._image = Surface(rect.size, depth=8)

        def drag(point: Point) -> None:
            across, down = (point[0] - box.x) / box.width, (point[1] - box.y) / box.height
            select(overview.nearest(across, down, at))

        ui.region(self._name, box, drag=drag)
        inks = ui.theme.panel, mix(ui.theme.muted, ui.theme.panel, 0.3)
        self._image.set_palette([*map(pygame.Color, inks)])
        pygame.surfarray.pixels2d(self._image).T[:] = self._steps <= at
        ui.surface.blit(self._image, rect)
        level = rect.height / overview.levels
        points: list[Point] = []
        for node in focus.path(LONGEST_LINE):
            x, top = rect.x + int(overview.across[node] * rect.width), rect.y + node.ply * level
            points += [(points[-1][0] if points else x, top), (x, top)]
        points.append((x, top + 0.75 * level))
        pygame.draw.lines(ui.surface, ui.theme.link, False, points, max(ui.px(2), 2))
        paint.blit_centred(ui.surface, paint.disc(ui.theme.link, ui.px(9)), points[-1])
