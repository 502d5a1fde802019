"""A `memory=` that the system cannot supply costs one clear line."""

import psutil
import pytest

import bots
import games
from tests.support import arena

CAP_BYTES = 4 * 2**30


@pytest.mark.parametrize(
    ("game", "spec"),
    [
        ("tictactoe", "alphabeta(memory=65536)"),
        ("tictactoe", "alphabeta(memory=4096)"),
        ("tictactoe", "mcts(memory=65536)"),
        ("tictactoe", "zero(memory=65536)"),
        ("puzzle8", "bfs(memory=8000)"),
    ],
)
def test_under_a_cap(game, spec):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))

    finished = arena("analyse", game, "--bot", spec, "--nodes", 10, preexec_fn=cap)
    assert finished.returncode == 2 and "Traceback" not in finished.stderr
    assert "memory" in finished.stderr.splitlines()[-1]


def test_a_table_larger_than_the_machine_is_refused_before_it_is_filled(monkeypatch):
    memory, swap = psutil.virtual_memory(), psutil.swap_memory()
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory._replace(available=2**27))
    monkeypatch.setattr(psutil, "swap_memory", lambda: swap._replace(free=0))
    with pytest.raises(games.InputError, match="cannot get 200 MB for the transposition table"):
        bots.load("alphabeta(memory=200)").prepare(games.load("tictactoe"))
