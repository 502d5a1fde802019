"""A digest of all the source that a compiled function can depend on.

numba's own cache watches only the file of the cached function, so after an edit to a helper or
a table in another file it would go on running the old code.
"""

import hashlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

IMPORT = re.compile(r"^(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
OUR_PACKAGES = frozenset({"games", "engines"})


def digest(*module_names: str) -> str:
    """Digest these modules and all that they import from their own packages and from ours."""
    packages = OUR_PACKAGES | {name.partition(".")[0] for name in module_names}
    found: set[str] = set()
    waiting = list(module_names)
    while waiting:
        name = waiting.pop()
        if name not in found and name.partition(".")[0] in packages:
            found.add(name)
            waiting.extend(_imports(name))
    source = "\0".join(_source(name) for name in sorted(found))
    return hashlib.sha256(source.encode()).hexdigest()[:16]


@cache
def _source(module_name: str) -> str:
    path = getattr(sys.modules.get(module_name), "__file__", None)
    return Path(path).read_text(encoding="utf-8") if path else ""


@cache
def _imports(module_name: str) -> list[str]:
    return [name for name in _named_in_imports(module_name) if name in sys.modules]


def _named_in_imports(module_name: str) -> Iterator[str]:
    for origin, listed in IMPORT.findall(_source(module_name)):
        names = re.findall(r"[\w.]+", listed)
        if not origin:
            yield from names
            continue
        parent = resolve_name(origin, sys.modules[module_name].__package__)
        for name in names:
            yield f"{parent}.{name}" if f"{parent}.{name}" in sys.modules else parent
