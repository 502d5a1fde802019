"""The text that names a game or a bot: a word, or a call such as `go(size=7, komi=9)`.

A spec is parsed, never evaluated. Its arguments are literals or further specs. A backslash in
quoted text stands for itself, so that a Windows path can be typed as it is.
"""

import ast
import inspect
import math
import re
import types
import typing
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from games.errors import InputError, quoted, unknown

LONGEST_SPEC = 4000
CONSTANTS = {"true": True, "false": False, "none": None}
TYPE_NAMES = {bool: "True or False", int: "a whole number", float: "a number", str: "text"}

ESCAPE = r"""\\(?:[\\'"]|u[0-9a-f]{4}|U[0-9a-f]{8}|xa[0d])"""
"""What `repr` may write for the characters of a path or a name."""
QUOTED = re.compile(
    rf"""\b[a-zA-Z]{{1,2}}(?P<prefixed>['"])(?:\\.|[^\\])*?(?P=prefixed)
    | (?P<escaped>"{{3}}|'{{3}}|['"])(?:{ESCAPE}|(?!(?P=escaped))[^\\])*(?P=escaped)
      (?=\s*[,:)\]}}'"])
    | (?P<quote>"{{3}}|'{{3}}|['"])(?P<typed>.*?)(?P=quote)""",
    re.VERBOSE | re.DOTALL,
)
"""Text is left to Python if it has a prefix, or if each of its backslashes begins an `ESCAPE`."""
CONTROL_ESCAPES = re.compile(r"\\\\|\\[tnr]|\\x[0189][0-9a-f]|\\x7f")

Built = TypeVar("Built")


@dataclass(frozen=True)
class Spec:
    """A parsed spec. `str` gives it back in a standard form."""

    name: str
    arguments: tuple[Any, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        parts = [_written(value) for value in self.arguments]
        parts += [f"{name}={_written(value)}" for name, value in self.options.items()]
        return f"{self.name}({', '.join(parts)})" if parts else self.name

    def build(self, factory: Callable[..., Built]) -> Built:
        """Call `factory` with these arguments, checked against its parameters' annotations."""
        signature = inspect.signature(factory, eval_str=True)
        parameters = signature.parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        for name in self.options:
            if name not in parameters and not takes_any:
                raise unknown(f"{self.name} option", name, parameters)
        try:
            bound = signature.bind(*self.arguments, **self.options)
        except TypeError as error:
            raise InputError(f"{self.name}: {error}") from None
        for name, value in bound.arguments.items():
            if parameters[name].kind is not inspect.Parameter.VAR_KEYWORD:
                annotation = parameters[name].annotation
                bound.arguments[name] = conform(value, annotation, f"{self.name} option {name!r}")
        return factory(*bound.args, **bound.kwargs)


def parse(text: str) -> Spec:
    """Parse a spec. Names may be in any letter case; a bare word is read as a nested spec."""
    if len(text) > LONGEST_SPEC:
        raise InputError(f"a spec may have at most {LONGEST_SPEC} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            value = _value(ast.parse(QUOTED.sub(_as_typed, text.strip()), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        value = None
    if not isinstance(value, Spec):
        shape = "a name, or name(option=value, ...) with any path in quotes"
        raise InputError(f"cannot read {quoted(text)}: write {shape}")
    return value


def conform(value: Any, annotation: Any, what: str) -> Any:
    """Return `value` as the annotated type, or say what `what` should have been."""
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    allowed = typing.get_args(annotation) if is_union else (annotation,)
    if type(value) in allowed or annotation in (Any, inspect.Parameter.empty):
        return value
    if isinstance(value, Spec) and not value.arguments and not value.options:
        return conform(value.name, annotation, what)
    if type(value) is int and float in allowed and abs(value) < 2**63:
        return float(value)
    for kind in allowed:
        if typing.get_origin(kind) is Callable and callable(value):
            return value
        if typing.get_origin(kind) is Literal:
            if str(value).lower() not in typing.get_args(kind):
                raise unknown(f"value of {what},", str(value), typing.get_args(kind))
            return str(value).lower()
    raise InputError(f"{what} must be {TYPE_NAMES.get(allowed[0], 'a spec')}, not {quoted(value)}")


def _as_typed(text: re.Match[str]) -> str:
    return text[0] if text["typed"] is None else repr(text["typed"])


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Name(name):
            return CONSTANTS.get(name.lower(), Spec(name.lower()))
        case ast.Call(ast.Name(name), arguments, keywords):
            options = {str(keyword.arg): _value(keyword.value) for keyword in keywords}
            if len(options) < len(keywords):
                raise ValueError("an option is given twice")
            return Spec(name.lower(), tuple(map(_value, arguments)), options)
    value = ast.literal_eval(node)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number is too large")
    return value


def _written(value: Any) -> str:
    if callable(value):  # Only Python can give one, and this cannot be read back.
        return f"<{getattr(value, '__name__', 'function').strip('<>')}>"
    return str(value) if isinstance(value, Spec) else CONTROL_ESCAPES.sub(_spelt_out, repr(value))


def _spelt_out(escape: re.Match[str]) -> str:
    """Write a control character in the one way that cannot be read as part of a path."""
    character = ast.literal_eval(f"'{escape[0]}'")
    return escape[0] if character == "\\" else f"\\u{ord(character):04x}"
