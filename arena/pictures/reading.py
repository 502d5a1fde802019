"""Reads a position from a picture: finds the grid, reads its cells, and fills in the rest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

import games
from arena.pictures import orientation
from arena.pictures.grid import Pyramid
from arena.pictures.search import SURE, Board, find_board
from games.arranging import EMPTY, cells_of
from games.compiler import Array
from games.errors import InputError
from games.game import Cell, Game
from games.position import Position

BOARDS = {
    "chess": ("chess", 8),
    "othello": ("othello", 8),
    "checkers": ("checkers", 8),
    "go": ("go", 9),
    "puzzle15": ("tiles", 4),
    "puzzle8": ("tiles", 3),
    "go13": ("go", 13),
    "go7": ("go", 7),
    "go5": ("go", 5),
}
"""Each game's kind of board, and its size, in the order in which they are tried."""
CLEAR_ADVANCE = {"chess": 2.0, "checkers": 1.3}
"""The `advance` that shows a board to be seen from Black's side. Few chess diagrams are."""


@dataclass(frozen=True)
class Reading:
    """A board as it was read, turned the usual way up. It need not be a legal position."""

    game: Game
    cells: Array
    is_doubtful: Array
    is_turned: bool | None = None
    """Whether it was seen from Black's side. None in a game whose board has no sides."""
    mover: int | None = None
    """Who is to move, if that is known."""

    @property
    def doubtful(self) -> list[Cell]:
        return [(row, column) for row, column in np.argwhere(self.is_doubtful).tolist()]

    @property
    def needs_checking(self) -> bool:
        """Whether a cell is doubtful, or the position is not legal."""
        with suppress(InputError):
            self.position(self.player)
            return bool(self.doubtful)
        return True

    @property
    def player(self) -> int:
        """The `mover`, or else a guess: the likelier side, unless it may not or cannot move."""
        if self.mover is not None:
            return self.mover
        if self.game.is_puzzle or cells_of(self.game.start()) == tuple(map(tuple, self.cells)):
            return 0
        black, white = ((self.cells == each).sum() for each in "XO")
        guesses = {"othello": (black + white) % 2, "go": black > white, "chess": self.is_turned}
        likely = int(guesses.get(_board_of(self.game)[0]) or 0)
        legal = []
        for player in (likely, 1 - likely):
            with suppress(InputError):
                legal.append(self.position(player))
        can_move = (each for each in legal if each.legal_moves() != ["pass"])
        return next((each.player for each in can_move), likely)

    def rights(self, player: int) -> list[str]:
        """List what is usual where a board does not show it, such as castling."""
        usual = self.game.rights(self.cells.tolist(), player)
        return [name for name, is_usual in usual.items() if is_usual]

    def position(self, player: int) -> Position:
        return self.game.arrange(self.cells.tolist(), player, self.rights(player))

    def with_mover(self, player: int) -> "Reading":
        return replace(self, mover=player)

    def turned(self) -> "Reading":
        """Return the reading of the same picture, taken to be seen from the other side."""
        cells, is_doubtful = self.cells[::-1, ::-1], self.is_doubtful[::-1, ::-1]
        return replace(self, cells=cells, is_doubtful=is_doubtful, is_turned=not self.is_turned)


def read(picture: Image.Image, game: Game, name: str = "the picture") -> Reading:
    """Read a board of this game, or say why there is none."""
    if not _board_of(game)[0]:
        known = "chess, checkers, Othello, Go and the sliding puzzles"
        raise InputError(f"pictures are read for {known}, but not for {game.name}")
    reading = read_any(picture, game, name, is_thorough=False)
    if reading.game != game:
        raise InputError(f"{name} shows a board of {reading.game.name}, not of {game.spec}")
    return reading


def read_any(
    picture: Image.Image, likely: Game, name: str = "the picture", is_thorough: bool = True
) -> Reading:
    """Read a board of the `likely` game or, if that is not convincing, of any other.

    Unless it `is_thorough`, the others get only a quick look.
    """
    pyramid, found = Pyramid(picture), []
    looks = [(game, each, game is likely) for game, each in _candidates(likely)]
    if is_thorough:  # Only Go has a slower way of looking.
        looks += [(game, each, True) for game, each, done in looks if each[0] == "go" and not done]
    for game, (kind, size), is_slow in looks:
        if board := find_board(picture, pyramid, kind, size, is_slow):
            is_known = board.is_convincing or kind == "chess"  # Nothing else passes for chessmen.
            if is_known or game is likely:
                found.append((board, kind, game))
            if is_known and not board.is_part:
                break
    if not found:
        raise InputError(f"found no board in {name}: it must show a whole one, flat and upright")
    board, kind, game = found[-1]
    if board.is_part:
        raise InputError(f"the board in {name} is not of a size that is played here")
    return _reading(picture, board, kind, games.load(game) if isinstance(game, str) else game)


def _candidates(likely: Game) -> Iterator[tuple[Game | str, tuple[str, int]]]:
    own = _board_of(likely)
    if own[0]:
        yield likely, own
    yield from ((name, board) for name, board in BOARDS.items() if board != own)


def _board_of(game: Game) -> tuple[str, int]:
    """Return a game's kind of board, which is empty if none is read, and its size."""
    kind, _ = BOARDS.get("" if game.file else game.name.removesuffix("960"), ("", 0))
    return kind, len(game.start().board)


def _reading(picture: Image.Image, board: Board, kind: str, game: Game) -> Reading:
    cells, chances = (each.reshape(board.grid.size, -1) for each in board.decoded)
    if kind not in CLEAR_ADVANCE:
        return Reading(game, cells, chances < SURE)
    if kind == "chess":
        is_turned = orientation.numbers_run_down(picture, board.grid)
        white, black = np.char.isupper(cells), np.char.islower(cells)
    else:
        if not ((cells != EMPTY) & (np.indices(cells.shape).sum(0) % 2 == 1)).any():
            cells, chances = cells[:, ::-1], chances[:, ::-1]  # The board was drawn mirrored.
        white, black = cells == "w", cells == "b"
        # A man on the far row would have been crowned.
        usual, turned = (white[row].any() or black[~row].any() for row in (7, 0))
        is_turned = bool(turned)
        if usual == turned:
            is_turned = orientation.numbers_run_up(picture, board.grid)
    if is_turned is None:
        is_turned = orientation.advance(white, black) > CLEAR_ADVANCE[kind]
    is_used = np.indices(cells.shape).sum(0) % 2 == 1 if kind == "checkers" else True
    reading = Reading(game, cells, (chances < SURE) & is_used, False)
    return reading.turned() if is_turned else reading
