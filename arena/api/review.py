"""`run_review`."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import games
from arena.api.calling import public
from arena.api.results import Fields, Part, Shown, with_attributes
from arena.review import Coach, Review, annotated, files, text
from bots import Limits
from bots.players import PlayerLike
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing.system import typed_path, usable_cores
from games.position import Position
from games.record import Record

Source = str | os.PathLike[str] | Record | Position | Iterable[Record | Position]


class ReviewResult(Shown, list[list[Fields]]):
    """For each game, a row for each move. A game that cannot be replayed has no rows."""

    def __init__(self) -> None:
        super().__init__()
        self.reviews: dict[int, Review] = {}
        """By the game's number, from 1."""

    def add(self, number: int, review: Review | None) -> None:
        self.append(with_attributes(review.as_json()) if review else [])
        if review:
            self.reviews[number] = review

    @cached_property
    def records(self) -> list[Record]:
        """The games, each with its review written into it."""
        return [*map(annotated, self.reviews.values())]

    def parts(self) -> list[Part]:
        return [part_of(number, review) for number, review in self.reviews.items()]


def part_of(number: int, review: Review) -> Part:
    """Lay out one game's review."""
    title, remarks = text.title(review, number), "\n".join(text.remarks(review))
    return Part(title, "", text.HEADINGS, text.table(review), log=f"\n{remarks}")


@public
def run_review(
    source: Source,
    *,
    bot: PlayerLike = "best",
    effort: float = 1,
    nodes: int | None = None,
    movetime: float | None = None,
    depth: int | None = None,
    jobs: int | None = None,
    number: int | None = None,
    game: str | Game | None = None,
    encoding: str | None = None,
    out: str | os.PathLike[str] | None = None,
    save: bool = False,
    report: Callable[[int, Review], None] | None = None,
) -> ReviewResult:
    """Review a file's games, or records, or the game that led to a position.

    `report` receives each game's number and review as soon as it is done.
    """
    limits = Limits(movetime, nodes, depth)
    options: dict[str, Any] = {"effort": effort, "limits": limits if limits.are_set else None}
    new_coach = partial(Coach, bot=bot, jobs=usable_cores() if jobs is None else jobs, **options)
    path = typed_path(os.fspath(source)) if isinstance(source, str | os.PathLike) else None
    destination = None if out is None else typed_path(os.fspath(out))
    if path and destination and destination.exists() and destination.samefile(path):
        save, destination = True, None
    if path:
        chosen = games.load(game) if isinstance(game, str) else game
        records = files.read_games(path, chosen, encoding, number)
    elif save or number is not None:
        raise InputError("save and number are for the games of a file")
    else:
        records = enumerate(map(_record, _several(source)), 1)
    result = ReviewResult()
    try:
        for place, review in files.review_each(_checked(records, destination), new_coach):
            result.add(place, review)
            if review and report:
                report(place, review)
            if review and path and save:
                files.save_in_place(path, place, review, encoding)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(result) from None
    finally:
        if destination and result.reviews:
            files.save_as(destination, result.reviews.values())
    return result


def _several(source: object) -> Iterable[object]:
    return source if isinstance(source, Iterable) else [source]


def _record(given: object) -> Record:
    if not isinstance(given, Record | Position):
        raise InputError(f"a review is of a file, a record or a position, not {quoted(given)}")
    return given if isinstance(given, Record) else Record.of(given)


def _checked(records: files.Numbered, out: Path | None) -> Iterator[tuple[int, Record | None]]:
    """Pass the games on, having made sure that each can be saved in one file with the first."""
    first = None
    for number, record in records:
        if out and record:
            first = first or record
            files.check_destination(out, first, record)
        yield number, record
