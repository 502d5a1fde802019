"""One drawing file for each game, and the table that finds it and describes its card."""

from collections.abc import Mapping
from dataclasses import dataclass

from arena.window.boards.board import Board
from arena.window.boards.checkers import CheckersBoard
from arena.window.boards.chess import ChessBoard
from arena.window.boards.go import GoBoard
from arena.window.boards.othello import OthelloBoard
from arena.window.boards.sliding import SlidingBoard
from arena.window.boards.tictactoe import TicTacToeBoard


@dataclass(frozen=True)
class Option:
    """Something to choose about a game, as labels and the text that each puts in its spec."""

    name: str
    values: Mapping[str, str]
    default: str

    def chosen(self, choices: Mapping[str, str]) -> str:
        """Return the label that `choices` has for this option, or else the default."""
        label = choices.get(self.name, self.default)
        return label if label in self.values else self.default


@dataclass(frozen=True)
class Card:
    """A game as the home screen shows it. It needs none of the game's own code."""

    title: str
    blurb: str
    board: type[Board]
    names: tuple[str, ...]
    """The names in `games.load` that it stands for."""
    sides: tuple[str, ...] = ("Black", "White")
    template: str = ""
    options: tuple[Option, ...] = ()

    def spec(self, choices: Mapping[str, str]) -> str:
        values = [option.values[option.chosen(choices)] for option in self.options]
        return self.template.format(*values) or self.names[0]


KOMIS = [f"{halves / 2:g}" for halves in range(-20, 51)]

CARDS = (
    Card("Chess", "Checkmate the king", ChessBoard, ("chess",), ("White", "Black")),
    Card(
        "Go",
        "Surround the most ground",
        GoBoard,
        ("go", "go5", "go7", "go13"),
        template="go(size={}, komi={})",
        options=(
            Option("Board size", {f"{n} by {n}": str(n) for n in range(2, 14)}, "9 by 9"),
            Option("Komi", {komi: komi for komi in KOMIS}, "7.5"),
        ),
    ),
    Card("Checkers", "Jump every piece", CheckersBoard, ("checkers",)),
    Card("Othello", "Flip discs to your colour", OthelloBoard, ("othello",)),
    Card("Tic-tac-toe", "Get three in a row", TicTacToeBoard, ("tictactoe",), ("X", "O")),
    Card(
        "Sliding puzzle",
        "Put the tiles in order",
        SlidingBoard,
        ("puzzle8", "puzzle15"),
        ("Player",),
        template="puzzle{}",
        options=(Option("Tiles", {"Eight": "8", "Fifteen": "15"}, "Eight"),),
    ),
)


def card_for(name: str) -> Card | None:
    """Return the card of one of our games, by the game's name."""
    return next((card for card in CARDS if name in card.names), None)


def board_for(name: str) -> type[Board]:
    """Return a game's own board, or the plain one for a game from another package."""
    card = card_for(name)
    return card.board if card else Board
