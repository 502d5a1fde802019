"""The rules of tic-tac-toe, for a person to read."""

from games.guide import Page

PAGES = (
    Page(
        "The aim",
        "X moves first, and then the players take turns to mark an empty cell. The first to have "
        "three in a row wins: across, down or diagonally.",
        "XO..XO...",
        shows="c1",
    ),
    Page(
        "Blocks and forks",
        "When your opponent has two in a row, take the third cell. A fork makes two such threats "
        "at once, and only one of them can be blocked.",
        "XO..X...O",
        shows="a1",
    ),
    Page(
        "A draw",
        "If the board fills and nobody has three in a row, the game is drawn. It always is, when "
        "neither player errs.",
        "XOXXOOOXX",
    ),
)
