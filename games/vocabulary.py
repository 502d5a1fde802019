"""A position in words: facts for rule files, and names for people. A game adds its own."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from string import ascii_lowercase
from typing import Any, ClassVar, TypeVar

from games.errors import InputError
from games.game import Cell, Game
from games.position import Position

Method = TypeVar("Method", bound=Callable[..., Any])
Book = Callable[[Position], dict[str, int]]
"""Gives the weight of each move that an opening book has for a position."""

EMPTY = (".", 0)


def fact(pattern: str, *, fixed: bool = False) -> Callable[[Method], Method]:
    """Mark a method as the source of the facts that fit a pattern, such as `?cell holds ?piece`.

    It lists what fills the variables, as tuples if there are several. If there are none, it says
    whether the fact is true. A `fixed` fact is the same in every position, and is read only once.
    """

    def mark(method: Method) -> Method:
        vars(method).update(pattern=pattern, is_fixed=fixed)
        return method

    return mark


class Vocabulary:
    """One position, as the mover sees it. These facts hold for any game."""

    shipped_rules: ClassVar[str | Path | None] = None
    """The opener's rules: a file in assets/rules/, or an absolute path."""
    rules_play_whole_games: ClassVar[bool] = False

    piece_words: ClassVar[dict[str, str]] = {}
    """For plain words: each `piece_name`, and what else people call it, between commas."""
    move_words: ClassVar[dict[str, str]] = {}
    """Likewise for each of the `kinds` of move."""
    paraphrases: ClassVar[dict[str, str]] = {}
    """Words that are understood, and the game's own ways of saying the same."""
    example: ClassVar[str] = "play in the top left corner"
    """An order, to show a person what can be said."""
    forward: ClassVar[int] = 0
    """The way along the rows in which player 0 advances, if pieces do: -1 is up."""

    def __init__(self, position: Position) -> None:
        self.position, self.game = position, position.game

    @classmethod
    def patterns(cls) -> dict[str, str]:
        """Return the pattern of each method that gives facts."""
        members = {name: getattr(cls, name) for name in dir(cls)}
        return {name: each.pattern for name, each in members.items() if hasattr(each, "is_fixed")}

    @classmethod
    def open_book(cls, path: Path, game: Game) -> Book:
        """Check an opening book in the game's usual format, and return the means to read it."""
        raise InputError(f"{game.name} has no format for opening books: write lines in a rule file")

    def cell_name(self, row: int, column: int) -> str | None:
        """Name a cell, or return None for one that is not used."""
        return f"{ascii_lowercase[column]}{len(self.board) - row}"

    def owner(self, mark: Any) -> int:
        """Say which player a mark on the board belongs to."""
        return int(mark == "O")

    def piece_name(self, mark: Any) -> str:
        return str(mark)

    def kinds(self, move: str) -> set[str]:
        """Say which of `move_words` describe a legal move."""
        return set()

    def promotion(self, move: str) -> str:
        """Name the piece that a move turns its own into, if it does."""
        return ""

    def why_not(self, meanings: Collection[str]) -> str:
        """Explain why there is no move of the kinds and regions among a sentence's meanings."""
        return ""

    def alarm(self) -> str:
        """Say what the rules force the mover to answer, if anything."""
        return ""

    def regions(self) -> dict[str, Collection[Cell]]:
        """Name the parts of the board that only this game has names for."""
        return {}

    def corner_size(self) -> int:
        """Say how many rows and columns people mean by a corner."""
        return 1

    @cached_property
    def board(self) -> Any:
        return self.position.board

    @cached_property
    def names(self) -> dict[Cell, str]:
        """The name of each cell that is used."""
        return _cell_names(self.game)

    @cached_property
    def cells(self) -> dict[str, Any]:
        """The mark on each named cell."""
        rows = self.board.tolist()
        return {name: rows[row][column] for (row, column), name in self.names.items()}

    @cached_property
    def pieces(self) -> dict[str, Any]:
        return {name: mark for name, mark in self.cells.items() if mark not in EMPTY}

    @cached_property
    def routes(self) -> dict[str, list[str]]:
        """The cells of each move, in the order in which they are clicked."""
        position, names = self.position, self.names
        return {
            move: [names[cell] for cell in self.game.clicks(position, move)]
            for move in position.legal_moves()
        }

    @fact("?move is legal")
    def legal_moves(self) -> list[str]:
        return self.position.legal_moves()

    @fact("?move leaves ?cell")
    def origins(self) -> Iterator[tuple[str, str]]:
        return ((move, route[0]) for move, route in self.routes.items() if len(route) > 1)

    @fact("?move lands-on ?cell")
    def targets(self) -> Iterator[tuple[str, str]]:
        return ((move, route[-1]) for move, route in self.routes.items() if route)

    @fact("?cell is empty")
    def empty_cells(self) -> Iterator[str]:
        return (name for name in self.cells if name not in self.pieces)

    @fact("?cell is ours")
    def our_cells(self) -> list[str]:
        return self._cells_of(self.position.player)

    @fact("?cell is theirs")
    def their_cells(self) -> list[str]:
        return self._cells_of(1 - self.position.player)

    @fact("?cell holds ?piece")
    def contents(self) -> Iterator[tuple[str, str]]:
        return ((name, self.piece_name(mark)) for name, mark in self.pieces.items())

    @fact("?cell touches ?other", fixed=True)
    def neighbours(self) -> Iterator[tuple[str, str]]:
        steps = (-1, 0, 1)
        for ((row, column), name), down, across in product(self.names.items(), steps, steps):
            if (down or across) and (other := self.names.get((row + down, column + across))):
                yield name, other

    @fact("board counts ?number pieces")
    def piece_count(self) -> list[int]:
        return [len(self.pieces)]

    @fact("game is-at-ply ?number")
    def ply(self) -> list[int]:
        return [self.position.ply]

    @fact("we are ?side")
    def side(self) -> list[str]:
        return [self.game.sides[self.position.player]]

    @fact("they played ?move")
    def last_move(self) -> list[str]:
        return [self.position.last_move] if self.position.last_move else []

    def _cells_of(self, player: int) -> list[str]:
        return [name for name, mark in self.pieces.items() if self.owner(mark) == player]


@cache
def _cell_names(game: Game) -> dict[Cell, str]:
    view = vocabulary_of(game)(game.start())
    rows, columns = view.board.shape
    named = {cell: view.cell_name(*cell) for cell in product(range(rows), range(columns))}
    return {cell: name for cell, name in named.items() if name}


def vocabulary_of(game: Game) -> type[Vocabulary]:
    """Return the game's own vocabulary, or else the general one."""
    return resolve_name(game.vocabulary) if game.vocabulary else Vocabulary
