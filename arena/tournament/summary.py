"""What an event's games show: standings, ratings and a plain verdict."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from arena.clock import TimeControl
from arena.grading.grades import Grade
from arena.grading.tables import flag_notes, grading_verdict
from arena.ratings.field import Ratings
from arena.ratings.match import Difference, difference
from arena.tournament.event import Event
from arena.wording.numbers import counted, signed, some_of
from games.game import Game

SURE = 0.975
"""The likelihood of superiority at which a 95% interval leaves out zero."""
FEWEST_PAIRS_FOR_LIKELIHOOD = 10
MOST_NAMED = 4


@dataclass(frozen=True)
class Standing:
    """One bot's row. What does not exist, such as a side of an interval, is None."""

    place: int
    """Its place in the field."""
    name: str
    games: int
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    crashes: int
    timeouts: int
    illegal_moves: int
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    los: float | None = None
    """The likelihood that it is stronger than the next in the standings."""
    length: float | None = None
    seconds: float | None = None
    """The mean moves and time of the puzzles that it solved."""
    thinking: float | None = field(default=None, compare=False)
    """The mean seconds that it used in a game. All else repeats exactly with a seed."""


@dataclass(frozen=True)
class Summary:
    """The results. `lead` is the first bot's, in a match."""

    title: str
    subtitle: str
    folder: Path | None
    games: int
    is_finished: bool
    is_puzzle: bool
    standings: list[Standing]
    lead: Difference | None
    verdict: str
    notes: list[str]
    facts: dict[str, Any]
    """Further values for the JSON."""
    game: Game
    grades: Sequence[Grade] = ()
    tracebacks: dict[str, str] = field(default_factory=dict)
    """For each bot that forfeited, the end of its log in one such game."""
    records: str = ""
    """The games in their own format, if there is no folder to hold them."""

    def json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        rows = [asdict(standing) for standing in self.standings]
        for row in rows:
            del row["place"], row["thinking"]
            length, seconds = row.pop("length"), row.pop("seconds")
            if self.is_puzzle:
                row |= {"solved": row["wins"], "length": length, "seconds": seconds}
        return {
            "games": self.games,
            **self.facts,
            "standings": rows,
            **(
                {"grades": [each.json(self.is_puzzle) for each in self.grades]}
                if self.grades
                else {}
            ),
            "verdict": self.verdict,
            "finished": self.is_finished,
            "folder": self.folder and str(self.folder.absolute()),
        }


def summarize(event: Event, *, intervals: bool = True, grades: Sequence[Grade] = ()) -> Summary:
    """Sum up the games counted so far. The intervals of a large field can take a while."""
    options, tally = event.options, event.tally
    rows = [_standing(event, bot) for bot in range(len(event.entrants))]
    facts: dict[str, Any] = {}
    lead = None
    if not tally.games:
        verdict = "No games have finished."
    elif event.game.is_puzzle:
        rows.sort(key=lambda row: event.schedule.merit(row.place), reverse=True)
        verdict = _puzzle_verdict(rows)
    elif not any(pairing.samples for pairing in tally.pairings.values()):
        verdict = "No bot could be loaded."
    elif options.format == "match":
        lead = difference(tally.between(0, 1).evidence())
        rows, verdict = _match_rows(rows, lead), _match_verdict(rows, lead)
    else:
        # The matrices are small, and more threads would only spin on the games' cores.
        with threadpool_limits(1):
            rows, verdict = _rate(event, rows, intervals)
    if options.format == "match":
        facts = _match_facts(event, lead)
    if options.against and grades and event.is_finished:
        verdict = grading_verdict(grades)
    if event.test is not None:
        verdict = _test_verdict(event, lead, verdict)
    facts |= {
        "forfeits": sum(row.forfeits for row in rows),
        "duplicates": tally.duplicates,
        "seconds": {row.name: row.thinking for row in rows},
        "replayed": event.replayed,
        "played": event.played,
        "resumed": event.resumed,
        "seed": event.store.seed,
    }
    names = " vs ".join(each.name for each in event.entrants[:2])
    title = names if options.format == "match" else event.schedule.title
    subtitle = f"{event.game.title} · {limits_text(event)} · seed {event.store.seed}"
    return Summary(
        title, subtitle, event.store.folder, tally.games, event.is_finished, event.game.is_puzzle,
        rows, lead, verdict, notes_on(event) + flag_notes(grades), facts, event.game, grades,
    )  # fmt: skip


def limits_text(event: Event) -> str:
    """Say how long the bots may think."""
    control = event.options.control()
    text = f"the bots' own limits, or {control}" if control == TimeControl() else str(control)
    return text.replace("a move", "a puzzle") if event.game.is_puzzle else text


def _standing(event: Event, bot: int) -> Standing:
    total = event.tally.totals[bot]
    row = Standing(
        bot, event.entrants[bot].name, total.games, event.schedule.points(bot),
        total.wins, total.draws, total.losses, total.forfeits.total(),
        total.forfeits["crash"], total.forfeits["timeout"], total.forfeits["illegal move"],
        thinking=total.thinking / total.timed_games if total.timed_games else None,
    )  # fmt: skip
    if event.game.is_puzzle and total.wins:
        return replace(row, length=total.length / total.wins, seconds=total.seconds / total.wins)
    return row


def _match_rows(rows: list[Standing], lead: Difference) -> list[Standing]:
    first = replace(rows[0], elo=lead.elo, elo_low=lead.low, elo_high=lead.high)
    return sorted([first, replace(rows[1], elo=0.0)], key=lambda row: -row.points)


def _match_verdict(rows: list[Standing], lead: Difference) -> str:
    first, second = (row.name for row in rows)
    if lead.stronger is None:
        return f"These games cannot tell whether {first} or {second} is stronger."
    near, far = (lead.low, lead.high) if lead.stronger == 0 else (lead.high, lead.low)
    least = f"{abs(near or 0):.0f}"
    margin = f"at least {least}" if far is None else f"{least} to {abs(far):.0f}"
    stronger, weaker = (first, second) if lead.stronger == 0 else (second, first)
    return f"{stronger} is stronger than {weaker}, by {margin} Elo at 95% confidence."


def _match_facts(event: Event, lead: Difference | None) -> dict[str, Any]:
    pairing, test = event.tally.between(0, 1), event.test
    shows_likelihood = sum(pairing.evidence()) >= FEWEST_PAIRS_FOR_LIKELIHOOD
    return {
        "bots": [each.name for each in event.entrants],
        "wins": pairing.wins,
        "draws": pairing.draws,
        "losses": pairing.losses,
        "score": pairing.points / pairing.games if pairing.games else None,
        "elo": lead and lead.elo,
        "elo_model": "logistic",
        "elo_low": lead and lead.low,
        "elo_high": lead and lead.high,
        "elo_error": lead and lead.error,
        "normalized_elo": lead and lead.normalized,
        "normalized_elo_error": lead and lead.normalized_error,
        "los": lead.superiority if lead and shows_likelihood else None,
        "pairs": [int(count) if count.is_integer() else count for count in pairing.pairs],
        "sprt": test
        and {
            **asdict(test),
            "llr": event.ratio,
            "bounds": test.bounds,
            "accepted": test.accepted(event.ratio),
        },
    }


def _test_verdict(event: Event, lead: Difference | None, otherwise: str) -> str:
    """The test only rules out the hypothesis that it rejects: the lead may be far from both."""
    test = event.test
    assert test is not None
    accepted = test.accepted(event.ratio)
    if accepted is None or lead is None:
        return f"The SPRT is undecided{': the games only repeat' * event.is_decided}. {otherwise}"
    first, second = (each.name for each in event.entrants)
    bound = f"above {test.elo0:g}" if accepted == "H1" else f"below {test.elo1:g}"
    return (
        f"The SPRT accepts {accepted}: the lead of {first} over {second} is {bound} "
        f"{test.model} Elo. The games put it at {signed(lead.elo)}."
    )


def _rate(event: Event, rows: list[Standing], intervals: bool) -> tuple[list[Standing], str]:
    schedule, anchor = event.schedule, event.options.anchor
    pairings = event.tally.pairings
    ratings = Ratings(
        len(rows),
        {
            bots: pairing.evidence()
            for bots, pairing in pairings.items()
            if bots[0] < bots[1] and pairing.samples
        },
        next((row.place for row in rows if row.name == anchor), None),
    )

    def merit(row: Standing) -> tuple[float, ...]:
        first = () if schedule.ranks_by_rating else schedule.merit(row.place)
        return *first, bool(row.games), round(ratings.elo[row.place], 3)

    rated = [replace(row, elo=ratings.elo[row.place]) if row.games else row for row in rows]
    rated.sort(key=merit, reverse=True)
    if not intervals:
        return rated, ""
    for rank, row in enumerate(rated):
        if row.games:
            low, high = ratings.interval(row.place)
            below = [each.place for each in rated[rank + 1 : rank + 2] if each.games]
            los = ratings.superiority(row.place, below[0]) if below else None
            rated[rank] = replace(row, elo_low=low, elo_high=high, los=los)
    return rated, _field_verdict(event, rated, ratings)


def _field_verdict(event: Event, rows: list[Standing], ratings: Ratings) -> str:
    top = rows[0]
    rivals = [row.name for row in rows[1:] if ratings.superiority(top.place, row.place) < SURE]
    leads = event.schedule.victory(top.place, rows[1].place) if event.is_finished else "leads"
    if not rivals:
        return f"{top.name} {leads}, and is stronger than each of the others at 95% confidence."
    listed = some_of(rivals, MOST_NAMED, "or")
    return f"{top.name} {leads}. These games cannot tell whether it is stronger than {listed}."


def _puzzle_verdict(rows: list[Standing]) -> str:
    top, *others = rows
    if not top.wins:
        return "No bot solved a puzzle within its limits."
    solved = f"{top.name} solved {top.wins:,} of {top.games:,}"
    if not others:
        return f"{solved}."
    second = others[0]
    if second.wins < top.wins:
        return f"{solved}, the most of any bot."
    if second.length != top.length:
        return f"{solved}, as did {second.name}, but its solutions are shorter."
    return f"{solved}. So did {second.name}, with solutions as short, but it took longer."


def notes_on(event: Event) -> list[str]:
    """Say what a reader of the results should know, such as who forfeited."""
    tally, notes = event.tally, []
    if not event.is_finished:
        notes.append(f"The event is unfinished{': run the same command to go on' * event.is_kept}.")
    if tally.duplicates:
        notes.append(
            f"Duplicates: {tally.duplicates:,} of {counted(tally.games, 'game')} repeated another "
            "move for move. They count for points, and add no confidence."
        )
    if event.replayed:
        notes.append(
            f"The machine stood still or was too busy, so {counted(event.replayed, 'game')} "
            "had to be played again."
        )
    if tally.disturbed:
        notes.append(
            f"The machine stayed busy during {counted(tally.disturbed, 'game')}. No bot was "
            "charged for the time in which it could not run, but it thought less than it should."
        )
    failing = [pair for pair in zip(event.entrants, tally.totals, strict=True) if pair[1].forfeits]
    if len(failing) > MOST_NAMED:
        forfeits = counted(sum(total.forfeits.total() for total in tally.totals), "game")
        why = " The report says why." * event.is_kept
        return [*notes, f"{len(failing)} bots forfeited {forfeits}.{why}"]
    for entrant, total in failing:
        forfeits = counted(total.forfeits.total(), "game")
        reason = "".join(filter(str.isprintable, total.forfeit_reason)).removesuffix(".")
        notes.append(
            f"{entrant.name} forfeited {forfeits} ({next(iter(total.forfeits))}: {reason})."
        )
    return notes
