"""Records the moves that minimax or alpha-beta really searches, so that its tree can be drawn."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bots.alphabeta import AlphaBetaBot
from bots.minimax import MinimaxBot
from engines.alphabeta.trace import TRACE_STEP
from engines.search import Choice, Limits
from games.errors import InputError
from games.position import Position

NOT_A_TREE = ("pvs", "aspiration", "reductions", "null_move", "singular", "endgames")
"""Refinements that search a position twice, or without moves, which a tree cannot show."""
NODES_FOR_A_STEP = 100
"""Quiescence search and earlier depths visit nodes that are not drawn."""


class Trace(NamedTuple):
    choice: Choice
    steps: list[tuple[int, ...]]
    """Each has the fields of `TRACE_STEP`."""
    spread: float
    """The evaluator's, which says how to read the scores."""


def trace(bot: AlphaBetaBot | MinimaxBot, position: Position, depth: int, most: int) -> Trace:
    """Search to a fixed depth, unless the tree has `most` moves or more."""
    bot = replace(bot, seconds=None, nodes=None, depth=None)
    if isinstance(bot, AlphaBetaBot):
        bot = replace(bot, lines=1, threads=1, **dict.fromkeys(NOT_A_TREE, False))  # type: ignore[arg-type]
    bot.prepare(position.game)
    bot.engine.trace = steps = np.zeros(most, TRACE_STEP)
    choice = bot.choose(position, Limits(depth=depth, nodes=NODES_FOR_A_STEP * most))
    thread = bot.engine.thread
    if thread.traced == most or thread.stopped:
        raise InputError(f"the tree has over {most:,} nodes: give a lower --depth")
    return Trace(choice, steps[: thread.traced].tolist(), float(thread.evaluator.spread))
