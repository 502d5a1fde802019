"""Reads a position from a picture of a board. Start with `reading.py`.

This file imports nothing heavy, so that any command can ask whether a path is a picture's.
"""

from pathlib import Path

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".webp", ".avif", ".tif", ".tiff")


def is_picture(path: str | Path) -> bool:
    """Say whether a name is a picture's, including the kinds that are known only to be refused."""
    return Path(path).suffix.lower() in (*SUFFIXES, ".svg", ".heic", ".pdf")
