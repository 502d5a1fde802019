import pytest

import bots
import games
from arena.adjudication import agreed_outcome
from arena.referee import Referee


@pytest.mark.parametrize(
    ("values", "ply", "winner"),
    [
        ([-0.95, 0.95] * 3, 30, 1),
        ([0.95, -0.95] * 3, 30, 0),
        ([0.01, -0.02] * 8, 80, None),
        ([0.01, -0.02] * 8, 79, "no one yet"),
        ([0.95, 0.95] * 3, 30, "no one yet"),
        ([None, 1.0] * 8, 90, "no one yet"),
        ([0, 0.95] + [-0.95, 0.95] * 2, 30, "no one yet"),
    ],
)
def test_both_bots_must_agree_for_long_enough(values, ply, winner):
    outcome = agreed_outcome([bots.Choice("", value) for value in values], ply, last_mover=1)
    assert (outcome.winner if outcome else "no one yet") == winner


def test_the_referee_gives_the_game_to_the_side_that_is_ahead():
    position = games.load("chess").parse("qq2k3/8/8/8/8/8/4P3/4K3 w - - 0 1")
    referee = Referee(position, [bots.load("minimax(depth=1)") for _ in range(2)])
    assert (referee.play_out(adjudicate=True).winner, len(referee.turns)) == (1, 6)
    assert referee.record(["a", "b"]).tags["Termination"] == "adjudication"
