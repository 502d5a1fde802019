"""Unpacks compressed files and archives, and refuses any that hold more than they should."""

import re
from collections.abc import Iterable
from functools import partial
from io import BytesIO
from itertools import accumulate
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from games.errors import InputError

LARGEST_FILE_MEGABYTES = 256
MEGABYTE = 2**20
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz")
PACKAGING = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|readme|licen[cs]e|copying)", re.IGNORECASE)
"""What comes in an archive without being what it was made for."""
TAR_MARK_OFFSET = 257


class Member(NamedTuple):
    """One file's unpacked contents. `name` is its path in the archive, if it came in one."""

    data: bytes
    suffix: str
    name: str = ""


def unpack(path: str | Path, megabytes: int | None = None) -> list[Member]:
    """Return what a file holds: itself, its decompressed form, or the files of a zip or tar."""
    most = (megabytes or LARGEST_FILE_MEGABYTES) * MEGABYTE
    with Path(path).open("rb") as file:
        whole = BytesIO()
        _check_size(path, map(whole.write, _blocks(file)), most)
    try:
        is_zip = whole.getvalue().startswith((b"PK\x03\x04", b"PK\x05\x06"))
        members = (_from_zip if is_zip else _from_stream)(path, whole, most)
    except InputError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise InputError(f"{path} cannot be unpacked: {str(error) or repr(error)}") from None
    return [each for each in members if not PACKAGING.search(each.name)] or members


def inner_suffix(path: str | Path) -> str:
    """Return the suffix that a file has once it is decompressed: `.pgn` for `a.PGN.gz`."""
    name = PurePath(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED_SUFFIXES else name).suffix


def compressed(path: Path, data: bytes) -> bytes:
    """Compress data in the way that the name under which it will be saved promises, if any."""
    from xopen import xopen

    if path.suffix.lower() not in COMPRESSED_SUFFIXES:
        return data
    packed = _LastingBytes()
    with xopen(packed, "wb", threads=0, format=path.suffix.lower()[1:]) as file:
        file.write(data)
    return packed.getvalue()


class _LastingBytes(BytesIO):
    def close(self) -> None:
        """Stay readable after the compressor has finished."""


def _from_stream(path: str | Path, whole: BytesIO, most: int) -> list[Member]:
    from xopen import xopen

    # It is measured before it is kept, so that one that is too large takes no memory.
    with xopen(BytesIO(whole.getvalue()), "rb", threads=0) as file:
        _check_size(path, map(len, _blocks(file)), most)
    with xopen(BytesIO(whole.getvalue()), "rb", threads=0) as file:
        data = file.read()
    if data.startswith((b"ustar\0", b"ustar  \0"), TAR_MARK_OFFSET):
        return _from_tar(path, data, most)
    return [Member(data, inner_suffix(path))]


def _from_tar(path: str | Path, data: bytes, most: int) -> list[Member]:
    import tarfile

    with tarfile.open(fileobj=BytesIO(data), mode="r:") as archive:
        listed = [each for each in archive if each.isfile()]
        _check_size(path, (each.size for each in listed), most)
        files = ((each.name, archive.extractfile(each)) for each in listed)
        return [Member(file.read(), inner_suffix(name), name) for name, file in files if file]


def _from_zip(path: str | Path, whole: BytesIO, most: int) -> list[Member]:
    import zipfile

    members = []
    with zipfile.ZipFile(whole) as archive:
        listed = [each for each in archive.infolist() if not each.is_dir()]
        _check_size(path, (each.file_size for each in listed), most)
        for each in listed:
            check_method(path, each.compress_type)
            with archive.open(each.filename) as file:
                data = file.read(each.file_size)
            members.append(Member(data, inner_suffix(each.filename), each.filename))
    return members


def check_method(path: str | Path, method: int) -> None:
    """Refuse the methods with which zipfile does not stop at the size that a member claims."""
    import zipfile

    if method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} is not packed by zip's usual method: unpack it first")


def _blocks(file: IO[bytes]) -> Iterable[bytes]:
    return iter(partial(file.read, MEGABYTE), b"")


def _check_size(path: str | Path, sizes: Iterable[int], most: int) -> None:
    if any(total > most for total in accumulate(sizes)):
        limit = f"larger than {most // MEGABYTE} MB"
        raise InputError(f"{path} is {limit} unpacked, which is the most that is read")
