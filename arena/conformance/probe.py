"""What a law is written with: one position at a time, and a safe way to call compiled hooks."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from games.compiler import Array, Struct, Token, kernel
from games.game import Game
from games.position import Position

GUARD = b"\x55" * 8192
"""Compiled code checks no bounds. So each buffer is followed by bytes that must stay as set."""
NO_PAST = np.zeros(0, np.uint64)

Law = Callable[["Probe"], None]
"""Raises `Violation` where it is broken. Its name and its docstring are shown to the user."""


class Violation(Exception):
    """A law does not hold. The message says what was found instead."""


def require(condition: object, finding: str) -> None:
    if not condition:
        raise Violation(finding)


@kernel
def _apply(token: Token, arguments: Any) -> Any:
    return token.function(*arguments)


class Probe:
    """Looks at one game. `position` and `move` say where, should a law turn out to be broken."""

    position: Position
    move: str | None = None

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.chance = game, random.Random(seed)
        self.seen: dict[object, Any] = {}
        """For a law that compares each position with those before it."""
        self._compiled: dict[str, tuple[Token, Callable[..., Any]]] = {}
        self._buffers: list[bytearray] = []

    def each_move(self) -> Iterator[tuple[str, Any]]:
        """Yield the text and the integer of each legal move."""
        position = self.position
        for self.move, code in zip(position.legal_moves(), position.move_codes(), strict=True):
            yield self.move, np.int32(code)
        self.move = None

    def buffer(self, length: int, dtype: Any, fill: int = 0) -> Array:
        """Return an array for the next `call` to fill. Writing past its end is a violation."""
        self._buffers.append(bytearray(np.full(length, fill, dtype).tobytes() + GUARD))
        return np.frombuffer(self._buffers[-1], dtype, length)

    def call(self, name: str, state: Struct, *arguments: Any) -> Any:
        """Call a function of the rules, the encoding or `onward` as a search would: compiled."""
        arguments = (state, *arguments)
        if name not in self._compiled:
            owners = self.game.rules, self.game.encoding, getattr(self.game, "onward", None)
            owner = next(each for each in owners if hasattr(each, name))
            token = Token(function=getattr(owner, name))
            self._compiled[name] = token, _apply.prepare(token, arguments)
        token, function = self._compiled[name]
        buffers, self._buffers = self._buffers, []
        answer = function(token, arguments)
        is_intact = all(each.endswith(GUARD) for each in buffers)
        require(is_intact, f"{name} wrote past the end of its array")
        return answer

    def ask(self, name: str, *arguments: Any) -> Any:
        """Call a function on the position, which it must leave as it was."""
        state = self.position.state
        before = state.tobytes()
        answer = self.call(name, state, *arguments)
        if state.tobytes() != before:  # It may keep notes in the state, but no more.
            is_same = self.game.write_state(state) == str(self.position)
            require(is_same and self.call("key", state) == self.position.key, f"{name} changed it")
        return answer

    def list_moves(self, state: Struct, past: Array = NO_PAST) -> list[int]:
        """Return a state's legal moves, having made sure that a `Position` can hold them."""
        most = self.game.rules.max_moves
        count = self.call("legal_moves", state, past, moves := self.buffer(most, np.int32))
        require(0 <= count <= most, f"it counts {count} moves, and max_moves is {most}")
        listed = moves[:count].tolist()
        require(min(listed, default=0) >= 0, "it lists a negative move")
        return listed

    def parse(self, text: str) -> Position:
        """Read a position, having made sure that its moves fit."""
        state = np.zeros(1, self.game.state_type)[0]
        self.game.read_state(text.strip(), state)
        self.list_moves(state)
        return self.game.parse(text)

    def each_child(self) -> Iterator[Position]:
        """Yield the position after each move, having made sure that its moves fit."""
        past = np.append(self.position.past, np.uint64(self.position.key))
        for move, code in self.each_move():
            self.call("play", state := self.position.state, code)
            self.list_moves(state, past)
            yield self.position.play(move)
