"""Names the tactic by which a line wins its main piece. python-chess finds the attacks."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import chess

from games.chess.facts import WORTH
from games.motifs.words import listed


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


def tactics(
    boards: Sequence[chess.Board], moves: Sequence[chess.Move], capture: int
) -> Iterator[Tactic]:
    """Yield the ways in which the winner's move before a capture prepared it, if it did."""
    ply = capture - 2
    before, board, move, reply = boards[ply], boards[ply + 1], moves[ply], moves[ply + 1]
    taker, target, mover = moves[capture].from_square, moves[capture].to_square, move.to_square
    victim = reply.from_square if reply.to_square == target else target
    if board.color_at(victim) != board.turn or board.color_at(mover) != before.turn:
        return  # En passant, or castling.
    is_attacked = victim in board.attacks(taker)

    targets = [each for each in board.attacks(mover) if _is_threatened(board, mover, each)]
    if taker == mover and target in targets and len(targets) > 1:
        other = max(set(targets) - {target}, key=lambda each: (worth_at(board, each), each))
        pair = sorted((target, other), key=lambda each: -worth_at(board, each))
        text = f"forks {listed([the(board, each) for each in pair])}"
        yield Tactic("fork", ply, [mover, *pair], text)

    front = reply.from_square
    is_in_line = taker == mover and _behind(board, mover, front) == target
    if is_in_line and worth_at(board, front) > worth_at(board, target):
        text = f"skewers {the(board, front)} and {the(board, target)}"
        yield Tactic("skewer", ply, [mover, front, target], text)

    for piece in chess.SquareSet(board.occupied_co[before.turn]):
        if piece == mover:
            continue
        uncovered = _behind(before, piece, move.from_square)
        if uncovered is None or uncovered not in board.attacks(piece):
            continue
        if uncovered == board.king(board.turn):
            yield Tactic("discovery", ply, [piece, uncovered], "gives a discovered check")
        elif piece == taker and uncovered == target == victim:
            text = f"uncovers an attack on {the(board, victim)}"
            yield Tactic("discovery", ply, [piece, victim], text)

    for piece in board.attackers(before.turn, victim):
        rear = _behind(board, piece, victim)
        if rear is None or board.color_at(rear) != board.turn or victim != target:
            continue
        is_held = worth_at(board, rear) > max(worth_at(board, each) for each in (victim, piece))
        if is_held and victim in board.attacks(mover):
            front_text, rear_text = the(board, victim), the(board, rear)
            text = f"pins {front_text} to {rear_text}"
            if piece != mover:
                text = f"attacks {front_text}, pinned to {rear_text}"
            yield Tactic("pin", ply, [piece, victim, rear], text)

    is_piece = worth_at(board, victim) > WORTH[chess.PAWN]
    if is_piece and _is_trapped(board, victim) and _is_threatened(board, mover, victim):
        yield Tactic("trap", ply, [mover, victim], f"traps {the(board, victim)}")

    was_defender = mover in before.attackers(board.turn, victim)
    if was_defender and is_attacked and victim == target != mover:
        text = f"takes a defender of {the(board, victim)}"
        yield Tactic("defender", ply, [mover, victim], text)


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
