"""Files of positions. A line has a position, then operations that each end in a semicolon."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from games.errors import InputError
from games.formats.movetext import ESCAPED
from games.formats.registry import own_format
from games.game import Game
from games.plumbing.archives import unpack
from games.plumbing.text import decode, numbered_lines
from games.position import Position

POSITION_SUFFIXES = (".epd", ".fen", ".obf")
SAMPLE_LINES = 20
OPERAND = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s;:][^\s;]*+)|;')


class Problem(NamedTuple):
    """A position and what its file says about it.

    EPD's `bm Qg6 Rf1; id "A";` is `{"bm": ["Qg6", "Rf1"], "id": ["A"]}`, and
    OBF's `G8:+18; H1:+12;` is `{"g8": ["+18"], "h1": ["+12"]}`. Names are in lower case.
    """

    position: Position
    operations: Mapping[str, list[str]]


class PositionLine(NamedTuple):
    """One entry of a file of positions, with its place in words and its file's suffix."""

    place: str
    suffix: str
    text: str

    def problem(self, game: Game) -> Problem:
        """Parse it, or raise why it cannot be."""
        position, operations = own_format(game).split_position(self.text)
        return Problem(game.parse(position), _operations(operations))


def position_lines(path: str | Path, encoding: str | None = None) -> Iterator[PositionLine]:
    """Yield each line that is neither blank nor a comment."""
    members = unpack(path)
    for member in members:
        where = f" of {member.name}" if len(members) > 1 else ""
        for number, line in numbered_lines(decode(member.data, encoding).replace("\0", " ")):
            if line.strip(" \t,;") and not line.lstrip().startswith(("#", "%", ";", "//")):
                yield PositionLine(f"line {number}{where}", member.suffix, line.strip())


def read_positions(
    path: str | Path,
    game: Game,
    encoding: str | None = None,
    skip: Callable[[InputError], object] | None = None,
) -> Iterator[Problem]:
    """Yield each position, with its operations, from EPD, OBF or any file with one on a line.

    A bad line raises its error, unless there is a `skip` to hand the error to.
    """
    line = None
    for line in position_lines(path, encoding):
        try:
            yield line.problem(game)
        except InputError as error:
            if skip is None:
                raise InputError(f"{path}, {line.place}: {error}") from None
            skip(InputError(f"{line.place}: {error}"))
    if line is None:
        raise InputError(f"{path} holds no positions")


def holds_positions(path: str | Path, game: Game, encoding: str | None = None) -> bool:
    """Tell a file of positions from one of games: by its suffix, or else by its first lines."""
    lines = list(islice(position_lines(path, encoding), SAMPLE_LINES))
    fits = [line.suffix in POSITION_SUFFIXES or _is_position(line, game) for line in lines]
    return any(fits) and (fits[0] or 2 * sum(fits) >= len(fits))


def _is_position(line: PositionLine, game: Game) -> bool:
    try:
        line.problem(game)
    except InputError:
        return False
    return True


def _operations(text: str) -> dict[str, list[str]]:
    operations: dict[str, list[str]] = {}
    operands: list[str] | None = None
    for token in OPERAND.finditer(text):
        if token[0] == ";":
            operands = None
        elif operands is None:
            name, _, score = token[0].partition(":")
            operands = operations[name.lower()] = [score] if score else []
        else:
            operands.append(token[2] or ESCAPED.sub(r"\1", token[1]))
    return operations
