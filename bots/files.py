"""Turns a bot's file options into paths."""

from pathlib import Path

from games.plumbing.system import typed_path


def paths(*names: str | None) -> list[Path]:
    """Return the paths of those file options that are given."""
    return [typed_path(name) for name in names if name is not None]
