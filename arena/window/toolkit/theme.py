"""Colours. Meaning is carried by blue against amber, and by shape; never by red against green."""

from dataclasses import dataclass
from functools import lru_cache

import pygame

Colour = str
"""`#rrggbb` or `#rrggbbaa`, which both pygame and SVG read."""

WHITE = "#ffffff"
BETTER = "#1f6fe5"
"""On a board: a move that is advised."""
WORSE = "#e8820c"
"""On a board: a move that is not."""


@dataclass(frozen=True)
class Theme:
    """The colours around the board."""

    page: Colour
    panel: Colour
    raised: Colour
    hover: Colour
    line: Colour
    text: Colour
    muted: Colour
    faint: Colour
    accent: Colour
    """A fill under white text."""
    link: Colour
    """The accent as text."""
    warning: Colour
    backdrop: Colour


THEMES = {
    "dark": Theme(
        page="#14161b",
        panel="#1f222a",
        raised="#2b2f39",
        hover="#383d4a",
        line="#30343f",
        text="#eceef3",
        muted="#a0a7b6",
        faint="#5c6372",
        accent="#2f6fe4",
        link="#7db0ff",
        warning="#f2ad45",
        backdrop="#07080bb8",
    ),
    "light": Theme(
        page="#e3e0d9",
        panel="#ffffff",
        raised="#f2f0eb",
        hover="#d9d5cb",
        line="#e0ddd5",
        text="#1e2128",
        muted="#595f6c",
        faint="#b0b3ba",
        accent="#2563d8",
        link="#1d58c7",
        warning="#b06200",
        backdrop="#22242a80",
    ),
}


def fade(colour: Colour, opacity: float) -> Colour:
    """Return the colour with an opacity from 0 to 1."""
    return f"{colour[:7]}{round(255 * opacity):02x}"


def is_light(colour: Colour) -> bool:
    """Say whether dark text reads better on it than white does."""
    return pygame.Color(colour).grayscale().r > 150


@lru_cache(1024)
def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Return the colour `share` of the way from `first` to `second`."""
    red, green, blue, _ = pygame.Color(first).lerp(second, share)
    return f"#{red:02x}{green:02x}{blue:02x}"
