"""Makes screenshots to be read. It shares no code with the drawing of the training boards.

A board is written as SVG in the colours of real sites and books, rendered by SDL, lettered, and
laid on a page among text, boxes and tables.
"""

import io
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import chess
import chess.svg
import matplotlib
import numpy as np
import pygame
from PIL import Image, ImageDraw, ImageFont, ImageOps

import games
from games.arranging import cells_of

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
SQUARES = [
    *[("#f0d9b5", "#b58863"), ("#eeeed2", "#769656"), ("#dee3e6", "#8ca2ad")],
    *[("#ffce9e", "#d18b47"), ("#ffffff", "#b0b0b0"), ("#e8edf9", "#7389ae")],
    *[("#efdcf5", "#9f7ab5"), ("#fdf3d0", "#c9705a"), ("#d9e0c8", "#6f8f72")],
]
MEN = [
    *[("#161616", "#f6f2e8"), ("#202020", "#d32f2f"), ("#c62828", "#fafafa")],
    *[("#4a2c17", "#f1d9a7"), ("#26324a", "#e8e8f0")],
]
CLOTHS = ["#00802b", "#2e7d32", "#009067", "#3aa05a", "#1e5e3a", "#3b7ea1", "#c9a063", "#ffffff"]
WOODS = ["#dcb35c", "#e3c083", "#f2d49b", "#c8964b", "#ffffff", "#d8d8d0", "#ffcc66"]
TILES = [
    *[("#bbada0", "#eee4da", "#776e65"), ("#222222", "#3f7fd0", "#ffffff")],
    *[("#ffffff", "#ffffff", "#000000"), ("#5d4037", "#deb887", "#3e2723")],
    *[("#eceff1", "#ff9800", "#212121"), ("#101820", "#2f4858", "#f6ae2d")],
]
PAGES = [
    ("#ffffff", "#222222"),
    ("#161512", "#bababa"),
    ("#edebe9", "#4d4d4d"),
    ("#302e2b", "#fff"),
]
PROSE = "Round 3 of the club match began at 7:45 and after 21 moves Black resigned Share Next"
STOPS = '<stop offset="0" stop-color="{}"/><stop offset="1" stop-color="{}"/>'
GRADIENT = '<radialGradient id="{}" gradientUnits="userSpaceOnUse" {}>{}</radialGradient>'
LONGEST = {"chess": 110, "checkers": 70, "othello": 60, "go": 85, "go13": 150, "go7": 45, "go5": 20}


@dataclass
class Artwork:
    """`fonts` are paths. A piece set is a font's path and its twelve letters, or twelve images."""

    fonts: list
    piece_sets: list


def rendered(svg):
    surface = pygame.image.load(io.BytesIO(svg.encode()), "board.svg")
    return Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "RGBA"))


def python_chess_pieces():
    pieces = (chess.Piece.from_symbol(each) for each in "PNBRQKpnbrqk")
    return [rendered(chess.svg.piece(each, 135)) for each in pieces]


def played(name, chance):
    """Return a position from a game of random moves."""
    game = games.load(name)
    if game.is_puzzle:
        return game.shuffle(chance.getrandbits(30))
    position = game.start()
    for _ in range(chance.randint(2, LONGEST[name])):
        moves = position.legal_moves()
        if not moves or (after := position.play(chance.choice(moves))).outcome():
            break
        position = after
    return position


class Diagram:
    """A position's board. All lengths are in cells, from the board's top left corner."""

    def __init__(self, position, artwork, chance, is_turned=False, has_coordinates=None):
        self.position, self.chance, self.artwork = position, chance, artwork
        self.cells = np.array(cells_of(position))[
            :: -1 if is_turned else 1, :: -1 if is_turned else 1
        ]
        self.size, self.is_turned = len(self.cells), is_turned
        self.pitch = chance.randint(*((45, 150) if self.size < 5 else (26, 640 // self.size)))
        self.has_coordinates = chance.random() < 0.6 if has_coordinates is None else has_coordinates
        self.font, self.margin = chance.choice(artwork.fonts), chance.choice([0, 0.15, 0.5, 0.7])
        self.shapes, self.texts, self.grain = [], [], chance.random() < 0.3
        name = position.game.name.rstrip("0123456789")
        getattr(self, name)()
        side, span = round((self.size + 2 * self.margin) * self.pitch), self.size + 2 * self.margin
        box = f"{-self.margin * 100} {-self.margin * 100} {span * 100} {span * 100}"
        svg = f'<svg width="{side}" height="{side}" viewBox="{box}">{"".join(self.shapes)}</svg>'
        self.image = rendered(svg).convert("RGB")
        if self.grain:
            self.add_grain()
        for text, x, y, size, colour in self.texts:
            font = ImageFont.truetype(self.font, size * self.pitch)
            ImageDraw.Draw(self.image).text(self.pixel(x, y), text, colour, font, "mm")
        if name == "chess":
            self.add_chessmen()

    def pixel(self, x, y):
        return round((x + self.margin) * self.pitch), round((y + self.margin) * self.pitch)

    def rect(self, x, y, width, height, fill, more=""):
        place = f'x="{x * 100}" y="{y * 100}" width="{width * 100}" height="{height * 100}"'
        self.shapes.append(f'<rect {place} fill="{fill}" {more}/>')

    def circle(self, x, y, radius, fill, more=""):
        place = f'cx="{x * 100}" cy="{y * 100}" r="{radius * 100}"'
        self.shapes.append(f'<circle {place} fill="{fill}" {more}/>')

    def ground(self, colour):
        self.rect(-1, -1, self.size + 2, self.size + 2, colour)

    def rule(self, first, last, count, colour):
        width = self.chance.choice([1, 1, 2]) / self.pitch
        for at in np.linspace(first, last, count) - width / 2:
            self.rect(at, first, width, last - first, colour)
            self.rect(first, at, last - first, width, colour)

    def where(self, symbols):
        return [(x + 0.5, y + 0.5) for y, x in np.argwhere(np.isin(self.cells, [*symbols]))]

    def some(self, symbols, most):
        places = self.where(symbols)
        return self.chance.sample(places, min(len(places), self.chance.choice([0, most])))

    def label(self, numbers, colour):
        self.margin = max(self.margin, 0.5)
        for at, number in enumerate(numbers):
            letter = "abcdefghjklmn"[self.size - 1 - at if self.is_turned else at]
            self.texts.append((str(number), -0.25, at + 0.5, 0.32, colour))
            self.texts.append((letter, at + 0.5, self.size + 0.25, 0.32, colour))

    def add_grain(self):
        y, x = np.mgrid[: self.image.height, : self.image.width] / self.pitch
        rings = np.sin(
            x * self.chance.uniform(15, 40) + 3 * np.sin(y * 0.7 + x) + 2 * np.sin(x * 7)
        )
        shade = 1 - self.chance.uniform(0.02, 0.06) * (1 + rings)
        self.image = Image.fromarray((np.asarray(self.image) * shade[..., None]).astype(np.uint8))

    def chequer(self, light, dark):
        frame, ink = self.chance.choice(
            [("#212121", "#e5e5e5"), ("#fff", "#333"), ("#5c3a1e", light)]
        )
        self.ground(frame)
        for y, x in np.ndindex(8, 8):
            self.rect(x, y, 1, 1, dark if (x + y) % 2 else light)
        tint = self.chance.choice(["#9bc700", "#ffff33", "#3fa0ff"])
        for x, y in self.some(".", 1) + self.some("PNBRQKpnbrqkwW", 1):
            self.rect(x - 0.5, y - 0.5, 1, 1, tint, 'opacity="0.45"')
        return ink

    def chess(self):
        colours = self.chance.choice(SQUARES)
        ink, numbers = self.chequer(*colours), range(1, 9) if self.is_turned else range(8, 0, -1)
        for x, y in self.some(".", 3):
            self.circle(x, y, 0.15, "#14551e", 'opacity="0.4"')
        if self.has_coordinates and self.chance.random() < 0.5 and self.pitch > 40:
            x, column = self.chance.choice([(0.11, 0), (7.89, 1)])
            for at, number in enumerate(numbers):
                letter = "abcdefgh"[7 - at if self.is_turned else at]
                self.texts.append((str(number), x, at + 0.15, 0.22, colours[(at + column + 1) % 2]))
                self.texts.append((letter, at + 0.88, 7.86, 0.22, colours[at % 2]))
        elif self.has_coordinates:
            self.label(numbers, ink)

    def add_chessmen(self):
        self.pieces = pieces = self.chance.choice(self.artwork.piece_sets)
        scale, way = self.chance.uniform(0.78, 1), self.chance.choice(["ink", "filled", "solid"])
        for index, symbol in enumerate("PNBRQKpnbrqk"):
            if isinstance(pieces, list):
                sprite = pieces[index].resize((round(self.pitch * scale),) * 2, Image.LANCZOS)
            else:
                sprite = self.glyph(*pieces, index, scale, way)
            for x, y in self.where(symbol):
                corner = np.subtract(self.pixel(x, y), np.array(sprite.size) // 2).tolist()
                self.image.paste(sprite, corner, sprite)

    def glyph(self, path, letters, index, scale, way):
        font = ImageFont.truetype(path, self.pitch * scale, layout_engine=ImageFont.Layout.BASIC)
        sprite = Image.new("RGBA", (self.pitch * 2,) * 2)
        pen, middle = ImageDraw.Draw(sprite), (self.pitch, self.pitch)
        if index < 6 and way != "ink":
            outline = {"stroke_width": 1, "stroke_fill": "black"} if way == "solid" else {}
            pen.text(middle, letters[index + 6], "white", font, "mm", **outline)
        if index >= 6 or way != "solid":
            pen.text(middle, letters[index], "black", font, "mm")
        return sprite.crop(sprite.getbbox())

    def checkers(self):
        chance = self.chance
        self.chequer(*chance.choice([*SQUARES, ("#c0392b", "#3a3a3a"), ("#e8d0aa", "#5b3a24")]))
        colours, radius = chance.choice(MEN), chance.uniform(0.34, 0.44)
        rim = f'stroke="{chance.choice(["#000", "#777"])}" stroke-width="{chance.randint(2, 4)}"'
        mark, has_groove = chance.choice(["crown", "crown", "K", "ring"]), chance.random() < 0.5
        for side, colour in zip(("bB", "wW"), colours, strict=True):
            gold = "#ffd54a" if side == "bB" or colour == "#d32f2f" else "#b8860b"
            for x, y in self.where(side):
                self.circle(x, y, radius, colour, rim)
                if has_groove:
                    self.circle(
                        x, y, radius * 0.75, "none", 'stroke="#888" stroke-width="2" opacity=".6"'
                    )
            for x, y in self.where(side[1]):
                if mark == "K":
                    self.texts.append(("K", x, y, 0.45, gold))
                elif mark == "ring":
                    self.circle(x, y, radius / 2, "none", f'stroke="{gold}" stroke-width="6"')
                else:
                    path = f"M{x * 100 - 17} {y * 100 + 13}l-5 -24l13 10l9 -16l9 16l13 -10l-5 24z"
                    self.shapes.append(f'<path d="{path}" fill="{gold}"/>')
        if self.has_coordinates and self.pitch > 40:
            dark = [(x, y) for y, x in np.ndindex(8, 8) if (x + y) % 2]
            for number, (x, y) in enumerate(dark[:: -1 if self.is_turned else 1], 1):
                self.texts.append((str(number), x + 0.13, y + 0.11, 0.18, "#eeeeee"))

    def stones(self, radius, has_rim):
        fills = ["#0a0a0a", "#fbfbfb"]
        if self.chance.random() < 0.5:
            for at, (shine, body) in enumerate([("#777", "#050505"), ("#fff", "#c8c8c8")]):
                for x, y in self.where("XO"[at]):
                    name, place = f"g{x}-{y}", f'cx="{x * 100 - 14}" cy="{y * 100 - 14}" r="55"'
                    stops = STOPS.format(shine, body)
                    self.shapes.append(GRADIENT.format(name, place, stops))
                    self.circle(
                        x, y, radius, f"url(#{name})", 'stroke="#000" stroke-width="3"' * has_rim
                    )
        else:
            for symbol, fill in zip("XO", fills, strict=True):
                for x, y in self.where(symbol):
                    self.circle(x, y, radius, fill, 'stroke="#000" stroke-width="3"' * has_rim)
        for x, y in self.some("XO", 1):
            self.circle(
                x,
                y,
                *self.chance.choice(
                    [(0.1, "red"), (0.22, "none", 'stroke="#888" stroke-width="6"')]
                ),
            )

    def othello(self):
        cloth = self.chance.choice(CLOTHS)
        self.ground("#2b2b2b")
        self.rect(0, 0, 8, 8, cloth)
        self.rule(0, 8, 9, self.chance.choice(["#000", "#123d1f"]))
        for x, y in [(2, 2), (2, 6), (6, 2), (6, 6)] * self.chance.randint(0, 1):
            self.circle(x, y, 0.07, "#000")
        hint = self.chance.uniform(0.07, 0.16), self.chance.choice(["#000", "#fff", "#fd0"])
        for x, y in self.some(".", 7):
            self.circle(x, y, *hint, 'opacity="0.5"')
        self.stones(
            self.chance.uniform(0.36, 0.46), cloth == "#ffffff" or self.chance.random() < 0.5
        )
        if self.has_coordinates:
            self.label(range(1, 9), "#dddddd")

    def go(self):
        wood, size = self.chance.choice(WOODS), self.size
        self.ground(wood)
        self.rule(0.5, size - 0.5, size, self.chance.choice(["#000", "#4b3818"]))
        edge = 3.5 if size > 11 else 2.5
        for x, y in [
            (size / 2,) * 2,
            *((x, y) for x in (edge, size - edge) for y in (edge, size - edge)),
        ]:
            self.circle(x, y, 0.09, "#000")
        self.stones(
            self.chance.uniform(0.42, 0.49),
            wood in ("#ffffff", "#d8d8d0") or self.chance.random() < 0.5,
        )
        if self.has_coordinates:
            self.label(range(size, 0, -1), "#332211")

    def puzzle(self):
        tray, face, ink = self.chance.choice(TILES)
        self.margin /= 4
        self.ground(tray)
        gap, corner = self.chance.uniform(0.01, 0.06), self.chance.choice([0, 6, 14])
        rim = f'rx="{corner}"' + f' stroke="{ink}" stroke-width="2"' * (tray == face or corner == 0)
        size = self.chance.uniform(0.3, 0.62)
        for (y, x), tile in np.ndenumerate(self.cells):
            if tile != ".":
                self.rect(x + gap, y + gap, 1 - 2 * gap, 1 - 2 * gap, face, rim)
                self.texts.append((tile, x + 0.5, y + 0.5, size, ink))


def page(size, font, chance):
    """Draw a page with no board: a bar, lines of text, boxes and a table."""
    paper, ink = chance.choice(PAGES)
    image = Image.new("RGB", size, paper)
    pen, type_ = ImageDraw.Draw(image), ImageFont.truetype(font, chance.randint(12, 20))
    pen.rectangle((0, 0, size[0], 44), chance.choice(["#24292f", "#3b5998", "#dddddd"]))
    for top in range(60, size[1], chance.randint(22, 60)):
        words = " ".join(chance.choices(PROSE.split(), k=chance.randint(0, 14)))
        pen.text((chance.choice([20, size[0] // 2]), top), words, ink, type_)
    for _ in range(chance.randint(1, 6)):
        x, y = chance.randrange(size[0]), chance.randrange(size[1])
        box = (x, y, x + chance.randint(60, 320), y + chance.randint(30, 240))
        pen.rectangle(box, chance.choice([paper, "#629924", "#888888", "#3692e7"]), ink)
    x, y, width = chance.randrange(size[0]), chance.randrange(size[1]), chance.randint(40, 90)
    for row, column in np.ndindex(chance.randint(0, 10), chance.randint(2, 5)):
        left, top = x + column * width, y + row * 28
        pen.rectangle((left, top, left + width, top + 28), paper, ink)
        pen.text((left + 4, top + 4), chance.choice(PROSE.split())[:4], ink, type_)
    return image


def screenshot(diagram, chance):
    """Lay a board on a larger page. Return a file's bytes, and its suffix."""
    board = ImageOps.expand(diagram.image, chance.choice([0, 0, 2]), "black")
    size = (board.width + chance.randint(60, 900), board.height + chance.randint(60, 400))
    image = page(size, diagram.font, chance)
    image.paste(board, [chance.randint(0, a - b) for a, b in zip(size, board.size, strict=True)])
    if chance.random() < 0.25:
        zoom = chance.uniform(0.75, 1.5)
        image = image.resize([round(each * zoom) for each in size], Image.BICUBIC)
    file = io.BytesIO()
    if chance.random() < 0.4:
        image.save(file, "JPEG", quality=chance.randint(50, 90))
        return file.getvalue(), ".jpg"
    image.save(file, "PNG", compress_level=1)
    return file.getvalue(), ".png"


def sample(name, artwork, seed):
    """Return a position, its diagram and its screenshot. Some are seen from Black's side."""
    chance = random.Random(f"{name} {seed}")
    position = played(name, chance)
    is_turned = name in ("chess", "checkers") and chance.random() < 0.25
    diagram = Diagram(position, artwork, chance, is_turned)
    return position, diagram, screenshot(diagram, chance)


@cache
def at_hand():
    """What any installation has: matplotlib's fonts and python-chess's pieces."""
    sets = [python_chess_pieces(), (FONTS / "DejaVuSans.ttf", "♙♘♗♖♕♔♟♞♝♜♛♚")]
    return Artwork([FONTS / "STIXGeneral.ttf", FONTS / "cmss10.ttf"], sets)


def drawn(name, text, **options):
    position = games.load(name).parse(text)
    return Diagram(position, at_hand(), random.Random(1), **options).image
