"""Perfect play from the endgame database."""

from collections import Counter

import numpy as np

from games.capabilities import CompiledEvaluator, ExactSolver, Solution
from games.checkers.board import STATE
from games.checkers.database import LARGE_SIZE, SLOWEST_WIN, VERSION, covered_pieces, exact_value
from games.checkers.moves import MAX_MOVES, count_moves, legal_moves, play
from games.checkers.retrograde import build_small_database
from games.compiler import Array, Struct, inline, kernel, struct
from games.compiler.intrinsics import copy_struct
from games.plumbing.large_tables import LargeTable
from games.plumbing.tables import stored_table
from games.position import Position
from games.rules import KNOWN_WIN

WORK = struct(
    state=STATE,
    child=STATE,
    nodes=np.int64,
    length=np.int64,
    moves=(np.int32, MAX_MOVES),
    spare_moves=(np.int32, MAX_MOVES),
    line=(np.int32, SLOWEST_WIN),
)
LARGE_DATABASE = LargeTable(
    f"checkers-large-endgames.v{VERSION}", LARGE_SIZE, "games.checkers.retrograde:solve_slices"
)


class DatabaseSolver(ExactSolver):
    """Looks endgames up: in the small database, unless it is given another."""

    def __init__(self, database: Array = None) -> None:
        self._database = database

    def extended(self) -> ExactSolver:
        large = LARGE_DATABASE.if_ready()
        return self if large is None else DatabaseSolver(large)

    def prepare(self, evaluator: CompiledEvaluator | None = None) -> None:
        _Lookup(self.database())
        LARGE_DATABASE.prepare()

    def can_solve(self, position: Position, seconds: float) -> bool:
        """Say whether the database's verdict holds: it cannot know of a coming repetition."""
        mover, waiter, _, _, quiet_plies = position.state.item()
        if not waiter or (mover | waiter).bit_count() > covered_pieces(self.database()):
            return False
        recent = position.past[::-1][:quiet_plies].tolist()
        return max(Counter(recent).values(), default=0) < 2

    def solve(
        self,
        position: Position,
        stop_flag: Array,
        node_limit: int,
        evaluator: CompiledEvaluator | None = None,
    ) -> Solution:
        if not self.can_solve(position, 0):
            return Solution(None, [], 0)
        return _Lookup(self.database()).solve(position)

    def database(self) -> Array:
        if self._database is None:
            title = "the checkers endgame database"
            self._database = stored_table("checkers-endgames", VERSION, title, build_small_database)
        return self._database


class _Lookup:
    """Solves one covered position, counting its look-ups as nodes. Compiles when made."""

    def __init__(self, tables: Array) -> None:
        self._tables = tables
        self._work = np.zeros(1, WORK)[0]
        _play_out.prepare(self._work, tables)

    def solve(self, position: Position) -> Solution:
        """Return the result, with best play to the end of the game, or one move that draws."""
        result = self._result(position)
        line = [position.game.move_text(move) for move in self._line()]
        if result == 0 and position.legal_moves():
            drawing = [child for child in _children(position) if self._result(child) == 0]
            line = [str(max(drawing, key=self._pitfalls).last_move)]
        return Solution(result, line, int(self._work.nodes))

    def _result(self, position: Position) -> int:
        self._work.state = position.state
        return int(np.sign(_play_out(self._work, self._tables)))

    def _line(self) -> list[int]:
        return self._work.line[: self._work.length].tolist()

    def _pitfalls(self, position: Position) -> float:
        """Return the share of the opponent's replies that lose."""
        replies = _children(position)
        return sum(self._result(reply) > 0 for reply in replies) / max(len(replies), 1)


def _children(position: Position) -> list[Position]:
    return [position.play(move) for move in position.legal_moves()]


@kernel
def _play_out(work: Struct, tables: Array) -> int:
    """Return the value of `work.state`. Unless it is drawn, write best play into `work.line`."""
    value = _value(work.state, work, tables)
    work.length = 0
    while value != 0:
        count = legal_moves(work.state, tables[:0], work.moves)
        if count == 0:
            break
        lowest = KNOWN_WIN + 1
        for move in work.moves[:count]:
            copy_struct(work.child, work.state)
            play(work.child, move)
            reply = _value(work.child, work, tables)
            if reply < lowest:
                lowest, work.line[work.length] = reply, move
        play(work.state, work.line[work.length])
        work.length += 1
    return value


@inline
def _value(state: Struct, work: Struct, tables: Array) -> int:
    work.nodes += 1
    is_over = count_moves(state, tables[:0], work.spare_moves) == 0
    return -KNOWN_WIN if is_over else exact_value(state, tables)
