"""Anti-aliased shapes, in pixels. Each is rendered at the size it is shown, and then cached."""

import io
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import Rect, Surface, Vector2

from arena.window.toolkit.theme import Colour

Point = tuple[float, float]


def render_svg(document: str, size: int) -> Surface:
    """Render a square SVG document."""
    size = max(size, 1)
    image = pygame.image.load_sized_svg(io.BytesIO(document.encode()), (size, size))
    converted = Surface((size, size), pygame.SRCALPHA)
    converted.blit(image, (0, 0))
    return converted


@lru_cache(512)
def sprite(shapes: str, size: int) -> Surface:
    """Render SVG shapes that are drawn on a 100 by 100 square."""
    return render_svg(f'<svg width="100" height="100" viewBox="0 0 100 100">{shapes}</svg>', size)


def svg_paint(kind: str, colour: Colour) -> str:
    """Write the attributes for a `fill` or a `stroke`."""
    return f'{kind}="{colour[:7]}" {kind}-opacity="{int(colour[7:] or "ff", 16) / 255:.3f}"'


def glow(name: str, colour: Colour, stops: Sequence[Point], centre: Point, radius: float) -> str:
    """Write a disc whose opacity follows `stops`: pairs of a share of the radius and an opacity."""
    place = f'cx="{centre[0]}" cy="{centre[1]}" r="{radius}"'
    written = "".join(
        f'<stop offset="{offset}" stop-color="{colour}" stop-opacity="{opacity}"/>'
        for offset, opacity in stops
    )
    return (
        f'<radialGradient id="{name}" gradientUnits="userSpaceOnUse" {place}>{written}'
        f'</radialGradient><circle {place} fill="url(#{name})"/>'
    )


@lru_cache(512)
def disc(colour: Colour, size: int) -> Surface:
    """Return a filled circle."""
    return sprite(f'<circle cx="50" cy="50" r="50" {svg_paint("fill", colour)}/>', size)


def ring(colour: Colour, size: int, thickness: float) -> Surface:
    """Return a circle's outline. `thickness` is in hundredths of its size."""
    stroke = f'{svg_paint("stroke", colour)} stroke-width="{thickness:.1f}" fill="none"'
    return sprite(f'<circle cx="50" cy="50" r="{50 - thickness / 2:.1f}" {stroke}/>', size)


def blit_centred(surface: Surface, image: Surface, centre: Point, opacity: float = 1) -> None:
    """Draw an image centred on a point."""
    corner = (round(centre[0] - image.width / 2), round(centre[1] - image.height / 2))
    if opacity >= 1:
        surface.blit(image, corner)
    elif opacity > 0:
        faded = image.copy()
        faded.fill((255, 255, 255, round(255 * opacity)), special_flags=pygame.BLEND_RGBA_MULT)
        surface.blit(faded, corner)


@lru_cache(32)
def _translucent(colour: Colour, size: tuple[int, int]) -> Surface:
    sheet = Surface(size, pygame.SRCALPHA)
    sheet.fill(colour)
    return sheet


def fill(surface: Surface, rect: Rect, colour: Colour) -> None:
    """Fill a rectangle, blending if the colour is translucent."""
    if rect.width <= 0 or rect.height <= 0:
        return
    if len(colour) == len("#rrggbb"):
        surface.fill(colour, rect.clip(surface.get_clip()))
        return
    band = 64
    sheet = _translucent(colour, (rect.width, min(rect.height, band)))
    for top in range(rect.top, rect.bottom, band):
        surface.blit(sheet, (rect.left, top), (0, 0, rect.width, rect.bottom - top))


def rounded(surface: Surface, rect: Rect, colour: Colour, radius: int) -> None:
    """Fill a rectangle with round corners."""
    radius = max(min(radius, rect.width // 2, rect.height // 2), 0)
    if radius:
        _corners(surface, rect, disc(colour, 2 * radius))
        cap = Rect(rect.left + radius, rect.top, rect.width - 2 * radius, radius)
        fill(surface, cap, colour)
        fill(surface, cap.move(0, rect.height - radius), colour)
    fill(surface, rect.inflate(0, -2 * radius), colour)


def round_off(surface: Surface, rect: Rect, background: Colour, radius: int) -> None:
    """Round the corners of what is already drawn in `rect`."""
    outside = "M0 0H100V100H0Z M0 50A50 50 0 0 0 100 50A50 50 0 0 0 0 50Z"
    shape = f'<path d="{outside}" fill-rule="evenodd" fill="{background}"/>'
    _corners(surface, rect, sprite(shape, 2 * radius))


def outline(surface: Surface, rect: Rect, colour: Colour, radius: int, width: int) -> None:
    """Draw the border of a rectangle with round corners."""
    radius = max(min(radius, rect.width // 2, rect.height // 2), width)
    _corners(surface, rect, ring(colour, 2 * radius, 50 * width / radius))
    across = Rect(rect.left + radius, rect.top, rect.width - 2 * radius, width)
    down = Rect(rect.left, rect.top + radius, width, rect.height - 2 * radius)
    for side in (across, across.move(0, rect.h - width), down, down.move(rect.w - width, 0)):
        fill(surface, side, colour)


def _corners(surface: Surface, rect: Rect, circle: Surface) -> None:
    radius = circle.width // 2
    for x, left in ((rect.left, 0), (rect.right - radius, radius)):
        for y, top in ((rect.top, 0), (rect.bottom - radius, radius)):
            surface.blit(circle, (x, y), (left, top, radius, radius))


@lru_cache(48)
def _polygon(points: tuple[tuple[int, int], ...], colour: Colour) -> Surface:
    size = (max(x for x, _ in points) + 3, max(y for _, y in points) + 3)
    image = Surface(size, pygame.SRCALPHA)
    image.fill(f"{colour[:7]}00")
    for start, end in pairwise((*points, points[0])):
        pygame.draw.aaline(image, colour[:7], start, end, 2)  # This hides the fill's jagged edge.
    pygame.draw.polygon(image, colour[:7], points)
    opacity = pygame.Color(colour).a
    if opacity < 255:
        image.fill((255, 255, 255, opacity), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def polygon(surface: Surface, points: Sequence[Point | Vector2], colour: Colour) -> None:
    """Fill a polygon."""
    left = math.floor(min(point[0] for point in points)) - 2
    top = math.floor(min(point[1] for point in points)) - 2
    moved = tuple((round(point[0]) - left, round(point[1]) - top) for point in points)
    surface.blit(_polygon(moved, colour), (left, top))


def arrow(surface: Surface, start: Point, end: Point, width: float, colour: Colour) -> None:
    """Draw an arrow whose tip is at `end`."""
    tail, tip = Vector2(start), Vector2(end)
    if tail == tip:
        return
    along = (tip - tail).normalize()
    across = along.rotate(90) * width / 2
    neck = tip - along * width * 2.3
    cap = [tail + across.rotate(angle) for angle in range(0, 181, 30)]
    head = [neck - across, neck - across * 2.9, tip, neck + across * 2.9, neck + across]
    polygon(surface, cap + head, colour)


def ease(progress: float) -> float:
    """Map steady progress from 0 to 1 onto a cubic that starts and ends gently."""
    progress = min(max(progress, 0), 1)
    return 4 * progress**3 if progress < 0.5 else 1 - 4 * (1 - progress) ** 3
