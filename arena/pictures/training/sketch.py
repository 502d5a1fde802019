"""Draws a few cells of a board, in a style made up at random, on a page, and labels each cell."""

import io
from abc import ABC, abstractmethod
from colorsys import hsv_to_rgb
from functools import cache
from itertools import product
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from arena.pictures.network import LUMA, NO_CELL, Grid, crops
from arena.pictures.training.pieces import Artwork
from games.arranging import EMPTY
from games.compiler import Array

SIZE, PITCH, MARGIN = 4, 64, 48
SIDE = SIZE * PITCH + 2 * MARGIN
CELLS = [*product(range(SIZE), range(SIZE))]
PROSE = "1. e4 12 Nf3 White to move and win in the game of 2019 Black 3:45 Score 7 Share"
Colour = tuple[int, ...]
Point = tuple[float, float]


class Sketch(ABC):
    """Lengths are in cells, apart from the widths of lines and points, which are in pixels."""

    least_pitch = 18
    """The fewest pixels to a cell in its screenshots."""

    def __init__(self, artwork: Artwork, chance: Random) -> None:
        self.artwork, self.chance, self.between = artwork, chance, chance.uniform
        self.page = self.colour(0, 1)
        self.image = Image.new("RGB", (SIDE, SIDE), self.page)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.font = chance.choice(artwork.fonts)
        self.labels = self.draw()

    @abstractmethod
    def draw(self) -> list[str]:
        """Return the network's label for each cell, in capitals for White's chessmen."""

    def samples(self) -> tuple[Array, list[str]]:
        """Crop the cells from a screenshot of the sketch, and then four things that are no cell."""
        chance, least = self.chance, self.least_pitch
        side = round(SIDE * min(least * self.between(1, 2) ** 2 / PITCH, 1))
        is_jagged = side > SIDE / 2 and self.maybe(0.25)
        how = Image.Resampling.NEAREST if is_jagged else Image.Resampling(chance.choice((2, 3, 4)))
        shot = self.image.resize((side, side), how)
        if self.maybe(0.4):
            shot.save(file := io.BytesIO(), "JPEG", quality=chance.randint(30, 92))
            shot = Image.open(file)
        pitch, margin = PITCH * side / SIDE, MARGIN * side / SIDE
        width, height = (pitch * chance.gauss(1, 0.012) for _ in "xy")
        left, top = (
            margin + 2 * (pitch - each + chance.gauss(0, 0.02 * pitch)) for each in (width, height)
        )
        found = crops(shot, Grid(left, top, width, height, SIZE))
        if self.maybe(0.15):
            shot, wrong = self._page_of_text(), Grid(0, 0, PITCH, PITCH, 2)
        elif self.maybe(0.75):
            shifts = [
                chance.choice((-1, 1)) * self.between(0.36, 0.55),
                self.chance.choice((0, 0.5, self.between(-0.5, 0.5))),
            ]
            x, y = (margin + pitch * (1 + each) for each in chance.sample(shifts, 2))
            wrong = Grid(x, y, pitch, pitch, 2)
        else:
            span = pitch * self.between(1.8, 2.6)
            x, y = (self.between(0, side - 2 * span) for _ in "xy")
            wrong = Grid(x, y, span, span, 2)
        return np.concatenate([found, crops(shot, wrong)]), self.labels + [NO_CELL] * 4

    def _page_of_text(self) -> Image.Image:
        self.image = Image.new("RGB", (2 * PITCH, 2 * PITCH), self.page)
        height, ink = self.between(0.1, 0.35), self.against(self.page)
        for line in np.arange(self.between(0, height), 2, height * self.between(1.2, 2)):
            words = " ".join(self.chance.sample(PROSE.split(), 12))
            self.stamp(
                _lettering.__wrapped__(self.font, words, False), (PITCH, line * PITCH), height, ink
            )
        for _ in range(self.chance.choice((0, 0, 1, 2))):
            edge = self.between(0.3, 0.7) * PITCH
            box = self.chance.choice(((-9, -9, edge, SIDE), (-9, -9, SIDE, edge)))
            ImageDraw.Draw(self.image).rectangle(
                box, self.colour(0, 1), ink, self.chance.randint(0, 2)
            )
        return self.image

    def maybe(self, share: float) -> bool:
        return self.chance.random() < share

    def colour(self, darkest: float, lightest: float, saturation: float = 1) -> Colour:
        """Choose a colour with its luma in a range. The ends of the range are favoured."""
        luma = min(max(self.between(darkest - 0.06, lightest + 0.06), darkest), lightest)
        tint = np.array(hsv_to_rgb(self.between(0, 1), saturation * self.between(0, 1), 1))
        tint = np.ones(3) if self.maybe(0.2) else tint
        own = float(tint @ LUMA)
        mixed = (
            tint * luma / own if luma < own else 1 - (1 - tint) * (1 - luma) / max(1 - own, 1e-3)
        )
        return tuple(round(255 * each) for each in mixed)

    def against(self, ground: Colour, contrast: float = 0.25) -> Colour:
        """Choose a colour that shows on another."""
        luma = float(LUMA @ ground) / 255
        if luma > 1 - contrast or (luma > contrast and self.maybe(luma + 0.1)):
            return self.colour(0, (luma - contrast) * self.between(0, 1))
        return self.colour(1 - (1 - luma - contrast) * self.between(0, 1), 1)

    def stones(self, ground: Colour, radius: float, board: list[tuple[int, int]]) -> list[str]:
        sides = [self.colour(0, 0.25, 0.7), self.colour(0.82, 1, 0.4)]
        rim, gloss = self.rims(sides, ground), self.maybe(0.45) * self.between(0, 1)
        depth, is_numbered = self.maybe(0.3) * self.between(1, 3), self.maybe(0.1)
        share = self.between(0.15, 0.95)
        labels = [
            NO_CELL if cell not in board else "disc" if self.maybe(share) else EMPTY
            for cell in CELLS
        ]
        for cell in (cell for cell, label in zip(CELLS, labels, strict=True) if label == "disc"):
            at, side = self.centre(cell), self.chance.randrange(2)
            self.disc(at, radius, sides[side], rim[side], gloss, depth)
            colour = self.against(sides[side])
            if is_numbered:
                self.write(str(self.chance.randint(1, 60)), at, self.between(0.25, 0.4), colour)
            elif self.maybe(0.2):
                fill, line = (colour, None) if self.maybe(0.5) else (None, colour)
                circle = (*at, PITCH * self.between(0.06, 0.18 if fill else 0.32))
                corners = self.chance.choice((3, 4, 20, 20))
                self.pen.regular_polygon(circle, corners, 0, fill, line, 3)
        return labels

    def squares(self, darkest: float, ground: Colour | None = None) -> Colour:
        """Draw a chequered board, or a ruled one of one colour. Return its darker colour."""
        dark = ground or self.colour(darkest, 0.8)
        light = ground or self.colour(min(float(LUMA @ dark) / 255 + 0.1, 1), 1)
        if darkest and self.maybe(0.1):  # As when the reader zooms in on small pieces.
            light = dark = self.chance.choice((light, dark))
        if ground and self.maybe(0.2):
            light = tuple(min(each + self.chance.randint(8, 25), 255) for each in ground)
        pad = self.between(0, 0.6) * PITCH * self.maybe(0.6)
        frame = self.chance.choice((dark, self.colour(0, 1)))
        self.pen.rectangle(
            (MARGIN - pad, MARGIN - pad, SIDE - MARGIN + pad, SIDE - MARGIN + pad), frame
        )
        ink, width = self.against(dark, 0.1), self.chance.choice((1, 1, 2, 3))
        is_ruled = self.maybe(0.95 if ground else 0.15)
        is_hatched = not ground and self.maybe(0.04)
        numbers = self.chance.choice((0, 0, 0, 0.3, 0.9))
        corner = (
            np.array([self.chance.choice((-1, 1)) for _ in "xy"]) * self.between(0.3, 0.39) * PITCH
        )
        for cell in CELLS:
            box, fill = self.box(cell, 0), (light, dark)[sum(cell) % 2]
            self.pen.rectangle(box, light if is_hatched else fill, ink if is_ruled else None, width)
            for step in range(-PITCH, PITCH, 8) if is_hatched and sum(cell) % 2 else ():
                low, high = max(step, 0), min(step, 0)
                self.pen.line(np.add(box, (low, -high, high, -low)).tolist(), (0, 0, 0), 1)
            if self.maybe(0.12):
                tint = (*self.colour(0.3, 0.9), self.chance.randint(70, 220))
                if self.maybe(0.6):
                    self.pen.rectangle(box, tint)
                elif self.maybe(0.5):
                    self.pen.rectangle(box, None, tint, self.chance.randint(2, 5))
                else:
                    self.stamp(_GLOW, self.centre(cell), 1.1, tint[:3])
            if self.maybe(numbers):
                text = self.chance.choice((*"abcdefgh12345678", str(self.chance.randint(9, 32))))
                x, y = self.centre(cell) + corner
                self.write(text, (x, y), self.between(0.1, 0.2), self.against(fill, 0.15))
            if ground and self.maybe(0.08):
                self.circle((box[0], box[1]), self.between(0.05, 0.11), ink)
        self.texture()
        self.coordinates(self.against(frame), self.between(0.15, 0.4))
        return dark

    def texture(self) -> None:
        """Sometimes, lay wood grain, marble or cloth over what is drawn so far."""
        if self.maybe(0.3):
            shape = self.chance.choice(
                ((90, 3), (3, 90), (40, 5), (12, 12), (40, 40), (150, 150), (2, 2))
            )
            noise = Image.frombytes("L", shape, self.chance.randbytes(shape[0] * shape[1]))
            strength = self.between(0.05, 0.25)
            mask = noise.point([round(each * strength) for each in range(256)]).resize(
                (SIDE, SIDE), Image.Resampling.BILINEAR
            )
            self.image.paste(
                self.chance.choice(((50, 25, 0), (0, 0, 0), (255, 255, 255))), mask=mask
            )

    def coordinates(self, colour: Colour, distance: float) -> None:
        for index in range(SIZE) if self.maybe(0.4) else ():
            along, beside = MARGIN + PITCH * (index + 0.5), MARGIN - PITCH * distance
            self.write(str(index + 1), (beside, along), 0.22, colour)
            self.write("ABCD"[index], (along, SIDE - beside), 0.22, colour)

    def hint(self, cell: tuple[int, int]) -> None:
        """Sometimes, mark an empty cell as a legal move."""
        colour = (*self.colour(0, 1), self.chance.randint(60, 255))
        if self.maybe(0.3):
            fill, line = (colour, None) if self.maybe(0.8) else (None, colour)
            self.circle(self.centre(cell), self.between(0.05, 0.2), fill, line, 2)
        elif self.maybe(0.08):
            self.write(
                self.chance.choice(("x", "+2", "-4", "12", "A")),
                self.centre(cell),
                0.22,
                colour[:3],
            )

    def arrow(self) -> None:
        if self.maybe(0.12):
            start, end = map(self.centre, self.chance.sample(CELLS, 2))
            colour = (*self.colour(0.3, 0.7), self.chance.randint(90, 200))
            self.pen.line((start, end), colour, self.chance.randint(5, 12))
            self.pen.regular_polygon((*end, PITCH * 0.24), 3, self.between(0, 120), colour)

    def rims(self, sides: list[Colour], ground: Colour) -> list[Colour | None]:
        """Choose each side's outline. A disc that would vanish into the board must have one."""
        usual = self.chance.choice((None, (0, 0, 0), self.colour(0, 0.6), self.colour(0, 1)))
        is_faint = [np.abs(np.subtract(each, ground)).max() < 18 for each in sides]
        return [self.against(ground, 0.2) if each else usual for each in is_faint]

    def disc(
        self,
        at: Point,
        radius: float,
        colour: Colour,
        rim: Colour | None,
        gloss: float,
        depth: float,
    ) -> None:
        if depth:
            self.circle((at[0] + depth / 2, at[1] + depth), radius, (0, 0, 0, 110))
        self.circle(at, radius, colour, rim, self.chance.randint(1, 3))
        if gloss:
            shine = _GLOW.point([round(each * gloss * 0.55) for each in range(256)])
            spot = (at[0] - radius * PITCH * 0.3, at[1] - radius * PITCH * 0.3)
            self.stamp(shine, spot, radius * self.between(0.6, 1.5), (255, 255, 255))

    def circle(
        self,
        at: Point,
        radius: float,
        fill: Colour | None,
        line: Colour | None = None,
        width: int = 1,
    ) -> None:
        self.pen.circle(at, radius * PITCH, fill, line, width)

    def write(self, text: str, at: Point, height: float, colour: Colour) -> None:
        mask = _lettering(self.font, text, self.maybe(0.12))
        self.stamp(mask, at, height, colour, self.between(0.8, 1.15))

    def stamp(
        self, mask: Image.Image, at: Point, height: float, colour: Colour, stretch: float = 1
    ) -> None:
        """Paint through a mask, scaled to a height in cells."""
        tall = max(round(height * PITCH), 1)
        wide = max(round(tall * stretch * mask.width / mask.height), 1)
        corner = (round(at[0] - wide / 2), round(at[1] - tall / 2))
        self.image.paste(colour, corner, mask.resize((wide, tall), Image.Resampling.BILINEAR))

    def offset(self, most: float) -> Point:
        x, y = (self.chance.triangular(-most, most) * PITCH for _ in "xy")
        return x * 0.7, y * 1.3

    def centre(self, cell: tuple[int, int]) -> Point:
        return MARGIN + PITCH * (cell[1] + 0.5), MARGIN + PITCH * (cell[0] + 0.5)

    def box(self, cell: tuple[int, int], gap: float) -> tuple[float, float, float, float]:
        (x, y), reach = self.centre(cell), PITCH / 2 - gap
        return x - reach, y - reach, x + reach - 1, y + reach - 1


@cache
def _lettering(font: ImageFont.FreeTypeFont, text: str, is_bolder: bool) -> Image.Image:
    mask = Image.new("L", (min(80 * len(text), 900), 100))
    ImageDraw.Draw(mask).text(
        (mask.width / 2, 50), text, 255, font, "mm", stroke_width=int(is_bolder)
    )
    return mask.crop(mask.getbbox())


_GLOW = Image.radial_gradient("L").resize((32, 32)).point(lambda each: max(255 - 1.45 * each, 0))
