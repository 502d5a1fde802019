"""Saves the game that is shown, and asks first if anything would be replaced or lost."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.window.model.loading import LoadedGame
from arena.window.screens.screen import Host, choose_file
from arena.window.toolkit.dialogs import confirm
from arena.window.workers import Task
from games import formats
from games.formats.saving import Draft, in_place, new_file
from games.plumbing.files import replacing
from games.record import Record


class _Plan(NamedTuple):
    draft: Draft
    is_in_place: bool
    """Whether the game takes its own place in the file that it came from."""


def save(host: Host, loaded: LoadedGame, played: Record) -> None:
    """Ask where to write a game. `played` has the moves that were made in the window."""

    def prepare(path: Path) -> None:
        work = partial(_plan, loaded, played, path)
        host.wait_for("Saving", work, partial(_check, host, loaded, path))

    def ask(suffix: str) -> None:
        name = loaded.identity.rpartition("-")[0]
        choose_file(host, "Save the game", (suffix,), prepare, save_as=name + suffix)

    host.wait_for("Saving", partial(formats.suffix, played.start.game), ask)


def _plan(loaded: LoadedGame, played: Record, path: Path) -> _Plan:
    study, is_played_on = loaded.study, loaded.record is None
    if study is None:
        return _Plan(new_file(path, played), False)
    if study.place and study.place.is_in(path):
        record = study.with_side_line(played, loaded.first_ply) if is_played_on else study.record
        return _Plan(in_place(study.place, record), True)
    record = study.with_main_line(played, loaded.first_ply) if is_played_on else study.record
    return _Plan(new_file(path, record), False)


def _check(host: Host, loaded: LoadedGame, path: Path, plan: _Plan) -> None:
    write, texts = partial(_write, host, loaded, path, plan), []
    if plan.is_in_place:
        texts.append(f"The game keeps its place in {path.name}, and the rest of the file stays.")
        if loaded.record is None:
            texts.append("Where your moves leave the game's, they are added as a variation.")
    elif path.exists():
        texts.append(f"{path.name} already exists in {path.parent}.")
        texts.append("All that it holds would be lost.")
    if plan.draft.losses:
        texts.append(f"This format cannot hold the game's {', '.join(plan.draft.losses)}.")
    if not texts:
        write()
    elif path.exists():
        title = "Replace the game?" if plan.is_in_place else "Replace the file?"
        confirm(host, title, " ".join(texts), "Replace", write)
    else:
        confirm(host, "Save a part of the game?", " ".join(texts), "Save", write)


def _write(host: Host, loaded: LoadedGame, path: Path, plan: _Plan) -> None:
    def work(task: Task) -> None:
        if plan.draft.data is not None:
            with replacing(path.resolve(), encoding=None) as file:
                file.write(plan.draft.data)

    def done(nothing: None) -> None:
        if plan.is_in_place and loaded.study and loaded.study.place:
            loaded.study.record = plan.draft.record
            loaded.study.place = replace(loaded.study.place, record=plan.draft.record)
        host.notify(f"Saved {path.name}")

    host.store.writer.submit(work, done)
