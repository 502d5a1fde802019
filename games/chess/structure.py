"""The lasting advantages of a chess position, as the coach names them."""

from collections.abc import Iterator

import chess

from games.motifs import Advantage

FAR_RANK = 5
"""Counted from 0 on a player's own side: a passed pawn here is two steps from promoting."""


def advantages(board: chess.Board, colour: bool) -> Iterator[Advantage]:
    """List what favours one side, the most important first."""
    we, they = (chess.COLOR_NAMES[each].title() for each in (colour, not colour))
    ours, theirs = (board.pieces(chess.PAWN, each) for each in (colour, not colour))
    passed = [pawn for pawn in ours if not theirs & _ahead(pawn, colour, (-1, 0, 1))]
    for pawn in passed:
        if _rank(pawn, colour) >= FAR_RANK:
            file = _file(pawn)
            text = f"lets {we}'s passed {file}-pawn get close to promoting"
            yield Advantage("far-pawn", file, text)
    if board.pieces(chess.QUEEN, colour):
        yield from _against_king(board, not colour, they)
    for file in sorted({*map(_file, passed)}):
        yield Advantage("passed-pawn", file, f"gives {we} a passed pawn on the {file}-file")
    yield from _of_pieces(board, colour, we)
    yield from _weak_pawns(theirs, they)
    if len(ours & chess.BB_CENTER) > 1 and not theirs & chess.BB_CENTER:
        yield Advantage("centre", "", f"gives {we} the only pawns in the centre", is_minor=True)


def _of_pieces(board: chess.Board, colour: bool, we: str) -> Iterator[Advantage]:
    ours, theirs = (board.pieces(chess.PAWN, each) for each in (colour, not colour))
    for rook in board.pieces(chess.ROOK, colour):
        if _rank(rook, colour) == 6:
            yield Advantage("seventh-rank", "", f"gives {we} a rook on the seventh rank")
            break
    for knight in board.pieces(chess.KNIGHT, colour):
        is_safe = not theirs & _ahead(knight, colour, (-1, 1))
        if is_safe and _rank(knight, colour) > 3 and board.attackers(colour, knight) & ours:
            name = chess.square_name(knight)
            yield Advantage(
                "outpost", name, f"gives {we}'s knight an outpost on {name}", is_minor=True
            )
    for name, file in zip(chess.FILE_NAMES, chess.BB_FILES, strict=True):
        rivals = board.pawns | (board.rooks & board.occupied_co[not colour])
        if board.pieces(chess.ROOK, colour) & file and not rivals & file:
            text = f"gives {we}'s rook the open {name}-file"
            yield Advantage("open-file", name, text, is_minor=True)
    if len(board.pieces(chess.BISHOP, colour)) > 1 >= len(board.pieces(chess.BISHOP, not colour)):
        yield Advantage(
            "bishop-pair", "", f"leaves only {we} with the pair of bishops", is_minor=True
        )


def _weak_pawns(theirs: chess.SquareSet, they: str) -> Iterator[Advantage]:
    counts = [0, *(len(theirs & file) for file in chess.BB_FILES), 0]
    for index, file in enumerate(chess.FILE_NAMES, 1):
        if counts[index] > 1:
            text = f"leaves {they} with doubled pawns on the {file}-file"
            yield Advantage("doubled-pawns", file, text, is_minor=True)
        if counts[index] and not counts[index - 1] + counts[index + 1]:
            yield Advantage(
                "isolated-pawn", file, f"leaves {they}'s {file}-pawn isolated", is_minor=True
            )


def _against_king(board: chess.Board, colour: bool, side: str) -> Iterator[Advantage]:
    king = board.king(colour)
    assert king is not None
    file, pawns = chess.square_file(king), board.pieces(chess.PAWN, colour)
    if 2 < file < 6:
        if not board.has_castling_rights(colour):
            text = f"leaves {side}'s king in the centre, unable to castle"
            yield Advantage("central-king", "", text)
        return
    for each in range(max(file - 1, 0), min(file + 2, 8)):
        if not any(_rank(pawn, colour) < 4 for pawn in pawns & chess.BB_FILES[each]):
            name = chess.FILE_NAMES[each]
            text = f"leaves {side}'s king without pawn cover on the {name}-file"
            yield Advantage("bare-king", name, text)


def _file(square: int) -> str:
    return chess.FILE_NAMES[chess.square_file(square)]


def _rank(square: int, colour: bool) -> int:
    return chess.square_rank(square if colour else chess.square_mirror(square))


def _ahead(square: int, colour: bool, offsets: tuple[int, ...]) -> int:
    """Return the squares in front of one, on the files at some distances from its own."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    files = sum(chess.BB_FILES[file + each] for each in offsets if 0 <= file + each < 8)
    return files & sum(chess.BB_RANKS[rank + 1 :] if colour else chess.BB_RANKS[:rank])
