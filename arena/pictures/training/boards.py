"""Draws each kind of board, with its pieces, in a style made up at random."""

from itertools import product

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from arena.pictures.network import LUMA
from arena.pictures.training.pieces import SYMBOLS, distorted
from arena.pictures.training.sketch import CELLS, MARGIN, PITCH, SIDE, SIZE, Colour, Point, Sketch
from games.arranging import EMPTY

_THICKEN = [min(4 * each, 255) for each in range(256)]
_FAINT = [each // 3 for each in range(256)]


class Chess(Sketch):
    def draw(self) -> list[str]:
        darker = self.squares(0.3)
        pieces, scale = (
            self.artwork.chess_set(self.chance),
            self.chance.triangular(0.48, 1.05, 0.85),
        )
        style = self.chance.choices(("ink", "filled", "solid", "two inks"), (3, 5, 3, 0.7))[0]
        light, dark = self.colour(0.8, 1, 0.6), self.colour(0, 0.33 if self.maybe(0.3) else 0.12)
        ink = self.colour(0, 0.12) if style == "filled" else dark
        edge = self.chance.choice((0, 0, 1, 1, 2))
        rims = (self.colour(0, 0.3), self.chance.choice((light, ink, (0, 0, 0), (128, 128, 128))))
        detail = self.chance.choice((light, light, self.colour(0.3, 0.7)))
        offset, shadow = self.offset((1.08 - scale) / 3.5), self.maybe(0.15)
        weight = (
            (np.linspace(0, 1, 256) ** self.chance.lognormvariate(0.1, 0.4) * 255).round().tolist()
        )
        if style == "ink" and LUMA @ darker < LUMA @ dark + 50:
            style, ink = "filled", (0, 0, 0)
        labels = [self.chance.choice(SYMBOLS) if self.maybe(0.85) else EMPTY for _ in CELLS]
        for cell, label in zip(CELLS, labels, strict=True):
            if label == EMPTY:
                self.hint(cell)
                continue
            is_white = label.isupper()
            piece = distorted(pieces[label.lower() if style == "solid" else label], self.chance)
            size = [round(PITCH * scale / 0.8 * self.between(0.92, 1.05)) for _ in "xy"]
            shade, body = piece.resize((size[0], size[1]), Image.Resampling.BILINEAR).split()
            shade = shade.point(weight)
            inked = ImageChops.multiply(ImageChops.invert(shade), body)
            layers = [
                (ink if is_white else dark, body),
                (light if is_white else detail, ImageChops.multiply(shade, body)),
            ]
            if style != "filled":
                layers = [(light if is_white and style != "ink" else dark, inked)]
            if edge and style != "ink" and (style != "filled" or not is_white):
                rim = layers[0][1].filter(ImageFilter.BoxBlur(edge)).point(_THICKEN)
                layers.insert(0, (rims[not is_white], rim))
            x, y = np.add(self.centre(cell), offset) - np.divide(size, 2)
            if shadow:
                self.pen.bitmap((round(x) + 2, round(y) + 2), body.point(_FAINT), (0, 0, 0))
            for colour, mask in layers:
                self.image.paste(colour, (round(x), round(y)), mask)
        self.arrow()
        return labels


class Checkers(Sketch):
    def draw(self) -> list[str]:
        darker = self.squares(0)
        sides = [
            self.colour(0, 0.4),
            self.colour(0.3, 1) if self.maybe(0.5) else self.colour(0.9, 1),
        ]
        radius, rim = self.between(0.3, 0.47), self.rims(sides, darker)
        grooves = [self.between(0.45, 0.88) for _ in range(self.chance.choice((0, 0, 1, 1, 2)))]
        groove = (
            *self.chance.choice(((0, 0, 0), (255, 255, 255), (128, 128, 128))),
            self.chance.randint(25, 85),
        )
        mark = self.chance.choices(
            ("crown", "glyph", "letter", "star", "ring", "dot", "stack"),
            (6, 3, 3, 1.5, 2.5, 1.5, 1.5),
        )[0]
        is_gold, gloss = self.maybe(0.55), self.maybe(0.35) * self.between(0, 1)
        depth = self.maybe(0.3) * self.between(1, 4)
        men = self.chance.choice(self.artwork.checkers) if self.maybe(0.05) else None
        is_ringed = mark in ("crown", "glyph", "letter", "star") and not men and self.maybe(0.2)
        labels = self.chance.choices((EMPTY, "disc", "king"), (1, 2, 2), k=len(CELLS))
        for cell, label in zip(CELLS, labels, strict=True):
            (x, y), side = self.centre(cell), self.chance.randrange(2)
            if label == EMPTY:
                self.hint(cell)
            elif men:
                shade, body = men[("bw" if label == "disc" else "BW")[side]].split()
                inked = ImageChops.multiply(ImageChops.invert(shade), body)
                self.stamp(inked, (x, y), radius * 2.5, self.against(darker))
            elif label == "king" and mark == "stack":
                for lift in (-0.07 * PITCH, 0.08 * PITCH):
                    edge = rim[side] or self.against(sides[side], 0.15)
                    self.disc((x, y - lift), radius * 0.92, sides[side], edge, gloss, depth)
            else:
                self.disc((x, y), radius, sides[side], rim[side], gloss, depth)
                for each in grooves:
                    self.circle((x, y), radius * each, None, groove, self.chance.randint(1, 2))
                if is_ringed:
                    self.circle((x, y), radius * 0.78, None, self.against(sides[side]), 2)
                gold = (
                    self.chance.randint(200, 255),
                    self.chance.randint(150, 220),
                    self.chance.randint(0, 70),
                )
                shows = is_gold and np.abs(np.subtract(gold, sides[side])).max() > 90
                if label == "king":
                    self._crown(mark, (x, y), radius, gold if shows else self.against(sides[side]))
        self.arrow()
        ringed = "disc" if is_ringed else "king" if mark in ("ring", "dot") and not men else None
        return ["ringed" if label == ringed else label for label in labels]

    def _crown(self, mark: str, at: Point, radius: float, colour: Colour) -> None:
        size = radius * self.between(0.7, 1.35)
        if mark == "glyph":
            shade, body = self.chance.choice(self.artwork.common)[
                self.chance.choice("KQkq")
            ].split()
            self.stamp(ImageChops.multiply(ImageChops.invert(shade), body), at, size * 1.4, colour)
        elif mark == "letter":
            self.write(self.chance.choice("KKKKKDW"), at, size * 0.8, colour)
        elif mark == "ring":
            self.circle(
                at, radius * self.between(0.35, 0.85), None, colour, self.chance.randint(2, 5)
            )
        elif mark == "dot":
            self.circle(at, radius * self.between(0.25, 0.55), colour)
        else:
            count, dip, tall = (
                self.chance.choice((5, 5, 7, 9)),
                self.between(-0.2, 0.5),
                self.between(0.5, 0.9),
            )
            hip = self.between(0.65, 1)
            spikes = enumerate(np.linspace(-1, 1, count))
            shape = [
                (-hip, tall),
                *((x, dip * tall if n % 2 else tall * (abs(x) * 0.3 - 1)) for n, x in spikes),
                (hip, tall),
            ]
            if mark == "star":
                turns = enumerate(np.arange(10) * np.pi / 5)
                shape = [
                    (np.sin(a) * (1.1, 0.45)[n % 2], -np.cos(a) * (1.1, 0.45)[n % 2])
                    for n, a in turns
                ]
            points = [
                (at[0] + x * size * PITCH / 2, at[1] + y * size * PITCH / 2) for x, y in shape
            ]
            if self.maybe(0.85):
                self.pen.polygon(points, colour, (0, 0, 0) if self.maybe(0.2) else None)
            else:
                self.pen.line([*points, points[0]], colour, 2)


class Othello(Sketch):
    def draw(self) -> list[str]:
        ground = self.colour(0.2, 0.8) if self.maybe(0.85) else self.colour(0.9, 1)
        self.squares(0, ground)
        is_ringed = LUMA @ ground < 170 and self.maybe(0.25)
        labels = self.stones(ground, self.between(0.31, 0.49), CELLS)
        for cell, label in zip(CELLS, labels, strict=True):
            if label == EMPTY and is_ringed:
                ring = (*self.against(ground, 0.15), self.chance.randint(90, 255))
                self.circle(
                    self.centre(cell),
                    self.between(0.2, 0.43),
                    None,
                    ring,
                    self.chance.randint(1, 2),
                )
            elif label == EMPTY:
                self.hint(cell)
        return labels


class Go(Sketch):
    def draw(self) -> list[str]:
        ground = self.colour(0.5, 1, 0.8) if self.maybe(0.85) else self.colour(0.15, 0.5)
        ink, width = self.against(ground, 0.14), self.chance.choice((1, 1, 2, 2, 3, 4))
        # The board ends within the sketch on some sides. Beyond that there is no point.
        top, left = (self.chance.choice((-2, 0, 1)) for _ in "yx")
        bottom, right = (self.chance.choice((SIZE + 1, SIZE - 1, SIZE - 2)) for _ in "yx")
        lines = np.array([*self.centre((top, left)), *self.centre((bottom, right))])
        outwards = np.array([-1, -1, 1, 1])
        pad = self.chance.choice((0.5, 1, 1, self.between(0.45, 1.5), self.between(0.45, 1.5)))
        self.pen.rectangle(
            (lines + outwards * pad * PITCH).tolist(), ground, ink, self.chance.choice((0, 0, 1, 3))
        )
        self.texture()
        x0, y0, x1, y1 = (lines + outwards * PITCH / 2 * self.maybe(0.08)).tolist()
        pencil = (*ink, 255 if width > 1 else self.chance.randint(130, 255))
        beside, has_coordinates = self.between(0.6, 1.1) * PITCH, self.maybe(0.5)
        for index in range(SIZE):
            x, y = self.centre((index, index))
            if left <= index <= right:
                self.pen.line((x, y0, x, y1), pencil, width)
                for end in (lines[1] - beside, lines[3] + beside) * has_coordinates:
                    self.write(self.chance.choice("ABCDEFGHJ"), (x, end), 0.27, ink)
            if top <= index <= bottom:
                self.pen.line((x0, y, x1, y), pencil, width)
                for end in (lines[0] - beside, lines[2] + beside) * has_coordinates:
                    self.write(str(self.chance.randint(1, 13)), (end, y), 0.27, ink)
        if self.maybe(0.3):
            self.pen.rectangle((lines + outwards).tolist(), None, ink, width + 2)
        points = [*product(range(top, bottom + 1), range(left, right + 1))]
        for cell in self.chance.sample(points, len(points) // 4):
            self.circle(self.centre(cell), self.between(0.05, 0.15), ink)
        labels = self.stones(ground, self.between(0.36, 0.51), points)
        for cell, label in zip(CELLS, labels, strict=True):
            if label == EMPTY and self.maybe(0.1):
                self.hint(cell)
        return labels


class Tiles(Sketch):
    least_pitch = 14

    def draw(self) -> list[str]:
        tray, faces = (
            self.colour(0, 1),
            [self.colour(0, 1) for _ in range(self.chance.choice((1, 1, 2, 6)))],
        )
        gap = self.chance.choice((0, 1, 2, self.between(0, 8)))
        pad = self.between(0, 0.4) * PITCH * self.maybe(0.7)
        self.pen.rectangle(
            (MARGIN - pad, MARGIN - pad, SIDE - MARGIN + pad, SIDE - MARGIN + pad), tray
        )
        corner = self.chance.choice((0, 0, self.between(0, 14), self.between(0, 30)))
        edge, width = self.against(faces[0], 0.1), self.chance.choice((0, 0, 1, 2, 3))
        is_bare = self.maybe(0.25)  # As when the reader zooms in on small digits.
        height, offset = self.between(0.22, 0.62), self.offset(0.13)
        lip, has_well = self.maybe(0.25) * self.between(1, 4), self.maybe(0.5)
        labels = [str(self.chance.randint(1, 15)) if self.maybe(0.9) else EMPTY for _ in CELLS]
        fills = [
            self.chance.choice(faces) if label != EMPTY else self.colour(0, 1) for label in labels
        ]
        for cell, label, fill in zip(CELLS, labels, fills, strict=True):
            box = self.box(cell, 0 if is_bare else gap)
            if is_bare:
                self.pen.rectangle(np.add(box, (-9, -9, 9, 9)).tolist(), faces[0])
            elif label != EMPTY or has_well:
                self.pen.rounded_rectangle(
                    np.add(box, (0, lip, 0, lip)).tolist(), corner, (0, 0, 0, 90)
                )
                self.pen.rounded_rectangle(box, corner, fill, edge, width)
        self.texture()
        for cell, label, fill in zip(CELLS, labels, fills, strict=True):
            self.font = self.chance.choice(self.artwork.fonts)
            at = np.add(self.centre(cell), offset) + self.offset(0.03)
            size = min(height * self.between(0.9, 1.1), 0.62 if len(label) == 1 else 0.48)
            if label != EMPTY or self.maybe(0.15):
                self.write(
                    label.replace(EMPTY, "0"),
                    (at[0], at[1]),
                    size,
                    self.against(faces[0] if is_bare else fill),
                )
        return labels


SKETCHES: dict[str, type[Sketch]] = {
    "chess": Chess,
    "checkers": Checkers,
    "othello": Othello,
    "go": Go,
    "tiles": Tiles,
}
