"""A played game for people to read: who played, the moves, and where they led."""

import textwrap
from collections.abc import Iterator

from markupsafe import Markup

from games.drawing.board import diagram, svg
from games.drawing.style import printable
from games.record import UNFINISHED, Record

PAGE = Markup(
    '<div class="tex2jax_ignore mathjax_ignore" style="display: flex; flex-wrap: wrap; gap: 16px">'
    '<div>{board}</div><div style="flex: 1; min-width: 16em; max-width: 44em">'
    '<div style="font-weight: 600; font-size: 1.1em">{title}</div>'
    '<div style="opacity: .7">{facts}</div>'
    '<div style="margin-top: 8px; max-height: 20em; overflow-y: auto">{moves}</div></div></div>'
)
MOVE = Markup('<span style="white-space: nowrap">{}</span> ')
COMMENT = Markup('<span style="opacity: .6; font-size: .85em">{}</span> ')


def as_html(record: Record) -> Markup:
    """Put the last position beside the main line and its comments."""
    moves = [COMMENT.format(record.comments[0])] if 0 in record.comments else []
    for ply, move in enumerate(_numbered_moves(record), 1):
        moves.append(MOVE.format(move))
        if ply in record.comments:
            moves.append(COMMENT.format(record.comments[ply]))
    facts = " · ".join(f"{name}: {value}" for name, value in record.tags.items())
    return PAGE.format(
        board=svg(record.end), title=_title(record), facts=facts, moves=Markup().join(moves)
    )


def as_text(record: Record) -> str:
    """Write the players, the main line and the last position."""
    moves = textwrap.wrap(printable(" ".join(_numbered_moves(record))), 80, break_on_hyphens=False)
    return "\n".join([printable(_title(record)), *moves, diagram(record.end)])


def _title(record: Record) -> str:
    players = " vs ".join(filter(None, record.players)) or record.start.game.title
    return players if record.result == UNFINISHED else f"{players}: {record.result}"


def _numbered_moves(record: Record) -> Iterator[str]:
    number = 0
    for ply, (position, move) in enumerate(zip(record.positions, record.moves, strict=False)):
        game = position.game
        shown = move if ply in record.flagged else game.display_move(position.play_on(), move)
        if game.is_puzzle or (position.player and ply):
            yield shown
        else:
            number += 1
            yield f"{number}{'...' if position.player else '.'} {shown}"
