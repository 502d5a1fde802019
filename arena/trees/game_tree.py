"""The tree that minimax or alpha-beta really searched, with its values and cut-offs."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import bots
from arena.trees.drawing import MOST_NODES, Node, Picture
from bots import tracing
from bots.alphabeta import AlphaBetaBot
from bots.inside import InsideBot
from bots.minimax import MinimaxBot
from engines import scores
from engines.search import Choice, Limits
from games.errors import InputError
from games.position import Position

DEFAULT_BOT = "alphabeta(textbook=True)"
DEFAULT_DEPTH = 2


class _TracedMove(NamedTuple):
    move: int
    score: int
    alpha: int
    beta: int
    replies: list["_TracedMove"]


def trace(position: Position, spec: str | None, limits: Limits) -> tuple[Choice, Picture]:
    """Search to a fixed depth, and picture the search."""
    with bots.load(spec or DEFAULT_BOT) as bot:
        search = bot.search if isinstance(bot, InsideBot) else bot
        if not isinstance(search, AlphaBetaBot | MinimaxBot):
            raise InputError(f"--tree draws minimax and alphabeta in this game, not {bot.name}")
        run = bot.trace if isinstance(bot, InsideBot) else partial(tracing.trace, search)
        choice, steps, spread = run(
            position, bot.depth or limits.depth or DEFAULT_DEPTH, MOST_NODES
        )
    moves = _nest(steps)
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


def _nest(steps: list[tuple[int, ...]]) -> list[_TracedMove]:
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
