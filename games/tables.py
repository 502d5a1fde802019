"""Large tables that are built on first use and then kept in the user's cache."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from games.activity import Activity, announce
from games.compiler import Array
from games.files import replacing
from games.folders import cache_folder


def stored_table(name: str, version: int, title: str, build: Callable[[Activity], Array]) -> Array:
    """Load a table, or build it if it is missing or damaged. Raise `version` when it changes.

    `build` shows its progress through the activity's `fraction`. Of several processes that want
    the table at once, one builds it while the others wait.
    """
    path = cache_folder("tables") / f"{name}.v{version}.npz"
    if (table := _load(path)) is not None:
        return table
    from filelock import FileLock

    with announce(f"Building {title} (first use only)") as activity, FileLock(f"{path}.lock"):
        if (table := _load(path)) is None:
            table = build(activity)
            with replacing(path, None) as file:
                np.savez(file, table=table)
    return table


def _load(path: Path) -> Array:
    """Read a table, whose checksum the archive verifies. Return None if that fails."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            return archive["table"]
    except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return None
