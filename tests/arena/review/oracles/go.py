"""Go claims, checked by sgfmill's board."""

from dataclasses import dataclass

from sgfmill import boards
from sgfmill.common import move_from_vertex


@dataclass
class Board:
    board: boards.Board
    turn: int
    passes: int = 0

    @classmethod
    def of(cls, position):
        rows = str(position).split()[0].split("/")[::-1]
        board, cells = boards.Board(len(rows)), {"X": [], "O": [], ".": []}
        for row, column in board.board_points:
            cells[rows[row][column]].append((row, column))
        assert board.apply_setup(cells["X"], cells["O"], [])
        return cls(board, position.player, int(position.last_move == "pass"))

    def point(self, name):
        return move_from_vertex(name, self.board.side)

    def owner(self, point):
        return {"b": 0, "w": 1}.get(self.board.get(*point))

    def after(self, move):
        board = self.board.copy()
        if point := self.point(move):
            board.play(*point, "bw"[self.turn])
        return Board(board, 1 - self.turn, 0 if point else self.passes + 1)

    def written(self, move):
        return move

    def is_over(self):
        return self.passes >= 2

    def winner(self):
        return int(self.board.area_score() < 7.5)

    def region(self, point):
        """Return the group or the empty area at a point, and the points around it."""
        inside, around, waiting = set(), set(), [point]
        while waiting:
            row, column = each = waiting.pop()
            if each in inside or each not in self.board.board_points:
                continue
            if self.owner(each) != self.owner(point):
                around.add(each)
                continue
            inside.add(each)
            waiting += [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]
        return inside, around

    def liberties(self, point):
        return sum(self.owner(each) is None for each in self.region(point)[1])

    def counts_for(self, point):
        if self.owner(point) is not None:
            return {self.owner(point)}
        return {*map(self.owner, self.region(point)[1])}


def capture(case):
    facts, victim = case.facts, 1 - case.facts.player
    stones = [*map(case.boards[0].point, facts.stones)]
    for stone in stones:
        assert all(board.owner(stone) == victim for board in case.boards[1 : facts.ply + 1])
        assert case.boards[facts.ply].owner(stone) == victim
        assert case.boards[facts.ply + 1].owner(stone) is None
        if case.boards[0].owner(stone) == victim:
            assert all(board.owner(stone) == victim for board in case.others)
    assert case.said_number(r"(\w+) stones? at") == len(stones)
    case.says(f" at {facts.stones[0]}")
    if "in atari" in case.text:
        assert case.boards[1].liberties(stones[0]) == 1
    if "run of ataris" in case.text:
        chased = [each for each in case.boards[1:-1] if each.turn == victim]
        assert {each.liberties(stones[0]) for each in chased} == {1}


def area(case):
    has, would = case.boards[-1], case.others[-1]
    assert has.is_over() and would.is_over()
    for point in map(has.point, case.facts.points):
        assert has.counts_for(point) == {1 - case.mover} and would.counts_for(point) == {case.mover}
    assert case.said_number(r"(\w+) points") == len(case.facts.points)
    case.says(f"gives {case.side(1 - case.mover)}")


def count(case):
    ends, komi = (case.boards[-1], case.others[-1]), case.position.game.komi
    loss, win = ((end.board.area_score() - komi) * (-1) ** case.mover for end in ends)
    assert all(end.is_over() for end in ends) and loss < 0 < win
    assert (case.facts.loss, case.facts.win) == (-loss, win)
    case.says(f"loses by {-loss:g} ", f"{case.facts.other[0]} wins by {win:g}")


def key_point(case):
    assert case.line[1] == case.facts.other[0]
    case.says(f"point, {case.line[1]}, to {case.side(1 - case.mover)}")


def connection(case):
    points = [*map(case.boards[0].point, case.facts.groups)]
    apart, joined = ({min(board.region(each)[0]) for each in points} for board in case.boards)
    assert len(apart) == case.said_number(r"connects (\w+)") and len(joined) == 1
