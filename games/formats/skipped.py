"""Names the bad entries of a file whose good ones are used."""

import logging
from pathlib import Path

from games.errors import InputError

MOST_NAMED = 20

log = logging.getLogger("plyground")
"""Unless a program directs it elsewhere, Python prints its warnings to standard error."""


class Skipped:
    """Call it with each bad entry's error, which says where the entry is; then call `report`."""

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self.named: list[str] = []
        self.count = 0

    def __call__(self, error: InputError | str) -> None:
        self.count += 1
        if self.count <= MOST_NAMED:
            self.named.append(str(error))

    def report(self, used: int) -> None:
        """Warn of each. If no entry at all could be used, refuse the file for the first."""
        if self.count and not used:
            others = f" (and none of the other {self.count - 1:,} can be used)" * (self.count > 1)
            raise InputError(f"{self._path}, {self.named[0]}{others}")
        for text in self.named:
            log.warning("%s: skipped %s", self._path, text)
        if self.count > MOST_NAMED:
            log.warning("%s: skipped %s more", self._path, f"{self.count - MOST_NAMED:,}")
