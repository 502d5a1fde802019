"""Reads a GTP engine's answers to KataGo's `kata-analyze` or Leela Zero's `lz-analyze`."""

import math
import re
from itertools import takewhile

from bots.outside.bot import legal_line
from engines.search import Candidate, Choice
from games.gtp import PASS
from games.position import Position

COMMANDS = {
    "kata-analyze": "kata-analyze {} 25 ownership true maxmoves 20",
    "lz-analyze": "lz-analyze {} 25",
}
"""By preference. Each asks about a colour's move, for a report every quarter of a second."""
WHOLE_WIN_RATE = {"kata-analyze": 1, "lz-analyze": 10_000}
VERTEX = re.compile(rf"[a-z]\d{{1,2}}|{PASS}", re.IGNORECASE)
MOST_MOVES, MOST_PLIES = 20, 12


def read_report(position: Position, line: str, command: str) -> Choice | None:
    """Read one line of `info move ...` entries. Return None if it values no legal move."""
    entries, _, ownership = line.partition(" ownership ")
    found = (
        _candidate(position, each.split(), command)
        for each in entries.split("info ")[1:][:MOST_MOVES]
    )
    candidates = [*filter(None, found)]
    if not candidates:
        return None
    best, (rows, columns) = candidates[0], position.board.shape
    owners = [_number(word) or 0.0 for word in ownership.split()[: rows * columns]]
    grid = [owners[at : at + columns] for at in range(0, len(owners), columns)]
    return Choice(
        best.move,
        best.value,
        best.line,
        nodes=sum(each.visits or 0 for each in candidates),
        score=best.score,
        candidates=candidates,
        ownership=grid if len(owners) == rows * columns else None,
    )


def _candidate(position: Position, words: list[str], command: str) -> Candidate | None:
    start = words.index("pv") if "pv" in words else len(words)
    fields = dict(zip(words[:start:2], words[1:start:2], strict=False))
    moves = [*takewhile(VERTEX.fullmatch, words[start + 1 :])] or [fields.get("move", "")]
    legal = {move.lower(): move for move in position.legal_moves()}
    move, rate = legal.get(moves[0].lower()), _number(fields.get("winrate", ""))
    if move is None or rate is None:
        return None
    value = min(max(2 * rate / WHOLE_WIN_RATE[command] - 1, -1), 1)
    line = legal_line(position, moves[:MOST_PLIES]) or [move]
    visits = int(_number(fields.get("visits", "")) or 0)
    return Candidate(move, value, line, _number(fields.get("scoreLead", "")), visits=visits)


def _number(word: str) -> float | None:
    try:
        return number if math.isfinite(number := float(word)) else None
    except ValueError:
        return None
