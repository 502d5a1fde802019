"""Our speed beside that of other programs, in the same run, against the project's targets."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.bench import rates
from arena.bench.rates import OPEN_SPIEL
from arena.bench.session import TOUR_GAMES
from arena.bench.tables import NOTHING, Table
from arena.wording.numbers import compact
from games.errors import unknown
from games.plumbing.activity import announce

PERFT = {"chess": (6, 1.0), "checkers": (12, 0.8), "othello": (11, 1.0)}
"""Our depth, and the least share of Stockfish's rate at chess depth 6."""
UCT = {
    "othello": ("othello", 1500, 70),
    "checkers": ("checkers", 2500, 30),
    "chess": ("chess", 400, 20),
    "go": ("go(board_size=9)", 3000, 12),
    "tictactoe": ("tic_tac_toe", 300_000, 4),
}
"""OpenSpiel's name for the game, the simulations that it runs, and the least ratio."""
AS_FAST_AS_OPEN_SPIEL = ("chess", "othello")
ALPHA_BETAS = {"alpha-beta": "alphabeta", "alpha-beta, hand-written": "alphabeta(eval=handwritten)"}
STOPPED = (
    ("chess", "minimax"),
    ("chess", "alphabeta"),
    ("go", "zero"),
    ("go", "mcts"),
    ("puzzle15", "bfs"),
    ("puzzle15", "idastar(heuristic=misplaced)"),
)
OURSELVES = "one thread"

COLUMNS = (
    *("game", "work", "unit", "value", "lowest", "highest", "target"),
    *("peer", "peer_value", "ratio", "target_ratio", "met", "skipped"),
)
"""The keys of a race's result."""


@dataclass(frozen=True)
class Race:
    """One measurement of ours, perhaps beside a peer's. A `unit` of `s` is better when lower."""

    game: str | None
    work: str
    unit: str
    ours: Callable[[], float]
    target: float | None = None
    peer: str | None = None
    theirs: Callable[[], float] | None = None
    least_ratio: float | None = None
    is_cold: bool = False


def races() -> Iterator[Race]:
    """List every race."""
    stockfish = partial(rates.uci_perft, "stockfish", 6)
    for game, (depth, ratio) in PERFT.items():
        ours = partial(rates.perft, game, depth)
        yield Race(game, f"perft {depth}", "nodes/s", ours, None, "stockfish", stockfish, ratio)
    for game, (name, count, ratio) in UCT.items():
        ours = partial(rates.simulations, game)
        theirs = partial(rates.open_spiel_simulations, name, count)
        yield Race(game, "plain UCT", "simulations/s", ours, None, OPEN_SPIEL, theirs, ratio)
    for game in TOUR_GAMES:
        ours = partial(rates.random_play, game)
        beside: tuple[Any, ...] = ()
        if game in UCT:
            theirs = partial(rates.open_spiel_random_play, UCT[game][0])
            beside = (OPEN_SPIEL, theirs, 1 if game in AS_FAST_AS_OPEN_SPIEL else None)
        yield Race(game, "random play from Python", "moves/s", ours, 150e3, *beside)
    ours = partial(rates.puzzle_search, "puzzle15", "idastar(heuristic=manhattan)")
    yield Race("puzzle15", "IDA* with Manhattan distance", "nodes/s", ours, 100e6)
    for work, bot in ALPHA_BETAS.items():
        ours = partial(rates.search, "chess", bot)
        theirs = partial(rates.uci_search, "glaurung", "chess")
        yield Race("chess", work, "nodes/s", ours, 2e6, "glaurung", theirs, 0.75)
        yield Race("checkers", work, "nodes/s", partial(rates.search, "checkers", bot), 7e6)
    for game, bot, unit in (("chess", "alphabeta", "nodes/s"), ("go", "mcts", "simulations/s")):
        ours, theirs = (partial(rates.search, game, f"{bot}(threads={n})") for n in (2, 1))
        yield Race(game, f"{bot} on two threads", unit, ours, None, OURSELVES, theirs, 1.8)
    for game, bot in STOPPED:
        yield Race(game, f"stopping {bot}", "s", partial(rates.stopping, game, bot), 0.02)
    yield Race(None, "arena --help", "s", partial(rates.command, "--help"), 0.3)
    for is_cold, work, seconds in ((False, "first move", 1.5), (True, "first move ever", 30)):
        for game in TOUR_GAMES:
            ours = partial(rates.command, "analyse", game, "--nodes", "100", is_cold=is_cold)
            yield Race(game, work, "s", ours, seconds, is_cold=is_cold)


def run_races(game: str | None, repeats: int, *, cold: bool) -> Iterator[dict[str, Any]]:
    """Yield each race's medians. We and the peer take turns, so both meet the same machine."""
    if game is not None and game not in TOUR_GAMES:
        raise unknown("game with speed targets,", game, TOUR_GAMES)
    for race in races():
        if game in (None, race.game) and (cold or not race.is_cold):
            with announce(f"Timing {race.game or ''} {race.work}".replace("  ", " ")):
                result = _run(race, 1 if race.is_cold else repeats)
            yield result


def _run(race: Race, repeats: int) -> dict[str, Any]:
    is_missing = race.peer not in (None, OURSELVES) and not rates.is_installed(race.peer or "")
    if race.unit == "s" and not race.is_cold:
        race.ours()  # This fills the cache.
    ours, theirs = [], []
    for _ in range(repeats):
        ours.append(race.ours())
        if race.theirs and not is_missing:
            theirs.append(race.theirs())
    value = statistics.median(ours)
    peer_value = statistics.median(theirs) if theirs else None
    ratio = value / peer_value if peer_value else None
    verdicts = []
    if race.target is not None:
        verdicts.append(value <= race.target if race.unit == "s" else value >= race.target)
    if race.least_ratio is not None and ratio is not None:
        verdicts.append(ratio >= race.least_ratio)
    is_unknown = is_missing and race.least_ratio is not None and all(verdicts)
    return {
        "game": race.game,
        "work": race.work,
        "unit": race.unit,
        "value": value,
        "lowest": min(ours),
        "highest": max(ours),
        "target": race.target,
        "peer": race.peer,
        "peer_value": peer_value,
        "ratio": ratio,
        "target_ratio": race.least_ratio,
        "met": None if is_unknown else all(verdicts),
        "skipped": f"{race.peer} is not installed" if is_missing else None,
    }


def tabulate_races(results: list[dict[str, Any]]) -> Table:
    """Lay out the results, naming each missing peer once."""
    rows = []
    for each in results:
        targets = [
            each["target"] and compact(each["target"]),
            each["target_ratio"] and f"{each['target_ratio']:g}x",
        ]
        rows.append(
            [
                f"{each['game'] or ''} {each['work']}, {each['unit']}".strip(),
                compact(each["value"]),
                each["peer"] or NOTHING,
                compact(each["peer_value"]) if each["peer_value"] else NOTHING,
                f"{compact(each['ratio'])}x" if each["ratio"] else NOTHING,
                ", ".join(filter(None, targets)),
                {True: "yes", False: "NO", None: "?"}[each["met"]],
            ]
        )
    missing = dict.fromkeys(each["skipped"] for each in results if each["skipped"])
    return Table(
        "Speed beside other programs",
        "Medians, by the wall clock: run this on a quiet machine.",
        ["Work", "Ours", "Peer", "Theirs", "Ratio", "Target", "Met"],
        rows,
        [f"{reason}, so it was skipped" for reason in missing],
    )
