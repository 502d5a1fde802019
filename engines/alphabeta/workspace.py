"""The memory of an alpha-beta search: a walk for each thread, and what the threads share."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engines.alphabeta.correction import PLACES
from engines.alphabeta.ordering import BLOCK
from engines.alphabeta.refinements import NAMES, QUIET_ORDERINGS, can_use
from engines.alphabeta.table import EVALUATIONS_KEPT
from engines.evaluation.evaluator import Evaluator
from engines.walk import new_walk
from games.compiler import Array, Struct, struct
from games.rules import MOVE_SLOTS, TRAITS


class Shared(NamedTuple):
    """The arrays that every thread of a search reads."""

    table: Array
    endgames: Array
    stop_flag: Array
    trace: Array


def new_workspace(evaluator: Evaluator, use: Mapping[str, bool]) -> Struct:
    """Allocate one thread's walk, with the refinements that it is to use."""
    game = evaluator.game
    frame_fields = {
        "is_forced": np.bool_,
        "is_principal": np.bool_,  # On the best line so far, where nothing is skimped.
        "expects_cutoff": np.bool_,
        "is_improving": np.bool_,  # The mover stands better than on its last turn.
        "follows_null_move": np.bool_,
        "is_new": np.bool_,  # The table knows nothing of it.
        "evaluation": np.int64,
        "hash_move": np.int64,
        "hash_extension": np.int64,
        "omits_hash_move": np.bool_,  # While testing whether it is singular.
        "killers": (np.int32, 2),
        "last_slots": (np.uint16, 2),  # The slots of the moves one and two plies ago.
        "move_count": np.int64,
        "stage": np.int64,
        "tried_count": np.int64,
        "ratings": (np.int32, game.rules.max_moves + BLOCK),
        "tried_slots": (np.uint16, game.rules.max_moves),
    }
    walk = new_walk(
        evaluator,
        frame_fields,
        use=struct(**dict.fromkeys(NAMES, np.bool_), table_scores=np.bool_),
        margin=np.int64,  # The unit of all pruning margins: about three quarters of a pawn.
        age=np.int64,
        root_depth=np.int64,
        root_hash_move=np.int64,
        root_hash_ceiling=np.int64,  # The most that it can be worth, once it has been searched.
        draws=np.int64,  # Draws met so far that depend on the path taken.
        evaluations=(np.int64, EVALUATIONS_KEPT),
        corrections=(np.int16, (TRAITS, PLACES, 2)),
        history=(np.int16, (2, MOVE_SLOTS)),
        reply_history=(np.int16, (2, 2, MOVE_SLOTS, MOVE_SLOTS)),
    )
    walk["margin"] = max(game.evaluation_scale // 4, 1)
    for name, is_on in use.items():
        walk["use"][name] = is_on
    walk["use"]["quiescence"] &= can_use(game, "quiescence")
    # Skipping late moves is safe only with captures first, as they are where there are none.
    walk["use"]["captures"] |= not can_use(game, "captures")
    # Unless the quiet moves come best first, a late one is as likely to matter as any other.
    if sum(use[name] and can_use(game, name) for name in QUIET_ORDERINGS) < 2:
        walk["use"]["reductions"] = walk["use"]["late_moves"] = False
    return walk
