"""Reads and edits what a node says beside its move: words, a mark, a clock, arrows and circles.

PGN and its relatives keep the last three as commands in a comment, such as `[%clk 0:05:00]`,
`[%cal Ge2e4]` and `[%csl Re4]`. SGF has properties for them.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from string import ascii_lowercase

from arena.review.annotation import MOVE_GLYPHS, NOTE
from arena.window.model.cells import Cell, Route
from games.drawing.style import style_of
from games.formats.movetext import GLYPHS
from games.game import Game
from games.movetree import Node

COMMAND = re.compile(r"\[%(\w+)\s*([^\]]*)\]")
CLOCK = re.compile(r"(?:(\d{1,4}):)?(?:(\d{1,4}):)?(\d{1,7}(?:\.\d{1,9})?)")
DRAWN = re.compile(r"([GRBY])([a-z]\d{1,2})([a-z]\d{1,2})?", re.IGNORECASE)
SGF_SYMBOLS = {"CR": "circle", "TR": "triangle", "SQ": "square", "MA": "cross"}
SIGNS = {number: sign for sign, number in reversed(GLYPHS.items())} | {7: "", 17: "-/+"}
"""Each glyph's usual sign, or one that the window's font can write."""


@dataclass(frozen=True)
class Shape:
    """An arrow along two cells, or on one cell a `symbol` or a `label`."""

    route: Route
    colour: str = "G"
    """G, R, B or Y: green, red, blue or yellow."""
    symbol: str = "circle"
    label: str = ""


def words_of(node: Node, game: Game) -> str:
    """Return a node's comments as they are read: without commands, or a file's line breaks."""
    if not (node.comments or node.starting_comments):
        return ""
    return _words((*node.starting_comments, *node.comments), _is_sgf(game))


def own_words(node: Node, game: Game) -> str:
    """Return the words that a person may edit, which are all but a review's."""
    texts = (*node.starting_comments, *node.comments)
    return _words(tuple(NOTE.sub("", each) for each in texts), _is_sgf(game))


def set_words(node: Node, words: str) -> None:
    """Replace `own_words`, and keep the commands."""
    text = " ".join([*node.starting_comments, *node.comments])
    notes = [found[0].strip() for found in NOTE.finditer(text)]
    commands = [found[0] for found in COMMAND.finditer(NOTE.sub("", text))]
    node.starting_comments = []
    node.comments = [*filter(None, [" ".join([words, *commands]).strip(), *notes])]


def mark_of(node: Node) -> str:
    """Return a move's `!`, `?`, `!!`, `??`, `!?` or `?!`, if it has one."""
    return next((SIGNS[glyph] for glyph in node.glyphs if glyph in MOVE_GLYPHS), "")


def signs_of(node: Node) -> str:
    """Return the signs of a move's other glyphs, such as `+=`."""
    return " ".join(SIGNS.get(each, "") for each in node.glyphs if each not in MOVE_GLYPHS).strip()


def set_mark(node: Node, mark: str) -> None:
    others = [glyph for glyph in node.glyphs if glyph not in MOVE_GLYPHS]
    node.glyphs = [GLYPHS[mark], *others] if mark else others


def clock_of(node: Node) -> float | None:
    """Return the seconds that the player had left after a node's move, if the file says."""
    sgf = [value for name in ("BL", "WL") for value in node.properties.get(name, ())]
    for text in (*_commands(node, "clk"), *sgf):
        if found := CLOCK.fullmatch(text.strip()):
            parts = [float(part) for part in found.groups() if part]
            return sum(part * 60**power for power, part in enumerate(reversed(parts)))
    return None


def clocks_at(node: Node) -> dict[int, float]:
    """Return each player's clock as it stood after their last move, as far as it is known."""
    clocks: dict[int, float | None] = {}
    at: Node | None = node
    while at and len(clocks) < 2:
        if at.move and at.position:
            clocks.setdefault(1 - at.position.player, clock_of(at))
        at = at.parent
    return {player: seconds for player, seconds in clocks.items() if seconds is not None}


def shapes_of(node: Node, game: Game) -> list[Shape]:
    """List what is drawn on the board at a node. Whatever names no cell is passed over."""
    if not (node.comments or node.properties):
        return []
    cells, shapes = _cells_by_name(game, False), []
    for item in _drawn(node):
        if found := DRAWN.fullmatch(item):
            names = [name.lower() for name in found.groups()[1:] if name]
            if all(name in cells for name in names):
                route = tuple(dict.fromkeys(cells[name] for name in names))
                shapes.append(Shape(route, found[1].upper()))
    return shapes + _sgf_shapes(node, game)


def toggle_shape(node: Node, game: Game, shape: Shape) -> None:
    """Draw an arrow or a circle at a node, recolour it, or rub it out if it is there."""
    names = {cell: name for name, cell in _cells_by_name(game, _is_sgf(game)).items()}
    if not all(cell in names for cell in shape.route):
        return
    if _is_sgf(game):
        name = "CR" if len(shape.route) == 1 else "AR"
        value = ":".join(names[cell] for cell in shape.route)
        values = node.properties.pop(name, ())
        kept = tuple(each for each in values if each != value)
        if values := kept if value in values else (*kept, value):
            node.properties[name] = values
        return
    place, drawn = "".join(names[cell] for cell in shape.route), _drawn(node)
    items = [each for each in drawn if each[1:].lower() != place]
    items += [] if shape.colour + place in drawn else [shape.colour + place]
    arrows = [each for each in items if (found := DRAWN.fullmatch(each)) and found[3]]
    lists = {"csl": [each for each in items if each not in arrows], "cal": arrows}
    written = "".join(f"[%{name} {','.join(each)}]" for name, each in lists.items() if each)
    for comments in (node.starting_comments, node.comments):
        bare = (re.sub(r"\[%c[as]l\b[^\]]*\]", "", each).strip() for each in comments)
        comments[:] = filter(None, bare)
    node.comments += [written] if written else []


def _is_sgf(game: Game) -> bool:
    return game.record_format == "sgf"


@lru_cache(2**14)
def _words(comments: tuple[str, ...], keeps_line_breaks: bool) -> str:
    text = ("\n" if keeps_line_breaks else " ").join(COMMAND.sub(" ", each) for each in comments)
    paragraphs = text.splitlines() if keeps_line_breaks else re.split(r"\n\s*\n", text)
    spacing = "\n" if keeps_line_breaks else "\n\n"
    return spacing.join(" ".join(each.split()) for each in paragraphs).strip()


def _commands(node: Node, *names: str) -> list[str]:
    comments = (*node.starting_comments, *node.comments)
    return [value for each in comments for name, value in COMMAND.findall(each) if name in names]


def _drawn(node: Node) -> list[str]:
    return " ".join(_commands(node, "csl", "cal")).replace(",", " ").split()


def _sgf_shapes(node: Node, game: Game) -> list[Shape]:
    cells, shapes = _cells_by_name(game, True), []
    for name, values in node.properties.items():
        for first, _, second in (value.partition(":") for value in values):
            start, end = cells.get(first.strip()), cells.get((second or first).strip())
            if start and name == "LB":
                shapes.append(Shape((start,), label=re.sub(r"\\(.)", r"\1", second)))
            elif start and end and name in ("AR", "LN") and start != end:
                shapes.append(Shape((start, end)))
            elif start and end and name in SGF_SYMBOLS:
                spans = (range(min(ends), max(ends) + 1) for ends in zip(start, end, strict=True))
                area = product(*spans)
                shapes += [Shape(((row, column),), "G", SGF_SYMBOLS[name]) for row, column in area]
    return shapes


@cache
def _cells_by_name(game: Game, for_sgf: bool) -> dict[str, Cell]:
    """Name the cells as the game's moves do, or else as on a chess board."""
    style = style_of(game)
    columns, rows = style.coordinates
    if for_sgf:
        columns = rows = ascii_lowercase
    elif not (rows and columns[0].isalpha()):
        columns, rows = ascii_lowercase, [*map(str, range(style.rows, 0, -1))]
    return {
        (across + down).lower(): (row, column)
        for row, down in enumerate(rows[: style.rows])
        for column, across in enumerate(columns[: style.columns])
    }
