"""Large tables that are built on first use and then kept in the user's cache."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from games.compiler import Array
from games.plumbing.activity import Activity, announce
from games.plumbing.files import replacing
from games.plumbing.folders import cache_folder, cache_lock, cached_copies


def stored_table(name: str, version: int, title: str, build: Callable[[Activity], Array]) -> Array:
    """Load a table, or build it if it is missing or damaged. Raise `version` when it changes.

    `build` shows its progress through the activity's `fraction`. Of several processes that want
    the table at once, one builds it while the others wait.
    """
    file_name = f"{name}.v{version}.npz"
    if (table := _load(file_name)) is not None:
        return table
    with announce(f"Building {title} (first use only)") as activity, cache_lock(file_name):
        if (table := _load(file_name)) is None:
            table = build(activity)
            with replacing(cache_folder("tables") / file_name, None) as file:
                np.savez(file, table=table)
    return table


def _load(file_name: str) -> Array:
    """Read a table, whose checksum the archive verifies. Return None if that fails."""
    for path in cached_copies("tables", file_name):
        # Damage to an archive's own headers can raise nearly anything.
        with suppress(Exception), path.open("rb") as file, np.load(file) as archive:
            return archive["table"]
    return None
