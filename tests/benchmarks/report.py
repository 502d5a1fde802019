"""Measures a report of 1,000 games: its size, and how soon Chromium has a game on its board.

python -m tests.benchmarks.report [GAMES]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import arena
from tests.browser import chromium

LOADS = 5
RANDOM = {"first": "random", "second": "random(name='other')", "openings": "none"}
MATCHES = {
    "chess, searching": {
        "game": "chess",
        "first": "alphabeta",
        "second": "alphabeta",
        "nodes": 100,
    },
    "chess, random": {"game": "chess", **RANDOM},
    "go, random": {"game": "go", **RANDOM},
    "go13, random": {"game": "go13", **RANDOM},
}


def main(count=1000):
    with TemporaryDirectory() as folder, chromium() as browser:
        for name, match in MATCHES.items():
            result = arena.run_match(**match, games=count, seed=1, jobs=1, out=Path(folder, name))
            page = Path(result.folder, "report.html")
            times = sorted(browser.open(page) for _ in range(LOADS))
            shown, plies = browser.value("[games.length, games.reduce((n, g) => n + g.plies, 0)]")
            print(
                f"{name}: {shown:,} games of {plies / shown:.0f} plies, "
                f"{page.stat().st_size / 1e6:.2f} MB, open in {times[LOADS // 2]:.0f} ms "
                f"({times[0]:.0f} to {times[-1]:.0f})",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
