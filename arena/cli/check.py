"""`arena check`."""

from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli.options import GameArgument, Json, option
from arena.cli.output import print_json
from arena.wording.numbers import counted

LAW_BROKEN = 1


def check(
    game: GameArgument,
    games: Annotated[int, option("N", "How many random games to look through.")] = 10,
    seed: Annotated[int, option("N", "Fix the random games.")] = 0,
    as_json: Json = False,
) -> None:
    """Test that a game keeps the laws that the searches rely on."""
    from arena.conformance.runner import check_game
    from games import load

    chosen = load(game)
    verdicts = check_game(chosen, games, seed)
    broken = [each for each in verdicts if each.finding is not None]
    if as_json:
        print_json({"game": chosen.spec, "broken": len(broken), "laws": [*map(asdict, verdicts)]})
    else:
        for each in broken:
            last = f", after {each.history[-1]}" if each.history else ""
            place = f"in {each.position!r}" + (f", move {each.move}" if each.move else last)
            print(f"BROKEN {each.law} {place}: {each.finding}. The law: {each.statement}")
        if held := [each.law for each in verdicts if each.finding is None]:
            print(f"{chosen} keeps {counted(len(held), 'law')} in {counted(games, 'random game')}:")
            print(", ".join(held))
        else:
            print("The other laws can be tried once that is mended.")
    if broken:
        raise typer.Exit(LAW_BROKEN)
