"""A node count for each game and search, so that an unintended change of search is noticed.

Those of MCTS are in test_mcts.py, and those of the puzzle searches in tests/bots/test_puzzles.py.
"""

import pytest

import bots
import games


@pytest.mark.parametrize(
    ("name", "depth", "minimax", "textbook", "refined"),
    [
        ("tictactoe", 9, 3610, 2739, 5493),
        ("checkers", 10, 1828, 1417, 29688),
        ("othello", 8, 317, 511, 1503),
        ("chess", 9, 206604, 216231, 18558),
        ("go5", 6, 377369, 375391, 7667),
    ],
)
def test_node_counts(name, depth, minimax, textbook, refined):
    specs = ("minimax(depth=4)", "alphabeta(textbook=True, depth=5)", f"alphabeta(depth={depth})")
    counts = [bots.load(spec).choose(games.load(name).start()).nodes for spec in specs]
    assert counts == [minimax, textbook, refined]
