"""Plays a game's random games, and holds their positions to each law that applies."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from arena.conformance import encoding, hooks, interface, puzzles
from arena.conformance.probe import Law, Probe, Violation
from games.encoding import Encoding
from games.errors import InputError
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.registry import error_line
from games.position import Position
from games.puzzle import Puzzle
from games.rules import Rules

MOST_PLIES = 600
"""A random game is left here: a puzzle is seldom solved by chance."""
SLOW_LAWS: dict[Law, int] = {
    interface.move_input: 100,
    interface.spec: 20,
    encoding.patterns: 1,
    puzzles.heuristics: 100,
    puzzles.onward: 1000,
}
"""These are tried on only so many positions, taken at even steps."""
PLAYABLE = "Random games can be played, and every position's moves fit into `max_moves`."


@dataclass(frozen=True)
class Verdict:
    """Whether a law holds. If not, `finding` says what is wrong, and the later fields where."""

    law: str
    statement: str
    finding: str | None = None
    position: str | None = None
    move: str | None = None
    """The move that breaks it, if it is a law about moves."""
    history: tuple[str, ...] = ()
    """The moves that led to the position."""


def check_game(game: Game, games: int, seed: int = 0) -> list[Verdict]:
    """Try every law that applies. If games cannot even be played, that is the only verdict."""
    if games < 1:
        raise InputError(f"--games must be at least 1, not {games}")
    probe, laws = Probe(game, seed), laws_for(game)
    with announce(f"Checking {game}") as activity:
        try:
            positions = [each for _ in range(games) for each in _random_game(probe)]
        except Exception as error:
            return [_broken("legal_moves", PLAYABLE, probe, error)]
        verdicts = [Verdict("legal_moves", PLAYABLE)]
        for number, law in enumerate(laws):
            activity.update(number / len(laws), law.__name__)
            verdicts.append(_try(law, Probe(game, seed), positions))
    return verdicts


def laws_for(game: Game) -> list[Law]:
    """List the laws of every game, then those of the optional parts that this one defines."""
    required = ("max_moves", "legal_moves", "play", "result", "key")
    bare = Rules(**{name: getattr(game.rules, name) for name in required})
    laws: list[Law] = [*interface.LAWS]
    laws += (law for law in hooks.LAWS if _differs(game.rules, bare, law.__name__))
    if game.encoding is not None:
        usual = Encoding(rows=0, columns=0, describe=None, action=None)
        laws += (law for law in encoding.LAWS if _differs(game.encoding, usual, law.__name__))
    return [*laws, *puzzles.LAWS] if isinstance(game, Puzzle) else laws


def _differs(own: object, usual: object, name: str) -> bool:
    return getattr(own, name) is not getattr(usual, name)


def _random_game(probe: Probe) -> Iterator[Position]:
    probe.position = probe.parse(probe.game.start_text)
    yield probe.position
    while (children := [*probe.each_child()]) and probe.position.ply < MOST_PLIES:
        probe.position = probe.chance.choice(children)
        yield probe.position


def _try(law: Law, probe: Probe, positions: list[Position]) -> Verdict:
    name, statement = law.__name__, law.__doc__ or ""
    step = math.ceil(len(positions) / SLOW_LAWS.get(law, len(positions)))
    try:
        for probe.position in positions[::step]:
            law(probe)
    except Exception as error:
        return _broken(name, statement, probe, error)
    return Verdict(name, statement)


def _broken(law: str, statement: str, probe: Probe, error: Exception) -> Verdict:
    finding = str(error) if isinstance(error, Violation) else f"it raised {error_line(error)}"
    if not hasattr(probe, "position"):
        return Verdict(law, statement, finding, probe.game.start_text)
    try:
        text = str(probe.position)
    except Exception:  # Then `write_state` is at fault too, and only the history says where.
        text = None
    return Verdict(law, statement, finding, text, probe.move, probe.position.history)
