"""Stored games are played again, and a cluster is refused, if code that decides them differs."""

import shutil

import pytest

import games
from arena import version
from games.tictactoe.game import TicTacToe
from tests.support import ROOT

GAME_FOLDERS = {path.parent for path in ROOT.glob("games/*/game.py")}


def test_it_covers_every_file_of_the_engines_the_assets_and_the_code_that_games_share():
    packages = [ROOT / name for name in ("games", "engines", "assets")]
    files = {path for each in packages for path in each.rglob("*.*") if path.suffix != ".pyc"}
    ignored = {*GAME_FOLDERS - {ROOT / "games/chess"}, ROOT / "assets/fonts"}
    wanted = {path for path in files if not ignored & set(path.parents)}
    left_out = wanted - version.deciding_files(games.load("chess"))
    read_by_no_bot = "README.md", "__init__.py", "levels.json"
    assert left_out == {ROOT / "assets" / name for name in read_by_no_bot}


def test_another_games_code_is_left_out_unless_this_game_extends_it():
    class Variant(TicTacToe):
        pass

    assert ROOT / "games/tictactoe/rules.py" not in version.deciding_files(games.load("chess"))
    assert ROOT / "games/tictactoe/rules.py" in version.deciding_files(Variant())


@pytest.mark.parametrize(
    "name", ["assets/tuning.toml", "games/plumbing/spec.py", "bots/level.py", "arena/referee.py"]
)
def test_an_edit_changes_the_version(name, tmp_path, monkeypatch):
    (copy := tmp_path / name).parent.mkdir(parents=True)
    shutil.copy(ROOT / name, copy)
    monkeypatch.setattr(version, "ROOT", tmp_path)
    before = version.code_version.__wrapped__(games.load("tictactoe"))
    copy.write_bytes(copy.read_bytes() + b"# edited\n")
    assert version.code_version.__wrapped__(games.load("tictactoe")) != before
