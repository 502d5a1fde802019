"""The rules of the sliding puzzles, for a person to read."""

from functools import partial

from games.guide import Page

Small = partial(Page, game="puzzle8")

PAGES = (
    Small(
        "The aim",
        "Put the tiles in order, row by row, with the gap last, in as few moves as you can.",
        "1 2 3 4 5 6 7 0 8",
        shows="8",
    ),
    Small(
        "Moving",
        "A move slides one tile into the gap, from above, below or beside it. No tile moves "
        "diagonally, or over another.",
        "1 2 3 4 0 6 7 5 8",
        forbids=((2, 2),),
    ),
    Small(
        "A method",
        "Finish the top row, then the left column, and you are left with a smaller puzzle. Place "
        "the last two tiles of a row together: line them up at its end, as 2 and 3 are here, and "
        "turn them in.",
        "1 0 2 4 5 3 7 8 6",
        shows="2",
    ),
)
