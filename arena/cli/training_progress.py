"""Shows a training run as it goes: a line for each generation, a live status, and its page."""

import sys
from typing import Self

from rich.console import RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from arena.cli.output import console
from arena.training.loop import Training
from arena.training.plan import Generation
from arena.training.report import clock_text, columns, write_report

REPORT_SECONDS = 30
WIDTHS = {"Time": 6, "Games": 10, "Against the best": 22, "Elo": 6, "Kept": 4}
USUAL_WIDTH = 9


class TrainingProgress:
    """Prints on standard error. Pass `add` to `Training.run`."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self._headings: list[str] = []
        self._reported = training.seconds
        self._live = Live(
            get_renderable=self._status,
            console=console(errors=True),
            transient=True,
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        training = self._training
        resumed = f", after {training.games:,} {training.method.unit}" if training.history else ""
        self._say(f"Training in {training.folder.path}{resumed}")
        if sys.stderr.isatty():
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()
        if self._training.history:
            write_report(self._training)

    def add(self, generation: Generation) -> None:
        texts = columns(generation, self._training.method.unit)
        widths = [max(len(name), WIDTHS.get(name, USUAL_WIDTH)) for name in texts]
        if list(texts) != self._headings:
            self._headings = list(texts)
            self._say("  ".join(map(str.rjust, texts, widths)))
        self._say("  ".join(map(str.rjust, texts.values(), widths)))
        if generation.seconds > self._reported + REPORT_SECONDS:
            self._reported = generation.seconds
            write_report(self._training)

    def _say(self, text: str) -> None:
        console(errors=True).print(text, soft_wrap=True)

    def _status(self) -> RenderableType:
        training = self._training
        share = training.plan.share_done(training.seconds, training.games)
        line = Table.grid(padding=(0, 2))
        line.add_row(
            ProgressBar(1, share, 24), clock_text(training.seconds), str(training.activity)
        )
        return line
