"""Whatever Python may pass for a player: a spec, a path, a `Bot`, or a function `choose`."""

import copy
import inspect
import os
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np

from bots.bot import Bot
from bots.function import FunctionBot
from bots.spec import load, read, registry
from games.errors import InputError, quoted
from games.plumbing.spec import Spec

Player: TypeAlias = str | Spec | Bot
"""A `Bot` stands here only if no spec can name it. It is a pattern, and its copies play."""
PlayerLike: TypeAlias = Player | os.PathLike[str] | Callable[..., object]


def as_player(given: object) -> Player:
    """Check what a user passed. A bot from `load` becomes its spec, with any later changes."""
    if isinstance(given, str | Spec):
        return given if isinstance(given, str) else read(given)
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if isinstance(given, type):
        raise InputError(f"{given.__name__} is a class: a player is an instance of it")
    if isinstance(given, Bot):
        return _from_bot(given)
    if callable(given):
        return FunctionBot(given)
    raise InputError(f"a player is a spec, a Bot or a function, not {quoted(given)}")


def as_players(given: object) -> tuple[Player, ...]:
    """Check one player, several, or a mapping from names to players."""
    if isinstance(given, Mapping):
        return tuple(varied(as_player(each), {"name": str(name)}) for name, each in given.items())
    return tuple(map(as_player, given if isinstance(given, list | tuple) else [given]))


def build(player: Player) -> Bot:
    """Return a bot that has yet to play. A copy shares what the user's own attributes hold."""
    if not isinstance(player, Bot):
        return load(player)
    bot = copy.copy(player)
    Bot.__post_init__(bot)
    bot.game, bot.name = None, bot.name or type(bot).__name__
    return bot


def varied(player: Player, options: Mapping[str, Any]) -> Player:
    """Return the same player with other values for some of its options."""
    if not isinstance(player, Bot):
        return _varied_spec(read(player), options)
    bot = build(player)
    for name, value in options.items():
        if isinstance(bot, FunctionBot) and name in bot.defaults() and value is not None:
            bot.keywords = bot.keywords | {name: value}
        else:
            setattr(bot, name, value)
    return bot


def is_in_memory(player: Player) -> bool:
    """Say whether a player holds an object of this process, so that no text can stand for it."""
    if not isinstance(player, Spec):
        return isinstance(player, Bot)
    values = (*player.arguments, *player.options.values())
    return any(callable(each) or is_in_memory(each) for each in values)


def is_users_own(player: Player) -> bool:
    """Say whether a player is, or searches with, a function or a file that the user wrote."""
    return isinstance(player, Bot) or is_in_memory(player) or read(player).name == "python"


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `random` and NumPy for a user's code, and afterwards put them back as they were."""
    pythons, numpys = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


def _varied_spec(spec: Spec, options: Mapping[str, Any]) -> Spec:
    if isinstance(search := spec.options.get("inside"), Spec):
        names = _option_names(search) - {each.name for each in fields(Bot)}
        inside = _varied_spec(search, {name: options[name] for name in options if name in names})
        options = {name: options[name] for name in options if name not in names}
        options["inside"] = inside
    places = zip(
        inspect.signature(registry.find(spec.name)).parameters, spec.arguments, strict=False
    )
    arguments = tuple(value for name, value in places if name not in options)
    return Spec(spec.name, arguments, {**spec.options, **options})


def _option_names(spec: Spec) -> set[str]:
    return {*inspect.signature(registry.find(spec.name)).parameters}


def _from_bot(bot: Bot) -> Player:
    if not hasattr(bot, "_turns"):
        raise InputError(
            f"{type(bot).__name__} is not initialised: its __init__ or __post_init__ must call "
            "that of super()"
        )
    if bot.spec == Bot.spec:
        return bot
    fresh = load(bot.spec)
    now = {each.name: getattr(bot, each.name) for each in fields(bot) if each.init}
    return varied(bot.spec, {name: now[name] for name in now if now[name] != getattr(fresh, name)})
