"""A bot's findings in words."""

from collections.abc import Sequence

from arena.wording.numbers import counted
from engines.search import Candidate, Choice
from games.position import Position


def line_text(position: Position, moves: Sequence[str]) -> str:
    """Write a line of play as people read it, up to any move that cannot be played."""
    shown = []
    for move in moves:
        if move not in position.legal_moves():
            break
        shown.append(position.game.display_move(position, move))
        position = position.play(move)
    return " ".join(shown)


def verdict(position: Position, found: Choice | Candidate) -> str:
    """Say how the mover stands."""
    if position.game.is_puzzle:
        return f"solved in {counted(len(found.line), 'move')}" if found.value == 1 else ""
    if found.mate is not None:
        moves = counted(abs(found.mate), "move")
        return f"{'wins' if found.mate > 0 else 'loses'} in {moves}"
    parts = []
    if found.is_own_scale:
        parts.append(f"{found.score:+.6g} by your evaluation")
    elif found.score is not None:
        parts.append(f"{found.score:+.2f} {position.game.evaluation_unit}")
    if found.value is not None:
        parts.append(f"expected result {found.value:+.2f}")
    return ", ".join(parts)


def effort(choice: Choice) -> str:
    """Say how much searching went into a choice."""
    depth = f"depth {choice.depth}, " if choice.depth else ""
    has_rate = choice.nodes and choice.seconds
    rate = f" ({choice.nodes / choice.seconds:,.0f} a second)" if has_rate else ""
    return f"{depth}{counted(choice.nodes, 'node')} in {choice.seconds:.3f} s{rate}"
