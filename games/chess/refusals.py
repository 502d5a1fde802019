"""Why a piece may not go where a person wants it to."""

import chess

WAYS = {
    chess.KNIGHT: "a knight moves two squares one way and one to the side",
    chess.BISHOP: "a bishop moves along a diagonal",
    chess.ROOK: "a rook moves along a rank or a file",
    chess.QUEEN: "a queen moves along a rank, a file or a diagonal",
    chess.KING: "a king moves one square",
    chess.PAWN: "a pawn moves one square forward, or two from where it starts",
}


def why_out_of_reach(board: chess.Board, origins: list[int], target: int) -> str:
    """Explain why none of the pieces on `origins` reaches a square, whatever the king's safety."""
    to = chess.square_name(target)
    if board.color_at(target) == board.turn:
        mover = chess.COLOR_NAMES[board.turn].title()
        return f"{to} is taken by {mover}'s own {_name(board, target)}"
    if len(origins) > 1:
        return f"no {_name(board, origins[0])} can move to {to}"
    reason = _why_not_so(board, origins[0], target)
    return f"{_piece(board, origins[0])} cannot move to {to}, as {reason}"


def why_unsafe(board: chess.Board, move: chess.Move) -> str:
    """Explain a move that would let the king be taken."""
    after = board.copy(stack=False)
    after.push(move)
    attackers = after.attackers(after.turn, after.king(board.turn) or 0)
    by = " and ".join(_piece(after, square) for square in attackers)
    if move.from_square == board.king(board.turn):
        return f"the king would be in check on {chess.square_name(move.to_square)}, from {by}"
    if attackers & board.checkers() or board.is_en_passant(move):
        return f"it leaves the king in check from {by}"
    return f"{_piece(board, move.from_square)} is pinned to its king by {by}"


def why_stuck(board: chess.Board, square: int) -> str:
    """Explain why one of the mover's pieces has no legal move."""
    moves = [*board.generate_pseudo_legal_moves(chess.BB_SQUARES[square])]
    if not moves:
        return f"{_piece(board, square)} is blocked"
    if square == board.king(board.turn):
        return "the king would be in check on every square that it can reach"
    if board.is_check() and not board.is_pinned(board.turn, square):
        by = " and ".join(_piece(board, each) for each in board.checkers())
        return f"the king is in check from {by}, and {_piece(board, square)} cannot stop that"
    return why_unsafe(board, moves[0])


def _why_not_so(board: chess.Board, origin: int, target: int) -> str:
    alone = chess.Board(None)
    alone.turn = board.turn
    alone.set_piece_at(origin, board.piece_at(origin))
    kind = board.piece_type_at(origin) or chess.PAWN
    if any(move.to_square == target for move in alone.pseudo_legal_moves):
        if blockers := [*chess.scan_forward(chess.between(origin, target) & board.occupied)]:
            nearest = min(blockers, key=lambda square: chess.square_distance(origin, square))
            return f"{_piece(board, nearest)} is in the way"
        return "a pawn cannot capture straight ahead"
    if target in alone.attacks(origin):
        return "a pawn moves diagonally only to capture"
    return WAYS[kind]


def _piece(board: chess.Board, square: int) -> str:
    return f"the {_name(board, square)} on {chess.square_name(square)}"


def _name(board: chess.Board, square: int) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)
