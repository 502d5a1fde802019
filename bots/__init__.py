"""Who plays: every search, outside engine and user's file behind one interface.

>>> import bots, games
>>> position = games.load("tictactoe").parse("XX.OO....")
>>> bots.load("random", seed=1).choose(position).move in position.legal_moves()
True
"""

from bots.bot import Bot
from bots.ideas import compiled, evaluation, heuristic
from bots.spec import load, names
from engines.search import Choice, Limits

__all__ = ["Bot", "Choice", "Limits", "compiled", "evaluation", "heuristic", "load", "names"]
