"""Draws a search's results: the evaluation bar, the best lines, and the review's graph."""

import math
from collections.abc import Callable
from functools import partial

from arena.review import GRADES, MARKS, Review
from arena.window.model.analysis import Analysis
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import WHITE, Colour
from arena.window.toolkit.ui import SMALL, Ui
from arena.wording.numbers import counted

ANALYSIS_HEIGHT, LINES_HEIGHT, LINE_HEIGHT, SUMMARY_HEIGHT = 72, 106, 25, 21
BAR_SECONDS, LOW_SECONDS = 0.35, 10
MARK_COLOURS = {
    "??": "#d6409f",
    "?": "#e07c0a",
    "?!": "#3d8bfd",
    "!?": "#7a6bd6",
    "!": "#14917f",
    "!!": "#14917f",
}


def clock_text(seconds: float) -> str:
    """Write a clock's reading, with tenths once it is low."""
    if seconds < LOW_SECONDS:
        return f"0:{math.floor(seconds * 10) / 10:04.1f}"
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


class EvaluationBar:
    """Shows each player's share of the expected result, from that player's end of the board."""

    def __init__(self, ui: Ui, colours: tuple[Colour, Colour]) -> None:
        self._ui, self._colours = ui, colours
        self._from = self._to = self._since = 0.0

    def draw(self, box: Box, value: float | None, orientation: int) -> None:
        """Move towards `value`, which is player 0's, or stay if there is none."""
        ui = self._ui
        eased = paint.ease((ui.now - self._since) / BAR_SECONDS)
        shown = self._from + (self._to - self._from) * eased
        if value is not None and abs(value - self._to) > 0.005:
            self._from, self._to, self._since = shown, value, ui.now
        if ui.now < self._since + BAR_SECONDS:
            ui.redraw()
        share = (1 + (-shown if orientation else shown)) / 2
        ui.fill(box, self._colours[1 - orientation], 5)
        with ui.clipped(box.inset(0).cut_bottom(box.height * share)):
            ui.fill(box, self._colours[orientation], 5)
        ui.outline(box, ui.theme.faint, 5)
        ui.fill(box.centred(box.width, 2), ui.theme.accent)


def draw_analysis(
    ui: Ui,
    box: Box,
    analysis: Analysis | None,
    when_empty: str,
    play: Callable[[str], object] | None = None,
) -> None:
    """Write an evaluation, the search's statistics, and the best line.

    Given the means to `play` a move, list the best few lines instead, each to be clicked.
    """
    muted = ui.theme.muted
    if analysis is None:
        ui.paragraph(when_empty, box, muted, SMALL)
        return
    choice, top = analysis.choice, box.cut_top(28, 4)
    headline, line = analysis.advantage, ""
    if analysis.position.game.is_puzzle:
        headline = counted(len(choice.line), "move") if choice.value else ""
        kind = "A shortest solution" if choice.exact else "A solution"
        line = f"{kind}, found among {counted(choice.nodes, 'node')} in {choice.seconds:.3f} s"
        line = line if choice.value else "Searching..."
    if headline:
        ui.text(headline, top.cut_left(ui.measure(headline, 17, True), 8), size=17, bold=True)
    statistics = analysis.statistics
    if ui.measure(statistics, SMALL) > top.width:
        statistics = statistics.replace(" nodes", "").replace("  ·  ", " · ")
    ui.text(statistics, top, muted, SMALL, align="right" if headline else "left")
    if play is None:
        ui.paragraph(choice.explanation or line or "  ".join(analysis.line), box, ui.theme.text, 13)
        return
    for rank, (move, score, words) in enumerate(analysis.lines, 1):
        row = box.cut_top(LINE_HEIGHT)
        if ui.region(f"line {rank}", row.inset(-4, 0), partial(play, move)):
            ui.fill(row.inset(-4, 0), ui.theme.raised, 6)
        if score and not line:
            ui.text(score, row.cut_left(44, 6), ui.theme.link, 13, bold=True)
        ui.text(words.replace(" ", "  "), row, size=13)
    ui.paragraph(choice.explanation or line, box, muted, SMALL)


class ReviewGraph:
    """The expected result over a whole game, and each player's marks. A click goes to a move."""

    def __init__(
        self, ui: Ui, colours: tuple[Colour, Colour], go_to: Callable[[int], None]
    ) -> None:
        self._ui, self._colours, self._go_to = ui, colours, go_to
        self._plot, self._plies = Box(0, 0, 1, 1), 1

    def draw(self, box: Box, review: Review, ply: int, orientation: int) -> None:
        ui, sides = self._ui, review.record.start.game.sides
        for player in reversed(range(len(sides))):
            self._draw_summary(box.cut_bottom(SUMMARY_HEIGHT), review, player)
        frame = box.cut_top(box.height - 5)
        self._plot, self._plies = frame.inset(7), max(len(review.record.moves), 1)
        sign = -1 if orientation else 1
        places = {at: self._place(at, sign * value) for at, value in sorted(review.values.items())}
        ui.region("graph", frame, drag=self._drag)
        ui.fill(frame, self._colours[1 - orientation] if places else ui.theme.faint)
        if places:
            curve = list(places.values())
            right = frame.right if self._plies in places else curve[-1][0]
            outline = [(frame.x, frame.bottom), (frame.x, curve[0][1]), *curve]
            outline += [(right, curve[-1][1]), (right, frame.bottom)]
            with ui.clipped(frame):
                pixels = [(x * ui.scale, y * ui.scale) for x, y in outline]
                paint.polygon(ui.surface, pixels, self._colours[orientation])
                ui.fill(Box(right, frame.y, frame.right - right, frame.height), ui.theme.faint)
        ui.fill(frame.centred(frame.width, 1.2), "#8a8f9c")
        ui.fill(Box(self._place(ply, 0)[0] - 1, frame.y, 2, frame.height), ui.theme.accent)
        paint.round_off(ui.surface, ui.rect(frame), ui.theme.panel, ui.px(6))
        ui.outline(frame, ui.theme.faint, 6)
        for index, mistake in review.mistakes.items():
            x, y = places.get(index + 1) or self._place(index + 1, 0)
            spot = Box(x - 6, y - 6, 12, 12)
            hovered = ui.region(f"mistake {index + 1}", spot, partial(self._go_to, index + 1))
            size = 12 if hovered or index + 1 == ply else 8
            ui.image(paint.disc(WHITE, ui.px(size) + 2 * ui.px(1)), spot)
            ui.image(paint.disc(MARK_COLOURS[mistake.mark or "?"], ui.px(size)), spot)

    def _drag(self, point: Point) -> None:
        self._go_to(round((point[0] - self._plot.x) / self._plot.width * self._plies))

    def _place(self, ply: int, value: float) -> Point:
        plot = self._plot
        return plot.x + plot.width * ply / self._plies, plot.y + plot.height * (1 - value) / 2

    def _draw_summary(self, box: Box, review: Review, player: int) -> None:
        """Write a player's accuracy, and count their moves of each grade."""
        ui, counts, accuracy = self._ui, review.counts(player), review.accuracy(player)
        for grade in reversed(GRADES):
            place, count = box.cut_right(46), counts[grade]
            ui.region(f"{grade} {player}", place, tip=counted(count, grade).replace("cys", "cies"))
            tag = place.cut_right(22, 4).centred(22, 15)
            ui.fill(tag, MARK_COLOURS[MARKS[grade]] if count else ui.theme.faint, 7)
            ui.text(MARKS[grade], tag, WHITE, 11, bold=True, align="centre")
            ui.text(str(count), place, None if count else ui.theme.muted, SMALL, align="right")
        side = review.record.start.game.sides[player]
        ui.text(side, box.cut_left(46, 4), size=SMALL, bold=True)
        ui.text("" if accuracy is None else f"{accuracy:.0f}% accuracy", box, size=SMALL)
