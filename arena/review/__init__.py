"""The coach: finds a game's mistakes, refutes them, and says in a sentence what is wrong.

>>> import games
>>> from arena.review import Coach
>>> position = games.load("tictactoe").start().play_all(["b2", "a1", "a2"])
>>> with Coach(position.game) as coach:
...     judgement = coach.judge(position, "c3")
>>> judgement.mark, judgement.best, judgement.refutation
('??', 'c2', ('c2',))

| To | Call |
| --- | --- |
| review a game, move by move | `Coach.review`, which returns a `Review` of `Judgement`s |
| judge any move, as an answer or a second try | `Coach.judge`: a move with no `grade` is good |
| give a hint with a reason | `Coach.hint` |
| look deeper, or cheaply, or with another bot | `Coach(game, bot, effort=4)`, or `effort=QUICK` |
| sum up | `Review.accuracy`, `counts`, `values` and `losing_move` |
| keep a review in its record | `annotated`, `read_review` and `without_review` |
| show a reviewed comment | `without_commands` |
"""

from arena.review.analyst import Stopped
from arena.review.annotation import annotated, read_review, without_commands, without_review
from arena.review.coach import QUICK, Coach
from arena.review.judgement import MARKS, Hint, Judgement
from arena.review.summary import Review
from games.motifs import GRADES, Claim, Variation

__all__ = [
    "GRADES",
    "MARKS",
    "QUICK",
    "Claim",
    "Coach",
    "Hint",
    "Judgement",
    "Review",
    "Stopped",
    "Variation",
    "annotated",
    "read_review",
    "without_commands",
    "without_review",
]
