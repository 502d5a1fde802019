"""In a bot's own process: notes which files it reads, and explains what confinement refuses.

The kernel does the refusing. This only listens, through Python's audit events.
"""

import builtins
import io
import os
import sys
import threading
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from bots.outside import confinement
from bots.outside.own_files import all_files
from games.plumbing.folders import SHARED_CACHE

STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
CHANGES_A_FILE = {"os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.link"}
CHANGES_A_MODE = {"os.chmod", "os.chown", "os.utime"}
USES_THE_NETWORK = {"socket.getaddrinfo", "socket.gethostbyname", "socket.__new__"}
OPENS_THROUGH_PYTHON = sys.stdlib_module_names | {"numpy", "numba", "llvmlite", "scipy", "psutil"}
"""Other compiled libraries may open files in ways that raise no event."""
MOST_REFUSALS = 20
UNIX_SOCKET = 1


class Observer:
    """`tell` receives `{"read": name}` and `{"wrote": name}`, once for each.

    A name is a path from the bot's folder, with a final `/` for a listing, or else absolute.
    `home` is the folder that the user knows, and `copy` holds the bytes that are to play.
    """

    def __init__(
        self, home: Path, copy: Path, tell: Callable[[dict[str, str]], None], *, is_confined: bool
    ) -> None:
        self._home, self._copy, self._tell = home, copy, tell
        self._is_confined = is_confined
        self._is_at_home = Path.cwd() == home
        self._own = all_files(copy).keys() if copy != home else None
        caches = (os.environ.get(name) for name in (SHARED_CACHE, "PLYGROUND_CACHE"))
        self._libraries = tuple(map(str, (*confinement.libraries(), "/dev", *filter(None, caches))))
        self._told: set[tuple[str, str]] = set()
        self._refusals: set[str] = set()
        self._inside = threading.local()
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "import": self._on_import,
            "ctypes.dlopen": self._on_library,
            "sqlite3.connect": self._on_look,
            **dict.fromkeys(("os.listdir", "os.scandir"), self._on_listing),
            **dict.fromkeys(STARTS_A_PROGRAM, self._on_unseen),
        }
        if is_confined:
            self._handlers |= dict.fromkeys(CHANGES_A_FILE, self._on_change)
            self._handlers |= dict.fromkeys(CHANGES_A_MODE, self._on_mode)
            self._handlers |= dict.fromkeys(USES_THE_NETWORK, self._on_network)
            self._handlers |= dict.fromkeys(("os.kill", "os.killpg"), self._on_signal)

    def start(self) -> None:
        """Listen from now on. There is no way to stop."""
        handlers, plain_stat, plain_open = self._handlers, os.stat, io.open
        loader: Any = SourceFileLoader
        plain_data = loader.get_data

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                self._call(handlers[event], *arguments)

        def stat(path: Any, *arguments: Any, **options: Any) -> os.stat_result:
            self._call(self._on_look, path)  # A file that is missing now may be there next time.
            return plain_stat(path, *arguments, **options)

        def open_copy(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
            file = file if set(mode) & set("wax+") else self.frozen(file)
            return plain_open(file, mode, *arguments, **options)

        sys.addaudithook(hear)
        vars(os).update(stat=stat)
        if self._own is not None:
            vars(builtins)["open"] = vars(io)["open"] = open_copy
            loader.get_data = lambda it, path: plain_data(it, self.frozen(path))

    def frozen(self, file: Any) -> Any:
        """Lead from a file in `home` to its copy, unless the bot has written it since."""
        path = _absolute(file)
        if path is None or self._own is None or not path.is_relative_to(self._home):
            return file
        name = path.relative_to(self._home).as_posix()
        is_bytecode = path.parent.name == "__pycache__" and not str(path).startswith(
            self._libraries
        )
        is_frozen = name in self._own and ("wrote", name) not in self._told
        return self._copy / name if is_frozen or is_bytecode else file

    def new_game(self) -> None:
        """Each game's log explains its own refusals."""
        self._refusals.clear()

    def refuse(self, what: str) -> None:
        """Say in the log that confinement stopped something."""
        if what not in self._refusals and len(self._refusals) < MOST_REFUSALS:
            self._refusals.add(what)
            notice = f"Refused: a confined bot may not {what}. {confinement.HOW_TO_TRUST}"
            print(notice, file=sys.__stderr__)

    def explain_absence(self, name: str) -> None:
        """Say so if a file is in the user's folder, but not among those that the bot may read."""
        if self._own is None or self._is_at_home or name in self._own:
            return
        if os.path.isfile(self._home / name) and not os.path.lexists(self._copy / name):  # noqa: PTH113
            self.refuse(f"read {name}: another bot, a hidden file, a result, or too much to copy")

    def _call(self, handler: Callable[..., None], *arguments: Any) -> None:
        """What a handler itself does raises events too."""
        if not getattr(self._inside, "is_busy", False):
            self._inside.is_busy = True
            try:
                handler(*arguments)
            finally:
                self._inside.is_busy = False

    def _name(self, file: Any) -> str | None:
        """Name a file, unless it is a library's or scratch space."""
        if (path := _absolute(file)) is None:
            return None
        if path.is_relative_to(self._copy) and self._own is not None:
            return path.relative_to(self._copy).as_posix()
        is_scratch = not self._is_at_home and path.is_relative_to(self._copy.parent)
        if is_scratch or str(path).startswith(self._libraries) or "__pycache__" in path.parts:
            return None
        if not path.is_relative_to(self._home):
            return str(path)
        name = path.relative_to(self._home).as_posix()
        is_left_out = self._is_at_home and name not in (self._own or ()) and path.is_file()
        return str(path) if is_left_out else name

    def _note(self, verb: str, name: str) -> None:
        if (verb, name) not in self._told:
            self._told.add((verb, name))
            self._tell({verb: name})

    def _on_open(self, file: Any, mode: object, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            if self._is_confined:
                self._on_change(file)
            elif self._is_at_home and (name := self._name(file)):
                self._note("wrote", name)
        if flags & (os.O_WRONLY | os.O_TRUNC) or (name := self._name(file)) is None:
            return
        if not Path(name).is_absolute():
            self._on_look(file)
        elif not self._is_confined:
            self._note("read", name)
        elif os.path.exists(name):  # noqa: PTH110
            self._try(lambda: os.close(os.open(name, os.O_RDONLY | os.O_NONBLOCK)), f"read {name}")

    def _on_look(self, file: Any, *_: object) -> None:
        if (name := self._name(file)) and not Path(name).is_absolute():
            self._note("read", name)
            self.explain_absence(name)

    def _on_listing(self, folder: Any) -> None:
        is_for_import = _caller().startswith("<frozen importlib")
        if is_for_import or (name := self._name("." if folder is None else folder)) is None:
            return
        if not Path(name).is_absolute():
            self._note("read", f"{name}/")
        if self._is_confined:
            self._try(lambda: os.listdir(folder), f"list {folder}")  # noqa: PTH208

    def _on_import(self, module: str, compiled_file: str | None, *_: object) -> None:
        if compiled_file is not None and module.partition(".")[0] not in OPENS_THROUGH_PYTHON:
            self._on_unseen()

    def _on_library(self, *_: object) -> None:
        if self._name(_caller()):
            self._on_unseen()

    def _on_unseen(self, *_: object) -> None:
        """Where we cannot see what is opened, all of the bot's files count as read."""
        for name in self._own or ():
            self._note("read", name)
            if not self._is_at_home:
                self._note("read", f"{Path(name).parent.as_posix()}/")

    def _on_change(self, file: Any, *_: object) -> None:
        if (path := _absolute(file)) is not None and str(path) != os.devnull:
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(self._copy.parent) and not os.path.isdir(real):  # noqa: PTH112
                self.refuse(f"change {real}")

    def _on_mode(self, file: Any, *_: object) -> None:
        if self._name(file):
            self.refuse(f"change the mode or the times of {file}")

    def _on_network(self, *arguments: object) -> None:
        if arguments[1:2] != (UNIX_SOCKET,):
            self.refuse("use the network")

    def _on_signal(self, pid: int, *_: object) -> None:
        self._try(lambda: os.kill(pid, 0), f"signal process {pid}")

    def _try(self, action: Callable[[], object], what: str) -> None:
        try:
            action()
        except PermissionError:
            self.refuse(what)
        except (OSError, ValueError, OverflowError):
            pass


def _absolute(file: Any) -> Path | None:
    if not isinstance(file, str | bytes | os.PathLike):
        return None
    return Path(os.path.abspath(os.fsdecode(file)))  # noqa: PTH100 - it also takes out `..`


def _caller() -> str:
    """Return the file whose code raised the event, looking past this module and `ctypes`."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "ctypes"):
        frame = frame.f_back
    return frame.f_code.co_filename
