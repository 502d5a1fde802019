"""A conversation in lines with another process, which may print anything, hang or die."""

import os
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter

from bots.fault import BotFault
from bots.outside import processes
from bots.outside.process_tree import ProcessTree
from bots.outside.stopwatch import Stopwatch
from bots.outside.traffic import ERRORS, RECEIVED, SENT, Traffic

LOG_BYTES = 2**16
LONGEST_LINE = 2**20
POLL_SECONDS = 0.02
CHECK_SECONDS = 0.25
DRAIN_SECONDS = 0.5


class Stopped(Exception):
    """The caller's `stop` was set while it waited for a line."""


class Log:
    """The end of what a process printed."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._total = 0

    def add(self, output: bytes) -> None:
        """Append, dropping the oldest output once there is too much."""
        self._total += len(output)
        self._kept += output
        del self._kept[:-LOG_BYTES]

    def __str__(self) -> str:
        dropped = self._total - len(self._kept)
        notice = f"[{dropped:,} earlier bytes left out]\n" if dropped else ""
        return notice + self._kept.decode(errors="replace")


class Link:
    """Starts a program, and exchanges lines with it. Its standard error goes to the log."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
        megabytes: int,
        log: Log,
        traffic: Traffic | None = None,
    ) -> None:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.tree = ProcessTree(command, environment, megabytes=megabytes, cwd=folder, **pipes)
        self.stopwatch = Stopwatch(self.tree)
        self.log = log
        self._traffic = traffic
        process = self.tree.process
        assert process.stdin and process.stdout and process.stderr
        self._input, self._output = process.stdin.fileno(), process.stdout.fileno()
        processes.never_block(self._input)
        self._pipes = processes.listen_to(self._output, process.stderr.fileno())
        self._megabytes = megabytes
        self._peak_megabytes = 0.0
        self._lines: deque[bytes] = deque()
        self._unfinished = b""
        self._has_ended = self._is_late = self._is_paused = False
        self._next_check = self._allowed = 0.0

    def allow(self, seconds: float) -> None:
        """Start the stopwatch and set the watchdog: `receive` waits for this long in all."""
        self.stopwatch.start()
        self._allowed = seconds
        self._is_late = False
        self._next_check = CHECK_SECONDS

    def hurry(self, seconds: float) -> None:
        """Have the watchdog wait only this much longer."""
        self._allowed, self._is_late = self.stopwatch.read() + seconds, False

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the program paused, and off its clock, during the enclosed work."""
        self.pause()
        with self.stopwatch.stopped():
            yield

    def peak_megabytes(self) -> float:
        """Look at the memory in use, and return the most that has been seen."""
        self._peak_megabytes = max(self._peak_megabytes, self.tree.megabytes_used())
        return self._peak_megabytes

    def pause(self) -> None:
        """Keep the program off the processor until its answer is next awaited."""
        self._is_paused = True
        self.tree.pause()

    def send(self, lines: str) -> None:
        """Write text and a final newline."""
        unsent = lines.encode() + b"\n"
        if self._traffic is not None:
            self._traffic.add(SENT, unsent)
        while unsent:
            try:
                unsent = unsent[os.write(self._input, unsent) :]
            except BlockingIOError:
                self._wait()
            except OSError:
                raise self._death() from None

    def receive(self, stop: threading.Event | None = None) -> str:
        """Return the next line of standard output, stripped. Raise `BotFault` if none comes."""
        while not self._lines:
            if stop is not None and stop.is_set():
                raise Stopped
            self._wait()
        return self._lines.popleft().decode(errors="replace").strip()

    def note(self, line: str) -> None:
        """Log a line that was no part of the protocol."""
        self.log.add(line.encode(errors="replace") + b"\n")

    def drain(self, seconds: float = 0) -> None:
        """Log the output that is waiting, and what comes within `seconds` if it is still alive."""
        started = perf_counter()
        while perf_counter() - started < DRAIN_SECONDS:
            is_patient = perf_counter() - started < seconds and self.tree.process.poll() is None
            if not self._read(POLL_SECONDS if is_patient else 0) and not is_patient:
                break

    def _wait(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self.tree.resume()
        if self._has_ended:
            raise self._death()
        # One more look follows the deadline, in case it was this process that was held up.
        if self._is_late:
            raise BotFault("timeout", f"no answer within {self._allowed:.3g} s")
        now = self.stopwatch.tick()
        self._is_late = now > self._allowed and self.stopwatch.read() > self._allowed
        has_spoken = self._read(0 if self._is_late else POLL_SECONDS)
        if now > self._next_check:
            self._next_check = now + CHECK_SECONDS
            # A child that shares the pipe can keep it open after the process has gone.
            self._has_ended |= not has_spoken and self.tree.process.poll() is not None
            if self.peak_megabytes() > self._megabytes:
                raise BotFault("crash", f"it used more than its {self._megabytes} MB of memory")

    def _read(self, seconds: float) -> bool:
        chunks = self._pipes.read(seconds)
        for pipe, chunk in chunks:
            if self._traffic is not None:
                self._traffic.add(RECEIVED if pipe == self._output else ERRORS, chunk)
            if pipe != self._output:
                self.log.add(chunk)
            elif chunk:
                *lines, unfinished = (self._unfinished + chunk).split(b"\n")
                self._lines.extend(lines)
                self._unfinished = unfinished[-LONGEST_LINE:]
            else:
                self._has_ended = True
        return bool(chunks)

    def _death(self) -> BotFault:
        process = self.tree.process
        self.drain(DRAIN_SECONDS)
        with suppress(subprocess.TimeoutExpired):
            return BotFault("crash", f"it {processes.describe_exit(process.wait(POLL_SECONDS))}")
        return BotFault("crash", "it closed its connection")
