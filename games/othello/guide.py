"""The rules of Othello, for a person to read."""

from games.guide import Page

PAGES = (
    Page(
        "The aim",
        "Black moves first, and then the players take turns to place a disc. Whoever has more "
        "discs at the end wins.",
    ),
    Page(
        "Flipping",
        "Place a disc so that a straight, unbroken line of enemy discs lies between it and another "
        "of yours. That line flips to your colour.",
        shows="f5",
    ),
    Page(
        "Several lines",
        "One disc flips every line that it closes: across, down and diagonally. A disc that has "
        "just flipped does not flip others in its turn.",
        "-------- -------- ---OOX-- --OOXO-- --OXO--- --X--X-- -------- -------- X",
        shows="c3",
    ),
    Page(
        "A move must flip",
        "You may place a disc only where it flips at least one. If there is no such cell you must "
        "pass, and otherwise you may not.",
        forbids=((2, 2),),
    ),
    Page(
        "Corners",
        "Nothing can lie beyond a corner, so a disc there is never flipped, and neither is a line "
        "of your discs along the edge from it. Think twice before you play next to an empty one.",
        "-OOX---- -O------ --XO---- ---XO--- ---OX--- -------- -------- -------- X",
        shows="a1",
    ),
    Page(
        "The end",
        "The game ends when neither player can place a disc, which is usually when the board is "
        "full. Any empty cells count for the winner. Equal numbers are a draw.",
        "XXXXXXXX XXOOOOXX XOXXOXOX XOXOXOOX XOOXXOOX XOXOOXOO XXOOOOOO XXXOOOO- X",
        shows="h8",
    ),
)
