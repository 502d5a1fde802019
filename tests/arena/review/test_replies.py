"""The coach's replies to questions in plain words."""

import pytest

import games
from arena.review import QUICK, Coach
from arena.review.replies import reply
from engines.language.dialogue import understand


@pytest.mark.parametrize(
    ("game", "moves", "question", "words"),
    [
        (
            "chess",
            "e4 e5 Bc4 Nc6 Qh5",
            "what is the threat?",
            "White threatens Qxf7#, which is mate.",
        ),
        ("chess", "e4 e5 Bc4 Nc6 Qh5", "why not Nf6?", "Nf6 allows mate in one, with Qxf7#."),
        ("chess", "e4 e5 Bc4 Nc6 Qh5 Nf6", "who is winning?", "White can force a win in 1 move."),
        ("chess", "e4 e5 Bc4 Nc6 Qh5 Nf6", "where should my queen go?", "best of those is Qxf7#"),
        ("chess", "e4 e5 Qg4 d5 a3 Bxg4", "am I losing?", "Black is ahead by"),
        ("chess", "", "any threats?", "Black threatens nothing"),
        ("chess", "e4 f5 Qh5", "what's the threat", "Black is in check."),
        ("tictactoe", "b2 a1 a2", "what is the threat?", "5 of O's 6 moves would be a mistake"),
        ("tictactoe", "b2 a1 a2", "what should I do?", "c2"),
        ("tictactoe", "b2 a1 a2", "c2 or c3?", "c3 does not block the middle row"),
        ("tictactoe", "b2 a1", "who is ahead?", "With best play, it is a draw."),
    ],
)
def test_a_question_is_answered_from_a_search(game, moves, question, words):
    position = games.load(game).start().play_all(moves.split())
    with Coach(position.game, effort=QUICK) as coach:
        assert words in reply(coach, understand(position, question)).text
