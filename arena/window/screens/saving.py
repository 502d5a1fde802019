"""Saves the game that is shown, and asks first if anything would be replaced or lost."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.window.model.controller import Controller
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


def save(host: Host, controller: Controller) -> None:
    """Ask where to write the game, as it then stands."""
    loaded = controller.session.loaded

    def prepare(path: Path) -> None:
        alone = controller.record()
        is_played_on = loaded.study is not None and loaded.record is None
        in_its_file = controller.record(is_in_place=True) if is_played_on else alone
        work = partial(_plan, loaded, alone, in_its_file, path)
        host.wait_for("Saving", work, partial(_check, host, controller, path))

    def ask(suffix: str) -> None:
        name = loaded.identity.rpartition("-")[0]
        choose_file(host, "Save the game", (suffix,), prepare, save_as=name + suffix)

    host.wait_for("Saving", partial(formats.suffix, controller.game), ask)


def _plan(loaded: LoadedGame, alone: Record, in_its_file: Record, path: Path) -> _Plan:
    place = loaded.study and loaded.study.place
    if place and place.is_in(path):
        return _Plan(in_place(place, in_its_file), True)
    return _Plan(new_file(path, alone), False)


def _check(host: Host, controller: Controller, path: Path, plan: _Plan) -> None:
    write, texts = partial(_write, host, controller, path, plan), []
    if plan.is_in_place:
        texts.append(f"The game keeps its place in {path.name}, and the rest of the file stays.")
        if controller.session.loaded.record is None:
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


def _write(host: Host, controller: Controller, path: Path, plan: _Plan) -> None:
    loaded = controller.session.loaded

    def work(task: Task) -> None:
        if plan.draft.data is not None:
            with replacing(path.resolve(), encoding=None) as file:
                file.write(plan.draft.data)

    def done(nothing: None) -> None:
        if plan.is_in_place and loaded.study and loaded.study.place:
            loaded.line.keep_moves()
            loaded.study.record = plan.draft.record
            loaded.study.place = replace(loaded.study.place, record=plan.draft.record)
        controller.navigator.is_edited = False
        host.notify(f"Saved {path.name}")

    host.store.writer.submit(work, done)
