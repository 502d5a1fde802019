"""Othello claims, checked on a plain dictionary of discs."""

import re
from dataclasses import dataclass
from itertools import product

from tests.arena.review.oracles import arises

CELLS = {f"{'abcdefgh'[x]}{y + 1}": (x, y) for y in range(8) for x in range(8)}
WAYS = [way for way in product((-1, 0, 1), repeat=2) if any(way)]
EDGES = {"top": ".1", "bottom": ".8", "left": "a.", "right": "h."}


@dataclass
class Board:
    discs: dict
    turn: int

    @classmethod
    def of(cls, position):
        marks = zip(CELLS.values(), str(position), strict=False)
        return cls({cell: "XO".index(mark) for cell, mark in marks if mark != "-"}, position.player)

    def flips(self, cell):
        for across, down in WAYS * (cell not in self.discs):
            ray = [(cell[0] + n * across, cell[1] + n * down) for n in range(1, 9)]
            length = next(n for n, each in enumerate(ray) if self.discs.get(each) != 1 - self.turn)
            yield from ray[:length] * (ray[length] in self.discs)

    def moves(self):
        return [name for name, cell in CELLS.items() if any(self.flips(cell))]

    def after(self, move):
        assert move in (self.moves() or ["pass"])
        turned = [] if move == "pass" else [CELLS[move], *self.flips(CELLS[move])]
        return Board(self.discs | dict.fromkeys(turned, self.turn), 1 - self.turn)

    def written(self, move):
        return move

    def is_over(self):
        return not self.moves() and not self.after("pass").moves()

    def margin(self, player):
        lead = sum(1 if each == player else -1 for each in self.discs.values())
        return lead and lead + (64 - len(self.discs)) * (1 if lead > 0 else -1)

    def winner(self):
        return int(self.margin(1) > 0) if self.margin(0) else None


def corner(case):
    name = case.facts.place
    assert name in ("a1", "a8", "h1", "h8") and case.line[case.facts.ply] == name
    arises(case, lambda board: board.discs.get(CELLS[name]) == case.facts.player)
    case.says(f"the {name} corner")
    assert ("gives up" in case.text) == (case.facts.player != case.mover)
    if "X-square" in case.text:
        assert [abs(a - b) for a, b in zip(CELLS[name], CELLS[case.line[0]], strict=True)] == [1, 1]


def edge(case):
    cells = [cell for name, cell in CELLS.items() if re.match(EDGES[case.facts.place], name)]
    runs = cells[:5], cells[3:]
    arises(case, lambda b: any({*map(b.discs.get, run)} == {case.facts.player} for run in runs))
    case.says(f"{case.side(case.facts.player)} most of the {case.facts.place} edge")


def margin(case):
    ends = [case.others[-1]] * bool(case.facts.other) + [case.boards[-1]]
    margins = [end.margin(case.mover) for end in ends if end.is_over()]
    said = re.findall(r"a (win|loss|draw)(?: by (\d+))?", case.text)
    assert margins == [int(size or 0) * (-1 if kind == "loss" else 1) for kind, size in said]
    assert margins == [case.data[name] for name in ("before", "after") if name in case.data]


def compare(case, count, side):
    counts = [count(boards[case.facts.ply + 1]) for boards in (case.boards, case.others)]
    said = [case.said_number(each) for each in (rf"{case.side(side)} (\w+)", r"than (\w+)")]
    assert counts == [case.facts.count, case.facts.instead] == said
    return counts[0] - counts[1]


def mobility(case):
    turn = case.boards[case.facts.ply + 1].turn
    more = compare(case, lambda board: len(board.moves()), turn)
    assert (more < 0) == (turn == case.mover) and more


def frontier(case):
    def count(board):
        empty = set(CELLS.values()) - set(board.discs)
        own = [cell for cell, owner in board.discs.items() if owner == case.mover]
        return sum(any((x + across, y + down) in empty for across, down in WAYS) for x, y in own)

    assert compare(case, count, case.mover) > 0


def fewest_replies(case):
    start = case.boards[0]
    fewest = min(len(start.after(move).moves()) for move in start.moves())
    assert len(case.boards[1].moves()) == fewest == case.said_number(r"(\w+) moves?, the fewest")
