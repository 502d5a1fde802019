"""The tree that minimax or alpha-beta really searched, with its values and cut-offs."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import bots
from arena.trees.drawing import MOST_NODES, Node, Picture
from bots.alphabeta import AlphaBetaBot
from bots.minimax import MinimaxBot
from engines import scores
from engines.alphabeta.trace import TRACE_STEP
from engines.search import Choice, Limits
from games.errors import InputError
from games.position import Position

DEFAULT_BOT = "alphabeta(textbook=True)"
DEFAULT_DEPTH = 2
NOT_A_TREE = ("pvs", "aspiration", "reductions", "null_move", "singular", "endgames")
"""Refinements that search a position twice, or without moves, which a tree cannot show."""


class _TracedMove(NamedTuple):
    move: int
    score: int
    alpha: int
    beta: int
    replies: list["_TracedMove"]


def trace(position: Position, spec: str | None, limits: Limits) -> tuple[Choice, Picture]:
    """Search to a fixed depth, and picture the search."""
    bot = bots.load(spec or DEFAULT_BOT)
    if getattr(bot, "inside", None):
        raise InputError("--tree cannot yet see into a search that runs with a file of yours")
    if not isinstance(bot, AlphaBetaBot | MinimaxBot):
        raise InputError(f"--tree draws minimax and alphabeta in this game, not {bot.name}")
    if isinstance(bot, AlphaBetaBot):
        bot = replace(bot, lines=1, threads=1, **dict.fromkeys(NOT_A_TREE, False))  # type: ignore[arg-type]
    depth = bot.depth or limits.depth or DEFAULT_DEPTH
    bot.prepare(position.game)
    bot.engine.trace = steps = np.zeros(MOST_NODES, TRACE_STEP)
    choice = bot.choose(position, Limits(depth=depth, nodes=100 * MOST_NODES))
    count = int(bot.engine.thread.traced)
    if count == MOST_NODES or bot.engine.thread.stopped:
        raise InputError(f"the tree has over {MOST_NODES:,} nodes: give a lower --depth")
    moves = _nest(steps[:count].tolist())
    spread = float(bot.engine.thread.evaluator.spread)
    value = _value_text(position, spread, max(step.score for step in moves))
    root = Node(
        "start", value, "first", _branches(position, spread, moves, choice.line, 1), is_chosen=True
    )
    mover, other = (position.game.sides[position.player ^ side] for side in (0, 1))
    caption = (
        f"{mover} takes the highest value at blue nodes, and {other} the lowest at orange ones.",
        "After a cut-off only a bound is known (≤ or ≥). The best line is bold.",
    )
    title = f"{position.game.title}: {spec or DEFAULT_BOT} to depth {choice.depth}"
    return choice, Picture(title, caption, root)


def _nest(steps: list[tuple[int, int, int, int, int]]) -> list[_TracedMove]:
    """Rebuild the tree from a trace, in which each move comes after its replies."""
    waiting: defaultdict[int, list[_TracedMove]] = defaultdict(list)
    for ply, move, score, alpha, beta in steps:
        waiting[ply].append(_TracedMove(move, score, alpha, beta, waiting.pop(ply + 1, [])))
    return waiting[0]


def _branches(
    position: Position, spread: float, steps: list[_TracedMove], best: list[str], sign: int
) -> list[Node]:
    """Draw the moves searched from `position`. `sign` is 1 where the root's player moves."""
    game, nodes = position.game, []
    for step in steps:
        move = game.move_text(step.move)
        is_chosen = best[:1] == [move]
        side = sign * ((step.score >= step.beta) - (step.score <= step.alpha))
        bound = {1: "≥ ", -1: "≤ "}.get(side, "") if step.replies else ""
        below = _branches(
            position.play(move), spread, step.replies, best[1:] if is_chosen else [], -sign
        )
        note = (
            (bound + _value_text(position, spread, sign * step.score))
            .replace("≥ win", "win")
            .replace("≤ loss", "loss")
        )
        style = "second" if sign > 0 else "first"
        nodes.append(Node(game.display_move(position, move), note, style, below, is_chosen))
    if steps and (skipped := len(position.legal_moves()) - len(steps)):
        nodes.append(Node(f"{skipped} cut off", style="skipped"))
    return nodes


def _value_text(position: Position, spread: float, score: int) -> str:
    found = scores.candidate(position.game, score, list(position.move_codes()[:1]), spread)
    if found.score is None:
        return "win" if score > 0 else "loss"
    return format(found.score, "+.4g" if spread else "+.2f") if score else "0"
