"""Opens the operating system's window, or says why there can be none."""

import os

import pygame

from games.errors import InputError
from games.plumbing.system import may_have_display

SMALLEST_WINDOW = (640, 480)
SHARE_OF_HEIGHT, SHARE_OF_WIDTH, ASPECT = 0.82, 0.94, 1.5
KEY_REPEAT_MILLISECONDS = (350, 45)
NO_DISPLAY = (
    "there is no display to open the window on. Without one, "
    "try `arena match othello alphabeta mcts --games 2 --movetime 0.1`, or `arena --help`"
)


def open_window(title: str, size: tuple[int, int] | None) -> pygame.Window:
    """Open a window of this size, or of one that suits the screen."""
    _find_display()
    if pygame.display.get_driver() == "x11":
        # Shared memory is far quicker than the OpenGL texture that SDL would copy each frame into.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    window = pygame.Window(title, size or _first_size(), resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST_WINDOW
    pygame.key.set_repeat(*KEY_REPEAT_MILLISECONDS)
    return window


def _find_display() -> None:
    is_chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    if not (is_chosen or may_have_display()):
        raise InputError(NO_DISPLAY)
    try:
        pygame.display.init()
    except pygame.error:
        raise InputError(NO_DISPLAY) from None
    if pygame.display.get_driver() in ("offscreen", "dummy") and not is_chosen:
        raise InputError(NO_DISPLAY)


def _first_size() -> tuple[int, int]:
    """Take most of the screen, so that the window suits any display scaling."""
    width, height = pygame.display.get_desktop_sizes()[0]
    height = round(min(height * SHARE_OF_HEIGHT, width * SHARE_OF_WIDTH / ASPECT))
    return max(round(height * ASPECT), SMALLEST_WINDOW[0]), max(height, SMALLEST_WINDOW[1])
