"""What fills the window below its top bar."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from arena.window.actions import Action
from arena.window.layout import Box
from arena.window.setup import Setup

if TYPE_CHECKING:
    from arena.window.app import App


class Screen(ABC):
    """The home screen, or a game."""

    title = "Plyground"
    bar_actions: tuple[str, ...] = ()
    """The names of the actions whose buttons are in the top bar."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.ui = app.ui

    @property
    @abstractmethod
    def setup(self) -> Setup:
        """The game and the players for a position that is pasted."""

    @abstractmethod
    def actions(self) -> dict[str, Action]:
        """Name all that can be done here, whether or not it can be done now."""

    @abstractmethod
    def width(self, area: Box) -> float:
        """Say how much of the width is used, so that the top bar can line up with it."""

    @abstractmethod
    def draw(self, heading: Box, area: Box) -> None:
        """Draw the left of the top bar, and the rest of the window."""

    @abstractmethod
    def seat_opponent(self, spec: str) -> None:
        """Take a bot whose file was dropped on the window."""

    def update(self) -> float:
        """Do what is due, and return the seconds until something next is."""
        return math.inf

    def quiet_keys(self) -> dict[str, tuple[str, Callable[[], object]]]:
        """Give the keys that stand for clicks on the screen itself, each with its description."""
        return {}

    def close(self) -> None:  # noqa: B027 - optional
        """Stop any work."""
