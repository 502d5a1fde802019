"""Ratings, counts and names as every table and plot writes them."""

from collections.abc import Sequence

LONGEST_LABEL = 36


def signed(elo: float | None) -> str:
    """Write a rating with its sign."""
    return "" if elo is None else f"{round(elo):+}" if round(elo) else "0"


def interval_text(low: float | None, high: float | None) -> str:
    """Write an interval that may be open at either end."""
    if low is None:
        return "" if high is None else f"below {signed(high)}"
    return f"above {signed(low)}" if high is None else f"{signed(low)} to {signed(high)}"


def counted(count: int, thing: str) -> str:
    """Write `1 game` or `2,000 games`."""
    plural = {"ply": "plies", "crash": "crashes"}.get(thing, f"{thing}s")
    return f"{count:,} {thing if count == 1 else plural}"


def some_of(names: Sequence[str], most: int = 4, last: str = "and") -> str:
    """Write `a, b and c`, or of more than `most`, `a, b, c and 5 others`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return f" {last} ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def shortened(name: str) -> str:
    """Cut a name to fit beside a plot."""
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"


def compact(number: float) -> str:
    """Write a count to three figures, as in 1.25M."""
    rounded = float(f"{number:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:g}"
