"""Reviews the games of a file one after another, and saves the reviews."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from arena.review.annotation import annotated
from arena.review.coach import Coach
from arena.review.summary import Review
from games import formats
from games.errors import InputError
from games.formats.saving import Place, in_place, new_file
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.archives import compressed
from games.plumbing.files import replacing
from games.record import Record

log = logging.getLogger(__name__)

Numbered = Iterable[tuple[int, Record | None]]
"""Games by their numbers in a file, from 1. None stands for one that cannot be replayed."""


def read_games(path: Path, game: Game | None, encoding: str | None, number: int | None) -> Numbered:
    """Yield a file's games, or only one. Raise if none loads, and otherwise log the others."""
    if number is not None and number < 1:
        raise InputError(f"games are numbered from 1, so there is no game {number}")
    found = enumerate(formats.read(path, game, encoding), 1)
    broken: list[tuple[int, InputError]] = []
    has_loaded = False
    for place, record in found if number is None else islice(found, number - 1, number):
        if isinstance(record, InputError):
            broken.append((place, record))
        has_loaded |= isinstance(record, Record)
        while has_loaded and broken:
            log.warning("arena: %s, %s", path, broken[0][1])
            yield broken.pop(0)[0], None
        if isinstance(record, Record):
            yield place, record
    if not has_loaded:
        raise InputError(f"{path}, {broken[0][1]}" if broken else f"{path} has no game {number}")


def review_each(
    records: Numbered, new_coach: Callable[[Game], Coach]
) -> Iterator[tuple[int, Review | None]]:
    """Review games in turn, showing progress. A file may mix games, and each has its coach."""
    with ExitStack() as opened:
        coaches: dict[Game, Coach] = {}
        for number, record in records:
            if record is None:
                yield number, None
                continue
            if (game := record.start.game) not in coaches:
                coaches[game] = opened.enter_context(new_coach(game))
            yield number, _review(coaches[game], number, record)


def save_in_place(path: Path, number: int, review: Review, encoding: str | None) -> None:
    """Write a review into its game, and leave all the rest of the file as it is."""
    place = Place(path, number, review.record, encoding)
    draft = in_place(place, annotated(review))
    if draft.losses or not place.is_in(path):
        why = f"cannot hold {draft.losses[0]}" if draft.losses else "has changed"
        raise InputError(f"{path.name} {why}: save under another name")
    if draft.data is not None:
        with replacing(path.resolve(), None) as file:
            file.write(draft.data)


def check_destination(path: Path, first: Record, record: Record) -> None:
    """Refuse a file that could not be written, before there is any work to lose."""
    if path.is_dir() or not path.parent.is_dir():
        why = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {why}")
    if first.start.game.record_format != record.start.game.record_format:
        names = f"{first.start.game.name} and {record.start.game.name}"
        raise InputError(f"{path.name} cannot hold both {names}: review them apart, with --number")
    new_file(path, record)


def save_as(path: Path, reviews: Iterable[Review]) -> None:
    """Write the reviewed games into a file of their own."""
    text = "".join(formats.write(annotated(review)) for review in reviews)
    with replacing(path, None) as file:
        file.write(compressed(path, text.encode(errors="replace")))


def _review(coach: Coach, number: int, record: Record) -> Review:
    total = len(record.moves)
    with announce("Reviewing") as activity:

        def report(index: int, judgement: object) -> None:
            activity.update((index + 1) / total, f"game {number:,}, move {index + 1} of {total}")

        return coach.review(record, report=report)
