"""The legal move generator. One body lists all moves, lists the tactical ones, or only counts.

No move is tried and taken back: a check narrows the squares that pieces may go to, and a pinned
piece keeps to the ray from its king.
"""

from games.bits import EVERYWHERE, NOTHING, ONE, bit, without_lowest
from games.chess.attacks import (
    BETWEEN,
    FALLING_LINES,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    RAYS,
    RISING_LINES,
    attackers,
    bishop_attacks,
    diagonal_sliders,
    rook_attacks,
    straight_sliders,
)
from games.chess.board import (
    BACK_RANKS,
    BISHOP,
    EN_PASSANT,
    FILE_A,
    FILE_H,
    FILES,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RANKS,
    ROOK,
    forward,
    new_move,
    occupied,
    promoting,
    rotate,
)
from games.chess.castling import CASTLING_PATH, CASTLING_ROOM, ONTO_ROOK, ORDINARY_ROOKS
from games.compiler import Array, Bits, Move, Struct, inline, routine
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import lowest_index, popcount

MAX_MOVES = 324
"""Nine queens and the other pieces would have 321, if nothing ever stood in their way."""

LIST, COUNT, TACTICAL = range(3)
"""What the generator is asked for. It is inlined, so each use keeps only its own branches."""


@routine
def legal_moves(state: Struct, past: Array, moves: Array) -> int:
    return _generate(state, moves, LIST)


@routine
def count_moves(state: Struct, past: Array, moves: Array) -> int:
    return _generate(state, moves, COUNT)


@routine
def tactical_moves(state: Struct, moves: Array) -> int:
    """List the captures and the promotions, to a queen only."""
    return _generate(state, moves, TACTICAL)


@inline
def king_square(state: Struct, side: int) -> int:
    return lowest_index(state.pieces[KING] & state.sides[side])


@routine
def en_passant_capturers(state: Struct, target: int) -> Bits:
    """Return the mover's pawns that can take on `target` and leave their king safe."""
    side = state.player
    victim = bit(target - forward(side))
    capturers = NOTHING
    pawns = PAWN_ATTACKS[side ^ 1, target] & state.pieces[PAWN] & state.sides[side]
    while pawns:
        pawn = bit(lowest_index(pawns))
        blockers = occupied(state) ^ pawn ^ victim | bit(target)
        if not attackers(state, king_square(state, side), side ^ 1, blockers) & ~victim:
            capturers |= pawn
        pawns ^= pawn
    return capturers


@inline
def _generate(state: Struct, moves: Array, mode: int) -> int:
    own, blockers = state.sides[state.player], occupied(state)
    king = king_square(state, state.player)
    wanted = blockers ^ own if mode == TACTICAL else ~own
    count = _king_moves(state, moves, king, wanted, mode)
    if without_lowest(state.checkers):
        return int64(count)
    answers = EVERYWHERE
    if state.checkers:
        answers = state.checkers | BETWEEN[king, lowest_index(state.checkers)]
    count = _pawn_moves(state, moves, count, king, answers, mode)
    wanted &= answers

    pieces = state.pieces[KNIGHT] & own & ~state.pinned
    while pieces:
        origin = lowest_index(pieces)
        count = _add(moves, count, _move_from(state, origin), KNIGHT_ATTACKS[origin] & wanted, mode)
        pieces = without_lowest(pieces)
    pieces = diagonal_sliders(state) & own
    while pieces:
        origin = lowest_index(pieces)
        targets = bishop_attacks(origin, blockers) & _pin_ray(state, king, origin)
        count = _add(moves, count, _move_from(state, origin), targets & wanted, mode)
        pieces = without_lowest(pieces)
    pieces = straight_sliders(state) & own
    while pieces:
        origin = lowest_index(pieces)
        targets = rook_attacks(origin, blockers) & _pin_ray(state, king, origin)
        count = _add(moves, count, _move_from(state, origin), targets & wanted, mode)
        pieces = without_lowest(pieces)
    return int64(count)


@inline
def _move_from(state: Struct, origin: int) -> Move:
    return new_move(state.kinds[origin], origin, 0)


@inline
def _pin_ray(state: Struct, king: int, origin: int) -> Bits:
    return RAYS[king, origin] if state.pinned & bit(origin) else EVERYWHERE


@inline
def _king_moves(state: Struct, moves: Array, king: int, wanted: Bits, mode: int) -> Bits:
    enemy, blockers = state.player ^ 1, occupied(state) ^ bit(king)
    targets = NOTHING
    steps = KING_ATTACKS[king] & wanted
    while steps:
        step = lowest_index(steps)
        targets |= NOTHING if attackers(state, step, enemy, blockers) else bit(step)
        steps = without_lowest(steps)
    start, count = _move_from(state, king), NOTHING
    rooks = state.castling & state.sides[state.player]
    if mode != TACTICAL and rooks and not state.checkers:
        ordinary = rooks & ORDINARY_ROOKS[king]
        targets |= _ordinary_castlings(state, king, ordinary, blockers, targets)
        if rooks != ordinary:
            onto_rooks = _chess960_castlings(state, king, rooks ^ ordinary)
            count = _add(moves, count, start | ONTO_ROOK, onto_rooks, mode)
    return _add(moves, count, start, targets, mode)


@inline
def _ordinary_castlings(state: Struct, king: int, rooks: Bits, blockers: Bits, steps: Bits) -> Bits:
    """Return where the king lands. Its first step must be among its safe `steps`."""
    landings = NOTHING
    while rooks:
        rook = lowest_index(rooks)
        path = BETWEEN[king, rook]
        if path & steps and not path & blockers:
            landing = uint64(king + 2 if rook > king else king - 2)
            is_attacked = attackers(state, landing, state.player ^ 1, blockers)
            landings |= NOTHING if is_attacked else bit(landing)
        rooks = without_lowest(rooks)
    return landings


@routine
def _chess960_castlings(state: Struct, king: int, rooks: Bits) -> Bits:
    """Return the rooks that can castle now. This is the general rule, and the slower."""
    able, blockers = NOTHING, occupied(state)
    rooks &= ~state.pinned  # Such a rook is all that shields the square where the king would land.
    while rooks:
        rook = lowest_index(rooks)
        if not CASTLING_ROOM[king & 7, rook] & blockers:
            path = CASTLING_PATH[king & 7, rook]
            while path and not attackers(state, lowest_index(path), state.player ^ 1, blockers):
                path = without_lowest(path)
            able |= NOTHING if path else bit(rook)
        rooks = without_lowest(rooks)
    return able


@inline
def _pawn_moves(
    state: Struct, moves: Array, count: Bits, king: int, answers: Bits, mode: int
) -> Bits:
    """Add the moves of all pawns at once, one direction at a time."""
    side, ahead = state.player, forward(state.player)
    pawns, free = state.pieces[PAWN] & state.sides[side], ~state.pinned
    empty, prey = ~occupied(state), state.sides[side ^ 1] & answers

    pushes = rotate(pawns & (free | FILES[king & 7]), ahead) & empty
    if mode == TACTICAL:
        pushes &= BACK_RANKS
    else:
        doubles = rotate(pushes & RANKS[2 + 3 * side], ahead) & empty
        count = _add_pawns(moves, count, 2 * ahead, doubles & answers, mode)
    count = _add_pawns(moves, count, ahead, pushes & answers, mode)

    rising, falling = RISING_LINES[king], FALLING_LINES[king]
    leftward = pawns & ~FILE_A & (free | (rising if side else falling))
    rightward = pawns & ~FILE_H & (free | (falling if side else rising))
    count = _add_pawns(moves, count, ahead - 1, rotate(leftward, ahead - 1) & prey, mode)
    count = _add_pawns(moves, count, ahead + 1, rotate(rightward, ahead + 1) & prey, mode)

    if state.en_passant:
        target = uint64(state.en_passant)
        capturers = en_passant_capturers(state, target)
        while capturers:
            start = _move_from(state, lowest_index(capturers)) | EN_PASSANT
            count = _add(moves, count, start, bit(target), mode)
            capturers = without_lowest(capturers)
    return count


@inline
def _add(moves: Array, count: Bits, start: Move, targets: Bits, mode: int) -> Bits:
    """Add a move for each target. `start` has all the rest of them."""
    if mode == COUNT:
        return count + uint64(popcount(targets))
    while targets:
        moves[count] = start | new_move(0, 0, lowest_index(targets))
        count += ONE
        targets = without_lowest(targets)
    return count


@inline
def _add_pawns(moves: Array, count: Bits, step: int, targets: Bits, mode: int) -> Bits:
    if mode == COUNT:
        return count + uint64(popcount(targets) + 3 * popcount(targets & BACK_RANKS))
    while targets:
        target = lowest_index(targets)
        move = new_move(PAWN, target - step, target)
        if bit(target) & BACK_RANKS:
            if mode == LIST:
                for kind in (KNIGHT, BISHOP, ROOK):
                    moves[count] = promoting(move, kind)
                    count += ONE
            move = promoting(move, QUEEN)
        moves[count] = move
        count += ONE
        targets = without_lowest(targets)
    return count
