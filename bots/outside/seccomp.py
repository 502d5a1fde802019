"""The system calls that a confined program may not make, as a seccomp filter.

Landlock guards the contents of files. This closes the other ways to reach out: the network,
a file's mode and times, other processes, and the ways to slip out of being paused or killed.
"""

import errno
import struct
from collections.abc import Iterator
from typing import NamedTuple

MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""The processors that we know the calls' numbers for, with the kernel's code for each."""
# fmt: off
NUMBERS: dict[str, tuple[int | None, int | None]] = {
    "add_key": (248, 217), "bpf": (321, 280), "chmod": (90, None), "chown": (92, None),
    "connect": (42, 203), "fchmod": (91, 52), "fchmodat": (268, 53), "fchown": (93, 55),
    "fchownat": (260, 54), "fcntl": (72, 25), "fremovexattr": (199, 16), "fsetxattr": (190, 7),
    "futimesat": (261, None), "inotify_add_watch": (254, 27), "io_uring_setup": (425, 425),
    "ioctl": (16, 29), "ioprio_set": (251, 30), "keyctl": (250, 219), "kill": (62, 129),
    "lchown": (94, None), "lremovexattr": (198, 15), "lsetxattr": (189, 6),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "msgctl": (71, 187), "msgget": (68, 186),
    "msgrcv": (70, 188), "msgsnd": (69, 189), "open": (2, None), "openat": (257, 56),
    "openat2": (437, 437), "perf_event_open": (298, 241), "pidfd_send_signal": (424, 424),
    "prlimit64": (302, 261), "ptrace": (101, 117), "removexattr": (197, 14),
    "request_key": (249, 218), "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122), "sched_setattr": (314, 274), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "semctl": (66, 191), "semget": (64, 190),
    "semop": (65, 193), "semtimedop": (220, 192), "setpgid": (109, 154),
    "setpriority": (141, 140), "setsid": (112, 157), "setxattr": (188, 5), "shmat": (30, 196),
    "shmctl": (31, 195), "shmget": (29, 194), "socket": (41, 198), "socketpair": (53, 199),
    "tgkill": (234, 131), "timer_create": (222, 107), "tkill": (200, 130), "truncate": (76, 45),
    "unshare": (272, 97), "utime": (132, None), "utimensat": (280, 88), "utimes": (235, None),
}
# fmt: on
FIRST_UNKNOWN = 452
"""Calls from here on are newer than this table. They fail as they would on an older kernel."""

SIGCONT, SOCK_STREAM, SOCKET_TYPE, O_TRUNC, ACCESS_MODE = 18, 1, 0xF, 0o1000, 3
F_SETOWN, F_SETSIG, F_SETOWN_EX, F_SETLEASE, FIOSETOWN, SIOCSPGRP = 8, 10, 15, 1024, 0x8901, 0x8902
ALL_BITS = 0xFFFFFFFF

LOAD, AND, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER_AT, MACHINE_AT, ARGUMENTS_AT = 0, 4, 16
ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000

Instruction = tuple[int, int, int, int]
"""An operation, the instructions to skip if it comes out true and if false, and its operand."""


class SyscallRule(NamedTuple):
    """Calls that fail: always, or if (or `unless`) the bits `mask` of an argument are `value`."""

    calls: str
    argument: int | None = None
    value: int = 0
    mask: int = ALL_BITS
    unless: bool = False
    error: int = errno.EPERM


RULES = (
    # The network, and every other channel to a process outside.
    SyscallRule("socket connect", error=errno.EACCES),
    SyscallRule("socketpair", 1, SOCK_STREAM, SOCKET_TYPE, unless=True),
    SyscallRule("shmget shmat shmctl semget semop semctl semtimedop msgget msgsnd msgrcv msgctl"),
    SyscallRule("mq_open mq_unlink add_key request_key keyctl inotify_add_watch"),
    SyscallRule("ptrace perf_event_open bpf unshare"),
    SyscallRule("io_uring_setup openat2 timer_create", error=errno.ENOSYS),
    # Changes to a file that Landlock does not see, or not in every version.
    SyscallRule(
        "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat"
    ),
    SyscallRule("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr truncate"),
    SyscallRule("open", 1, O_TRUNC, O_TRUNC | ACCESS_MODE),
    SyscallRule("openat", 2, O_TRUNC, O_TRUNC | ACCESS_MODE),
    # Another process's limits and share of the processor. Process 0 is the caller.
    SyscallRule("prlimit64 sched_setaffinity", 0, 0, unless=True),
    SyscallRule("sched_setparam sched_setscheduler sched_setattr ioprio_set"),
    # These seem to succeed. Children stay in the one process group, which is paused and killed.
    SyscallRule("setsid setpgid setpriority", error=0),
    # Waking itself while it is paused, and having the kernel send its signals.
    SyscallRule("kill tkill", 1, SIGCONT),
    SyscallRule("tgkill", 2, SIGCONT),
    SyscallRule("rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"),
    *(SyscallRule("fcntl", 1, each) for each in (F_SETOWN, F_SETSIG, F_SETOWN_EX, F_SETLEASE)),
    *(SyscallRule("ioctl", 1, each) for each in (FIOSETOWN, SIOCSPGRP)),
)
NO_SIGNALS = (SyscallRule("kill", 0, 0, unless=True), SyscallRule("tkill tgkill"))
"""For kernels whose Landlock cannot tell a program's own processes from the others."""


def call_filter(machine: str, *, may_signal: bool) -> bytes:
    """Assemble the rules into the kernel's little language, classic BPF."""
    column = list(MACHINES).index(machine)
    program: list[Instruction] = [
        (LOAD, 0, 0, MACHINE_AT),
        (JUMP_IF_EQUAL, 1, 0, MACHINES[machine]),
        (RETURN, 0, 0, FAIL_WITH | errno.ENOSYS),
        (LOAD, 0, 0, NUMBER_AT),
        (JUMP_IF_AT_LEAST, 0, 1, FIRST_UNKNOWN),
        (RETURN, 0, 0, FAIL_WITH | errno.ENOSYS),
    ]
    for rule in RULES if may_signal else RULES + NO_SIGNALS:
        body = list(_body(rule))
        for name in rule.calls.split():
            if (number := NUMBERS[name][column]) is not None:
                program += [(JUMP_IF_EQUAL, 0, len(body), number), *body]
    program.append((RETURN, 0, 0, ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _body(rule: SyscallRule) -> Iterator[Instruction]:
    failure = RETURN, 0, 0, FAIL_WITH | rule.error
    if rule.argument is None:
        yield failure
        return
    yield LOAD, 0, 0, ARGUMENTS_AT + 8 * rule.argument
    yield AND, 0, 0, rule.mask
    yield JUMP_IF_EQUAL, int(rule.unless), int(not rule.unless), rule.value
    yield failure
    yield LOAD, 0, 0, NUMBER_AT
