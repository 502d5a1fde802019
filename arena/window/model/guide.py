"""Sets up the pictures that go with a game's rules."""

import inspect
from dataclasses import dataclass

import games
from arena.window.model.cells import Cell, Route
from arena.window.model.counting import Count
from arena.window.model.precompiler import precompiler
from games.game import Game
from games.guide import Page
from games.position import Position


@dataclass(frozen=True)
class Picture:
    position: Position
    caption: str = ""
    move: Route = ()
    is_forbidden: bool = False
    selected: Route = ()
    targets: tuple[Cell, ...] = ()
    count: Count | None = None


Illustrated = tuple[Page, list[Picture]]


def illustrated_rules(spec: str) -> list[Illustrated]:
    """Return a game's pages with their pictures. It may compile, so a worker calls it."""
    game = games.load(spec)
    return [(page, _pictures(page, game)) for page in game.guide or [_plain_page(game)]]


def _plain_page(game: Game) -> Page:
    """Make do with the docstring of a game that has no guide, and with one of its first moves."""
    precompiler.prepare_rules(game)
    about = (inspect.cleandoc(type(game).__doc__ or "").partition("\n\n")[0]).replace("\n", " ")
    moves = game.start().legal_moves()
    text = f"{about} This game comes with no fuller rules.".strip()
    return Page("How to play", text, shows=moves[len(moves) // 2] if moves else "")


def _pictures(page: Page, game: Game) -> list[Picture]:
    game = games.named(page.game) if page.game else game
    precompiler.prepare_rules(game)
    start = game.parse(page.position) if page.position else game.start()
    position = start.play_all(page.moves.split())
    if page.shows:
        name, after = game.display_move(position, page.shows), position.play(page.shows)
        mover = "Slide" if game.is_puzzle else f"{game.sides[position.player]} plays"
        outcome = after.outcome()
        return [
            Picture(position, f"{mover} {name}", game.clicks(position, page.shows)),
            Picture(after, f"After {name}" + (f": {outcome.reason}" if outcome else "")),
        ]
    if page.forbids:
        reason = game.why_refused(position, page.forbids)
        return [Picture(position, f"Not allowed: {reason}", page.forbids, is_forbidden=True)]
    if cell := page.reach_of:
        routes = [game.clicks(position, move) for move in position.legal_moves()]
        targets = tuple(route[-1] for route in routes if route[:1] == (cell,))
        return [Picture(position, "Where it can go", selected=(cell,), targets=targets)]
    return [Picture(position, count=Count(position, ()) if page.is_counted else None)]
