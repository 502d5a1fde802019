"""Reads users' text files as people really save them."""

from pathlib import Path


def decode(data: bytes) -> str:
    """Turn UTF-8, UTF-16 or Windows-1252 into text, with no byte-order mark and plain newlines."""
    from ftfy import guess_bytes
    from ftfy.fixes import fix_line_breaks

    return fix_line_breaks(guess_bytes(data)[0].removeprefix("\ufeff"))


def read_text(path: str | Path) -> str:
    """Read and `decode` a file."""
    return decode(Path(path).read_bytes())
