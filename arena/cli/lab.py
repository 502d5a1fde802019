"""`arena lab`: the search lab, opened on a position."""

from typing import Annotated

import typer

from arena.cli.options import GameArgument, MovesText, PositionText, option, set_up
from games.errors import InputError

SHUFFLE_MOVES = 12
"""Few enough that even breadth-first search finishes within the lab's usual limit."""


def lab(
    game: GameArgument,
    position: PositionText = None,
    moves: MovesText = "",
    bot: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="BOT", help="A search. Give two to compare."),
    ] = None,
    depth: Annotated[int | None, option("N", "Plies for minimax and alpha-beta.")] = None,
    nodes: Annotated[int | None, option("N", "Simulations for MCTS; nodes in a puzzle.")] = None,
) -> None:
    """Step through a search in a window, node by node."""
    import bots
    from arena.window.app import App
    from bots.tracing import Unit, unit_of
    from games.puzzle import Puzzle

    start, specs = set_up(game, position, moves), bot or []
    if isinstance(start.game, Puzzle) and position is None and not moves:
        start = start.game.shuffle(0, SHUFFLE_MOVES)
    if outcome := start.outcome():
        raise InputError(f"there is nothing to search: the game is over ({outcome.reason})")
    if len(specs) > 2:
        raise InputError("the lab shows one search or two: give --bot at most twice")
    for spec in specs:
        unit_of(bots.load(spec), start.game)
    bots.Limits(nodes=nodes, depth=depth)  # This checks them.
    given: dict[Unit, int | None] = {"depth": depth, "simulations": nodes, "nodes": nodes}
    app = App()
    app.open_lab(start, specs=specs, amounts={unit: n for unit, n in given.items() if n})
    app.require_load()
    app.run()
