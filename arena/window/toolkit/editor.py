"""Text with a caret, a selection and a history, and the keys that edit it. It draws nothing."""

import re
from typing import NamedTuple

import pygame

LONGEST_LINE, LONGEST_TEXT = 1000, 100_000
"""How much can be typed or pasted into a field of one line, and into one of many."""
MOST_UNDONE = 200
WORD = re.compile(r"\w+|[^\w\s]+")
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
OTHER_NAMES = {
    "Ctrl+Shift+Z": "Ctrl+Y",
    "Ctrl+Insert": "Ctrl+C",
    "Shift+Insert": "Ctrl+V",
    "Shift+Delete": "Ctrl+X",
    "Shift+Backspace": "Backspace",
    "Shift+Enter": "Enter",
}


class Snapshot(NamedTuple):
    text: str
    anchor: int
    caret: int


class Editor:
    """The selection lies between `anchor` and `caret`, which are equal when there is none."""

    def __init__(self, text: str = "", *, is_multiline: bool = False) -> None:
        self.is_multiline = is_multiline
        self.set(text)

    def set(self, text: str) -> None:
        """Replace the text, and forget the history."""
        self.text, self.anchor, self.caret = text, len(text), len(text)
        self._done: list[Snapshot] = []
        self._undone: list[Snapshot] = []
        self._run = ""
        """The kind of edit that is under way. A run of one kind is undone in one step."""

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def select(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret, self._run = anchor, caret, ""

    def select_all(self) -> None:
        self.select(0, len(self.text))

    def select_word(self, at: int) -> None:
        word = next((each for each in WORD.finditer(self.text) if each.end() >= at), None)
        self.select(*(word.span() if word and word.start() <= at else (at, at)))

    def type(self, text: str) -> None:
        """Put text in the place of the selection."""
        text = re.sub("\r\n?", "\n", text)
        text = CONTROL_CHARACTERS.sub("", text if self.is_multiline else text.replace("\n", " "))
        start, end = self.selection
        room = (LONGEST_TEXT if self.is_multiline else LONGEST_LINE) - len(self.text) + end - start
        if text.isspace():
            self._run = ""
        self._replace(start, end, text[: max(room, 0)], "typing" if len(text) == 1 else "")

    def key(self, key: str) -> bool:
        """Obey a key, named as `key_name` does. Say whether it is one that edits or moves."""
        key = OTHER_NAMES.get(key, key).replace("Alt+", "Ctrl+")  # A Mac goes by words with Option.
        start, end = self.selection
        match key:
            case "Backspace" | "Delete" | "Ctrl+Backspace" | "Ctrl+Delete":
                to = self.destination(key.replace("Backspace", "←").replace("Delete", "→")) or 0
                span = (start, end) if start < end else (min(start, to), max(start, to))
                self._replace(*span, "", key)
            case "Enter" if self.is_multiline:
                self.type("\n")
            case "Ctrl+A":
                self.select_all()
            case "Ctrl+C" | "Ctrl+X":
                if start < end:
                    pygame.scrap.put_text(self.text[start:end])
                    if key == "Ctrl+X":
                        self._replace(start, end, "")
            case "Ctrl+V":
                pasted = pygame.scrap.get_text()
                self.type(pasted if self.is_multiline else pasted.strip())
            case "Ctrl+U":
                self._replace(0, len(self.text), "")
            case "Ctrl+Z":
                self._restore(self._done, self._undone)
            case "Ctrl+Y":
                self._restore(self._undone, self._done)
            case "←" | "→" if start < end:
                self.select(*[start if key == "←" else end] * 2)
            case _:
                place = self.destination(key.replace("Shift+", ""))
                if place is None:
                    return False
                self.select(self.anchor if "Shift+" in key else place, place)
        return True

    def destination(self, key: str) -> int | None:
        """Return where a key takes the caret, if it is one that moves it."""
        text, caret = self.text, self.caret
        match key:
            case "←":
                return max(caret - 1, 0)
            case "→":
                return min(caret + 1, len(text))
            case "Ctrl+←":
                return max((word.start() for word in WORD.finditer(text, 0, caret)), default=0)
            case "Ctrl+→":
                return word.end() if (word := WORD.search(text, caret)) else len(text)
            case "Home" | "Ctrl+Home" | "Ctrl+↑":
                return 0
            case "End" | "Ctrl+End" | "Ctrl+↓":
                return len(text)
        return None

    def _replace(self, start: int, end: int, text: str, run: str = "") -> None:
        if start == end and not text:
            return
        if not run or run != self._run:
            self._done = [*self._done[-MOST_UNDONE:], Snapshot(self.text, self.anchor, self.caret)]
        self.text = self.text[:start] + text + self.text[end:]
        self.anchor = self.caret = start + len(text)
        self._undone, self._run = [], run

    def _restore(self, source: list[Snapshot], other: list[Snapshot]) -> None:
        if source:
            other.append(Snapshot(self.text, self.anchor, self.caret))
            self.text, anchor, caret = source.pop()
            self.select(anchor, caret)
