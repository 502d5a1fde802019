"""Names the tactic by which a line wins its main piece. python-chess finds the attacks."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import chess

from games.chess.facts import WORTH
from games.chess.notation import board_of
from games.motifs import Variation
from games.motifs.words import listed

Found: TypeAlias = Iterator[tuple[list[int], str]]


class Tactic(NamedTuple):
    """`squares` holds the attacker and then its targets, as they stand after the move at `ply`."""

    name: str
    ply: int
    squares: list[int]
    text: str

    def facts(self) -> dict[str, Any]:
        squares = [*map(chess.square_name, self.squares)]
        return {"tactic": self.name, "ply": self.ply, "squares": squares}


def worth_at(board: chess.Board, square: int) -> int:
    kind = board.piece_type_at(square)
    return WORTH[kind] if kind else 0


def name_at(board: chess.Board, square: int) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def the(board: chess.Board, square: int) -> str:
    """Write `the queen`, or for a piece that has a twin, `the rook on a1`."""
    piece = board.piece_at(square)
    assert piece is not None
    has_twin = len(board.pieces(piece.piece_type, piece.color)) > 1
    return f"the {name_at(board, square)}" + f" on {chess.square_name(square)}" * has_twin


class Combination:
    """A capture, and an earlier move of the winner's. Each method tries one kind of tactic."""

    def __init__(self, variation: Variation, ply: int, capture: int) -> None:
        self.ply = ply
        self.before, self.board = map(board_of, variation.positions[ply : ply + 2])
        *moves, last = map(chess.Move.from_uci, variation.line[ply : capture + 1])
        self.move, self.reply = moves[:2]
        self.mover, self.target = self.move.to_square, last.to_square
        self.taker = _origin(last.from_square, moves[2::2])
        self.victim = _origin(self.target, moves[1::2])
        """Where the piece that is taken on `target` stands after the earlier move."""

    def tactic(self) -> Tactic | None:
        board = self.board
        if board.color_at(self.victim) != board.turn or not board.piece_at(self.mover):
            return None  # En passant, or castling.
        ways = (self._fork, self._skewer, self._discovery, self._pin, self._trap, self._defender)
        found = (Tactic(way.__name__[1:], self.ply, *each) for way in ways for each in way())
        return next(found, None)

    def _fork(self) -> Found:
        board, mover, target = self.board, self.mover, self.target
        targets = {each for each in board.attacks(mover) if _is_threatened(board, mover, each)}
        if self.taker == mover and self.victim == target in targets and len(targets) > 1:
            other = max(targets - {target}, key=lambda each: (worth_at(board, each), each))
            pair = sorted((target, other), key=lambda each: -worth_at(board, each))
            yield [mover, *pair], f"forks {listed([the(board, each) for each in pair])}"

    def _skewer(self) -> Found:
        board, front, target = self.board, self.reply.from_square, self.target
        is_in_line = self.taker == self.mover and _behind(board, self.mover, front) == target
        if (
            is_in_line
            and target == self.victim
            and worth_at(board, front) > worth_at(board, target)
        ):
            text = f"skewers {the(board, front)} and {the(board, target)}"
            yield [self.mover, front, target], text

    def _discovery(self) -> Found:
        board, before = self.board, self.before
        for piece in chess.SquareSet(board.occupied_co[before.turn] & before.occupied):
            uncovered = _behind(before, piece, self.move.from_square)
            if uncovered is None or piece == self.mover or uncovered not in board.attacks(piece):
                continue
            if uncovered == board.king(board.turn):
                yield [piece, uncovered], "gives a discovered check"
            elif piece == self.taker and uncovered == self.target == self.victim:
                yield [piece, uncovered], f"uncovers an attack on {the(board, uncovered)}"

    def _pin(self) -> Found:
        board, victim = self.board, self.victim
        if victim not in board.attacks(self.mover):
            return
        for piece in board.attackers(not board.turn, victim):
            rear = _behind(board, piece, victim)
            if (
                rear is None
                or board.color_at(rear) != board.turn
                or self.target not in (victim, piece)
            ):
                continue
            if worth_at(board, rear) > max(worth_at(board, victim), worth_at(board, piece)):
                text = "pins {} to {}" if piece == self.mover else "attacks {}, pinned to {}"
                yield [piece, victim, rear], text.format(the(board, victim), the(board, rear))

    def _trap(self) -> Found:
        board, victim = self.board, self.victim
        is_piece = worth_at(board, victim) > WORTH[chess.PAWN]
        if is_piece and _is_threatened(board, self.mover, victim) and _is_trapped(board, victim):
            yield [self.mover, victim], f"traps {the(board, victim)}"

    def _defender(self) -> Found:
        board, victim = self.board, self.victim
        was_defender = self.mover in self.before.attackers(board.turn, victim)
        if was_defender and victim == self.target and victim in board.attacks(self.taker):
            yield [self.mover, victim], f"takes a defender of {the(board, victim)}"


def _origin(square: int, moves: list[chess.Move]) -> int:
    """Return where a piece stood before some moves of its own side."""
    for move in reversed(moves):
        square = move.from_square if move.to_square == square else square
    return square


def _is_threatened(board: chess.Board, attacker: int, square: int) -> bool:
    """Say whether a piece attacks an enemy that is worth more, or that has no defender."""
    colour = board.color_at(square)
    if colour in (None, board.color_at(attacker)) or square not in board.attacks(attacker):
        return False
    is_loose = not board.is_attacked_by(bool(colour), square)
    return is_loose or worth_at(board, square) > worth_at(board, attacker)


def _behind(board: chess.Board, slider: int, front: int) -> int | None:
    """Return the square of the piece that `slider` would attack, were `front` out of its way."""
    if not board.piece_at(front):
        return None
    cleared = board.copy(stack=False)
    cleared.remove_piece_at(front)
    return next(iter(cleared.attacks(slider) & ~board.attacks(slider) & board.occupied), None)


def _is_trapped(board: chess.Board, square: int) -> bool:
    """Say whether each move of a piece takes less than itself, and leaves it to be won."""
    if board.is_check():
        return False
    for move in board.generate_legal_moves(chess.BB_SQUARES[square]):
        after = board.copy(stack=False)
        after.push(move)
        takers = after.generate_legal_moves(to_mask=chess.BB_SQUARES[move.to_square])
        is_lost = any(_is_threatened(after, each.from_square, move.to_square) for each in takers)
        if not is_lost or worth_at(board, move.to_square) >= worth_at(board, square):
            return False
    return True
