"""Opening, saving, pasting, and the list of games that were played."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

import games
from arena.window.boards import board_for
from arena.window.browser import Browser
from arena.window.dialogs import Row, SearchableChooser, confirm
from arena.window.setup import HUMAN, Setup
from arena.window.store import SavedGame
from arena.window.workers import Job
from games.errors import InputError
from games.files import replacing

if TYPE_CHECKING:
    from arena.window.app import App
    from arena.window.launch import Table
    from games.record import Record

RECORD_SUFFIXES = (".pgn", ".pdn", ".sgf", ".ggf", ".txt")
RESULTS = {0: "1-0", 1: "0-1", None: "½-½"}


def browse(app: "App", folder: Path | None = None) -> None:
    app.open(Browser(app, "Open a game", RECORD_SUFFIXES, partial(open_file, app), folder=folder))


def open_path(app: "App", path: Path, *, is_required: bool = False) -> None:
    """Open a file of games, look into a folder such as a tournament's, or seat a bot."""
    if path.is_dir():
        browse(app, path)
    elif path.suffix.lower() == ".py":
        app.screen.seat_opponent(str(path))
    else:
        open_file(app, path, is_required=is_required)


def open_file(app: "App", path: Path, *, is_required: bool = False) -> None:
    """Show a file's only game, or list its games as they are read."""

    def read() -> "tuple[list[Record | InputError], Iterator[Record | InputError]]":
        from games import formats

        records = formats.read(path)
        first = list(islice(records, 2))
        if len(first) == 1 and isinstance(first[0], InputError):
            raise InputError(f"{path.name}: {first[0]}")
        return first, records

    def show(found: "tuple[list[Record | InputError], Iterator[Record | InputError]]") -> None:
        first, rest = found
        if len(first) == 1 and not isinstance(first[0], InputError):
            _view(app, first[0])
        else:
            rows = map(partial(_record_row, app), chain(first, rest))
            _list(app, path.name, rows, "No game matches.")

    app.wait_for(f"Opening {path.name}", read, show, is_required=is_required)


def save(app: "App", record: "Record", name: str) -> None:
    """Ask where to write a game, and ask again before replacing a file."""
    from games import formats

    def write(path: Path) -> None:
        def work(job: Job) -> None:
            text = formats.write(record)
            with replacing(path) as file:
                file.write(text)

        app.writer.submit(work, lambda nothing: app.notify(f"Saved {path.name}"))

    def check(path: Path) -> None:
        if path.exists():
            text = f"{path.name} already exists in {path.parent}. All that it holds would be lost."
            confirm(app, "Replace the file?", text, "Replace", partial(write, path))
        else:
            write(path)

    def ask(suffix: str) -> None:
        app.open(Browser(app, "Save the game", (suffix,), check, save_as=name + suffix))

    app.wait_for("Saving", partial(formats.suffix, record.start.game), ask)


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
                record = next(formats.read(path, game))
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


def _record_row(app: "App", record: "Record | InputError") -> Row:
    if isinstance(record, InputError):
        return Row(str(record), None, "triangle-alert")
    facts = [record.tags.get(name, "").strip("?.- ") for name in ("Event", "Date", "Round")]
    facts[-1] = facts[-1] and f"round {facts[-1]}"
    length = board_for(record.start.game.name).length(len(record.moves))
    detail = "  ·  ".join(filter(None, [*facts, length]))
    names = [name for name in record.players if name.strip("? ")]
    title = " - ".join(names) or record.start.game.title
    # A file may hold thousands of games, so only the start of each is kept until it is chosen.
    kept = record if record.flagged else replace(record, positions=(record.start,))
    return Row(title, partial(_view, app, kept), "file-text", detail, record.result)


def _view(app: "App", record: "Record") -> None:
    def build() -> "Table":
        from arena.window import launch

        positions = list(record.positions)
        for move in record.moves[len(positions) - 1 :]:
            positions.append(positions[-1].play(move))
        return launch.view(replace(record, positions=tuple(positions)))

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
