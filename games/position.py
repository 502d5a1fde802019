"""The immutable position that Python sees. It checks every move before a kernel plays it."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from struct import pack_into, unpack_from
from typing import TYPE_CHECKING, Any

import numpy as np

from games.compiler import Array, Struct, struct
from games.compiler.intrinsics import as_struct, as_words
from games.compiler.memo import Memo, locking_kernel, look_up
from games.errors import InputError, quoted
from games.rules import NO_MOVE, ONGOING, Rules, ending

if TYPE_CHECKING:
    from games.game import Game
    from games.grid import Grids

KEY_BYTES = 8
KEY, PLY, MOVES_OFFSET = slice(0, 8), slice(8, 16), 16
"""Where a node has its first three fields."""
ROOM_FOR_KEY = bytes(KEY_BYTES)
BLOCK_BYTES = 512 * KEY_BYTES
"""The keys of a game's past are sealed into blocks of this size, which later positions share."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is None for a draw; `score` is player 0's margin, if counted."""

    winner: int | None
    reason: str
    score: float | None = None


@locking_kernel
def _advance(rules: Rules, node_type: Any, memory: Any, move_index: int, texts: int) -> Any:
    """Play one of the node's moves, if any is given; then list the replies and return their texts.

    `memory` holds the node, then the keys of its past, and then room for one more if a move is
    given. If a rule such as repetition has ended the game, it lists the replies but returns none.
    """
    node, words = as_struct(memory, node_type), as_words(memory)
    if move_index != NO_MOVE:
        words[-1] = node.key
        node.ply += 1
        rules.play(node.state, node.moves[move_index])
    past = words[len(words) - node.ply :]
    node.count = rules.legal_moves(node.state, past, node.moves)
    node.key = rules.key(node.state)
    node.ending = ending(rules, node.state, past, node.count)
    node.margin = 0 if node.count else rules.result(node.state)
    return look_up(texts, node.moves[: node.count if node.ending == ONGOING else 0])


class Stepper:
    """What all positions of one game share, so that a move costs a single compiled call."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rules = game.rules
        self.node_type = struct(
            key=np.uint64,
            ply=np.int64,
            moves=(np.int32, game.rules.max_moves),
            count=np.int32,
            ending=np.int32,
            margin=np.int32,
            state=game.state_type,
        )
        self.size = self.node_type.itemsize
        self.full_size = self.size + BLOCK_BYTES
        # Reading a NumPy record's field by name takes longer than playing a move.
        marked = np.zeros(1, self.node_type)
        marked["state"]["player"] = 1
        self.player_offset = marked.tobytes().index(1)
        self.state_offset = marked["state"].ctypes.data - marked.ctypes.data
        self.move_texts = Memo(lambda move: sys.intern(game.move_text(move)))
        self.texts = self.move_texts.address
        self.advance = _advance.prepare(self.rules, self.node_type, bytearray(), NO_MOVE, 0)

    def first_position(self, state: Struct) -> Position:
        """Wrap a state, which the game has checked, as a position with no history."""
        return self.position_of(state.tobytes(), b"")

    def position_of(self, state: bytes, past: bytes) -> Position:
        """Wrap a state that a search has reached. Of the earlier ones, it knows only the keys."""
        position = Position()
        position._wrap(self, state, past)
        return position

    @cached_property
    def grids(self) -> Grids:
        from games.grid import Grids

        return Grids(self)


class Position:
    """A moment in a game, with the moves that led to it.

    Positions are equal when their game and situation are, however they were reached. Get them from
    `Game.start`, `Game.parse` and `play`.
    """

    __slots__ = ("_blocks", "_grid", "_last_move", "_moves", "_node", "_previous", "_stepper")

    def _wrap(self, stepper: Stepper, state: bytes, past: bytes) -> None:
        """Fill the slots of a position with no history. An `__init__` would slow `play` down."""
        self._stepper = stepper
        self._node = node = bytearray(stepper.size) + past
        """A record of the stepper's `node_type`, and then the latest keys of the past."""
        self._blocks: tuple[bytearray, ...] = ()
        """The keys before those."""
        self._previous: Position | None = None
        self._last_move = ""
        self._grid: Array | None = None
        node[PLY] = (len(past) // KEY_BYTES).to_bytes(8, sys.byteorder)
        node[stepper.state_offset : stepper.state_offset + len(state)] = state
        self._moves: tuple[str, ...] = stepper.advance(
            stepper.rules, stepper.node_type, node, NO_MOVE, stepper.texts
        )

    def legal_moves(self) -> list[str]:
        """List the legal moves. There are none once the game is over."""
        return [*self._moves]

    def play(self, move: str) -> Position:
        """Return the position after `move`. An illegal move raises ValueError and says why."""
        try:
            index = self._moves.index(move)
        except ValueError:
            index = self._moves.index(self.standard_move(move))
        after = Position()
        after._stepper = stepper = self._stepper
        after._node = node = self._node + ROOM_FOR_KEY
        after._blocks, after._grid = self._blocks, None
        after._previous, after._last_move = self, self._moves[index]
        if self._blocks or len(node) >= stepper.full_size:
            after._advance_long_game(index)
        else:
            advance = stepper.advance  # Python finds it sooner than in a call of a method.
            after._moves = advance(stepper.rules, stepper.node_type, node, index, stepper.texts)
        return after

    def _advance_long_game(self, index: int) -> None:
        """Lend the kernel all the keys in one piece. Then seal the latest, if they fill a block."""
        stepper, node, size = self._stepper, self._node, self._stepper.size
        whole = bytearray().join((node[:size], *self._blocks, node[size:]))
        self._moves = stepper.advance(stepper.rules, stepper.node_type, whole, index, stepper.texts)
        node[:size], node[-KEY_BYTES:] = whole[:size], whole[-KEY_BYTES:]
        if len(node) >= stepper.full_size:
            self._node, self._blocks = node[:size], (*self._blocks, node[size:])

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
        fields = self._fields()
        return self._offering(fields.moves[: fields.count].tolist())

    def restricted_to(self, moves: Iterable[str]) -> Position:
        """Return this position with only some of its legal moves, for a search to choose among."""
        codes = dict(zip(self._moves, self.move_codes(), strict=True))
        return self._offering([codes[move] for move in dict.fromkeys(moves)])

    def unrestricted(self) -> Position:
        """Undo `restricted_to`."""
        if self._previous is None:
            return self.game.parse(str(self)).play_on()
        return self._previous.play_on().play(self._last_move).play_on()

    def _offering(self, codes: Sequence[int]) -> Position:
        stepper, copy = self._stepper, Position()
        for name in Position.__slots__:
            setattr(copy, name, getattr(self, name))
        copy._node = self._node.copy()
        pack_into(f"{len(codes)}i", copy._node, MOVES_OFFSET, *codes)
        copy._moves = tuple(stepper.move_texts[code] for code in codes)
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
        return int.from_bytes(self._node[PLY], sys.byteorder)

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
        return np.frombuffer(self.state_bytes, self._stepper.game.state_type, 1)[0]

    @property
    def state_bytes(self) -> bytearray:
        """The same as bytes, which are several times as quick to make and to pass to a kernel."""
        stepper = self._stepper
        return self._node[stepper.state_offset : stepper.size]

    @property
    def past(self) -> Array:
        """A copy of the keys of the earlier positions, for engines."""
        latest = self._node[self._stepper.size :]
        return np.frombuffer(bytearray().join((*self._blocks, latest)), np.uint64)

    @property
    def key(self) -> int:
        """A 64-bit hash of the situation that ignores move counters."""
        return int.from_bytes(self._node[KEY], sys.byteorder)

    def move_codes(self) -> tuple[int, ...]:
        """Return the integers of `legal_moves`, in the same order, for engines."""
        return unpack_from(f"{len(self._moves)}i", self._node, MOVES_OFFSET)

    def diagram(self) -> str:
        """Write the board as lines of text, with its coordinates and whose move it is."""
        from games.drawing.board import diagram

        return diagram(self)

    def svg(self, marked: Sequence[str] = (), width: float | None = None) -> str:
        """Draw the board, `width` pixels wide, with an arrow or a ring for each `marked` move."""
        from games.drawing.board import svg

        return str(svg(self, marked, width))

    def _repr_svg_(self) -> str:
        return self.svg()

    def _fields(self) -> Struct:
        return np.frombuffer(self._node.copy(), self._stepper.node_type, 1)[0]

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


def _replay(game: Game, start: str, moves: Iterable[str]) -> Position:
    position = game.parse(start)
    for move in moves:
        position = position.play_on().play(move)
    return position
