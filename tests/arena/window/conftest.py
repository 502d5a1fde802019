import pygame
import pytest

from arena.review import QUICK
from bots import Limits
from tests.arena.window.driver import PATIENCE_SECONDS, Driver


@pytest.fixture
def open_window(monkeypatch):
    """Open windows with no screen, in which bots reply without waiting for the eye."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    for name in ("REPLY", "WATCHING", "SOLUTION", "PASS"):
        monkeypatch.setattr(f"arena.window.model.session.{name}_SECONDS", 0.001)
    monkeypatch.setattr("arena.window.model.analyst.ANALYSIS_LIMITS", Limits(nodes=3000, depth=4))
    monkeypatch.setattr("arena.window.model.review.EFFORT", QUICK)
    opened = []

    def open_one(size=(800, 600)):
        if opened:
            opened.pop().app.close(PATIENCE_SECONDS)
        opened.append(Driver(size))
        return opened[-1]

    yield open_one
    for driver in opened:
        unexpected = [each for each in driver.app.dialogs if each.title == "Something went wrong"]
        assert driver.app.close(PATIENCE_SECONDS), "a worker is still running"
        assert not unexpected, unexpected[0].text
    pygame.mixer.quit()


@pytest.fixture
def window(open_window):
    return open_window()
