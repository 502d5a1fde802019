"""One line of a file of positions: the position, then operations that each end in a semicolon."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from games.formats.movetext import ESCAPED
from games.game import Game
from games.position import Position

OPERAND = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s;:][^\s;]*+)|;')


class Problem(NamedTuple):
    """A position and what its file says about it.

    EPD's `bm Qg6 Rf1; id "A";` is `{"bm": ["Qg6", "Rf1"], "id": ["A"]}`, and
    OBF's `G8:+18; H1:+12;` is `{"g8": ["+18"], "h1": ["+12"]}`. Names are in lower case.
    """

    position: Position
    operations: Mapping[str, list[str]]


def read_problem(game: Game, position: str, rest: str) -> Problem:
    """Parse the two halves of a line."""
    operations: dict[str, list[str]] = {}
    operands: list[str] | None = None
    for token in OPERAND.finditer(rest):
        if token[0] == ";":
            operands = None
        elif operands is None:
            name, _, score = token[0].partition(":")
            operands = operations[name.lower()] = [score] if score else []
        else:
            operands.append(token[2] or ESCAPED.sub(r"\1", token[1]))
    return Problem(game.parse(position), operations)
