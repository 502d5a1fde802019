"""Compiles our bots on behalf of a user's bot that builds on them.

A confined bot cannot write the user's cache, and nothing that it says may stop its clock while
it runs. So it asks, and is paused while its referee does the work.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bots.bot import Bot
from bots.spec import load, registry
from bots.wrapper import Wrapper
from games.errors import InputError
from games.game import Game
from games.plumbing.spec import Spec

Request = tuple[str, tuple[tuple[str, str], ...]]
"""A bot's name, and those of its options that name weights, whose shapes are compiled in."""


def request_for(bot: Bot, folder: Path) -> Request:
    """In the user's process: say what to compile for one of our bots that it has loaded."""
    paths = {name: Path(str(value)).absolute() for name, value in bot.spec.options.items()}
    inside = {name: path for name, path in paths.items() if path.is_relative_to(folder)}
    names = {name: path.relative_to(folder).as_posix() for name, path in inside.items()}
    return bot.spec.name, tuple(each for each in names.items() if each[1].endswith(".npz"))


def checked(request: object, files: Mapping[str, Path]) -> Spec | None:
    """In the referee's: accept only one of our own searches, with weights that the bot may read."""
    match request:
        case [str(name), list(options)] if name in registry.built_in:
            kind = registry.find(name)
            with suppress(KeyError, TypeError, ValueError):
                weights = {str(option): files[file] for option, file in options}
                is_plain = not (kind.is_outside or issubclass(kind, Wrapper))
                if is_plain and all(path.suffix == ".npz" for path in weights.values()):
                    return Spec(name, (), {option: str(path) for option, path in weights.items()})
    return None


def compile_for(spec: str, game: Game) -> None:
    """Leave in the cache all that a bot needs for a game, if it suits the game."""
    with suppress(InputError), load(spec) as bot:
        bot.prepare(game)
