"""Tic-tac-toe in words. Rule files get only the general facts, and list its rows themselves."""

from typing import ClassVar

from games.position import Position
from games.vocabulary import Vocabulary


class Facts(Vocabulary):
    shipped_rules = "tictactoe.rules"
    rules_play_whole_games = True
    move_words: ClassVar = {
        "block": "blocks, blocking, block it, block him, block her, block them, block the row, "
        "block the line, stop him, stop them",
        "three in a row": "3 in a row, complete the line, complete the row, finish the line",
    }
    paraphrases: ClassVar = {"X": "cross", "O": "nought, naught, circle, zero"}

    def kinds(self, move: str) -> set[str]:
        def wins_at_once(position: Position) -> bool:
            ends = (position.play(each).outcome() for each in position.legal_moves())
            return any(end and end.winner is not None for end in ends)

        after = self.position.play(move)
        if (end := after.outcome()) and end.winner is not None:
            return {"three in a row"}
        others = map(self.position.play, self.position.legal_moves())
        return {"block"} if not wins_at_once(after) and any(map(wins_at_once, others)) else set()
