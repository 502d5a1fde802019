"""Reads users' text files as people really save them."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from games.errors import InputError, quoted
from games.plumbing.archives import unpack

ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1252",
    "cp1251",
    "gb18030",
    "cp932",
    "cp949",
    "big5",
)
TELLING = re.compile(rb"(?s:\A[\xfe\xff]{2}.*)|[\x80-\xff].*")
"""All of a UTF-16 file, or else its text beyond ASCII: pages of moves would drown a few names."""
MOST_TELLING_LINES = 100_000
LINE_BREAKS = ("\r\n", "\r", "\x85", "\u2028", "\u2029")


def detect_encoding(data: bytes) -> str:
    """Return the likeliest of `ENCODINGS`."""
    import chardet

    sample = b"\n".join(each[0] for each in islice(TELLING.finditer(data), MOST_TELLING_LINES))
    found = chardet.detect(
        sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1, compat_names=False
    )
    return found["encoding"] or "cp1252"


def decode(data: bytes, encoding: str | None = None) -> str:
    """Turn bytes into text, with no byte-order mark and plain newlines."""
    encoding = encoding or detect_encoding(data)
    if encoding == "utf-16" and len(data) % 2:
        raise InputError("the file begins as UTF-16, but is damaged or cut short")
    try:
        text = data.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {quoted(encoding)}: name one like cp1250") from None
    for line_break in LINE_BREAKS:
        text = text.replace(line_break, "\n")
    return text


def read_text(path: str | Path, megabytes: int | None = None, encoding: str | None = None) -> str:
    """Unpack and `decode` a file. The files of an archive follow one another."""
    return "\n".join(decode(each.data, encoding) for each in unpack(path, megabytes))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not empty, with its number, and without a list of them all."""
    number, counted = 1, 0
    for line in re.finditer(".+", text):
        number += text.count("\n", counted, line.start())
        counted = line.end()
        yield number, line[0]
