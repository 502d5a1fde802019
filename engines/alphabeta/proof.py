"""Keeps track of whether a score is proven. A reader who wants the search can skip this.

Each evaluation, and each piece of pruning, adds one to `SearchState.estimates`. If that count is
the same after a node's moves as before them, the node's score holds at any depth.
"""

from engines.alphabeta.state import SearchState, StackEntry
from games.compiler import inline

PROVEN_DEPTH = 255
"""The depth under which a proven score is stored."""


@inline
def unproven(thread: SearchState, prunes: bool) -> bool:
    """Pass on a decision to prune. What it leaves out is never looked at, so nothing is proved."""
    if prunes:
        thread.estimates += 1
    return prunes


@inline
def begin_node(thread: SearchState, node: StackEntry) -> None:
    node.unproven_before = thread.estimates + thread.path_draws


@inline
def depth_reached(thread: SearchState, node: StackEntry, depth: int) -> int:
    """Return `depth`, or `PROVEN_DEPTH` if all scores since `begin_node` were proven."""
    return PROVEN_DEPTH if thread.estimates + thread.path_draws == node.unproven_before else depth
