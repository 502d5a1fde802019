"""The small pieces of a claim's sentence."""

from collections.abc import Sequence

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
PLURALS = {"man": "men"}


def number(count: int) -> str:
    """Write a small number as a word."""
    return NUMBERS[count] if count < len(NUMBERS) else str(count)


def amount(count: int, thing: str, one: str = "a") -> str:
    """Write `a pawn` or `two pawns`."""
    plural = PLURALS.get(thing, f"{thing}s")
    return f"{one} {thing}" if count == 1 else f"{number(count)} {plural}"


def listed(things: Sequence[str]) -> str:
    """Write `a, b and c`."""
    return " and ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))
