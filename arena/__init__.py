"""Where games and bots meet: the window, tournaments, benchmarks and protocols.

Each public name is imported on first use, so that `import arena` costs nothing.
"""

from importlib import import_module
from typing import Any

_MODULES: dict[str, str] = {
    "environment": "arena.environments",
    "run_bench": "arena.api.bench",
    "run_match": "arena.api.compete",
    "run_review": "arena.api.review",
    "run_tournament": "arena.api.compete",
    "run_tune": "arena.api.tune",
}
"""The module that defines each public name."""

__all__ = [*_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
