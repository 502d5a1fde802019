"""Makes Python, in a bot's own process, behave as it does when the bot is run by hand."""

import builtins
import ctypes
import mmap
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from bots.outside.processes import OUR_PACKAGES

ALIAS, SHADOWS = "__bot_home__", "__bot_folder__"
SEMAPHORE_BYTES = 64


def new_package(main: Path, home: Path) -> str:
    """Make the bot's folder a package, for relative imports, and name the one that `main` is in."""
    package = sys.modules[ALIAS] = ModuleType(ALIAS)
    package.__path__ = [str(home)]
    return ".".join((ALIAS, *main.parent.relative_to(home).parts))


def prefer_own_modules(main: Path) -> None:
    """Let the bot's own `games.py` or `bots.py` win over our packages, for its code alone."""
    folder, ours = main.parent, Path(__file__).resolve().parents[2]
    shadowed = {
        name
        for name in OUR_PACKAGES
        if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file()
    } - {main.stem}
    if not shadowed or folder == ours:
        return
    package = sys.modules[SHADOWS] = ModuleType(SHADOWS)
    package.__path__ = [str(folder)]
    plain_import = builtins.__import__

    def own_first(
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in shadowed or not is_own(globals or {}, folder):
            return plain_import(name, globals, locals, fromlist, level)
        module = plain_import(f"{SHADOWS}.{name}", globals, locals, fromlist)
        return module if fromlist else import_module(f"{SHADOWS}.{top}")

    vars(builtins)["__import__"] = own_first


def is_own(namespace: Mapping[str, Any], folder: Path) -> bool:
    """Say whether a module's globals are those of a file or a package in the bot's folder."""
    file, name = Path(str(namespace.get("__file__"))), str(namespace.get("__name__"))
    top, first = name.removeprefix(f"{SHADOWS}.").partition(".")[0], name.partition(".")[0]
    if first == ALIAS or first in OUR_PACKAGES:
        return first == ALIAS
    if namespace.get("__file__") is None and "__path__" in namespace:  # It has no `__init__.py`.
        return (folder / top).is_dir()
    return file.parent == folder or file.is_relative_to(folder / top)


def share_memory_privately() -> None:
    """Keep `multiprocessing` working without `/dev/shm`, which a confined bot may not use.

    Its locks and arrays are files there. Memory that forked children inherit does as well.
    """
    library: Any = import_module("_multiprocessing")
    plain, pages = library.SemLock, []

    class UnnamedSemaphore(plain):  # type: ignore[misc, valid-type]
        def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
            pages.append(mmap.mmap(-1, SEMAPHORE_BYTES))
            address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
            return plain._rebuild(address, kind, most, None)

    library.SemLock = UnnamedSemaphore
    import_module("multiprocessing").set_start_method("fork")
    import_module("multiprocessing.heap").Arena._dir_candidates = []
