"""Moves as people write them: `11-15`, `9x18x27`, and looser forms such as `9x27`."""

import re

from games.checkers.board import BLACK, CELL_OF, SQUARE_OF, unpack, visited_cells
from games.checkers.fen import SIDES, check_square, pieces_of
from games.errors import InputError
from games.position import Position

SEPARATORS = re.compile(r"[-x:,\s\N{MULTIPLICATION SIGN}\N{EN DASH}]+", re.IGNORECASE)
SQUARE = re.compile(r"[0-9]{1,2}")
ANNOTATIONS = "!?* "


def move_text(move: int) -> str:
    """Return a move's standard text, which gives a jump's whole route."""
    _, _, route = unpack(move)
    return ("x" if route else "-").join(str(SQUARE_OF[cell]) for cell in visited_cells(move))


def named_squares(text: str) -> list[int]:
    """List the squares that a move names, or none if the text is not shaped like a move."""
    parts = SEPARATORS.split(text.strip().rstrip(ANNOTATIONS))
    is_move = len(parts) > 1 and all(SQUARE.fullmatch(part) for part in parts)
    return [int(part) for part in parts] if is_move else []


def matching_moves(position: Position, text: str) -> list[str]:
    """List the legal moves that `text` may mean. A route given in full means only itself."""
    named = named_squares(text)
    routes = {move: named_squares(move) for move in position.legal_moves()} if named else {}
    exact = [move for move, route in routes.items() if route == named]
    return exact or [move for move, route in routes.items() if _abbreviates(named, route)]


def _abbreviates(named: list[int], route: list[int]) -> bool:
    stops = iter(route[1:-1])
    same_ends = (named[0], named[-1]) == (route[0], route[-1])
    return same_ends and all(square in stops for square in named[1:-1])


def why_illegal(position: Position, text: str) -> str:
    """Explain why no legal move matches `text`."""
    named = named_squares(text)
    if not named:
        return "a move is written like 11-15, or 9x18x27 for a jump"
    try:
        for square in named:
            check_square(square)
    except InputError as error:
        return str(error)
    return why_refused(position, named)


def why_refused(position: Position, named: list[int]) -> str:
    """Explain why no legal move goes by these squares, or starts from this one."""
    return _wrong_piece(position, named[0]) or _wrong_route(position, named)


def _wrong_piece(position: Position, square: int) -> str | None:
    mover, waiter = position.player, 1 - position.player
    if pieces_of(position.state, waiter) >> CELL_OF[square] & 1:
        return f"the piece on {square} is {SIDES[waiter]}'s, and {SIDES[mover]} is to move"
    if not pieces_of(position.state, mover) >> CELL_OF[square] & 1:
        return f"there is no piece on {square}"
    return None


def _wrong_route(position: Position, named: list[int]) -> str:
    state, legal = position.state, position.legal_moves()
    origin, target = CELL_OF[named[0]], CELL_OF[named[:2][-1]]
    is_man = not int(state.kings) >> origin & 1
    routes = {move: named_squares(move) for move in legal}
    if longer := [move for move, route in routes.items() if route[: len(named)] == named]:
        return f"a jump must be finished: {' or '.join(longer)}"
    for move, route in routes.items():
        if named[: len(route)] == route:
            crowns = is_man and CELL_OF[route[-1]] // 8 in (0, 7)
            return f"{'crowning ends the move' if crowns else 'the move ends sooner'}: {move}"
    if "x" in legal[0]:
        return f"a jump is compulsory: {' or '.join(legal)}"
    if len(named) > 1 and int(state.mover | state.waiter) >> target & 1:
        return f"square {named[1]} is occupied"
    rows_forward = (target // 8 - origin // 8) * (1 if position.player == BLACK else -1)
    if is_man and rows_forward < 0:
        return "only a king moves backwards"
    if own := [move for move, route in routes.items() if route[0] == named[0]]:
        return f"the piece on {named[0]} can only play {' or '.join(own)}"
    return f"the piece on {named[0]} is blocked"
