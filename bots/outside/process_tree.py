"""A process together with all that it starts, to be paused, measured and ended as one."""

import os
import secrets
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from bots.outside import processes
from bots.outside.reaper import Identity, environment_of, reap, reaper

FEW_PROCESSES = 100


class Usage(NamedTuple):
    """What a process tree has had of the processors since it started."""

    members: int
    """How many processes have been seen to join it."""
    processor_seconds: float
    waits: dict[str, float]
    """The seconds for which each thread was ready to run, but had to wait."""


class ProcessTree:
    """A process and all that it starts. None of them outlives this object or its process."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        *,
        megabytes: int | None = None,
        **options: Any,
    ) -> None:
        """Start `command` with the variables of `environment` alone. `options` go to `Popen`."""
        self._mark = f"PLYGROUND_TREE_{secrets.token_hex(8).upper()}"
        self._newest_pid = processes.newest_pid()
        self._seen = set(psutil.pids())
        self._descendants: list[psutil.Process] = []
        self._known: list[Identity] = []
        self._members = 1
        reaper.watch(self._mark, None)
        variables = {**environment, self._mark: "1"}
        self.process = subprocess.Popen(command, env=variables, **processes.OWN_GROUP, **options)
        reaper.watch(self._mark, self.process.pid)
        self._kill = weakref.finalize(
            self, _kill, os.getpid(), self._mark, self.process, self._known
        )
        self._leader = psutil.Process(self.process.pid)
        if megabytes is not None:
            processes.limit_memory(self._leader, megabytes)

    def pause(self) -> None:
        """Take the processor away from every thread of every member."""
        self._set_running(False)
        if newcomers := self._find_newcomers():
            processes.set_running(newcomers, False)

    def resume(self) -> None:
        """Undo `pause`."""
        self._set_running(True)

    def descendants(self) -> set[int]:
        """Return the numbers of the processes that it started and that are still there."""
        self._find_newcomers()
        return {process.pid for process in self._descendants if process.is_running()}

    def usage(self) -> Usage:
        """Add up the members' use of the processors."""
        self._find_newcomers()
        seconds = 0.0
        waits: dict[str, float] = {}
        for process in (self._leader, *self._descendants):
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                waits |= processes.seconds_waited(process.pid)
        return Usage(self._members, seconds, waits)

    def megabytes_used(self) -> float:
        """Add up the members' own memory."""
        self._find_newcomers()
        total = 0.0
        for process in (self._leader, *self._descendants):
            with suppress(psutil.Error):
                total += processes.own_megabytes(process)
        return total

    def kill(self) -> None:
        """End every member."""
        self._kill()

    def _set_running(self, running: bool) -> None:
        processes.set_group_running(self._leader, running)
        if self._descendants:
            processes.set_running(self._descendants, running)

    def _find_newcomers(self) -> list[psutil.Process]:
        """Look among new processes for members, which may have left the process group."""
        earlier, self._newest_pid = self._newest_pid, processes.newest_pid()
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
                is_related = (
                    process.ppid() in members or processes.session_of(pid) == self.process.pid
                )
                if is_related or self._mark in environment_of(process):
                    members.add(pid)
                    newcomers.append(process)
        self._seen = pids
        if newcomers:
            self._descendants += newcomers
            self._members += len(newcomers)
            self._known[:] = [(each.pid, each.create_time()) for each in self._descendants]
            reaper.watch(self._mark, self.process.pid, self._known)
        return newcomers

    def _may_be_member(self, pid: int) -> bool:
        """Rule out cheaply what has ended, and what is in a session that is not new or ours."""
        if (session := processes.session_of(pid)) is None:
            return False
        is_new = session > 0 and session not in self._seen
        return is_new or session == self.process.pid or bool(self._descendants)


def _kill(owner: int, mark: str, process: subprocess.Popen[bytes], known: list[Identity]) -> None:
    if os.getpid() == owner:
        reap(mark, process.pid, known)
        process.kill()
        process.wait()
        reaper.forget(mark)
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()
