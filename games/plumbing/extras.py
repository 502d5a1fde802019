"""Says how to get a package that only some commands need."""

import re
import sys
from importlib.util import find_spec

from games.errors import InputError


def require(module: str, package: str, purpose: str) -> None:
    """Refuse `purpose` unless `module` is there, giving the command that installs it here."""
    if find_spec(module) is None:
        raise InputError(f"{purpose} needs {package}: {_installer()} {_word(_wanted(package))}")


def _installer() -> str:
    python = _word(sys.executable)
    if find_spec("pip") is not None:
        return f"{python} -m pip install"
    from shutil import which

    if which("uv"):
        return f"uv pip install --python {python}"
    return f"{python} -m ensurepip && {python} -m pip install"


def _wanted(package: str) -> str:
    """Add the versions that our extras ask for."""
    from importlib import metadata

    try:
        listed = [each.partition(";")[0].strip() for each in metadata.requires("plyground") or ()]
    except metadata.PackageNotFoundError:
        return package
    return next((each for each in listed if re.split(r"[^\w-]", each)[0] == package), package)


def _word(text: str) -> str:
    """Quote in the way that every system's shell understands."""
    return text if re.fullmatch(r"[\w./\\:-]+", text) else f'"{text}"'
