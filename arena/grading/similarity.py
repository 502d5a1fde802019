"""Finds entrants that choose the same moves, by asking them all about the same positions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from arena.grading.positions import open_positions
from arena.tournament.event import Event
from arena.tournament.field import Entrant
from arena.tournament.job import Job, Opening
from arena.tournament.store import CHOICES
from arena.version import digest
from arena.workers import WorkerPool
from games.plumbing.activity import announce

POSITIONS = 40
FEWEST_COMPARED = 10
ALIKE = 0.9
"""The share of equal moves that earns a flag. docs/figures.md has what unrelated bots reach."""
MOST_FORFEITS = 3
"""After so many, a bot is asked no more: each may cost a wait for its time to run out."""


class Likeness(NamedTuple):
    """Another bot that made the `same` choice in so many of the positions `compared`."""

    name: str
    same: int
    compared: int


def ask_for_choices(event: Event, bots: Sequence[int], open_pool: Callable[[], WorkerPool]) -> None:
    """Store what each of these bots plays in the event's test positions, unless that is known."""
    store, totals = event.store, event.tally.totals
    working = (event.entrants[b] for b in bots if 2 * totals[b].forfeits.total() <= totals[b].games)
    new = [each for each in working if store.finding(CHOICES, each.version) is None]
    if event.game.is_puzzle or not new:
        return
    positions = open_positions(event.game, store.seed, POSITIONS)
    openings = [Opening(str(each.origin), each.history) for each in positions]
    answers: dict[str, dict[int, str | None]] = defaultdict(dict)
    asked: dict[str, tuple[Job, int]] = {}

    def jobs(entrant: Entrant) -> Iterator[Job]:
        for number, opening in enumerate(openings):
            if [*answers[entrant.version].values()].count(None) < MOST_FORFEITS:
                # With one seed for all, copies of a bot that plays by chance agree too.
                seed = int(digest(store.seed, CHOICES, number)[:15], 16)
                conditions = replace(event.conditions, max_plies=1)
                key = digest(entrant.version, number)
                job = Job(key, conditions, (entrant, entrant), opening, "", seed)
                asked[key] = job, number
                yield job

    with announce("Comparing the entrants' moves") as activity:
        for done, played in enumerate(open_pool().run_all(j for e in new for j in jobs(e)), 1):
            job, number = asked.pop(played.key)
            event.note_use(job, played)
            has_moved = played.plies > len(job.opening.moves)
            move = played.moves.rpartition(" ")[2] if has_moved else None
            answers[job.players[0].version][number] = move
            activity.fraction = done / (len(new) * len(openings))
    for entrant in new:
        moves = [*map(answers[entrant.version].get, range(len(openings)))]
        store.add_finding(CHOICES, entrant.version, moves)


def likenesses(event: Event, bots: Sequence[int]) -> dict[int, list[Likeness]]:
    """For each of these bots, list the others that choose as it does."""
    choices = _solutions(event) if event.game.is_puzzle else _moves(event)
    found: dict[int, list[Likeness]] = defaultdict(list)
    for one, other in combinations(bots, 2):
        ours, theirs = (choices[event.entrants[bot].version] for bot in (one, other))
        shared = ours.keys() & theirs.keys()
        same = sum(ours[each] == theirs[each] for each in shared)
        if len(shared) >= FEWEST_COMPARED and same >= ALIKE * len(shared):
            for bot, twin in ((one, other), (other, one)):
                found[bot].append(Likeness(event.entrants[twin].name, same, len(shared)))
    if event.game.is_puzzle:
        # Whoever has written a textbook's heuristic searches just as ours of that name does.
        ours_too = {e.name for e in event.entrants if not e.is_outside}
        for twins in found.values():
            if any(each.name in ours_too for each in twins):
                twins.clear()
    return found


def _moves(event: Event) -> dict[str, dict[object, object]]:
    stored = {e.version: event.store.finding(CHOICES, e.version) or () for e in event.entrants}
    return {
        version: {number: move for number, move in enumerate(moves) if move}
        for version, moves in stored.items()
    }


def _solutions(event: Event) -> dict[str, dict[object, object]]:
    """All try the same puzzles anyway. Many find one shortest solution, but not by equal nodes."""
    found: dict[str, dict[object, object]] = defaultdict(dict)
    for row in event.store.games():
        if row["winner"] is not None:
            found[row["first"]][row["round"]] = row["moves"], row["nodes"]
    return found
