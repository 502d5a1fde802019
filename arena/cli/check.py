"""`arena check`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from arena.cli.compete import given_options
from arena.cli.options import (
    Depth,
    Entry,
    ForbidBuiltIn,
    GameArgument,
    Inside,
    Json,
    Movetime,
    Nodes,
    TimeControl,
    Trusted,
    argument,
    option,
)
from arena.cli.output import print_json
from arena.wording.numbers import counted
from games.errors import InputError

FAULT_FOUND = 1
CHECK_SECONDS = 0.2
"""For a move, where no limit is given. It keeps a check to a few seconds."""


def check(
    context: typer.Context,
    game: GameArgument,
    submissions: Annotated[
        list[str] | None, argument("[FILE]...", "A bot's file, folder or zip, to try in the game.")
    ] = None,
    games: Annotated[int, option("N", "How many random games to test the laws in.")] = 10,
    seed: Annotated[int, option("N", "Fix the random games.")] = 0,
    inside: Inside = None,
    entry: Entry = None,
    forbid_built_in: ForbidBuiltIn = False,
    movetime: Movetime = None,
    tc: TimeControl = None,
    nodes: Nodes = None,
    depth: Depth = None,
    trusted: Trusted = False,
    as_json: Json = False,
) -> None:
    """Try a submission as a tournament will, or test that a game keeps the searches' laws."""
    given = given_options(context, "game", "submissions", "games", "seed")
    if submissions:
        is_sound = _check_submissions(
            given | {"game": game, "bots": submissions, "seed": seed}, as_json
        )
    elif given:
        raise InputError("those options are for a submission: name its file after the game")
    else:
        is_sound = _check_game(game, games, seed, as_json)
    if not is_sound:
        raise typer.Exit(FAULT_FOUND)


def _check_submissions(values: dict[str, Any], as_json: bool) -> bool:
    from arena.grading.advice import explained, trial_json
    from arena.grading.trial import try_submissions
    from arena.tournament.options import Options

    if not values.keys() & {"movetime", "tc", "nodes", "depth"}:
        values |= {"movetime": CHECK_SECONDS}
    trials = try_submissions(options := Options.of(values))
    is_sound = all(each.is_sound for each in trials)
    if as_json:
        print_json({"ok": is_sound, "submissions": [*map(trial_json, trials)]})
    else:
        print("\n\n".join("\n".join(explained(each, options)) for each in trials))
    return is_sound


def _check_game(game: str, games: int, seed: int, as_json: bool) -> bool:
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
    return not broken
