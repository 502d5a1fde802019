"""Each student's scores, with what a teacher should know beside them."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from arena.bench.heuristics import HeuristicCheck
from arena.grading.heuristics import judge_heuristics, stored_check
from arena.grading.losses import review_losses
from arena.grading.similarity import Likeness, ask_for_choices, likenesses
from arena.ratings.match import difference, score_of
from arena.submissions.intake import is_test
from arena.submissions.reading import Submission
from arena.tournament.event import Event
from arena.tournament.field import printable_name
from arena.tournament.store import BUILT_IN
from arena.workers import WorkerPool
from games.errors import InputError

GRADES_FILE, PAGES_FOLDER = "grades.csv", "entrants"
LONGEST_FILE_NAME = 60
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)

Attempts = dict[str, dict[str, tuple[int, int | None]]]
"""For each version of a bot, the length and the nodes of each puzzle that it solved."""

log = logging.getLogger(__name__)


class Share(NamedTuple):
    """A score from 0 to 1, with its 95% interval. What there were no games for is None."""

    score: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Grade:
    """One student's row. `place` is their place in the field, unless they could not be entered."""

    name: str
    place: int | None
    submission: Submission
    overall: Share
    against: dict[str, Share]
    games: int = 0
    forfeits: int = 0
    problem: str = ""
    built_in: list[str] = field(default_factory=list)
    alike: list[Likeness] = field(default_factory=list)
    solved: int = 0
    length: float | None = None
    nodes: float | None = None
    """The means over the puzzles that it solved."""
    heuristic: HeuristicCheck | None = None
    page: str = ""

    def json(self, is_puzzle: bool) -> dict[str, Any]:
        """Return its item of `--json`."""
        check = self.heuristic
        puzzle = {"solved": self.solved, "length": self.length, "nodes": self.nodes}
        return {
            "name": self.name,
            "id": self.submission.id or None,
            **self.overall._asdict(),
            "against": {name: each._asdict() for name, each in self.against.items()},
            "games": self.games,
            "forfeits": self.forfeits,
            **(puzzle | {"heuristic": check and asdict(check)} if is_puzzle else {}),
            "entered": self.place is not None,
            "late": self.submission.is_late,
            "problem": self.problem or None,
            "built_in": self.built_in,
            "same_moves_as": [each.name for each in self.alike],
        }


def graded_places(event: Event) -> list[int]:
    """List who is graded: all who meet baselines, or else the users' files of a tournament."""
    if event.options.format == "match":
        return []
    if baselines := len(event.options.against):
        return [*range(baselines, len(event.entrants))]
    return [place for place, each in enumerate(event.entrants) if each.folder]


def examine(event: Event, open_pool: Callable[[], WorkerPool]) -> None:
    """Once the games are over, find out and store what they do not show."""
    places = graded_places(event)
    if len(compared := _compared(event, places)) > 1:
        ask_for_choices(event, compared, open_pool)
    judge_heuristics(event, places)
    if event.is_kept:
        try:
            review_losses(event, places)
        except InputError as error:  # The grades do not depend on it.
            log.warning(f"The losses cannot be reviewed: {error}")


def grade(event: Event) -> list[Grade]:
    """Grade everyone from what is stored, best first."""
    if not (places := graded_places(event)):
        return []
    alike, attempts = likenesses(event, _compared(event, places)), _attempts(event)
    grades = [replace(_grade(event, place, attempts), alike=alike[place]) for place in places]
    baselines = [each.name for each in event.entrants[: len(event.options.against)]]
    grades += [
        Grade(
            each.name, None, each, Share(0.0), dict.fromkeys(baselines, Share(0.0)),
            problem=printable_name(each.problem or ""),
        )
        for each in event.rejected
        if not is_test(each)
    ]  # fmt: skip
    grades = _with_pages(sorted(grades, key=lambda each: (each.name.casefold(), each.name)))
    return sorted(grades, key=lambda each: (-(each.overall.score or 0), each.place is None))


def _compared(event: Event, places: Sequence[int]) -> list[int]:
    """Baselines take part, which shows who has handed the starter file back."""
    files = [place for place in places if event.entrants[place].folder]
    return [*range(len(event.options.against)), *files] if files else []


def _grade(event: Event, place: int, attempts: Attempts) -> Grade:
    entrant, total = event.entrants[place], event.tally.totals[place]
    overall, against = (_puzzle_shares if event.game.is_puzzle else _game_shares)(
        event, place, attempts
    )
    solved = attempts[entrant.version].values()
    kind = next(iter(total.forfeits), None)
    return Grade(
        entrant.name,
        place,
        event.submissions[place] or Submission(entrant.name),
        overall,
        against,
        total.games,
        total.forfeits.total(),
        printable_name(f"{kind}: {total.forfeit_reason}") if kind else "",
        event.store.finding(BUILT_IN, entrant.version) or [],
        solved=len(solved),
        length=_mean(length for length, _ in solved),
        nodes=_mean(nodes for _, nodes in solved if nodes),
        heuristic=stored_check(event, entrant),
    )


def _game_shares(event: Event, place: int, _: Attempts) -> tuple[Share, dict[str, Share]]:
    met = [event.tally.between(place, other) for other in range(len(event.entrants))]
    baselines = zip(event.entrants[: len(event.options.against)], met, strict=False)
    total = event.tally.totals[place]
    pooled = map(sum, zip(*(each.evidence() for each in met), strict=True))
    return _share(total.points, total.games, tuple(pooled)), {
        bot.name: _share(each.points, each.games, tuple(each.evidence())) for bot, each in baselines
    }


def _puzzle_shares(event: Event, place: int, attempts: Attempts) -> tuple[Share, dict[str, Share]]:
    """Each puzzle is a game against the baseline: the shorter solution wins, then fewer nodes."""
    entrant, tried = event.entrants[place], event.tally.totals[place].games
    ours, tallies = attempts[entrant.version], {}
    for baseline in event.entrants[: len(event.options.against)]:
        counts = tallies[baseline.name] = [tried - len(ours), 0, 0]
        for puzzle, (length, nodes) in ours.items():
            their_length, their_nodes = attempts[baseline.version].get(puzzle, (length + 1, None))
            # A whole bot could claim any number of nodes.
            has_nodes = entrant.is_inside and nodes and their_nodes
            lead = their_length - length or (has_nodes and (their_nodes or 0) - (nodes or 0)) or 0
            counts[1 + (lead > 0) - (lead < 0)] += 1
    # The same puzzles meet every baseline, so more baselines are no more evidence.
    pooled = [*map(fmean, zip(*tallies.values(), strict=True))] or [tried - len(ours), 0, len(ours)]

    def share(counts: Sequence[float]) -> Share:
        return _share(counts[2] + counts[1] / 2, tried, tuple(counts))

    return share(pooled), {name: share(counts) for name, counts in tallies.items()}


@cache
def _share(points: float, games: int, evidence: tuple[float, ...]) -> Share:
    if not (games and any(evidence)):
        return Share(points / games if games else None)
    lead = difference(evidence)
    low, high = (
        end if elo is None else score_of(elo) for elo, end in ((lead.low, 0.0), (lead.high, 1.0))
    )
    score = points / games
    return Share(score, min(low, score), max(high, score))


def _attempts(event: Event) -> Attempts:
    found: Attempts = defaultdict(dict)
    for row in event.store.results() if event.game.is_puzzle else ():
        if row["winner"] is not None:
            found[row["first"]][row["round"]] = row["plies"], row["nodes"]
    return found


def _mean(numbers: Iterable[int]) -> float | None:
    return fmean(listed) if (listed := [*numbers]) else None


def _with_pages(grades: Sequence[Grade]) -> list[Grade]:
    """Give each a file name that no system takes for another's."""
    taken, named = set(), []
    for each in grades:
        stem = re.sub(r"[^\w-]+", "_", each.name).strip("_-")[:LONGEST_FILE_NAME] or "entrant"
        while stem.casefold() in taken or RESERVED_ON_WINDOWS.fullmatch(stem):
            stem += "_"
        taken.add(stem.casefold())
        named.append(replace(each, page=f"{PAGES_FOLDER}/{stem}.html"))
    return named
