"""The screen of puzzles: a board, the task, and what was right or wrong with the answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from arena.window.boards import shapes
from arena.window.boards.view import BoardView
from arena.window.model.cells import Cell
from arena.window.model.practice import SOURCES, Practice, Stage
from arena.window.model.setup import HUMAN, Setup
from arena.window.screens.screen import Host, Screen
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.dialogs import menu
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import BETTER, WHITE, WORSE, mix
from arena.window.toolkit.ui import BODY, LINE_SPACING, SMALL
from arena.window.toolkit.widgets import PANEL_RADIUS, RADIUS
from arena.window.workers import current_activity
from games.errors import InputError
from games.game import Game
from games.position import Position
from games.record import Record

GUTTER, PANEL_WIDTH, PANEL_HEIGHT, PADDING, CHIP_HEIGHT = 24, 340, 620, 16, 28
TOOLBAR = ("previous", "next", "pass", "hint", "solution", "analyse")
VERDICTS = {
    Stage.SOLVED: ("check", "Solved"),
    Stage.WRONG: ("x", "Not that one"),
    Stage.REVEALED: ("eye", "The solution"),
}


class Puzzles(Screen):
    """Shows a `Practice`, which holds all the state that is not about drawing."""

    def __init__(self, host: Host, game: Game, names: Sequence[str]) -> None:
        super().__init__(host)
        self.practice = Practice(game, names, host.workers, host.store)
        self.title = f"{game.title} puzzles - Plyground"
        self.view = self._view_of(game.start())
        self._first: Position | None = None
        self._stage = self.practice.stage

    @property
    def setup(self) -> Setup:
        game = self.view.position.game
        return Setup(game.spec, (HUMAN,) * len(game.sides))

    def actions(self) -> dict[str, Action]:
        practice, stage, at = self.practice, self.practice.stage, self.practice.cursor
        is_open = stage in (Stage.ASKING, Stage.WRONG)
        is_done = stage in (Stage.SOLVED, Stage.REVEALED)
        back, forward = partial(practice.go_to, at - 1), partial(practice.go_to, at + 1)
        actions = {
            "home": Action(
                "New game", "house", "N", self.host.go_home, True, "Go to the home screen"
            ),
            "hint": Action("Hint", "lightbulb", "H", practice.give_hint, is_open),
            "solution": Action("Solution", "eye", "S", practice.reveal, is_open),
            "analyse": Action("Analyse", "microscope", "A", self._analyse, is_done),
            "previous": Action("Back", "chevron-left", "←", back, at > 0, "Go back a move"),
            "next": Action(
                "Forward",
                "chevron-right",
                "→",
                forward,
                at + 1 < len(practice.line),
                "Go on a move",
            ),
        }
        if self.view.position.game.scoring:
            play = partial(self._play, self.view.legal.passes)
            actions["pass"] = Action("Pass", "skip-forward", "P", play, practice.can_move)
        if stage is Stage.WRONG:
            main = Action("Try again", "rotate-cw", "Enter", practice.try_again)
        elif stage is Stage.EMPTY and practice.source != SOURCES[-1]:
            main = Action(
                "New puzzles", "play", "Enter", partial(practice.choose_source, SOURCES[-1])
            )
        elif is_done:
            main = Action("Next puzzle", "play", "Enter", practice.next)
        else:
            main = Action("Skip", "skip-forward", "K", practice.next, stage is Stage.ASKING)
        return actions | {"main": main}

    def shortcuts(self) -> Shortcuts:
        return {"Esc": ("Drop the selection", self.view.deselect)}

    def seat_opponent(self, spec: str) -> None:
        raise InputError("a puzzle has no opponent: drop a bot on the home screen to play it")

    def update(self) -> float:
        practice = self.practice
        wait = practice.update()
        if practice.line and practice.line[0] is not self._first:
            self._first = first = practice.line[0]
            self.view = self._view_of(first.previous or first, first.player)
        if practice.shown and self.view.position is not practice.shown:
            if sound := self.view.show(practice.shown):
                self.host.sound(sound)
            self.ui.redraw()
        if practice.stage is not self._stage:
            self._stage = practice.stage
            if sound := {Stage.SOLVED: "end", Stage.WRONG: "notice"}.get(practice.stage):
                self.host.sound(sound)
        self.view.is_movable = practice.can_move
        return wait

    def close(self) -> None:
        self.practice.close()

    def width(self, area: Box) -> float:
        return min(area.height + GUTTER + PANEL_WIDTH, area.width)

    def draw(self, heading: Box, area: Box) -> None:
        ui, practice, actions = self.ui, self.practice, self.actions()
        home = actions["home"]
        widgets.button(ui, heading.cut_left(widgets.button_width(ui, home), 16), home)
        ui.text(f"{self.view.position.game.title} puzzles", heading, size=18, bold=True)
        panel = area.cut_right(PANEL_WIDTH, GUTTER)
        side = min(area.width, area.height)
        board = self.view.place(area.centred(side, side))
        self.view.draw(None, lambda by: practice.go_to(practice.cursor - round(by)))
        if practice.stage in (Stage.FINDING, Stage.EMPTY):
            ui.fill(board, f"{ui.theme.page}b0")
        elif not self.view.is_moving:
            self._draw_shapes()
        self.view.draw_top()
        self._draw_panel(panel.centred(panel.width, max(board.height, PANEL_HEIGHT)), actions)
        self.view.draw_dragged()

    def _view_of(self, position: Position, player: int = 0) -> BoardView:
        view = BoardView(self.ui, position, player, self._play, self._on_select)
        view.on_refusal = self.host.notify
        return view

    def _play(self, moves: list[str]) -> None:
        if len(moves) > 1:
            menu(self.host, "Which move?", moves, "", lambda move: self._play([move]))
        else:
            self.practice.play(moves[0])
            self.update()
            self.view.deselect()

    def _on_select(self, cell: Cell) -> None:
        if self.practice.stage is Stage.WRONG:
            self.practice.try_again()

    def _analyse(self) -> None:
        end, first = self.practice.line[-1], self.practice.line[0]
        record = Record.of(end)
        self.host.load(
            "Setting up the board", lambda loader: replace(loader.view(record), cursor=first.ply)
        )

    def _draw_shapes(self) -> None:
        practice, question, view = self.practice, self.practice.question, self.view
        if question is None or view.position is not question.position:
            return
        routes, surface, board = view.routes, self.ui.surface, view.board
        if question.problem.kind == "mistake":
            shapes.draw_move(surface, board, routes[question.problem.played], WORSE, 0.6, "?")
        if practice.hint and (route := routes[practice.hint]):
            # It outlines the piece to move, or the block of nine cells in which to place one.
            around, shape = board.square(route[0]), (board.rows, board.columns)
            if len(route) == 1 and not board.pieces_slide and min(shape) > 3:
                top, left = (
                    min(at // 3 * 3, size - 3) for at, size in zip(route[0], shape, strict=True)
                )
                around = board.square((top, left)).union(board.square((top + 2, left + 2)))
            paint.outline(surface, around, BETTER, board.size // 7, max(board.size // 14, 2))

    def _draw_panel(self, box: Box, actions: dict[str, Action]) -> None:
        ui, practice = self.ui, self.practice
        ui.fill(box, ui.theme.panel, PANEL_RADIUS)
        toolbar = box.cut_bottom(66)
        ui.rule(toolbar)
        names = [name for name in TOOLBAR if name in actions]
        for name, place in zip(names, toolbar.inset(6, 7).columns(len(names)), strict=True):
            widgets.button(ui, place, actions[name], "quiet", "stacked")
        inside, main = box.inset(PADDING), actions["main"]
        widgets.button(
            ui, inside.cut_bottom(44, 10), main, "primary" if main.key == "Enter" else "plain"
        )
        self._paragraph(inside.cut_bottom, practice.comes_back, inside.width, SMALL, 10)
        source, row = SOURCES.index(practice.source), inside.cut_top(36, 6)
        widgets.segments(
            ui, "Puzzles", row, SOURCES, source, lambda at: practice.choose_source(SOURCES[at])
        )
        tally = practice.profile.tally(practice.names)
        words = f"{practice.due_count} due  ·  {tally.solved} of {tally.tried} solved at once"
        ui.text(words, inside.cut_top(20, 14), ui.theme.muted, SMALL, align="centre")
        if practice.stage is Stage.FINDING:
            ui.text(practice.words or "Setting it up", inside.cut_top(24, 4), bold=True)
            work = current_activity()
            widgets.progress(ui, inside.cut_top(5, 8), work.fraction if work else None)
            ui.text(str(work or ""), inside.cut_top(20), ui.theme.muted, SMALL)
        elif practice.stage is Stage.EMPTY:
            ui.text("Nothing to practise now", inside.cut_top(28, 4), size=18, bold=True)
            self._paragraph(inside.cut_top, practice.words, inside.width)
        else:
            self._draw_task(inside)
            self._draw_verdict(inside)
            self._draw_line(inside)

    def _paragraph(
        self,
        cut: Callable[[float, float], Box],
        text: str,
        width: float,
        size: float = BODY,
        gap: float = 14,
    ) -> None:
        if lines := self.ui.wrap(text, width, size):
            place = cut(len(lines) * size * LINE_SPACING, gap)
            self.ui.paragraph(text, place, self.ui.theme.muted, size)

    def _draw_task(self, box: Box) -> None:
        ui, question, board = self.ui, self.practice.question, self.view.board
        assert question is not None
        game, player, top = question.position.game, question.position.player, box.cut_top(36, 8)
        if not game.is_puzzle:
            badge = top.cut_left(36, 10)
            ui.fill(badge, board.badge, RADIUS - 1)
            ui.image(board.piece(board.symbols[player], ui.px(30)), badge)
        title = "Your move" if game.is_puzzle else f"{game.sides[player]} to move"
        ui.text(title, top, size=18, bold=True)
        self._paragraph(box.cut_top, self.practice.task, box.width)

    def _draw_verdict(self, box: Box) -> None:
        ui, practice = self.ui, self.practice
        if practice.stage is Stage.JUDGING:
            widgets.progress(ui, box.cut_top(5, 14), None)
        elif practice.stage not in VERDICTS:
            self._paragraph(box.cut_top, practice.words, box.width)
        else:
            icon, title = VERDICTS[practice.stage]
            ink = ui.theme.warning if practice.stage is Stage.WRONG else ui.theme.link
            lines = ui.wrap(practice.words, box.width - 24, most=6)
            place = box.cut_top(48 + len(lines) * BODY * LINE_SPACING, 12)
            ui.fill(place, mix(ui.theme.panel, ink, 0.14), RADIUS)
            inside = place.inset(12, 10)
            top = inside.cut_top(24, 4)
            ui.icon(icon, top.cut_left(18, 8), ink)
            ui.text(title, top, ink, 15, bold=True)
            ui.paragraph(practice.words, inside, ui.theme.text)

    def _draw_line(self, box: Box) -> None:
        """Draw the moves after the puzzle's position, as many as fit."""
        ui, practice, row = self.ui, self.practice, Box(0, 0, 0, 0)
        for index, label in enumerate(practice.labels, 1):
            width = ui.measure(label, bold=True) + 16
            if width > row.width:
                if box.height < CHIP_HEIGHT:
                    return
                row = box.cut_top(CHIP_HEIGHT, 2)
            chip, is_current = row.cut_left(width, 2), index == practice.cursor
            if ui.region(f"move {index}", chip, partial(practice.go_to, index)) or is_current:
                ui.fill(chip, ui.theme.accent if is_current else ui.theme.raised, 6)
            ui.text(label, chip, WHITE if is_current else None, bold=is_current, align="centre")
