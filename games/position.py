"""The immutable position that Python sees. It checks every move before a kernel plays it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from struct import Struct as Layout
from typing import TYPE_CHECKING, Any

import numpy as np

from games.compiler import Array, Struct, kernel, struct
from games.compiler.intrinsics import as_struct, as_words
from games.errors import InputError, quoted
from games.rules import NO_MOVE, ONGOING, Rules, ending

if TYPE_CHECKING:
    from games.game import Game
    from games.grid import Grids

KEY_BYTES = 8
KEY = slice(KEY_BYTES)
"""Where a node has its key."""
BLOCK_BYTES = 512 * KEY_BYTES
"""The keys of a game's past are sealed into blocks of this size, which later positions share."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is None for a draw; `score` is player 0's margin, if counted."""

    winner: int | None
    reason: str
    score: float | None = None


@kernel
def _advance(rules: Rules, node_type: Any, memory: Any, keys: Any, move_index: int) -> int:
    """Play one of the node's moves, if any is given; then list the replies and count them.

    The count is negated if a rule such as repetition has ended the game.
    """
    node, past = as_struct(memory, node_type), as_words(keys)
    if move_index != NO_MOVE:
        rules.play(node.state, node.moves[move_index])
    count: int = rules.legal_moves(node.state, past, node.moves)
    node.key = rules.key(node.state)
    node.ending = ending(rules, node.state, past, count)
    node.margin = 0 if count else rules.result(node.state)
    return count if node.ending == ONGOING else -count


class _Memo(dict[int, Any]):
    """A table that fills itself, and is quicker to read than a cached function is to call."""

    def __init__(self, compute: Callable[[int], Any]) -> None:
        self.compute = compute

    def __missing__(self, key: int) -> Any:
        self[key] = self.compute(key)
        return self[key]


class Stepper:
    """What all positions of one game share, so that a move costs a single compiled call."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rules = game.rules
        self.node_type = struct(
            key=np.uint64,
            moves=(np.int32, game.rules.max_moves),
            ending=np.int32,
            margin=np.int32,
            state=game.state_type,
        )
        # Reading a NumPy record's field by name takes longer than playing a move.
        marked = np.zeros(1, self.node_type)
        marked["state"]["player"] = 1
        self.player_offset = marked.tobytes().index(1)
        self.state_offset = marked["state"].ctypes.data - marked.ctypes.data
        self.advance = _advance.prepare(
            self.rules, self.node_type, bytearray(), bytearray(), NO_MOVE
        )
        self.move_texts = _Memo(lambda move: sys.intern(game.move_text(move)))
        self.known_texts: dict[int, str] = {}
        """Those met so far, in a plain dict, which is twice as quick to read as any subclass."""
        self.move_readers = _Memo(lambda count: Layout(f"{KEY_BYTES}x{count}i").unpack_from)

    def name(self, moves: Iterable[int]) -> tuple[str, ...]:
        """Return the texts of moves, and keep them in `known_texts`."""
        texts: tuple[str, ...] = ()
        for move in moves:
            self.known_texts[move] = text = self.move_texts[move]
            texts += (text,)
        return texts

    def first_position(self, state: Struct) -> Position:
        """Wrap a state, which the game has checked, as a position with no history."""
        return self.position_of(state.tobytes(), b"")

    def position_of(self, state: bytes, past: bytes) -> Position:
        """Wrap a state that a search has reached. Of the earlier ones, it knows only the keys."""
        return Position(self, self.node_of(state), (), bytearray(past), NO_MOVE, None, "")

    def node_of(self, state: bytes) -> bytearray:
        node = bytearray(self.node_type.itemsize)
        node[self.state_offset : self.state_offset + len(state)] = state
        return node

    @cached_property
    def grids(self) -> Grids:
        from games.grid import Grids

        return Grids(self)


class Position:
    """A moment in a game, with the moves that led to it.

    Positions are equal when their game and situation are, however they were reached.
    """

    __slots__ = (
        "_blocks",
        "_grid",
        "_keys",
        "_last_move",
        "_moves",
        "_node",
        "_previous",
        "_stepper",
    )

    def __init__(
        self,
        stepper: Stepper,
        node: bytearray,
        blocks: tuple[bytearray, ...],
        keys: bytearray,
        move_index: int,
        previous: Position | None,
        last_move: str,
    ) -> None:
        """Not for direct use: get positions from `Game.start`, `Game.parse` and `play`.

        The keys of the earlier positions are in `blocks`, and then in `keys`.
        """
        self._stepper = stepper
        self._node = node
        self._blocks = blocks
        self._keys = keys
        self._previous = previous
        self._last_move = last_move
        self._grid: Array | None = None
        past = self._past() if blocks else keys
        count = stepper.advance(stepper.rules, stepper.node_type, node, past, move_index)
        moves = stepper.move_readers[count](node) if count > 0 else ()
        try:
            texts = itemgetter(*moves)(stepper.known_texts) if count > 1 else stepper.name(moves)
        except KeyError:
            texts = stepper.name(moves)
        self._moves: tuple[str, ...] = texts

    def legal_moves(self) -> list[str]:
        """List the legal moves. There are none once the game is over."""
        return [*self._moves]

    def play(self, move: str) -> Position:
        """Return the position after `move`. An illegal move raises ValueError and says why."""
        try:
            index = self._moves.index(move)
        except ValueError:
            index = self._moves.index(self.standard_move(move))
        node, blocks = self._node, self._blocks
        keys = self._keys + node[KEY]
        if len(keys) == BLOCK_BYTES:
            blocks, keys = (*blocks, keys), bytearray()
        after = _new(Position)  # In two steps, which take less time than calling the class.
        _init(after, self._stepper, node.copy(), blocks, keys, index, self, self._moves[index])
        return after

    def play_all(self, moves: Iterable[str]) -> Position:
        """Return the position after each of `moves` in turn."""
        position = self
        for move in moves:
            position = position.play(move)
        return position

    def play_on(self) -> Position:
        """Return this position as if nobody had claimed its draw by rule, if it has one."""
        if self._moves:
            return self
        stepper, node = self._stepper, self._node.copy()
        count = -stepper.advance(stepper.rules, stepper.node_type, node, self._past(), NO_MOVE)
        return self._offering(stepper.move_readers[count](node))

    def restricted_to(self, moves: Iterable[str]) -> Position:
        """Return this position with only some of its legal moves, for a search to choose among."""
        codes = dict(zip(self._moves, self.move_codes(), strict=True))
        return self._offering([codes[move] for move in dict.fromkeys(moves)])

    def _offering(self, codes: Sequence[int]) -> Position:
        stepper, node = self._stepper, self._node.copy()
        past = self._blocks, self._keys
        copy = Position(stepper, node, *past, NO_MOVE, self._previous, self._last_move)
        np.frombuffer(node, stepper.node_type)["moves"][0, : len(codes)] = codes
        copy._moves = stepper.name(codes)
        return copy

    def standard_move(self, text: str) -> str:
        """Return a legal move's standard text, given any form that the game accepts."""
        if not isinstance(text, str):
            raise InputError(f"a move is text, not {quoted(text)}")
        if text in self._moves:
            return text
        try:
            if outcome := self.outcome():
                raise InputError(f"the game is over ({outcome.reason})")
            return self.game.interpret(self, text.strip())
        except InputError as error:
            raise InputError(f"illegal move {quoted(text)}: {error}") from None

    def outcome(self) -> Outcome | None:
        """Say how the game ended, or return None while it goes on."""
        return None if self._moves else self.game.outcome(self, int(self._fields().ending))

    @property
    def margin(self) -> int:
        """For `Game.outcome`: the rules' `result` once the mover has no move, and until then 0."""
        return int(self._fields().margin)

    @property
    def game(self) -> Game:
        """The game that this position belongs to."""
        return self._stepper.game

    @property
    def player(self) -> int:
        """Who is to move: 0 or 1."""
        return self._node[self._stepper.player_offset]

    @property
    def board(self) -> Array:
        """The cells as a read-only 2-D array, top row first."""
        cells = self.game.cells(self.state)
        cells.flags.writeable = False
        return cells

    @property
    def grid(self) -> Array:
        """The board as read-only integers: the mover's pieces positive, and the other's negative.

        A stone, disc, mark or man is 1, a checkers king 2, and chess's PNBRQK are 1 to 6. A puzzle
        has its tiles, with 0 for the blank.
        """
        if self._grid is None:
            self._grid = self._stepper.grids.of(self._node)
        return self._grid

    @property
    def goal(self) -> Array | None:
        """In a puzzle, the `grid` that solves it."""
        return self._stepper.grids.goal

    @property
    def previous(self) -> Position | None:
        """The position one move earlier, or None at the start."""
        return self._previous

    @property
    def last_move(self) -> str | None:
        """The move that led here, or None at the start."""
        return self._last_move or None

    @property
    def ply(self) -> int:
        """How many moves have been played since the start."""
        return (len(self._blocks) * BLOCK_BYTES + len(self._keys)) // KEY_BYTES

    @property
    def history(self) -> tuple[str, ...]:
        """The moves played since `origin`."""
        return tuple(position._last_move for position in self.trail()[1:])

    @property
    def origin(self) -> Position:
        """The position from which this game started."""
        return self.trail()[0]

    def trail(self) -> list[Position]:
        """List every position of the game so far, from `origin` to this one."""
        positions = [self]
        while (earlier := positions[-1]._previous) is not None:
            positions.append(earlier)
        return positions[::-1]

    @property
    def state(self) -> Struct:
        """A copy of the compiled state, for engines and the game's own notation."""
        stepper = self._stepper
        return np.frombuffer(self._node.copy(), stepper.game.state_type, 1, stepper.state_offset)[0]

    @property
    def state_bytes(self) -> bytearray:
        """The same as bytes, which are several times as quick to make and to pass to a kernel."""
        return self._node[self._stepper.state_offset :]

    @property
    def past(self) -> Array:
        """A copy of the keys of the earlier positions, for engines."""
        return np.frombuffer(self._past(), np.uint64)

    @property
    def key(self) -> int:
        """A 64-bit hash of the situation that ignores move counters."""
        return int.from_bytes(self._node[KEY], sys.byteorder)

    def move_codes(self) -> tuple[int, ...]:
        """Return the integers of `legal_moves`, in the same order, for engines."""
        codes: tuple[int, ...] = self._stepper.move_readers[len(self._moves)](self._node)
        return codes

    def _past(self) -> bytearray:
        return bytearray().join((*self._blocks, self._keys))

    def _fields(self) -> Struct:
        return np.frombuffer(self._node.copy(), self._stepper.node_type)[0]

    def __str__(self) -> str:
        return self.game.write_state(self.state)

    def __repr__(self) -> str:
        return f"{self.game!r}.parse({str(self)!r})"

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self.key == other.key and self.game == other.game and str(self) == str(other)

    def __copy__(self) -> Position:
        return self

    def __deepcopy__(self, memo: object) -> Position:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.game, str(self.origin), self.history)


_new, _init = object.__new__, Position.__init__


def _replay(game: Game, start: str, moves: Iterable[str]) -> Position:
    position = game.parse(start)
    for move in moves:
        position = position.play_on().play(move)
    return position
