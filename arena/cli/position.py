"""The commands that study one position."""

import math
from typing import Annotated

import typer

from arena.cli.options import GameArgument, Json, MovesText, PositionText, set_up
from arena.cli.output import print_json


def perft(
    game: GameArgument,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="Moves in each sequence.")],
    position: PositionText = None,
    moves: MovesText = "",
    as_json: Json = False,
) -> None:
    """Count the move sequences of a given length."""
    from engines.search import Limits, Search
    from games.perft import Perft

    counter = Perft(set_up(game, position, moves), depth)
    search = Search(Limits(seconds=math.inf))
    nodes = search.run(lambda: counter.count(search.stop_flag))
    seconds = search.elapsed
    if as_json:
        print_json({"nodes": nodes, "seconds": seconds})
    else:
        print(f"{nodes:,} sequences in {seconds:.3f} s ({nodes / seconds / 1e6:,.1f} million/s)")
