"""The screen of a game: the board, what is shown of the game so far, and all that can be done."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from arena.window import marks, widgets
from arena.window.actions import Action
from arena.window.analyst import Analyst
from arena.window.boards.motion import EMPTY, Cell
from arena.window.boardview import BoardView
from arena.window.commands import Commands
from arena.window.dialogs import Message, menu
from arena.window.insight import EvaluationBar
from arena.window.launch import Table
from arena.window.layout import Box
from arena.window.panel import PLAYER_HEIGHT, Panel
from arena.window.review import Mistake, Review
from arena.window.screen import Screen
from arena.window.session import Session
from arena.window.setup import Setup
from arena.window.theme import BETTER, WORSE
from arena.window.thought import Thought
from games.errors import InputError
from games.position import Position

if TYPE_CHECKING:
    from arena.window.app import App

GUTTER, PLAYER_GAP, LEAST_PANEL_HEIGHT = 30, 6, 540
PANEL_WIDTHS = (320, 400)
ARROWS = {"←": (0, 1), "→": (0, -1), "↑": (1, 0), "↓": (-1, 0)}
"""For each key, where the tile that slides that way lies from the gap."""


class Play(Screen):
    """`cursor` is the ply that is shown, or None to follow the game."""

    bar_actions = ("copy", "save")

    def __init__(self, app: "App", table: Table) -> None:
        super().__init__(app)
        self.session = session = Session(table, app.crew, app.store, app.notify)
        self.game, self.line = session.game, session.line
        self.title = f"{self.game.title} - Plyground"
        self.cursor = table.cursor
        self.view = BoardView(app.ui, self.shown, self.play, self._touch)
        self.analyst = Analyst(app.crew, self.game)
        self.review: Review | None = table.review
        self.hinted: Position | None = None
        self.commands = Commands(self)
        near = self.view.board.near_side
        self.near_player = session.people[0] if len(session.people) == 1 else near or 0
        self._upright_player = self.near_player if near is None else near
        self._panel, self._bar = Panel(self), EvaluationBar(app.ui, self.view.board.inks)
        self._told: object = session.result
        self._is_closed = False
        if self.review:
            self.analyst.review(self.review)
        if table.notice:
            app.notify(table.notice)

    @property
    def setup(self) -> Setup:
        return self.session.table.setup

    @property
    def ply(self) -> int:
        return len(self.line.moves) if self.cursor is None else self.cursor

    @property
    def shown(self) -> Position:
        return self.line.positions[self.ply]

    @property
    def shows_thinking(self) -> bool:
        settings = self.app.settings
        if self.game.is_puzzle:
            return True
        playing = self.session.people and self.session.table.record is None
        return settings.thinking_when_playing if playing else settings.thinking_when_watching

    @property
    def mistake(self) -> Mistake | None:
        """The mistake that was made in the position that is shown."""
        return self.review.mistakes.get(self.ply) if self.review else None

    @property
    def thought(self) -> Thought | None:
        """The thinking to show. On a person's turn it is still the bot's about its last move."""
        if self.review:
            return self.review.thoughts.get(self.ply)
        analysed = self.analyst.thought
        if analysed and analysed.position is self.shown is self.analyst.studied:
            return analysed
        return self.session.thought if self.cursor is None or self.game.is_puzzle else None

    def go_to(self, ply: int) -> None:
        self.cursor = None if ply >= len(self.line.moves) else max(ply, 0)
        self.ui.redraw()

    def actions(self) -> dict[str, Action]:
        return self.commands.all()

    def quiet_keys(self) -> dict[str, tuple[str, Callable[[], object]]]:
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
        session = self.session
        wait = session.update()
        if self.cursor is not None and self.cursor >= len(self.line.moves):
            self.cursor = None
        if self.review and not (session.result or session.table.record):
            self.review = None
            self.analyst.rest()
        if self.view.position is not self.shown:
            is_watching = session.is_live and not session.people
            if sound := self.view.show(self.shown, session.pace * 0.9 if is_watching else math.inf):
                self.app.sound(sound)
            self._panel.reveal(self.ply)
            self.ui.redraw()
        self.view.is_open = self.cursor is None and session.is_persons_turn
        self._tell_news()
        self._direct_analyst()
        return wait

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self.session.close()
            self.analyst.close()

    def width(self, area: Box) -> float:
        return min(self._sizes(area)[0] + GUTTER + PANEL_WIDTHS[1], area.width)

    def draw(self, heading: Box, area: Box) -> None:
        ui, actions = self.ui, self.actions()
        home = actions["home"]
        widgets.button(ui, heading.cut_left(widgets.button_width(ui, home), 16), home)
        if back := actions.get("back"):
            widgets.button(ui, heading.cut_left(widgets.button_width(ui, back), 16), back)
        ui.text(self.game.title, heading, size=18, bold=True)
        panel, players = self._lay_out(area)
        self.view.draw(self.session.count, lambda steps: self.go_to(self.ply - round(steps)))
        self._draw_advice()
        self.view.draw_top()
        if not self.game.is_puzzle and (self.shows_thinking or self.review):
            edge = ui.box(self.view.board.rect)
            bar = Box(edge.right + 8, edge.y, GUTTER - 16, edge.height)
            self._bar.draw(bar, self._value(), self.near_player)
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
        room = area.inset(0).cut_left(side).centred(side, side)
        self.view.board.place(self.ui.rect(room), self.near_player != self._upright_player)
        board = self.ui.box(self.view.board.rect)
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

    def _value(self) -> float | None:
        """Return player 0's expected result in the position that is shown."""
        if self.cursor is None and not self.view.picker.routes:
            return self.session.board_value
        return self.thought.value if self.thought else None

    def _draw_advice(self) -> None:
        thought, view = self.thought, self.view
        if not thought or thought.position is not view.position or view.is_moving:
            return
        routes, surface = view.picker.routes, self.ui.surface
        if self.mistake:
            played = routes.get(self.line.moves[self.ply], ())
            marks.draw_move(surface, view.board, played, WORSE, label=self.mistake.sign)
        if self.review or self.hinted is self.shown:
            marks.draw_move(surface, view.board, routes.get(thought.choice.move, ()), BETTER)
        elif self.shows_thinking and not self.game.is_puzzle:
            marks.draw_candidates(surface, view.board, routes, thought.candidates)

    def _direct_analyst(self) -> None:
        """Study the position that is shown, unless that would be playing for the person."""
        session, shown = self.session, self.shown
        if self.review or self.analyst.studied is shown is self.hinted:
            return
        has_bot = len(session.people) < len(session.seats)
        is_contested = session.is_live and self.cursor is None and has_bot
        wanted = self.shows_thinking and not (is_contested or self.game.is_puzzle)
        self.hinted = None
        if not (wanted and shown.legal_moves()):
            self.analyst.rest()
        elif self.analyst.studied is not shown:
            self.analyst.study(shown)

    def _tell_news(self) -> None:
        """Mark the end of the game with a sound, and a bot's failure with a message, once each."""
        session = self.session
        news = session.trouble or session.result
        if news is self._told:
            return
        self._told = news
        if trouble := session.trouble:
            actions = self.actions()
            choices = [actions["replace"], replace(actions["retry"], key="Enter")]
            title = f"{session.name(trouble.player)} cannot move"
            text = f"{trouble.kind.capitalize()}: {trouble.reason}\nThe game is safe."
            self.app.open(Message(self.app, title, text, choices, trouble.log))
        if news:
            self.app.sound("notice" if trouble else "end")
        self.ui.redraw()

    def play(self, moves: list[str]) -> None:
        if len(moves) > 1:
            menu(self.app, "Which move?", moves, "", lambda move: self.play([move]))
        elif self.cursor is None and self.session.is_persons_turn:
            self.session.play(moves[0])
            self.update()
            self.view.deselect()

    def _touch(self, cell: Cell) -> None:
        if self.cursor is None and self.session.is_counting:
            self.session.toggle_dead(cell)
        elif self.view.is_open and (move := self.view.board.move_at(cell)):
            try:
                self.shown.standard_move(move)
            except InputError as error:
                if self.shown.board[cell] == EMPTY:
                    self.app.notify(f"{move} is not allowed:{str(error).partition(':')[2]}")

    def _slide(self, step: Cell) -> None:
        cells = self.view.board.grid(self.shown)
        for move, route in self.view.picker.routes.items():
            row, column = route[0][0] - step[0], route[0][1] - step[1]
            if 0 <= row < len(cells) and cells[row][column : column + 1] == (EMPTY,):
                self.play([move])
                return
