"""What one tree's simulations work on, beside the tree's nodes."""

from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from engines.mcts.settings import Settings
from games.compiler import Array, Struct, record_type
from games.game import Game
from games.rules import MOVE_SLOTS

UCT, RAVE, PUCT = range(3)
"""The tree policies: ways to select a child. `RAVE` also serves for priors alone."""
MAX_HORIZON = Settings.horizon


class Workspace(Settings):
    """The fields of one record, which begins with the `Settings`."""

    root_state: Struct
    state: Struct
    """The position that the present simulation has reached."""
    spare_state: Struct
    dice: Array
    moves: Array
    root_moves: Array
    root_move_count: int
    ratings: Array
    """What the game or a network thinks of each of `moves`."""
    playout: Array
    """The playout's moves, for a trace."""
    played: Array
    """Their slots, for RAVE."""
    playout_length: int
    first_player: Array
    """For RAVE: by slot, who made that move first in this simulation, plus `stamp`."""
    stamp: int
    evaluation_scale: float
    policy: int
    used: int
    """How many of the nodes are in the tree."""
    root_ply: int
    depth: int
    """How far below the root `state` is, leaving out the playout."""
    depth_limit: int
    deepest: int
    simulations: int


@cache
def _workspace_type(game: Game) -> np.dtype[Any]:
    moves = (np.int32, game.rules.max_moves)
    return record_type(
        Workspace,
        root_state=game.state_type,
        state=game.state_type,
        spare_state=game.state_type,
        dice=(np.uint64, 1),
        moves=moves,
        root_moves=moves,
        ratings=(np.float32, game.rules.max_moves),
        playout=(np.int32, MAX_HORIZON),
        played=(np.uint16, MAX_HORIZON),
        first_player=(np.int64, MOVE_SLOTS),
    )


def new_workspaces(game: Game, settings: Settings, count: int) -> Array:
    """Allocate a `Workspace` for each of some trees."""
    works = np.zeros(count, _workspace_type(game))
    for name, value in asdict(settings).items():
        works[name] = value
    works["horizon"] = min(settings.horizon, MAX_HORIZON)
    works["policy"] = RAVE if settings.rave or settings.priors else UCT
    works["evaluation_scale"] = game.evaluation_scale
    return works
