"""What this machine has, on any operating system. Processes are in `bots/outside/processes.py`."""

import ctypes
import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTE = 2**20


def usable_cores() -> int:
    """Count the cores that this process may use, within any container's quota."""
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores or 1, math.ceil(int(quota) / int(period)))
    return cores or 1


def resident_megabytes() -> float:
    """Measure this process, after handing back what the C library only keeps in reserve."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss / MEGABYTE


def may_have_display() -> bool:
    """Rule out a Linux with no desktop."""
    return not psutil.LINUX or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def may_have_sound() -> bool:
    """Rule out a Linux with no sound at all, where looking makes ALSA print a page of errors."""
    runtime = Path(os.environ.get("XDG_RUNTIME_DIR", "/"))
    signs = (Path("/dev/snd"), runtime / "pulse", runtime / "pipewire-0")
    return not psutil.LINUX or "PULSE_SERVER" in os.environ or any(map(os.path.exists, signs))


def typed_path(text: str) -> Path:
    """Return the path that a user means, in which `~` is the home folder if there is such."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - unlike Path's own, it never raises


def after_fork(call: Callable[[], None]) -> None:
    """Have each forked copy of this process make a call, where processes can fork."""
    if psutil.POSIX:
        os.register_at_fork(after_in_child=call)
