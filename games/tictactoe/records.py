"""Tic-tac-toe's move lists, which are known by their moves even when they have no tags."""

from games import load
from games.formats.format import Sample
from games.formats.movelist import MoveList
from games.game import Game


class CellList(MoveList):
    """Lines such as `b2 a1 c3`."""

    is_plain = False

    def recognises(self, sample: Sample) -> bool:
        is_chess = sample.suffix == ".pgn" or sample.has_tag("White")
        return not is_chess and sample.mostly(r"[a-c][1-3]( [a-c][1-3])*$")

    def is_sure(self, sample: Sample) -> bool:
        return False

    def game_of(self, tags: dict[str, str], expected: Game | None) -> Game:
        return super().game_of(tags, load("tictactoe"))
