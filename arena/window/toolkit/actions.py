"""Things that a person can do. Each has a button and a key, and is listed under `?`."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

NAMED_KEYS = {
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_SPACE: "Space",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace",
    pygame.K_DELETE: "Delete",
    pygame.K_INSERT: "Insert",
    pygame.K_F1: "F1",
    pygame.K_LEFT: "←",
    pygame.K_RIGHT: "→",
    pygame.K_UP: "↑",
    pygame.K_DOWN: "↓",
    pygame.K_HOME: "Home",
    pygame.K_END: "End",
    pygame.K_PAGEUP: "PgUp",
    pygame.K_PAGEDOWN: "PgDn",
}


@dataclass(frozen=True)
class Action:
    """A command. `label` is short, for its button; `description` is for tooltips and help."""

    label: str
    icon: str
    key: str
    run: Callable[[], object]
    enabled: bool = True
    description: str = ""

    @property
    def tip(self) -> str:
        words = self.description or self.label
        return f"{words}  ({self.key})" if self.key else words


Shortcuts = dict[str, tuple[str, Callable[[], object]]]
"""Keys that have no button, each with its description and what it does."""


def key_name(event: pygame.Event) -> str:
    """Name a key press as actions do: `H`, `?`, `Enter`, `Ctrl+S` or `Ctrl+Shift+←`.

    Command counts as Ctrl. Ctrl with Alt is how Windows reports AltGr, which types a character.
    """
    has_alt, named = bool(event.mod & pygame.KMOD_ALT), NAMED_KEYS.get(event.key)
    has_ctrl = bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not has_alt
    if not has_ctrl and named in (None, "Space"):
        return named or event.unicode.upper()
    held = "Ctrl+" * has_ctrl + "Alt+" * has_alt + "Shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    return held + (named or pygame.key.name(event.key).upper())
