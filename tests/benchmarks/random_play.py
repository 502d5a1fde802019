"""Races random play from Python against OpenSpiel's: `python -m tests.benchmarks.random_play`.

The two take many short turns, and each one's best counts, so a busy machine does not matter.
"""

from arena.bench import peers, rates
from arena.wording.numbers import compact

TURNS = 300
TURN_SECONDS = 0.005

if __name__ == "__main__":
    rates.SAMPLE_SECONDS = TURN_SECONDS
    for game, (name, _) in peers.UCT.items():
        turns = [
            (rates.random_play(game), rates.open_spiel_random_play(name)) for _ in range(TURNS)
        ]
        ours, theirs = map(max, zip(*turns, strict=True))
        print(f"{game:<12}{compact(ours):>8}{compact(theirs):>8}{ours / theirs:>8.2f}x")
    for game in ("puzzle8", "puzzle15"):
        print(f"{game:<12}{compact(max(rates.random_play(game) for _ in range(TURNS))):>8}")
