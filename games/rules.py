"""What a game gives to compiled search: its rules, and whatever it knows about playing well.

A *state* is one record of the game's own type, with a `player` field (0 or 1) for the mover.
Turns strictly alternate: a pass is a move, and so is a whole multi-jump. A puzzle has only
player 0. `past` is a `uint64` array with the key of each earlier state, oldest first.

Every game supplies:

- `max_moves`: the most legal moves that any state can have. It is the length of `moves`.
- `legal_moves(state, past, moves)`: fill the `int32` array `moves` and return how many there
  are. It is 0 exactly when the board itself ends the game; draws by rule do not count.
- `play(state, move)`: change the state in place. There is no undo: searches copy states.
- `result(state)`: for a state with no legal move, the mover's margin. Positive is a win.
- `key(state)`: a well-mixed `uint64`, equal for states that are the same position.

The rest is optional. `count_moves` is `legal_moves` for a game that can count without listing.
Every other *hook* is documented by its neutral default below, grouped by what calls it.
"""

from typing import Any

import numpy as np

from games.compiler import Array, Bits, Move, Struct, Token, inline

ONGOING, NO_MOVES, DRAWN_BY_RULE, REPETITION = range(4)
"""The ways in which a game can have ended, as `ending` reports them."""

MAX_EVALUATION = 9_000
"""The bound on evaluations, whose unit is a hundredth of a pawn, a man, a disc or a point."""

KNOWN_WIN = 20_000
"""What `exact_value` returns for a win, less the plies that it takes to make progress."""

UNKNOWN = -(2**15)
MOVE_SLOTS = 1024
TRAITS = 3
NO_MOVE = -1
UNDECIDED = -2


# Draws by rule. Everything that plays a game calls these.


@inline
def is_drawn(state: Struct) -> bool:
    """Say whether a move counter or the lack of material draws the game."""
    return False


@inline
def reversible_plies(state: Struct) -> int:
    """Say how far back this position may have stood before. Its third occurrence is a draw."""
    return 0


# Evaluation, for every search. See `engines/evaluation/evaluator.py`.


@inline
def evaluate(state: Struct) -> int:
    """Estimate the mover's advantage, within `MAX_EVALUATION`."""
    return 0


@inline
def material(state: Struct) -> int:
    """Estimate the mover's advantage by counting pieces alone."""
    return 0


@inline
def cell(state: Struct, index: int, columns: int) -> int:
    """For users' code: return what `Position.grid` has at `index`, counted row by row.

    A puzzle returns instead the index at which its goal has the tile that stands there.
    """
    return 0


# Tactics, for quiescence search, move ordering and the end of a short playout.


@inline
def is_forced(state: Struct) -> bool:
    """Say whether the mover must answer something, as in check, so that `evaluate` misleads."""
    return False


@inline
def tactical_moves(state: Struct, moves: Array) -> int:
    """List, like `legal_moves`, only the moves that win material. The state is not forced."""
    return 0


@inline
def gain(state: Struct, move: Move) -> int:
    """Estimate the material that a tactical move wins, or 0. It orders captures (MVV-LVA)."""
    return 0


@inline
def exchange_loss(state: Struct, move: Move) -> int:
    """Static exchange evaluation (SEE): what a move loses once all recaptures are made, or 0."""
    return 0


# Alpha-beta's other refinements. See `engines/alphabeta/refinements.py`.


@inline
def move_promise(state: Struct, move: Move) -> int:
    """Rate a quiet move, higher first, for ordering. A perfect history counts as 16,384."""
    return 0


@inline
def threats(state: Struct) -> tuple[Bits, Bits, Bits, Bits]:
    """Work out once, in four words of the game's choosing, what `move_safety` needs to know."""
    return np.uint64(0), np.uint64(0), np.uint64(0), np.uint64(0)


@inline
def move_safety(threats: tuple[Bits, Bits, Bits, Bits], move: Move) -> int:
    """Add to a quiet move's promise if it escapes the `threats`, or take off if it walks in."""
    return 0


@inline
def move_slot(state: Struct, move: Move) -> int:
    """Return a number below `MOVE_SLOTS` under which to keep this move's history."""
    return int(move % MOVE_SLOTS)


@inline
def may_skip(state: Struct) -> bool:
    """Say whether moving is surely better than not moving, so that a null move proves much."""
    return False


@inline
def skip_turn(state: Struct) -> None:
    """Make a null move: hand the turn over. Only called where `may_skip` allows it."""


@inline
def traits(state: Struct) -> tuple[Bits, Bits, Bits]:
    """Hash three slowly changing parts, for correction history. Pawn history uses the first."""
    return np.uint64(0), np.uint64(0), np.uint64(0)


@inline
def exact_value(state: Struct, tables: Array) -> int:
    """Look it up in the solver's `database`: 0, about `KNOWN_WIN` either way, or `UNKNOWN`."""
    return UNKNOWN


# Monte Carlo tree search. RAVE also uses `move_slot`.


@inline
def random_move(state: Struct, dice: Array) -> int:
    """Draw a move without listing them all: `NO_MOVE` if there is none, or `UNDECIDED`."""
    return UNDECIDED


@inline
def playout_move(state: Struct, scratch: Array, dice: Array) -> int:
    """Draw a plausible move, or leave it to `random_move`. `scratch` has room for all moves."""
    return UNDECIDED


@inline
def rate_moves(state: Struct, moves: Array, ratings: Array, spare: Struct) -> None:
    """Add to the zeroed `ratings` the playouts that each move deserves to have won, or lost.

    `spare` is a state to try moves on.
    """


OPTIONAL_HOOKS = (
    *(is_drawn, reversible_plies),
    *(evaluate, material, cell),
    *(is_forced, tactical_moves, gain, exchange_loss),
    *(move_promise, threats, move_safety, move_slot, may_skip, skip_turn, traits, exact_value),
    *(random_move, playout_move, rate_moves),
)


class Rules(Token):
    """One game's compiled functions, as the token that kernels call them through."""

    def __init__(
        self, *, max_moves: int, legal_moves: Any, play: Any, result: Any, key: Any, **hooks: Any
    ) -> None:
        defaults = {hook.__name__: hook for hook in OPTIONAL_HOOKS} | {"count_moves": legal_moves}
        if misspelt := hooks.keys() - defaults.keys():
            raise TypeError(f"no such hook: {', '.join(sorted(misspelt))}")
        super().__init__(
            max_moves=max_moves,
            legal_moves=legal_moves,
            play=play,
            result=result,
            key=key,
            **defaults | hooks,
        )


@inline
def bounded(evaluation: int) -> int:
    """Keep an evaluation within `MAX_EVALUATION`, so that it is never taken for a proof."""
    return max(-MAX_EVALUATION, min(evaluation, MAX_EVALUATION))


@inline
def repetitions(rules: Rules, state: Struct, past: Array) -> int:
    """Count the earlier occurrences of this position."""
    count = 0
    for plies_ago in range(2, min(rules.reversible_plies(state), len(past)) + 1, 2):
        count += past[np.uint64(len(past) - plies_ago)] == rules.key(state)
    return count


@inline
def ending(rules: Rules, state: Struct, past: Array, move_count: int) -> int:
    """Say how the game has ended, given its number of legal moves. Mate outranks any draw."""
    if move_count == 0:
        return NO_MOVES
    if rules.is_drawn(state):
        return DRAWN_BY_RULE
    return REPETITION if repetitions(rules, state, past) >= 2 else ONGOING


@inline
def sign(number: int) -> int:
    return (number > 0) - (number < 0)


@inline
def reward(rules: Rules, state: Struct, end: int) -> int:
    """Return 1 if an `ending` is a win for the mover, -1 if a loss, and otherwise 0."""
    return sign(rules.result(state)) if end == NO_MOVES else 0
