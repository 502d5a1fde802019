"""How each game is drawn. `CARDS` lists the games, with their boards and home-screen cards."""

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
    """A game's option, such as komi. `values` maps each label to its text in the game's spec."""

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
    tagline: str
    board: type[Board]
    names: tuple[str, ...]
    """The names in `games.load` that it stands for."""
    sides: tuple[str, ...] = ("Black", "White")
    advice: str = ""
    template: str = ""
    options: tuple[Option, ...] = ()
    has_handicap: bool = False

    def spec(self, choices: Mapping[str, str]) -> str:
        values = [option.values[option.chosen(choices)] for option in self.options]
        return self.template.format(*values) or self.names[0]


SIZES = {f"{side} \N{MULTIPLICATION SIGN} {side}": str(side) for side in range(2, 14)}
KOMIS = [f"{halves / 2:g}" for halves in range(-20, 51)]

CARDS = (
    Card(
        "Chess",
        "Checkmate the king",
        ChessBoard,
        ("chess", "chess960"),
        ("White", "Black"),
        "Click a piece to see where it may go, then click or drag it there. To castle, move the "
        "king two squares, or in Chess960 onto its rook.",
        template="{}",
        options=(Option("Variant", {"Standard": "chess", "Chess960": "chess960"}, "Standard"),),
    ),
    Card(
        "Go",
        "Surround more ground",
        GoBoard,
        ("go", "go5", "go7", "go13"),
        advice="Stones with no empty point beside their group are captured. After two passes, "
        "each side counts its stones and the points they surround. White adds the komi.",
        template="go(size={}, komi={})",
        options=(
            Option("Board size", SIZES, "9 \N{MULTIPLICATION SIGN} 9"),
            Option("Komi", {komi: komi for komi in KOMIS}, "7.5"),
        ),
        has_handicap=True,
    ),
    Card(
        "Checkers",
        "Jump every piece",
        CheckersBoard,
        ("checkers",),
        advice="Men move diagonally forward, and a jump must be taken. A man that reaches the far "
        "row becomes a king, and may go backward too.",
    ),
    Card(
        "Othello",
        "Flip the most discs",
        OthelloBoard,
        ("othello",),
        advice="Place a disc so that it traps a line of the other colour, which then flips. "
        "Whoever has more discs at the end wins.",
    ),
    Card(
        "Tic-tac-toe",
        "Get three in a row",
        TicTacToeBoard,
        ("tictactoe",),
        ("X", "O"),
        "Take turns to mark a cell. Three in a row wins: across, down or diagonally.",
    ),
    Card(
        "Sliding puzzle",
        "Put the tiles in order",
        SlidingBoard,
        ("puzzle8", "puzzle15"),
        ("Player",),
        "Slide tiles into the gap, by clicking or with the arrow keys, until they are in order. "
        "Or press Solve, and watch a search do it.",
        template="puzzle{}",
        options=(Option("Tiles", {"Eight": "8", "Fifteen": "15"}, "Eight"),),
    ),
)


def board_for(name: str) -> type[Board]:
    """Return a game's own board, or the plain one for a game from another package."""
    return next((card.board for card in CARDS if name in card.names), Board)
