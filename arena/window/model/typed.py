"""Reads what a person types in the move box."""

from games.errors import InputError
from games.position import Position


def read_move(position: Position, text: str, *, is_premove: bool = False) -> str:
    """Return the move that `text` means, or raise why there is none.

    A premove is any move that some reply of the opponent, who is to move, would make legal.
    """
    if not is_premove:
        return position.standard_move(text)
    refusals = []
    for reply in position.legal_moves():
        if (after := position.play(reply)).legal_moves():
            try:
                return read_move(after, text)
            except InputError as refusal:
                refusals.append(refusal)
    raise refusals[0] if refusals else InputError("the game ends with the next move")


def begins_a_move(position: Position, key: str) -> bool:
    """Say whether a key is the first character of a legal move, and so no shortcut."""
    return len(key) == 1 and any(move[0].upper() == key for move in position.legal_moves())
