"""The dialog that picks a file to open, or a name to save under."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.window.toolkit import widgets
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import DialogHost, ListDialog, Row
from arena.window.toolkit.layout import Box
from arena.window.toolkit.text_field import TextField
from arena.window.workers import Task
from games.plumbing.system import typed_path


class FileDialog(ListDialog):
    """Lists folders, and the files with one of `suffixes`. Any other path can be typed."""

    width = 640

    def __init__(
        self,
        host: DialogHost,
        title: str,
        suffixes: tuple[str, ...],
        accept: Callable[[Path], object],
        folder: Path,
        save_as: str = "",
    ) -> None:
        super().__init__(host, title, row_height=34)
        self.field: TextField = TextField(save_as, hint="A file's name or path")
        self._suffixes, self._accept, self._is_saving = suffixes, accept, bool(save_as)
        self._go(folder)

    def buttons(self) -> list[Action]:
        verb = "Save" if self._is_saving else "Open"
        return [
            Action("Cancel", "", "Esc", self.close),
            Action(verb, "", "Enter", self._take_typed, bool(self.field.text.strip())),
        ]

    def choose(self, row: Row) -> None:
        if row.run:
            row.run()

    def body_height(self) -> float:
        return 46 + 9 * 34 + 52

    def draw_body(self, box: Box) -> None:
        ui, top = self.ui, box.cut_top(34, 12)
        up = Action("Up a folder", "corner-left-up", "", partial(self._go, self.folder.parent))
        home = Action("Home folder", "house", "", partial(self._go, Path.home()))
        for action in (up, home):
            widgets.button(ui, top.cut_left(36, 6), action, shape="icon")
        shown, place = str(self.folder), top.inset(8, 0)
        while ui.measure(shown) > place.width and len(shown) > 8:
            shown = "…" + shown[8:]
        ui.text(shown, place, ui.theme.muted)
        self.field.draw(ui, box.cut_bottom(40, 12))
        super().draw_body(box)

    def _go(self, folder: Path) -> None:
        if self.task:
            self.task.cancel()
        self.folder, self.rows, self.empty_text = folder.resolve(), [], ""
        self.scroll_to_top()
        work = partial(self._list, self.folder)
        self.task = self.host.reader.submit(work, self._show, self._fail)

    def _list(self, folder: Path, task: Task) -> list[Row]:
        with os.scandir(folder) as found:
            entries = [(each.is_dir(), each.name) for each in found if each.name[0] != "."]
        entries.sort(key=lambda each: (not each[0], each[1].casefold()))
        return [
            Row(name, partial(self._go, folder / name), "folder")
            if is_folder
            else Row(name, partial(self._take_listed, name), "file-text")
            for is_folder, name in entries
            if is_folder or name.lower().endswith(self._suffixes)
        ]

    def _show(self, rows: list[Row]) -> None:
        kind = f"{self._suffixes[0]} " if len(self._suffixes) == 1 else "suitable "
        self.rows, self.empty_text = rows, f"No {kind}files here."

    def _fail(self, error: Exception) -> None:
        self.empty_text = f"This folder cannot be read: {getattr(error, 'strerror', error)}"

    def _take_listed(self, name: str) -> None:
        if self._is_saving:
            self.field.set(name)
            self.current = -1
        else:
            self._take(self.folder / name)

    def _take_typed(self) -> None:
        path = self.folder / typed_path(self.field.text.strip().strip('"'))
        if path.is_dir():
            self.field.set("")
            self._go(path)
        elif self._is_saving and not path.suffix:
            self._take(path.with_suffix(self._suffixes[0]))
        else:
            self._take(path)

    def _take(self, path: Path) -> None:
        self.then(partial(self._accept, path))()
