"""Compressed files, archives, and WTHOR's binary form."""

import bz2
import gzip
import io
import lzma
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from games import InputError
from games.plumbing.archives import MEGABYTE, compressed
from tests.games.formats.samples import wthor, wthor_names
from tests.support import ROOT

PGN = '[White "Иванов"]\n[Black "Петров"]\n\n1. e4 e5 *\n'.encode("cp1251")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def zstd(data):
    return compressed(Path("a.zst"), data)


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, zstd, lambda data: zipped({"a": data})]
)
def test_the_contents_show_how_a_file_is_packed(read, pack):
    assert read(pack(PGN)) == read(PGN, "unpacked-by-the-browser.pgn.gz")
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(pack(PGN)[:-9])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archives_files_are_read_in_turn_each_in_its_own_format_and_encoding(read, pack):
    files = {"./a.pgn": PGN, "README.txt": b"Hello", "__MACOSX/._a.pgn": b"\0\5"}
    files |= {"go/b.sgf": "(;SZ[9]PB[古力])(;B[aa])".encode(), "notes.txt": b"Hello"}
    chess, go, too_big, notes = read(pack(files))
    assert (chess.players[0], go.players[0]) == ("Иванов", "古力")
    assert str(too_big).startswith("game 3 (go/b.sgf): Go is played on sizes")
    assert str(notes).startswith("game 4 (notes.txt): it holds no games")


def test_the_limit_is_on_all_that_an_archive_holds(read, monkeypatch):
    monkeypatch.setattr("games.plumbing.archives.LARGEST_FILE_MEGABYTES", 1)
    half = PGN.ljust(MEGABYTE // 2)
    assert len(read(zipped({"a": half, "b": half}))) == 2
    with pytest.raises(InputError, match="larger than 1 MB unpacked"):
        read(zipped({"a": half, "b": half, "c": PGN}))


def test_a_zip_whose_method_has_no_bound_is_refused(read):
    with pytest.raises(InputError, match="unpack it first"):
        read(zipped({"a.pgn": PGN}, zipfile.ZIP_BZIP2))


def zip_of_gigabytes(claimed):
    """Deflated blocks that are flushed in full can be repeated. The zip claims any size."""
    deflater = zlib.compressobj(wbits=-15)
    block = deflater.compress(bytes(MEGABYTE)) + deflater.flush(zlib.Z_FULL_FLUSH)
    data = bytearray(zipped({"a.pgn": block * 3000 + deflater.flush()}, zipfile.ZIP_STORED))
    directory = data.rindex(b"PK\x01\x02")
    struct.pack_into("<H", data, directory + 10, zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", data, directory + 24, claimed)
    return bytes(data)


UNDER_A_CAP = """
import resource, sys
from games import InputError, formats
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 100 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        next(formats.read(path))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_gigabytes_are_refused_with_less_memory_than_the_limit_itself(tmp_path):
    packers = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
    files = {name: pack(bytes(4 * MEGABYTE)) * 1000 for name, pack in packers.items()}
    files |= {"zip": zip_of_gigabytes(3000 * MEGABYTE), "lying": zip_of_gigabytes(100)}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", UNDER_A_CAP, *(tmp_path / name for name in files)]
    finished = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    *honest, lying = finished.stdout.splitlines()
    assert ["larger than 256 MB unpacked" in line for line in honest] == [True] * 5
    assert "cannot be unpacked: Bad CRC" in lying


def test_wthor_gives_moves_passes_and_scores_and_names_its_bad_games(read):
    data = wthor("d3 c3 b3 b2 f5 a3 a1 c1 e3", "f5 f5", "f5 d6", "f5")
    first, illegal, third, cut = read(data[:-1])
    assert (first.moves[-2:], first.result, third.moves) == (("pass", "e3"), "40-24", ("f5", "d6"))
    assert (first.players, first.tags["Date"]) == (("Player 1", "Player 2"), "2024")
    assert "game 2: ply 2: illegal move" in str(illegal) and str(cut) == "game 4: it is cut short"
    assert "size 10" in str(read(wthor("f5", size=10))[0])


def test_wthors_names_come_from_the_same_archive_or_folder(read, tmp_path):
    lists = {
        "WTHOR.JOU": wthor_names(20, "?", "Tastet Marc", "Lévy"),
        "WTHOR.TRN": wthor_names(26, "Paris"),
    }
    [packed] = read(zipped({**lists, "WTH_2024.wtb": wthor("f5")}))
    assert (packed.players, packed.tags["Event"]) == (("Tastet Marc", "Lévy"), "Paris")
    for name, data in lists.items():
        (tmp_path / name).write_bytes(data)
    assert read(wthor("f5")) == [packed]
