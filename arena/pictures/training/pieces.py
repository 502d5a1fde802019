"""The shapes that training draws: chess sets from Debian's packages, invented sets, and fonts.

A piece is an `LA` image: its silhouette, dark where it is inked. So any set can take any colours.
"""

import io
import re
import subprocess
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage

SIDE = 96
SYMBOLS = "PNBRQKpnbrqk"
UNICODE_FONTS = ("DejaVuSans", "DejaVuSansMono", "FreeSerif", "NotoSansSymbols2-Regular")
DIAGRAM_FONTS = "adventurer condal leipzig lucena mark maroquin medieval merida motif usual"
COMMON_SETS = "cburnett cburnett merida alpha"
OTHER_SETS = "chessicons freestaunton kilfiger leipzig magnetic maya pirat regular"
SHEETS = "celtic fantasy"
"""PyChess's other fonts and sets are left out: some are kept for tests, and the rest are odd."""
OTHER_SCRIPTS = re.compile("Noto(?!Sans-|Serif-)|D050000L|unifont_")
BASIC = ImageFont.Layout.BASIC

PieceSet = dict[str, Image.Image]
Outline = list[tuple[float, float]]
HORSE = (
    *((-0.24, 0), (-0.2, 0.2), (-0.02, 0.42), (-0.1, 0.46), (-0.28, 0.34), (-0.38, 0.42)),
    *((-0.36, 0.52), (-0.17, 0.8), (-0.15, 1), (-0.03, 0.88), (0.14, 0.84), (0.28, 0.62)),
    *((0.32, 0.3), (0.27, 0)),
)


class Artwork:
    """What is found under a folder into which the packages were unpacked."""

    def __init__(self, root: Path) -> None:
        fonts = {path.stem: path for path in sorted((root / "usr/share/fonts").rglob("*.[ot]tf"))}
        folder = root / "usr/share/pychess/pieces"
        self.common = [_typeset(fonts[name], "♙♘♗♖♕♔♟♞♝♜♛♚") for name in UNICODE_FONTS]
        self.common += [_drawn(folder / name) for name in COMMON_SETS.split()]
        self.others = [_drawn(folder / name) for name in OTHER_SETS.split()]
        self.others.append(_typeset(fonts["unifont"], "♙♘♗♖♕♔♟♞♝♜♛♚"))
        self.others += [_from_sheet(folder / name / f"{name}.svg") for name in SHEETS.split()]
        self.others += [
            _typeset(folder / "ttf" / f"{name}.ttf", "pnbrqkomvtwl")
            for name in DIAGRAM_FONTS.split()
        ]
        with_men = [name for name in UNICODE_FONTS if "Mono" not in name]
        self.checkers = [_typeset(fonts[name], "⛀⛁⛂⛃", "wWbB") for name in with_men]
        latin = (path for name, path in fonts.items() if not OTHER_SCRIPTS.match(name))
        loaded = (ImageFont.truetype(path, SIDE // 2, layout_engine=BASIC) for path in latin)
        # A font that lacks digits draws the same box for each.
        self.fonts = [each for each in loaded if [*each.getmask("1")] != [*each.getmask("4")]]

    def chess_set(self, chance: Random) -> PieceSet:
        lot = chance.random()
        if lot < 0.23:
            return _invented(chance)
        return chance.choice(self.common if lot < 0.58 else self.others)


def distorted(piece: Image.Image, chance: Random) -> Image.Image:
    """Stretch some parts of a piece and squeeze others, so that no one outline is learned."""
    across, knots = np.linspace(-1, 1, SIDE), np.linspace(-1, 1, 5)
    heights = [-1, *(knot + chance.gauss(0, 0.06) for knot in knots[1:-1]), 1]
    widths = np.interp(across, knots, [chance.gauss(1, 0.09) for _ in knots])
    lean = chance.gauss(0, 0.025) * across
    rows, columns = np.interp(across, knots, heights), np.outer(widths, across) + lean[:, None]
    rows, columns = (np.rint((each.clip(-1, 1) + 1) * (SIDE - 1) / 2) for each in (rows, columns))
    pixels = np.asarray(piece).view(np.uint16).take((rows[:, None] * SIDE + columns).astype(int))
    return Image.frombytes("LA", piece.size, pixels.tobytes())


def _typeset(path: Path, letters: str, symbols: str = SYMBOLS) -> PieceSet:
    font = ImageFont.truetype(path, SIDE * 2, layout_engine=BASIC)
    pieces = []
    for letter in letters:
        ink = Image.new("L", (SIDE * 4, SIDE * 4))
        ImageDraw.Draw(ink).text((SIDE * 2, SIDE * 2), letter, 255, font, "mm")
        closed = ndimage.binary_closing(np.asarray(ink) > 60, iterations=2)
        body = Image.fromarray(ndimage.binary_fill_holes(closed)).convert("L")
        pieces.append(Image.merge("LA", (ImageOps.invert(ink), body)))
    return _framed(pieces, symbols)


def _rendered(path: Path, height: int) -> Image.Image:
    data = subprocess.check_output(["rsvg-convert", "--height", str(height), str(path)])
    return Image.open(io.BytesIO(data)).convert("LA")


def _drawn(folder: Path) -> PieceSet:
    names = [f"{side}{kind}.svg" for side in "wb" for kind in "pnbrqk"]
    return _framed([_rendered(folder / name, SIDE * 2) for name in names])


def _from_sheet(path: Path) -> PieceSet:
    """Cut up a drawing that has Black's row over White's, each from the king to the pawn."""
    sheet, side = _rendered(path, SIDE * 4), SIDE * 2
    corners = [("kqrbnp".index(each.lower()) * side, each.isupper() * side) for each in SYMBOLS]
    return _framed([sheet.crop((x, y, x + side, y + side)) for x, y in corners])


def _framed(pieces: list[Image.Image], symbols: str = SYMBOLS) -> PieceSet:
    """Scale a set so that its largest piece fills 80% of the image, leaving room to distort."""
    boxes = np.array([each.getchannel("A").point(lambda a: a > 99).getbbox() for each in pieces])
    half = (boxes[:, 2:] - boxes[:, :2]).max() / 0.8 / 2
    y = (boxes[:, 1].min() + boxes[:, 3].max()) / 2
    return {
        symbol: piece.crop((x - half, y - half, x + half, y + half)).resize((SIDE, SIDE))
        for symbol, piece, x in zip(symbols, pieces, boxes[:, ::2].mean(1), strict=True)
    }


def _invented(chance: Random) -> PieceSet:
    """Make up a set of the Staunton pattern: a base, a stem, and the head that tells the kind."""
    pen, base = chance.choice((3, 3, 5, 7)), chance.uniform(0.05, 0.16)
    foot, is_detailed, pieces = chance.uniform(0.26, 0.42), chance.random() < 0.6, {}
    for kind in "pnbrqk":
        body, lines = Image.new("L", (SIDE, SIDE)), Image.new("L", (SIDE, SIDE))
        width = foot * (0.85 if kind == "p" else 1)
        plinth = _mirrored([(width, 0), (width, base * chance.random()), (width * 0.8, base)])
        parts, slit = _parts(kind, base, width * 0.75, chance)
        for part in (*parts, plinth):
            points = _in_pixels(part)
            ImageDraw.Draw(body).polygon(points, 255)
            if is_detailed:
                ImageDraw.Draw(lines).polygon(points, 0)
                ImageDraw.Draw(lines).line([*points, points[0]], 255, pen // 2 + 1)
        if slit:
            ImageDraw.Draw(lines).line(_in_pixels(slit), 255, 4)
        grown = body.filter(ImageFilter.BoxBlur(pen // 2)).point([0] + [255] * 255)
        white = ImageChops.subtract(body, lines)
        black = ImageChops.multiply(lines, body).point(lambda shade: shade // 2)
        pieces[kind.upper()] = Image.merge("LA", (white, grown))
        pieces[kind] = Image.merge("LA", (black, grown))
    return pieces


def _parts(kind: str, base: float, hip: float, chance: Random) -> tuple[list[Outline], Outline]:
    """Return the outlines above a piece's base, in units of the king's height, and any slit."""
    between = chance.uniform
    if kind == "n":
        top = between(0.82, 0.97) - base
        horse = [(x + chance.gauss(0, 0.025), base + top * y + between(-0.03, 0)) for x, y in HORSE]
        return [horse], [(-0.16, base + top * 0.68), (-0.11, base + top * 0.7)]
    neck = between(0.4, 0.6) if kind in "pr" else chance.choice((base + 0.06, between(0.3, 0.55)))
    waist = between(0.05, 0.12) if kind == "p" else between(0.1, 0.2) + 0.06 * (kind == "r")
    waist = max(waist, hip * 0.8) if neck < 0.3 else waist
    middle = (waist + (hip - waist) * between(0.1, 0.5), (base + neck) / 2)
    parts, slit = [_mirrored([(hip, base), middle, (waist, neck)])], []
    if kind == "p":
        radius = between(0.11, 0.18)
        parts.append(_oval(0, neck + radius * 0.85, radius, radius))
    elif kind == "r":
        top, reach, notch = between(0.8, 0.92), waist + between(0.04, 0.12), between(0.06, 0.12)
        stops = [1, 0.6, 0.6, 0.22, 0.22] if chance.random() < 0.8 else [1, 0.3, 0.3]
        merlons = [(reach * x, top - notch * (at in (2, 3))) for at, x in enumerate(stops)]
        parts.append(_mirrored([(waist, neck), (reach, between(neck, top - 0.15)), *merlons]))
    elif kind == "b":
        top, reach, knob = between(0.84, 0.92), between(0.15, 0.26), between(0.04, 0.07)
        curve = ((0.6, 0), (0.95, 0.2), (1, 0.38), (0.8, 0.62), (0.4, 0.86), (0, 1))
        parts.append(_mirrored([(reach * x, neck + (top - neck) * y) for x, y in curve]))
        parts.append(_oval(0, top + 0.02, knob, knob))
        slit = [(chance.choice((0, 0.12, 0.12)), top - 0.06), (0, neck + (top - neck) * 0.4)]
    elif kind == "q":
        reach, count = between(0.2, 0.32) + 0.15 * (neck < 0.3), chance.choice((3, 4, 4, 5, 5))
        droop, dip, knob = between(0, 0.2), between(0.4, 0.75), chance.choice((0.005, 0.05, 0.07))
        tips = [(reach * x, 0.95 - droop * x * x) for x in np.linspace(-1, 1, 2 * count - 1)]
        crown = [
            (x * 0.8, neck + (y - neck) * dip) if at % 2 else (x, y)
            for at, (x, y) in enumerate(tips)
        ]
        parts.append([(-waist, neck), *crown, (waist, neck)])
        parts += [_oval(x, y, knob, knob) for x, y in tips[::2]]
    else:
        top, bar, arm = between(0.66, 0.78), between(0.02, 0.055), between(0.08, 0.15)
        parts.append(_mirrored([(bar, top - 0.15), (bar, 1)]))
        parts.append(_mirrored([(arm, 0.89 - bar), (arm, 0.89 + bar)]))
        if neck < 0.3:
            reach = between(0.17, 0.23)
            parts.append(_mirrored([(waist, neck), (2 * reach - 0.03, top - 0.28)]))
            parts += [_oval(x, top - 0.2, reach, 0.2) for x in (-reach, reach)]
            slit = [(0, top - 0.15), (0, neck + 0.1)]
        else:
            parts.append(_mirrored([(waist, neck), (waist + 0.12, top - 0.04), (0.05, top)]))
    if kind != "r" and chance.random() < 0.6:
        parts.append(_oval(0, neck, waist + between(0.04, 0.1), between(0.025, 0.045)))
    return parts, slit


def _mirrored(half: Outline) -> Outline:
    return [*half, *((-x, y) for x, y in reversed(half))]


def _oval(x: float, y: float, across: float, up: float) -> Outline:
    turns = np.linspace(0, 2 * np.pi, 16)
    return [*zip(x + across * np.cos(turns), y + up * np.sin(turns), strict=True)]


def _in_pixels(outline: Outline) -> Outline:
    return [(SIDE * (0.5 + 0.78 * x), SIDE * (0.89 - 0.78 * y)) for x, y in outline]
