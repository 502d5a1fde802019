"""Runs a training from its plan to its report, and logs a line for each generation."""

import logging
from contextlib import closing
from pathlib import Path

from arena.training.loop import Training
from arena.training.plan import Plan
from arena.training.report import columns, write_report

REPORT_SECONDS = 30
WIDTHS = {"Time": 6, "Games": 10, "Against the best": 22, "Elo": 6, "Kept": 4}
USUAL_WIDTH = 9

log = logging.getLogger(__name__)


def run(plan: Plan, folder: Path, seed: int | None, threads: int, cluster: str | None) -> Training:
    """Train in `folder`, going on from any run that is there."""
    training = Training(plan, folder, seed)
    headings: list[str] = []
    reported = training.seconds
    resumed = f", after {training.games:,} {training.method.unit}" if training.history else ""
    log.info(f"Results go to {folder}{resumed}")
    try:
        with closing(training.run(threads, cluster)) as generations:
            for generation in generations:
                texts = columns(generation, training.method.unit)
                widths = [max(len(name), WIDTHS.get(name, USUAL_WIDTH)) for name in texts]
                if list(texts) != headings:
                    headings = list(texts)
                    log.info("  ".join(map(str.rjust, texts, widths)))
                log.info("  ".join(map(str.rjust, texts.values(), widths)))
                if generation.seconds > reported + REPORT_SECONDS:
                    reported = generation.seconds
                    write_report(training)
    finally:
        if training.history:
            write_report(training)
    return training
