"""A process together with all that it starts, to be paused, measured and ended as one."""

import os
import secrets
import subprocess
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import psutil

from bots.outside.warden import Warden, clear_up, environment_of
from games import system

FEW_PROCESSES = 100

_warden = Warden()
system.after_fork(_warden.disown)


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
        self._newest_pid = system.newest_pid()
        self._seen = set(psutil.pids())
        self._descendants: list[psutil.Process] = []
        folder = tempfile.mkdtemp(prefix="plyground-") if scratch else None
        _warden.watch(self._mark, None, folder)
        variables = {**os.environ, **(environment or {}), self._mark: "1"}
        self.process = subprocess.Popen(
            command, cwd=folder, env=variables, **system.OWN_GROUP, **streams
        )
        _warden.watch(self._mark, self.process.pid, folder)
        self._kill = weakref.finalize(self, _kill, os.getpid(), self._mark, self.process, folder)
        self._leader = psutil.Process(self.process.pid)
        if megabytes is not None:
            system.limit_memory(self._leader, megabytes)

    def pause(self) -> None:
        """Take the processor away from every thread of every member."""
        self._set_running(False)
        if newcomers := self._find_newcomers():
            system.set_running(newcomers, False)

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
        total = 0.0
        for process in (self._leader, *self._descendants):
            with suppress(psutil.Error):
                total += system.own_megabytes(process)
        return total

    def kill(self) -> None:
        """End every member and remove the scratch folder."""
        self._kill()

    def _set_running(self, running: bool) -> None:
        system.set_group_running(self._leader, running)
        if self._descendants:
            system.set_running(self._descendants, running)

    def _find_newcomers(self) -> list[psutil.Process]:
        """Look among new processes for members, which may have left the process group."""
        earlier, self._newest_pid = self._newest_pid, system.newest_pid()
        if earlier is not None and self._newest_pid is not None:
            if earlier == self._newest_pid:
                return []
            recent = range(earlier + 1, self._newest_pid + 1)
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
        if (session := system.session_of(pid)) is None:
            return False
        is_new = session > 0 and session not in self._seen
        return is_new or session == self.process.pid or bool(self._descendants)


def _kill(owner: int, mark: str, process: subprocess.Popen[bytes], folder: str | None) -> None:
    if os.getpid() == owner:
        clear_up(mark, process.pid, folder)
        process.kill()
        process.wait()
        _warden.forget(mark)
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()
