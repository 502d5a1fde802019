"""Reads users' text files as people really save them."""

from pathlib import Path

from games.errors import InputError

LARGEST_FILE_MEGABYTES = 256


def decode(data: bytes) -> str:
    """Turn UTF-8, UTF-16 or Windows-1252 into text, with no byte-order mark and plain newlines."""
    from ftfy import guess_bytes
    from ftfy.fixes import fix_line_breaks

    try:
        return fix_line_breaks(guess_bytes(data)[0].removeprefix("\ufeff"))
    except UnicodeError:
        raise InputError("the file begins as UTF-16, but is damaged or cut short") from None


def read_bytes(path: str | Path, megabytes: int | None = None) -> bytes:
    """Read a file, unless it is larger than any of its kind should be."""
    megabytes = megabytes or LARGEST_FILE_MEGABYTES
    with Path(path).open("rb") as file:
        data = file.read(megabytes * 2**20 + 1)
    if len(data) > megabytes * 2**20:
        raise InputError(f"{path} is larger than {megabytes} MB, which is the most that is read")
    return data


def read_text(path: str | Path, megabytes: int | None = None) -> str:
    """Read and `decode` a file."""
    return decode(read_bytes(path, megabytes))
