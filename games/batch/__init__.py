"""Many games of one kind, stepped together in compiled code, for reinforcement learning.

>>> import games
>>> batch = games.load("tictactoe").batch(2)
>>> rewards, finished = batch.step(batch.to_actions(["b2", "a1"]))
>>> batch.position(0).history
('b2',)
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from functools import cache, partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from games.batch import kernels
from games.chance import new_dice
from games.compiler import Array, Token
from games.encoding import WORD
from games.errors import InputError, quoted
from games.position import Position
from games.puzzle import Puzzle
from games.rules import Rules

if TYPE_CHECKING:
    from games.game import Game

PUZZLE_STARTS = 1000
PUZZLE_PLIES = 1000
"""The default `max_plies` of a puzzle, which may otherwise never end."""
NO_LIMIT = 2**62


class Batch:
    """Get one from `Game.batch`. Each array that it hands out is new, so it is safe to keep.

    A batch serves one thread at a time, and holds no interpreter lock while it steps.
    """

    observations: Array
    """The planes as each game's mover sees them: 0 or 1 by game, plane, row and column."""
    legal_mask: Array
    """Which actions are legal, by game and action. Each legal move has exactly one."""
    truncated: Array
    """Which games the last step cut short at `max_plies`. They count as finished too."""

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None,
        starts: Iterable[Position | str] | None,
        max_plies: int | None,
        restarts: bool,
    ) -> None:
        self.game, self._code = game, _compiled(game)
        self._slots = np.zeros(whole_number(size, "a batch's size", 1), self._code.slot_type)
        if max_plies is None:
            max_plies = PUZZLE_PLIES if game.is_puzzle else NO_LIMIT
        self._max_plies = min(whole_number(max_plies, "max_plies", 1), NO_LIMIT)
        encoding = game.require_encoding()
        self.observation_shape = (encoding.planes, encoding.rows, encoding.columns)
        self.action_count = encoding.actions + encoding.spares(game.rules.max_moves)
        self._shared = np.zeros(1, kernels.BATCH_STATE)[0]
        self._shared.own_actions, self._shared.restarts = encoding.actions, restarts
        self._shared.planes, self._shared.cells = encoding.planes, encoding.cells
        self._words = np.zeros(encoding.words, np.uint64)
        seed = random.getrandbits(63) if seed is None else whole_number(seed, "a seed")
        self.reset(seed, _usual_starts(game, seed) if starts is None else starts)

    def __len__(self) -> int:
        return len(self._slots)

    def reset(
        self, seed: int | None = None, starts: Iterable[Position | str] | None = None
    ) -> None:
        """Start every game again, with a new seed or new positions to start from if given."""
        dice = self._shared.dice if seed is None else new_dice(whole_number(seed, "a seed"))
        if starts is not None:
            self._set_starts([starts] if isinstance(starts, Position | str) else starts)
        self._shared.dice = dice
        shape = len(self), _room_for(self._start_keys.shape[1])
        self._keys, self._played = np.zeros(shape, np.uint64), np.zeros(shape, np.int32)
        self._code.restart_all(
            self._shared, self._slots, self._keys, self._start_slots, self._start_keys
        )
        self.truncated = np.zeros(len(self), np.bool_)
        self.observations, self.legal_mask = self._show(kernels.MOVER)

    def _set_starts(self, given: Iterable[Position | str]) -> None:
        starts = [self.game.parse(each) if isinstance(each, str) else each for each in given]
        if not starts:
            raise InputError("a batch needs at least one position to start from")
        for each in starts:
            if not isinstance(each, Position) or each.game != self.game:
                raise InputError(f"{quoted(each)} is no position of {self.game}")
            if outcome := each.outcome():
                raise InputError(f"cannot start from {quoted(str(each))}: {outcome.reason}")
        slots: Array = np.zeros(len(starts), self._slots.dtype)
        keys = np.zeros((len(starts), max(each.ply for each in starts)), np.uint64)
        for number, (slot, each) in enumerate(zip(slots, starts, strict=True)):
            slot["state"], slot["start"] = each.state, number
            slot["ply"], slot["last_ply"] = each.ply, each.ply + self._max_plies
            keys[number, : each.ply] = each.past
        self._code.list_moves(slots, keys)
        self._starts, self._start_slots, self._start_keys = starts, slots, keys

    def observations_for(self, player: int) -> Array:
        """Return the planes as one player sees them, whoever is to move."""
        return self._show(whole_number(player, "a player", 0, len(self.game.sides) - 1))[0]

    def _show(self, side: int) -> tuple[Array, Array]:
        planes, observations, mask = self._new_arrays()
        self._code.show(self._shared, self._slots, self._words, planes, mask, side)
        self._check_encoding()
        return observations, mask

    def _new_arrays(self) -> tuple[Array, Array, Array]:
        """Return bytes for a kernel to fill, the observations that they make, and a clear mask."""
        size, (count, rows, columns) = len(self._slots), self.observation_shape
        planes = np.empty(size * count * rows * columns + WORD, np.uint8)
        mask = np.zeros((size, self.action_count), np.bool_)
        return planes, np.ndarray((size, count, rows, columns), np.uint8, planes), mask

    @property
    def players(self) -> Array:
        """Who is to move in each game: 0 or 1."""
        return self._slots["state"]["player"].astype(np.int64)

    def random_actions(self) -> Array:
        """Draw one of the legal actions for each game, all equally likely."""
        actions = np.empty(len(self._slots), np.int64)
        self._code.draw_actions(self._shared, self._slots, actions)
        return actions

    def step(self, actions: Any) -> tuple[Array, Array]:
        """Play an action in each game. Return the movers' rewards, and which games have finished.

        A reward is 1 for a win or a solved puzzle, -1 for a loss, and otherwise 0. If any action
        is illegal, this raises `InputError` and plays none.
        """
        actions, size = self._checked(actions), len(self._slots)
        rewards = np.zeros(size, np.float32)
        finished, truncated = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
        planes, observations, mask = self._new_arrays()
        longest = self._code.step(
            self._shared, self._slots, self._words, planes, mask,
            self._keys, self._start_slots, self._start_keys, self._played,
            np.ascontiguousarray(actions, np.int64), rewards, finished, truncated,
        )  # fmt: skip
        if longest < 0:
            raise self._illegal(~longest, int(actions[~longest]))
        if longest == self._keys.shape[1]:
            more = (0, 0), (0, _room_for(longest) - longest)
            self._keys, self._played = np.pad(self._keys, more), np.pad(self._played, more)
        self.observations, self.legal_mask, self.truncated = observations, mask, truncated
        self._check_encoding()
        return rewards, finished

    def legal_moves(self, number: int) -> dict[int, str]:
        """Return one game's legal actions, each with the text of its move."""
        slot, texts = self._slot(number), self.game.stepper.move_texts
        actions, moves = (slot[name][: slot["count"]].tolist() for name in ("actions", "moves"))
        return {action: texts[move] for action, move in zip(actions, moves, strict=True)}

    def to_moves(self, actions: Any) -> list[str]:
        """Turn a legal action for each game into the text of its move."""
        moves = []
        for number, action in enumerate(self._checked(actions).tolist()):
            if (move := self.legal_moves(number).get(action)) is None:
                raise self._illegal(number, action)
            moves.append(move)
        return moves

    def to_actions(self, moves: Sequence[str]) -> Array:
        """Turn a legal move for each game, in any form that `Position` takes, into its action."""
        if isinstance(moves, str) or len(moves) != len(self):
            raise InputError(f"give a list of {len(self)} moves, one for each game")
        actions = np.empty(len(self), np.int64)
        for number, move in enumerate(moves):
            known = {text: action for action, text in self.legal_moves(number).items()}
            try:
                if not known:
                    raise InputError("it is over")
                text = move if move in known else self.position(number).standard_move(move)
            except InputError as error:
                raise InputError(f"game {number}: {error}") from None
            actions[number] = known[text]
        return actions

    def position(self, number: int) -> Position:
        """Return one game as a `Position`, with its history."""
        slot, texts = self._slot(number), self.game.stepper.move_texts
        start = self._starts[slot["start"]]
        return start.play_all(
            texts[move] for move in self._played[number, start.ply : slot["ply"]].tolist()
        )

    def _slot(self, number: int) -> Any:
        return self._slots[whole_number(number, "a game's number", 0, len(self) - 1)]

    def _checked(self, actions: Any) -> Array:
        try:
            array = np.asarray(actions)
        except ValueError:
            array = np.asarray(actions, object)
        if array.shape != self._slots.shape:
            wanted = f"{len(self)} actions, one for each game"
            raise InputError(f"give {wanted}, not an array of shape {array.shape}")
        if array.dtype.kind not in "iu":
            advice = ": to_actions converts moves" if array.dtype.kind == "U" else ""
            raise InputError(f"actions are whole numbers, not {array.dtype.name}{advice}")
        return array

    def _illegal(self, number: int, action: int) -> InputError:
        if not 0 <= action < self.action_count:
            reason = f"actions run from 0 to {self.action_count - 1}"
        else:
            reason = f"the mask forbids it in {str(self.position(number))!r}"
        where = f" in game {number}" if len(self) > 1 else ""
        return InputError(f"illegal action {action}{where}: {reason}")

    def _check_encoding(self) -> None:
        if self._shared["has_bad_action"]:
            fault = f"gives an action outside 0 to {self.action_count - 1}"
            raise InputError(f"the encoding of {self.game} {fault}: `arena check` shows where")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_code": None, "_shared": np.array([self._shared])}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _code=_compiled(state["game"]), _shared=state["_shared"][0])

    def __repr__(self) -> str:
        return f"{self.game!r}.batch({len(self)})"


class _Code:
    """One game's kernels, ready to be called without dispatch."""

    def __init__(self, rules: Rules, encoding: Token, state_type: np.dtype[Any]) -> None:
        self.slot_type = kernels.slot_type(state_type, rules.max_moves)
        shared, slots = np.zeros(1, kernels.BATCH_STATE)[0], np.zeros(1, self.slot_type)
        flags, numbers, words, rewards, out = (
            np.zeros(1, kind) for kind in ("?", "i8", "u8", "f4", "u1")
        )
        keys, played, mask = (np.zeros((1, 1), kind) for kind in ("u8", "i4", "?"))
        shown = shared, slots, words, out, mask
        stepped = *shown, keys, slots, keys, played, numbers, rewards, flags, flags
        self.list_moves = partial(kernels.list_moves.prepare(rules, slots, keys), rules)
        self.show = partial(kernels.show.prepare(encoding, *shown, 0), encoding)
        self.step = partial(kernels.step.prepare(rules, encoding, *stepped), rules, encoding)
        self.restart_all = kernels.restart_all.prepare(shared, slots, keys, slots, keys)
        self.draw_actions = kernels.draw_actions.prepare(shared, slots, numbers)


_code = cache(_Code)


def _compiled(game: Game) -> _Code:
    return _code(game.rules, game.require_encoding().token, game.state_type)


def whole_number(value: Any, what: str, least: int | None = None, most: int | None = None) -> int:
    """Return a Python or NumPy integer as an `int`, or say what `what` should have been."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or (least is not None and value < least) or (most is not None and value > most):
        bounds = "" if least is None else f" from {least}" + f" to {most}" * (most is not None)
        raise InputError(f"{what} must be a whole number{bounds}, not {quoted(value)}")
    return int(value)


def _usual_starts(game: Game, seed: int) -> list[Position]:
    if not isinstance(game, Puzzle):
        return [*map(game.parse, game.start_texts)]
    chance = random.Random(seed)
    return [game.shuffle(chance.getrandbits(63)) for _ in range(PUZZLE_STARTS)]


def _room_for(plies: int) -> int:
    """Return a longer row of keys: an odd number of cache lines, which spreads over the cache."""
    return plies // 8 * 16 + 24
