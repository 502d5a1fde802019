"""The function of a user's file through which it plays: `choose`, or one that a search calls."""

import io
import random
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import fields, is_dataclass
from functools import partial
from types import FunctionType
from typing import Any

from engines.search import Limits
from games.errors import CompileError
from games.game import Game
from games.position import Position
from games.puzzle import Puzzle

WHOLE_BOT = "choose"
FUNCTIONS = {"eval": "evaluate", "heuristic": "heuristic"}
"""The options that take a user's file, and the function that each looks for there."""
WARM_UP_LIMITS = Limits(seconds=0.01, depth=1)
WARM_UP_PLIES = 4


def function_option(kind: Any) -> str | None:
    """Name the option through which a kind of bot takes a user's function, if it has one."""
    options = fields(kind) if is_dataclass(kind) else ()
    return next((each.name for each in options if each.name in FUNCTIONS), None)


def with_options(function: Any, options: Mapping[str, Any]) -> Any:
    """Give a function of one position new defaults for its keyword parameters."""
    plain = getattr(function, "interpreted", function)
    if not options or plain is function:
        return partial(function, **options) if options else function
    code, defaults = plain.__code__, plain.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    changed = tuple(options.get(*pair) for pair in zip(names, defaults, strict=True))
    copy = FunctionType(code, plain.__globals__, None, changed, plain.__closure__)
    copy.__kwdefaults__ = {n: options.get(n, v) for n, v in (plain.__kwdefaults__ or {}).items()}
    return type(function)(copy)


def has_compiled_functions() -> bool:
    """Say whether this process has any `@bots.compiled` function."""
    return bool(getattr(sys.modules.get("games.compiler.user.function"), "defined", None))


def warm_up(choose: Callable[[Position, Limits], object], game: Game) -> None:
    """Have a bot choose one move unseen, so that it compiles before any clock starts."""
    position, chance = game.start(), random.Random(0)
    if isinstance(game, Puzzle):
        position = game.shuffle(0, WARM_UP_PLIES)
    else:
        for _ in range(WARM_UP_PLIES):
            after = position.play(chance.choice(position.legal_moves()))
            position = after if after.legal_moves() else position
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            choose(position, WARM_UP_LIMITS)
    except CompileError:
        raise
    except Exception:
        return  # No game has this position yet, so it loses none.
