"""Runs a program that can open only the files it is given, by Linux's Landlock. It needs no root.

    python -I -S landlock.py FILTER [r:PATH | l:PATH | w:PATH]... -- PROGRAM [ARGUMENT]...

The program may read, list or write under each PATH. FILTER is from `seccomp.py`, in hexadecimal.
Both bind the program and all that it starts, for good. This is a script with few imports, as it
runs before every confined bot.
"""

# ruff: noqa: PTH110, PTH112 - importing pathlib would double the time that this takes
import ctypes
import os
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = RULE_PATH_BENEATH = 1
SET_NO_NEW_PRIVS, SET_SECCOMP, SECCOMP_FILTER = 38, 22, 2
CAPABILITY_VERSION = 0x20080522
SIGPIPE, SIGXFSZ = 13, 25

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
TRUNCATE, IOCTL_DEV = 1 << 14, 1 << 15
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV
"""The rights that a rule on a file, as against a folder, may give."""
RIGHTS = {"r": EXECUTE | READ_FILE | READ_DIR, "l": READ_DIR, "w": -1}
RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
SCOPES_VERSION = 6
"""From this version on, Landlock also stops signals and abstract sockets at the border."""


def version() -> int:
    """Return the version of the kernel's Landlock, or 0 if it has none."""
    try:
        return _call("syscall", CREATE_RULESET, 0, 0, ASK_VERSION)
    except OSError:
        return 0


def _call(function: str, *arguments: int | bytes) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _restrict_files(rules: list[str]) -> None:
    known = version()
    handled = (1 << RIGHTS_IN_VERSION[min(known, 5)]) - 1
    attributes = struct.pack("QQQ", handled, 0, 0b11 if known >= SCOPES_VERSION else 0)
    ruleset = _call("syscall", CREATE_RULESET, attributes, len(attributes), 0)
    for rule in rules:
        kind, path = rule.split(":", 1)
        if os.path.exists(path):
            rights = RIGHTS[kind] & handled & (-1 if os.path.isdir(path) else FILE_RIGHTS)
            beneath = struct.pack("=Qi", rights, handle := os.open(path, os.O_PATH))
            _call("syscall", ADD_RULE, ruleset, RULE_PATH_BENEATH, beneath, 0)
            os.close(handle)
    _call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_calls(instructions: bytes) -> None:
    buffer = ctypes.create_string_buffer(instructions)
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(buffer))
    _call("prctl", SET_SECCOMP, SECCOMP_FILTER, program, 0, 0)


def _main(call_filter: str, *words: str) -> None:
    rules, command = words[: words.index("--")], words[words.index("--") + 1 :]
    _call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _restrict_files(list(rules))
    _call("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))  # Root's powers go too.
    _restrict_calls(bytes.fromhex(call_filter))
    for ignored_by_python in (SIGPIPE, SIGXFSZ):
        _call("signal", ignored_by_python, 0)
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"cannot start it confined: {error}")
