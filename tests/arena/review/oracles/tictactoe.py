"""Tic-tac-toe claims, checked on a plain dictionary of marks."""

from dataclasses import dataclass

from tests.arena.review import oracles

ROWS = {
    "top row": "a3 b3 c3",
    "middle row": "a2 b2 c2",
    "bottom row": "a1 b1 c1",
    "left column": "a1 a2 a3",
    "middle column": "b1 b2 b3",
    "right column": "c1 c2 c3",
    "diagonal from a3": "a3 b2 c1",
    "diagonal from a1": "a1 b2 c3",
}


@dataclass
class Board:
    marks: dict
    turn: int

    @classmethod
    def of(cls, position):
        cells = zip((x + y for y in "321" for x in "abc"), str(position), strict=True)
        return cls({cell: "XO".index(mark) for cell, mark in cells if mark != "."}, position.player)

    def after(self, move):
        assert move not in self.marks and not self.is_over()
        return Board(self.marks | {move: self.turn}, 1 - self.turn)

    def written(self, move):
        return move

    def rows(self, player, *also):
        own = {cell for cell, owner in self.marks.items() if owner == player} | {*also}
        return [f"the {name}" for name, cells in ROWS.items() if own >= set(cells.split())]

    def winner(self):
        return next((player for player in (0, 1) if self.rows(player)), None)

    def is_over(self):
        return len(self.marks) == 9 or self.winner() is not None


def forced_win(case):
    oracles.forced_win(case)
    if "row" in case.data:
        assert case.facts.row in case.boards[-1].rows(case.facts.player)
        case.says(case.facts.row)
    for cell in case.data.get("fork", ()):
        board = case.boards[case.facts.ply + 1]
        assert cell not in board.marks and board.rows(case.facts.player, cell)
        case.says(cell)


def block(case):
    assert case.facts.row in case.boards[0].rows(1 - case.mover, case.line[0])
    case.says(f"blocks {case.facts.row}")
