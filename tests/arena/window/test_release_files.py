"""The settings and games that version 0.1.0 stored open whole."""

import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path

from tests.support import ROOT

STORED = ROOT / "tests" / "fixtures" / "release" / "data"


def as_far_as(stored, kept):
    """Leave out the fields that have been added since."""
    if not isinstance(stored, dict):
        return kept
    return {name: as_far_as(value, kept[name]) for name, value in stored.items()}


def test_the_first_releases_settings_and_games(open_window):
    shutil.copytree(STORED, os.environ["PLYGROUND_DATA"], dirs_exist_ok=True)
    window = open_window()
    settings = json.loads((STORED / "window" / "settings.json").read_text())
    kept = json.loads(json.dumps({"format": 1, **asdict(window.app.settings)}))
    assert as_far_as(settings, kept) == settings and not window.app.notice
    assert [each.name for each in window.app.store.profiles.values()] == ["Player"]

    def resume(title):
        window.click("Your games")
        window.until(lambda: len(window.dialog.rows) == 2)
        window.click(next(name for name in window.names() if name.endswith(f": {title}")))
        return window.session

    counted = resume("Go 5x5")
    assert counted.position.history == ("C3", "A1", "pass", "pass")
    assert (counted.result.winner, counted.result.score, counted.loaded.dead) == (
        0,
        17.5,
        ((4, 0),),
    )
    unfinished = resume("Tic-tac-toe")
    assert (unfinished.position.history, unfinished.name(1)) == (("b2", "a3"), "random")
    assert round(unfinished.referee.remaining(1)) == 303
    window.move("c1")


def test_they_belong_to_the_first_profile_and_are_not_rewritten(open_window):
    data = shutil.copytree(STORED, os.environ["PLYGROUND_DATA"], dirs_exist_ok=True)
    store = open_window().app.store
    assert len(list(store.games())) == 2
    store.settings.profile = store.add_profile("Ann").identity
    assert not list(store.games())
    store = open_window().app.store
    store.settings.profile = "first"
    assert len(list(store.games())) == 2
    for path in (STORED / "games").iterdir():
        assert Path(data, "games", path.name).read_bytes() == path.read_bytes()
