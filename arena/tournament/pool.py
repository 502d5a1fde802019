"""Runs jobs on this machine, in worker processes that die with the runner."""

import os
import pickle
import queue
import subprocess
import threading
import time
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from arena.tournament.field import Entrant
from arena.tournament.job import Job, Played
from arena.tournament.play import JobRunner
from arena.workers import WorkerPool
from bots.outside import processes
from bots.outside.process_tree import ProcessTree
from games.errors import InputError
from games.plumbing import system
from games.plumbing.modules import python_command, python_environment
from games.plumbing.system import usable_cores

BOT_MEGABYTES = 250
"""About what an idle bot's process holds."""
QUICK_SECONDS = 0.25
"""After a game as short as this, a worker gets its next job early, so that it never waits."""
MOST_DEATHS = 3
CLOSING_SECONDS = 2.0
WORKER_ENVIRONMENT = {
    # The games fill the cores, so a library's own threads would only spin.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # A user's function meets a set of moves in the same order each time, and its prints show.
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
}


class WorkerProcess:
    """One process, with the jobs that it has been sent and has not answered."""

    def __init__(
        self,
        answers: "queue.SimpleQueue[tuple[WorkerProcess, object]]",
        capacity: int,
        folder: Path | None,
    ) -> None:
        self.jobs: deque[Job] = deque()
        self.running: int | None = None
        """In a traced job, the player that last began to run."""
        self.depth = 1
        self.answered = time.monotonic()
        self.tree = ProcessTree(
            [
                *python_command("arena.tournament.worker"),
                str(capacity),
                str(folder or os.curdir),
            ],
            {**os.environ, **WORKER_ENVIRONMENT, **python_environment()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.tree.process.stdout is not None
        pipe = os.dup(self.tree.process.stdout.fileno())
        threading.Thread(target=self._listen, args=(pipe, answers), daemon=True).start()

    def send(self, job: Job, is_traced: bool) -> None:
        """Queue a job. If the process has died, its listener is about to say so."""
        self.jobs.append(job)
        pipe = self.tree.process.stdin
        assert pipe is not None
        with suppress(OSError):
            pickle.dump((job, is_traced), pipe)
            pipe.flush()

    def _listen(
        self, pipe: int, answers: "queue.SimpleQueue[tuple[WorkerProcess, object]]"
    ) -> None:
        with open(pipe, "rb") as stream, suppress(EOFError, pickle.UnpicklingError, OSError):
            while True:
                answers.put((self, pickle.load(stream)))
        answers.put((self, None))


class ProcessPool(WorkerPool):
    """Up to `size` workers, started as they are needed. A dead worker's jobs go to a new one."""

    def __init__(
        self, size: int, fitting: int, sharers: int | None = None, folder: Path | None = None
    ) -> None:
        """`fitting` workers fill the cores, and `sharers` share memory. They work in `folder`."""
        self._size, self._fitting = size, fitting
        self._backlog: deque[Job] = deque()
        self._crowded: set[str] = set()
        self._was_crowded = False
        self._folder = folder
        spare = psutil.virtual_memory().available / system.MEGABYTE / 2
        self._capacity = int(spare / (sharers or size) / BOT_MEGABYTES)
        self._workers: list[WorkerProcess] = []
        self._answers: queue.SimpleQueue[tuple[WorkerProcess, object]] = queue.SimpleQueue()
        self._deaths: Counter[str] = Counter()

    def start(self, count: int) -> None:
        """Have `count` workers running, so that they load while the runner does other things."""
        while len(self._workers) < min(count, self._size):
            self._workers.append(WorkerProcess(self._answers, self._capacity, self._folder))

    @property
    def has_room(self) -> bool:
        return not self._backlog and self._can_take_job()

    def submit(self, job: Job) -> None:
        self._backlog.append(job)
        self._hand_out()

    def ease_off(self) -> bool:
        self._size = min(self._size, self._fitting)
        return self._was_crowded

    def receive(self, seconds: float) -> Played | None:
        try:
            worker, answer = self._answers.get(timeout=seconds)
        except queue.Empty:
            return None
        match answer:
            case Played():
                worker.jobs.popleft()
                now = time.monotonic()
                worker.depth = 2 if now - worker.answered < QUICK_SECONDS else 1
                worker.answered, worker.running = now, None
                self._was_crowded = answer.key in self._crowded
                self._crowded.discard(answer.key)
                self._hand_out()
                return answer
            case int():
                worker.running = answer
            case Exception():
                worker.jobs.popleft()
                raise answer
            case _:
                self._replace(worker)
        return None

    def close(self) -> None:
        idle = [worker.tree.process for worker in self._workers if not worker.jobs]
        for process in idle:
            with suppress(OSError):
                assert process.stdin is not None
                process.stdin.close()
        for process in idle:
            with suppress(subprocess.TimeoutExpired):
                process.wait(CLOSING_SECONDS)
        while self._workers:
            self._workers.pop().tree.kill()

    def _can_take_job(self) -> bool:
        # After `ease_off`, the workers beyond the size only finish what they have.
        if any(worker.jobs for worker in self._workers[self._size :]):
            return False
        is_waiting = any(len(worker.jobs) < worker.depth for worker in self._workers[: self._size])
        return is_waiting or len(self._workers) < self._size

    def _hand_out(self) -> None:
        while len(self._workers) > self._size and not self._workers[-1].jobs:
            self._workers.pop().tree.kill()
        while self._backlog and self._can_take_job():
            if all(worker.jobs for worker in self._workers):
                self.start(len(self._workers) + 1)
            worker = min(
                self._workers[: self._size],
                key=lambda each: (bool(each.jobs), len(each.jobs) - each.depth),
            )
            job = self._backlog.popleft()
            if self._size > self._fitting:
                self._crowded.add(job.key)
            worker.send(job, job.key in self._deaths)

    def _replace(self, worker: WorkerProcess) -> None:
        """Try a dead worker's game again, traced. If that keeps failing, who ran last forfeits."""
        if worker not in self._workers:
            return
        self._workers.remove(worker)
        worker.tree.kill()
        if worker.jobs:
            job = worker.jobs[0]
            self._deaths[job.key] += 1
            if self._deaths[job.key] >= MOST_DEATHS:
                if worker.running is None or job.culprit is not None:
                    ending = processes.describe_exit(worker.tree.process.returncode)
                    raise InputError(f"worker processes keep dying: the last {ending}")
                worker.jobs[0] = replace(job, culprit=worker.running)
        self._backlog += worker.jobs
        self._hand_out()


class InProcessPool(WorkerPool):
    """Plays one game at a time on the calling thread, for a player that cannot be pickled."""

    def __init__(self, capacity: int) -> None:
        self._runner = JobRunner(capacity)
        self._jobs: deque[Job] = deque()

    @property
    def has_room(self) -> bool:
        return not self._jobs

    def submit(self, job: Job) -> None:
        self._jobs.append(job)

    def receive(self, seconds: float) -> Played:
        return self._runner.play(self._jobs.popleft())

    def close(self) -> None:
        self._runner.close()


def default_jobs(entrants: Sequence[Entrant]) -> int:
    """Return how many games fill the cores. Only one bot of a game thinks at a time."""
    return max(usable_cores() // max(each.threads for each in entrants), 1)
