"""The bar that scrubs through the steps. It shows how deep each search is at each of them."""

from typing import Any

import numpy as np
import pygame
from pygame import Surface

from arena.trees.replay import Replay
from arena.window.model.lab import Lab
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import Colour
from arena.window.toolkit.ui import Ui
from arena.window.toolkit.widgets import RADIUS


class Timeline:
    def __init__(self, ui: Ui, lab: Lab) -> None:
        self._ui, self._lab = ui, lab
        self._images: dict[object, Surface] = {}

    def draw(self, box: Box) -> None:
        ui, lab, track = self._ui, self._lab, box.inset(8, 4)

        def drag(point: Point) -> None:
            lab.go_to(round((point[0] - track.x) / track.width * lab.last))

        ui.region("timeline", box, drag=drag, scroll=lambda by: lab.go_to(lab.at - round(by)))
        ui.fill(box, ui.theme.panel, RADIUS)
        share = lab.at / max(lab.last, 1)
        images: dict[object, Surface] = {}
        for replay, row in zip(lab.replays, track.rows(len(lab.replays), 2), strict=True):
            rect = ui.rect(row)
            size = max(rect.width * replay.last // lab.last, 1), max(rect.height, 1)
            for colour, width in (
                (ui.theme.faint, rect.width),
                (ui.theme.accent, share * rect.width),
            ):
                key = replay, size, colour
                images[key] = self._images.get(key) or _depths(replay, size, colour)
                ui.surface.blit(images[key], rect, (0, 0, width, rect.height))
        self._images = images
        if lab.replays:
            ui.fill(Box(track.x + share * track.width - 2, box.y, 4, box.height), ui.theme.text, 2)


def _depths(replay: Replay[Any], size: tuple[int, int], colour: Colour) -> Surface:
    """Draw a bar for each column of pixels, as high as the mean ply of its steps."""
    (width, height), plies = size, replay.plies + 1
    starts = np.arange(width) * len(plies) // width
    means = np.add.reduceat(plies, starts) / np.maximum(np.diff(starts, append=len(plies)), 1)
    image = Surface(size, pygame.SRCALPHA)
    image.fill(colour)
    is_inside = np.arange(height, 0, -1) <= np.ceil(means / (replay.deepest + 1) * height)[:, None]
    pygame.surfarray.pixels_alpha(image)[:] = 255 * is_inside
    return image
