"""Measures how time and memory grow with the job: `python -m tests.benchmarks.scale [PART]...`.

The parts are `files`, `window` and `events`. Each job runs in a new process, at one size and at
ten times that. Its time is the processor's, and its memory is the most that it added.
"""

import os
import random
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

import games
from arena.cli.files import replay
from arena.ratings.match import score_of
from arena.tournament.job import Job, Played
from arena.tournament.options import Options
from arena.tournament.runner import run
from bots.outside.processes import own_megabytes
from games import formats
from games.formats.movetext import wrapped
from games.record import Record
from tests.benchmarks.throughput import run_parts

FILE_SIZES = (1000, 10_000)
DISTINCT_GAMES = 200
PLIES = 80
"""About the length of a game of chess between people."""
SAMPLING_SECONDS = 0.02
LIKELY, CERTAIN = 6, 10_000
"""The Elo from each bot to the next, where any may win and where the stronger always does."""


def _as_ggf(record: Record) -> str:
    moves = (f"{'BW'[ply % 2]}[{move}]" for ply, move in enumerate(record.moves))
    return f"(;GM[Othello]PB[Ann]PW[Bob]{''.join(moves)};)\n"


def _as_othello_pgn(record: Record) -> str:
    return f'[Game "Othello"]\n\n{wrapped(["1.", *record.moves, record.result])}\n\n'


FORMATS: dict[str, tuple[str, Callable[[Record], str]]] = {
    "PGN": ("chess", formats.write),
    "PDN": ("checkers", formats.write),
    "SGF": ("go", formats.write),
    "transcripts": ("othello", formats.write),
    "Othello PGN": ("othello", _as_othello_pgn),
    "GGF": ("othello", _as_ggf),
    "move lists": ("tictactoe", formats.write),
}


def _random_record(game: str, seed: int) -> Record:
    chance, position = random.Random(seed), games.load(game).start()
    while position.ply < PLIES and (moves := position.legal_moves()):
        position = position.play(chance.choice(moves))
    return Record.of(position, players=("Ann", "Bob"), tags={"Event": "Scale", "Round": str(seed)})


def _file_of(kind: str, size: int) -> Path:
    game, write = FORMATS[kind]
    texts = [write(_random_record(game, seed)) for seed in range(min(size, DISTINCT_GAMES))]
    path = Path(f"{kind} {size}")
    path.write_text("".join(islice(cycle(texts), size)), encoding="utf-8")
    return path


class MadeUpPool:
    """A `WorkerPool` that draws results by lot, for bots that are named by their Elo."""

    def __init__(self) -> None:
        self._jobs: deque[Job] = deque()
        self._chance = random.Random(0)
        self._record = formats.write(_random_record("tictactoe", 0))

    @property
    def has_room(self) -> bool:
        return not self._jobs

    def submit(self, job: Job) -> None:
        self._jobs.append(job)

    def receive(self, seconds: float) -> Played:
        job = self._jobs.popleft()
        first, second = (int(each.name) for each in job.players)
        lead = max(min(first - second, CERTAIN), -CERTAIN)
        winner = int(self._chance.random() >= score_of(lead))
        return Played(job.key, winner, "by lot", 9, 0, job.key, record=self._record, logs=("", ""))

    def ease_off(self) -> bool:
        return False

    def close(self) -> None:
        pass


@contextmanager
def _measured(label: str) -> Iterator[None]:
    process, has_ended = psutil.Process(), threading.Event()
    sizes = [own_megabytes(process)]

    def sample() -> None:
        while not has_ended.wait(SAMPLING_SECONDS):
            sizes.append(own_megabytes(process))

    threading.Thread(target=sample, daemon=True).start()
    started = time.process_time()
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        yield
    has_ended.set()
    seconds, added = time.process_time() - started, max(*sizes, own_megabytes(process)) - sizes[0]
    print(f"  {label:<44}{seconds:6.2f} s{added:6.0f} MB", flush=True)


def _apart(job: Callable[..., None], *arguments: Any) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(job, *arguments).result()


def _replay(kind: str, size: int) -> None:
    path = _file_of(kind, size)
    list(formats.read(_file_of(kind, 1)))
    with _measured(f"{kind}, {size:,} games"):
        replay(path)


def files() -> None:
    """`arena replay`, which reads a file and plays every move of it."""
    print("arena replay")
    for kind in FORMATS:
        for size in FILE_SIZES:
            _apart(_replay, kind, size)


def _open_in_window(size: int) -> None:
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PLYGROUND_DATA="data")
    from arena.window.app import SWITCH_SECONDS, App
    from arena.window.model import import_engines
    from arena.window.screens.opening import open_file

    def wait_for_rows(count: int) -> None:
        while len(getattr(app.dialogs[-1], "rows", ())) < count:
            app.workers.wait(app.step())

    path, app = _file_of("PGN", size), App((1280, 800))
    sys.setswitchinterval(SWITCH_SECONDS)
    import_engines()
    with _measured(f"{size:,} games, until the first is listed"):
        open_file(app, path)
        wait_for_rows(1)
    with _measured(f"{size:,} games, until all are"):
        wait_for_rows(size)
    app.close()


def window() -> None:
    """The list of a file's games, which fills while they are read."""
    print("Opening a PGN file in the window")
    for size in FILE_SIZES:
        _apart(_open_in_window, size)


def _field(size: int, step: int) -> tuple[str, ...]:
    return tuple(f"random(name='{step * place}')" for place in range(size))


def _hold_event(label: str, options: Options) -> None:
    run(replace(options, bots=_field(3, LIKELY), out=f"{options.out} warm-up"), pool=MadeUpPool())
    for step in ("", ", resumed"):
        with _measured(label + step):
            run(options, pool=MadeUpPool())


def events() -> None:
    """Storing, rating and reporting tournaments whose results are made up."""
    print("Tournaments, without the playing")
    usual = Options("tictactoe", _field(100, LIKELY), games=2, openings="none", seed=1)
    cases = {
        "100 bots, 9,900 games": usual,
        "100 bots, 103,950 games": replace(usual, games=21),
        "30 bots in strict order": replace(usual, bots=_field(30, CERTAIN)),
        "100 bots in strict order": replace(usual, bots=_field(100, CERTAIN)),
        "Swiss of 30 bots": replace(usual, format="swiss", bots=_field(30, LIKELY)),
        "Swiss of 300 bots": replace(usual, format="swiss", bots=_field(300, LIKELY)),
        "knockout of 30 bots": replace(usual, format="knockout", bots=_field(30, LIKELY)),
        "knockout of 300 bots": replace(usual, format="knockout", bots=_field(300, LIKELY)),
    }
    for label, options in cases.items():
        _apart(_hold_event, label, replace(options, out=label))


if __name__ == "__main__":
    run_parts((files, window, events), __doc__)
