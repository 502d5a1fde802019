"""The protocol log: what an engine was sent, what it answered, and when."""

import heapq
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from time import perf_counter

SENT, RECEIVED, ERRORS = ">", "<", "!"
MOST_BYTES = 2**23
"""What is kept for one engine, of which a game of a few minutes takes a tenth or less."""
BYTES_FOR_AN_ENTRY = 150
LAST_LINES, LAST_OF_AN_ANSWER, LONGEST_SHOWN = 20, 5, 300
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")

Line = tuple[float, str, str]
"""Its time, its direction and its text."""


class Traffic:
    """Bytes are kept as they come, and made into lines only if somebody asks."""

    def __init__(self) -> None:
        self._entries: deque[tuple[float, str, bytes]] = deque()
        self._size = 0
        self._has_dropped = False

    def add(self, direction: str, data: bytes) -> None:
        """Note some bytes, dropping the oldest once there are too many."""
        self._entries.append((perf_counter(), direction, data))
        self._size += len(data) + BYTES_FOR_AN_ENTRY
        while self._size > MOST_BYTES:
            self._size -= len(self._entries.popleft()[2]) + BYTES_FOR_AN_ENTRY
            self._has_dropped = True

    def clear(self) -> None:
        """Forget it all."""
        self._entries.clear()
        self._size, self._has_dropped = 0, False

    def lines(self) -> Iterator[Line]:
        """Yield every line, at the time of its end. Any that never ended come last."""
        unfinished, time = dict.fromkeys((SENT, RECEIVED, ERRORS), b""), 0.0
        if self._has_dropped and self._entries:
            yield self._entries[0][0], " ", "[earlier lines left out]"
        for time, direction, data in [*self._entries]:
            *lines, unfinished[direction] = (unfinished[direction] + data).split(b"\n")
            yield from ((time, direction, _text(line)) for line in lines if line.strip())
        for direction, rest in unfinished.items():
            if rest.strip():
                yield time, direction, f"{_text(rest)} [no end of line]"

    def ending(self) -> str:
        """Write the last commands, each with the end of its answer, timed back from now."""
        shown: deque[Line] = deque(maxlen=LAST_LINES)
        spoken = (line for line in self.lines() if line[1] != ERRORS)
        for direction, run in groupby(spoken, itemgetter(1)):
            last = deque(enumerate(run), LAST_OF_AN_ANSWER if direction == RECEIVED else LAST_LINES)
            if left_out := last[0][0]:
                shown.append((last[0][1][0], direction, f"[{left_out:,} more left out]"))
            shown += (line for _, line in last)
        now = perf_counter()
        lines = [f"{time - now:9.3f} {mark} {text[:LONGEST_SHOWN]}\n" for time, mark, text in shown]
        heading = f"The last lines sent ({SENT}) and received ({RECEIVED}), timed from the end:\n"
        return heading + "".join(lines) if lines else ""


def conversation(names: Sequence[str], traffics: Sequence[Traffic | None]) -> str:
    """Write several engines' traffic in the order of time, in seconds from the first line."""
    width = max(map(len, names))
    each_ones = (
        [(time, f"{name:{width}} {direction} {text}") for time, direction, text in traffic.lines()]
        for name, traffic in zip(names, traffics, strict=True)
        if traffic is not None
    )
    lines = [*heapq.merge(*each_ones, key=itemgetter(0))]
    return "".join(f"{time - lines[0][0]:10.4f} {text}\n" for time, text in lines)


def _text(line: bytes) -> str:
    return UNPRINTABLE.sub("\ufffd", line.decode(errors="replace").rstrip())
