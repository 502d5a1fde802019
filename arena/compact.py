"""Writes numbers briefly, for tables and the window."""


def compact(number: float) -> str:
    """Write a count to three figures, as in 1.25M."""
    rounded = float(f"{number:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:g}"
