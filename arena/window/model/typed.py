"""Reads a move that is typed ahead of the opponent's. `conversation.py` reads all else."""

from games.errors import InputError
from games.position import Position


def read_premove(position: Position, text: str) -> str | None:
    """Return a move that some reply of the opponent, who is to move, would make legal.

    Raise why there is none, unless the text may be a sentence, which can wait for that reply.
    """
    if "?" in text:
        return None
    refusals = []
    for reply in position.legal_moves():
        if (after := position.play(reply)).legal_moves():
            try:
                return after.standard_move(text)
            except InputError as refusal:
                refusals.append(refusal)
    if " " in text.strip() or not any(map(str.isdigit, text)):
        return None
    raise refusals[0] if refusals else InputError("the game ends with the next move")


def begins_a_move(position: Position, key: str) -> bool:
    """Say whether a key is the first character of a legal move, and so no shortcut."""
    return len(key) == 1 and any(move[0].upper() == key for move in position.legal_moves())
