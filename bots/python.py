"""A user's bot: one Python file with a function `choose(position, limits)`."""

import ast
import json
import math
import os
import sys
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from bots.fault import BotFault
from bots.outside.bot import OutsideBot, existing_files, legal_answer, legal_line
from bots.outside.link import LAST_WORDS_SECONDS, Link
from engines.search import DEFAULT_SECONDS, Choice, Search
from games import system
from games.errors import InputError
from games.game import Game
from games.position import Position

IMPORT_SECONDS = 20.0
OUR_WORK_SECONDS = 600.0
"""How long the watchdog waits while our own code compiles or builds tables for the bot."""
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
OUR_PACKAGES = frozenset({"arena", "assets", "bots", "engines", "games"})
DETAILS = {
    "value": float,
    "score": float,
    "line": list,
    "nodes": int,
    "depth": int,
    "mate": int,
    "explanation": str,
    "resigns": bool,
}
"""The fields of a `Choice` that a user's bot may fill in, with their types."""


@dataclass(eq=False)
class PythonBot(OutsideBot):
    """Your own bot: name its file, as in my_bot.py."""

    path: str
    memory: int = field(default=2048, kw_only=True)
    timeout: float = field(default=10.0, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._file = system.typed_path(self.path).absolute()
        self._is_in_order = self._has_threads = False
        self._limits: list[float | None] | None = None

    def default_name(self) -> str:
        return self._file.stem

    def files(self) -> list[Path]:
        found = [self._file]
        for file in found:
            if file.suffix == ".py":
                found += sorted(_files_mentioned(file, self._file.parent) - set(found))
        return found

    def command_line(self) -> list[str]:
        if not existing_files([str(self._file)]):
            raise InputError(f"there is no bot file {self.path!r}")
        return [*system.python_command("bots.outside.host"), str(self._file)]

    def environment(self) -> dict[str, str]:
        return {
            **system.python_environment(),
            **{name: os.environ.get(name, "1") for name in THREAD_COUNTS},
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8:backslashreplace",
        }

    def greet(self, link: Link) -> None:
        self._is_in_order = False
        self._reply(link, "ready", link.receive())

    def is_reusable(self, link: Link) -> bool:
        has_leftovers = self._has_threads or link.family.has_descendants()
        return super().is_reusable(link) and not has_leftovers

    def survives(self, fault: BotFault) -> bool:
        return self._is_in_order

    def last_words(self, link: Link, fault: BotFault) -> None:
        if fault.kind == "timeout" and system.TRACEBACK_SIGNAL is not None:
            link.family.process.send_signal(system.TRACEBACK_SIGNAL)
            link.drain(LAST_WORDS_SECONDS)
        link.drain()

    def start_game(self, link: Link, game: Game) -> None:
        self._is_in_order = False
        link.allow(max(IMPORT_SECONDS, self.timeout))
        link.send(f"new_game\t{game.spec}\t{self.seed}")
        self._limits = None
        self._reply(link, "ready", link.receive())

    def ask(self, link: Link, position: Position, search: Search) -> Choice:
        self._is_in_order = False
        start, steps = self.catch_up(position)
        request = f"choose\t{self._new_limits(search)}\t{start or ''}"
        for step in steps:
            request += f"\t{step.last_move}"
        link.send(request)
        answer = link.receive(search.stop)
        if answer in position.legal_moves():
            self._has_threads = False
            return Choice(answer)
        reply = self._reply(link, "move", answer, search.stop)
        move = legal_answer(position, reply["move"])
        details = {name: value for name, value in reply.items() if _is_sound(value, name)}
        if "line" in details:
            line = legal_line(position, details["line"])
            details["line"] = line if line[:1] == [move] else []
        return Choice(move, **details)

    def _new_limits(self, search: Search) -> str:
        """Write the limits, unless they are those of the last move."""
        limits = search.limits
        seconds = search.seconds if search.seconds < math.inf else DEFAULT_SECONDS
        earlier = self._limits
        self._limits = [seconds, limits.nodes, limits.depth, limits.clock, limits.increment]
        return "" if self._limits == earlier else json.dumps(self._limits)

    def _reply(
        self, link: Link, expected: str, line: str, stop: Event | None = None
    ) -> dict[str, Any]:
        """Read on from `line` to the host's answer. The bot shares its process: trust nothing."""
        put_aside = None
        while True:
            reply = _parsed(line)
            if expected in reply or "fault" in reply:
                break
            if "busy" not in reply:
                link.note(line)
            elif reply["busy"] and put_aside is None:
                put_aside = link.seconds_left
                link.allow(OUR_WORK_SECONDS)
            elif not reply["busy"] and put_aside is not None:
                link.allow(put_aside)
                put_aside = None
            line = link.receive(stop)
        self._is_in_order = not reply.get("fatal")
        self._has_threads = bool(reply.get("threads"))
        if "fault" in reply:
            reason = " ".join(str(reply.get("reason")).split())[:300]
            raise BotFault("crash" if reply["fault"] == "crash" else "illegal move", reason)
        return reply


def _parsed(line: str) -> dict[str, Any]:
    if not line.startswith("{"):
        return {"move": line}
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}


def _is_sound(value: object, name: str) -> bool:
    if type(value) is not DETAILS.get(name):
        return False
    return not isinstance(value, float) or math.isfinite(value)


def _files_mentioned(source: Path, folder: Path) -> set[Path]:
    """Find the files in `folder` that a source file imports, or names in a string."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError, OSError):
        return set()
    modules, texts = [], []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(module=str(module), level=0):
                modules.append(module)
            case ast.Constant(str(text)) if not Path(text).is_absolute() and ".." not in text:
                texts.append(text)
    tops = {module.partition(".")[0] for module in modules} - OUR_PACKAGES - sys.stdlib_module_names
    in_packages = [file for top in tops for file in (folder / top).glob("**/*.py")]
    return {*existing_files([*texts, *(f"{top}.py" for top in tops)], folder), *in_packages}
