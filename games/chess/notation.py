"""Moves as people write them, and why one is refused. python-chess reads and writes SAN."""

import re

import chess

from games.chess.castling import CASTLING_ROOM, is_ordinary, king_landing
from games.chess.refusals import why_out_of_reach, why_stuck, why_unsafe
from games.errors import AmbiguousMove, InputError
from games.position import Position

CASTLING = re.compile(r"[o0]-?[o0](-?[o0])?")
ALGEBRAIC = re.compile(r"([NBRQK])?([a-h])?([1-8])?[-x:]?([a-h][1-8])=?\(?([nbrq])?\)?")
DECORATION = re.compile(r"[\s,]|e\.?p\.?(?=[+#!?]*$)|[+#!?]+$")
FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, "♙♟")
LONGEST_MOVE = 40


def board_of(position: Position) -> chess.Board:
    """Return python-chess's board, which writes castling as the position's game does."""
    return chess.Board(str(position), chess960=getattr(position.game, "is_chess960", False))


def san(position: Position, move: str) -> str:
    """Return a legal move in standard algebraic notation."""
    return board_of(position).san(chess.Move.from_uci(move))


def interpret(position: Position, text: str) -> str:
    """Return the legal move that UCI, SAN or long algebraic text means, or raise why not."""
    board = board_of(position)
    written = DECORATION.sub("", text[:LONGEST_MOVE].translate(FIGURINES))
    lower = written.lower()
    if len(text) > LONGEST_MOVE:
        raise _unreadable()
    if castling := CASTLING.fullmatch(lower):
        return _castle(board, kingside=not castling[1])
    refusals = []
    for parts in filter(None, map(ALGEBRAIC.fullmatch, _readings(written))):
        try:
            return _find(board, *parts.groups(""))
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else _unreadable()


def why_refused(position: Position, squares: list[str]) -> str | None:
    """Explain why a piece cannot go from one square to another, or, given one, go anywhere."""
    board = board_of(position)
    try:
        [origin] = _origins(board, "", squares[0][0], squares[0][1], "")
        last = chess.parse_square(squares[-1])
        # A click on another piece of one's own picks that up, unless it is to castle.
        is_picked = last == origin or board.piece_type_at(origin) != chess.KING
        is_stuck = not any(board.generate_legal_moves(chess.BB_SQUARES[last]))
        if is_picked and board.color_at(last) == board.turn and is_stuck:
            return why_stuck(board, last)
        interpret(position, "".join(squares))
    except InputError as refusal:
        return str(refusal)
    return None


def _readings(written: str) -> list[str]:
    """List the ways to read a move's first letter, likeliest first: b is a file or a bishop."""
    as_file, as_piece = written.lower(), written.capitalize()
    if re.match("b[1-8]", as_file) and (written[0] == "b" or written.isupper()):
        return [as_file]
    return [as_piece, as_file] if written[:1].isupper() else [as_file, as_piece]


def _unreadable() -> InputError:
    return InputError("write a move like e2e4, e7e8q, Nf3 or O-O")


def _find(board: chess.Board, piece: str, file: str, rank: str, to: str, promotion: str) -> str:
    target = chess.parse_square(to)
    origins = _origins(board, piece, file, rank, to)
    is_king = origins == [board.king(board.turn)]
    if is_king and not promotion and _is_castling(board, origins[0], target):
        return _castle(board, kingside=target > origins[0])
    reaching = [
        move
        for move in board.pseudo_legal_moves
        if move.from_square in origins and move.to_square == target
    ]
    if not reaching:
        raise InputError(why_out_of_reach(board, origins, target))
    legal = [move for move in reaching if board.is_legal(move)]
    if not legal:
        raise InputError(why_unsafe(board, reaching[0]))
    meant = [move for move in legal if move.uci()[4:] == promotion]
    if not meant and promotion:
        raise InputError("only a pawn that reaches the last rank promotes")
    if not meant:
        advice = f"name the piece to promote to, as in {legal[0].uci()[:4]}q"
        raise AmbiguousMove(advice, map(chess.Move.uci, legal))
    if len(meant) > 1:
        choices = " or ".join(sorted(map(board.san, meant)))
        raise AmbiguousMove(f"it could be {choices}", map(chess.Move.uci, meant))
    return meant[0].uci()


def _origins(board: chess.Board, piece: str, file: str, rank: str, to: str) -> list[int]:
    """List the squares of the mover's pieces that fit the start of a move's text."""
    mover = chess.COLOR_NAMES[board.turn].title()
    if file and rank and not piece:
        origin = chess.parse_square(file + rank)
        if board.color_at(origin) is None:
            raise InputError(f"there is no piece on {file}{rank}")
        if board.color_at(origin) != board.turn:
            raise InputError(
                f"it is {mover}'s move, and the piece on {file}{rank} is not {mover}'s"
            )
        return [origin]
    kind = chess.PIECE_SYMBOLS.index(piece.lower() or "p")
    file = file if piece else file or to[0]
    origins = [
        square
        for square in board.pieces(kind, board.turn)
        if file in chess.square_name(square) and rank in chess.square_name(square)
    ]
    if not origins:
        place = file + rank if file and rank else f"the {file}-file" if file else f"rank {rank}"
        where = f" on {place}" if file or rank else ""
        raise InputError(f"{mover} has no {chess.piece_name(kind)}{where}")
    return origins


def _is_castling(board: chess.Board, king: int, target: int) -> bool:
    """Say whether the king goes onto its rook's square, or several steps to where it would land."""
    if not _first_rank(board) & chess.BB_SQUARES[king] or target >> 3 != king >> 3:
        return False
    is_leap = abs(target - king) > 1 and target == king_landing(king, target)
    if board.chess960:
        return is_leap or bool(board.castling_rights & chess.BB_SQUARES[target])
    return is_ordinary(king, king & 56 if is_leap else target)


def _castle(board: chess.Board, *, kingside: bool) -> str:
    king = board.king(board.turn) or 0
    rooks = chess.scan_forward(board.castling_rights & _first_rank(board))
    rook = next((each for each in rooks if (each > king) == kingside), None)
    if rook is None:
        raise InputError(f"the right to castle {'king' if kingside else 'queen'}side is gone")
    if board.occupied & chess.between(king, rook):
        raise InputError("castling needs empty squares between the king and the rook")
    if board.occupied & int(CASTLING_ROOM[king & 7, rook]):
        raise InputError("castling needs empty squares as far as the king and the rook go")
    move = chess.Move(king, rook if board.chess960 else king_landing(king, rook))
    if not board.is_legal(move):
        raise InputError("the king may not castle out of, through or into check")
    return move.uci()


def _first_rank(board: chess.Board) -> int:
    return chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
