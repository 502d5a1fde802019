"""Unpacks students' archives into a folder, within limits, and without their systems' litter."""

import os
import re
import shutil
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from bots.outside.own_files import NEVER_OWN
from games.errors import InputError, quoted
from games.plumbing.archives import MEGABYTE, check_method

ARCHIVE = re.compile(
    r"(.*?)\.(?:zip|tgz|tar(?:\.(?:gz|bz2|xz))?|rar|7z)", re.IGNORECASE | re.DOTALL
)
LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|node_modules|site-packages|thumbs\.db|desktop\.ini|.*\.pyc",
    re.IGNORECASE | re.DOTALL,
)
LITTER_ALLOWED = 20
"""An archive may list this many times its limits, since litter is not unpacked."""
DEEPEST_PATH = 40
WESTERN = "cp850"
NAME_ENCODINGS = (WESTERN, "cp866", "gb18030", "cp932", "cp949", "big5")
"""What Windows writes a zip's names in, depending on its language."""
UTF8_FLAG, ENCRYPTED_FLAG, UNICODE_PATH_FIELD = 0x800, 0x1, 0x7075


@dataclass
class Allowance:
    """How much may be unpacked, from one archive and from those inside it."""

    megabytes: int
    files: int
    bytes_used: int = 0
    files_used: int = 0

    def use(self, archive: str, size: int) -> None:
        """Count one file, or refuse the archive."""
        self.bytes_used += size
        self.files_used += 1
        if self.bytes_used > self.megabytes * MEGABYTE:
            raise InputError(f"{archive} holds more than {self.megabytes:,} MB, unpacked")
        if self.files_used > self.files:
            raise InputError(f"{archive} holds more than {self.files:,} files")


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def archive_stem(path: Path) -> str | None:
    """Return an archive's name without its suffixes, or None for anything else."""
    match = ARCHIVE.fullmatch(path.name)
    return match[1] if match and path.is_file() else None


def contents(folder: Path) -> list[Path]:
    """List what is in a folder, but for litter, results and installations of Python."""
    kept = (path for path in sorted(folder.iterdir()) if not LITTER.fullmatch(path.name))
    return [path for path in kept if not _is_made_by_a_program(path)]


def _is_made_by_a_program(folder: Path) -> bool:
    is_marked = any(os.path.exists(folder / each) for each in NEVER_OWN)  # noqa: PTH110 - never raises
    return is_marked and not any(folder.glob("*.py"))


def files_under(folder: Path, depth: int = DEEPEST_PATH) -> Iterator[Path]:
    """List the `contents` at every depth. No link is followed or listed."""
    for path in contents(folder) if depth else ():
        if not path.is_symlink():
            yield from (
                files_under(path, depth - 1) if path.is_dir() else filter(Path.is_file, [path])
            )


def extract(archive: Path, folder: Path, allowance: Allowance) -> None:
    """Unpack a zip or a tar into a new folder. Only plain files are made, and only in there."""
    folder.mkdir(parents=True)
    try:
        with ExitStack() as stack:
            wanted = _wanted(archive.name, _members(archive, stack), allowance)
            for parts, member in wanted:
                (path := folder.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                if (source := member.open()) is not None:
                    with source, path.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
    except Exception as error:  # Each decompressor has errors of its own.
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, InputError):
            raise
        reason = getattr(error, "strerror", None) or str(error) or "it is cut short"
        raise InputError(f"{archive.name} cannot be unpacked: {reason}") from None


def _wanted(
    archive: str, members: Iterator[_Member], allowance: Allowance
) -> list[tuple[tuple[str, ...], _Member]]:
    """Check all the names and sizes before anything is written."""
    listed = []
    whole = Allowance(LITTER_ALLOWED * allowance.megabytes, LITTER_ALLOWED * allowance.files)
    for member in members:
        whole.use(archive, member.size)
        # Windows PowerShell parts folders with backslashes, and macOS keeps accents apart.
        name = unicodedata.normalize("NFC", member.name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/|[a-zA-Z]:", name):
            raise InputError(f"{archive} holds {quoted(name)}, which leads out of its folder")
        if len(parts) > DEEPEST_PATH:
            raise InputError(f"{archive} has folders more than {DEEPEST_PATH} deep")
        if parts and not name.endswith("/"):
            # On Windows, a colon would name a drive or a hidden stream.
            listed.append((tuple(part.replace(":", "_") for part in parts), member))
    installed = {parts[:-1] for parts, _ in listed if parts[-1] in NEVER_OWN and parts[:-1]}
    installed -= {parts[:-1] for parts, _ in listed if parts[-1].endswith(".py")}
    wanted = [
        (parts, member)
        for parts, member in listed
        if not any(map(LITTER.fullmatch, parts))
        and installed.isdisjoint(parts[:depth] for depth in range(len(parts)))
    ]
    for _, member in wanted:
        allowance.use(archive, member.size)
    return wanted


def _members(archive: Path, stack: ExitStack) -> Iterator[_Member]:
    if archive.suffix.lower() != ".zip" and tarfile.is_tarfile(archive):
        tar = stack.enter_context(tarfile.open(archive))  # noqa: SIM115
        for each in tar:
            name = each.name if each.isfile() else "."
            yield _Member(name, each.size, partial(tar.extractfile, each))
    elif zipfile.is_zipfile(archive):
        file = stack.enter_context(zipfile.ZipFile(archive))
        listed = [each for each in file.infolist() if not stat.S_ISLNK(each.external_attr >> 16)]
        for name, info in zip(_zip_names(listed), listed, strict=True):
            if info.flag_bits & ENCRYPTED_FLAG:
                raise InputError(f"{archive.name} needs a password")
            check_method(archive.name, info.compress_type)
            yield _Member(name, info.file_size, partial(file.open, info))
    elif archive.suffix.lower() in (".rar", ".7z"):
        raise InputError(f"{archive.name} cannot be unpacked: only zip and tar can")
    else:
        raise InputError(f"{archive.name} cannot be unpacked: it is damaged, or no archive")


def _zip_names(listed: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Decode the names. Those not marked as UTF-8 are so from macOS, but not from Windows."""
    marked = [
        each.filename if each.flag_bits & UTF8_FLAG else _unicode_path(each) for each in listed
    ]
    raw = [b"" if a else b.filename.encode("cp437") for a, b in zip(marked, listed, strict=True)]
    encoding = _encoding_of(b"\n".join(each for each in raw if not each.isascii()))
    return [a or b.decode(encoding, "replace") for a, b in zip(marked, raw, strict=True)]


def _encoding_of(names: bytes) -> str:
    import chardet

    if names.decode(errors="ignore").encode() == names:
        return "utf-8"
    # A lone accent is too little for chardet, which takes it for Cyrillic.
    words = (each.decode(WESTERN) for each in re.findall(rb"[a-zA-Z\x80-\xff]+", names))
    if all(map(_is_western, (each for each in words if not each.isascii()))):
        return WESTERN
    found = chardet.detect(names, include_encodings=NAME_ENCODINGS, compat_names=False)
    return found["encoding"] or WESTERN


def _is_western(word: str) -> bool:
    has_usual_case = word.islower() or word.istitle() or word.isupper()
    return word.isalpha() and has_usual_case and any(map(str.isascii, word))


def _unicode_path(info: zipfile.ZipInfo) -> str | None:
    """Read the field in which WinRAR and Info-ZIP give a name a second time."""
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        data, extra = extra[4 : 4 + size], extra[4 + size :]
        checksum = zlib.crc32(info.orig_filename.encode("cp437")).to_bytes(4, "little")
        if kind == UNICODE_PATH_FIELD and data[1:5] == checksum:
            return data[5:].decode(errors="replace")
    return None
