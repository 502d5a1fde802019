"""Writes `grades.csv`, and for each entrant a page that holds nothing private to another."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.bench.heuristics import heuristic_verdict
from arena.grading import tables
from arena.grading.grades import GRADES_FILE, Grade
from arena.pages.page import write_page
from arena.pages.spreadsheet import write_csv
from arena.pages.viewer import Viewer
from arena.tournament.event import Event, log_file
from arena.tournament.job import forfeits_of
from arena.tournament.replays import replay_of
from arena.tournament.store import REVIEW
from arena.tournament.summary import Summary
from arena.wording.numbers import counted
from games.plumbing.activity import announce

MOST_GAMES, MOST_LOSSES_LISTED = 200, 100
NO_LOSING_MOVE = "A quick search finds no one move that lost it."
LONGEST_LOG = 50_000

log = logging.getLogger(__name__)


def write_grades(event: Event, summary: Summary) -> None:
    """Write the files afresh, and remove those that an earlier run wrote for someone else."""
    store, grades = event.store, summary.grades
    earlier = store.facts().get("written", [])
    files = [GRADES_FILE, *(each.page for each in grades)] if grades else []
    for name in files:
        if name not in earlier and (path := store.folder / name).exists():
            _move_aside(path)
    for name in {*earlier} - {*files}:
        if (path := store.folder / name).resolve().is_relative_to(store.folder.resolve()):
            path.unlink(missing_ok=True)
    if files or earlier:
        store.describe({"written": files})
    if grades:
        write_csv(store.folder / GRADES_FILE, *tables.spreadsheet(grades, summary.is_puzzle))
        keys = _games_by_version(event)
        with announce("Writing the entrants' pages"):
            for each in grades:
                version = None if each.place is None else event.entrants[each.place].version
                _write_page(event, summary, each, keys[version])


def _move_aside(path: Path) -> None:
    kept = path
    while kept.exists():
        kept = kept.with_stem(f"{kept.stem}-kept")
    path.rename(kept)
    log.warning(f"{path} was not written by Plyground, and is now {kept.name}.")


def _games_by_version(event: Event) -> dict[str | None, list[tuple[str, bool]]]:
    """List each bot's games, with whether it lost each."""
    found: dict[str | None, list[tuple[str, bool]]] = defaultdict(list)
    for row in event.store.results():
        players = [*filter(None, (row["first"], row["second"]))]
        is_drawn = row["winner"] is None and row["forfeiter"] is None and len(players) == 2
        for player, version in enumerate(players):
            found[version].append((row["key"], row["winner"] != player and not is_drawn))
    return found


def _write_page(
    event: Event, summary: Summary, grade: Grade, games: Sequence[tuple[str, bool]]
) -> None:
    store, place = event.store, grade.place
    lost = [key for key, is_lost in games if is_lost]
    reviews = {key: review for key in lost if (review := store.finding(REVIEW, key))}
    listed = [*dict.fromkeys([*reviews, *lost])][:MOST_LOSSES_LISTED]
    shown = [*dict.fromkeys([*listed, *(key for key, _ in games)])][:MOST_GAMES]
    rows = sorted(map(store.game, shown), key=lambda row: row["number"])
    path = store.folder / grade.page
    path.parent.mkdir(exist_ok=True)
    write_page(
        path,
        Path(__file__).with_name("entrant.html"),
        grade=grade,
        summary=summary,
        total=None if place is None else event.tally.totals[place],
        opponents=_opponents(event, place),
        heuristic=heuristic_verdict(grade.name, grade.heuristic) if grade.heuristic else [],
        losses=[_loss(event, grade, r, reviews.get(r["key"])) for r in rows if r["key"] in listed],
        unlisted=len(lost) - len(listed),
        viewer=Viewer(event.game, (replay_of(event, r, grade.name) for r in rows), grade.name),
        log="" if place is None else _log(log_file(store.folder, event.entrants[place])),
        counted=counted,
        share_text=tables.share_text,
    )


def _opponents(event: Event, place: int | None) -> list[tuple[str, Any]]:
    others = () if place is None else enumerate(event.entrants)
    met = ((each.name, event.tally.between(place or 0, other)) for other, each in others)
    return [(name, pairing) for name, pairing in met if pairing.games]


def _loss(event: Event, grade: Grade, row: Any, review: dict[str, Any] | None) -> dict[str, Any]:
    player = int(row["first_name"] != grade.name)
    forfeits = forfeits_of(row["forfeiter"], row["forfeit"], row["forfeit_reason"])
    ply, why = row["plies"], "It was not solved within the limits." * event.game.is_puzzle
    if own := [f"Forfeited ({kind}): {reason}" for who, kind, reason in forfeits if who == player]:
        why = own[0]
    elif review:
        ply = review.get("ply", ply)
        why = f"Ply {ply}: {review['why']}" if "why" in review else NO_LOSING_MOVE
    opponent = row["first_name" if player else "second_name"]
    side = event.game.sides[player]
    title = f"as {side} against {opponent}" if opponent else f"puzzle {row['round']}"
    return {"number": row["number"], "title": title, "ply": ply, "why": why}


def _log(file: Path) -> str:
    text = file.read_text("utf-8", "replace") if file.exists() else ""
    return text if len(text) <= LONGEST_LOG else f"{text[:LONGEST_LOG]}\n[The rest is left out.]"
