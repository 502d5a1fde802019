"""The commands that study one position."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import (
    Depth,
    GameArgument,
    Json,
    MovesText,
    Movetime,
    Nodes,
    PositionText,
    Seed,
    TimeControl,
    argument,
    option,
    set_up,
)
from arena.cli.output import console, print_json, table

SOLVING_SECONDS = 60

BotOption = Annotated[
    str | None, typer.Option("--bot", metavar="BOT", help="Who does the thinking.")
]
TreeOption = Annotated[Path | None, option("FILE.svg", "Draw a small search tree into this file.")]


def analyse(
    game: GameArgument,
    position: PositionText = None,
    moves: MovesText = "",
    bot: BotOption = None,
    movetime: Movetime = None,
    tc: TimeControl = None,
    nodes: Nodes = None,
    depth: Depth = None,
    seed: Seed = None,
    tree: TreeOption = None,
    as_json: Json = False,
) -> None:
    """Show a bot's move, value and best line."""
    import bots
    from arena import clock
    from arena.wording import choices

    start = set_up(game, position, moves)
    control = clock.TimeControl.parse(movetime, tc, nodes, depth)
    limits = control.limits(control.starting_seconds)
    if tree is None:
        with bots.load(bot or "best", seed) as player:
            choice = player.choose(start, limits)
    else:
        from arena.trees import draw_search

        choice = draw_search(start, bot, limits, tree, seed)
    if as_json:
        print_json(asdict(choice) | {"position": str(start.origin)})
        return
    rows = (
        (
            each.move,
            each.visits,
            choices.verdict(start, each),
            choices.line_text(start, each.line),
        )
        for each in choice.candidates[:10]
    )
    print(start.diagram(), end="\n\n")
    print(f"Move   {choices.line_text(start, [choice.move])}")
    if verdict := choices.verdict(start, choice):
        mover = "" if start.game.is_puzzle else f"{start.game.sides[start.player]}: "
        print(f"Value  {mover}{verdict}")
    print(f"Line   {choices.line_text(start, choice.line)}")
    print(f"Work   {choices.effort(choice)}")
    if choice.explanation:
        print(f"Why    {choice.explanation}")
    if len(choice.candidates) > 1:
        console().print("", table(("Move", "Visits", "Value", "Line"), rows, left=4))


def solve(
    game: GameArgument,
    position: PositionText = None,
    moves: MovesText = "",
    bot: BotOption = None,
    movetime: Annotated[
        float | None, option("SECONDS", f"Give up after this.  [default: {SOLVING_SECONDS}]")
    ] = None,
    nodes: Nodes = None,
    depth: Depth = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Prove a position's value, or solve a puzzle."""
    import bots
    from arena.wording import choices, proof

    start = set_up(game, position, moves)
    limits = bots.Limits(movetime, nodes, depth)
    with bots.load(bot or proof.prover_for(start.game), seed) as player:
        player.check(start.game)
        if start.outcome():
            choice, found = bots.Choice(""), proof.of_finished(start)
        else:
            choice = player.choose(
                start, limits if limits.are_set else bots.Limits(SOLVING_SECONDS)
            )
            found = proof.of_choice(start, choice)
    if as_json:
        work = {name: getattr(choice, name) for name in ("mate", "nodes", "seconds")}
        print_json(asdict(found) | work | {"position": str(start.origin)})
        return
    print(found.summary)
    if found.moves:
        print(f"Line   {choices.line_text(start, found.moves)}")
    print(f"Work   {choices.effort(choice)}")


def perft(
    game: GameArgument,
    depth: Annotated[int, argument("DEPTH", "Moves in each sequence.")],
    position: PositionText = None,
    moves: MovesText = "",
    as_json: Json = False,
) -> None:
    """Count the move sequences of a given length."""
    from engines.search import Limits, Search
    from games.perft import Perft

    start = set_up(game, position, moves)
    counter = Perft(start, depth)
    search = Search(Limits(seconds=math.inf))
    nodes = search.run(lambda: counter.count(search.stop_flag))
    seconds = search.elapsed
    if as_json:
        print_json({"nodes": nodes, "seconds": seconds, "position": str(start.origin)})
    else:
        print(f"{nodes:,} sequences in {seconds:.3f} s ({nodes / seconds / 1e6:,.1f} million/s)")
