"""One search in the lab: its name and counts, its tree, its board, and what its step does."""

from functools import partial
from typing import Any

from arena.trees.replay import Node, Replay
from arena.window.boards.view import BoardView
from arena.window.model.lab import AMOUNTS, Experiment, Lab
from arena.window.screens.lab.overview import OverviewView
from arena.window.screens.lab.search_dialog import SearchChooser
from arena.window.screens.lab.tree import TreeView
from arena.window.screens.screen import Host
from arena.window.toolkit import widgets
from arena.window.toolkit.layout import Box
from arena.window.toolkit.ui import LINE_SPACING, SMALL
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS
from arena.window.workers import current_activity
from arena.wording.numbers import counted
from games.position import Position

GAP, TABLE_ROW, WORDS_HEIGHT, COUNTS_WIDTH = 12, 24, 104, 340
LEGEND_PLIES = 5
"""A deeper tree's table grows and shrinks so much that a legend under it would flicker."""
PLAYOUT_SECONDS, SLOWEST_PLY_SECONDS = 3.0, 0.35
"""A playout is shown move by move, in about this time."""


class Pane:
    def __init__(
        self, host: Host, lab: Lab, experiment: Experiment, number: int, orientation: int | None
    ) -> None:
        self.host, self.ui, self.lab, self.experiment = host, host.ui, lab, experiment
        self._number = number
        self.view = BoardView(self.ui, lab.position, orientation, lambda _: None, lambda _: None)
        self.tree = TreeView(self.ui, f"tree {number}")
        self._overview = OverviewView(self.ui, f"overview {number}")
        self._step_began: tuple[object, float] = (None, 0.0)

    def choose_search(self) -> None:
        self.host.open(SearchChooser(self.host, self.lab, self.experiment))

    def draw_alone(self, area: Box) -> None:
        """The board and the table are on the left, and the tree is over the sentence."""
        side = min(area.width * 0.29, area.height * 0.56)
        left = area.cut_left(side, GAP)
        self._draw_board(left.cut_top(side, GAP))
        self._draw_table(left)
        self._draw_words(area.cut_bottom(WORDS_HEIGHT, GAP), 17)
        self._draw_search(area)

    def draw_beside(self, area: Box) -> None:
        """With half of the width, a small board and the sentence are under the tree."""
        bottom = area.cut_bottom(min(area.height * 0.29, area.width * 0.36), GAP)
        self._draw_board(bottom.cut_left(bottom.height, GAP))
        self._draw_words(bottom, 15)
        self._draw_search(area)

    def _draw_search(self, box: Box) -> None:
        ui, lab, experiment = self.ui, self.lab, self.experiment
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        box.cut_top(8)
        top = box.cut_top(34, 4).inset(8, 0)
        self._draw_limit(top)
        self._draw_name(top)
        has_room = top.width > COUNTS_WIDTH and len(lab.experiments) == 1
        counts = top if has_room else box.cut_top(24, 2).inset(14, 0)
        replay, focus = experiment.replay, lab.focus(experiment)
        if not (replay and focus):
            self._draw_waiting(box.inset(24))
            return
        self._draw_counts(counts, replay)
        box.cut_bottom(4)
        at = lab.step_of(replay)
        if lab.shows_overview and experiment.overview:
            share = 0.45 if lab.game.is_puzzle else 0.2  # A puzzle's tree is deep and narrow.
            strip = box.cut_top(box.height * share).inset(14, 6)
            is_done = at == replay.last and not experiment.selected
            end, look_at = replay.chosen if is_done else focus, partial(lab.look_at, experiment)
            self._overview.draw(strip, experiment.overview, at, end, look_at)
            ui.rule(box)
        select = partial(lab.select, experiment)

        def scroll(by: float) -> None:
            lab.select_sibling(experiment, -round(by))

        self.tree.draw(box, replay, at, focus, select, scroll)

    def _draw_name(self, row: Box) -> None:
        ui, name = self.ui, self.experiment.name
        box = row.cut_left(min(ui.measure(name, bold=True) + 48, row.width, 300), 14)
        tip = f"{self.experiment.spec}: choose another search  ({self._number})"
        is_hovered = ui.region(f"search {self._number}", box, self.choose_search, tip=tip)
        ui.fill(box, ui.theme.hover if is_hovered else ui.theme.raised, RADIUS)
        inside = box.inset(10, 0)
        ui.icon("chevron-down", inside.cut_right(18, 4), ui.theme.muted)
        ui.text(name, inside, bold=True)

    def _draw_limit(self, row: Box) -> None:
        if (unit := self.experiment.unit) is None:
            return
        amounts = sorted({*AMOUNTS[unit], self.lab.amounts[unit]})
        is_depth = unit == "depth"
        labels = [f"Depth {each}" if is_depth else f"{each:,} {unit}" for each in amounts]
        box = row.cut_right(self.ui.measure(labels[-1], bold=True) + 78, 10)
        chosen = amounts.index(self.lab.amounts[unit])

        def choose(place: int) -> None:
            self.lab.set_amount(unit, amounts[place])

        widgets.stepper(self.ui, f"limit {self._number}", box, labels, chosen, choose)

    def _draw_counts(self, row: Box, replay: Replay[Any]) -> None:
        ui, at = self.ui, self.lab.step_of(replay)
        count = f"{replay.steps[at].nodes:,} of {counted(replay.nodes, replay.unit)}"
        widest = f"{replay.nodes:,} of {counted(replay.nodes, replay.unit)}"
        room = row.cut_left(min(ui.measure(widest, 15, True) + 8, row.width), 6)
        ui.text(count, room, size=15, bold=True)
        ui.text(replay.tally(at), row, ui.theme.muted, 13)

    def _draw_waiting(self, box: Box) -> None:
        ui, middle = self.ui, box.centred(420, 120)
        if error := self.experiment.error:
            ui.icon("triangle-alert", middle.cut_top(24, 8), ui.theme.warning, 22)
            ui.paragraph(error, middle, ui.theme.text, align="centre")
            return
        work = current_activity()
        ui.text(str(work or "Recording..."), middle.cut_top(50), ui.theme.muted, align="centre")
        widgets.progress(ui, middle.cut_top(6).inset(40, 0), work.fraction if work else None)

    def _draw_words(self, box: Box, size: float) -> None:
        ui, replay, node = self.ui, self.experiment.replay, self.experiment.selected
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        if replay is None:
            return
        at, inside = self.lab.step_of(replay), box.inset(14, 8)
        title, text = replay.explain(at)
        if node:
            title, text = self._moves_to(replay, node), replay.describe(node, at)
            text += " Click it again to go to its step."
        ui.text(title, inside.cut_top(22), ui.theme.link, size, bold=True)
        while (
            size > 12
            and len(ui.wrap(text, inside.width, size)) * size * LINE_SPACING > inside.height
        ):
            size -= 1
        ui.paragraph(text, inside, ui.theme.text, size)

    def _moves_to(self, replay: Replay[Any], node: Node) -> str:
        moves = " ".join(replay.name_of(each) for each in node.path(6) if each.parent)
        return f"After {'… ' * (node.ply > 6)}{moves}" if moves else "The start"

    def _draw_table(self, box: Box) -> None:
        ui, theme, replay = self.ui, self.ui.theme, self.experiment.replay
        ui.fill(box, theme.panel, PANEL_RADIUS)
        if replay is None:
            return
        inside = box.inset(6, 6)
        table = replay.table(self.lab.step_of(replay), max(int(inside.height / TABLE_ROW) - 2, 1))
        ui.text(table.title, inside.cut_top(TABLE_ROW).inset(6, 0), size=13, bold=True)
        self._draw_cells(inside.cut_top(TABLE_ROW), table.headings, theme.muted)
        for place, (node, cells) in enumerate(table.rows):
            row = inside.cut_top(TABLE_ROW)
            click = partial(self.lab.select, self.experiment, node) if node else None
            is_hovered = bool(click) and ui.region(f"row {place}: {cells[0]}", row, click)
            if is_hovered or place == table.marked:
                ui.fill(row, theme.hover if is_hovered else theme.raised, 6)
            self._draw_cells(row, cells, theme.text)
        legend, room = " ".join(replay.legend()), inside.inset(6, 2)
        height = len(ui.wrap(legend, room.width, 12)) * 12 * LINE_SPACING
        if height <= room.height and replay.deepest < LEGEND_PLIES:
            ui.paragraph(legend, room.cut_bottom(height), theme.muted, 12)

    def _draw_cells(self, row: Box, cells: tuple[str, ...], ink: str) -> None:
        inside = row.inset(6, 0)
        first = inside.cut_left(inside.width * (0.18 if len(cells) > 4 else 0.36))
        self.ui.text(cells[0], first, ink, SMALL)
        for cell, box in zip(cells[1:], inside.columns(len(cells) - 1), strict=True):
            self.ui.text(cell, box, ink, 12, align="right")

    def _draw_board(self, box: Box) -> None:
        lab = self.lab
        position, seconds = self._position()
        self.view.show(position, seconds)
        self.view.place(box)
        self.view.draw(None, lambda by: lab.go_to(lab.at - round(by)))
        self.view.draw_top()

    def _position(self) -> tuple[Position, float]:
        """Return the position to show, and how long a move to it may take."""
        lab, experiment, replay = self.lab, self.experiment, self.experiment.replay
        seconds = 0.9 / lab.speed if lab.is_playing else 0.2
        if not (replay and (focus := lab.focus(experiment))):
            return lab.position, seconds
        at = lab.step_of(replay)
        if self._step_began[0] != (replay, at):
            self._step_began = (replay, at), self.ui.now
        playout = [] if experiment.selected else replay.playout(at)
        if not playout:
            return replay.position_of(focus), seconds
        allowed = 0.7 / lab.speed if lab.is_playing else PLAYOUT_SECONDS
        pace = min(allowed / len(playout), SLOWEST_PLY_SECONDS)
        place = int((self.ui.now - self._step_began[1]) / pace)
        if place < len(playout) - 1:
            self.ui.redraw(pace / 2)
        return playout[min(place, len(playout) - 1)], pace
