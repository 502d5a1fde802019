"""What rule files know about tic-tac-toe: only the general facts. They list its rows themselves."""

from games.vocabulary import Vocabulary


class Facts(Vocabulary):
    shipped_rules = "tictactoe.rules"
    rules_play_whole_games = True
