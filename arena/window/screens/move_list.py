"""The list of moves: the game in two columns, with its comments and its tree of side lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from arena.window.model import markup
from arena.window.model.controller import Controller
from arena.window.model.outline import Outline, Paragraph, Row
from arena.window.screens.charts import MARK_COLOURS, clock_text
from arena.window.toolkit.layout import Box
from arena.window.toolkit.lazy_list import LazyList
from arena.window.toolkit.theme import WHITE, mix
from arena.window.toolkit.ui import SMALL, Ui
from games.movetree import Node

PUZZLE_MOVES_PER_ROW = 5
ROW_HEIGHT, LINE_HEIGHT, SIZE = 28, 21, 13
MARGIN, MOVE_PADDING, INDENT, DEEPEST_INDENT = 3, 3, 11, 7


@dataclass(slots=True)
class Piece:
    """A move, or those words of a comment that share a line."""

    node: Node
    text: str
    x: float
    width: float
    is_move: bool


class MoveList:
    """Only what is in view is ever laid out, so a study of any size scrolls at the same speed."""

    def __init__(
        self, ui: Ui, controller: Controller, numbers_pairs: bool, on_menu: Callable[[Node], object]
    ) -> None:
        self._ui, self._controller, self._line = ui, controller, controller.line
        self._numbers_pairs, self._on_menu = numbers_pairs, on_menu
        self._per_row = PUZZLE_MOVES_PER_ROW if controller.game.is_puzzle else 2
        self._list_view = LazyList("moves", self._height)
        self._outline = Outline(self._line, self._per_row, is_full=False)
        self._lines: dict[int, list[list[Piece]]] = {}
        """The lines of each paragraph that has been laid out, by its index."""
        self._width = 0.0
        self._built: object = None
        self._fitted: object = None
        self._revealed: object = None

    def draw(self, box: Box) -> None:
        ui, controller = self._ui, self._controller
        is_full = controller.is_exploring and not controller.reviewer.hides_answer
        if self._built != (built := (self._line.revision, is_full)):
            self._built, self._outline = built, Outline(self._line, self._per_row, is_full)
        if self._fitted != (fitted := (built, box.width, ui.scale)):
            self._fitted, self._width, self._lines = fitted, box.width, {}
        if self._revealed != (revealed := (controller.navigator.node, is_full, round(box.height))):
            self._revealed = revealed
            self._reveal(controller.navigator.node, box.height)
        blocks = self._outline.blocks
        if not blocks:
            ui.text("No moves yet", box, ui.theme.faint, align="centre")
        for index, place in self._list_view.items(ui, box, len(blocks)):
            if isinstance(block := blocks[index], Row):
                self._draw_row(block, place)
            else:
                self._draw_paragraph(index, block, place, box)

    def _reveal(self, node: Node, room: float) -> None:
        """Show a node's move, and as much of its comment as there is room for."""
        blocks = self._outline.blocks
        if not blocks:
            return
        while node not in self._outline.block_of and node.parent:
            node = node.parent  # Side lines are hidden, or this is the start.
        index = self._outline.block_of.get(node, 0)
        start, end = 0.0, float(ROW_HEIGHT)
        if isinstance(blocks[index], Paragraph):
            lines = enumerate(self._lay_out(index))
            own = [at for at, line in lines if any(each.node is node for each in line)] or [0]
            start, end = own[0] * LINE_HEIGHT, (own[-1] + 1) * LINE_HEIGHT + 2 * MARGIN
        elif any(each.nodes == [node] for each in blocks[index + 1 : index + 2]):
            end += self._height(index + 1)
        self._list_view.reveal(index, start, end, room)

    def _height(self, index: int) -> float:
        blocks = self._outline.blocks
        if index >= len(blocks) or isinstance(blocks[index], Row):
            return ROW_HEIGHT
        return len(self._lay_out(index)) * LINE_HEIGHT + 2 * MARGIN

    def _number(self, turn: int) -> int:
        if self._numbers_pairs:
            return self._line.first_number + turn // 2
        first = self._line.root.position
        return turn + 1 - (first.player if first else 0)

    def _draw_row(self, row: Row, box: Box) -> None:
        ui, number = self._ui, str(self._number(row.turn))
        ui.text(number, box.cut_left(32, 8), ui.theme.muted, SMALL, align="right")
        cells, skipped = box.columns(self._per_row, 4), row.turn % self._per_row
        for cell in cells[:skipped] if self._per_row == 2 else ():
            ui.text("…", cell.inset(8, 0), ui.theme.faint)
        for node, cell in zip(row.nodes, cells[skipped:], strict=False):
            is_current = self._draw_button(node, cell.inset(0, 1))
            inside, label = cell.inset(8, 0), self._line.label(node)
            if mark := markup.mark_of(node):
                tag = inside.cut_right(22, 5).centred(22, 17)
                ui.fill(tag, MARK_COLOURS[mark], 8)
                ui.text(mark, tag, WHITE, 11.5, bold=True, align="centre")
            label = f"{label} {markup.signs_of(node)}".rstrip()
            ui.text(label, inside, WHITE if is_current else None, bold=is_current)
            if (seconds := markup.clock_of(node)) is not None:
                reading, ink = clock_text(seconds), WHITE if is_current else ui.theme.muted
                if ui.measure(label, bold=True) + ui.measure(reading, 11) + 4 <= inside.width:
                    ui.text(reading, inside, ink, 11, align="right")

    def _draw_button(self, node: Node, box: Box) -> bool:
        """Make a move clickable, tint it if need be, and say whether it is the one shown."""
        ui, navigator = self._ui, self._controller.navigator
        ply = self._line.ply_of.get(node)
        name = f"move {ply}" if ply and node.move else f"node {id(node)}"
        go, menu = partial(navigator.go, node), lambda *points: self._on_menu(node)
        hovered = ui.region(name, box, go, tip=node.flag, right_drag=menu)
        is_current = node is navigator.node
        if is_current or hovered:
            ui.fill(box, ui.theme.accent if is_current else ui.theme.hover, 5)
        return is_current

    def _draw_paragraph(self, index: int, paragraph: Paragraph, box: Box, view: Box) -> None:
        ui, theme = self._ui, self._ui.theme
        ui.fill(box, mix(theme.panel, theme.raised, 0.6))
        depth = min(paragraph.depth, DEEPEST_INDENT)
        for level in range(depth):
            ui.fill(Box(box.x + 8 + level * INDENT, box.y, 1.5, box.height), theme.faint)
        if paragraph.starts_line:
            x, y = box.x + 8 + (depth - 1) * INDENT, box.y + MARGIN + LINE_HEIGHT / 2
            ui.fill(Box(x, y, INDENT - 3, 1.5), theme.faint)
        first = max(int((view.y - box.y - MARGIN) // LINE_HEIGHT), 0)
        count = int(view.height // LINE_HEIGHT) + 2
        for at, line in enumerate(self._lay_out(index)[first : first + count], first):
            y = box.y + MARGIN + at * LINE_HEIGHT
            for piece in line if y < view.bottom else ():
                self._draw_piece(piece, Box(box.x + piece.x, y, piece.width, LINE_HEIGHT))

    def _draw_piece(self, piece: Piece, box: Box) -> None:
        ui, node = self._ui, piece.node
        if not piece.is_move:
            box.width += SIZE  # Words are measured one by one, which can differ a little.
            ui.text(piece.text, box, ui.theme.muted, SIZE)
            return
        ink = ui.theme.text if node.position else ui.theme.warning
        ui.text(
            piece.text, box, WHITE if self._draw_button(node, box) else ink, SIZE, align="centre"
        )

    def _lay_out(self, index: int) -> list[list[Piece]]:
        if index in self._lines:
            return self._lines[index]
        paragraph, measure = self._outline.blocks[index], self._ui.measure
        assert isinstance(paragraph, Paragraph)
        left = 6 + min(paragraph.depth, DEEPEST_INDENT) * INDENT
        right, x = self._width - 6, float(left)
        lines: list[list[Piece]] = [[]]
        for node, text, is_move in self._words(paragraph):
            last = lines[-1][-1] if lines[-1] else None
            if last and not (is_move or last.is_move) and last.node is node and text != "\n":
                if last.x + (width := measure(last.text + text, SIZE)) <= right:
                    last.text, last.width, x = last.text + text, width, last.x + width + 2
                    continue
                x = right
            text = text.strip(" ")
            width = measure(text, SIZE) + 2 * MOVE_PADDING * is_move
            if text == "\n" or (last and x + width + MOVE_PADDING > right):
                x = left
                lines.append([])
            if text != "\n":
                x += 0 if is_move else MOVE_PADDING
                lines[-1].append(Piece(node, text, x, min(width, right - x), is_move))
                x += width
        self._lines[index] = lines
        return lines

    def _words(self, paragraph: Paragraph) -> Iterator[tuple[Node, str, bool]]:
        """List a paragraph's moves and words, each with its node and whether it is a move."""
        turn, needs_number = paragraph.turn, True
        for node in paragraph.nodes:
            if paragraph.has_moves:
                yield node, self._written(node, turn, needs_number), True
            words = markup.words_of(node, self._line.game)
            for word in re.findall(r"\n| ?\S{1,20}", words):
                yield node, word, False
            turn, needs_number = turn + bool(node.move), bool(words) or not node.move

    def _written(self, node: Node, turn: int, needs_number: bool) -> str:
        if not node.move:
            is_set_up = node.parent is not None and node.position != node.parent.position
            return "Set-up" if is_set_up else "Note"
        is_reply = self._numbers_pairs and turn % 2
        number = f"{self._number(turn)}{'…' if is_reply else '. '}"
        is_numbered = needs_number or (self._numbers_pairs and not is_reply)
        move = self._line.label(node) + markup.mark_of(node)
        return f"{number * is_numbered}{move} {markup.signs_of(node)}".rstrip()
