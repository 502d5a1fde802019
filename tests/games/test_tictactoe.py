from functools import cache

import numpy as np
import pytest

import games
from games.perft import Perft
from tests.support import reference_rows


def test_the_published_counts_of_positions_and_games():
    seen = set()

    @cache
    def games_from(position):
        seen.add(position)
        return sum(games_from(position.play(move)) for move in position.legal_moves()) or 1

    def canonical(board):
        return min(
            np.rot90(side, turns).tobytes() for side in (board, board.T) for turns in range(4)
        )

    assert games_from(games.load("tictactoe").start()) == 255_168
    assert len(seen) == 5_478
    assert len({canonical(position.board) for position in seen}) == 765


def test_perft_table():
    for row in reference_rows("tictactoe/perft.tsv"):
        assert Perft(games.load("tictactoe").start(), int(row["depth"])).count() == int(
            row["perft"]
        )


@pytest.mark.parametrize("text", ["XO", "OO.X.....", "XXXOOO...", "XXXOO.O..", "X?O......"])
def test_impossible_positions_are_refused(text):
    with pytest.raises(games.InputError, match="bad tictactoe position"):
        games.load("tictactoe").parse(text)
