"""Recorded searches as trees: to be stepped through in the lab, or drawn by `analyse --tree`."""

import threading
from pathlib import Path
from typing import Any

import bots
from arena.trees.ants import AntsReplay
from arena.trees.drawing import MOST_BOXES, write_svg
from arena.trees.mcts import MctsReplay
from arena.trees.minimax import MinimaxReplay
from arena.trees.puzzle import PuzzleReplay
from arena.trees.replay import Replay
from bots import Bot, tracing
from engines.search import Choice, Limits
from games.errors import InputError
from games.position import Position

REPLAYS: dict[str, type[Replay[Any]]] = {
    "minimax": MinimaxReplay,
    "alphabeta": MinimaxReplay,
    "mcts": MctsReplay,
    "puzzle": PuzzleReplay,
    "ants": AntsReplay,
}
TEXTBOOK_ALPHABETA, MANHATTAN_ASTAR = "alphabeta(textbook=True)", "astar(heuristic=manhattan)"
DRAWN = {"depth": 2, "simulations": 100, "nodes": 200}
"""How much of a search is drawn, unless a limit says otherwise."""
NODES_FOR_A_BOX = 100
"""Quiescence search and earlier depths visit nodes that are not drawn."""


def replay_search(
    bot: Bot,
    position: Position,
    limits: Limits,
    most_nodes: int,
    stop: threading.Event | None = None,
) -> Replay[Any]:
    """Have the bot search, and return what it did."""
    choice, trace = tracing.record(bot, position, limits, most_nodes, stop)
    try:
        return REPLAYS[trace.search](position, choice, trace)
    except LookupError:
        if not bot.is_outside:
            raise
        raise InputError(f"{bot.name} sent steps that make no tree") from None


def draw_search(
    position: Position, spec: str | None, limits: Limits, path: Path, seed: int | None = None
) -> Choice:
    """Search `position`, draw what the search did into `path`, and return its choice."""
    spec = spec or (MANHATTAN_ASTAR if position.game.is_puzzle else TEXTBOOK_ALPHABETA)
    asked = bots.load(spec)
    unit = tracing.unit_of(asked, position.game)
    depth, nodes = asked.depth or limits.depth, asked.nodes or limits.nodes
    depth, nodes = (
        (depth or DRAWN[unit], None) if unit == "depth" else (depth, nodes or DRAWN[unit])
    )
    advice = f"give a lower --{'depth' if unit == 'depth' else 'nodes'}"
    too_large = InputError(f"the tree has over {MOST_BOXES:,} nodes: {advice}")
    if (nodes or 0) > MOST_BOXES:
        raise too_large
    with bots.load(spec, seed, name=asked.name, seconds=None, nodes=nodes, depth=depth) as bot:
        replay = replay_search(bot, position, Limits(), NODES_FOR_A_BOX * MOST_BOXES)
    amount = f"to depth {replay.choice.depth}" if unit == "depth" else f"{replay.nodes:,} {unit}"
    title = f"{position.game.title}: {spec}, {amount}"
    if replay.nodes >= replay.most_nodes or not write_svg(replay, title, path):
        raise too_large
    return replay.choice
