"""A position that is being set up. Until it is finished it need not be a legal one."""

import random
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from arena.window.model.cells import EMPTY, Cell, Grid, occupied
from games.arranging import cells_of
from games.errors import InputError
from games.game import Game
from games.position import Position
from games.vocabulary import vocabulary_of

SAMPLE_GAMES, SAMPLE_PLIES = 4, 200


class Draft:
    """`cells` has the symbols of `Position.board`, as text, with `EMPTY` for an empty cell.

    `doubtful` cells are marked until the person has changed or confirmed them: they are for a
    board that was read from somewhere, and perhaps misread.
    """

    def __init__(
        self, game: Game, cells: Sequence[Sequence[str]], player: int, doubtful: Iterable[Cell] = ()
    ) -> None:
        self.game, self.player = game, player
        self.cells: Grid = tuple(map(tuple, cells))
        self.doubtful = set(doubtful)
        self.usable = vocabulary_of(game)(game.start()).names.keys()
        """The cells on which a piece may stand."""
        self.position: Position | None = None
        self.fault = ""
        """Why there is no `position`."""
        self._choices: dict[str, bool] = {}
        self._check()

    @classmethod
    def of(cls, position: Position, doubtful: Iterable[Cell] = ()) -> "Draft":
        draft = cls(position.game, cells_of(position), position.player)
        draft.load(position)
        draft.doubtful = set(doubtful)
        return draft

    @property
    def rights(self) -> dict[str, bool]:
        """What the board leaves open, such as castling, and whether each is granted."""
        usual = self.game.rights(self.cells, self.player)
        return {name: self._choices.get(name, default) for name, default in usual.items()}

    def load(self, position: Position) -> None:
        """Start again from a position, which is kept exactly as it is until the next edit."""
        self.cells, self.player, self.doubtful = cells_of(position), position.player, set()
        names = [*self.game.rights(self.cells, self.player)]
        for granted in (each for n in range(len(names) + 1) for each in combinations(names, n)):
            self._choices = {name: name in granted for name in names}
            self._check()
            if self.position and self.position.key == position.key:
                break
        self.position, self.fault = self.game.parse(str(position)), ""

    def put(self, cell: Cell, symbol: str) -> None:
        if cell in self.usable:
            self._set({cell: symbol})

    def move(self, source: Cell, target: Cell) -> None:
        """Move a piece, in place of any other. In a puzzle, the two change places."""
        if target in self.usable and source != target:
            left = self.at(target) if self.game.is_puzzle else EMPTY
            self._set({source: left, target: self.at(source)})

    def clear(self) -> None:
        self._set({cell: EMPTY for cell, _ in occupied(self.cells)})

    def turn(self) -> None:
        """Turn the pieces half-way round the board."""
        last_row, last_column = len(self.cells) - 1, len(self.cells[0]) - 1
        self.cells = tuple(row[::-1] for row in self.cells[::-1])
        self.doubtful = {(last_row - row, last_column - column) for row, column in self.doubtful}
        self._check()

    def set_player(self, player: int) -> None:
        self.player = player
        self._check()

    def toggle(self, right: str) -> None:
        self._choices[right] = not self.rights[right]
        self._check()

    def at(self, cell: Cell) -> str:
        return self.cells[cell[0]][cell[1]]

    def _set(self, changes: dict[Cell, str]) -> None:
        self.cells = tuple(
            tuple(changes.get((row, column), symbol) for column, symbol in enumerate(symbols))
            for row, symbols in enumerate(self.cells)
        )
        self.doubtful -= changes.keys()
        self._check()

    def _check(self) -> None:
        granted = [name for name, is_granted in self.rights.items() if is_granted]
        try:
            self.position, self.fault = self.game.arrange(self.cells, self.player, granted), ""
        except InputError as error:
            self.position, self.fault = None, str(error)


@cache
def pieces_seen(game: Game) -> tuple[str, ...]:
    """Find a game's kinds of piece, by playing a few games at random."""
    chance, seen = random.Random(0), set()
    for _ in range(SAMPLE_GAMES):
        position = game.start()
        while position.ply < SAMPLE_PLIES and (moves := position.legal_moves()):
            position = position.play(chance.choice(moves))
            seen |= {symbol for _, symbol in occupied(cells_of(position))}
    return tuple(sorted(seen, reverse=True))
