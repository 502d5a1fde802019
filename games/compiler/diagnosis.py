"""Says, in one plain line, where and why numba could not compile a user's function."""

import linecache
import re
import traceback
from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.core.types import Record

PLACE = re.compile(
    r'File "(?P<file>[^"\n]+)", line (?P<line>\d+)|(?: at| from) (?P<at>\S.*?) \((?P<of>\d+)\)'
)
COLOUR = re.compile(r"\x1b\[[\d;]*m")
LIBRARIES = (Path(numba.__file__).parent, Path(np.__file__).parent, Path(__file__).parent)
LONGEST_REASON = 200

REASONS = {
    r"NameError: name '(\w+)' is not defined": "{0} is not defined",
    r"Untyped global name '(\w+)'.*class 'function'": "{0} is not compiled: add its decorator",
    r"Untyped global name '(\w+)'.*class '(?:dict|set|list)'": "make {0} a tuple or a NumPy array",
    r"Untyped global name '(\w+)'": "compiled code cannot use {0}",
    r"Field '(\w+)' was not found in record": "the state has no field {0}",
    r"NRT required|Only accept returning of array": "a game's rules cannot make an array or a list",
    r"Unknown attribute '(\w+)' of type Module\(<module '(\w+)": "compiled code has no {1}.{0}",
    r"Unknown attribute '(\w+)' of type ([^\n(]+)": "in compiled code, {1} has no {0}",
    r"Use of unsupported NumPy function '([\w.]+)'": "compiled code has no {0}",
    r"Cannot unify (.+?) and (.+?) for '([A-Za-z_]\w*)": "{2} is sometimes {0} and sometimes {1}",
    r"Can't unify return type.*types: (.+)": "it returns values of different kinds: {0}",
    r"runaway recursion": "the recursion needs a case that returns without calling itself",
    r"STORE_GLOBAL": "compiled code cannot change a global: pass an array, and change that",
    r"setitem\(readonly|Cannot modify readonly": "this array is read-only: change a copy of it",
    r"yield in a closure": "compiled code has no generator expressions: put it in [ and ]",
    r"Cannot capture the non-constant": "a function inside another cannot be passed on",
    r"IMPORT_NAME": "compiled code cannot import: do that at the top of the file",
    r"unsupported opcode|Unsupported (?:op|bytecode)|context.?manager": "this cannot be compiled",
    r"Cannot infer the type of variable '(\w+)": "{0} has no known type: start it with an item",
    r"found for signature:\s*>>> (\w+)\((.*)\)": "compiled code has no {0} for {1}",
    r"Invalid use of (?:.*?function )?([\w.]+).* with (?:parameters|argument\(s\) of type\(s\):) (.*)": (  # noqa: E501
        "{0} cannot be called with {1}"
    ),
}
"""What numba says, and what that means. The first that matches is used."""
PLAIN_TYPES = {
    r"Literal\[(\w+)\]\([^)]*\)": r"\1",
    r"(?:readonly )?array\(\w+, (\d)d, \w\)": r"a \1-D array",
    r"unicode_type|\bstr\b": "text",
    r"\bu?int\d*\b": "an integer",
    r"\bfloat\d*\b": "a number",
    r"\bnone\b": "None",
    r"\b(position|move)_[0-9a-f]+": r"a \1",
    r"<iv=None>|reflected ": "",
}


def is_users_file(file: str) -> bool:
    """Say whether a file is no part of the compiler."""
    is_made_up = file in ("<string>", "unknown location")
    return not is_made_up and not any(map(Path(file).resolve().is_relative_to, LIBRARIES))


def explain(error: BaseException, is_users_file: Callable[[str], bool] = is_users_file) -> str:
    """Return the user's innermost line that `error` names, its source, and the reason."""
    reason, place = _reason(_text(error)), users_line(error, is_users_file)
    return on_line(*place, reason) if place else reason


def users_line(
    error: BaseException, is_users_file: Callable[[str], bool]
) -> tuple[str, int] | None:
    """Return the file and the number of the user's innermost line that `error` names."""
    found = PLACE.finditer(_text(error))
    places = ((each["file"] or each["at"], int(each["line"] or each["of"])) for each in found)
    return next((place for place in places if is_users_file(place[0])), None)


def on_line(file: str, line: int, reason: str) -> str:
    """Say what is wrong with a line, and quote it."""
    source = linecache.getline(file, line).strip()
    return f"{Path(file).name}, line {line}: {reason}" + f": `{source}`" * bool(source)


def keep_place(error: NumbaError) -> None:
    """Put a missing place into the message, which is all that numba passes on to a caller."""
    if not PLACE.search(str(error)) and (place := PLACE.search(_text(error))):
        error.add_context(place[0])


def _text(error: BaseException) -> str:
    """Return the message, and then the places that numba knows and may have left out of it."""
    text, places = COLOUR.sub("", f"{error}\n"), [getattr(error, "loc", None)]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for frame in reversed(frames):
        if frame.f_globals.get("__name__") == "numba.core.typeinfer":
            places += (getattr(frame.f_locals.get(name), "loc", None) for name in ("inst", "self"))
    if isinstance(error, KeyError) and frames and frames[-1].f_code is Record.typeof.__code__:
        text = f"Field {error} was not found in record\n"
    return text + "".join(f'File "{at.filename}", line {at.line}\n' for at in places if at)


def _reason(text: str) -> str:
    for pattern, reason in REASONS.items():
        if found := re.search(pattern, text):
            return reason.format(*map(_in_plain_words, found.groups()))[:LONGEST_REASON]
    lines = (line for line in text.splitlines() if line.strip() and "nopython mode" not in line)
    return _in_plain_words(next(lines, "numba cannot compile it"))[:LONGEST_REASON]


def _in_plain_words(text: str) -> str:
    for pattern, words in PLAIN_TYPES.items():
        text = re.sub(pattern, words, text)
    return text
