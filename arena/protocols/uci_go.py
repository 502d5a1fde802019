"""What UCI's `go` command asks for, and the `info` line that answers it."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from engines.search import Candidate, Choice, Limits
from games.game import Game

NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
KEYWORDS = frozenset({*NUMBERS, "searchmoves", "ponder", "infinite"})
INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
LEAST_SECONDS = 0.001
SUREST_VALUE = 0.9999


@dataclass(frozen=True)
class GoCommand:
    """A parsed `go`. `limits` is unset if it named none."""

    limits: Limits
    moves: list[str]
    """The only moves to consider, if there are any."""
    is_infinite: bool
    is_pondering: bool


def read_go(words: list[str], player: int, overhead: float) -> GoCommand:
    """Parse the words after `go`, skipping any that mean nothing. `overhead` is in seconds."""
    given = {
        name: int(value)
        for name, value in pairwise(words)
        if name in NUMBERS and INTEGER.fullmatch(value)
    }
    limits, side = Limits(), "wb"[player]
    if f"{side}time" in given:
        clock = max(given[f"{side}time"] / 1000 - overhead, LEAST_SECONDS)
        increment = max(given.get(f"{side}inc", 0), 0) / 1000
        limits = Limits.on_clock(clock, increment, max(given.get("movestogo", 0), 0))
    if "movetime" in given:
        seconds = max(given["movetime"] / 1000 - overhead, given["movetime"] / 2000, LEAST_SECONDS)
        limits = Limits(min(seconds, limits.seconds or seconds))
    if "mate" in given:
        # A search that prunes may need more than a mate's own depth to see it.
        given.setdefault("depth", 4 * given["mate"])
    if "infinite" in words:
        limits = Limits(math.inf)
    nodes, depth, mate = (
        max(given[name], 1) if name in given else None for name in ("nodes", "depth", "mate")
    )
    limits = replace(limits, nodes=nodes, depth=depth, mate=mate)
    listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    moves = list(takewhile(lambda word: word not in KEYWORDS, listed))
    return GoCommand(limits, moves, "infinite" in words, "ponder" in words)


def info_lines(choice: Choice, game: Game, line_count: int) -> list[str]:
    """Describe a search so far, in one line for each of its best moves."""
    counts = f"nodes {choice.nodes} time {round(choice.seconds * 1000)}"
    if choice.seconds > 0:
        counts += f" nps {round(choice.nodes / choice.seconds)}"
    best: list[Choice | Candidate] = [choice]
    best += [each for each in choice.candidates if each.move != choice.move][: line_count - 1]
    return [
        f"info depth {choice.depth or max(len(choice.line), 1)} multipv {rank}"
        f"{_score(each, game)} {counts} pv {' '.join(each.line or [each.move])}"
        for rank, each in enumerate(best, 1)
    ]


def _score(choice: Choice | Candidate, game: Game) -> str:
    if choice.mate is not None:
        return f" score mate {choice.mate}"
    if choice.score is not None:
        return f" score cp {round(choice.score * 100)}"
    if choice.value is not None:
        value = max(-SUREST_VALUE, min(choice.value, SUREST_VALUE))
        return f" score cp {round(math.atanh(value) * game.evaluation_scale)}"
    return ""
