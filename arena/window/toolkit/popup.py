"""The menu that the right button opens, beside the pointer."""

from collections.abc import Sequence

from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import Dialog, DialogHost
from arena.window.toolkit.layout import Box
from arena.window.toolkit.widgets import RADIUS

ROW_HEIGHT, PADDING = 32, 6


class Popup(Dialog):
    """Lists actions under a title. A click anywhere else closes it."""

    width = 230

    def __init__(self, host: DialogHost, title: str, actions: Sequence[Action]) -> None:
        super().__init__(host, title)
        self._actions = actions
        self._corner = [each / self.ui.scale for each in self.ui.pointer]

    def body_height(self) -> float:
        return len(self._actions) * ROW_HEIGHT

    def draw(self) -> None:
        ui, window = self.ui, self.ui.window.inset(8)
        height = self.body_height() + ROW_HEIGHT + 2 * PADDING
        x = max(min(self._corner[0], window.right - self.width), window.x)
        y = max(min(self._corner[1], window.bottom - height), window.y)
        panel = Box(x, y, self.width, height)
        ui.region("outside", ui.window, self.close, modal=True, right_drag=lambda *_: self.close())
        ui.fill(panel, ui.theme.raised, RADIUS + 2)
        ui.outline(panel, ui.theme.faint, RADIUS + 2)
        ui.region("dialog", panel)
        inside = panel.inset(PADDING)
        ui.text(self.title, inside.cut_top(ROW_HEIGHT).inset(10, 0), bold=True)
        self.draw_body(inside)

    def draw_body(self, box: Box) -> None:
        ui, theme = self.ui, self.ui.theme
        for action, row in zip(self._actions, box.rows(len(self._actions)), strict=True):
            if action.enabled and ui.region(action.label, row, self.then(action.run)):
                ui.fill(row, theme.hover, RADIUS - 2)
            inside = row.inset(10, 0)
            ui.icon(
                action.icon,
                inside.cut_left(18, 10),
                theme.link if action.enabled else theme.faint,
                16,
            )
            ui.text(action.label, inside, theme.text if action.enabled else theme.faint)
