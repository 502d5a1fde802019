"""Answers on their way out of a user's process. What arrives is checked, as the bot wrote it."""

import math
from pkgutil import resolve_name
from typing import Any, cast

import numpy as np

from bots.fault import BotFault
from bots.outside.bot import legal_answer, legal_line
from engines.puzzles.expansion import Expansion
from engines.search import Candidate, Choice
from engines.trace import STEP_TYPES, Trace
from games.position import Position

LONGEST_TEXT = 2000
PAGE_STEPS = 4000
MOST_STEPS_FOR_A_NODE = 200
"""The longest playouts of MCTS stay within this."""
SHARED = {"value": float, "score": float, "line": list, "mate": int, "is_own_scale": bool}
DETAILS = SHARED | {"nodes": int, "depth": int, "explanation": str, "resigns": bool}
"""The fields of a `Choice` that a user's bot may fill in, with their types."""
CANDIDATE_DETAILS = SHARED | {"visits": int}


def written(choice: Choice) -> dict[str, Any]:
    """Return a choice in a form that JSON can carry."""
    candidates = [_fields(each, CANDIDATE_DETAILS) for each in choice.candidates]
    return _fields(choice, DETAILS | {"exact": int}) | {"candidates": candidates}


def read(position: Position, reply: dict[str, Any], *, is_our_search: bool) -> Choice:
    """Rebuild a choice. Only one of our own searches may list candidates, or claim a proof."""
    if not is_our_search:
        return Choice(**_checked(position, reply, DETAILS))
    listed = reply.get("candidates")
    candidates = [
        Candidate(**_checked(position, each, CANDIDATE_DETAILS))
        for each in (listed if isinstance(listed, list) else [])
        if isinstance(each, dict)
    ]
    # In a puzzle the proof would rest on the heuristic, which is not known to be admissible.
    details = DETAILS if position.game.is_puzzle else DETAILS | {"exact": int}
    return Choice(**_checked(position, reply, details), candidates=candidates)


def read_estimates(listed: object, count: int) -> list[float]:
    """Accept a finite number for each of so many positions."""
    is_sound = isinstance(listed, list) and all(
        type(x) is float and math.isfinite(x) for x in listed
    )
    if not (isinstance(listed, list) and is_sound and len(listed) == count):
        raise BotFault("crash", "its estimates cannot be read")
    return listed


def read_expansions(listed: object) -> list[Expansion]:
    """Accept the nodes of a tree, each after its parent."""
    expansions: list[Expansion] = []
    for each in listed if isinstance(listed, list) else [None]:
        match each:
            case [parent, str() | None as move, int(g), int(h) | float(h), bool(is_goal)] if (
                type(parent) is int and 0 <= parent < len(expansions)
                if expansions
                else parent is None
            ):
                expansions.append(Expansion(parent, move, g, h, is_goal))
            case _:
                raise BotFault("crash", "its expansions cannot be read")
    return expansions


def trace_page(trace: Trace, first: int) -> list[object]:
    """Return as much of a trace as one line can carry, from the step `first` on."""
    return [trace.search, trace.settings, trace.steps[first : first + PAGE_STEPS]]


def read_trace(page: object, trace: Trace) -> bool:
    """Add a page of steps to a trace, and say whether more may follow."""
    try:
        search, settings, steps = cast("list[Any]", page)
        step_type = resolve_name(STEP_TYPES[search]) if search else None
        trace.steps += np.array([*map(tuple, steps)], step_type).tolist()
        trace.search, trace.settings = search, {str(k): float(x) for k, x in settings.items()}
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError):
        raise BotFault("crash", "its trace cannot be read") from None
    if len(trace.steps) > MOST_STEPS_FOR_A_NODE * trace.most_nodes + PAGE_STEPS:
        raise BotFault("crash", "its trace is too long")
    return len(steps) == PAGE_STEPS


def _fields(answer: Choice | Candidate, kinds: dict[str, type]) -> dict[str, Any]:
    values = {name: getattr(answer, name) for name in kinds}
    known = {name: kinds[name](value) for name, value in values.items() if value is not None}
    return {"move": answer.move[:LONGEST_TEXT], **known}


def _checked(position: Position, reply: dict[str, Any], kinds: dict[str, type]) -> dict[str, Any]:
    move = legal_answer(position, reply.get("move"))  # type: ignore[arg-type]
    details: dict[str, Any] = {
        name: value
        for name, value in reply.items()
        if type(value) is kinds.get(name) and (type(value) is not float or math.isfinite(value))
    }
    if "line" in details:
        line = legal_line(position, details["line"])
        details["line"] = line if line[:1] == [move] else []
    return {"move": move, **details}
