"""A node count for each game and search, so that an unintended change of search is noticed.

Those of MCTS are in test_mcts.py, and those of the puzzle searches in tests/bots/test_puzzles.py.
"""

import pytest

import bots
import games


def nodes(name, spec):
    return bots.load(spec).choose(games.load(name).start()).nodes


@pytest.mark.parametrize(
    ("name", "depth", "minimax", "textbook", "refined", "learned"),
    [
        ("tictactoe", 9, 3610, 2739, 6207, 6207),
        ("checkers", 10, 1828, 1417, 24759, 62699),
        ("othello", 8, 317, 511, 1804, 5865),
        ("chess", 9, 206604, 216231, 8261, 8685),
        ("go5", 6, 377369, 375391, 11874, 11874),
    ],
)
def test_node_counts(name, depth, minimax, textbook, refined, learned):
    assert nodes(name, "minimax(depth=4)") == minimax
    assert nodes(name, "alphabeta(eval=handwritten, textbook=True, depth=5)") == textbook
    assert nodes(name, f"alphabeta(eval=handwritten, depth={depth})") == refined
    assert nodes(name, f"alphabeta(depth={depth})") == learned
