"""Draws a search's results: the evaluation bar, the best line, and the review's graph."""

from collections.abc import Callable
from functools import partial

from arena.window.model.analysis import Analysis
from arena.window.model.review import GRADES, Review
from arena.window.toolkit import paint, widgets
from arena.window.toolkit.layout import Box
from arena.window.toolkit.paint import Point
from arena.window.toolkit.theme import Colour
from arena.window.toolkit.ui import SMALL, Ui
from arena.wording.numbers import counted

ANALYSIS_HEIGHT, GRAPH_HEIGHT = 72, 84
BAR_SECONDS = 0.35
GRADE_COLOURS = {"??": "#d6409f", "?": "#f08c1a", "?!": "#3d8bfd"}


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


def draw_analysis(ui: Ui, box: Box, analysis: Analysis | None, when_empty: str) -> None:
    """Write an evaluation, the search's statistics, and the best line."""
    muted = ui.theme.muted
    if analysis is None:
        ui.paragraph(when_empty, box, muted, SMALL)
        return
    choice, top = analysis.choice, box.cut_top(28, 4)
    headline, line = analysis.advantage, "  ".join(analysis.line)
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
    ui.paragraph(choice.explanation or line, box, ui.theme.text, 13)


class ReviewGraph:
    """The expected result over a whole game. A click goes to that move."""

    def __init__(
        self, ui: Ui, colours: tuple[Colour, Colour], go_to: Callable[[int], None]
    ) -> None:
        self._ui, self._colours, self._go_to = ui, colours, go_to
        self._plot, self._plies = Box(0, 0, 1, 1), 1

    def draw(self, box: Box, review: Review, ply: int, orientation: int) -> None:
        ui, frame = self._ui, box.cut_top(GRAPH_HEIGHT, 8)
        self._plot, self._plies = frame.inset(7), max(len(review.line.moves), 1)
        sign = -1 if orientation else 1
        places = {at: self._place(at, sign * value) for at, value in sorted(review.values.items())}
        ui.region("graph", frame, drag=self._drag)
        ui.fill(frame, self._colours[1 - orientation] if places else ui.theme.faint)
        if places:
            curve = list(places.values())
            left, right = frame.x if 0 in places else curve[0][0], frame.right
            outline = [(left, frame.bottom), (left, curve[0][1]), *curve]
            outline += [(right, curve[-1][1]), (right, frame.bottom)]
            with ui.clipped(frame):
                pixels = [(x * ui.scale, y * ui.scale) for x, y in outline]
                paint.polygon(ui.surface, pixels, self._colours[orientation])
                ui.fill(Box(frame.x, frame.y, left - frame.x, frame.height), ui.theme.faint)
        ui.fill(frame.centred(frame.width, 1.2), "#8a8f9c")
        ui.fill(Box(self._place(ply, 0)[0] - 1, frame.y, 2, frame.height), ui.theme.accent)
        paint.round_off(ui.surface, ui.rect(frame), ui.theme.panel, ui.px(6))
        ui.outline(frame, ui.theme.faint, 6)
        for at, mistake in review.mistakes.items():
            x, y = places[at]
            spot, words = Box(x - 7, y - 7, 14, 14), f"{review.line.labels[at]}{mistake.sign}"
            hovered = ui.region(f"mistake {at}", spot, partial(self._go_to, at), tip=words)
            size = 13 if hovered or at == ply else 10
            ui.image(paint.disc("#ffffff", ui.px(size) + 2 * ui.px(1)), spot)
            ui.image(paint.disc(GRADE_COLOURS[mistake.sign], ui.px(size)), spot)
        if review.pending:
            widgets.progress(ui, box.centred(box.width, 6), review.progress)
        else:
            self._draw_legend(box, review)

    def _drag(self, point: Point) -> None:
        self._go_to(round((point[0] - self._plot.x) / self._plot.width * self._plies))

    def _place(self, ply: int, value: float) -> Point:
        plot = self._plot
        return plot.x + plot.width * ply / self._plies, plot.y + plot.height * (1 - value) / 2

    def _draw_legend(self, box: Box, review: Review) -> None:
        ui = self._ui
        for _, grade, sign in GRADES:
            count = sum(each.sign == sign for each in review.mistakes.values())
            words = counted(count, grade.lower()).replace("cys", "cies")
            ui.image(paint.disc(GRADE_COLOURS[sign], ui.px(8)), box.cut_left(8, 5))
            ui.text(words, box.cut_left(ui.measure(words, 12), 10), ui.theme.muted, 12)
