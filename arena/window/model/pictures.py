"""Reads a picture that was pasted, dropped or opened, for the position editor."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import games
from arena.pictures import is_picture
from arena.window.model.precompiler import precompiler
from games.errors import InputError

if TYPE_CHECKING:
    from arena.pictures.reading import Reading

WEB_PICTURE = ("http://", "https://", "<img", "<meta")
"""How the text starts that a browser puts on the clipboard beside a picture."""


def on_clipboard(text: str, likely: str) -> "Callable[[], Reading] | None":
    """If the clipboard's text is none, or stands for a picture, return the work of reading that."""
    from urllib.request import url2pathname  # It is slow to import.

    text = text.strip()
    if not text or text.startswith(WEB_PICTURE):
        return lambda: read(None, likely)
    name = url2pathname(urlsplit(text).path) if text.startswith("file://") else text
    return (lambda: read(Path(name), likely)) if is_picture(name) and "\n" not in name else None


def read(path: Path | None, likely: str) -> "Reading":
    """Read a file, or else the clipboard, trying the `likely` game first. This is for a worker."""
    from arena.pictures.files import open_picture, paste_picture
    from arena.pictures.reading import read_any

    picture = open_picture(path) if path else paste_picture()
    if picture is None:
        raise InputError("there is no position, game or picture on the clipboard: copy one first")
    precompiler.prepare_rules(game := games.load(likely))
    return read_any(picture, game, path.name if path else "the picture")
