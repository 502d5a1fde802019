"""Everything that compiled search is given about checkers."""

from games.checkers import moves
from games.rules import Rules

RULES = Rules(
    max_moves=moves.MAX_MOVES,
    legal_moves=moves.legal_moves,
    count_moves=moves.count_moves,
    play=moves.play,
    result=moves.result,
    key=moves.key,
    is_drawn=moves.is_drawn,
    reversible_plies=moves.reversible_plies,
    is_forced=moves.must_jump,
)
