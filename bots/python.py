"""A user's bot: one Python file with a function `choose(position, limits)`."""

import json
import math
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

from bots.bot import Bot
from bots.fault import BotFault
from bots.outside import answers, compiling, confinement, processes
from bots.outside.bot import Launch, OutsideBot
from bots.outside.entry_points import WHOLE_BOT
from bots.outside.kernel_store import KernelStore
from bots.outside.link import DRAIN_SECONDS, Link
from bots.outside.own_files import (
    Files,
    all_files,
    existing_files,
    lay_out,
    mentioned_files,
    own_files,
    version_of,
    working_folder,
)
from bots.outside.sources import read_source
from engines.search import DEFAULT_SECONDS, Choice, Search
from games.errors import InputError, quoted, unknown
from games.game import Game
from games.plumbing import system
from games.plumbing.modules import python_command, python_environment
from games.plumbing.spec import TYPE_NAMES, Spec, conform
from games.position import Position

IMPORT_SECONDS = 20.0
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
MOST_READS = 200_000
MOST_COMPILED = 16
MOST_BUILT_IN, LONGEST_NAME = 8, 60


@dataclass(eq=False)
class PythonBot(OutsideBot):
    """Your own bot: name its file, as in my_bot.py."""

    path: str
    memory: int = field(default=2048, kw_only=True)
    timeout: float = field(default=10.0, kw_only=True)
    trusted: bool = field(default=False, kw_only=True)
    folder: str | None = field(default=None, kw_only=True)
    """A folder that holds the file, and in which everything is the bot's own."""
    forbid_built_in: bool = field(default=False, kw_only=True)
    snapshot: str | None = field(default=None, kw_only=True)
    """A folder with a copy of its files, which play in their place. An event sets this."""
    keywords: dict = field(default_factory=dict, kw_only=True)  # type: ignore[type-arg]
    """For the function. A spec gives them as options like any other."""

    function_name = WHOLE_BOT

    def __post_init__(self) -> None:
        super().__post_init__()
        self._typed = system.typed_path(self.path).absolute()
        self.file = Path(os.path.realpath(self._typed)) if "\0" not in self.path else self._typed
        self.home = None if self.folder is None else self._checked_home(self.folder)
        self.top = self.home or self.file.parent
        """The folder from which its files are named."""
        self._main = self.file.relative_to(self.top)
        self._built_in: dict[str, None] = {}
        self._is_in_order = self._has_threads = False
        self._limits: list[object] | None = None
        self._files: Files = {}
        self._version: object = None
        self._next_game: Any = None
        self._launchers: set[int] = set()
        self._written: set[str] = set()
        self._compiled: set[str] = set()
        self._kernels: KernelStore | None = None
        self._given = self._keywords_given()

    def _checked_home(self, folder: str) -> Path:
        home = Path(os.path.realpath(system.typed_path(folder.replace("\0", " "))))
        if home not in self.file.parents:
            raise InputError(f"{quoted(self.path)} is not in the folder {quoted(folder)}")
        return home

    def _parameters(self) -> Mapping[str, object] | None:
        """Return the function's keyword parameters, or None if its source does not tell."""
        main = Path(self.snapshot, self._main) if self.snapshot else self.file
        return (
            read_source(main).functions.get(self.function_name)
            if existing_files([str(main)])
            else None
        )

    def _keywords_given(self) -> dict[str, Any]:
        """Check the function's options. One that is named like a limit is given that too."""
        own_limits = {name: each for name, each in vars(self._own_limits).items() if each}
        parameters = self._parameters() if self.keywords or own_limits else None
        given = {name: each for name, each in own_limits.items() if name in (parameters or ())}
        for name, value in self.keywords.items():
            if parameters is not None and name not in parameters:
                known = [each for each in self.options() if each not in self.keywords]
                raise unknown(f"{self._typed.name} option", name, known)
            kind = type((parameters or {}).get(name))
            annotation = kind if kind in TYPE_NAMES and value is not None else Any
            # A default of 1 does not say that 1.5 is wrong.
            is_number = kind is int and type(value) is float
            given[name] = conform(value, Any if is_number else annotation, f"the option {name!r}")
            given[name] = str(given[name]) if isinstance(given[name], Spec) else given[name]
        return given

    def options(self, game: Game | None = None) -> dict[str, Any]:
        ours = super().options()
        del ours["keywords"], ours["snapshot"]
        limits = {name: ours[name] for name in ("seconds", "nodes", "depth") if ours[name]}
        return {**ours, **(self._parameters() or {}), **limits, **self.keywords}

    def take_options(self, other: Bot) -> bool:
        if type(other) is not type(self) or other.memory != self.memory:
            return False
        for name in ("keywords", "_given", "seconds", "nodes", "depth", "_own_limits", "timeout"):
            setattr(self, name, getattr(other, name))
        return True

    def default_name(self) -> str:
        return self._typed.stem

    def files(self) -> list[Path]:
        return [self._typed, *mentioned_files(self.file, self.home)[1:]]

    def files_used(self) -> dict[str, bool]:
        return super().files_used() | dict.fromkeys(self._written, True)

    def built_in_used(self) -> list[str]:
        return [*self._built_in]

    def command_line(self) -> list[str]:
        if self.snapshot is None and not existing_files([str(self.file)]):
            raise InputError(f"there is no bot file {self.path!r}")
        return python_command("bots.outside.host")

    def set_up(self, game: Game) -> None:
        if game != self._next_game:
            _ = game.start().grid  # Compiles the rules, for the bot to find in the cache.
            self._next_game, self._compiled = game, set()
        if self.snapshot is None:
            self._files = own_files(self.file, home=self.home)
        elif not self._files:
            self._files = all_files(Path(self.snapshot))
        super().set_up(game)

    def prepare_launch(self, scratch: Path, game: Game) -> Launch:
        home = self.top
        self._version = self._present_version(game)
        if self.trusted and self.file.exists():
            folder, copy, readable = home, Path(self.snapshot or home), []
        else:
            folder = copy = scratch / "bot"
            readable = [*lay_out(self._files, folder), *_package_of(game)]
        if not self.trusted:
            mentioned = mentioned_files(self.file, self.home)
            names = (each.relative_to(home).as_posix() for each in mentioned)
            sources = filter(None, map(self._files.get, names))
            self._kernels = KernelStore(self.file, sources, scratch)
            self._kernels.lend()
        is_confined = not self.trusted and confinement.is_available()
        if not (self.trusted or is_confined or self.snapshot):
            _give_notice(self.name)
        work = working_folder(self._main, self._files) if self.home else ""
        places = [folder / self._main, home, copy, work, "confined" * is_confined]
        return Launch([*self.command_line(), *map(str, places)], folder, readable)

    def _present_version(self, game: Game) -> object:
        """Return what a process is bound to: the files that it was given, and the game's code."""
        return _package_of(game), self.snapshot or version_of(self._files)

    def environment(self) -> dict[str, str]:
        return {
            **python_environment(),
            **{name: os.environ.get(name, "1") for name in THREAD_COUNTS},
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8:backslashreplace",
        }

    def handshake(self, link: Link) -> None:
        self._is_in_order = False
        self._reply(link, "ready", link.receive())
        # On Windows, a virtual environment's python.exe only starts the real one.
        self._launchers = link.tree.descendants()

    def is_reusable(self, link: Link) -> bool:
        has_leftovers = self._has_threads or link.tree.descendants() - self._launchers
        is_current = self._version == self._present_version(self._next_game)
        return super().is_reusable(link) and is_current and not has_leftovers

    def survives(self, fault: BotFault) -> bool:
        return self._is_in_order

    def log_fault(self, link: Link, fault: BotFault) -> None:
        if fault.kind == "timeout" and processes.TRACEBACK_SIGNAL is not None:
            link.tree.process.send_signal(processes.TRACEBACK_SIGNAL)
            link.drain(DRAIN_SECONDS)
        link.drain()

    def start_game(self, link: Link, game: Game) -> None:
        self._is_in_order = False
        self._built_in.clear()
        link.allow(max(IMPORT_SECONDS, self.timeout))
        source = pickle.dumps(game.source).hex()
        link.send(f"new_game\t{source}\t{self.seed}\t{self._search_spec()}\t{self._given!a}")
        self._limits = None
        self._reply(link, "ready", link.receive())
        if self._kernels is not None:
            with link.held():
                self._kernels.collect()
            self._kernels = None

    def _search_spec(self) -> str:
        """Name the search that is to call the file's function, if any is."""
        return ""

    def ask(self, link: Link, position: Position, search: Search) -> Choice:
        self._is_in_order = False
        start, steps = self.catch_up(position)
        earlier, self._limits = self._limits, self._terms(position, search)
        limits = "" if self._limits == earlier else json.dumps(self._limits)
        request = f"choose\t{limits}\t{start or ''}"
        for step in steps:
            request += f"\t{step.last_move}"
        link.send(request)
        answer = link.receive(search.stop)
        if answer in position.legal_moves():
            self._has_threads = False
            return Choice(answer)
        return self._answer(link, position, search, answer)

    def _terms(self, position: Position, search: Search) -> list[object]:
        """List the limits of a move, as the host is to be told them."""
        _, *others = vars(search.limits).values()
        return [search.seconds if search.seconds < math.inf else DEFAULT_SECONDS, *others]

    def _answer(self, link: Link, position: Position, search: Search, line: str) -> Choice:
        reply = self._reply(link, "move", line, search.stop)
        return answers.read(position, reply, is_our_search=False)

    def _reply(
        self,
        link: Link,
        expected: str,
        line: str,
        stop: Event | None = None,
        on_report: Callable[[dict[str, Any]], None] | None = None,
    ) -> dict[str, Any]:
        """Read on from `line` to the host's answer. The bot shares its process: trust nothing."""
        while expected not in (reply := _parsed(line)) and "fault" not in reply:
            match reply:
                case {"read": str(name)} if self._may_read(name):
                    self.reads.add(name)
                case {"wrote": str(name)} if self.trusted and self._may_read(name):
                    self._written.add(name)
                case {"uses": str(name)} if name.isprintable():
                    if len(self._built_in) < MOST_BUILT_IN:
                        self._built_in[name[:LONGEST_NAME]] = None
                case {"report": dict(found)} if on_report:
                    on_report(found)
                case {"compile": list(requests)}:
                    self._compile(link, requests)
                    link.send("")
                case _:
                    link.note(line)
            line = link.receive(stop)
        self._is_in_order = not reply.get("fatal")
        self._has_threads = bool(reply.get("threads"))
        if self.forbid_built_in and self._built_in:
            used = ", ".join(self._built_in)
            raise BotFault("crash", f"it uses Plyground's own {used}, which is forbidden here")
        if "fault" in reply:
            reason = " ".join(str(reply.get("reason")).split())[:300]
            raise BotFault("crash" if reply["fault"] == "crash" else "illegal move", reason)
        return reply

    def _may_read(self, name: str) -> bool:
        is_own = not Path(name).is_absolute() and ".." not in Path(name).parts
        has_room = len(self.reads) + len(self._written) < MOST_READS
        return (is_own or self.trusted) and name.isprintable() and has_room

    def _compile(self, link: Link, requests: list[object]) -> None:
        specs = (compiling.checked(each, self._files) for each in requests[:MOST_COMPILED])
        for spec in map(str, filter(None, specs)):
            if spec not in self._compiled and len(self._compiled) < MOST_COMPILED:
                self._compiled.add(spec)
                with link.held():
                    compiling.compile_for(spec, self._next_game)


@cache
def _give_notice(name: str) -> None:
    print(f"{name} runs with your rights: {confinement.CANNOT_CONFINE}.", file=sys.stderr)


def _package_of(game: Game) -> list[Path]:
    """Return where a game's code is installed, which for a plug-in may be anywhere."""
    if game.file:
        return []  # The bot's process is sent its bytes.
    top = sys.modules[type(game).__module__.partition(".")[0]]
    return [*map(Path, getattr(top, "__path__", None) or filter(None, [top.__file__]))]


def _parsed(line: str) -> dict[str, Any]:
    if not line.startswith("{"):
        return {"move": line}
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}
