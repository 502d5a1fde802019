"""Measures what the tournament runner costs: `python -m tests.benchmarks.throughput [PART]...`.

The parts are `engines`, `python` and `memory`. Run it on a quiet machine with two cores or more.
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

import games
from arena.tournament.event import Event
from arena.tournament.options import Options
from arena.tournament.runner import run
from arena.tournament.store import FILE_NAME
from bots.outside.processes import find_program
from games import formats
from games.plumbing.system import MEGABYTE
from games.record import Record
from tests.arena.tournament.fixtures import watching

WARM_UP = 0.1
"""The share of a run's games that is left out of its rate, while processes start."""
FIRST_MOVE_BOT = "def choose(position, limits):\n    return position.legal_moves()[0]\n"


@dataclass
class Probe:
    """Notes the time, and the processor time and memory of every process, at chosen games."""

    marks: tuple[int, ...]
    notes: dict[int, tuple[float, float, float]] = field(default_factory=dict)

    def tick(self, event: Event) -> None:
        if event.played in self.marks and event.played not in self.notes:
            self.notes[event.played] = usage()


def usage() -> tuple[float, float, float]:
    """Return the time, and the processor seconds and megabytes of this process and all below."""
    now, seconds, size = time.perf_counter(), 0.0, 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:2])
            size += process.memory_info().rss
    return now, seconds, size / MEGABYTE


@dataclass(frozen=True)
class Pace:
    """Seconds for each game: on the wall, of processor, and on the wall from start to report."""

    wall: float
    processor: float
    overall: float

    @classmethod
    def of(cls, probe: Probe, overall: float) -> "Pace":
        """Compare a probe's first note with its last."""
        first, last = probe.marks[0], probe.marks[-1]
        wall, processor, _ = (
            (after - before) / (last - first)
            for before, after in zip(probe.notes[first], probe.notes[last], strict=True)
        )
        return cls(wall, processor, overall / last)

    def __str__(self) -> str:
        return (
            f"{1 / self.wall:.1f} games/s ({1 / self.overall:.1f} with start-up and reports), "
            f"{1000 * self.processor:.1f} ms of processor a game"
        )


def refereed(options: Options) -> tuple[Pace, list[list[str]]]:
    """Run a match, and return its pace and the moves of its games."""
    probe = Probe((int(WARM_UP * options.games_each), options.games_each))
    started = time.perf_counter()
    with watching(probe.tick):
        folder = run(replace(options, fresh=True)).folder
    pace = Pace.of(probe, time.perf_counter() - started)
    with closing(sqlite3.connect(folder / FILE_NAME)) as results:
        rows = results.execute("SELECT moves FROM games ORDER BY number")
        return pace, [moves.split() for (moves,) in rows]


@contextmanager
def _engine(program: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        _exchange(engine, "uci", b"uciok")
        yield engine


def _exchange(engine: subprocess.Popen[bytes], command: str, answer: bytes) -> bytes:
    assert engine.stdin and engine.stdout
    engine.stdin.write(f"{command}\n".encode())
    engine.stdin.flush()
    return next(line for line in engine.stdout if line.startswith(answer))


def bare_loop(program: str, played: list[list[str]]) -> Pace:
    """Play the same games over bare pipes. With no rules, it is told how long each one is."""
    book = games.load("chess").opening_plies
    probe = Probe((int(WARM_UP * len(played)), len(played)))
    started = time.perf_counter()
    with ExitStack() as stack:
        engines = [stack.enter_context(_engine(program)) for _ in range(2)]
        for number, game in enumerate(played, 1):
            for engine in engines:
                _exchange(engine, "ucinewgame\nisready", b"readyok")
            moves = " ".join(game[:book])
            for ply in range(book, len(game)):
                command = f"position startpos moves {moves}\ngo depth 1"
                moves += " " + _exchange(engines[ply % 2], command, b"bestmove").split()[1].decode()
            if moves.split() != game:
                raise RuntimeError(f"the bare loop played game {number} differently")
            if number in probe.marks:
                probe.notes[number] = usage()
    return Pace.of(probe, time.perf_counter() - started)


def engines(count: int = 600) -> None:
    """Stockfish against itself at depth 1: bare pipes, one job and two, and those with a book."""
    program = find_program("stockfish") or sys.exit("stockfish is not installed")
    options = Options("chess", (f"uci({program!r})",) * 2, "match", count, depth=1, seed=1, jobs=1)
    one, played = refereed(options)
    bare = bare_loop(program, played)
    two, _ = refereed(replace(options, jobs=2))
    print(f"Stockfish at depth 1, {count} games of {sum(map(len, played)) / count:.0f} plies")
    print(f"  bare pipes: {bare}")
    print(f"  one job:    {one}: {bare.wall / one.wall:.2f}x bare pipes")
    print(f"  two jobs:   {two}: {one.wall / two.wall:.2f}x one job")
    start, book = games.load("chess").start(), Path("book.pgn")
    lines = (start.play_all(moves[: start.game.opening_plies]) for moves in played[::2])
    book.write_text("".join(formats.write(Record.of(each)) for each in lines))
    options = replace(options, openings=str(book), openings_in_order=True)
    one, two = (refereed(replace(options, jobs=jobs))[0] for jobs in (1, 2))
    print("The same games, with their openings from a file")
    print(f"  one job:    {one}: {bare.wall / one.wall:.2f}x bare pipes")
    print(f"  two jobs:   {two}: {one.wall / two.wall:.2f}x one job")


def python(count: int = 600) -> None:
    """Two isolated Python bots that answer at once, so that all the time is overhead."""
    Path("first.py").write_text(FIRST_MOVE_BOT)
    options = Options("othello", ("first.py",) * 2, "match", count, nodes=1, seed=1, jobs=1)
    options = replace(options, openings="none")
    one, played = refereed(options)
    two, _ = refereed(replace(options, jobs=2))
    moves = sum(map(len, played)) / count
    print(f"Isolated Python bots, {count} games of Othello")
    print(f"  one job:    {one}: {1000 * one.wall / moves:.3f} ms a move, everything included")
    print(f"  two jobs:   {two}: {one.wall / two.wall:.2f}x one job")


def memory(count: int = 100_000) -> None:
    """The memory of the runner and its worker over a long match."""
    probe = Probe((count // 10, count))
    with watching(probe.tick):
        run(Options("tictactoe", ("random",) * 2, "match", count, seed=1, jobs=1, fresh=True))
    print("Memory of the runner and its worker, in tic-tac-toe")
    for mark, (_, _, megabytes) in probe.notes.items():
        print(f"  after {mark:,} games: {megabytes:.1f} MB")


def run_parts(parts: Sequence[Callable[[], None]], manual: str) -> None:
    """Run the parts named on the command line, or all of them, in a scratch folder."""
    named = {part.__name__: part for part in parts}
    if not set(sys.argv[1:]) <= set(named):
        sys.exit(manual)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in sys.argv[1:] or named:
            named[name]()


if __name__ == "__main__":
    run_parts((engines, python, memory), __doc__)
