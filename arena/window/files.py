"""Opening, pasting, and the list of games that were played."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

import games
from arena.window.boards import board_for
from arena.window.browser import Browser
from arena.window.dialogs import Row, SearchableChooser
from arena.window.setup import HUMAN, Setup
from arena.window.store import SavedGame
from arena.window.workers import Job
from games.errors import InputError
from games.plumbing.archives import ARCHIVE_SUFFIXES, COMPRESSED_SUFFIXES

if TYPE_CHECKING:
    from arena.window.app import App
    from arena.window.launch import Table
    from games.record import Record

RECORD_SUFFIXES = (".pgn", ".pdn", ".sgf", ".ggf", ".wtb", ".txt")
RESULTS = {0: "1-0", 1: "0-1", None: "½-½"}


def browse(app: "App", folder: Path | None = None, encoding: str | None = None) -> None:
    suffixes = (*RECORD_SUFFIXES, *ARCHIVE_SUFFIXES, *COMPRESSED_SUFFIXES)
    accept = partial(open_file, app, encoding=encoding)
    app.open(Browser(app, "Open a game", suffixes, accept, folder=folder))


def open_path(
    app: "App", path: Path, encoding: str | None = None, *, is_required: bool = False
) -> None:
    """Open a file of games, look into a folder such as a tournament's, or seat a bot."""
    if path.is_dir():
        browse(app, path, encoding)
    elif path.suffix.lower() == ".py":
        app.screen.seat_opponent(str(path))
    else:
        open_file(app, path, encoding, is_required=is_required)


def open_file(
    app: "App", path: Path, encoding: str | None = None, *, is_required: bool = False
) -> None:
    """Show a file's only game, or list its games as they are read."""

    def read() -> "tuple[list[Record | InputError], Iterator[Record | InputError]]":
        from games import formats

        records = formats.read(path, encoding=encoding)
        first = list(islice(records, 2))
        if len(first) == 1 and isinstance(first[0], InputError):
            raise InputError(f"{path.name}: {first[0]}")
        return first, records

    def show(found: "tuple[list[Record | InputError], Iterator[Record | InputError]]") -> None:
        first, rest = found
        if len(first) == 1 and not isinstance(first[0], InputError):
            _view(app, path, encoding, 1, first[0])
        else:
            rows = (
                _record_row(record, partial(_view, app, path, encoding, number))
                for number, record in enumerate(chain(first, rest), 1)
            )
            _list(app, path.name, rows, "No game matches.")

    app.wait_for(f"Opening {path.name}", read, show, is_required=is_required)


def paste(app: "App") -> None:
    """Start from the position on the clipboard, or show the game that is there."""
    text = pygame.scrap.get_text().strip()
    if not text:
        raise InputError("there is no text on the clipboard: copy a position or a game first")
    app.load("Reading the clipboard", partial(_pasted, app, app.screen.setup, text))


def _pasted(app: "App", setup: Setup, text: str) -> "Table":
    from arena.window import launch
    from games import formats

    game = games.load(setup.game)
    try:
        position = game.parse(text)
    except InputError as refusal:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "clipboard")
            path.write_text(text, "utf-8", "replace")
            try:
                record = next(formats.read(path, game, "utf-8"))
            except InputError:
                raise refusal from None
        if isinstance(record, InputError) or not record.moves:
            raise refusal from None
        return launch.view(record)
    return launch.begin(app.store, setup, position)


def show_library(app: "App") -> None:
    rows = map(partial(_saved_row, app), app.store.games())
    _list(app, "Your games", rows, "No game here yet. Each game that you play is kept.")


def resume(app: "App", saved: SavedGame) -> None:
    def build() -> "Table":
        from arena.window import launch

        return launch.resume(app.store, saved)

    app.load(f"Loading {saved.title}", build)


def describe(saved: SavedGame) -> str:
    """Say who played a stored game, and how far it got."""
    alone = "You" if saved.seats.count(HUMAN) == 1 else "Person"
    names = " against ".join(name or alone for name in saved.names)
    return f"{names}  ·  {board_for(saved.name).length(len(saved.moves))}"


def _saved_row(app: "App", saved: SavedGame | InputError) -> Row:
    if isinstance(saved, InputError):
        return Row(str(saved), None, "triangle-alert")
    ending, aside = saved.ending, "unfinished"
    if ending:
        score = RESULTS.get(ending.winner, "") if len(saved.seats) == 2 else ""
        aside = f"{ending.reason}   {score}".strip()
    detail = f"{describe(saved)}  ·  {saved.identity[:10]}"
    icon = "flag" if ending else "play"
    return Row(saved.title, partial(resume, app, saved), icon, detail, aside)


def _record_row(record: "Record | InputError", view: "Callable[[Record], None]") -> Row:
    if isinstance(record, InputError):
        return Row(str(record), None, "triangle-alert")
    facts = [record.tags.get(name, "").strip("?.- ") for name in ("Event", "Date", "Round")]
    facts[-1] = facts[-1] and f"round {facts[-1]}"
    length = board_for(record.start.game.name).length(len(record.moves))
    detail = "  ·  ".join(filter(None, [*facts, length]))
    names = [name for name in record.players if name.strip("? ")]
    title = " - ".join(names) or record.start.game.title
    # A file may hold thousands of games, so only the start of each is kept until it is chosen.
    is_unbroken = record.end.ply == len(record.moves)
    kept = replace(record, positions=(record.start,)) if is_unbroken else record
    return Row(title, partial(view, kept), "file-text", detail, record.result)


def _view(app: "App", path: Path, encoding: str | None, number: int, record: "Record") -> None:
    def build() -> "Table":
        from arena.window import launch
        from games.formats.saving import Place

        positions = list(record.positions)
        for move in record.moves[len(positions) - 1 :]:
            positions.append(positions[-1].play(move))
        whole = replace(record, positions=tuple(positions))
        return launch.view(whole, Place(path.absolute(), number, whole, encoding))

    app.load("Loading the game", build)


def _list(app: "App", title: str, rows: Iterator[Row], when_empty: str) -> None:
    dialog = SearchableChooser(app, f"{title} (still reading)")

    def read(job: Job) -> None:
        for row in rows:
            if job.stop.is_set():
                return
            job.tell(dialog.rows.append, row)

    def finish(nothing: None) -> None:
        dialog.title = title
        dialog.empty_text = "No game matches." if dialog.rows else when_empty

    dialog.job = app.reader.submit(read, finish)
    app.open(dialog)
