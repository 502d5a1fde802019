"""The base of outside bots that are programs with a command line."""

import os
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from bots.outside import confinement, processes
from bots.outside.bot import CLOCK_MARGIN_SECONDS, Launch, OutsideBot
from bots.outside.link import Link
from bots.outside.own_files import existing_files, lay_out, own_files
from bots.outside.traffic import Traffic
from engines.search import Limits
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing import system

LOG = re.compile(r"(?<![a-z])log(s|file|ging)?(?![a-z])", re.IGNORECASE)
"""In the name of an option or a file, this shows that the engine writes the file."""


@dataclass(eq=False)
class EngineBot(OutsideBot):
    """Runs as it would by hand: in the working folder, with the user's rights."""

    command: str
    dir: str | None = field(default=None, kw_only=True)
    """The folder to run in. Relative paths in the command and the options start there."""
    time_margin: float = field(default=CLOCK_MARGIN_SECONDS, kw_only=True)
    """The seconds by which it may overstep its time."""
    restart: bool = field(default=False, kw_only=True)
    """Whether each game has a new process."""

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.folder = system.typed_path(self.dir or "").absolute()
        if not self.time_margin >= 0:
            raise InputError(f"time_margin must be 0 seconds or more, not {self.time_margin:g}")
        self._traffic = Traffic()

    @property
    def traffic(self) -> Traffic:
        return self._traffic

    def is_reusable(self, link: Link) -> bool:
        return not self.restart and super().is_reusable(link)

    def seconds_allowed(self, limits: Limits) -> float:
        return super().seconds_allowed(limits) + max(self.time_margin - CLOCK_MARGIN_SECONDS, 0)

    def command_line(self) -> list[str]:
        if not os.path.isdir(self.folder):  # noqa: PTH112 - it never raises
            raise InputError(f"there is no folder {quoted(self.dir)} to run the engine in")
        try:
            is_one_word = self._program(self.command) is not None
            words = [self.command] if is_one_word else processes.split_command(self.command)
        except ValueError as error:
            raise InputError(f"cannot read the command {quoted(self.command)}: {error}") from None
        program = self._program(words[0]) if words else None
        if program is None or "\0" in self.command:
            raise InputError(f"cannot find a program to run for {quoted(self.command)}")
        return [program, *words[1:]]

    def settings(self) -> list[tuple[str, str]]:
        """List the values that the engine is given, each with the name or flag before it."""
        words = ["", *self.command_line()]
        joined = [word.partition("=")[::2] for word in words]
        return [*pairwise(words), *joined]

    def files(self) -> list[Path]:
        inputs = [
            value
            for name, value in self.settings()
            if not (LOG.search(Path(name).name) or value.lower().endswith(".log"))
        ]
        return [*dict.fromkeys(existing_files(inputs, self.folder))]

    def check(self, game: Game) -> None:
        super().check(game)
        if not (self.trusted or confinement.is_available()):
            raise InputError(f"{confinement.CANNOT_CONFINE}: leave out trusted=False")

    def prepare_launch(self, scratch: Path, game: Game) -> Launch:
        if self.trusted:
            return Launch(self.command_line(), self.folder)
        named = [file.resolve() for file in self.files()]
        installed = confinement.libraries()
        own = [file for file in named if not any(map(file.is_relative_to, installed))]
        files = own_files(own[0]) if own else {}
        self.reads |= set(map(str, files.values()))
        readable = lay_out(files, scratch / "bot")
        self._copies = {source: scratch / "bot" / name for name, source in files.items()}
        return Launch([*map(self.located, self.command_line())], scratch / "bot", readable + named)

    def located(self, word: str) -> str:
        """Return a word of the command, or an option's value, as the engine needs to hear it.

        A confined engine runs in a copy of its own folder, so the paths of files change.
        """
        if self.trusted:
            return word
        for value in (word, word.partition("=")[2]):
            for file in existing_files([value], self.folder):
                return word.removesuffix(value) + str(self._copies.get(file.resolve(), file))
        return word

    def _program(self, name: str) -> str | None:
        inside = (
            processes.find_program(str(self.folder / name)) if Path(name).name != name else None
        )
        return inside or processes.find_program(name)
