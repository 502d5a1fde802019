"""The screen of a game: lays out the board and the side panel, and passes on their input."""

import math
from dataclasses import replace
from functools import partial

from arena.window.boards import shapes
from arena.window.boards.view import BoardView
from arena.window.model.cells import EMPTY, Cell
from arena.window.model.controller import Controller
from arena.window.model.loading import LoadedGame
from arena.window.model.setup import Setup
from arena.window.screens.charts import EvaluationBar
from arena.window.screens.commands import Commands
from arena.window.screens.panel import PLAYER_HEIGHT, Panel
from arena.window.screens.screen import Host, Screen
from arena.window.toolkit import widgets
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.dialogs import Message, menu
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import BETTER, WORSE
from games.errors import InputError

GUTTER, PLAYER_GAP, LEAST_PANEL_HEIGHT = 30, 6, 540
PANEL_WIDTHS = (320, 400)
ARROWS = {"←": (0, 1), "→": (0, -1), "↑": (1, 0), "↓": (-1, 0)}
"""For each key, where the tile that slides that way lies from the gap."""


class Play(Screen):
    """Shows a `Controller`, which holds all the state that is not about drawing."""

    bar_actions = ("copy", "save")

    def __init__(self, host: Host, loaded: LoadedGame) -> None:
        super().__init__(host)
        self.controller = controller = Controller(loaded, host.workers, host.store, host.notify)
        self.session = session = controller.session
        self.game, self.line = session.game, session.line
        self.title = f"{self.game.title} - Plyground"
        orientation = session.people[0] if len(session.people) == 1 else None
        self.view = BoardView(self.ui, controller.shown, orientation, self.play, self._on_select)
        self._commands = Commands(host, controller, self.view)
        self._panel = Panel(self.ui, controller, self.view)
        self._bar = EvaluationBar(self.ui, self.view.board.side_colours)
        self._announced: object = session.result
        if loaded.notice:
            host.notify(loaded.notice)

    @property
    def setup(self) -> Setup:
        return self.session.loaded.setup

    def actions(self) -> dict[str, Action]:
        return self._commands.all()

    def shortcuts(self) -> Shortcuts:
        if not self.game.is_puzzle:
            return {"Esc": ("Drop the selection", self.view.deselect)}
        return {key: ("Slide a tile", partial(self._slide, step)) for key, step in ARROWS.items()}

    def seat_opponent(self, spec: str) -> None:
        if not self.session.is_live:
            raise InputError("this game is over: drop a bot on the home screen to play it")
        sides = range(len(self.game.sides))
        bots = [side for side in sides if side not in self.session.people]
        self.session.change_player((bots or sides)[-1], spec)

    def update(self) -> float:
        controller, session = self.controller, self.session
        wait = controller.update()
        if self.view.position is not controller.shown:
            most_seconds = session.pace * 0.9 if session.is_watched else math.inf
            if sound := self.view.show(controller.shown, most_seconds):
                self.host.sound(sound)
            self._panel.reveal(controller.ply)
            self.ui.redraw()
        self.view.is_movable = controller.can_move
        self._announce_ending()
        return wait

    def close(self) -> None:
        self.controller.close()

    def width(self, area: Box) -> float:
        return min(self._sizes(area)[0] + GUTTER + PANEL_WIDTHS[1], area.width)

    def draw(self, heading: Box, area: Box) -> None:
        ui, controller, actions = self.ui, self.controller, self.actions()
        for action in filter(None, map(actions.get, ("home", "back"))):
            widgets.button(ui, heading.cut_left(widgets.button_width(ui, action), 16), action)
        ui.text(self.game.title, heading, size=18, bold=True)
        panel, players = self._lay_out(area)
        self.view.draw(self.session.count, lambda by: controller.go_to(controller.ply - round(by)))
        self._draw_shapes()
        self.view.draw_top()
        if not self.game.is_puzzle and (controller.shows_thinking or controller.review):
            edge = ui.box(self.view.board.rect)
            bar = Box(edge.right + 8, edge.y, GUTTER - 16, edge.height)
            self._bar.draw(bar, controller.value, self.view.orientation)
        self._panel.draw(panel, players, actions)
        self.view.draw_dragged()

    def _sizes(self, area: Box) -> tuple[float, float]:
        """Return the board's side, and the room above it for a player, if there is any."""
        side = min(area.height, area.width - GUTTER - PANEL_WIDTHS[0])
        step = PLAYER_HEIGHT + PLAYER_GAP
        if self.game.is_puzzle or area.height - side < step:
            return side, 0
        return min(side, area.height - 2 * step), step

    def _lay_out(self, area: Box) -> tuple[Box, list[Box]]:
        """Place the board. Return the panel, and the far and the near player, in line with it."""
        side, step = self._sizes(area)
        board = self.view.place(area.inset(0).cut_left(side).centred(side, side))
        column = board.inset(0, -step)
        panel = area.centred(area.width, max(column.height, LEAST_PANEL_HEIGHT))
        if column.height >= LEAST_PANEL_HEIGHT:
            panel.y = column.y
        panel.cut_left(board.right - area.x, GUTTER)
        if self.game.is_puzzle:
            return panel, []
        holder = column if step else panel
        far = holder.cut_top(PLAYER_HEIGHT, PLAYER_GAP)
        return panel, [far, holder.cut_bottom(PLAYER_HEIGHT, PLAYER_GAP)]

    def _draw_shapes(self) -> None:
        controller, analysis, view = self.controller, self.controller.analysis, self.view
        if not analysis or analysis.position is not view.position or view.is_moving:
            return
        routes, surface = view.selection.routes, self.ui.surface
        if controller.mistake:
            played = routes.get(self.line.moves[controller.ply], ())
            shapes.draw_move(surface, view.board, played, WORSE, label=controller.mistake.sign)
        if controller.review or controller.hinted is controller.shown:
            shapes.draw_move(surface, view.board, routes.get(analysis.choice.move, ()), BETTER)
        elif controller.shows_thinking and not self.game.is_puzzle:
            shapes.draw_candidates(surface, view.board, routes, analysis.candidates)

    def _announce_ending(self) -> None:
        """Mark the end of the game with a sound, and a bot's failure with a message, once each."""
        session = self.session
        event = session.failure or session.result
        if event is self._announced:
            return
        self._announced = event
        if failure := session.failure:
            actions = self.actions()
            choices = [actions["replace"], replace(actions["retry"], key="Enter")]
            title = f"{session.name(failure.player)} cannot move"
            text = f"{failure.kind.capitalize()}: {failure.reason}\nThe game is safe."
            self.host.open(Message(self.host, title, text, choices, failure.log))
        if event:
            self.host.sound("notice" if failure else "end")
        self.ui.redraw()

    def play(self, moves: list[str]) -> None:
        """Play a person's move, after asking which it is if the clicks fit several."""
        if len(moves) > 1:
            menu(self.host, "Which move?", moves, "", lambda move: self.play([move]))
        elif self.controller.can_move:
            self.session.play(moves[0])
            self.update()
            self.view.deselect()

    def _on_select(self, cell: Cell) -> None:
        if self.controller.cursor is None and self.session.is_counting:
            self.session.toggle_dead(cell)
        elif self.view.is_movable and (move := self.view.board.move_at(cell)):
            try:
                self.controller.shown.standard_move(move)
            except InputError as error:
                if self.controller.shown.board[cell] == EMPTY:
                    self.host.notify(f"{move} is not allowed:{str(error).partition(':')[2]}")

    def _slide(self, step: Cell) -> None:
        cells = self.view.board.grid(self.controller.shown)
        for move, route in self.view.selection.routes.items():
            row, column = route[0][0] - step[0], route[0][1] - step[1]
            if 0 <= row < len(cells) and cells[row][column : column + 1] == (EMPTY,):
                self.play([move])
                return
