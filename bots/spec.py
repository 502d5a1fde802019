"""Turns the text that names a bot into the bot."""

import random
from collections.abc import Callable
from dataclasses import fields, replace
from pkgutil import resolve_name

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
        "recall": "bots.recall:RecallBot",
        "like": "bots.like:LikeBot",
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
is_users_process = False
"""Whether this process runs a user's bot, and so needs no other for the files that it names."""


def names() -> list[str]:
    """List the bots that `load` knows."""
    return registry.names()


def read(spec: str | Spec) -> Spec:
    """Parse a bot's spec, and spell out the short forms that name a user's file.

    `mine.py` is `python("mine.py")`. `alphabeta(eval="mine.py")` is `python("mine.py",
    inside=alphabeta)`: the whole search then runs in the user's confined process.
    """
    if isinstance(spec, str):
        spec = Spec("python", (spec.strip(),)) if _is_python_file(spec) else parse(spec)
    files = [name for name, value in spec.options.items() if _is_python_file(value)]
    if not files or spec.name == "python":
        return spec
    from bots.outside.entry_points import function_option

    kind = registry.find(spec.name)
    option = function_option(kind)
    if option not in files:
        return spec
    searchs_own = {each.name for each in fields(kind)} - {each.name for each in fields(Bot)}
    others = {name: value for name, value in spec.options.items() if name != option}
    inside = {name: others.pop(name) for name in [*others] if name in searchs_own}
    outer = {"name": str(spec), "inside": Spec(spec.name, spec.arguments, inside), **others}
    return Spec("python", (spec.options[option],), outer)


def _is_python_file(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower().endswith(".py")


def load(spec: str | Spec, seed: int | None = None, **options: object) -> Bot:
    """Build the bot that a spec names. With a seed and a node limit, it plays repeatably.

    `options` add to the spec's, and may be functions, as in `load("alphabeta", eval=evaluate)`.
    """
    parsed = read(spec)
    if options:
        parsed = read(replace(parsed, options={**parsed.options, **options}))
    bot: Bot = _python_bot(parsed) if parsed.name == "python" else registry.build(parsed)
    bot.spec = parsed
    bot.seed = random.getrandbits(63) if seed is None else seed
    bot.name = bot.name or bot.default_name()
    if is_users_process and parsed.name == "python" and "inside" in parsed.options:
        return bot.in_this_process()  # type: ignore[attr-defined]
    for observer in observers:
        observer(bot)
    return bot


def _python_bot(spec: Spec) -> Bot:
    """Build a user's bot. The options that are not ours are for the user's function."""
    kind = (
        resolve_name("bots.inside:InsideBot")
        if "inside" in spec.options
        else registry.find("python")
    )
    ours = {each.name for each in fields(kind) if each.init}
    keywords = {name: value for name, value in spec.options.items() if name not in ours}
    options = {name: value for name, value in spec.options.items() if name in ours}
    return replace(spec, options={"keywords": keywords, **options}).build(kind)
