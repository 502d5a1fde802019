"""Opens a game from a file, a picture, the clipboard, or from the list of stored games."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from arena.pictures import SUFFIXES, is_picture
from arena.window.boards import board_for
from arena.window.model import pictures
from arena.window.model.precompiler import precompiler
from arena.window.model.setup import HUMAN, Setup
from arena.window.model.store import UNSAVED_FOLDER, SavedGame
from arena.window.screens.screen import Host, choose_file
from arena.window.toolkit.dialogs import Row, SearchDialog
from arena.window.workers import Task
from arena.wording.numbers import counted
from games.errors import InputError
from games.plumbing.archives import ARCHIVE_SUFFIXES, COMPRESSED_SUFFIXES
from games.plumbing.folders import data_folder

if TYPE_CHECKING:
    from arena.pictures.reading import Reading
    from arena.window.model.loading import LoadedGame, Loader
    from games.record import Record

RECORD_SUFFIXES = (".pgn", ".pdn", ".sgf", ".ggf", ".wtb", ".txt")
GAME_FILE_SUFFIXES = (*RECORD_SUFFIXES, *ARCHIVE_SUFFIXES, *COMPRESSED_SUFFIXES)
RESULTS = {0: "1-0", 1: "0-1", None: "½-½"}


def browse(host: Host, folder: Path | None = None, encoding: str | None = None) -> None:
    accept = partial(open_file, host, encoding=encoding)
    choose_file(host, "Open a game", (*GAME_FILE_SUFFIXES, *SUFFIXES), accept, folder)


def open_file(host: Host, path: Path, encoding: str | None = None) -> None:
    """Show a file's only game, or list its games as they are read, or read a picture."""
    if is_picture(path):
        setup = host.screen.setup
        _edit_picture(host, partial(pictures.read, path, setup.game), setup)
        return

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
            _view(host, path, encoding, 1, first[0])
        else:
            rows = (
                _record_row(record, partial(_view, host, path, encoding, number))
                for number, record in enumerate(chain(first, rest), 1)
            )
            _list(host, path.name, rows, "No game matches.")

    host.wait_for(f"Opening {path.name}", read, show)


def paste(host: Host, setup: Setup) -> None:
    """Start from the position on the clipboard, or show the game or picture that is there."""
    text = pygame.scrap.get_text().strip()
    if read := pictures.on_clipboard(text, setup.game):
        _edit_picture(host, read, setup)
    else:
        host.load("Reading the clipboard", lambda loader: loader.paste(setup, text))


def show_library(host: Host) -> None:
    rows = chain(_unsaved_rows(host), map(partial(_saved_row, host), host.store.games()))
    _list(host, "Your games", rows, "No game here yet. Each game that you play is kept.")


def analyse(host: Host, game: str) -> None:
    """Show an analysis board, at a game's ordinary start."""

    def build(loader: "Loader") -> "LoadedGame":
        import games
        from games.record import Record

        precompiler.prepare_rules(loaded := games.load(game))
        return loader.view(Record.of(loaded.start()))

    host.load("Setting up the board", build)


def resume(host: Host, saved: SavedGame) -> None:
    host.load(f"Loading {saved.title}", lambda loader: loader.resume(saved))


def describe(saved: SavedGame) -> str:
    """Say who played a stored game, and how far it got."""
    alone = "You" if saved.seats.count(HUMAN) == 1 else "Person"
    names = " against ".join(name or alone for name in saved.names)
    return f"{names}  ·  {board_for(saved.name).length(len(saved.moves))}"


def _edit_picture(host: Host, read: "Callable[[], Reading]", setup: Setup) -> None:
    def show(reading: "Reading") -> None:
        from arena.window.screens import editor

        editor.edit_picture(host, reading, setup)

    host.wait_for("Reading the picture", read, show)


def _unsaved_rows(host: Host) -> Iterator[Row]:
    host.store.writer.flush()
    with suppress(OSError):  # The list of games then says what is wrong with the folder.
        folder = data_folder(UNSAVED_FOLDER)
        if count := len([*folder.iterdir()]):
            detail = "Side lines and comments that you left without saving"
            yield Row(
                "Your analysis",
                partial(browse, host, folder),
                "folder",
                detail,
                counted(count, "file"),
            )


def _saved_row(host: Host, saved: SavedGame | InputError) -> Row:
    if isinstance(saved, InputError):
        return Row(str(saved), None, "triangle-alert")
    ending, aside = saved.ending, "unfinished"
    if ending:
        score = RESULTS.get(ending.winner, "") if len(saved.seats) == 2 else ""
        aside = f"{ending.reason}   {score}".strip()
    detail = f"{describe(saved)}  ·  {saved.identity[:10]}"
    icon = "flag" if ending else "play"
    return Row(saved.title, partial(resume, host, saved), icon, detail, aside)


def _record_row(record: "Record | InputError", view: "Callable[[Record], None]") -> Row:
    if isinstance(record, InputError):
        return Row(str(record), None, "triangle-alert")
    from arena.window.model.study import title_of

    facts = [record.tags.get(name, "").strip("?.- ") for name in ("Event", "Date", "Round")]
    facts[-1] = facts[-1] and f"round {facts[-1]}"
    length = board_for(record.start.game.name).length(len(record.moves))
    names = " - ".join(name for name in record.players if name.strip("? "))
    title = title_of(record) or names or record.start.game.title
    detail = "  ·  ".join(each for each in (names, *facts, length) if each and each != title)
    # A file may hold thousands of games, so only the start of each is kept until it is chosen.
    is_unbroken = record.end.ply == len(record.moves)
    kept = replace(record, positions=(record.start,)) if is_unbroken else record
    return Row(title, partial(view, kept), "file-text", detail, record.result)


def _view(host: Host, path: Path, encoding: str | None, number: int, record: "Record") -> None:
    def build(loader: "Loader") -> "LoadedGame":
        from games.formats.saving import Place

        positions = list(record.positions)
        for move in record.moves[len(positions) - 1 :]:
            positions.append(positions[-1].play(move))
        whole = replace(record, positions=tuple(positions))
        return loader.view(whole, Place(path.absolute(), number, whole, encoding))

    host.load("Loading the game", build)


def _list(host: Host, title: str, rows: Iterator[Row], when_empty: str) -> None:
    dialog = SearchDialog(host, f"{title} (still reading)")

    def read(task: Task) -> None:
        for row in rows:
            if task.stop.is_set():
                return
            task.report(dialog.rows.append, row)

    def finish(nothing: None) -> None:
        dialog.title = title
        dialog.empty_text = "No game matches." if dialog.rows else when_empty

    dialog.task = host.reader.submit(read, finish)
    host.open(dialog)
