"""The process in which a user's bot runs: `python -P -m bots.outside.host FILE`.

A request is a line of fields between tabs. A reply is a line with a legal move or, when there is
more to say, of JSON. Whatever the bot reads or prints misses the conversation.
"""

import faulthandler
import importlib.util
import json
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import games
from bots import spec
from bots.bot import Bot
from bots.python import DETAILS, OUR_PACKAGES
from engines.search import Choice, Limits
from games import activity
from games.errors import InputError, quoted
from games.position import Position
from games.system import TRACEBACK_SIGNAL, private_streams

LONGEST_TEXT = 2000

Reply = str | dict[str, Any]

_compiled = lru_cache(maxsize=1)(compile)


class Host:
    """Answers the requests of one `PythonBot`."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._pid = os.getpid()
        self._requests, self._replies = private_streams()
        self._module_name = self._free_name()
        self._choose: Callable[..., object]
        self._starts: dict[str, Position] = {}
        self._libraries: set[str] = set()
        """The names of the modules that are known not to be the bot's own."""
        # Last, so that a classmate's `random.py` or `chess.py` hides nothing.
        sys.path.append(str(file.parent))
        activity.listeners.append(lambda: self._send({"busy": bool(activity.running)}))

    def serve(self) -> None:
        """Answer until the other end closes."""
        self._send({"ready": True})
        for line in self._requests:
            request, *arguments = line[:-1].decode().split("\t")
            try:
                reply = self._move(*arguments) if request == "choose" else self._start(*arguments)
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

    def _start(self, game_spec: str, seed: str) -> Reply:
        if game_spec not in self._starts:
            with activity.announce("Loading the game"):
                self._starts[game_spec] = games.load(game_spec).start()
        self._position = self._starts[game_spec]
        self._game = self._position.game
        self._forget_modules()
        random.seed(int(seed))
        np.random.seed(int(seed) % 2**32)
        built: list[Bot] = []
        spec.observers[:] = [built.append]
        try:
            choose = getattr(self._run_file(), "choose", None)
        finally:
            spec.observers.clear()
        if not callable(choose):
            reason = f"{self._file.name} defines no function choose(position, limits)"
            return {"fault": "crash", "reason": reason}
        self._choose = choose
        for bot in built:
            # The file may hold bots for other games too.
            with activity.announce("Preparing a bot that it uses"), suppress(InputError):
                bot.prepare(self._game)
        return {"ready": True}

    def _move(self, limits: str, start: str, *moves: str) -> Reply:
        """Choose a move. Empty limits and an empty start are those of the last request."""
        if limits:
            self._limits = Limits(*json.loads(limits))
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
        reply: dict[str, Any] = {"move": move[:LONGEST_TEXT]}
        if isinstance(answer, Choice):
            for name, kind in DETAILS.items():
                if (value := getattr(answer, name)) is not None:
                    reply[name] = kind(value)
        return reply

    def _free_name(self) -> str:
        """Name the module after its file, unless that would hide another."""
        name = self._file.stem
        is_free = name.isidentifier() and name not in sys.modules
        return name if is_free and importlib.util.find_spec(name) is None else "__bot__"

    def _run_file(self) -> ModuleType:
        module = sys.modules[self._module_name] = ModuleType(self._module_name)
        module.__file__ = str(self._file)
        exec(_compiled(self._file.read_bytes(), self._file, "exec"), vars(module))
        return module

    def _forget_modules(self) -> None:
        """Drop the bot's sibling modules, so that they too start each game afresh."""
        sys.modules.pop(self._module_name, None)
        if len(sys.modules) == len(self._libraries):
            return
        self._libraries &= sys.modules.keys()
        folder = str(self._file.parent) + os.sep
        for name in sys.modules.keys() - self._libraries:
            top = name.partition(".")[0]
            file = str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))
            is_sibling = file == f"{folder}{top}.py" or file.startswith(folder + top + os.sep)
            if is_sibling and top not in OUR_PACKAGES:
                del sys.modules[name]
            else:
                self._libraries.add(name)

    def _crash(self, error: BaseException) -> Reply:
        frames = error.__traceback__
        while frames is not None and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames, file=sys.__stderr__)
        is_out_of_memory = isinstance(error, MemoryError)
        detail = "it reached its memory limit" if is_out_of_memory else str(error)[:LONGEST_TEXT]
        reason = f"{type(error).__name__}: {detail}".removesuffix(": ")
        return {"fault": "crash", "reason": reason, "fatal": is_out_of_memory}


def main() -> None:
    """Run the bot that the command line names."""
    faulthandler.enable()
    if TRACEBACK_SIGNAL is not None:
        faulthandler.register(TRACEBACK_SIGNAL, chain=True)
    sys.dont_write_bytecode = True
    sys.argv = sys.argv[1:]
    Host(Path(sys.argv[0])).serve()


if __name__ == "__main__":
    main()
