"""The rules of Go, for a person to read. The pictures are on a small board."""

from functools import partial

from games.guide import Page

Small = partial(Page, game="go5")
KO = "...../.XO../XO.O./.XO../..... X"

PAGES = (
    Small(
        "The aim",
        "Black moves first, and then the players take turns to put a stone on an empty point, or "
        "to pass. Stones never move. Whoever holds more of the board at the end wins.",
        "...../...O./...../.X.../..... X",
        shows="C3",
    ),
    Small(
        "Liberties and capture",
        "The empty points next to a stone, along the lines, are its liberties. A stone that loses "
        "its last liberty is captured, and leaves the board.",
        "...../..X../.XOX./...../..... X",
        shows="C2",
    ),
    Small(
        "Groups",
        "Stones of one colour that are joined along the lines are a group. They share their "
        "liberties, and are captured together. A group with one liberty left is in atari.",
        "...../.XX../XOOX./.XO../..X.. X",
        shows="D2",
    ),
    Small(
        "No suicide",
        "You may not play where your own group would have no liberty, unless the move captures and "
        "so makes one.",
        "...../..O../.O.O./..O../..... X",
        forbids=((2, 2),),
    ),
    Small(
        "Ko",
        "No move may bring back an earlier board. Black has just captured a stone here, and White "
        "may not capture straight back. White must first play somewhere else.",
        KO,
        moves="C3",
        forbids=((2, 1),),
    ),
    Small(
        "Two eyes live",
        "An eye is an empty point that one group surrounds. A group with two eyes can never be "
        "captured, because a move in either would be suicide.",
        ".O.OX/OOOOX/XXXXX/...../..... X",
        forbids=((0, 2),),
    ),
    Small(
        "Counting",
        "Two passes in a row end the game. Stones that could not escape capture are taken off. "
        "Each side counts its stones and the empty points that only its stones surround: here 15 "
        "for Black and 10 for White. White adds the komi, usually 7.5, for moving second. Close "
        "your borders before you pass, as a region that touches both colours is nobody's.",
        "..XO./..XO./..XO./..XO./..XO. X",
        is_counted=True,
    ),
    Page(
        "Handicap",
        "To even a game, the weaker player takes Black and starts with two or more stones. White "
        "then moves first, and usually gets a komi of only 0.5.",
        "........./........./..X...X../........./........./........./..X...X../........./"
        "......... O",
        game="go",
    ),
)
