"""`arena games` and `arena bots`."""

import inspect
from typing import Annotated

import typer

from arena.cli.options import Json
from arena.cli.output import console, print_json, table

SHARED_OPTIONS = ("name", "seconds", "nodes", "depth", "tc")


def list_games(as_json: Json = False) -> None:
    """List the games."""
    import games

    loaded = [(name, games.load(name)) for name in games.names()]
    if as_json:
        print_json(
            [
                {"name": name, "title": game.title, "players": len(game.sides)}
                for name, game in loaded
            ]
        )
    else:
        rows = ((name, game.title, len(game.sides)) for name, game in loaded)
        console().print(table(("Name", "Game", "Players"), rows, left=2))


def list_bots(
    game: Annotated[str | None, typer.Argument(help="Only those that suit this game.")] = None,
    as_json: Json = False,
) -> None:
    """List the bots and their options."""
    import games
    from bots.spec import registry

    chosen = None if game is None else games.load(game)
    listed = []
    for name in registry.names():
        kind = registry.find(name)
        if chosen is None or kind.is_ready_for(chosen):
            options = [
                each
                for each in inspect.signature(kind).parameters
                if each not in (*SHARED_OPTIONS, "keywords")
            ]
            summary = (inspect.getdoc(kind) or "").partition("\n")[0]
            listed.append({"name": name, "description": summary, "options": options})
    if as_json:
        print_json(listed)
    else:
        rows = ((bot["name"], bot["description"], " ".join(bot["options"])) for bot in listed)
        console().print(table(("Name", "What it does", "Options"), rows, left=3))
        console().print(f"\nEvery bot also takes {', '.join(SHARED_OPTIONS)}: alphabeta(depth=4).")
