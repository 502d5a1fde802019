"""What differs between operating systems in starting, pausing and listening to a process."""

import os
import queue
import secrets
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from bots.outside.warden import Warden, clear_up, environment_of

IS_POSIX = os.name == "posix"
MEGABYTE = 2**20
CHUNK_BYTES = 2**16
FEW_PROCESSES = 100
DEBIAN_GAMES = "/usr/games"
TRACEBACK_SIGNAL: int | None = getattr(signal, "SIGUSR1", None)
"""Makes the host of a user's bot print where it is, and end."""

_warden = Warden()
if IS_POSIX:
    os.register_at_fork(after_in_child=_warden.disown)


def find_program(name: str) -> str | None:
    """Return a program's full path. Debian keeps engines in a folder that is not on every PATH."""
    search_path = os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES])
    found = shutil.which(
        Path(name).expanduser() if name.startswith("~/") else name, path=search_path
    )
    return str(Path(found).absolute()) if found else None


def split_command(command: str) -> list[str]:
    """Split a command into words as a shell would, without running one."""
    words = shlex.split(command, posix=IS_POSIX)
    return words if IS_POSIX else [word.strip('"') for word in words]


def python_command(module: str) -> list[str]:
    """Return the command that runs one of our modules, which no user's package can shadow."""
    return [sys.executable, "-P", "-m", module]


def python_environment() -> dict[str, str]:
    """Return the variables with which `python_command` works from any folder."""
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    folders = [Path(__file__).parents[2], *map(Path, inherited)]
    variables = {"PYTHONPATH": os.pathsep.join(str(folder.absolute()) for folder in folders)}
    for name in ("PLYGROUND_CACHE", "PLYGROUND_DATA"):
        if os.environ.get(name):
            variables[name] = str(Path(os.environ[name]).absolute())
    return variables


class Family:
    """A process and all that it starts. None of them outlives this object or its process."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        environment: Mapping[str, str] | None = None,
        megabytes: int | None = None,
        scratch: bool = False,
        **streams: Any,
    ) -> None:
        """Start `command`, in a new empty folder if `scratch`. `streams` go to `Popen`."""
        self._mark = f"PLYGROUND_FAMILY_{secrets.token_hex(8).upper()}"
        self._newest_pid = _newest_pid()
        self._seen = set(psutil.pids())
        self._descendants: list[psutil.Process] = []
        folder = tempfile.mkdtemp(prefix="plyground-") if scratch else None
        _warden.watch(self._mark, None, folder)
        variables = {**os.environ, **(environment or {}), self._mark: "1"}
        self.process = subprocess.Popen(
            command, cwd=folder, env=variables, start_new_session=True, **streams
        )
        _warden.watch(self._mark, self.process.pid, folder)
        self._kill = weakref.finalize(self, _kill, os.getpid(), self._mark, self.process, folder)
        self._leader = psutil.Process(self.process.pid)
        if megabytes is not None and hasattr(self._leader, "rlimit"):
            # The limit on address space would count what runtimes reserve and never use.
            with suppress(psutil.Error, OSError):
                self._leader.rlimit(psutil.RLIMIT_CORE, (0, 0))
                self._leader.rlimit(psutil.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)

    def pause(self) -> None:
        """Take the processor away from every thread of every member."""
        self._set_running(False)
        if newcomers := self._find_newcomers():
            _set_running(newcomers, False)

    def resume(self) -> None:
        """Undo `pause`."""
        self._set_running(True)

    def has_descendants(self) -> bool:
        """Say whether anything that the process started is still there."""
        self._find_newcomers()
        return any(process.is_running() for process in self._descendants)

    def megabytes_used(self) -> float:
        """Add up the members' own memory."""
        self._find_newcomers()
        total = 0
        for process in (self._leader, *self._descendants):
            with suppress(psutil.Error):
                memory = process.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
        return total / MEGABYTE

    def kill(self) -> None:
        """End every member and remove the scratch folder."""
        self._kill()

    def _set_running(self, running: bool) -> None:
        if IS_POSIX:
            try:  # noqa: SIM105 - `suppress` would double the cost of a step taken at every move
                os.killpg(self.process.pid, signal.SIGCONT if running else signal.SIGSTOP)
            except OSError:
                pass
        else:
            _set_running([self._leader], running)
        if self._descendants:
            _set_running(self._descendants, running)

    def _find_newcomers(self) -> list[psutil.Process]:
        """Look among new processes for members, which may have left the process group."""
        earlier, self._newest_pid = self._newest_pid, _newest_pid()
        if earlier is not None and self._newest_pid is not None:
            if earlier == self._newest_pid:
                return []
            recent = range(int(earlier) + 1, int(self._newest_pid) + 1)
            self._seen.difference_update(recent)
            if 0 < len(recent) < FEW_PROCESSES and not any(map(self._may_be_member, recent)):
                return []
        pids, newcomers = set(psutil.pids()), []
        self._descendants = [each for each in self._descendants if each.pid in pids]
        members = {self.process.pid, *(each.pid for each in self._descendants)}
        for pid in sorted(pids - self._seen - members):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.ppid() in members or self._mark in environment_of(process):
                    members.add(pid)
                    newcomers.append(process)
        self._seen = pids
        self._descendants += newcomers
        return newcomers

    def _may_be_member(self, pid: int) -> bool:
        """Rule out cheaply what has ended, and what is in a session that is not new or ours."""
        try:
            session = os.getsid(pid)
        except OSError:
            return False
        is_new = session > 0 and session not in self._seen
        return is_new or session == self.process.pid or bool(self._descendants)


def _set_running(processes: list[psutil.Process], running: bool) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.resume() if running else process.suspend()


def _kill(owner: int, mark: str, process: subprocess.Popen[bytes], folder: str | None) -> None:
    if os.getpid() == owner:
        clear_up(mark, process.pid, folder)
        process.kill()
        process.wait()
        _warden.forget(mark)
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()


def _newest_pid() -> bytes | None:
    """Return the last process number that Linux gave out: far cheaper than listing them all."""
    file = _load_average_file()
    return None if file is None else os.pread(file, 128, 0).rpartition(b" ")[2]


@cache
def _load_average_file() -> int | None:
    with suppress(OSError):
        if not Path("/proc/loadavg").read_bytes().endswith(b" 0\n"):
            return os.open("/proc/loadavg", os.O_RDONLY)
    return None


def describe_exit(status: int) -> str:
    """Say how a process ended."""
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


class PolledPipes:
    """Waits for output from several pipes at once."""

    def __init__(self, *pipes: int) -> None:
        self._poll = select.poll()
        for pipe in pipes:
            self._poll.register(pipe, select.POLLIN)

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        """Wait at most `seconds` for pipes and their bytes. A pipe's end is one empty chunk."""
        chunks = []
        for pipe, _ in self._poll.poll(seconds * 1000):
            chunks.append((pipe, chunk := os.read(pipe, CHUNK_BYTES)))
            if not chunk:
                self._poll.unregister(pipe)
        return chunks


class ThreadedPipes:
    """`PolledPipes` for Windows, which cannot poll a pipe."""

    def __init__(self, *pipes: int) -> None:
        self._chunks: queue.SimpleQueue[tuple[int, bytes]] = queue.SimpleQueue()
        for pipe in pipes:
            threading.Thread(target=self._pump, args=(os.dup(pipe), pipe), daemon=True).start()

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        """See `PolledPipes.read`."""
        try:
            return [self._chunks.get(timeout=seconds)]
        except queue.Empty:
            return []

    def _pump(self, copy: int, pipe: int) -> None:
        while chunk := os.read(copy, CHUNK_BYTES):
            self._chunks.put((pipe, chunk))
        self._chunks.put((pipe, b""))
        os.close(copy)


def listen_to(*pipes: int) -> PolledPipes | ThreadedPipes:
    """Return this system's way to wait for output."""
    return (PolledPipes if IS_POSIX else ThreadedPipes)(*pipes)


def never_block(pipe: int) -> None:
    """Make writing to a full pipe fail instead of wait, where the system can."""
    if IS_POSIX:
        os.set_blocking(pipe, False)
