"""Keeps what a confined bot compiled, so that its next process need not compile it again.

Such a bot could write anything into a kernel's file. So the files are given back only to that same
bot, and are taken from it only before it has seen a game, of which it must remember nothing.
"""

import hashlib
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from games.compiler.cache import SECONDS_KEPT_UNUSED
from games.plumbing.files import checksum, replacing
from games.plumbing.folders import cache_folder

MOST_KERNELS, LARGEST_KERNEL_BYTES = 64, 2**22


class KernelStore:
    """The kernels of the bot with these files, which is about to run in `scratch`."""

    def __init__(self, home: Path, sources: Iterable[Path], scratch: Path) -> None:
        identity = ascii([home, *sorted(map(checksum, sources))]).encode()
        self._kept = cache_folder("bots") / hashlib.sha256(identity).hexdigest()[:24]
        self._own = scratch / "cache" / "kernels"

    def lend(self) -> None:
        with suppress(OSError):  # There may be none.
            shutil.copytree(self._kept, self._own, ignore=shutil.ignore_patterns(".*"))
            self._kept.touch()

    def collect(self) -> None:
        """Keep the new kernels, and drop the stores that have long been unused. Pause it first."""
        names = {path.name for path in self._kept.glob("*.kernel")}
        new = [path for path in self._own.glob("*.kernel") if path.name not in names]
        for path in new[: max(MOST_KERNELS - len(names), 0)]:
            is_plain = path.resolve() == path and path.is_file()
            with suppress(OSError):
                if is_plain and path.stat().st_size <= LARGEST_KERNEL_BYTES:
                    self._kept.mkdir(exist_ok=True)
                    with replacing(self._kept / path.name, None) as file:
                        file.write(path.read_bytes())
        for other in self._kept.parent.iterdir() if new else ():
            with suppress(OSError):
                if time.time() - other.stat().st_mtime > SECONDS_KEPT_UNUSED:
                    shutil.rmtree(other)
