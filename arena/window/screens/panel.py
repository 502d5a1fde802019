"""The side panel: the players, the thinking, the moves, the status and the buttons."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from arena.window.boards.view import BoardView
from arena.window.model import markup
from arena.window.model.controller import Controller
from arena.window.model.setup import player_name
from arena.window.model.status import Status, status_of
from arena.window.screens import charts
from arena.window.screens.charts import (
    ANALYSIS_HEIGHT,
    LINES_HEIGHT,
    LOW_SECONDS,
    ReviewGraph,
    clock_text,
)
from arena.window.screens.explorer_pane import ExplorerPane
from arena.window.screens.move_box import MoveBox
from arena.window.screens.move_list import MoveList
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import WHITE, mix
from arena.window.toolkit.ui import LINE_SPACING, SMALL, Ui
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS
from arena.window.workers import current_activity
from games.movetree import Node

PLAYER_HEIGHT, PADDING = 48, 14
DETAIL_LINES = 5
LEAST_EXPLORER_HEIGHT, LEAST_MOVES_HEIGHT = 136, 60
"""The explorer's heading and three rows; the opening's name and one row. They share any more."""
SHORT_LABELS = {
    "branch": "Play on",
    "undo": "Undo",
    "mistake": "Next",
    "deeper": "Deeper",
    "save": "Save",
}
"""For a button that has little room."""


class Panel:
    """Draws the parts of a game's screen that are not the board."""

    def __init__(
        self,
        ui: Ui,
        controller: Controller,
        view: BoardView,
        move_box: MoveBox,
        explorer: ExplorerPane,
        on_menu: Callable[[Node], object],
    ) -> None:
        self.ui, self.controller, self.view, self.session = ui, controller, view, controller.session
        self._graph = ReviewGraph(ui, view.board.side_colours, controller.go_to)
        self._moves = MoveList(ui, controller, view.board.numbers_pairs, on_menu)
        self._move_box, self._explorer = move_box, explorer
        self._material = lru_cache(maxsize=2)(view.board.material)

    def draw(self, box: Box, players: list[Box], actions: dict[str, Action]) -> None:
        ui, near = self.ui, self.view.orientation
        for player, place in zip((1 - near, near), players, strict=False):
            self._draw_player(player, place, actions[f"player {player}"])
        if not players and (seconds := self.session.referee.remaining(0)) is not None:
            self._draw_clock(box.cut_top(PLAYER_HEIGHT, 6), seconds, 0)
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        self._draw_thinking(box, actions)
        ui.rule(box)
        if self._move_box.is_open:
            self._move_box.draw(ui, box)
        else:
            self._draw_steps(box.cut_top(42).inset(8, 5), actions)
        status = status_of(self.controller)
        self._draw_toolbar(box.cut_bottom(66), actions, status)
        if status.title:
            self._draw_status(box, status, actions)
        if self.controller.shows_explorer:
            # Its rows stay under the pointer, whether or not the opening has a name.
            spare = box.height - LEAST_EXPLORER_HEIGHT
            above = max(spare / 2, LEAST_MOVES_HEIGHT) if spare >= LEAST_MOVES_HEIGHT else 0
            with ui.clipped(place := box.cut_bottom(box.height - above)):
                self._explorer.draw(place)
        if box.height > 0:
            self._draw_facts(box)
            self._moves.draw(box.inset(PADDING - 2, 2))

    def _draw_player(self, player: int, box: Box, change: Action) -> None:
        ui, theme, session, board = self.ui, self.ui.theme, self.session, self.view.board
        is_to_move = self.controller.shown.player == player and bool(self.view.routes)
        ui.fill(box, theme.panel, PANEL_RADIUS - 2)
        inside, seconds = box.inset(6), session.referee.remaining(player)
        if session.loaded.record:
            seconds = markup.clocks_at(self.controller.navigator.node).get(player)
        if seconds is not None:
            self._draw_clock(inside.cut_right(98, 6), seconds, player)
        if change.enabled and ui.region(f"player {player}", inside, change.run, tip=change.tip):
            ui.fill(inside, theme.raised, RADIUS)
        badge = inside.cut_left(36, 10)
        ui.fill(badge, board.badge, RADIUS - 1)
        ui.image(board.piece(board.symbols[player], ui.px(30)), badge)
        if is_to_move:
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
        self._draw_heading(box.cut_top(42).inset(PADDING, 0), actions)
        height = LINES_HEIGHT if controller.is_exploring else ANALYSIS_HEIGHT
        if controller.review and controller.shows_review:
            place = box.cut_top(height, 6).inset(PADDING, 0)
            self._graph.draw(place, controller.review, controller.ply, self.view.orientation)
        elif controller.shows_thinking:
            analysis = controller.analysis
            is_own = analysis and analysis.position is controller.shown and controller.is_exploring
            place = box.cut_top(height, 6).inset(PADDING, 0)
            play = controller.play if is_own else None
            charts.draw_analysis(ui, place, analysis, self._without_analysis(), play)

    def _without_analysis(self) -> str:
        controller = self.controller
        if controller.analyst.position:
            return str(current_activity() or "")
        if controller.is_exploring:
            return "The game is over here. Go back, and move on the board to try another line."
        if controller.game.is_puzzle:
            return "Press Solve to watch a search, and see how many nodes it needs."
        return "A bot's evaluation and best line appear here as it thinks."

    def _draw_heading(self, box: Box, actions: dict[str, Action]) -> None:
        """Name what is shown below, with its switch. Under review, there are two tabs."""
        ui, controller, analysis = self.ui, self.controller, self.controller.analysis
        name = "Analysis" if controller.is_exploring else "Thinking"
        name = "Search" if controller.game.is_puzzle else name
        toggle = actions.get("review" if controller.shows_review else "thinking")
        if toggle and not (controller.review and controller.prefers_lines):
            title = "Review" if controller.shows_review else name
            ui.region(f"{title} switch", box.inset(-PADDING, 0), toggle.run, tip=toggle.tip)
            widgets.switch(
                ui, box.cut_right(32, 8), controller.shows_review or controller.shows_thinking
            )
        if controller.review and "thinking" in actions:
            tabs = [actions["review"], actions["thinking"]]
            chosen = int(not controller.shows_review)

            def choose(tab: int) -> None:
                if tab != chosen and tabs[tab].enabled:
                    tabs[tab].run()

            place = box.cut_left(160, 6).centred(160, 30)
            widgets.segments(ui, "Tab", place, ("Review", name), chosen, choose)
        else:
            name = "Review" if controller.shows_review else name
            ui.icon(toggle.icon if toggle else "cpu", box.cut_left(18, 8), ui.theme.link, 17)
            ui.text(name, box.cut_left(ui.measure(name, bold=True), 10), bold=True)
        if controller.is_exploring and not (analysis and analysis is self.session.analysis):
            self._draw_analyst(box, actions["analyst"])
        elif controller.shows_thinking and analysis:
            ui.text(analysis.author, box, ui.theme.muted, SMALL, align="right")

    def _draw_analyst(self, box: Box, choose: Action) -> None:
        ui, name = self.ui, player_name(self.controller.analyst.spec)
        place = box.cut_right(min(ui.measure(name, SMALL) + 33, box.width)).inset(0, 8)
        hovered = ui.region(choose.label, place, choose.run, tip=choose.tip)
        ui.fill(place, ui.theme.hover if hovered else ui.theme.raised, 6)
        inside = place.inset(8, 0)
        ui.icon("chevron-down", inside.cut_right(12, 4), ui.theme.muted, 14)
        ui.text(name, inside, size=SMALL)

    def _draw_steps(self, box: Box, actions: dict[str, Action]) -> None:
        names = ["first", "previous", "next", "last", "type", "explorer", "estimate"]
        names += ["comment", "promote", "delete"] if self.controller.is_exploring else []
        names = [name for name in names if name in actions]
        controller = self.controller
        switches = {"estimate": controller.shows_estimate, "explorer": controller.explorer.is_on}
        for name, place in zip(names, box.columns(len(names), 2), strict=True):
            style: widgets.Style = "primary" if switches.get(name) else "quiet"
            widgets.button(self.ui, place, actions[name], style, "icon")

    def _draw_facts(self, box: Box) -> None:
        """Name the opening, or in a game of territory give the estimated score."""
        ui, controller = self.ui, self.controller
        icon, words = "book-open", controller.opening
        if controller.shows_estimate and not controller.count:
            icon, words = "grid-3x3", "Estimating..."
            if estimate := controller.estimate:
                leader = controller.game.sides[estimate.margin < 0]
                words = f"Estimate: {leader} leads by {abs(estimate.margin):.1f}"
        if words:
            row = box.cut_top(24).inset(PADDING, 0)
            ui.icon(icon, row.cut_left(16, 8), ui.theme.link, 15)
            ui.text(words, row, size=13)
            box.cut_top(3)
            ui.rule(box)

    def _draw_status(self, box: Box, status: Status, actions: dict[str, Action]) -> None:
        ui, width = self.ui, box.width - 2 * PADDING
        lines = len(ui.wrap(status.detail, width, 13, DETAIL_LINES))
        text_height = max(lines, not status.offers) * 13 * LINE_SPACING
        extra = 46 if status.offers else 12 if status.is_busy else 0
        place = box.cut_bottom(48 + text_height + extra)
        if status.is_result:
            ui.fill(place, mix(ui.theme.panel, ui.theme.accent, 0.16))
        ui.rule(place)
        inside = place.inset(PADDING, 11)
        size = 20 if status.is_result else 17
        title = inside.cut_top(24, 2) if status.detail or extra else inside
        ui.text(status.title, title, size=size, bold=True, align="centre")
        ink = ui.theme.text if self.controller.reviewer.mistake else ui.theme.muted
        ui.paragraph(status.detail, inside.cut_top(text_height, 10), ink, 13, "centre")
        if status.is_busy:
            work = current_activity()
            widgets.progress(ui, inside.cut_top(4), work.fraction if work else status.progress)
        for name, part in zip(status.offers, inside.columns(len(status.offers), 6), strict=True):
            action = actions[name]
            label = "Save the review" if name == "save" else action.label  # The bar has one too.
            if len(status.offers) > 2:
                action = replace(_shortened(name, action), icon="")
            style: widgets.Style = "primary" if name == status.offers[0] else "plain"
            widgets.button(ui, part, action, style, name=label)

    def _draw_toolbar(self, box: Box, actions: dict[str, Action], status: Status) -> None:
        session = self.session
        if session.is_watched:
            names = ["pause", "step", "slower", "faster", "undo", "stop", "flip"]
        elif session.game.is_puzzle and session.is_live:
            names = ["undo", "hint", "solve", "restart", "shuffle"]
        elif not self.controller.is_exploring:
            names = ["undo", "hint", "pass", "draw", "resign", "flip"]
        elif session.loaded.record:
            names = ["hint", "pass", "branch", "review", "flip"]
        else:
            names = ["undo", "pass", "branch", "review", "rematch", "restart", "shuffle", "flip"]
        names = [name for name in names if name in actions and name not in status.offers]
        self.ui.rule(box)
        for name, place in zip(names, box.inset(6, 7).columns(len(names), 0), strict=True):
            action = actions[name]
            is_long = self.ui.measure(action.label, 11.5) > place.width - 4
            button = _shortened(name, action) if is_long else action
            widgets.button(self.ui, place, button, "quiet", "stacked", action.label)


def _shortened(name: str, action: Action) -> Action:
    label = SHORT_LABELS.get(name, action.label)
    return replace(action, label=label, description=action.description or action.label)
