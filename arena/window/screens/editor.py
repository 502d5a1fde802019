"""The position editor: pieces are put on a board, dragged about, and rubbed out."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import pygame

import games
from arena.window.boards import board_for, shapes
from arena.window.boards.board import Scene
from arena.window.boards.view import CORNER_RADIUS, DRAG_PIXELS
from arena.window.model import pictures
from arena.window.model.cells import EMPTY, Cell
from arena.window.model.editor import Draft, pieces_seen
from arena.window.model.setup import Setup
from arena.window.screens.screen import Host
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import Dialog, Prompt
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import WORSE
from arena.window.toolkit.ui import LINE_SPACING, SMALL
from arena.window.toolkit.widgets import RADIUS
from arena.wording.numbers import counted
from games.position import Position
from games.record import Record

if TYPE_CHECKING:
    from arena.pictures.reading import Reading

HAND = ""
"""The tool that moves pieces. Every other tool is the symbol that it puts down."""
BOARD_SIDE, TOOL_SIDE, TOOLS_PER_ROW = 490, 46, 6
SetupFor = Callable[[Position], Setup]
"""Chooses the players for a game from the finished position."""


def edit(
    host: Host, start: "Position | Draft | Reading", setup_for: SetupFor, flipped: bool = False
) -> None:
    """Open the editor on a position, a draft or a picture's reading, in place of any other."""

    def prepare() -> Callable[[], Dialog]:
        is_flipped = flipped
        if isinstance(start, Position | Draft):
            draft = start if isinstance(start, Draft) else Draft.of(start)
        else:
            draft = Draft(start.game, start.cells.tolist(), start.player, start.doubtful)
            is_flipped = bool(start.is_turned)
        game, palette = draft.game, board_for(draft.game.name).palette
        pieces = () if game.is_puzzle else palette or (pieces_seen(game),)
        return partial(EditorDialog, host, draft, pieces, setup_for, is_flipped)

    def show(make: Callable[[], Dialog]) -> None:
        for earlier in [each for each in host.dialogs if isinstance(each, EditorDialog)]:
            earlier.close()
        host.open(make())

    host.wait_for("Setting up the board", prepare, show)


def edit_picture(host: Host, reading: "Reading", setup: Setup) -> None:
    """Open the editor on a reading, which may be of another game than the `setup`."""
    game = reading.game
    setup = setup if games.load(setup.game) == game else Setup(game.spec)
    edit(host, reading, lambda position: setup.for_mover(position.player, len(game.sides)))


class EditorDialog(Dialog):
    """It lies over the game, which is still there if the editor is closed."""

    host: Host
    width = 890
    closes_on_outside_click = False

    def __init__(
        self,
        host: Host,
        draft: Draft,
        pieces: Sequence[Sequence[str]],
        setup_for: SetupFor,
        flipped: bool,
    ) -> None:
        super().__init__(host, "Set up a position")
        self.draft, self._pieces, self._setup_for, self._flipped = draft, pieces, setup_for, flipped
        start = draft.game.start()
        self.board = board_for(draft.game.name)(*start.board.shape)
        self.board.grid(start)  # A puzzle's board learns the goal from this.
        self.tool = HAND if self.board.pieces_slide or not pieces else pieces[0][0]
        self._selected: Cell | None = None
        self._held: tuple[Cell | None, str, Point] | None = None
        """While a piece is in hand: its cell if it has one, its symbol, and where it was taken."""
        self._ink: str | None = None
        """While the button is held with a tool: what each cell that it passes gets."""

    def buttons(self) -> list[Action]:
        position = self.draft.position
        can_play = position is not None and bool(position.legal_moves())
        return [
            Action("Cancel", "", "Esc", self.close),
            Action("Play from here", "play", "P", self.then(self._play), can_play),
            Action(
                "Analyse", "microscope", "Enter", self.then(self._analyse), position is not None
            ),
        ]

    def key(self, key: str) -> None:
        if key == "Ctrl+V":
            self._paste(pygame.scrap.get_text())
        elif key == "Ctrl+C" and self.draft.position:
            pygame.scrap.put_text(str(self.draft.position))
            self.host.notify("The position is on the clipboard")
        elif action := next((each for each in self._commands() if each.key == key), None):
            action.run()
        else:
            super().key(key)

    def body_height(self) -> float:
        return BOARD_SIDE

    def draw_body(self, box: Box) -> None:
        ui, draft = self.ui, self.draft
        self._draw_board(box.cut_left(box.height, 24))
        self._draw_tools(box)
        if len(sides := draft.game.sides) > 1:
            mover = draft.position.player if draft.position else draft.player
            labels = [f"{side} to move" for side in sides]
            widgets.segments(ui, "Mover", box.cut_top(36, 8), labels, mover, draft.set_player)
        self._draw_rights(box)
        commands = self._commands()
        for at in reversed(range(0, len(commands), 2)):
            for action, place in zip(
                commands[at:], box.cut_bottom(34, 6).columns(2, 6), strict=False
            ):
                widgets.button(ui, place, action)
        if draft.position:
            text = str(draft.position)
            height = len(ui.wrap(text, box.width, SMALL, 3)) * SMALL * LINE_SPACING
            ui.paragraph(text, box.cut_bottom(height + 4), ui.theme.muted, SMALL)
        words, is_warning = self._verdict()
        box.cut_top(4)
        ui.paragraph(words, box, ui.theme.warning if is_warning else ui.theme.muted, 13)
        if self._is_dragging and self._held:
            paint.blit_centred(
                ui.surface, self.board.piece(self._held[1], self.board.size), ui.pointer
            )

    def press(self, point: Point) -> None:
        cell, draft = self.board.cell_at(point), self.draft
        if cell is None:
            return
        if self.tool != HAND:
            is_there = draft.at(cell) == self.tool and cell not in draft.doubtful
            self._ink = EMPTY if is_there else self.tool
            draft.put(cell, self._ink)
        elif self._selected and self._selected != cell:
            draft.move(self._selected, cell)
            self._selected = None
        elif cell in draft.doubtful or draft.at(cell) != EMPTY:
            self._held = (cell, draft.at(cell), point)

    def move(self, point: Point) -> None:
        cell = self.board.cell_at(point)
        if self._ink and cell and self.draft.at(cell) != self._ink:
            self.draft.put(cell, self._ink)
        if self._ink or self._held:
            self.ui.redraw()

    def release(self, point: Point) -> None:
        held, was_dragged, target = self._held, self._is_dragging, self.board.cell_at(point)
        self._held = self._ink = None
        if held is None:
            return
        (source, symbol, _), draft = held, self.draft
        if source is None:
            if target:
                draft.put(target, symbol)
        elif was_dragged and target != source:
            self._selected = None
            if target:
                draft.move(source, target)
            elif self._pieces:
                draft.put(source, EMPTY)
        elif source in draft.doubtful:
            draft.doubtful.remove(source)
        else:
            self._selected = None if self._selected else source

    def take(self, symbol: str, point: Point) -> None:
        """Pick a piece up from beside the board."""
        self._held = (None, symbol, point)

    def choose(self, tool: str) -> None:
        self.tool, self._selected = tool, None

    @property
    def _is_dragging(self) -> bool:
        held = self._held
        is_piece = held is not None and held[1] != EMPTY
        return bool(held and is_piece and math.dist(held[2], self.ui.pointer) >= DRAG_PIXELS)

    def _commands(self) -> list[Action]:
        draft = self.draft
        commands = [
            Action("Start position", "rotate-cw", "S", lambda: draft.load(draft.game.start())),
            Action("As text...", "keyboard", "T", self._prompt),
        ]
        if self._pieces:
            commands.append(Action("Clear", "trash-2", "C", draft.clear))
            commands.append(Action("Flip", "arrow-up-down", "F", self._flip))
        if self._pieces and self.board.pieces_slide:
            commands.append(Action("Turn the pieces", "undo-2", "O", self._turn))
        return commands

    def _verdict(self) -> tuple[str, bool]:
        """Say what is wrong with the position, or else how to edit it, and which that is."""
        draft = self.draft
        doubts = counted(len(draft.doubtful), "doubtful cell")
        warnings = [f"{draft.fault[:1].upper()}{draft.fault[1:]}."] if draft.fault else []
        warnings += [f"{doubts}: correct each, or click to confirm it."] if draft.doubtful else []
        if draft.position and (outcome := draft.position.outcome()):
            warnings.append(f"The game is over here: {outcome.reason}.")
        advice = "Drag a tile onto another, or click the two, and they change places."
        if self._pieces:
            advice = "Choose a piece and click, or drag it. The right button removes one."
        return " ".join(warnings) or advice, bool(warnings)

    def _draw_board(self, box: Box) -> None:
        ui, board, draft = self.ui, self.board, self.draft
        board.place(ui.rect(box), self._flipped)
        ui.region("editor board", ui.box(board.rect), handler=self, right_drag=self._erase)
        lifted = self._held[0] if self._held and self._is_dragging else None
        board.draw(ui.surface, Scene(draft.cells, lifted=lifted))
        if self._selected:
            paint.fill(ui.surface, board.square(self._selected), board.selected_tint)
        for cell in draft.doubtful:
            paint.outline(ui.surface, board.square(cell), WORSE, board.size // 8, ui.px(3))
            shapes.draw_badge(ui.surface, board, cell, "?", WORSE)
        paint.round_off(ui.surface, board.rect, ui.theme.panel, ui.px(CORNER_RADIUS))

    def _draw_tools(self, box: Box) -> None:
        ui = self.ui
        rows = [
            each[at : at + TOOLS_PER_ROW]
            for each in self._pieces
            for at in range(0, len(each), TOOLS_PER_ROW)
        ]
        for symbols in rows:
            places = box.cut_top(TOOL_SIDE, 6).columns(TOOLS_PER_ROW, 6)
            for symbol, place in zip(symbols, places, strict=False):
                ui.region(f"piece {symbol}", place, handler=_Stock(self, symbol))
                ui.fill(place, self.board.badge, RADIUS)
                ui.image(self.board.piece(symbol, ui.px(TOOL_SIDE - 6)), place)
                if symbol == self.tool:
                    ui.outline(place.inset(-2), ui.theme.link, RADIUS + 2, 3)
        tools = ((HAND, "Move", "hand"), (EMPTY, "Erase", "eraser")) if rows else ()
        for (tool, label, icon), place in zip(
            tools, box.cut_top(36 * bool(rows), 8).columns(2, 6), strict=False
        ):
            action = Action(label, icon, "", partial(self.choose, tool))
            widgets.button(ui, place, action, "primary" if tool == self.tool else "plain")

    def _draw_rights(self, box: Box) -> None:
        ui, rights = self.ui, [*self.draft.rights.items()]
        for at in range(0, len(rights), 2):
            places = box.cut_top(26).columns(2, 6)
            for (name, is_granted), place in zip(rights[at:], places, strict=False):
                ui.region(name, place, partial(self.draft.toggle, name))
                widgets.switch(ui, place.cut_left(32, 8), is_granted)
                ui.text(name, place, size=SMALL)

    def _erase(self, start: Point, end: Point) -> None:
        if self._pieces and (cell := self.board.cell_at(end)):
            self.draft.put(cell, EMPTY)

    def _flip(self) -> None:
        self._flipped = not self._flipped

    def _prompt(self) -> None:
        game, text = self.draft.game, str(self.draft.position or "")
        advice = "The position's text, as Ctrl+C copies it and --position takes it."

        def check(text: str) -> str:
            return f"{game.sides[game.parse(text).player]} to move"

        self.host.open(Prompt(self.host, "The position as text", advice, text, self._read, check))

    def _paste(self, text: str) -> None:
        if read := pictures.on_clipboard(text, self.draft.game.argument):
            show = partial(edit_picture, self.host, setup=self.host.screen.setup)
            self.host.wait_for("Reading the picture", read, show)
        else:
            self._read(text)

    def _turn(self) -> None:
        """Take the board as seen from the other side: it looks the same, but its cells change."""
        self.draft.turn()
        self._flip()

    def _read(self, text: str) -> None:
        self.draft.load(self.draft.game.parse(text))

    def _play(self) -> None:
        if position := self.draft.position:
            self.host.begin(self._setup_for(position), position)

    def _analyse(self) -> None:
        if position := self.draft.position:
            self.host.load("Setting up the board", lambda loader: loader.view(Record.of(position)))


class _Stock:
    """A kind of piece beside the board. A click makes it the tool, and a drag takes one."""

    def __init__(self, editor: EditorDialog, symbol: str) -> None:
        self._editor, self._symbol = editor, symbol

    def press(self, point: Point) -> None:
        self._editor.take(self._symbol, point)

    def move(self, point: Point) -> None:
        self._editor.move(point)

    def release(self, point: Point) -> None:
        self._editor.release(point)
        if self._editor.board.cell_at(point) is None:
            self._editor.choose(self._symbol)
