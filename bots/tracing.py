"""Has a bot record its search, so that the search can be replayed or drawn."""

import threading
from typing import Literal

from bots.alphabeta import AlphaBetaBot
from bots.bot import Bot
from bots.inside import InsideBot
from bots.mcts import MctsBot
from bots.minimax import MinimaxBot
from bots.puzzles import PuzzleBot
from bots.spec import load
from bots.wrapper import Wrapper
from bots.zero import ZeroBot
from engines.search import Choice, Limits
from engines.trace import Trace
from games.errors import InputError
from games.game import Game
from games.position import Position

Unit = Literal["depth", "simulations", "nodes"]


def unit_of(bot: Bot, game: Game) -> Unit:
    """Say what the bot's search is best limited by. Refuse a bot that cannot be traced."""
    bot.check(game)
    search = bot
    while isinstance(search, Wrapper | InsideBot):
        search = search.search if isinstance(search, InsideBot) else load(search.inner_spec(game))
    if isinstance(search, AlphaBetaBot | MinimaxBot):
        return "depth"
    if isinstance(search, MctsBot | ZeroBot):
        return "simulations"
    if isinstance(search, PuzzleBot):
        return "nodes"
    ours = "astar or idastar" if game.is_puzzle else "minimax, alphabeta or mcts"
    raise InputError(f"{bot.name} has no search that can be recorded: try {ours}")


def record(
    bot: Bot,
    position: Position,
    limits: Limits,
    most_nodes: int,
    stop: threading.Event | None = None,
) -> tuple[Choice, Trace]:
    """Have the bot choose a move, and return that with the steps of its search."""
    trace = Trace(most_nodes)
    choice = bot.choose(position, limits, stop=stop, trace=trace)
    if not trace.steps:
        raise InputError(f"{bot.name} did not search here. {choice.explanation or ''}".strip())
    return choice, trace
