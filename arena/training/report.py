"""A training run's page, with its curves, and its history for spreadsheets."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.pages.spreadsheet import write_csv
from arena.training.loop import Training
from arena.training.plan import Generation
from arena.wording.numbers import interval_text, signed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Measure = Callable[[Generation], float | None]
LONGEST_IN_SECONDS = 180


def clock_text(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def columns(row: Generation, unit: str) -> dict[str, str]:
    """Write out a generation for people, leaving out what its method does not measure."""
    texts = {"Generation": str(row.number), "Time": clock_text(row.seconds)}
    texts[unit.title()] = f"{row.games:,}"
    if row.loss is not None:
        texts["Loss"] = f"{row.loss:.4g}"
    texts |= {name: _number_text(name, value) for name, value in row.figures.items()}
    if row.elo is not None:
        texts["Against the best"] = f"{signed(row.lead)} ({interval_text(row.low, row.high)})"
        texts["Elo"] = signed(row.elo)
        texts["Kept"] = "yes" if row.is_promoted else "no"
    return texts


def bot_spec(training: Training) -> str:
    """Name the bot that plays by the run's best weights."""
    return training.method.bot.format(
        json.dumps(str(training.folder.weights_path), ensure_ascii=False)
    )


def write_report(training: Training) -> None:
    """Write `report.html` and `history.csv`."""
    from arena.pages.figures import svg
    from arena.pages.page import write_page

    history, folder = training.history, training.folder.path
    names = list(dict.fromkeys(name for row in history for name in row.figures))
    measures: dict[str, Measure] = {
        "Elo": lambda row: row.elo,
        "Loss": lambda row: row.loss,
        **{name: partial(_figure, name) for name in names},
    }
    plots = {
        name: svg(partial(_curve, history, name, measure), 5, 3)
        for name, measure in measures.items()
        if len(history) > 1 and any(measure(row) is not None for row in history)
    }
    rows = [columns(row, training.method.unit) for row in history]
    write_page(
        folder / "report.html",
        Path(__file__).with_name("report.html"),
        training=training,
        command=training.plan.command(training.folder.seed),
        bot=bot_spec(training),
        plots=plots,
        headings=list(dict.fromkeys(heading for row in rows for heading in row)),
        rows=rows,
    )
    fields = ["number", "seconds", "games", "loss", "lead", "low", "high", "elo", "is_promoted"]
    lines = ([*map(vars(row).get, fields), *map(row.figures.get, names)] for row in history)
    write_csv(folder / "history.csv", fields + names, lines)


def _number_text(name: str, number: float) -> str:
    if name.endswith("%"):
        return f"{number:.2f}"
    return f"{round(number):,}" if number.is_integer() else f"{number:.5g}"


def _figure(name: str, row: Generation) -> float | None:
    return row.figures.get(name)


def _curve(history: Sequence[Generation], name: str, measure: Measure, axes: "Axes") -> None:
    unit, label = (1, "Seconds") if history[-1].seconds < LONGEST_IN_SECONDS else (60, "Minutes")
    points = [(row.seconds / unit, value) for row in history if (value := measure(row)) is not None]
    axes.plot(*zip(*points, strict=True), marker="o", markersize=3.5)
    axes.set_xlim(0, history[-1].seconds / unit * 1.03)
    axes.set_xlabel(label)
    axes.set_ylabel(name)
