"""What the window remembers: its settings, each profile and each game, a JSON file apiece."""

import dataclasses
import json
import math
import secrets
import time
import types
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from arena.window.model.ladder import Ladder, earlier_spec
from arena.window.model.profile import FIRST_PROFILE, Profile
from arena.window.model.setup import Setup, level_of
from arena.window.workers import Task, Worker
from games.errors import InputError, cause
from games.plumbing.files import replacing
from games.plumbing.folders import data_folder

FORMAT = 1
LADDERS = 2
"""The version of the levels. In version 2, those of some games became `like`."""
UNSAVED_FOLDER = "analysis"
"""In the data folder: it keeps the side lines and comments that were left without saving."""

Stored = TypeVar("Stored")


@dataclass
class WindowSettings:
    """The last choices. `setups` and `options` are by the title of a game's card."""

    theme: typing.Literal["dark", "light"] = "dark"
    muted: bool = False
    card: str = ""
    setups: dict[str, Setup] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    thinking_when_playing: bool = False
    thinking_when_watching: bool = True
    folder: str = ""
    profile: str = FIRST_PROFILE
    game_files: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By the spec of each game that was played from a file: what names it, and its version."""
    analysts: dict[str, str] = field(default_factory=dict)
    """By a game's name: the bot that analyses it."""
    explorer: bool = False
    explored_files: dict[str, str] = field(default_factory=dict)
    """By a game's name: the file of games that the explorer shows."""


@dataclass(frozen=True)
class Ending:
    """How a stored game ended."""

    winner: int | None
    reason: str
    score: float | None
    dead: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class SavedGame:
    """A game, finished or not. `seats` has the level that an adaptive opponent picked."""

    identity: str
    name: str
    title: str
    setup: Setup
    seats: tuple[str, ...]
    names: tuple[str, ...]
    start: str
    moves: tuple[str, ...]
    clocks: tuple[float, ...] | None
    ending: Ending | None
    is_rated: bool
    """Whether it began from the ordinary start and kept its players."""
    profile: str = FIRST_PROFILE
    ladders: int = 1
    """The version of the levels that `seats` names."""

    def upgraded(self) -> "SavedGame":
        """Name the same opponents in today's terms, so that it resumes and is rated as it was."""
        if self.ladders >= LADDERS:
            return self
        earlier = Ladder.of(self.name).earlier
        specs = ((seat, earlier_spec(level_of(seat) or 0)) for seat in self.seats)
        seats = tuple(spec if spec in earlier else seat for seat, spec in specs)
        return replace(self, seats=seats, ladders=LADDERS)


def new_identity(game_name: str) -> str:
    """Return a file name that sorts by time and that no other game has."""
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{game_name}-{secrets.token_hex(3)}"


_field_types = cache(typing.get_type_hints)


def _build(kind: Any, value: Any) -> Any:
    """Turn JSON into the annotated type, or raise TypeError."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        return None if value is None else _build(parts[0], value)
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        known = _field_types(typing.cast("Any", kind))
        fields = {name: _build(known[name], each) for name, each in value.items() if name in known}
        return typing.cast("Any", kind)(**fields)
    if origin is dict and isinstance(value, dict):
        return {name: _build(parts[1], each) for name, each in value.items()}
    if origin is tuple and isinstance(value, list):
        return tuple(_build(parts[0], each) for each in value)
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if value in parts if origin is typing.Literal else type(value) is kind is not float:
        return value
    raise TypeError(f"{value!r:.40} is out of place")


def _read(kind: type[Stored], path: Path) -> Stored:
    try:
        content = json.loads(path.read_bytes())
        version = content["format"]
        if version == FORMAT:
            return _build(kind, content)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(f"{path.name} is damaged") from None
    raise InputError(f"{path.name} is in format {version!r:.20}, and this version reads {FORMAT}")


class Store:
    """Reads on the caller's thread and writes on `writer`, replacing a whole file at a time."""

    def __init__(self, writer: Worker, warn: Callable[[str], None]) -> None:
        self.writer, self._warn = writer, warn
        self._may_write_settings = True
        self._written = ""
        self.settings = self._read_settings()
        self.profiles = {FIRST_PROFILE: Profile()} | self._read_profiles()
        """By their identities, the oldest first."""

    @property
    def profile(self) -> Profile:
        """Who is using the window. Games are stored as theirs, and only theirs are listed."""
        return self.profiles.get(self.settings.profile, self.profiles[FIRST_PROFILE])

    def add_profile(self, name: str) -> Profile:
        profile = Profile(new_identity("profile"), name)
        self.profiles[profile.identity] = profile
        self.save_profile(profile)
        return profile

    def save_profile(self, profile: Profile) -> None:
        self._write("profiles", f"{profile.identity}.json", profile)

    def remove_profile(self, profile: Profile) -> None:
        """Rename its file, and leave its games, so that a slip can be mended by hand."""

        def remove(task: Task) -> None:
            path = data_folder("profiles") / f"{profile.identity}.json"
            path.rename(path.with_suffix(".removed"))

        del self.profiles[profile.identity]
        self.writer.submit(remove)

    def save_settings(self) -> None:
        """Write the settings, if they have changed."""
        text = _text(self.settings)
        if self._may_write_settings and text != self._written:
            self._written = text
            self._write("window", "settings.json", self.settings)

    def save_game(self, game: SavedGame) -> None:
        stamped = replace(game, profile=self.profile.identity, ladders=LADDERS)
        self._write("games", f"{game.identity}.json", stamped)

    def games(self, name: str = "*") -> Iterator[SavedGame | InputError]:
        """List the profile's games, the last one played first. A damaged file is left as it is."""
        profile = self.profile.identity
        self.writer.flush()
        try:
            paths = data_folder("games").glob(f"*-{name}-*.json")
            dated = sorted((path.lstat().st_mtime_ns, path) for path in paths)
        except OSError as error:
            yield InputError(cause(error))
            return
        for _, path in reversed(dated):
            try:
                if (game := _read(SavedGame, path)).profile == profile:
                    yield replace(game.upgraded(), identity=path.stem)
            except (InputError, OSError) as error:
                yield InputError(cause(error))

    def _write(self, folder: str, name: str, value: object) -> None:
        text = _text(value)

        def write(task: Task) -> None:
            with replacing(data_folder(folder) / name) as file:
                file.write(text)

        self.writer.submit(write, failed=lambda error: self._warn(f"Not saved: {cause(error)}"))

    def _read_settings(self) -> WindowSettings:
        try:
            path = data_folder("window") / "settings.json"
            try:
                settings = _read(WindowSettings, path) if path.exists() else WindowSettings()
            except InputError as error:
                kept = path.rename(path.with_name(f"{new_identity('settings')}.unread"))
                self._warn(f"{error}. The defaults are in use; it is kept as {kept}")
                settings = WindowSettings()
        except OSError as error:
            self._warn(f"Settings cannot be kept: {cause(error)}")
            self._may_write_settings, settings = False, WindowSettings()
        self._written = _text(settings)
        return settings

    def _read_profiles(self) -> dict[str, Profile]:
        """A damaged one starts afresh under its file's name, so that it keeps its games."""
        profiles = {}
        with suppress(OSError):  # Reading the settings has already said so.
            for path in sorted(data_folder("profiles").glob("*.json")):
                try:
                    profiles[path.stem] = replace(_read(Profile, path), identity=path.stem)
                except (InputError, OSError) as error:
                    kept = path.rename(path.with_name(f"{new_identity('profile')}.unread"))
                    self._warn(f"{cause(error)}. Its puzzles start afresh; it is kept as {kept}")
                    profiles[path.stem] = Profile(path.stem, path.stem)
                    self.save_profile(profiles[path.stem])
        return profiles


def _text(value: object) -> str:
    return json.dumps({"format": FORMAT, **vars(value)}, default=vars)
