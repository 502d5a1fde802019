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
    """Name a key press as actions do: `H`, `?`, `Enter` or `Ctrl+S`. Command counts as Ctrl."""
    if event.key == pygame.K_TAB and event.mod & pygame.KMOD_SHIFT:
        return "Shift+Tab"
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return f"Ctrl+{pygame.key.name(event.key).upper()}"
    return NAMED_KEYS.get(event.key) or event.unicode.upper()
