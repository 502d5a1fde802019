"""The order in which A*, or another best-first search, expanded a puzzle's positions."""

import bots
from arena.trees.drawing import MOST_NODES, Node, Picture
from bots.inside import InsideBot
from bots.puzzles import BestFirstBot
from engines.search import Choice, Limits
from games.errors import InputError
from games.position import Position

DEFAULT_BOT = "astar(heuristic=manhattan)"
DEFAULT_NODES = 200


def trace(position: Position, spec: str | None, limits: Limits) -> tuple[Choice, Picture]:
    """Search a few nodes, and picture those that were expanded."""
    bot = bots.load(spec or DEFAULT_BOT)
    if not isinstance(bot.search if isinstance(bot, InsideBot) else bot, BestFirstBot):
        raise InputError(f"--tree draws bfs, dfs, greedy and astar in a puzzle, not {bot.name}")
    budget = bot.nodes or limits.nodes or DEFAULT_NODES
    if budget > MOST_NODES:
        raise InputError(f"a tree may have at most {MOST_NODES:,} nodes: give a lower --nodes")
    with bots.load(bot.spec, seconds=None, nodes=budget, depth=bot.depth or limits.depth) as bot:
        assert isinstance(bot, BestFirstBot | InsideBot)
        choice = bot.choose(position)
        expansions, nodes = bot.expansions(), []
    for turn, each in enumerate(expansions, 1):
        node = Node(
            f"#{turn}  {each.move or 'start'}",
            f"{each.g} + {each.h:g}",
            "second" if each.is_goal else "first",
        )
        nodes.append(node)
        if each.parent is not None:
            nodes[each.parent].children.append(node)
    index = len(expansions) - 1 if expansions and expansions[-1].is_goal else None
    ending = (
        "The solution is bold."
        if index is not None
        else f"It stopped unsolved at {budget:,} nodes."
    )
    while index is not None:
        nodes[index].is_chosen = True
        index = expansions[index].parent
    caption = (
        "Each box has its turn to be expanded, its move, and moves so far + estimated moves left.",
        ending,
    )
    root = nodes[0] if nodes else Node("start")
    return choice, Picture(f"{position.game.title}: {spec or DEFAULT_BOT}", caption, root)
