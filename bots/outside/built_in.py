"""In a bot's own process: notes when the user's code calls on our bots or on their insides.

This sees what a program does in the ordinary way. It is no barrier to one that sets out to hide.
"""

import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from bots import ideas, spec
from bots.bot import Bot
from bots.outside.own_files import OUR_FOLDERS

NO_PLAYERS = ("engines.search", "bots.python", "bots.uci", "bots.gtp")
"""These hold `Choice` and `Limits`, or run other programs."""


class BuiltInWatch:
    """Calls `tell` with the name of each thing that code in `folder` uses, once in each game."""

    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder, tell
        self._modules = {each.partition(":")[0] for each in spec.registry.built_in.values()}
        installed = (*OUR_FOLDERS, Path(sys.prefix), Path(sys.base_prefix))
        self._installed = [each for each in installed if each.is_relative_to(folder)]
        """A trusted bot runs in its real folder, which may hold Python and Plyground too."""
        self._told: set[str] = set()

    def start(self) -> None:
        """Watch from now on."""
        plain_import = builtins.__import__

        def watched(
            name: str,
            globals: Mapping[str, Any] | None = None,
            locals: Mapping[str, Any] | None = None,
            fromlist: Sequence[str] = (),
            level: int = 0,
        ) -> Any:
            module = plain_import(name, globals, locals, fromlist, level)
            is_ours = not level and getattr(module, "__name__", "").startswith(("bots", "engines"))
            if is_ours and self._is_users(str((globals or {}).get("__file__"))):
                self._on_import([name, *(f"{name}.{each}" for each in fromlist or ())])
            return module

        vars(builtins)["__import__"] = watched
        spec.observers.append(self._on_bot)
        ideas.observers.append(lambda function: self._on_call(repr(function)))

    def new_game(self) -> None:
        """Tell of everything again."""
        self._told.clear()

    def _on_import(self, names: Sequence[str]) -> None:
        for name in filter(sys.modules.__contains__, names):
            if name not in NO_PLAYERS and (name in self._modules or name.startswith("engines.")):
                self._note(name)
                return

    def _on_bot(self, bot: Bot) -> None:
        if bot.spec.name in spec.registry.built_in and not bot.is_outside:
            self._on_call(bot.spec.name)

    def _on_call(self, name: str) -> None:
        """The search that a file plays inside is loaded here too, but not by the user's code."""
        frame = sys._getframe()
        while frame.f_back and not self._is_users(frame.f_code.co_filename):
            frame = frame.f_back
        if frame.f_back:
            self._note(name)

    def _is_users(self, file: str) -> bool:
        within = Path(file).is_relative_to
        return within(self._folder) and not any(map(within, self._installed))

    def _note(self, name: str) -> None:
        if name not in self._told:
            self._told.add(name)
            self._tell(name)
