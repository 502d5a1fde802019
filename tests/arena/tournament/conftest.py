from contextlib import nullcontext

import pytest

from arena.tournament import report, runner
from arena.tournament.options import Options
from tests.arena.tournament.fixtures import InlinePool


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(monkeypatch):
    """Run an event without worker processes or a page, which are most of what a small one costs."""
    write_page = report._write_page

    def run_inline(*bots, game="tictactoe", pool=None, page=False, watcher=None, **options):
        def open_pool(event, stack):
            opened = pool or InlinePool()
            stack.callback(opened.close)
            return opened

        monkeypatch.setattr(runner, "_open_pool", open_pool)
        monkeypatch.setattr(report, "_write_page", write_page if page else lambda *_: None)
        values = {"game": game, "bots": bots, "nodes": 3000, "seed": 1} | options
        with watcher.listening() if watcher else nullcontext():
            return runner.run(Options.of(values))

    return run_inline
