"""Our speed beside that of other programs, in the same run."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.bench import rates
from arena.bench.rates import OPEN_SPIEL
from arena.bench.runner import TOUR_GAMES
from arena.bench.tables import NOTHING, Section
from arena.wording.numbers import compact
from games.errors import unknown
from games.plumbing.activity import announce

PERFT_DEPTHS = {"chess": 6, "checkers": 12, "othello": 11}
UCT = {
    "othello": ("othello", 1500),
    "checkers": ("checkers", 2500),
    "chess": ("chess", 400),
    "go": ("go(board_size=9)", 3000),
    "tictactoe": ("tic_tac_toe", 300_000),
}
"""OpenSpiel's name for the game, and the simulations that it runs in about a second."""
ALPHA_BETAS = {"alpha-beta": "alphabeta", "alpha-beta, hand-written": "alphabeta(eval=handwritten)"}


@dataclass(frozen=True)
class Comparison:
    """One measurement of ours, beside a peer's unless it is of start-up, whose `unit` is `s`."""

    game: str
    work: str
    unit: str
    ours: Callable[[], float]
    peer: str | None = None
    theirs: Callable[[], float] | None = None
    is_cold: bool = False


def comparisons() -> Iterator[Comparison]:
    """List every comparison."""
    theirs = partial(rates.uci_perft, "stockfish", PERFT_DEPTHS["chess"])
    for game, depth in PERFT_DEPTHS.items():
        ours = partial(rates.perft, game, depth)
        yield Comparison(game, f"perft {depth}", "nodes/s", ours, "stockfish", theirs)
    for game, (name, count) in UCT.items():
        ours = partial(rates.simulations, game)
        theirs = partial(rates.open_spiel_simulations, name, count)
        yield Comparison(game, "plain UCT", "simulations/s", ours, OPEN_SPIEL, theirs)
        ours = partial(rates.random_play, game)
        theirs = partial(rates.open_spiel_random_play, name)
        yield Comparison(game, "random play from Python", "moves/s", ours, OPEN_SPIEL, theirs)
    for work, bot in ALPHA_BETAS.items():
        ours, theirs = (partial(rates.search, "chess", each) for each in (bot, 'uci("glaurung")'))
        yield Comparison("chess", work, "nodes/s", ours, "glaurung", theirs)
    for is_cold, work in ((False, "first move"), (True, "first move ever")):
        for game in TOUR_GAMES:
            ours = partial(rates.command, "analyse", game, "--nodes", "100", is_cold=is_cold)
            yield Comparison(game, work, "s", ours, is_cold=is_cold)


def run_comparisons(game: str | None, repeats: int, *, cold: bool) -> Iterator[dict[str, Any]]:
    """Yield the medians of each. We and the peer take turns, so both meet the same machine."""
    if game is not None and game not in TOUR_GAMES:
        raise unknown("game for --peers,", game, TOUR_GAMES)
    for comparison in comparisons():
        if game in (None, comparison.game) and (cold or not comparison.is_cold):
            with announce(f"Timing {comparison.game} {comparison.work}"):
                result = _run(comparison, 1 if comparison.is_cold else repeats)
            yield result


def _run(comparison: Comparison, repeats: int) -> dict[str, Any]:
    is_missing = comparison.peer is not None and not rates.is_installed(comparison.peer)
    if comparison.unit == "s" and not comparison.is_cold:
        comparison.ours()  # This fills the cache.
    ours, theirs = [], []
    for _ in range(repeats):
        ours.append(comparison.ours())
        if comparison.theirs and not is_missing:
            theirs.append(comparison.theirs())
    value = statistics.median(ours)
    peer_value = statistics.median(theirs) if theirs else None
    ratio = value / peer_value if peer_value else None
    return {
        "game": comparison.game,
        "work": comparison.work,
        "unit": comparison.unit,
        "value": value,
        "lowest": min(ours),
        "highest": max(ours),
        "peer": comparison.peer,
        "peer_value": peer_value,
        "ratio": ratio,
        "skipped": f"{comparison.peer} is not installed" if is_missing else None,
    }


def tabulate_comparisons(results: list[dict[str, Any]]) -> Section:
    """Lay out the results, naming each missing peer once."""
    rows = [
        [
            f"{each['game']} {each['work']}, {each['unit']}",
            compact(each["value"]),
            each["peer"] or NOTHING,
            compact(each["peer_value"]) if each["peer_value"] else NOTHING,
            f"{compact(each['ratio'])}x" if each["ratio"] else NOTHING,
        ]
        for each in results
    ]
    missing = dict.fromkeys(each["skipped"] for each in results if each["skipped"])
    return Section(
        "Speed beside other programs",
        "Medians, by the wall clock: run this on a quiet machine.",
        ["Work", "Ours", "Peer", "Theirs", "Ratio"],
        rows,
        [f"{reason}, so it was skipped" for reason in missing],
    )
