"""The rules that people read show only what is so, and an illegal move says why."""

import pytest

import games
from arena.window.model.guide import illustrated_rules

PIN = "4k3/4r3/8/8/8/8/4N3/4K3 w - -"
CHECK = "4k3/4r3/8/8/8/8/P7/4K3 w - -"


@pytest.mark.parametrize("name", ["chess", "checkers", "othello", "go", "tictactoe", "puzzle15"])
def test_each_picture_is_a_position_in_which_the_rule_applies(name):
    for page, pictures in illustrated_rules(name):
        position = pictures[0].position
        routes = [position.game.clicks(position, move) for move in position.legal_moves()]
        assert len(pictures) == 1 + bool(page.shows), page.title
        assert bool(pictures[0].targets) == bool(page.reach_of), page.title
        if page.forbids:
            assert page.forbids not in routes and "None" not in pictures[0].caption, page.title


@pytest.mark.parametrize(
    ("name", "title", "words"),
    [
        ("chess", "The aim", "checkmate"),
        ("chess", "Draws", "stalemate"),
        ("chess", "Check and pins", "pinned"),
        ("checkers", "A jump is compulsory", "compulsory"),
        ("othello", "A move must flip", "flips no disc"),
        ("go", "Ko", "a ko"),
        ("go", "No suicide", "suicide"),
        ("go", "Two eyes live", "suicide"),
        ("tictactoe", "The aim", "three in a row"),
        ("puzzle8", "The aim", "solved"),
    ],
)
def test_the_game_itself_confirms_a_page(name, title, words):
    [pictures] = [pictures for page, pictures in illustrated_rules(name) if page.title == title]
    assert words in pictures[-1].caption


def clicks(squares):
    return [(8 - int(rank), "abcdefgh".index(file)) for file, rank in squares.split()]


@pytest.mark.parametrize(
    ("fen", "squares", "words"),
    [
        (PIN, "e2", "the knight on e2 is pinned to its king by the rook on e7"),
        (PIN, "e2 c3", "the knight on e2 is pinned to its king by the rook on e7"),
        (PIN, "e7", "it is White's move"),
        (CHECK, "a2", "the king is in check from the rook on e7, and the pawn on a2 cannot stop"),
        (CHECK, "e1 e2", "would be in check on e2, from the rook on e7"),
        ("startpos", "a1", "the rook on a1 is blocked"),
        ("startpos", "e2 c1", "the bishop on c1 is blocked"),
        ("startpos", "f1 c4", "the pawn on e2 is in the way"),
        ("startpos", "e2 d3", "diagonally only to capture"),
        ("startpos", "g1 g3", "two squares one way and one to the side"),
        ("4k3/8/8/8/8/4p3/4P3/4K3 w - -", "e2 e3", "cannot capture straight ahead"),
        ("4k3/8/8/8/8/8/8/4K2R w - -", "e1 g1", "the right to castle kingside is gone"),
    ],
)
def test_why_a_chess_piece_may_not_move(fen, squares, words):
    game = games.load("chess")
    assert words in game.why_refused(game.parse(fen), clicks(squares))


@pytest.mark.parametrize(
    ("name", "text", "cells", "words"),
    [
        ("checkers", "W:W22,28:B2,18", [(6, 7)], "a jump is compulsory: 22x15"),
        ("checkers", "B:W21-32:B1-12", [(0, 1)], "the piece on 1 is blocked"),
        ("checkers", "B:W21-32:B1-12", [(2, 1), (3, 1)], "on the dark squares"),
        ("checkers", "B:W32:B18", [(4, 3), (3, 2)], "only a king moves backwards"),
        ("tictactoe", "X........", [(0, 0)], "that cell is taken"),
        ("puzzle8", "1 2 3 4 5 6 7 0 8", [(0, 0)], "only a tile beside the blank"),
    ],
)
def test_why_a_click_is_refused(name, text, cells, words):
    game = games.load(name)
    assert words in game.why_refused(game.parse(text), cells)


@pytest.mark.parametrize("name", ["chess", "checkers"])
def test_a_click_on_an_empty_square_attempts_nothing(name):
    game = games.load(name)
    assert game.why_refused(game.start(), [(4, 3)]) is None
