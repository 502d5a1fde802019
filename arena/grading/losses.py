"""Finds the move that lost each of an entrant's lost games."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import Any

from arena.review import QUICK, Coach, Review
from arena.tournament.event import Event
from arena.tournament.store import REVIEW
from arena.workers import ThreadPool
from games.plumbing.activity import announce
from games.plumbing.system import usable_cores
from games.record import Record

MOST_REVIEWED = 30
"""For each entrant. Its opponents take turns to fill the number."""
MOST_PLIES = 300


def review_losses(event: Event, bots: Sequence[int]) -> None:
    """Store a review of these bots' losses on the board, for those that have none yet."""
    store, versions = event.store, {event.entrants[bot].version for bot in bots}
    met: Counter[tuple[str, str]] = Counter()
    lost: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for number, row in enumerate(store.results()):
        if row["second"] and row["winner"] is not None and row["forfeiter"] is None:
            players = row["first"], row["second"]
            loser, winner = players if row["winner"] else players[::-1]
            met[loser, winner] += 1
            if loser in versions and met[loser, winner] <= MOST_REVIEWED:
                lost[loser].append((met[loser, winner], number, row["key"]))
    chosen = (key for games in lost.values() for *_, key in sorted(games)[:MOST_REVIEWED])
    if not (keys := [key for key in chosen if store.finding(REVIEW, key) is None]):
        return
    stop, cores = threading.Event(), usable_cores()

    def job(key: str) -> Callable[[], tuple[str, Any]]:
        row = store.game(key)
        opening = event.book[int(row["round"].partition(".")[0]) - 1]
        return lambda: (key, _reviewed(coach, row, len(opening.moves), stop))

    with ExitStack() as stack:
        activity = stack.enter_context(announce("Finding the move that lost each game"))
        coach = stack.enter_context(Coach(event.game, effort=QUICK))
        threads = stack.enter_context(closing(ThreadPool(min(event.options.jobs or cores, cores))))
        stack.callback(stop.set)
        for done, (key, found) in enumerate(threads.run_all(map(job, keys)), 1):
            store.add_finding(REVIEW, key, found)
            activity.update(done / len(keys), f"{done:,} of {len(keys):,}")


def _reviewed(coach: Coach, row: Any, opening_plies: int, stop: threading.Event) -> dict[str, Any]:
    """Judge only what the loser chose: the opening was given to it."""
    record = Record.of(coach.game.parse(row["start"]).play_all(row["moves"].split()[:MOST_PLIES]))
    loser, review = 1 - row["winner"], Review(record)
    for index in range(opening_plies, len(record.moves)):
        if record.positions[index].player == loser:
            review.add(index, coach.judge(record.positions[index], record.moves[index], stop=stop))
    values = {ply: round(100 * value) for ply, value in review.values.items()}
    found: dict[str, Any] = {"values": [*map(values.get, range(len(record.positions)))]}
    if (losing := review.losing_move(loser)) is not None:
        judgement = review.judgements[losing]
        found |= {"ply": losing + 1, "best": judgement.best, "why": judgement.explanation}
    return found
