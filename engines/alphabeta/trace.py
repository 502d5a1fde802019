"""Tells those who watch minimax or alpha-beta what it does. Nothing here changes its course."""

from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from engines.alphabeta.state import SearchState
from engines.search import Search
from engines.trace import is_recording, next_place, recording
from games.compiler import Move, Struct, inline, kernel, record_type, routine
from games.compiler.intrinsics import seldom
from games.compiler.spans import items
from games.position import Position
from games.rules import Rules

ENTER, STAND_PAT = range(2)
"""A node is counted, and quiescence search evaluates it before trying captures."""
SEARCHED, EVALUATED, GAME_OVER, DRAW, DATABASE = range(2, 7)
MATE_DISTANCE, TABLE, REVERSE_FUTILITY, NULL_MOVE, MULTI_CUT, PROBCUT = range(7, 13)
"""The reasons for which a node is left."""
MAIN_SEARCH, SINGULAR_SEARCH, PROBCUT_SEARCH = range(3)
"""The last two are side searches, which only decide how the main search treats a node."""


class Step(NamedTuple):
    """Scores are from the side of the node's mover."""

    kind: int
    ply: int
    move: int
    """The move that led to the node, or `NO_MOVE` for a null move."""
    depth: int
    alpha: int
    beta: int
    score: int
    side_search: int
    """The side search that it is part of, as one of its moves or as its end, or `MAIN_SEARCH`."""


STEP = record_type(Step)


def recorded(search: Search, name: str, thread: SearchState) -> AbstractContextManager[None]:
    """Enclose a search, to fill its trace if it has one."""
    if search.trace is None:
        return nullcontext()
    return recording(
        search.trace, name, thread.trace_steps, STEP, spread=float(thread.evaluator.spread)
    )


@inline
def enter(thread: SearchState, ply: int, depth: int, alpha: int, beta: int) -> None:
    """Note a node that has just been counted."""
    if is_recording(thread.trace_steps):
        _note(thread, ENTER, ply, depth, alpha, beta, 0)


@inline
def scored(thread: SearchState, ply: int, kind: int, score: int) -> int:
    """Note a node's score and the reason for it, and pass the score on."""
    if is_recording(thread.trace_steps):
        _note(thread, kind, ply, 0, 0, 0, score)
    return score


@routine
def _note(
    thread: SearchState, kind: int, ply: int, depth: int, alpha: int, beta: int, score: int
) -> None:
    if not thread.stopped and not (kind == ENTER and thread.stack[ply].probcut_searches):
        step = items(thread.trace_steps, STEP)[next_place(thread.trace_steps)]
        step.kind, step.ply, step.move, step.depth = kind, ply, thread.stack[ply].move, depth
        step.alpha, step.beta, step.score = alpha, beta, score
        node = thread.stack[max(ply - (kind == ENTER), 0)]
        step.side_search = PROBCUT_SEARCH if node.probcut_searches else MAIN_SEARCH
        if node.excludes_hash_move:
            step.side_search = SINGULAR_SEARCH


@inline
def report_move(thread: SearchState, ply: int, move: Move, score: int, beta: int) -> None:
    """Tell iterative deepening how its last best move has fared."""
    if seldom(ply == 0) and move == thread.root_hash_move:
        thread.root_hash_nodes = thread.nodes
        if score < beta:
            thread.root_hash_ceiling = score


def after_null_move(position: Position) -> Position:
    """Return the position that a search reaches by handing the turn over."""
    state = position.state
    _skip_turn(position.game.rules, state)
    return position.game.stepper.first_position(state)


@kernel
def _skip_turn(rules: Rules, state: Struct) -> None:
    if rules.may_skip(state):
        rules.skip_turn(state)
