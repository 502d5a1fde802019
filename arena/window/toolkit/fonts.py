"""Measures and renders text and icons. Sizes here are in pixels."""

import json
import re
from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

import pygame
from pygame import Font, Surface

import assets
from arena.window.toolkit.theme import Colour

FONTS = Path(assets.__file__).parent / "fonts"
LONGEST_LINE = 400
EAST_ASIAN = re.compile("[\u2e80-\ud7af\uff00-\uffef]")
EAST_ASIAN_FONTS = "notosanscjksc,notosanscjkjp,microsoftyahei,pingfangsc,wenquanyimicrohei"
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


@lru_cache(64)
def _font(path: Path, size: int) -> Font:
    return Font(path, max(size, 1))


@cache
def _east_asian_font() -> str | None:
    return pygame.font.match_font(EAST_ASIAN_FONTS)


def _font_for(text: str, size: int, bold: bool) -> Font:
    if EAST_ASIAN.search(text) and (installed := _east_asian_font()):
        return _font(Path(installed), size)
    return _font(FONTS / ("Inter-SemiBold.otf" if bold else "Inter-Regular.otf"), size)


def _printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text[:LONGEST_LINE])


@lru_cache(2048)
def width(text: str, size: int, bold: bool = False) -> int:
    """Measure one line."""
    return _font_for(text, size, bold).size(_printable(text))[0]


@lru_cache(1024)
def text(line: str, size: int, colour: Colour, bold: bool = False) -> Surface:
    """Render one line."""
    font, line = _font_for(line, size, bold), _printable(line)
    return font.render(line if width(line, size, bold) else " ", True, colour)


@lru_cache(1024)
def shortened(line: str, size: int, bold: bool, room: int) -> str:
    """Cut a line to fit `room`, ending it with an ellipsis if anything was lost."""
    if width(line, size, bold) <= room:
        return line
    lengths = range(1, min(len(line), LONGEST_LINE))
    fits = bisect_right(lengths, room, key=lambda length: width(line[:length] + "…", size, bold))
    return line[:fits].rstrip() + "…"


def fitting(line: str, size: int, room: float) -> int:
    """Count the characters at the start of a line that fit in `room`."""
    font, line = _font_for(line, size, False), _printable(line)
    return bisect_right(range(1, len(line) + 1), room, key=lambda end: font.size(line[:end])[0])


@lru_cache(128)
def wrapped(paragraphs: str, size: int, room: int, most: int) -> tuple[str, ...]:
    """Break text into at most `most` lines. The last takes what is left, and may not fit."""
    lines: list[str] = []
    for paragraph in paragraphs[: most * LONGEST_LINE].splitlines():
        line = ""
        for word in re.findall(r"\s*\S{1,32}", paragraph):
            if line and len(lines) < most - 1 and width(line + word, size) > room:
                lines.append(line)
                line, word = "", word.lstrip()
            line += word
        lines.append(line)
    return tuple(lines[:most])


@cache
def _icon_codes() -> dict[str, int]:
    return json.loads((FONTS / "lucide.json").read_bytes())


@lru_cache(256)
def icon(name: str, size: int, colour: Colour) -> Surface:
    """Render one of the icons that `lucide.json` names."""
    image = _font(FONTS / "lucide.ttf", size).render(chr(_icon_codes()[name]), True, colour)
    return image.subsurface(image.get_bounding_rect())
