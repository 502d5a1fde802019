"""The rules of checkers, for a person to read."""

from games.guide import Page

PAGES = (
    Page(
        "The aim",
        "Black moves first, and then the players take turns. Only the dark squares are used. You "
        "win when your opponent has no piece left, or none that can move.",
    ),
    Page(
        "Moving",
        "A man moves one square diagonally forward, to an empty square.",
        "W:W22,30:B2,3",
        reach_of=(5, 2),
    ),
    Page(
        "Jumping",
        "A man captures by jumping diagonally forward over an enemy piece, to the empty square "
        "just beyond.",
        "W:W22,30:B2,18",
        shows="22x15",
    ),
    Page(
        "A jump is compulsory",
        "If you can jump, you must. If there are several jumps, you may choose any of them, and "
        "need not take the one that captures the most.",
        "W:W22,28:B2,18",
        forbids=((6, 7), (5, 6)),
    ),
    Page(
        "Multiple jumps",
        "A piece that lands where it can jump again must go on, in the same move, until it cannot.",
        "W:W22,30:B3,10,18",
        shows="22x15x6",
    ),
    Page(
        "Crowning",
        "A man that reaches the far row is crowned as a king. That ends its move, even if it could "
        "jump on.",
        "W:W7,30:B12,13",
        shows="7-2",
    ),
    Page(
        "Kings",
        "A king moves and jumps backward as well as forward, still one square at a time.",
        "W:WK18,30:B2,3",
        reach_of=(4, 3),
    ),
    Page(
        "Draws",
        "The game is drawn by agreement, when a position comes up a third time, or after forty "
        "moves each in which only kings move and nothing is captured. One king against another, as "
        "here, is usually a draw.",
        "W:WK32:BK1",
    ),
)
