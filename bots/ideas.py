"""What users need to put a function of their own inside a search."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a function of a position, on its first call. It gives the answers that it gave."""
    from games.compiler.user.function import Compiled

    return cast("Function", Compiled(function))
