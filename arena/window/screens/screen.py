"""What a screen is, and what it may ask of the window that shows it."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from arena.window.model.setup import Setup
from arena.window.model.store import Store
from arena.window.toolkit.actions import Action, Shortcuts
from arena.window.toolkit.dialogs import DialogHost
from arena.window.toolkit.file_dialog import FileDialog
from arena.window.toolkit.layout import Box
from arena.window.workers import Background

if TYPE_CHECKING:
    from arena.window.model.loading import LoadedGame, Loader
    from games.position import Position

T = TypeVar("T")


class Host(DialogHost, Protocol):
    """The window as a screen sees it. Screens never import each other: the host switches them."""

    store: Store
    workers: Background
    screen: "Screen"

    def notify(self, text: str) -> None: ...
    def sound(self, name: str) -> None: ...
    def wait_for(self, title: str, work: Callable[[], T], done: Callable[[T], object]) -> None: ...
    def load(self, title: str, build: "Callable[[Loader], LoadedGame]") -> None: ...
    def begin(self, setup: Setup, start: "Position | None" = None) -> None: ...
    def practise(self, spec: str, names: tuple[str, ...]) -> None: ...
    def go_home(self) -> None: ...
    def open_lab(self, position: "Position", orientation: int | None = None) -> None: ...


class Screen(ABC):
    """What fills the window below its top bar."""

    title = "Plyground"
    bar_actions: tuple[str, ...] = ()
    """The names of the actions whose buttons are in the top bar."""
    takes_words = False
    """Whether a letter begins a sentence here, so that the window's own keys need Ctrl+Shift."""

    def __init__(self, host: Host) -> None:
        self.host, self.ui = host, host.ui

    @property
    @abstractmethod
    def setup(self) -> Setup:
        """The game and the players for a position that is pasted."""

    @abstractmethod
    def actions(self) -> dict[str, Action]:
        """Return every action of this screen by name, including those that are disabled."""

    @abstractmethod
    def shortcuts(self) -> Shortcuts: ...

    @abstractmethod
    def width(self, area: Box) -> float:
        """Say how much of the width is used, so that the top bar can line up with it."""

    @abstractmethod
    def draw(self, heading: Box, area: Box) -> None:
        """Draw the left of the top bar, and the rest of the window."""

    @abstractmethod
    def seat_opponent(self, spec: str) -> None:
        """Give a side to a bot whose file was dropped on the window."""

    def take_games(self, path: Path) -> bool:
        """Use a file of games that was dropped on the window. Say whether it was taken."""
        return False

    def key(self, key: str) -> bool:
        """See a key before the actions do, as a text field must. Say whether it was taken."""
        return False

    def type(self, text: str) -> None:  # noqa: B027 - optional
        """Take the text of a key that ran no action."""

    def update(self) -> float:
        """Do what is due, and return the seconds until something next is."""
        return math.inf

    def set_covered(self, is_covered: bool) -> None:  # noqa: B027 - optional
        """Wait while another screen is shown in its place, or go on."""

    def close(self) -> None:  # noqa: B027 - optional
        """Stop any work."""


def choose_file(
    host: Host,
    title: str,
    suffixes: tuple[str, ...],
    accept: Callable[[Path], object],
    folder: Path | None = None,
    save_as: str = "",
) -> None:
    """Open a file dialog, by default in the folder where a file was last chosen."""
    settings = host.store.settings

    def remember(path: Path) -> None:
        settings.folder = str(path.parent)
        accept(path)

    last = Path(settings.folder if os.path.isdir(settings.folder) else ".")  # noqa: PTH112
    host.open(FileDialog(host, title, suffixes, remember, folder or last, save_as))
