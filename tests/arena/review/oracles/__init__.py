"""Checks a claim by replaying its line, with rules and counting that are not the product's.

Each game's module has a class of boards, and a function for each kind of claim that only it makes.
A check gets a `Case`, and asserts both the claim's facts and that its sentence says the same.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import SimpleNamespace

WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RESULTS = {"win": 1, "draw": 0, "loss": -1}


def number_in(word):
    return 1 if word in ("a", "the") else WORDS.index(word) if word in WORDS else int(word)


@dataclass
class Case:
    """A claim as its JSON has it, its sentence, and the game's module of checks."""

    position: object
    data: dict
    text: str

    def __post_init__(self):
        self.oracle = import_module(f"{__name__}.{re.sub(r'[0-9]+', '', self.position.game.name)}")
        self.facts = SimpleNamespace(**self.data)
        self.line, self.mover = self.data["line"], self.position.player

    def replayed(self, line):
        boards = [self.oracle.Board.of(self.position)]
        for move in line:
            boards.append(boards[-1].after(move))
        return boards

    @cached_property
    def boards(self):
        return self.replayed(self.line)

    @cached_property
    def others(self):
        return self.replayed(self.facts.other)

    def side(self, player):
        return self.position.game.sides[player]

    def result(self, board):
        """Return the mover's result in a finished game."""
        assert board.is_over()
        return 0 if board.winner() is None else 1 if board.winner() == self.mover else -1

    def says(self, *phrases):
        assert all(phrase in self.text for phrase in phrases), phrases

    def said_number(self, pattern):
        return number_in(re.search(pattern, self.text)[1])


def check(position, claim, sentence):
    """Assert that a claim is true, and that its sentence quotes only the moves of its line."""
    case = Case(position, claim, sentence)
    name = claim["kind"].replace("-", "_")
    try:
        (getattr(case.oracle, name, None) or GENERAL[name])(case)
        written = [board.written(move) for board, move in zip(case.boards, case.line, strict=False)]
        for quoted in re.findall(r"after ([^,]*?)(?:,|\.(?: |$))", sentence) * (name != "defence"):
            first, _, later = quoted.partition(" and later ")
            assert f" {first} " in f" {' '.join(written)} "
            assert not later or later in written
    except AssertionError as error:
        error.add_note(f"{sentence}\n{position!r}\n{claim}")
        raise


def arises(case, has):
    """Check an advantage: absent at first and in the other line, and there from `ply` on."""
    held = [bool(has(board)) for board in case.boards]
    assert not held[0] and not held[case.facts.ply] and all(held[case.facts.ply + 1 :])
    assert not has(case.others[-1])


def forced_win(case):
    end = case.boards[-1]
    assert end.is_over() and end.winner() == case.facts.player
    assert case.facts.moves == (len(case.line) + 1) // 2
    if counted := re.search(r"(?:mate|win) in (\w+)", case.text):
        assert number_in(counted[1]) == case.facts.moves
    assert ("allows" in case.text or "not block" in case.text) == (end.winner() != case.mover)


def draw(case):
    assert case.result(case.boards[-1]) == 0


def result(case):
    assert case.result(case.boards[-1]) == RESULTS[case.facts.result]


def changed_result(case):
    before, after = case.result(case.others[-1]), case.result(case.boards[-1])
    assert RESULTS[case.facts.before] == before > after == RESULTS[case.facts.after]
    case.says(f"a {case.facts.before} into a {case.facts.after}")


def defence(case):
    passed = case.position.game.parse(case.data["from"])
    assert (passed.board == case.position.board).all() and passed.player != case.mover
    check(passed, case.facts.threat, case.text)
    assert not case.boards[-1].is_over() or case.result(case.boards[-1]) >= 0


def material(case, worth):
    """Check what changes hands, by the pieces on the first and last boards, and return the gain."""

    def lead(board):
        own, other = (board.names(each) for each in (case.facts.player, 1 - case.facts.player))
        return sum(map(worth.get, own)) - sum(map(worth.get, other))

    gain = lead(case.boards[-1]) - lead(case.boards[0])
    for victim, names in enumerate((case.facts.lost, case.facts.won)):
        counts = [len(case.boards[ply].names(case.facts.player ^ victim)) for ply in (0, -1)]
        assert counts[0] - counts[1] == len(names)
    if case.facts.other:
        assert lead(case.boards[-1]) > lead(case.others[-1])
    return gain


def said_worth(text, worth):
    """Add up a phrase such as `a rook and two pawns for a bishop`."""
    piece = rf"(\w+) ({'|'.join(worth)})s?"
    pieces = rf"{piece}(?:(?:,| and) {piece})*"
    found = re.search(
        rf"(?:wins|loses|leaves|puts|takes back|gives) ({pieces})(?: for (?P<rest>{pieces}))?", text
    )
    sums = [
        sum(number_in(count) * worth[name] for count, name in re.findall(piece, part or ""))
        for part in (found[1], found["rest"])
    ]
    return sums[0] - sums[1]


GENERAL = {each.__name__: each for each in (forced_win, draw, result, changed_result, defence)}
