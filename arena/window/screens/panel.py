"""The side panel: the players, the thinking, the moves, the status and the buttons."""

import math
from dataclasses import replace
from functools import lru_cache, partial

from arena.window.boards.view import BoardView
from arena.window.model.controller import Controller
from arena.window.model.status import Status, status_of
from arena.window.screens import charts
from arena.window.screens.charts import ANALYSIS_HEIGHT, GRADE_COLOURS, GRAPH_HEIGHT, ReviewGraph
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import WHITE, mix
from arena.window.toolkit.ui import LINE_SPACING, SMALL, Ui
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS, ScrollList
from arena.window.workers import current_activity

PLAYER_HEIGHT, PADDING = 48, 14
PUZZLE_MOVES_PER_ROW = 5
LOW_SECONDS = 10


def clock_text(seconds: float) -> str:
    """Write a clock's reading, with tenths once it is low."""
    if seconds < LOW_SECONDS:
        return f"0:{math.floor(seconds * 10) / 10:04.1f}"
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes}:{seconds:02}"


class Panel:
    """Draws the parts of a game's screen that are not the board."""

    def __init__(self, ui: Ui, controller: Controller, view: BoardView) -> None:
        self.ui, self.controller, self.view, self.session = ui, controller, view, controller.session
        self._graph = ReviewGraph(ui, view.board.side_colours, controller.go_to)
        self._list_view = ScrollList("moves", 28)
        self._per_row = PUZZLE_MOVES_PER_ROW if controller.game.is_puzzle else 2
        self._skipped = controller.line.positions[0].player
        self._material = lru_cache(maxsize=2)(view.board.material)
        self._list_height = 0.0
        self.reveal(controller.ply)

    def reveal(self, ply: int) -> None:
        """Scroll the list to the move that led to a ply."""
        ply += self.controller.mistake is not None
        self._list_view.reveal(max(ply - 1 + self._skipped, 0) // self._per_row)

    def draw(self, box: Box, players: list[Box], actions: dict[str, Action]) -> None:
        ui, near = self.ui, self.view.orientation
        for player, place in zip((1 - near, near), players, strict=False):
            self._draw_player(player, place, actions[f"player {player}"])
        if not players and (seconds := self.session.referee.remaining(0)) is not None:
            self._draw_clock(box.cut_top(PLAYER_HEIGHT, 6), seconds, 0)
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        self._draw_thinking(box, actions)
        ui.rule(box)
        steps = box.cut_top(42).inset(8, 5).columns(4, 2)
        for name, place in zip(("first", "previous", "next", "last"), steps, strict=True):
            widgets.button(ui, place, actions[name], "quiet", "icon")
        status = status_of(self.controller)
        self._draw_toolbar(box.cut_bottom(66), actions, status)
        self._draw_status(box, status, actions)
        self._draw_moves(box.inset(PADDING - 2, 2))

    def _draw_player(self, player: int, box: Box, change: Action) -> None:
        ui, theme, session, board = self.ui, self.ui.theme, self.session, self.view.board
        is_to_move = self.controller.shown.player == player and bool(self.view.selection.routes)
        ui.fill(box, theme.panel, PANEL_RADIUS - 2)
        inside = box.inset(6)
        if (seconds := session.referee.remaining(player)) is not None:
            self._draw_clock(inside.cut_right(98, 6), seconds, player)
        if change.enabled and ui.region(f"player {player}", inside, change.run, tip=change.tip):
            ui.fill(inside, theme.raised, RADIUS)
        badge = inside.cut_left(36, 10)
        ui.fill(badge, board.badge, RADIUS - 1)
        ui.image(board.piece(board.symbols[player], ui.px(30)), badge)
        if is_to_move and (session.is_live or self.controller.cursor is not None):
            ui.image(paint.disc(theme.link, ui.px(8)), inside.cut_right(24))
        material = self._material(self.controller.shown, player)
        name, side = session.name(player), session.game.sides[player]
        words = material.text or ("" if material.pieces or name == side else side)
        below = inside.cut_bottom(17 if words or material.pieces else 0)
        ui.text(name, inside, bold=True)
        if material.pieces:
            strip = below.cut_left(13 * len(material.pieces) + 9, 6)
            ui.fill(strip, board.badge, 5)
            strip.cut_left(4.5)
            for symbol in material.pieces:
                ui.image(board.piece(symbol, ui.px(17)), strip.cut_left(13))
        ui.text(words, below, theme.muted, SMALL)

    def _draw_clock(self, box: Box, seconds: float, player: int) -> None:
        ui, theme, session = self.ui, self.ui.theme, self.session
        is_running = session.is_live and session.position.player == player
        is_low = seconds < LOW_SECONDS
        fill, ink = theme.raised, theme.warning if is_low else theme.muted
        if is_running:
            fill, ink = ("#f2ad45", "#1e2128") if is_low else (theme.accent, WHITE)
            ui.redraw(0.1 if is_low else seconds % 1 + 0.01 if seconds % 1 else 1)
        ui.fill(box, fill, RADIUS - 1)
        text = clock_text(seconds)
        widths = [13.5 if letter.isdigit() else 7 for letter in text]
        letters = box.centred(sum(widths), box.height)
        for letter, width in zip(text, widths, strict=True):
            place = letters.cut_left(width).inset(-4, 0)
            ui.text(letter, place, ink, 20, bold=True, align="centre")

    def _draw_thinking(self, box: Box, actions: dict[str, Action]) -> None:
        ui, controller = self.ui, self.controller
        head = box.cut_top(42)
        inside, analysis = head.inset(PADDING, 0), controller.analysis
        name = (
            "Review" if controller.review else "Search" if controller.game.is_puzzle else "Thinking"
        )
        toggle = actions.get("review" if controller.review else "thinking")
        if toggle:
            ui.region(f"{name} switch", head, toggle.run, tip=toggle.tip)
            is_on = bool(controller.review or controller.shows_thinking)
            widgets.switch(ui, inside.cut_right(32, 10), is_on)
        ui.icon(toggle.icon if toggle else "cpu", inside.cut_left(18, 8), ui.theme.link, 17)
        ui.text(name, inside.cut_left(ui.measure(name, bold=True), 10), bold=True)
        if controller.review:
            place = box.cut_top(GRAPH_HEIGHT + 26, 8).inset(PADDING, 0)
            self._graph.draw(place, controller.review, controller.ply, self.view.orientation)
            if analysis:
                words = f"{analysis.advantage}  ·  {analysis.line[0]}"
                ui.text(words, inside, ui.theme.muted, SMALL, align="right")
        elif controller.shows_thinking:
            ui.text(
                analysis.author if analysis else "", inside, ui.theme.muted, SMALL, align="right"
            )
            when_empty = "A bot's evaluation and best line appear here as it thinks."
            if controller.game.is_puzzle:
                when_empty = "Press Solve to watch a search, and see how many nodes it needs."
            place = box.cut_top(ANALYSIS_HEIGHT, 6).inset(PADDING, 0)
            charts.draw_analysis(ui, place, analysis, when_empty)

    def _draw_moves(self, box: Box) -> None:
        ui, count = self.ui, len(self.controller.line.moves)
        box.height -= box.height % self._list_view.row_height
        if box.height != self._list_height:
            self._list_height = box.height
            self.reveal(self.controller.ply)
        if not count:
            ui.text("No moves yet", box, ui.theme.faint, align="centre")
        rows = math.ceil((count + self._skipped) / self._per_row) if count else 0
        for row, place in self._list_view.rows(ui, box, rows):
            first = row * self._per_row - self._skipped
            number = row + 1 if self.view.board.numbers_pairs else max(first, 0) + 1
            ui.text(str(number), place.cut_left(36, 10), ui.theme.muted, SMALL, align="right")
            for index, cell in enumerate(place.columns(self._per_row, 4), first):
                if 0 <= index < count:
                    self._draw_move(index, cell.inset(0, 1))

    def _draw_move(self, index: int, box: Box) -> None:
        ui, controller = self.ui, self.controller
        mistake = controller.review.mistakes.get(index) if controller.review else None
        go = partial(controller.go_to, index if mistake else index + 1)
        hovered = ui.region(f"move {index + 1}", box, go)
        is_current = (
            mistake is controller.mistake if controller.mistake else controller.ply == index + 1
        )
        if is_current or hovered:
            ui.fill(box, ui.theme.accent if is_current else ui.theme.raised, 6)
        inside = box.inset(8, 0)
        if mistake:
            tag = inside.cut_right(22, 2).centred(22, 17)
            ui.fill(tag, GRADE_COLOURS[mistake.sign], 8)
            ui.text(mistake.sign, tag, WHITE, 11.5, bold=True, align="centre")
        ui.text(
            controller.line.labels[index], inside, WHITE if is_current else None, bold=is_current
        )

    def _draw_status(self, box: Box, status: Status, actions: dict[str, Action]) -> None:
        ui, width = self.ui, box.width - 2 * PADDING
        text_height = max(len(ui.wrap(status.detail, width, 13, 3)), 1) * 13 * LINE_SPACING
        extra = 48 if status.offers else 12 if status.is_busy else 0
        place = box.cut_bottom(48 + text_height + extra)
        if status.is_result:
            ui.fill(place, mix(ui.theme.panel, ui.theme.accent, 0.16))
        ui.rule(place)
        inside = place.inset(PADDING, 11)
        size = 20 if status.is_result else 17
        title = inside.cut_top(24, 2) if status.detail or extra else inside
        ui.text(status.title, title, size=size, bold=True, align="centre")
        ui.paragraph(status.detail, inside.cut_top(text_height, 10), ui.theme.muted, 13, "centre")
        if status.is_busy:
            work = current_activity()
            widgets.progress(ui, inside.cut_top(4), work.fraction if work else None)
        for name, part in zip(status.offers, inside.columns(len(status.offers), 8), strict=True):
            action = actions[name]
            if name == "branch" and len(status.offers) > 1:
                action = replace(action, label="Play on")
            widgets.button(ui, part, action, "primary" if name == status.offers[0] else "plain")

    def _draw_toolbar(self, box: Box, actions: dict[str, Action], status: Status) -> None:
        session = self.session
        if session.is_watched:
            names = ["pause", "step", "slower", "faster", "undo", "stop", "flip"]
        elif session.game.is_puzzle:
            names = ["undo", "hint", "solve", "restart", "shuffle"]
        elif session.is_live or session.is_counting:
            names = ["undo", "hint", "pass", "resign", "flip"]
        else:
            names = ["undo", "branch", "review", "rematch", "flip"]
        names = [name for name in names if name in actions and name not in status.offers]
        self.ui.rule(box)
        for name, place in zip(names, box.inset(6, 7).columns(len(names), 0), strict=True):
            action = actions[name]
            if name == "branch" or (name == "undo" and len(names) > 5):
                short = "Play on" if name == "branch" else "Undo"
                action = replace(action, label=short, description=action.label)
            widgets.button(self.ui, place, action, "quiet", "stacked")
