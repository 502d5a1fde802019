"""The one kind of error that is the user's to mend."""

import difflib
from collections.abc import Iterable, Mapping

LONGEST_QUOTE = 80


class InputError(ValueError):
    """Bad input. The message is one line that names the cause."""


class CompileError(InputError):
    """A user's function cannot be compiled."""


class UnknownName(InputError):
    """A name that is not among those to choose from."""


class AmbiguousMove(InputError):
    """A move's text that fits each of several legal `moves`."""

    def __init__(self, message: str, moves: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.moves = tuple(moves)


def quoted(value: object) -> str:
    """Return `value` as it should appear in a message: quoted, short and on one line."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Build the error for a name that is not among `known`, suggesting the nearest."""
    names = list(known)
    if nearest := difflib.get_close_matches(name.lower(), names, n=1):
        advice = f"did you mean {nearest[0]!r}?"
    else:
        advice = f"choose from {', '.join(names)}" if names else "there are none"
    return UnknownName(f"unknown {kind} {quoted(name)}: {advice}")


def check_ranges(owner: str, options: object, ranges: Mapping[str, tuple[float, float]]) -> None:
    """Refuse any of the named attributes that is set and lies outside its least and most."""
    for name, (least, most) in ranges.items():
        if (value := getattr(options, name)) is not None and not least <= value <= most:
            bounds = f"from {least} to {most}"
            raise InputError(f"{owner} option {name!r} must be {bounds}, not {quoted(value)}")


def cause(error: Exception) -> str:
    """Say what went wrong, naming the file if the system did."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
