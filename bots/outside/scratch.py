"""Temporary folders that go even if this process is killed."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path

from bots.outside.reaper import reaper


class Scratch:
    """A new folder that lasts until `remove`, or as long as this object or its process."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="plyground-")).resolve()
        reaper.watch_folder(str(self.path))
        self.remove = weakref.finalize(self, _remove, os.getpid(), self.path)


def _remove(owner: int, path: Path) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)
        reaper.forget(str(path))
