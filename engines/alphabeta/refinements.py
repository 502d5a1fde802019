"""Each idea that separates our search from textbook alpha-beta, by the name that switches it."""

from dataclasses import dataclass, fields

from engines.tuning import tuning_for
from games import rules
from games.game import Game


@dataclass(kw_only=True, eq=False)
class Refinements:
    """True or False switches an idea on or off. None leaves it to the game's preference."""

    # These only save work: the value at a given depth stays minimax's.
    captures: bool | None = None
    """Try captures first, the most valuable first."""
    exchange: bool | None = None
    """Put off captures that lose the exchange, and leave them out of quiescence."""
    hints: bool | None = None
    """Order quiet moves by what the game thinks of them."""
    killers: bool | None = None
    """Try early the moves that caused a cut-off at the same ply."""
    history: bool | None = None
    """Order quiet moves by how often they caused cut-offs, alone and as replies."""
    parent_history: bool | None = None
    """Also credit a quiet move that raised the evaluation, or that no reply refuted."""
    pawn_history: bool | None = None
    """Also keep a history for each pawn structure, or for another game's first trait."""
    deepening: bool | None = None
    """Search one depth after another, even when only a depth limit is set."""
    hash_move: bool | None = None
    """Try first the move that was best when this position was last searched."""
    pvs: bool | None = None
    """Principal variation search: only prove that later moves are no better than the first."""
    aspiration: bool | None = None
    """Begin with a narrow window around the last depth's score."""
    mate_distance: bool | None = None
    """Skip lines that are too long to beat a win already found."""
    eval_cache: bool | None = None
    """Remember recent evaluations. It pays where evaluating takes longer than looking one up."""

    # These see further than the given depth in some lines.
    table: bool | None = None
    """Remember positions in a transposition table."""
    quiescence: bool | None = None
    """Play out captures at the horizon before evaluating."""
    quiescence_table: bool | None = None
    """Use the transposition table in quiescence search too."""
    extensions: bool | None = None
    """Look a ply deeper at forcing moves."""
    singular: bool | None = None
    """Look a ply deeper at a hash move that is much better than every other."""
    endgames: bool | None = None
    """Use the game's endgame tables or exact solver."""

    # These see less far in lines that look bad.
    correction: bool | None = None
    """Shift the evaluation by how it has erred in like positions."""
    fail_firm: bool | None = None
    """Pull a cut-off's score towards beta, the more so the shallower its search."""
    null_move: bool | None = None
    """Give up on a line if the opponent would stay ahead even without moving."""
    probcut: bool | None = None
    """Multi-ProbCut: trust a shallow search that ends far outside the window."""
    reductions: bool | None = None
    """Search late moves less deeply, unless they surprise."""
    futility: bool | None = None
    """Near the horizon, trust an evaluation that is far outside the window."""
    late_moves: bool | None = None
    """Near the horizon, skip the last quiet moves and those that lose material."""


NAMES = tuple(field.name for field in fields(Refinements))
OFF_UNLESS_PREFERRED = (
    "parent_history",
    "pawn_history",
    "quiescence_table",
    "singular",
    "correction",
    "fail_firm",
    "probcut",
)
SELECTIVE = ("null_move", "probcut", "reductions", "futility", "late_moves")
BY_MARGIN = (
    "parent_history",
    "aspiration",
    "singular",
    "correction",
    "fail_firm",
    "probcut",
    "futility",
)
"""These count in our evaluations' units, so they cannot be used with a user's."""
QUIET_ORDERINGS = ("hash_move", "hints", "history")
"""`reductions` and `late_moves` take effect with two of these. With fewer, they lose to minimax."""
HOOKS_NEEDED = {
    "captures": ("gain",),
    "exchange": ("exchange_loss",),
    "hints": ("move_promise",),
    "pawn_history": ("traits",),
    "quiescence": ("is_forced", "tactical_moves"),
    "quiescence_table": ("is_forced", "tactical_moves"),
    "extensions": ("is_forced",),
    "endgames": ("exact_value",),
    "correction": ("traits",),
    "null_move": ("may_skip",),
}
"""These refinements have nothing to work with unless the game supplies one of these hooks."""


def can_use(game: Game, name: str) -> bool:
    """Say whether a refinement can change the search in a game."""
    if name == "mate_distance":
        return not game.plays_for_margin
    if name == "endgames" and game.solver is not None:
        return True
    hooks = HOOKS_NEEDED.get(name)
    return not hooks or any(getattr(game.rules, each) is not getattr(rules, each) for each in hooks)


def usual_refinements(game: Game) -> dict[str, bool]:
    """Say which refinements measured best in a game, of those that it can use."""
    preferred = tuning_for(game).alphabeta
    return {
        name: can_use(game, name) and preferred.get(name, name not in OFF_UNLESS_PREFERRED)
        for name in NAMES
    }
