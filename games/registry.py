"""A table of named things that are imported only when asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from games.errors import unknown


@dataclass(frozen=True)
class Registry:
    """Maps names to `module:attribute`. Other packages add names through an entry point group."""

    kind: str
    group: str
    built_in: Mapping[str, str]

    def names(self) -> list[str]:
        """List every name, ours first."""
        return list(self._all)

    def find(self, name: str) -> Any:
        """Import the class or function that `name` stands for."""
        target = self.built_in.get(name) or self._all.get(name)
        if target is None:
            raise unknown(self.kind, name, self._all)
        return resolve_name(target)

    @cached_property
    def _all(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        added = {entry.name: entry.value for entry in entry_points(group=self.group)}
        return {**self.built_in, **added, **self.built_in}
