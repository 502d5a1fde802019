"""Runs trees within a search's limits, and reads the answer from them.

Each thread grows a tree of its own, and their first moves' statistics are added up (root
parallelisation). Threads then share no memory, and a search on several repeats as exactly as a
search on one. With more trees than cores, they take turns.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from engines.mcts.nodes import ROOT, WON
from engines.mcts.trace import NODES_FOR_A_SIMULATION, grow_traced
from engines.mcts.tree import Tree
from engines.search import NO_NODE_LIMIT, Candidate, Choice, Limits, Search
from games.compiler import Array
from games.plumbing.system import usable_cores
from games.position import Position

SIMULATIONS_PER_PLY = 1000
"""How long a search lasts whose only limit is on depth."""
REPORT_SECONDS = 0.1
NODES_REUSED_PER_SECOND = 20_000_000
"""Sifting more old nodes than this would take too much of a short search's time."""
LINES_SHOWN = 5
PROOF_STANDING = 2.0**40


def choose(trees: Sequence[Tree], position: Position, search: Search, **known: Any) -> Choice:
    """Search `position`, which is not over, on one thread for each tree.

    `known` gives further fields of the `Choice`, and of each that is reported on the way.
    """
    total = _simulations_allowed(position, search)
    if search.trace is not None:
        trees, total = trees[:1], min(total, search.trace.most_nodes // NODES_FOR_A_SIMULATION or 1)
        trees[0].forget()
    cores = usable_cores() if len(trees) > 1 else 1
    # Only a count of simulations is worth sharing out among more trees than can grow at once.
    trees = trees[: total if total < NO_NODE_LIMIT else cores]
    shares = {tree: (total + number) // len(trees) for number, tree in enumerate(trees)}
    search.run(partial(_set_roots, trees, position, search))
    search.stop_flag[0] = 0
    while not search.should_stop and (growing := _unfinished(shares, search)):
        seconds = max(min(REPORT_SECONDS, search.seconds - search.elapsed), 1e-6)
        interval = Search(Limits(seconds), search.stop)
        interval.on_thread_start = search.on_thread_start
        interval.run(
            *(partial(_grow, search, *each, interval.stop_flag) for each in growing[:cores])
        )
        if search.is_watched and not search.should_stop and _unfinished(shares, search):
            search.report(_with(known, _read_choice(trees)))
    choice = _with(known, _read_choice(trees))
    search.report(choice)
    return choice


def _with(known: dict[str, Any], choice: Choice) -> Choice:
    """A search that was stopped before it could value a move says nothing else either."""
    return choice if choice.value is None else replace(choice, **known)


def _simulations_allowed(position: Position, search: Search) -> int:
    limits = search.limits
    if limits.clock is not None and len(position.legal_moves()) == 1:
        return 1
    if limits.depth is not None and limits.seconds is None and limits.nodes is None:
        return min(limits.depth * SIMULATIONS_PER_PLY, NO_NODE_LIMIT)
    return search.node_limit


def _set_roots(trees: Sequence[Tree], position: Position, search: Search) -> None:
    """Give every tree a root with children, however little time there is."""
    for tree in trees:
        if tree.work.used * len(trees) > search.seconds * NODES_REUSED_PER_SECOND:
            tree.forget()
        tree.move_to(position, search.limits.depth, search.stop_flag)
        if not len(tree.children(ROOT)):
            _grow(search, tree, 1, search.stop_flag)


def _grow(search: Search, tree: Tree, count: int, stop_flag: Array) -> None:
    if search.trace is None:
        tree.grow(count, stop_flag)
    else:
        grow_traced(tree, search.trace, count, stop_flag)


def _unfinished(shares: dict[Tree, int], search: Search) -> list[tuple[Tree, int]]:
    """List the trees that have more to do, each with the simulations that it may still run."""
    if search.limits.seconds is not None and any(tree.is_proven for tree in shares):
        return []
    left = [(tree, min(shares[tree] - tree.simulations, tree.visits_left)) for tree in shares]
    return [(tree, count) for tree, count in left if count > 0 and not tree.is_proven]


def _read_choice(trees: Sequence[Tree]) -> Choice:
    moves, sources = _first_moves(trees)
    counts_moves = not trees[0].game.plays_for_margin
    order = _ranking(moves)
    rows = moves[["move", "visits", "value", "is_proven", "proven_value"]].tolist()
    candidates: list[Candidate] = []
    for place in order.tolist():
        move, visits, value, is_proven, proven_value = rows[place]
        text = trees[0].game.move_text(move)
        replies = _line_after(trees[sources[place]], move) if len(candidates) < LINES_SHOWN else []
        value = float(max(-1, min(proven_value if is_proven else value, 1)))
        value = value if visits else None
        mate = _moves_to_mate(proven_value) if is_proven and proven_value and counts_moves else None
        candidates.append(Candidate(text, value, [text, *replies], mate=mate, visits=visits))
    best = candidates[0]
    # A proof says who wins, which is not the exact value of a game played for its margin.
    is_exact = counts_moves and (moves["is_proven"].all() or (best.mate or 0) > 0)
    return Choice(
        best.move,
        best.value,
        best.line,
        nodes=sum(tree.simulations for tree in trees),
        # A tree kept from an earlier move can be deeper than this search has gone.
        depth=max(len(best.line), *(int(tree.work.deepest) for tree in trees)),
        mate=best.mate,
        exact=round(best.value or 0) if is_exact else None,
        candidates=candidates,
    )


def _first_moves(trees: Sequence[Tree]) -> tuple[Array, Array]:
    """Merge the roots' children. For each move, also say which tree knows the most about it."""
    own = [tree.children(ROOT) for tree in trees]
    if len(own) == 1:
        return own[0], np.zeros(len(own[0]), int)
    table = np.stack([each[np.argsort(each["move"])] for each in own])
    visits = table["visits"].astype(float)
    sources = (visits + PROOF_STANDING * table["is_proven"]).argmax(axis=0)
    merged = table[sources, np.arange(len(sources))]
    merged["visits"] = np.minimum(visits.sum(axis=0), np.iinfo(np.int32).max)
    merged["value"] = (visits * table["value"]).sum(axis=0) / np.maximum(visits.sum(axis=0), 1)
    return merged, sources


def _ranking(moves: Array) -> Array:
    """Order moves: quick wins, the most visited, slow losses. A draw outranks a bleak favourite."""
    is_proven, proven_value = moves["is_proven"], moves["proven_value"]
    standing = np.where(is_proven, PROOF_STANDING * proven_value, moves["visits"])
    if (draws := is_proven & (proven_value == 0)).any():
        favourite = np.where(is_proven, -1, moves["visits"]).argmax()
        is_better = not is_proven[favourite] and moves["value"][favourite] > 0
        standing[draws] = standing[favourite] - 0.5 if is_better else PROOF_STANDING
    return np.lexsort((-moves["prior"], -moves["value"], -moves["visits"], -standing))


def _line_after(tree: Tree, move: int) -> list[str]:
    """Return the expected play after one of the root's moves."""
    first = tree.children(ROOT)
    index = int(tree.nodes["first_child"][ROOT]) + first["move"].tolist().index(move)
    line: list[str] = []
    while len(line) + 1 < tree.work.depth_limit and len(replies := tree.children(index)):
        place = int(_ranking(replies)[0])
        if replies["visits"][place] == 0:
            break
        line.append(tree.game.move_text(int(replies["move"][place])))
        index = int(tree.nodes["first_child"][index]) + place
    return line


def _moves_to_mate(proven_value: int) -> int:
    plies = WON - abs(proven_value) + 1
    return (plies + 1) // 2 if proven_value > 0 else -((plies + 1) // 2)
