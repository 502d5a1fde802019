"""Starting, pausing, measuring and hearing other processes, on any operating system."""

import ctypes
import os
import queue
import select
import shlex
import shutil
import signal
import subprocess
import threading
from contextlib import suppress
from functools import cache, lru_cache
from io import FileIO
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from games.plumbing.system import MEGABYTE, typed_path

OUR_PACKAGES = ("arena", "assets", "bots", "engines", "games")
CHUNK_BYTES = 2**16
DEBIAN_GAMES = "/usr/games"
PROGRAM_PATH = ("/usr/local/bin", *os.defpath.split(os.pathsep), DEBIAN_GAMES)
SET_CHILD_SUBREAPER = 36
PROGRAM_FOLDERS = ("/usr", "/bin", "/opt", "/nix")
TRACEBACK_SIGNAL: int | None = getattr(signal, "SIGUSR1", None)
"""Makes the host of a user's bot print where it is, and end."""
OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
"""The options of `Popen` that give a process a group of its own, which Ctrl-C does not reach."""


def find_program(name: str) -> str | None:
    """Return a program's full path. Debian keeps engines in a folder that is not on every PATH."""
    search_path = os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES])
    found = shutil.which(typed_path(name) if name.startswith("~/") else name, path=search_path)
    return str(Path(found).absolute()) if found else None


def is_installed_program(path: Path) -> bool:
    """Say whether a file is a program that belongs to the system rather than to the user."""
    return os.access(path, os.X_OK) and any(map(path.is_relative_to, PROGRAM_FOLDERS))


def split_command(command: str) -> list[str]:
    """Split a command into words as a shell would, without running one."""
    words = shlex.split(command, posix=psutil.POSIX)
    return words if psutil.POSIX else [word.strip('"') for word in words]


def private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take over standard input and output, so that nothing else, even in C, can use them.

    Whatever is then read finds nothing, and whatever is printed goes to standard error.
    """
    reading, writing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return reading, writing


def limit_memory(process: psutil.Process, megabytes: int) -> None:
    """Make the system refuse a process more memory, and a core dump, where it can."""
    if hasattr(process, "rlimit"):
        # The limit on address space would count what runtimes reserve and never use.
        with suppress(psutil.Error, OSError):
            process.rlimit(psutil.RLIMIT_CORE, (0, 0))
            process.rlimit(psutil.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)


def own_megabytes(process: psutil.Process) -> float:
    """Measure a process, without what it shares with others where that is known."""
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / MEGABYTE


def seconds_waited(pid: int) -> dict[str, float]:
    """Say how long each thread of a process has waited for a processor, where that is known."""
    try:
        threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208 - this is timed, and quicker
    except OSError:
        return {}
    return {thread: _run_delay(_schedule_file(pid, thread)) for thread in threads}


def own_seconds_waited() -> float:
    """The same for the calling thread. It is asked at every move, so the file stays open."""
    return _run_delay(_own_schedule_file(os.getpid(), threading.get_native_id()))


def _schedule_file(pid: int, thread: int | str) -> FileIO | None:
    try:
        return FileIO(f"/proc/{pid}/task/{thread}/schedstat")
    except OSError:
        return None


_own_schedule_file = lru_cache(maxsize=16)(_schedule_file)


def _run_delay(file: FileIO | None) -> float:
    try:
        return 0.0 if file is None else int(os.pread(file.fileno(), 128, 0).split()[1]) / 1e9
    except OSError:
        return 0.0


def adopt_orphans() -> None:
    """Stay the ancestor of all that this process starts, even of what its parent abandons."""
    if psutil.LINUX:
        ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def set_running(processes: list[psutil.Process], running: bool) -> None:
    """Pause or resume those of the processes that are still there."""
    for process in processes:
        with suppress(psutil.Error):
            process.resume() if running else process.suspend()


def set_group_running(leader: psutil.Process, running: bool) -> None:
    """Pause or resume a process group or, where there are none, its leader."""
    if not psutil.POSIX:
        set_running([leader], running)
        return
    try:  # noqa: SIM105 - `suppress` would double the cost of a step taken at every move
        os.killpg(leader.pid, signal.SIGCONT if running else signal.SIGSTOP)
    except OSError:
        pass


def kill_group(leader: int) -> None:
    """End a process group, where there are such."""
    if psutil.POSIX:
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def session_of(pid: int) -> int | None:
    """Return a process's session, or None if it has ended or the system has no such thing."""
    try:
        return os.getsid(pid) if psutil.POSIX else None
    except OSError:
        return None


def newest_pid() -> int | None:
    """Return the last process number that Linux gave out: far cheaper than listing them all."""
    file = _load_average_file()
    return None if file is None else int(os.pread(file, 128, 0).rpartition(b" ")[2])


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
    return (PolledPipes if psutil.POSIX else ThreadedPipes)(*pipes)


def never_block(pipe: int) -> None:
    """Make writing to a full pipe fail instead of wait, where the system can."""
    if psutil.POSIX:
        os.set_blocking(pipe, False)
