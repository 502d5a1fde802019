"""A table of named things that are imported only when asked for, and may be plug-ins."""

import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from games.errors import InputError, unknown
from games.plumbing.spec import Spec

SOURCE_LINE = re.compile(r'File "(.+?)", line (\d+)')
NUMBA_PREAMBLE = "Failed in nopython mode"

_in_use: dict[str, str] = {}
"""What to call each plug-in that has been asked for, by its top package, the latest last."""
explainers: list[Callable[[BaseException], InputError | None]] = []
"""Each restates an error in one line, if it arose in a file of the user's that it has run."""


@dataclass(frozen=True)
class Registry:
    """Maps names to `module:attribute`. Other packages add names through an entry point group."""

    kind: str
    group: str
    built_in: Mapping[str, str]
    base: str = "builtins:object"
    """The class that all of them extend."""
    members: tuple[str, ...] = ()
    """The attributes that each must have, once built."""

    def names(self) -> list[str]:
        """List every name, ours first. A broken plug-in gets a line on standard error instead."""
        return [name for name in self._all if name in self.built_in or self._works(name)]

    def find(self, name: str) -> Any:
        """Import the class or function that `name` stands for."""
        if name in self.built_in:
            return resolve_name(self.built_in[name])
        if name not in self._all:
            raise unknown(self.kind, name, self._all)
        with self._trying(name):
            found = resolve_name(self._all[name])
            if isinstance(found, type):
                self._check_class(found)
            elif not callable(found):
                raise TypeError("it is neither a class nor a function")
        return found

    def build(self, spec: Spec) -> Any:
        """Build what a spec names."""
        factory = self.find(spec.name)
        if spec.name in self.built_in:
            return spec.build(factory)
        with self._trying(spec.name):
            built = spec.build(factory)
            self._check_class(type(built))
            for member in self.members:
                getattr(built, member)
        return built

    def _check_class(self, found: type) -> None:
        if not issubclass(found, resolve_name(self.base)):
            raise TypeError(f"{found.__name__} does not extend {self.base.replace(':', '.')}")
        if missing := getattr(found, "__abstractmethods__", ()):
            raise TypeError(f"{found.__name__} lacks {', '.join(sorted(missing))}")

    def _works(self, name: str) -> bool:
        try:
            self.build(Spec(name)) if self.members else self.find(name)
        except InputError as error:
            print(error, file=sys.stderr)
            return False
        return True

    @contextmanager
    def _trying(self, name: str) -> Iterator[None]:
        package = re.split("[.:]", self._all[name])[0]
        _in_use.pop(package, None)
        _in_use[package] = title = f"the {self.kind} plug-in {name!r} ({self._all[name]})"
        try:
            yield
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise blame_plug_in(error) or _broken(title, error) from error

    @cached_property
    def _all(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        added = {entry.name: entry.value for entry in entry_points(group=self.group)}
        return {**self.built_in, **added, **self.built_in}


def blame_users_file(error: BaseException) -> InputError | None:
    """Ask the `explainers`."""
    return next(filter(None, (explain(error) for explain in explainers)), None)


def blame_plug_in(error: BaseException) -> InputError | None:
    """Restate an error in one line, if it arose in a plug-in's code or in compiling that."""
    if fault := blame_users_file(error):
        return fault
    is_compiling = False
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        is_compiling |= package == "numba"
        if package in _in_use:
            return _broken(_in_use[package], error, f"{frame.f_code.co_filename}:{line}")
    if not (is_compiling and _in_use):
        return None
    place = SOURCE_LINE.search(str(error))
    return _broken([*_in_use.values()][-1], error, place and ":".join(place.groups()))


def error_line(error: BaseException) -> str:
    """Put an exception, which from numba can fill pages, into one line."""
    lines = (line.strip() for line in str(error).splitlines())
    reason = next((line for line in lines if line and not line.startswith(NUMBA_PREAMBLE)), "")
    return f"{type(error).__name__}: {reason}".rstrip(": ")


def _broken(title: str, error: BaseException, place: str | None = None) -> InputError:
    where = f" at {place}" if place else ""
    return InputError(f"{title} is broken{where}: {error_line(error)}")
