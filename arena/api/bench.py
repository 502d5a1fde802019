"""`run_bench`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.api.calling import Folder, public
from arena.api.results import Fields, Part, Shown, with_attributes
from arena.bench.report import check_folder, summaries, write_report
from arena.bench.runner import Bench, BenchOptions
from arena.bench.tables import Section, tabulate
from arena.clock import TimeControl
from arena.tournament.options import plain
from bots.players import PlayerLike, as_players
from games.game import Game
from games.plumbing.folders import data_folder
from games.plumbing.spec import conform
from games.plumbing.system import typed_path

File = str | os.PathLike[str]


class BenchResult(Shown, list[Fields]):
    """A row for each bot and suite."""

    def __init__(self, bench: Bench, finished: Sequence[Any], page: Path | None) -> None:
        super().__init__(with_attributes(summaries(bench.findings)))
        self._finished = finished
        self.page = page
        """The report, if one was written."""
        runs = [run for runs in bench.findings.runs for run in runs]
        self.tracebacks = {run.bot: run.traceback for run in runs if run.traceback}
        """For each bot that failed, its traceback or its last output."""
        self.nodes_by_depth = {
            variant.name: variant.nodes
            for ablation in bench.findings.ablations
            for variant in ablation.counted
        }
        """For each search in that plot, the mean nodes at depths 1, 2 and so on."""

    def parts(self) -> list[Part]:
        parts = []
        for section in map(tabulate, self._finished):
            notes = [*(line for lines in section.verdicts for line in lines), *section.warnings]
            parts.append(
                Part(section.title, section.caption, section.headings, section.rows, notes=notes)
            )
        return [
            *parts,
            *(Part(f"Why {name} failed", log=log) for name, log in self.tracebacks.items()),
        ]

    def plots(self) -> list[list[str]]:
        from arena.bench.plots import plot

        return [[figure] if figure else [] for figure in map(plot, self._finished)]


@public
def run_bench(
    game: str | Game | None = None,
    bots: PlayerLike | Sequence[PlayerLike] | Mapping[str, PlayerLike] = (),
    *,
    suite: File | Sequence[File] = (),
    people: File | None = None,
    encoding: str | None = None,
    movetime: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    count: int | None = None,
    repeats: int = 1,
    seed: int = 0,
    studies: bool | None = None,
    think: Sequence[float] = (),
    games: int | None = None,
    out: Folder = None,
    on_section: Callable[[Section], None] | None = None,
) -> BenchResult:
    """Compare searches on problems with known answers. The options are those of `arena bench`.

    `bots` lists players, or maps names to them. No file is written unless `out` names a folder,
    or is True for the user's data folder. `on_section` is given each table as it is finished.
    """
    players = as_players(bots)
    files = [typed_path(_checked(each, str, "suite")) for each in _listed(suite)]
    times = [_checked(each, float, "think") for each in _listed(think)]
    wants_studies = bool(times or games) or not (files or players or people)
    bench = Bench(
        BenchOptions(
            game=_checked(game, str | None, "game"),
            suites=files,
            bots=players,
            control=TimeControl(plain(movetime), plain(nodes), plain(depth)),
            seed=_checked(seed, int, "seed"),
            count=_checked(count, int | None, "count"),
            repeats=_checked(repeats, int, "repeats"),
            studies=wants_studies if studies is None else studies,
            times=times,
            games=_checked(games, int | None, "games"),
            encoding=encoding,
            people=None if people is None else typed_path(_checked(people, str, "people")),
            plots_depth=studies is None and not files,
        )
    )
    folder, finished, page = _folder(out), [], None
    try:
        try:
            for finding in bench.run():
                finished.append(finding)
                if on_section is not None:
                    on_section(tabulate(finding))
        finally:  # What was finished before an interruption is kept.
            if folder is not None and bench.findings:
                page = write_report(bench.findings, folder)
    except KeyboardInterrupt:
        if not bench.findings:
            raise
        raise KeyboardInterrupt(BenchResult(bench, finished, page)) from None
    return BenchResult(bench, finished, page)


def _folder(out: Folder) -> Path | None:
    if out is None or isinstance(out, bool):
        return data_folder("bench") if out else None
    folder = typed_path(_checked(out, str, "out"))
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _checked(value: object, annotation: Any, name: str) -> Any:
    return conform(plain(value), annotation, repr(name))


def _listed(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]
