"""The process in which a user's bot runs. Its arguments are `FILE HOME COPY WORK CONFINED`.

It starts in the top folder of the bot's files. FILE is the bot, HOME the folder in which the user
keeps those files, and COPY the one with the bytes that are to play. WORK is the folder to work in,
if the bot was handed in as a whole folder. CONFINED is empty unless the process is.

A request is a line of fields between tabs. A reply is a line with a legal move or, when there is
more to say, of JSON. Whatever the bot reads or prints misses the conversation.
"""

import ast
import contextlib
import faulthandler
import importlib.util
import json
import os
import pickle
import random
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import games
from bots import spec
from bots.bot import Bot
from bots.outside import answers, compiling, entry_points, interpreter
from bots.outside.answers import LONGEST_TEXT
from bots.outside.built_in import BuiltInWatch
from bots.outside.confinement import HOW_TO_TRUST
from bots.outside.observer import Observer
from bots.outside.own_files import OUR_FOLDERS
from bots.outside.processes import TRACEBACK_SIGNAL, adopt_orphans, private_streams
from engines.search import Choice, Limits
from engines.trace import Trace
from games.errors import CompileError, InputError, quoted
from games.plumbing import activity
from games.plumbing.spec import Spec, parse
from games.position import Position

Reply = str | dict[str, Any]

_compiled = lru_cache(maxsize=1)(compile)


class BotHost:
    """Answers the requests of one `PythonBot`."""

    def __init__(self, file: Path, home: Path, copy: Path, work: str, *, is_confined: bool) -> None:
        self._file, self._top, self._is_confined = file, Path.cwd(), is_confined
        self._shown_top = "" if work else f"{home}{os.sep}"
        self._import_folders = dict.fromkeys((file.parent, self._top))
        self._pid = os.getpid()
        self._requests, self._replies = private_streams()
        self._module_name = self._free_name()
        self._choose: Callable[..., object]
        self._search: Any = None
        self._trace: Trace | None = None
        self._starts: dict[str, Position] = {}
        self._libraries: set[str] = set()
        """The names of the modules that are known not to be the bot's own."""
        # Last, so that a classmate's `random.py` or `chess.py` hides nothing.
        sys.path += map(str, self._import_folders)
        interpreter.prefer_own_modules(file)
        self._built: list[Bot] = []
        """Those of our bots that it has loaded while its file ran."""
        self._is_playing = False
        self._to_compile: set[compiling.Request] = set()
        spec.is_users_process = True
        spec.observers.append(self._note_bot)
        activity.listeners.append(self._ask_to_compile)
        self._observer = Observer(home, copy, self._send, is_confined=is_confined)
        self._observer.start()
        self._watch = BuiltInWatch(self._top, lambda name: self._send({"uses": name}))
        self._watch.start()
        os.chdir(work or os.curdir)

    def serve(self) -> None:
        """Answer until the other end closes."""
        self._send({"ready": True})
        handlers: dict[str, Callable[..., Reply]] = {
            "new_game": self._start,
            "choose": self._move,
            "estimates": self._estimates,
            "expansions": self._expansions,
            "trace": self._trace_page,
        }
        for line in self._requests:
            request, *arguments = line[:-1].decode().split("\t")
            try:
                reply = handlers[request](*arguments)
            except BaseException as error:
                reply = self._crash(error)
            if os.getpid() != self._pid:
                os._exit(0)  # The bot forked, and its copy has come back here.
            if threading.active_count() > 1:
                reply = ({"move": reply} if isinstance(reply, str) else reply) | {"threads": True}
            self._send(reply)

    def _send(self, reply: Reply) -> None:
        line = reply if isinstance(reply, str) else json.dumps(reply)
        self._replies.write(f"{line}\n".encode())
        self._replies.flush()

    def _note_bot(self, bot: Bot) -> None:
        if not self._is_playing:
            self._built.append(bot)
        self._to_compile.add(compiling.request_for(bot, self._top))

    def _ask_to_compile(self) -> None:
        """Something is about to be built. Have the referee do it, and then it is in the cache."""
        is_main = os.getpid() == self._pid and threading.current_thread() is threading.main_thread()
        if activity.running and self._to_compile and is_main:
            self._send({"compile": sorted(self._to_compile)})
            self._to_compile.clear()
            self._requests.readline()

    def _start(self, game_source: str, seed: str, inside: str, keywords: str) -> Reply:
        is_first = game_source not in self._starts
        if is_first:
            self._starts[game_source] = games.load(pickle.loads(bytes.fromhex(game_source))).start()
            _ = self._starts[game_source].grid
        self._position = self._starts[game_source]
        self._game = self._position.game
        search, options = parse(inside) if inside else None, ast.literal_eval(keywords)
        reply = self._load(int(seed), search, options)
        if is_first and "ready" in reply and not search and entry_points.has_compiled_functions():
            entry_points.warm_up(self._choose, self._game)
            return self._load(int(seed), search, options)
        return reply

    def _load(self, seed: int, search: Spec | None, options: dict[str, Any]) -> dict[str, Any]:
        """Run the file afresh, and find what plays."""
        self._forget_modules()
        self._observer.new_game()
        self._watch.new_game()
        random.seed(seed)
        np.random.seed(seed % 2**32)
        self._built, self._is_playing, self._search = [], False, None
        option = search and entry_points.function_option(spec.registry.find(search.name))
        name = entry_points.FUNCTIONS[option] if option else entry_points.WHOLE_BOT
        function = getattr(self._run_file(), name, None)
        self._is_playing = True
        if not callable(function):
            call = f"{name}(position)" if search else f"{name}(position, limits)"
            return {"fault": "crash", "reason": f"{self._file.name} defines no function {call}"}
        for bot in self._built:
            # The file may hold bots for other games too.
            with suppress(InputError):
                bot.prepare(self._game)
        if search and option:
            function = entry_points.with_options(function, options)
            self._search = spec.load(search, seed, **{option: function})
            # The referee knows which search this is, and needs only to be asked.
            self._to_compile = {each for each in self._to_compile if each[0] != search.name}
            self._to_compile.add(("", ()))
            self._search.prepare(self._game)
            self._choose = self._ask_search
        else:
            self._choose = partial(function, **options) if options else function
        return {"ready": True}

    def _ask_search(self, position: Position, limits: Limits) -> Choice:
        report = self._report if self._reports else None
        self._trace = Trace(self._traced_nodes) if self._traced_nodes else None
        allowed = position.restricted_to(self._allowed)
        return self._search.choose(allowed, limits, report=report, trace=self._trace)

    def _estimates(self, digits: str) -> Reply:
        """Apply the heuristic to some states, whose bytes come in hexadecimal."""
        states = np.frombuffer(bytes.fromhex(digits), self._game.state_type)
        return {"estimates": self._search.estimates(self._game, states).tolist()}

    def _expansions(self) -> Reply:
        return {"expansions": [*map(astuple, self._search.expansions())]}

    def _trace_page(self, first: str) -> Reply:
        assert self._trace is not None
        return {"trace": answers.trace_page(self._trace, int(first))}

    def _report(self, choice: Choice) -> None:
        self._send({"report": answers.written(choice)})

    def _move(self, limits: str, start: str, *moves: str) -> Reply:
        """Choose a move. Empty limits and an empty start are those of the last request."""
        if limits:
            values = json.loads(limits)
            if self._search is not None:
                *values, self._allowed, self._reports, self._traced_nodes = values
            self._limits = Limits(*values)
        position = self._game.parse(start) if start else self._position
        # Whoever asks has judged that the game goes on, as a chess GUI may after a repetition.
        for played in moves:
            position = position.play_on().play(played)
        self._position = position.play_on()
        answer = self._choose(self._position, self._limits)
        if type(answer) is str and answer in self._position.legal_moves():
            return answer
        move = answer.move if isinstance(answer, Choice) else answer
        if not isinstance(move, str):
            reason = f"choose returned {quoted(move)}, but a move is text from legal_moves()"
            return {"fault": "illegal move", "reason": reason}
        return (
            answers.written(answer) if isinstance(answer, Choice) else {"move": move[:LONGEST_TEXT]}
        )

    def _free_name(self) -> str:
        """Name the module after its file, unless that would hide another."""
        name = self._file.stem
        is_free = name.isidentifier() and name not in sys.modules
        return name if is_free and importlib.util.find_spec(name) is None else "__bot__"

    def _run_file(self) -> ModuleType:
        module = sys.modules[self._module_name] = ModuleType(self._module_name)
        module.__file__ = str(self._file)
        module.__package__ = interpreter.new_package(self._file, self._top)
        exec(_compiled(self._file.read_bytes(), self._file, "exec"), vars(module))
        return module

    def _forget_modules(self) -> None:
        """Drop the bot's sibling modules, so that they too start each game afresh."""
        for name in (self._module_name, interpreter.ALIAS):
            sys.modules.pop(name, None)
        if len(sys.modules) == len(self._libraries):
            return
        self._libraries &= sys.modules.keys()
        for name in sys.modules.keys() - self._libraries:
            namespace = getattr(sys.modules[name], "__dict__", {})
            if any(interpreter.is_own(namespace, folder) for folder in self._import_folders):
                del sys.modules[name]
            else:
                self._libraries.add(name)

    def _crash(self, error: BaseException) -> Reply:
        if isinstance(error, CompileError):
            print(error, file=sys.__stderr__)
            return {"fault": "crash", "reason": str(error)}
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [each for each in report.stack if not _is_ours(each.filename)]
        text = "".join(report.format())
        print(self._as_at_home(text), end="", file=sys.__stderr__)
        if isinstance(error, ModuleNotFoundError):
            self._observer.explain_absence(f"{error.name}.py")
        is_out_of_memory = isinstance(error, MemoryError)
        detail = "it reached its memory limit" if is_out_of_memory else str(error)[:LONGEST_TEXT]
        reason = f"{type(error).__name__}: {detail}".removesuffix(": ")
        if isinstance(error, InputError) and not report.stack:
            reason = detail
        if self._search is not None and report.stack:
            reason += f" ({Path(report.stack[-1].filename).name}, line {report.stack[-1].lineno})"
        if isinstance(error, PermissionError) and self._is_confined:
            reason += f". It is confined. {HOW_TO_TRUST}"
        return {"fault": "crash", "reason": self._as_at_home(reason), "fatal": is_out_of_memory}

    def _as_at_home(self, text: str) -> str:
        return text.replace(f"{self._top}{os.sep}", self._shown_top)


def _is_ours(file: str) -> bool:
    return any(map(Path(file).is_relative_to, OUR_FOLDERS)) or file == contextlib.__file__


def main() -> None:
    """Run the bot that the command line names."""
    faulthandler.enable()
    if TRACEBACK_SIGNAL is not None:
        faulthandler.register(TRACEBACK_SIGNAL, chain=True)
    sys.dont_write_bytecode = True
    _, file, home, copy, work, confined = sys.argv
    sys.argv = [file]
    adopt_orphans()
    if confined:
        interpreter.share_memory_privately()
    BotHost(Path(file), Path(home), Path(copy), work, is_confined=bool(confined)).serve()


if __name__ == "__main__":
    main()
