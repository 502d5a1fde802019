"""Where Plyground keeps files for the user. The installed package may be read-only."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """Return a folder for things that can be built again. `PLYGROUND_CACHE` moves it."""
    return _made(
        os.environ.get("PLYGROUND_CACHE") or platformdirs.user_cache_dir("plyground"), name
    )


def data_folder(name: str) -> Path:
    """Return a folder for things that the user would miss. `PLYGROUND_DATA` moves it."""
    return _made(os.environ.get("PLYGROUND_DATA") or platformdirs.user_data_dir("plyground"), name)


def _made(root: str, name: str) -> Path:
    folder = Path(root, name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
