"""Compiles a user's own function of a `Position`, from the same source that Python runs.

`function.py` is the decorator. `position.py` teaches numba what a position is, by way of the small
kernels of `operations.py`, and `moves.py` and `outcome.py` do the same for what it returns.
"""
