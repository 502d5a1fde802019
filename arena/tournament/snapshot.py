"""Copies the bots' files as an event begins, so that an edit cannot get into its games."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bots
from bots.outside.engine import EngineBot
from bots.outside.own_files import own_files
from bots.outside.scratch import Scratch
from bots.python import PythonBot
from bots.spec import read
from bots.wrapper import Wrapper
from games.game import Game
from games.plumbing.spec import Spec
from games.plumbing.system import typed_path


def chain(spec: Spec, game: Game) -> list[bots.Bot]:
    """Build the bot that a spec names, and each that it plays through."""
    found = [bots.load(spec)]
    while isinstance(last := found[-1], Wrapper):
        found.append(bots.load(last.inner_spec(game)))
    return found


def with_options(spec: Spec, game: Game, **options: Any) -> Spec:
    """Give options to the user's Python bot in a spec, if it has one, however deep it lies."""
    bot = bots.load(spec)
    if isinstance(bot, PythonBot):
        is_named = "path" in options and "path" not in spec.options
        return Spec(spec.name, () if is_named else spec.arguments, {**spec.options, **options})
    if not isinstance(bot, Wrapper):
        return spec
    inner = bot.inner_spec(game)
    changed = with_options(read(inner), game, **options)
    return (
        spec
        if changed == read(inner)
        else _substituted(spec, lambda v: changed if v == inner else v)
    )


class Snapshot:
    """A temporary folder of copies. An engine's files stay in place, as it runs among them."""

    def __init__(self) -> None:
        self._scratch: Scratch | None = None
        self._copies: dict[Path, Path] = {}
        self._folders = 0

    def freeze(self, spec: Spec, game: Game, rivals: Collection[Path]) -> tuple[Spec, Path | None]:
        """Return a spec that plays from copies and, for a Python bot, the folder of its own."""
        *_, player = links = chain(spec, game)
        folder = None
        if isinstance(player, PythonBot):
            folder = self._new_folder()
            for name, source in own_files(player.file, rivals, player.home).items():
                self._place(source, folder / name)
            spec = with_options(spec, game, path=str(player.file), snapshot=str(folder))
        outside = set(player.files() if isinstance(player, PythonBot | EngineBot) else ())
        copies = {}
        for file in {each.absolute() for bot in links for each in bot.files()} - outside:
            copies[file] = self._place(file, self._new_folder() / file.name)
        return _with_copies(spec, copies, game), folder

    def keep(self, data: bytes) -> Path:
        """Add a file with these contents."""
        folder = self._new_folder()
        folder.mkdir()
        (folder / "data").write_bytes(data)
        return folder / "data"

    def bytes_of(self, file: Path) -> Path:
        """Return where a file's bytes are as they will play."""
        return self._copies.get(file.resolve(), file)

    @property
    def root(self) -> Path | None:
        """The folder, if anything has been copied."""
        return None if self._scratch is None else self._scratch.path

    def close(self) -> None:
        """Remove the copies."""
        if self._scratch is not None:
            self._scratch.remove()

    def _new_folder(self) -> Path:
        self._scratch = self._scratch or Scratch()
        self._folders += 1
        return self._scratch.path / str(self._folders)

    def _place(self, source: Path, copy: Path) -> Path:
        """Bots that share a file get the same bytes, stored once."""
        copy.parent.mkdir(parents=True, exist_ok=True)
        first = self._copies.setdefault(source.resolve(), copy)
        if first == copy:
            return Path(shutil.copy(source, copy))
        with suppress(OSError):
            os.link(first, copy)
            return copy
        return Path(shutil.copy(first, copy))


def _with_copies(spec: Spec, copies: dict[Path, Path], game: Game) -> Spec:
    bot = bots.load(spec)
    inner = bot.inner_spec(game) if isinstance(bot, Wrapper) else None

    def moved(value: Any) -> Any:
        if inner is not None and value == inner:
            return _with_copies(read(value), copies, game)
        text = value.name if isinstance(value, Spec) else value
        is_copied = isinstance(text, str) and typed_path(text).absolute() in copies
        return str(copies[typed_path(text).absolute()]) if is_copied else value

    return _substituted(spec, moved) if copies and not bot.is_outside else spec


def _substituted(spec: Spec, change: Any) -> Spec:
    options = {name: change(value) for name, value in spec.options.items()}
    return replace(spec, arguments=tuple(map(change, spec.arguments)), options=options)
