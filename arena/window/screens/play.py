"""The screen of a game: lays out the board and the side panel, and passes on their input."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from arena.window.boards import shapes
from arena.window.boards.view import BoardView
from arena.window.model import markup
from arena.window.model.cells import EMPTY, Cell, Route
from arena.window.model.controller import Controller
from arena.window.model.loading import LoadedGame
from arena.window.model.review import has_refutation
from arena.window.model.setup import Setup
from arena.window.model.study import title_of
from arena.window.screens.charts import MARK_COLOURS, EvaluationBar
from arena.window.screens.commands import Commands
from arena.window.screens.explorer_pane import ExplorerPane
from arena.window.screens.move_box import MoveBox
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

    bar_actions = ("copy", "save", "edit", "lab")
    takes_words = True

    def __init__(self, host: Host, loaded: LoadedGame) -> None:
        super().__init__(host)
        self.controller = controller = Controller(loaded, host.workers, host.store, host.notify)
        self.session = session = controller.session
        self.game, self.line = session.game, session.line
        self.heading = (
            loaded.study and title_of(loaded.study.record, self.line.root)
        ) or self.game.title
        self.title = f"{self.heading} - Plyground"
        orientation = session.people[0] if len(session.people) == 1 else None
        self.view = BoardView(self.ui, controller.shown, orientation, self.play, self._on_select)
        self.view.on_press, self.view.on_sketch = self._on_press, self._on_sketch
        self.view.on_refusal = host.notify
        board = self.view.board
        self.move_box = MoveBox(controller, self._play_one, self._run, lambda: board.flipped)
        self._commands = Commands(host, controller, self.view, self.move_box)
        explorer = ExplorerPane(host, controller, board.side_colours, self._play_one)
        on_menu = self._commands.open_menu
        self._panel = Panel(self.ui, controller, self.view, self.move_box, explorer, on_menu)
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
        controller = self.controller
        if self.game.is_puzzle:
            return {key: ("Slide a tile", partial(self._slide, at)) for key, at in ARROWS.items()}
        keys: Shortcuts = {"Esc": ("Drop the selection or the premove", self._cancel)}
        if controller.is_exploring:
            keys["Space"] = ("Play the analyst's best move", self._play_best)
            for key, step in (("↑", -1), ("↓", 1)):
                keys[key] = ("Go to another side line", partial(controller.navigator.switch, step))
        return keys

    def key(self, key: str) -> bool:
        return self.move_box.key(key)

    def type(self, text: str) -> None:
        self.move_box.type(text)

    def seat_opponent(self, spec: str) -> None:
        if not self.session.is_live:
            raise InputError("this game is over: drop a bot on the home screen to play it")
        sides = range(len(self.game.sides))
        bots = [side for side in sides if side not in self.session.people]
        self.session.change_player((bots or sides)[-1], spec)

    def take_games(self, path: Path) -> bool:
        if self.controller.shows_explorer:
            self.controller.explorer.use(path)
        return self.controller.shows_explorer

    def update(self) -> float:
        controller, session = self.controller, self.session
        wait = controller.update()
        if self.view.position is not controller.shown:
            most_seconds = session.pace * 0.9 if session.is_watched else math.inf
            if sound := self.view.show(controller.shown, most_seconds):
                self.host.sound(sound)
            self.ui.redraw()
        self.view.is_movable = controller.can_move
        self.view.allow_premoves(controller.can_premove)
        self.move_box.update()
        self._announce_ending()
        return wait

    def set_covered(self, is_covered: bool) -> None:
        referee = self.session.referee
        if is_covered:
            self.controller.analyst.cancel()
            self._clock_was_held = referee.paused
            referee.pause()
        elif not self._clock_was_held:
            referee.resume()

    def close(self) -> None:
        self.controller.close()

    def width(self, area: Box) -> float:
        return min(self._sizes(area)[0] + GUTTER + PANEL_WIDTHS[1], area.width)

    def draw(self, heading: Box, area: Box) -> None:
        ui, controller, actions = self.ui, self.controller, self.actions()
        for action in filter(None, map(actions.get, ("home", "back"))):
            widgets.button(ui, heading.cut_left(widgets.button_width(ui, action), 16), action)
        ui.text(self.heading, heading, size=18, bold=True)
        panel, players = self._lay_out(area)
        self.view.draw(
            controller.count, lambda by: controller.step(-round(by)), controller.estimate
        )
        with ui.clipped(ui.box(self.view.board.rect)):
            self._draw_advice()
            self._draw_markup()
        self.view.draw_top()
        if not self.game.is_puzzle and (controller.shows_thinking or controller.shows_review):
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

    def _draw_advice(self) -> None:
        """Mark the moves that a reply, a hint, the review or a search has to show."""
        controller, reviewer, view = self.controller, self.controller.reviewer, self.view
        draw = partial(shapes.draw_move, self.ui.surface, view.board)
        mistake, analysis = reviewer.mistake, controller.analysis
        if view.is_moving:
            return
        said = None if self.move_box.refusal else self.move_box.conversation.reply
        if said and (said.good or said.bad):
            for marked, colour in ((said.good, BETTER), (said.bad, WORSE)):
                for position, move in marked:
                    draw(self.game.clicks(position, move), colour)
        elif reviewer.hint and reviewer.hinted is controller.shown:
            draw(view.routes.get(reviewer.hint.move, ()), BETTER)
        elif mistake and reviewer.attempt:
            if controller.navigator.node is reviewer.attempt.start:
                draw(view.routes.get(mistake.move, ()), WORSE, label=mistake.mark or "")
        elif reviewer.lesson:
            if controller.navigator.node is not reviewer.lesson.nodes[-1]:
                following = controller.navigator.following
                colour = WORSE if reviewer.lesson.is_refutation else BETTER
                draw(view.routes.get(following.move if following else "", ()), colour)
        elif mistake and controller.shows_review:
            if has_refutation(mistake):
                draw(view.routes.get(mistake.refutation[0], ()), WORSE)
            draw(self.game.clicks(mistake.position, mistake.best), BETTER)
        elif analysis and analysis.position is view.position and controller.shows_thinking:
            is_spoiler = self.game.is_puzzle and not controller.is_exploring
            moves = [] if is_spoiler else analysis.candidates
            shapes.draw_candidates(
                self.ui.surface,
                view.board,
                view.routes,
                moves,
                shows_values=controller.is_exploring,
            )

    def _draw_markup(self) -> None:
        """Draw arrows and circles, the last move's mark, and a premove or a typed move."""
        controller, view, surface = self.controller, self.view, self.ui.surface
        sketched = [markup.Shape(view.sketched, _pen())] if view.sketched else []
        for shape in controller.shapes + sketched:
            shapes.draw_shape(surface, view.board, view.cells, shape)
        attempt = controller.reviewer.attempt
        mark = markup.mark_of(controller.navigator.node)
        if attempt and attempt.judgement and controller.navigator.node is attempt.tried:
            mark = attempt.judgement.mark or "!"
        if mark and view.last_route and not view.is_moving:
            shapes.draw_badge(surface, view.board, view.last_route[-1], mark, MARK_COLOURS[mark])
        waiting = self.move_box.move or (controller.premove and controller.premove.move)
        if waiting and (route := view.selection.routes.get(waiting)):
            symbol = view.board.symbols[controller.shown.player ^ view.selection.is_premove]
            shapes.draw_premove(surface, view.board, view.cells, route, symbol)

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
            menu(self.host, "Which move?", moves, "", self._play_one)
        else:
            self.controller.play(moves[0])
            self.update()
            self.view.deselect()

    def _play_one(self, move: str) -> None:
        self.play([move])

    def _run(self, name: str) -> None:
        """Run an action that was asked for in words."""
        if not ((action := self.actions().get(name)) and action.enabled):
            raise InputError(f'"{name}" is not possible now')
        action.run()

    def _play_best(self) -> None:
        analysis = self.controller.analysis
        if analysis and analysis.position is self.controller.shown:
            self.play([analysis.choice.move])

    def _cancel(self) -> None:
        self.controller.premove = None
        self.view.deselect()

    def _on_press(self) -> None:
        self.controller.premove = None
        self.controller.clear_sketch()
        self.move_box.close()

    def _on_sketch(self, route: Route) -> None:
        if self.controller.premove:
            self._cancel()
        else:
            self.controller.toggle_shape(markup.Shape(route, _pen()))

    def _on_select(self, cell: Cell) -> None:
        if self.controller.cursor is None and self.session.is_counting:
            self.session.toggle_dead(cell)

    def _slide(self, step: Cell) -> None:
        cells = self.view.board.grid(self.controller.shown)
        for move, route in self.view.routes.items():
            row, column = route[0][0] - step[0], route[0][1] - step[1]
            if 0 <= row < len(cells) and cells[row][column : column + 1] == (EMPTY,):
                self.play([move])
                return


def _pen() -> str:
    """Choose a shape's colour as lichess does, by the keys that are held."""
    held = pygame.key.get_mods()
    return "GRBY"[
        bool(held & (pygame.KMOD_SHIFT | pygame.KMOD_CTRL)) + 2 * bool(held & pygame.KMOD_ALT)
    ]
