"""What a confined program is given: the places that it may read, and a clean environment."""

import os
import platform
import site
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import psutil

from bots.outside import landlock, processes, seccomp
from games.plumbing.folders import SHARED_CACHE, cache_folder
from games.plumbing.modules import python_environment

PREFIX_PARTS = ("bin", "sbin", "games", "include", "lib", "lib32", "lib64", "libexec", "share")
"""What is read under `/usr`, a virtual environment and the like. Users' work may lie beside it."""
SYSTEM_FILES = (
    "/dev/random", "/dev/urandom", "/dev/zero", "/proc", "/nix/store", "/sys/devices/system",
    "/sys/fs/cgroup", "/sys/kernel/mm", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache",
    "/etc/localtime", "/etc/mime.types", "/etc/os-release", "/etc/ssl/openssl.cnf",
)  # fmt: skip
SYSTEM_PATTERNS = ("python3*", "java*")
"""Debian keeps parts of these languages in `/etc`."""
KEPT_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
CACHES = ("kernels", "tables")

CANNOT_CONFINE = "this system cannot confine bots, which needs Linux 5.13 or later with Landlock"
HOW_TO_TRUST = "To let it, use trusted=True or --trusted."


@cache
def is_available() -> bool:
    """Say whether this system can confine a program."""
    is_known = psutil.LINUX and platform.machine() in seccomp.MACHINES and sys.maxsize > 2**32
    return is_known and landlock.version() > 0


def confined(command: Sequence[str], scratch: Path, readable: Iterable[Path]) -> list[str]:
    """Wrap a command so that it writes only in `scratch`, and reads libraries and `readable`."""
    may_signal = landlock.version() >= landlock.SCOPES_VERSION
    calls = seccomp.call_filter(platform.machine(), may_signal=may_signal).hex()
    rules = [f"r:{path}" for path in (*libraries(), *map(cache_folder, CACHES), *readable)]
    rules += [f"l:{folder}" for folder in _other_import_folders()]
    rules += [f"w:{path}" for path in (scratch, os.devnull)]
    return [sys.executable, "-I", "-S", landlock.__file__, calls, *rules, "--", *command]


def clean_environment(scratch: Path) -> dict[str, str]:
    """Return variables that say nothing about the user, with `scratch` for a home."""
    kept = [name for name in os.environ if name in KEPT_VARIABLES or name.startswith("NUMBA_")]
    return {
        **{name: os.environ[name] for name in kept},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(scratch)),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *processes.PROGRAM_PATH]),
        "PYTHONUSERBASE": site.getuserbase(),
        "PLYGROUND_CACHE": str(scratch / "cache"),
        "PLYGROUND_DATA": str(scratch / "data"),
        SHARED_CACHE: str(cache_folder(CACHES[0]).parent.absolute()),
    }


def libraries() -> list[Path]:
    """List Python, the packages that it can import, and the system's programs and libraries."""
    found = [*_installed(), *(Path(__file__).parents[2] / name for name in processes.OUR_PACKAGES)]
    for folder in _other_import_folders():
        found += _importable(folder)
    return found


@cache
def _installed() -> list[Path]:
    prefixes = dict.fromkeys(("/", "/usr", "/usr/local", sys.base_prefix, sys.prefix))
    shared_objects = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    paths = [
        *(Path(prefix, part) for prefix in prefixes for part in (*PREFIX_PARTS, "pyvenv.cfg")),
        *map(Path, (*SYSTEM_FILES, *site.getsitepackages(), site.getusersitepackages())),
        *(path for pattern in SYSTEM_PATTERNS for path in Path("/etc").glob(pattern)),
        *(path for each in filter(os.path.isabs, shared_objects) for path in _in(each, "*.so*")),
    ]
    return [path for path in paths if os.path.exists(path)]  # noqa: PTH110 - it never raises


def _other_import_folders() -> list[Path]:
    """List what `PYTHONPATH` and editable installs add, where users' own files may lie too."""
    inherited = sys.path if sys.flags.safe_path else sys.path[1:]
    named = [*inherited, *python_environment()["PYTHONPATH"].split(os.pathsep)]
    folders = dict.fromkeys(Path(each).absolute() for each in named if os.path.isdir(each))  # noqa: PTH112
    return [each for each in folders if not any(map(each.is_relative_to, _installed()))]


def _importable(folder: Path) -> Iterator[Path]:
    """List a folder's packages and modules, but not its bots."""
    yield from (file.parent for file in _in(folder, "*/__init__.py"))
    yield from _in(folder, "*.*-info")
    yield from (file for file in _in(folder, "*.py") if b"choose" not in file.read_bytes())


def _in(folder: str | Path, pattern: str) -> list[Path]:
    return [path for path in Path(folder).glob(pattern) if os.access(path, os.R_OK)]
