"""Perft: counts move sequences, which tests a game's rules and times them."""

import numpy as np

from games.compiler import Array, Struct, kernel, routine, struct
from games.compiler.intrinsics import atomic_load, copy_struct
from games.errors import InputError
from games.position import Position
from games.rules import Rules

MAX_DEPTH = 64


class Perft:
    """Counts the sequences of exactly `depth` moves, ignoring draws by rule. Compiles when made."""

    def __init__(self, position: Position, depth: int) -> None:
        if not 0 <= depth <= MAX_DEPTH:
            raise InputError(f"the perft depth must be from 0 to {MAX_DEPTH}, not {depth}")
        rules = position.game.rules
        frame_type = struct(state=position.game.state_type, moves=(np.int32, rules.max_moves))
        frames = np.zeros(depth + 1, frame_type)
        frames["state"][depth] = position.state
        keys = np.concatenate([position.past, np.zeros(depth, np.uint64)])
        self._arguments = (rules, frames, keys, depth)
        _perft.prepare(*self._arguments, np.zeros(1, np.int64))

    def count(self, stop_flag: Array = None) -> int:
        """Do the counting. Setting `stop_flag[0]` from another thread abandons it."""
        return _perft(*self._arguments, np.zeros(1, np.int64) if stop_flag is None else stop_flag)


@kernel
def _perft(rules: Rules, frames: Array, keys: Array, depth: int, stop_flag: Array) -> int:
    return _count(rules, frames, keys, depth, stop_flag) if depth else 1


@routine
def _count(rules: Rules, frames: Array, keys: Array, depth: int, stop_flag: Array) -> int:
    """Count below `frames[depth]`. The last ply is counted without being played."""
    frame: Struct = frames[depth]
    ply = len(keys) - depth
    if depth == 1:
        return int(rules.count_moves(frame.state, keys[:ply], frame.moves))
    if atomic_load(stop_flag, 0):
        return 0
    child = frames[depth - 1]
    keys[ply] = rules.key(frame.state)
    leaves = 0
    for move in frame.moves[: rules.legal_moves(frame.state, keys[:ply], frame.moves)]:
        copy_struct(child.state, frame.state)
        rules.play(child.state, move)
        if depth == 2:
            leaves += rules.count_moves(child.state, keys[: ply + 1], child.moves)
        else:
            leaves += _count(rules, frames, keys, depth - 1, stop_flag)
    return leaves
