"""What training produces: named arrays, and a record of how they were made.

A file is a NumPy `.npz` archive with no pickle in it. Its array `about` holds JSON text.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

import assets
from games.compiler import Array
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing.files import replacing

FORMAT_VERSION = 1
LARGEST_UNPACKED = 2**32
LARGEST_WEIGHT = 1e6
"""Training gives numbers of up to a few hundred. Far larger ones overflow as they are summed."""
DAMAGE = (EOFError, ValueError, KeyError, TypeError, IndexError, AttributeError, RuntimeError)
BAD_ARCHIVE = (*DAMAGE, zipfile.BadZipFile, zlib.error, MemoryError)

Arrays: TypeAlias = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Weights:
    """A trained result. `kind` says what can use it, such as `network`, `tables` or `zero`."""

    kind: str
    arrays: Arrays
    about: Mapping[str, Any] = field(default_factory=dict)
    """The `game`, `command`, `seed` and number of `games`."""
    source: str = "the weights"

    def save(self, path: Path) -> None:
        save_archive(path, self.arrays, {**self.about, "kind": self.kind})

    @staticmethod
    def read(path: Path) -> "Weights":
        """Read weights of any kind and game. A file is read again only once it changes."""
        try:
            status = path.stat()
        except OSError as error:
            raise InputError(f"cannot read weights from {path}: {error.strerror}") from None
        return _load(path, (status.st_ino, status.st_mtime_ns, status.st_size))

    @staticmethod
    def load(path: Path, game: Game, *kinds: str) -> "Weights":
        """Read weights of one of `kinds` for `game`."""
        weights = Weights.read(path)
        made_for = weights.about.get("game")
        if made_for not in (game.spec, game.variant_of or game.spec):
            raise InputError(f"{path} holds weights for {quoted(made_for)}, not for {game.spec}")
        if weights.kind not in kinds:
            wanted = " or ".join(map(repr, kinds))
            raise InputError(
                f"{path} holds weights of the kind {quoted(weights.kind)}, not {wanted}"
            )
        return weights

    @contextmanager
    def being_checked(self) -> Iterator[None]:
        """Report a missing or misshapen array, met in the enclosed code, as bad input."""
        try:
            yield
        except DAMAGE as error:
            fault = f"it has no array {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{self.source} is damaged: {fault}") from None

    def check_layout(self, layout: Mapping[str, tuple[Any, Any]]) -> None:
        """Make sure that it has just these arrays, of these types and shapes, with sane values."""
        for name, (item_type, shape) in layout.items():
            array = self.arrays[name]
            if (array.dtype, array.shape) != (item_type, shape):
                raise ValueError(f"{name!r} should be {np.dtype(item_type)} of shape {shape}")
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise ValueError(f"{name!r} holds something that is not a number")
            if array.dtype.kind == "f" and float(abs(array).max(initial=0)) > LARGEST_WEIGHT:
                raise ValueError(f"{name!r} holds a number beyond {LARGEST_WEIGHT:,.0f}")
        if extra := sorted(self.arrays.keys() - layout.keys()):
            raise ValueError(f"the array {quoted(extra[0])} does not belong in it")


def shipped(game: Game, purpose: str) -> Path:
    """Return where the weights that we ship for a game and a purpose would be."""
    return (
        Path(assets.__file__).parent / "weights" / f"{game.variant_of or game.spec}.{purpose}.npz"
    )


def save_archive(
    path: Path, arrays: Arrays, about: Mapping[str, Any], *, packs: bool = True
) -> None:
    """Store arrays and their description atomically."""
    text = np.array(json.dumps({"format": FORMAT_VERSION, **about}))
    write: Any = np.savez_compressed if packs else np.savez
    with replacing(path, None) as file:
        write(file, about=text, **arrays)


def load_archive(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """Read what `save_archive` stored. The archive's checksums reveal damage."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            if sum(each.file_size for each in archive.zip.infolist()) > LARGEST_UNPACKED:
                raise ValueError
            arrays = {name: np.asarray(archive[name]) for name in archive}
        about = json.loads(str(arrays.pop("about")))
        version = about["format"]
    except BAD_ARCHIVE:
        raise InputError(f"{path} is damaged, or is not a file from `arena train`") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format {quoted(version)}: it needs a newer Plyground")
    return arrays, about


@lru_cache(maxsize=8)
def _load(path: Path, version: object) -> Weights:
    arrays, about = load_archive(path)
    return Weights(str(about.get("kind")), arrays, about, str(path))
