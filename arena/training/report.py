"""A training run's page, with its curves, and its history for spreadsheets."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.pages.spreadsheet import write_csv
from arena.training.loop import Training
from arena.training.plan import Generation
from arena.wording.numbers import interval_text, signed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LONGEST_IN_SECONDS = 180


def columns(row: Generation, unit: str) -> dict[str, str]:
    """Write out a generation for people, leaving out what its method does not measure."""
    minutes, seconds = divmod(int(row.seconds), 60)
    texts = {"Generation": str(row.number), "Time": f"{minutes}:{seconds:02}"}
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
    curves = {"Elo": [row.elo for row in history], "Loss": [row.loss for row in history]}
    curves |= {name: [row.figures.get(name) for row in history] for name in names}
    plots = {
        name: svg(partial(_curve, history, name, values), 5, 3)
        for name, values in curves.items()
        if len(history) > 1 and any(value is not None for value in values)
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


def _curve(
    history: Sequence[Generation], name: str, values: list[float | None], axes: "Axes"
) -> None:
    unit, label = (1, "Seconds") if history[-1].seconds < LONGEST_IN_SECONDS else (60, "Minutes")
    timed = zip(history, values, strict=True)
    points = [(row.seconds / unit, value) for row, value in timed if value is not None]
    axes.plot(*zip(*points, strict=True), marker="o", markersize=3.5)
    axes.set_xlim(0, history[-1].seconds / unit * 1.03)
    axes.set_xlabel(label)
    axes.set_ylabel(name)
