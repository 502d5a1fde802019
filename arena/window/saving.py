"""Saves the game that is shown, and asks first if anything would be replaced or lost."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.window.browser import Browser
from arena.window.dialogs import confirm
from arena.window.launch import Table
from arena.window.workers import Job
from games import formats
from games.formats.saving import Draft, in_place, new_file
from games.plumbing.files import replacing
from games.record import Record

if TYPE_CHECKING:
    from arena.window.app import App


class _Plan(NamedTuple):
    draft: Draft
    is_in_place: bool
    """Whether the game takes its own place in the file that it came from."""


def save(app: "App", table: Table, played: Record, name: str) -> None:
    """Ask where to write a table's game. `played` has the moves that were made in the window."""

    def prepare(path: Path) -> None:
        work = partial(_plan, table, played, path)
        app.wait_for("Saving", work, partial(_check, app, table, path))

    def ask(suffix: str) -> None:
        app.open(Browser(app, "Save the game", (suffix,), prepare, save_as=name + suffix))

    app.wait_for("Saving", partial(formats.suffix, played.start.game), ask)


def _plan(table: Table, played: Record, path: Path) -> _Plan:
    study, is_played_on = table.study, table.record is None
    if study is None:
        return _Plan(new_file(path, played), False)
    if study.place and study.place.is_in(path):
        record = study.with_side_line(played, table.first_ply) if is_played_on else study.record
        return _Plan(in_place(study.place, record), True)
    record = study.with_main_line(played, table.first_ply) if is_played_on else study.record
    return _Plan(new_file(path, record), False)


def _check(app: "App", table: Table, path: Path, plan: _Plan) -> None:
    write, texts = partial(_write, app, table, path, plan), []
    if plan.is_in_place:
        texts.append(f"The game keeps its place in {path.name}, and the rest of the file stays.")
        if table.record is None:
            texts.append("Where your moves leave the game's, they are added as a variation.")
    elif path.exists():
        texts.append(
            f"{path.name} already exists in {path.parent}. All that it holds would be lost."
        )
    if plan.draft.losses:
        texts.append(f"This format cannot hold the game's {', '.join(plan.draft.losses)}.")
    if not texts:
        write()
    elif path.exists():
        title = "Replace the game?" if plan.is_in_place else "Replace the file?"
        confirm(app, title, " ".join(texts), "Replace", write)
    else:
        confirm(app, "Save a part of the game?", " ".join(texts), "Save", write)


def _write(app: "App", table: Table, path: Path, plan: _Plan) -> None:
    def work(job: Job) -> None:
        if plan.draft.data is not None:
            with replacing(path.resolve(), encoding=None) as file:
                file.write(plan.draft.data)

    def done(nothing: None) -> None:
        if plan.is_in_place and table.study and table.study.place:
            table.study.record = plan.draft.record
            table.study.place = replace(table.study.place, record=plan.draft.record)
        app.notify(f"Saved {path.name}")

    app.writer.submit(work, done)
