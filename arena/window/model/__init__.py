"""What the window shows and stores, and what its commands do. Nothing here imports pygame."""

import threading
from importlib import import_module

_importing = threading.Lock()


def import_engines() -> None:
    """Import the modules that need numba. Workers call this first, as two at once can deadlock."""
    with _importing:
        import_module("arena.window.model.controller")
