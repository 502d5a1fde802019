"""Turns the text that names a bot into the bot."""

import random
from collections.abc import Callable
from dataclasses import replace

from bots.bot import Bot
from games.plumbing.registry import Registry
from games.plumbing.spec import Spec, parse

registry = Registry(
    "bot",
    "plyground.bots",
    {
        "random": "bots.random:RandomBot",
        # Searches for two-player games.
        "minimax": "bots.minimax:MinimaxBot",
        "alphabeta": "bots.alphabeta:AlphaBetaBot",
        "mcts": "bots.mcts:MctsBot",
        # Players that learned.
        "zero": "bots.zero:ZeroBot",
        "qlearning": "bots.qlearning:QLearningBot",
        "dqn": "bots.qlearning:DqnBot",
        # Searches for puzzles.
        "bfs": "bots.puzzles:BreadthFirstBot",
        "dfs": "bots.puzzles:DepthFirstBot",
        "greedy": "bots.puzzles:GreedyBot",
        "astar": "bots.puzzles:AStarBot",
        "idastar": "bots.puzzles:IdaStarBot",
        "ants": "bots.ants:AntsBot",
        # Players that reason from rules.
        "opener": "bots.opener:OpenerBot",
        "rules": "bots.rules:RulesBot",
        # Opponents chosen by strength.
        "best": "bots.best:BestBot",
        "level": "bots.level:LevelBot",
        # Players from outside.
        "python": "bots.python:PythonBot",
        "uci": "bots.uci:UciBot",
        "gtp": "bots.gtp:GtpBot",
    },
    base="bots.bot:Bot",
)

observers: list[Callable[[Bot], None]] = []
"""Called with each bot that `load` builds."""


def names() -> list[str]:
    """List the bots that `load` knows."""
    return registry.names()


def read(spec: str | Spec) -> Spec:
    """Parse a bot's spec. The path of a `.py` file is short for `python("that/path.py")`."""
    if isinstance(spec, Spec):
        return spec
    text = spec.strip()
    return Spec("python", (text,)) if text.lower().endswith(".py") else parse(text)


def load(spec: str | Spec, seed: int | None = None, **options: object) -> Bot:
    """Build the bot that a spec names. With a seed and a node limit, it plays repeatably.

    `options` add to the spec's, and may be functions, as in `load("alphabeta", eval=evaluate)`.
    """
    parsed = read(spec)
    parsed = replace(parsed, options={**parsed.options, **options})
    bot: Bot = registry.build(parsed)
    bot.spec = parsed
    bot.seed = random.getrandbits(63) if seed is None else seed
    bot.name = bot.name or bot.default_name()
    for observer in observers:
        observer(bot)
    return bot
