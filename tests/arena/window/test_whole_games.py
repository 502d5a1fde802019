"""A whole game of each of the six, from the home screen to the result, by mouse alone."""

import random

import pytest

import bots
from arena.window.model.store import SavedGame


def choose_opponent(window, side, spec):
    window.click(side, "Type a bot...")
    window.type(spec)
    window.click("OK")


def stored(window):
    [game] = window.app.store.games()
    assert isinstance(game, SavedGame)
    return game


@pytest.mark.parametrize(
    ("card", "side"),
    [("Chess", "Black"), ("Checkers", "White"), ("Othello", "White"), ("Tic-tac-toe", "O")],
)
def test_a_game_against_a_bot(window, card, side):
    chance = random.Random(1)
    window.click(card)
    choose_opponent(window, side, "alphabeta(depth=3)")
    window.click("Play")
    while window.my_turn() or window.session.is_live:
        window.move(chance.choice(window.session.position.legal_moves()))
    outcome, game = window.session.position.outcome(), stored(window)
    assert outcome is not None
    assert (game.ending.winner, game.ending.reason) == (outcome.winner, outcome.reason)
    assert game.moves == window.session.position.history
    assert {"Rematch", "Review"} <= set(window.names())


def test_go_to_the_count(window):
    window.click("Go", *["Board size: Less"] * 4, *["Komi: Less"] * 15, "White", "Person", "Play")
    assert (window.session.game.size, window.session.game.komi) == (5, 0)
    for row in range(1, 6):
        window.move(f"C{row}", f"D{row}")
    window.move("pass", "A3", "pass", "pass")
    window.until(lambda: window.session.count)
    lone = (2, 0)
    if lone in window.session.count.dead:
        window.click(lone)
    for cell in [*window.session.count.dead]:
        if cell in window.session.count.dead:
            window.click(cell)
    assert window.session.count.outcome.score == -6
    assert stored(window).ending is None
    window.click(lone)
    assert window.session.count.territory[lone] == "X"
    window.click("Accept")
    assert (window.session.result.winner, window.session.result.score) == (0, 5)
    assert stored(window).ending.dead == (lone,)


def test_go_against_a_bot(window):
    chance = random.Random(1)
    window.click("Go", *["Board size: Less"] * 4)
    choose_opponent(window, "White", "mcts(nodes=200)")
    window.click("Play")
    while window.my_turn() or window.session.is_live:
        position = window.session.position
        window.move(chance.choice(position.legal_moves()) if position.ply < 12 else "pass")
    if window.session.is_counting:
        window.until(lambda: window.session.count)
        window.click("Accept")
    assert stored(window).ending.winner == window.session.result.winner


def test_the_puzzle(window):
    window.click("Sliding puzzle", "Shuffle: Hard", "Play")
    solver = bots.load("astar(heuristic='manhattan')")
    window.move(*solver.choose(window.session.position, bots.Limits(nodes=10**6)).line)
    assert window.session.result.reason == stored(window).ending.reason == "solved"


def test_two_clicks_start_a_game(window):
    window.click("Tic-tac-toe", "Play")
    assert window.screen.view.is_movable
    assert [window.session.name(side) for side in (0, 1)] == ["You", "Adaptive (level 2)"]
