"""Judges each entrant's heuristic against true distances."""

from collections.abc import Sequence
from dataclasses import asdict

from arena.bench.heuristics import HeuristicCheck, Inconsistency, Overestimate, check_heuristic
from arena.tournament.event import Event
from arena.tournament.field import Entrant
from arena.tournament.store import HEURISTIC
from bots.inside import InsideBot
from games.game import Game
from games.puzzle import Puzzle


def judge_heuristic(entrant: Entrant, game: Game) -> HeuristicCheck | None:
    """Check an entrant's heuristic, if it is one."""
    with entrant.build() as bot:
        if isinstance(game, Puzzle) and isinstance(bot, InsideBot) and bot.users_heuristic:
            return check_heuristic(bot, game)
    return None


def judge_heuristics(event: Event, bots: Sequence[int]) -> None:
    """Store a verdict on each of these bots' heuristics that has none yet."""
    for entrant in (event.entrants[bot] for bot in bots if event.game.is_puzzle):
        is_new = event.store.finding(HEURISTIC, entrant.version) is None
        if is_new and (check := judge_heuristic(entrant, event.game)):
            event.store.add_finding(HEURISTIC, entrant.version, asdict(check))


def stored_check(event: Event, entrant: Entrant) -> HeuristicCheck | None:
    """Return what `judge_heuristics` found."""
    if (found := event.store.finding(HEURISTIC, entrant.version)) is None:
        return None
    for name, kind in (("overestimate", Overestimate), ("inconsistency", Inconsistency)):
        found[name] = found[name] and kind(**found[name])
    return HeuristicCheck(**found)
