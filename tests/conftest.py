import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["PLYGROUND_LARGE_TABLES"] = "0"
# A run in the background ignores Ctrl-C, and would pass that on to the programs that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's saved games and settings. Compiled kernels are shared."""
    monkeypatch.setenv("PLYGROUND_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(autouse=True)
def no_game_files_opened(monkeypatch):
    """A game's file that one test opens is no game to the next."""
    monkeypatch.setattr("games.game_file.opened", {})
