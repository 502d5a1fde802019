"""The figures on an event's page."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup
from matplotlib.axes import Axes

from arena.pages.figures import COLOURS, INK, svg
from arena.tournament.event import Event
from arena.tournament.summary import Standing, Summary
from arena.wording.numbers import shortened

INCHES_A_ROW = 0.27
WIDTH = 10


def plot(event: Event, summary: Summary) -> Markup | None:
    """Draw the ratings with their intervals, or for a puzzle, how many each bot solved."""
    rows = [
        row for row in summary.standings if row.games and (summary.is_puzzle or row.elo is not None)
    ]
    if not rows:
        return None
    label = f"Elo, with {event.options.anchor or 'the average'} at 0"
    if summary.lead is not None:
        rows.sort(key=lambda row: row.place)
        label = f"Elo, with {shortened(rows[1].name)} at 0"
    draw = _solved if summary.is_puzzle else partial(_ratings, label=label)
    return svg(lambda axes: draw(axes, rows), WIDTH, 0.8 + INCHES_A_ROW * len(rows))


def llr_plot(event: Event) -> Markup | None:
    """Draw a sequential test's log-likelihood ratio between its bounds, game by game."""
    test, (games, ratios) = event.test, zip(*event.llr_curve.points(), strict=True)
    if test is None or len(games) < 2:
        return None

    def draw(axes: Axes) -> None:
        lower, upper = test.bounds
        ends = (lower, f"H0: {test.elo0:g}", COLOURS[3]), (upper, f"H1: {test.elo1:g}", COLOURS[2])
        for bound, hypothesis, colour in ends:
            axes.axhline(bound, color=colour, linewidth=1, linestyle="--")
            text = f"accept {hypothesis} {test.model} Elo"
            offset = 4, 4 if bound > 0 else -12
            axes.annotate(text, (0, bound), offset, textcoords="offset points", color=colour)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.plot(games, ratios, color=COLOURS[0], linewidth=1.5)
        axes.plot(games[-1], ratios[-1], "o", color=COLOURS[0], markersize=5, clip_on=False)
        axes.set(xlim=(0, games[-1]), xlabel="Games", ylabel="Log-likelihood ratio")
        axes.margins(y=0.12)
        axes.locator_params(axis="x", integer=True)

    return svg(draw, WIDTH, 3.4)


def _ratings(axes: Axes, rows: Sequence[Standing], label: str) -> None:
    ends = [elo for row in rows for elo in (row.elo, row.elo_low, row.elo_high) if elo is not None]
    margin = max(max(ends) - min(ends), 20) / 12
    left, right = min(ends) - margin, max(ends) + margin
    axes.axvline(0, color=INK, linewidth=0.8)
    for height, row in enumerate(rows):
        low, high = row.elo_low, row.elo_high
        if low is not None or high is not None:
            span = [left if low is None else low, right if high is None else high]
            axes.plot(span, [height] * 2, color=COLOURS[0], alpha=0.3, lw=6, solid_capstyle="butt")
        if (low is None) != (high is None):
            end, arrow = (left, "<") if low is None else (right, ">")
            axes.plot(end, height, arrow, color=COLOURS[0], markersize=7, clip_on=False)
        else:
            axes.plot(row.elo or 0, height, "o", color=COLOURS[0], markersize=6)
    axes.set_xlim(left - margin / 4, right + margin / 4)
    _label(axes, rows, label)


def _solved(axes: Axes, rows: Sequence[Standing]) -> None:
    axes.barh(range(len(rows)), [row.wins for row in rows], height=0.55)
    axes.set_xlim(0, max(row.games for row in rows))
    axes.locator_params(axis="x", integer=True)
    _label(axes, rows, "Puzzles solved")


def _label(axes: Axes, rows: Sequence[Standing], label: str) -> None:
    axes.set_yticks(range(len(rows)), [shortened(row.name) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(label)
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines["left"].set_visible(False)
