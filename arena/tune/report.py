"""Writes a tuning run's course, as a table for spreadsheets and as a page with a plot."""

from pathlib import Path

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from arena.pages.figures import COLOURS, INK, svg
from arena.pages.page import write_page
from arena.pages.spreadsheet import write_csv
from arena.tune.parameters import Parameter
from arena.tune.runner import Tuned


def write_report(tuned: Tuned, folder: Path) -> None:
    """Write `course.csv` and `report.html`."""
    rows = ([games, *values.values()] for games, values in tuned.course)
    write_csv(folder / "course.csv", ["games", *tuned.best], rows)
    match = tuned.confirmation and tuned.confirmation.folder
    write_page(
        folder / "report.html",
        Path(__file__).with_name("report.html"),
        tuned=tuned,
        plots=[plot(tuned, each) for each in tuned.parameters],
        match_page=match and f"{match.name}/report.html",
    )


def plot(tuned: Tuned, parameter: Parameter) -> Markup:
    """Draw one option's value against the games played."""

    def draw(axes: Axes) -> None:
        games = [games for games, _ in tuned.course]
        values = [values[parameter.name] for _, values in tuned.course]
        axes.plot(games, values, marker="o", markersize=3, clip_on=False, label="after each step")
        best = tuned.best[parameter.name]
        axes.axhline(best, color=COLOURS[2], ls="--", label=f"best: {best}")
        if parameter.start is not None:
            axes.axhline(parameter.start, color=INK, ls=":", label=f"start: {parameter.start:g}")
        if parameter.is_logarithmic:
            axes.set_yscale("log")
            is_narrow = parameter.high <= 1000 * parameter.low
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_narrow else (1,)))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axes.yaxis.set_minor_formatter(NullFormatter())
        elif parameter.is_whole:
            axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="Games played", ylabel=parameter.name)
        axes.set(xlim=(0, max(games[-1], 1)), ylim=(parameter.low, parameter.high))
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))

    return svg(draw, height=3)
