"""Marks moves on a board: an arrow where a piece travels, and a disc where one is placed."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from pygame import Surface, Vector2

from arena.window.boards.board import Board
from arena.window.model.analysis import score_text
from arena.window.model.cells import Route
from arena.window.toolkit import fonts, paint
from arena.window.toolkit.theme import BETTER, WHITE, Colour, fade, mix
from arena.wording.numbers import compact
from engines.search import Candidate

MOST_ARROWS = 4
COOL = "#8fd3f4"
LEAST_SHARE_SHOWN, LEAST_SHARE_LABELLED = 0.01, 0.04


def draw_move(
    surface: Surface, board: Board, route: Route, colour: Colour, weight: float = 1, label: str = ""
) -> None:
    """Mark one move. `weight`, from 0 to 1, is how strongly it is drawn."""
    weight = round(weight, 1)
    if len(route) == 1 and board.pieces_slide:
        width = max(board.size // 18, 2)
        paint.outline(surface, board.square(route[0]), colour, board.size // 7, width)
    elif len(route) == 1:
        size = min(board.size * 4 // 5, board.rect.width // 7)
        disc = paint.disc(fade(colour, 0.7 + 0.3 * weight if label else 0.35 + 0.55 * weight), size)
        paint.blit_centred(surface, disc, board.centre(route[0]))
        if label:
            ink = WHITE if weight > 0.45 else "#10233f"
            letters = fonts.text(label, max(size * 3 // 10, 8), ink, True)
            paint.blit_centred(surface, letters, board.centre(route[0]))
    for centre, end in pairwise(map(board.centre, route)):
        start = Vector2(centre).move_towards(end, board.size * 0.28)
        shaft = board.size * (0.07 + 0.09 * weight)
        paint.arrow(surface, (start.x, start.y), end, shaft, fade(colour, 0.35 + 0.45 * weight))


def draw_candidates(
    surface: Surface, board: Board, routes: Mapping[str, Route], candidates: Sequence[Candidate]
) -> None:
    """Mark a search's candidate moves: as a heat map of their visits, or else by rank."""
    most_visits = max((each.visits or 0 for each in candidates), default=0)
    for rank, candidate in reversed(list(enumerate(candidates))):
        route, visits = routes[candidate.move], candidate.visits or 0
        if rank >= MOST_ARROWS and (len(route) > 1 or not most_visits):
            continue
        if not most_visits:
            weight = 1 if rank == 0 else 0.4 / rank
            colour = BETTER if rank == 0 or len(route) > 1 else COOL
            draw_move(surface, board, route, colour, weight, score_text(candidate))
        elif (share := visits / most_visits) >= LEAST_SHARE_SHOWN:
            heat = round(share**0.5, 1)
            label = compact(visits) if share >= LEAST_SHARE_LABELLED else ""
            colour = mix(COOL, BETTER, heat if len(route) == 1 else 1)
            draw_move(surface, board, route, colour, heat, label)
