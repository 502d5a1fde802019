"""Runs one of our modules in a process of its own."""

import os
import site
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil


def python_command(module: str) -> list[str]:
    """Return the command that runs one of our modules, which no user's package can shadow."""
    return [sys.executable, "-P", "-m", module]


def python_environment() -> dict[str, str]:
    """Return the variables with which `python_command` works from any folder."""
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    ours = Path(__file__).parents[2]
    # Naming site-packages would put all that is installed there before the standard library.
    is_installed = str(ours) in (*site.getsitepackages(), site.getusersitepackages())
    folders = [*([] if is_installed else [ours]), *map(Path, inherited)]
    variables = {"PYTHONPATH": os.pathsep.join(str(folder.absolute()) for folder in folders)}
    for name in ("PLYGROUND_CACHE", "PLYGROUND_DATA"):
        if os.environ.get(name):
            variables[name] = str(Path(os.environ[name]).absolute())
    return variables


def end_with(parent: int) -> None:
    """End this process, whatever it is doing, as soon as the one with that id has ended."""

    def watch() -> None:
        with suppress(psutil.Error):
            psutil.Process(parent).wait()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
