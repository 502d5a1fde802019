"""Reads a user's suite: EPD, OBF, plain positions, or a list of puzzles."""

import re
from collections.abc import Iterable
from pathlib import Path

from arena.bench.puzzle_lists import read_puzzles
from arena.bench.suite import Case, Suite
from games import formats
from games.errors import InputError, quoted
from games.formats.movetext import USUAL_SYNTAX, split_word
from games.formats.positions import position_lines
from games.formats.skipped import Skipped
from games.game import Game
from games.position import Position
from games.puzzle import Puzzle

SCORED_MOVE = re.compile(r"[a-z][0-9]|pass|pa|ps")
SCORE = re.compile(r"[-+][0-9]{1,4}|0")
MATE = re.compile(r"#[^!?]")
PLAIN_SCORE = re.compile(r"[-+]?[0-9]{1,4}")


def read_suite(path: Path, game: Game, encoding: str | None = None) -> Suite:
    """Read every problem that can be, and say which are wrong and why."""
    skipped = Skipped(path)
    if isinstance(game, Puzzle):
        cases = read_puzzles(path, game, encoding, skipped)
        task = "reach the goal"
    else:
        cases = []
        for number, line in enumerate(position_lines(path, encoding), 1):
            try:
                cases.append(_case(line.problem(game), str(number), line.suffix == ".obf"))
            except InputError as error:
                skipped(f"{line.place}, position {number}: {error}")
        has_answers = any(case.has_answer for case in cases)
        task = "find the file's move" if has_answers else "the file gives no answers"
    skipped.report(len(cases))
    if not cases:
        raise InputError(f"{path} holds no positions")
    return Suite(path.name, task, cases)


def _case(problem: formats.Problem, number: str, is_obf: bool) -> Case:
    position, operations = problem
    if outcome := position.outcome():
        raise InputError(f"the game is over ({outcome.reason})")
    name = " ".join(operations.get("id", [])) or number
    score = PLAIN_SCORE if is_obf else SCORE
    scores = {
        position.standard_move("pass" if move in ("pa", "ps") else move): int(operands[0])
        for move, operands in operations.items()
        if SCORED_MOVE.fullmatch(move) and len(operands) == 1 and score.fullmatch(operands[0])
        if is_obf or not operations.keys() & {"bm", "am", "dm", "id"}
    }
    if is_obf and len(scores) < len(operations.keys() - {"id"}):
        raise InputError("after the position, write each move and its score as in G8:+18;")
    if scores:
        value = max(scores.values())
        return Case(name, position, tuple(m for m in scores if scores[m] == value), value=value)
    for code in ("bm", "am", "dm"):
        if operations.get(code) == []:
            raise InputError(f"{code} has no value")
    best = operations.get("bm", [])
    distances = operations.get("dm") or [word[1:] for word in best if MATE.match(word)]
    if distances and not re.fullmatch(r"[1-9][0-9]{0,2}", " ".join(distances)):
        raise InputError(f"dm must be a number of moves from 1, not {quoted(' '.join(distances))}")
    return Case(
        name,
        position,
        _moves(position, (word for word in best if not MATE.match(word))),
        _moves(position, operations.get("am", [])),
        int(distances[0]) if distances else None,
    )


def _moves(position: Position, words: Iterable[str]) -> tuple[str, ...]:
    """Read moves as a PGN would have them: `1. Ra8 +!` is one."""
    text = re.sub(r"\s*=\s*(?=[QRBNqrbn]\b)", "=", " ".join(words))
    moves = [
        split_word(token["word"])[0] if token["word"] else token[0].strip()
        for token in USUAL_SYNTAX.tokens(text)
        if token.lastgroup not in (None, "number", "glyph", "comment")
    ]
    if text and not any(moves):
        raise InputError(f"{quoted(text)} names no move")
    return tuple(map(position.standard_move, filter(None, moves)))
