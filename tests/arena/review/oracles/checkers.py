"""Checkers claims, checked on a plain board of rows and columns."""

from dataclasses import dataclass
from itertools import pairwise

from tests.arena.review.oracles import arises, said_worth

WORTH = {"man": 1, "men": 1, "king": 1.5}
SQUARES = {(row, 2 * k + 1 - row % 2): 4 * row + k + 1 for row in range(8) for k in range(4)}
CELLS = {square: cell for cell, square in SQUARES.items()}


@dataclass
class Board:
    """`pieces` has the owner and name of the piece on each square."""

    pieces: dict
    turn: int
    position: object
    """The product's, which is asked only about draws by rule."""

    @classmethod
    def of(cls, position):
        marks = {square: position.board[cell] for square, cell in CELLS.items()}
        pieces = {
            square: (int(mark in "wW"), "king" if mark.isupper() else "man")
            for square, mark in marks.items()
            if mark != "."
        }
        return cls(pieces, position.player, position)

    def steps(self, square):
        downs = (-1, 1) if self.pieces[square][1] == "king" else ((1, -1)[self.turn],)
        row, column = CELLS[square]
        for down, across in ((down, across) for down in downs for across in (-1, 1)):
            yield [SQUARES.get((row + n * down, column + n * across)) for n in (1, 2)]

    def first_steps(self):
        """List each legal move's first hop, and say whether they are jumps."""
        own = [square for square, (owner, _) in self.pieces.items() if owner == self.turn]
        ways = [(square, *step) for square in own for step in self.steps(square)]
        jumps = [
            (square, far)
            for square, near, far in ways
            if far and far not in self.pieces and near in self.pieces and near not in own
        ]
        slides = [(square, near) for square, near, _ in ways if near and near not in self.pieces]
        return jumps or slides, bool(jumps)

    def after(self, move):
        route, pieces = [*map(int, move.replace("x", "-").split("-"))], dict(self.pieces)
        assert tuple(route[:2]) in self.first_steps()[0]
        _, name = pieces.pop(route[0])
        for start, end in zip(route, route[1:] * ("x" in move), strict=False):
            middle = tuple(sum(each) // 2 for each in zip(CELLS[start], CELLS[end], strict=True))
            assert pieces.pop(SQUARES[middle])[0] != self.turn
        pieces[route[-1]] = self.turn, "king" if CELLS[route[-1]][0] in (0, 7) else name
        return Board(pieces, 1 - self.turn, self.position.play(move))

    def written(self, move):
        return move

    def is_over(self):
        return not self.first_steps()[0] or self.position.outcome() is not None

    def winner(self):
        return None if self.first_steps()[0] else 1 - self.turn

    def names(self, player):
        return [name for owner, name in self.pieces.values() if owner == player]


def taken(case, line, player):
    """Return the worth of what a player captures along a line, less what they lose."""
    boards, total = case.replayed(line), 0
    for before, after in pairwise(boards):
        worths = [sum(map(WORTH.get, each.names(after.turn))) for each in (before, after)]
        total += (worths[0] - worths[1]) * (1 if before.turn == player else -1)
    return total


def material(case):
    facts, gain = case.facts, taken(case, case.line, case.facts.player)
    assert gain == said_worth(case.text, WORTH) >= 1
    assert gain == sum(map(WORTH.get, facts.won)) - sum(map(WORTH.get, facts.lost))
    assert not facts.other or gain >= taken(case, facts.other, facts.player) + 1
    assert not case.boards[-1].first_steps()[1] or case.boards[-1].is_over()
    if "tactic" in case.data:
        counts = [len(case.boards[facts.ply + n].names(1 - facts.player)) for n in (0, 1)]
        assert counts[0] - counts[1] == facts.pieces
        case.says({2: "double jump", 3: "triple jump"}.get(facts.pieces, "jump"))


def king(case):
    arises(
        case, lambda board: board.names(case.facts.player).count("king") >= int(case.facts.place)
    )
    case.says(f"{case.side(case.facts.player)} crown")


def back_row(case):
    square, they = int(case.facts.place), 1 - case.facts.player
    assert CELLS[square][0] == 7 * they
    arises(
        case,
        lambda board: (
            board.pieces.get(square, [None])[0] != they and "man" in board.names(1 - they)
        ),
    )
    case.says(f"square {square} in {case.side(they)}'s back row")


def centre(case):
    def has(board):
        owners = [board.pieces[each][0] for each in (14, 15, 18, 19) if each in board.pieces]
        return len(owners) > 1 and set(owners) == {case.facts.player}

    arises(case, has)


def bind(case):
    board = case.boards[case.facts.ply + 1]
    steps, are_jumps = board.first_steps()
    safe = [step for step in steps if not board.after("{}-{}".format(*step)).first_steps()[1]]
    assert not are_jumps and board.turn != case.facts.player and len(safe) == case.facts.moves
    case.says(f"{case.side(board.turn)} only {('moves that', 'one move')[len(safe)]}")
