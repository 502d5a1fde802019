"""Has kernels compiled into the cache by another process, ahead of need and on demand.

The compiler is mostly Python. On a thread of the window's process it would make frames late, hold
up every other kernel's loading, and be impossible to stop.
"""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.protocols import version
from arena.window.model import import_engines
from games.plumbing import activity
from games.plumbing.folders import cache_folder
from games.plumbing.modules import python_command, python_environment
from games.plumbing.spec import Spec

if TYPE_CHECKING:
    from bots import Bot
    from games.game import Game

PROGRAM = "arena.window.model.precompiling"
USUAL_BOTS = ("level(2)", "best")
"""The first opponent, whose search all the lower levels share, and the one that gives hints."""
PUZZLES = "puzzle"
"""They have no opponent, and a solver's tables are too large to build unasked."""
POLL_SECONDS = 0.05


class Job(NamedTuple):
    """A game's rules, and a bot's search for it if a spec is given."""

    game: str
    bot: str = ""

    @property
    def family(self) -> str:
        """The name that variants with the same kernels share: `go` for `go7(komi=9)`."""
        return re.split(r"[^a-z]", self.game.lower())[0]

    @property
    def receipt(self) -> Path:
        """A file that says that this version has done the job. It ages out with the kernels."""
        name = f"{self.family} {self.bot} {version()} {sys.version_info[:3]}"
        return cache_folder("kernels") / f"{re.sub(r'[^a-z0-9]+', '-', name).strip('-')}.done"


class Precompiler:
    """One process does the jobs: first those that somebody waits for, then the likely ones."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._needed: list[Job] = []
        self._likely: list[Job] = []
        self._current: Job | None = None
        self._process: subprocess.Popen[str] | None = None
        self._manager: threading.Thread | None = None
        self._favourite = ""
        self._closings = 0

    def look_ahead(self, games: Iterable[str]) -> None:
        """Compile what these games will need, unless that has been done. The likeliest is first."""
        families: dict[str, Job] = {}
        for job in map(Job, games):
            families.setdefault(job.family, job)
        rules = [*families.values()]
        opponents = [job for job in rules if job.family != PUZZLES]
        jobs = rules + [job._replace(bot=bot) for bot in USUAL_BOTS for job in opponents]
        try:
            jobs = [job for job in jobs if not job.receipt.exists()]
        except OSError:
            return  # The game that is then started will say what is wrong with the cache.
        with self._changed:
            self._likely = jobs
            self.prefer(rules[0].game)
            self._start()

    def prefer(self, game: str) -> None:
        """Move a game's likely jobs to the front."""
        with self._changed:
            self._favourite = family = Job(game).family
            self._likely.sort(key=lambda job: job.family != family)

    def prepare_rules(self, game: "Game") -> None:
        """Get a game ready to be played. Only a worker calls this."""
        self._do(Job(game.argument), game.start, None)

    def prepare_bot(self, bot: "Bot", game: "Game", stop: threading.Event | None = None) -> None:
        """Get a built-in bot ready. If `stop` is set during a wait, raise `CancelledError`.

        Any other bot has a process of its own to compile in, and is left as it is.
        """
        if not (bot.is_outside or bot.files()):
            self._do(Job(game.argument, str(bot.spec)), lambda: bot.prepare(game), stop)

    def prepare_memory(
        self, game: "Game", path: Path, load: Callable[[], object], stop: threading.Event
    ) -> None:
        """Do `load`, but leave the first reading of a large file of games to the process."""
        spec = Spec("recall", options={"games": str(path), "then": "random"})
        self._do(Job(game.argument, str(spec)), load, stop)

    def close(self) -> None:
        """Drop every job, and end the process. What it has finished stays in the cache."""
        with self._changed:
            self._likely, self._needed, manager = [], [], self._manager
            self._closings += 1
            self._kill()
        if manager:
            manager.join()

    def _do(self, job: Job, work: Callable[[], object], stop: threading.Event | None) -> None:
        try:
            with activity.refusing_slow_work():
                work()
        except activity.SlowWork as slow:
            with activity.announce(slow.description):
                self._wait_for(job, stop or threading.Event())
            work()  # If the process failed, this compiles here, and raises what is wrong.

    def _wait_for(self, job: Job, stop: threading.Event) -> None:
        with self._changed:
            closings, current = self._closings, self._current
            if current and current not in self._needed and current.family != job.family:
                self._kill()
            self._needed.append(job)
            self.prefer(job.game)
            self._start()
            while job in self._needed and not stop.is_set():
                self._changed.wait(POLL_SECONDS)
            if job in self._needed:
                self._needed.remove(job)
            if stop.is_set() or closings != self._closings:
                raise CancelledError

    def _start(self) -> None:
        if self._manager is None and (self._needed or self._likely):
            self._manager = threading.Thread(target=self._manage, name="precompiler", daemon=True)
            self._manager.start()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
        self._current = None

    def _manage(self) -> None:
        import_engines()
        while job := self._take_job():
            process, is_done = self._process, False
            if process and process.stdin and process.stdout:
                is_urgent = job.family == self._favourite
                with suppress(OSError):
                    print(json.dumps([*job, is_urgent]), file=process.stdin, flush=True)
                    is_done = bool(process.stdout.readline())
            with self._changed:
                if self._current is job:  # Else it was put off. One that crashed is given up.
                    self._needed = [each for each in self._needed if each != job]
                    self._likely = [each for each in self._likely if each != job]
                    self._changed.notify_all()
                if not is_done or self._current is not job:
                    self._end_process()
                self._current = None

    def _take_job(self) -> Job | None:
        """Choose the next job, and see that there is a process for it."""

        with self._changed:
            self._current = job = next(iter(self._needed + self._likely), None)
            if job is None:
                self._end_process()
                self._manager = None
            elif self._process is None:
                with suppress(OSError):
                    self._process = subprocess.Popen(
                        [*python_command(PROGRAM), str(os.getpid())],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.DEVNULL,
                        env=os.environ | python_environment(),
                        text=True,
                    )
            return job

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # Leaving closes its pipes, and waits.
                pass


precompiler = Precompiler()
"""The only one, as there is only one cache."""
