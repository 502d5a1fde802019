"""A tiny game with every optional hook, in which any one fault can be switched on.

Two pieces step along a row, and one wins by stepping onto the other. The fault is a field of the
state, so that all the variants share their compiled code.
"""

import re

import numpy as np

from games.chance import scramble
from games.compiler import inline, struct
from games.encoding import Encoding
from games.errors import InputError
from games.game import Game
from games.position import Outcome
from games.rules import KNOWN_WIN, MOVE_SLOTS, NO_MOVE, UNDECIDED, UNKNOWN, Rules

CELLS = 5
STATE = struct(own=np.int64, other=np.int64, player=np.int64, fault=np.int64, note=np.int64)
IN_KERNELS = """none too_many overrun turns key count_moves is_drawn reversible_plies evaluate
meddles material traits is_forced tactical_moves gain exchange_loss move_promise move_slot may_skip
skip_turn exact_value random_move playout_move rate_moves describe stray_bit action is_sensible
stage owners cell threats move_safety""".split()  # noqa: SIM905
(
    NONE, TOO_MANY, OVERRUN, TURNS, KEY, COUNT_MOVES, IS_DRAWN, REVERSIBLE_PLIES, EVALUATE,
    MEDDLES, MATERIAL, TRAITS, IS_FORCED, TACTICAL_MOVES, GAIN, EXCHANGE_LOSS, MOVE_PROMISE,
    MOVE_SLOT, MAY_SKIP, SKIP_TURN, EXACT_VALUE, RANDOM_MOVE, PLAYOUT_MOVE, RATE_MOVES, DESCRIBE,
    STRAY_BIT, ACTION, IS_SENSIBLE, STAGE, OWNERS, CELL, THREATS, MOVE_SAFETY,
) = range(len(IN_KERNELS))  # fmt: skip


@inline
def legal_moves(state, past, moves):
    count = 0
    for cell in (state.own - 1, state.own + 1):
        if 0 <= cell < CELLS and state.own != state.other:
            moves[count] = cell
            count += 1
    if state.fault == OVERRUN and count == 2:
        moves[count] = 0
    return count + (state.fault == TOO_MANY and count == 2)


@inline
def play(state, move):
    state.own, state.other, state.note = state.other, move, 1
    state.player ^= state.fault != TURNS


@inline
def result(state):
    return -1


@inline
def key(state):
    other = 0 if state.fault == KEY else state.other
    return scramble(np.uint64(1 + state.player + 2 * state.own + 16 * other))


@inline
def count_moves(state, past, moves):
    return 2 if state.fault == COUNT_MOVES else legal_moves(state, past, moves)


@inline
def is_drawn(state):
    return state.fault == IS_DRAWN


@inline
def reversible_plies(state):
    return 2 if state.fault == REVERSIBLE_PLIES else 1000


@inline
def evaluate(state):
    state.own = 0 if state.fault == MEDDLES else state.own
    return 10_000 if state.fault == EVALUATE else 1


@inline
def cell(state, index, columns):
    return -1 if index == state.other else int(index == state.own or state.fault == CELL)


@inline
def material(state):
    return -10_000 if state.fault == MATERIAL else 0


@inline
def traits(state):
    return np.uint64(state.note * (state.fault == TRAITS)), np.uint64(1), np.uint64(2)


@inline
def threats(state):
    noted, nothing = np.uint64(state.note * (state.fault == THREATS)), np.uint64(0)
    return np.uint64(state.fault), noted, nothing, nothing


@inline
def move_safety(threats, move):
    return 25_000 + (threats[0] == MOVE_SAFETY)


@inline
def is_forced(state):
    return state.note == 1 if state.fault == IS_FORCED else state.own == 2


@inline
def tactical_moves(state, moves):
    moves[0] = state.other
    return int(abs(state.own - state.other) == 1 or state.fault == TACTICAL_MOVES)


@inline
def gain(state, move):
    return 100 if move == state.other else -(state.fault == GAIN and move == 3) * 1


@inline
def exchange_loss(state, move):
    return -1 if state.fault == EXCHANGE_LOSS else 0


@inline
def move_promise(state, move):
    return 10**6 if state.fault == MOVE_PROMISE else -5


@inline
def move_slot(state, move):
    return MOVE_SLOTS if state.fault == MOVE_SLOT and move == 3 else move


@inline
def may_skip(state):
    return state.fault == MAY_SKIP or not is_forced(state)


@inline
def skip_turn(state):
    state.player ^= 1
    if state.fault != SKIP_TURN:
        state.own, state.other = state.other, state.own


@inline
def exact_value(state, tables):
    if abs(state.own - state.other) != 1:
        return UNKNOWN
    return -KNOWN_WIN if state.fault == EXACT_VALUE else KNOWN_WIN


@inline
def random_move(state, dice):
    return NO_MOVE if state.own == state.other or state.fault == RANDOM_MOVE else UNDECIDED


@inline
def playout_move(state, scratch, dice):
    return state.own + 1 if state.fault == PLAYOUT_MOVE else UNDECIDED


@inline
def rate_moves(state, moves, ratings, spare):
    ratings[0] += np.nan if state.fault == RATE_MOVES else 1


@inline
def describe(state, side, words):
    is_moving = side == state.player
    own, other = 0 if state.own == state.other else 1 << state.own, 1 << state.other
    words[0] = (own if is_moving else other) | (state.fault == STRAY_BIT) << CELLS
    if state.fault != DESCRIBE:
        words[1] = other if is_moving else own


@inline
def action(state, move):
    return -1 if state.fault == ACTION else move


@inline
def is_sensible(state, move):
    return 2 if state.fault == IS_SENSIBLE else 1


@inline
def stage(state):
    return int(state.fault == STAGE)


@inline
def owners(state, cells):
    for cell in range(CELLS - (state.fault == OWNERS)):
        cells[cell] = 0


RULES = Rules(
    max_moves=2, legal_moves=legal_moves, play=play, result=result, key=key,
    count_moves=count_moves, is_drawn=is_drawn, reversible_plies=reversible_plies,
    evaluate=evaluate, material=material, traits=traits, is_forced=is_forced,
    tactical_moves=tactical_moves, gain=gain, exchange_loss=exchange_loss,
    move_promise=move_promise, move_slot=move_slot, may_skip=may_skip, skip_turn=skip_turn,
    cell=cell, exact_value=exact_value, random_move=random_move, playout_move=playout_move,
    rate_moves=rate_moves, threats=threats, move_safety=move_safety,
)  # fmt: skip


class Faulty(Game):
    name, title, sides, start_text = "faulty", "Faulty", ("X", "O"), "0 4 0"
    rules, state_type = RULES, STATE

    def __init__(self, fault: str = "none"):
        self.fault = fault
        mirror = [1, 0, 2, 3, 4] if fault == "symmetries" else [4, 3, 2, 1, 0]
        self.encoding = Encoding(
            rows=1, columns=CELLS, describe=describe, action=action, is_sensible=is_sensible,
            stage=stage, owners=owners, symmetries=(np.array(mirror),),
            patterns=((0, CELLS if fault == "patterns" else 1),),
        )  # fmt: skip

    @property
    def spec(self):
        return "tictactoe" if self.fault == "spec" else f"faulty(fault={self.fault!r})"

    def read_state(self, text, state):
        if not re.fullmatch("[0-4] [0-4] [01]", text):
            raise KeyError(text) if self.fault == "damaged_text" else InputError("no position")
        state.own, state.other, state.player = map(int, text.split())
        state.player *= self.fault != "position_text"
        state.fault = IN_KERNELS.index(self.fault) if self.fault in IN_KERNELS else NONE

    def write_state(self, state):
        return f"{state.own} {state.other} {state.player}"

    def move_text(self, move):
        return {"move_text": "abbbe", "raises": "abc"}.get(self.fault, "abcde")[move]

    def display_move(self, position, move):
        return "b" if self.fault == "move_input" else move

    def cells(self, state):
        row = np.full((1, CELLS), ".")
        row[0, state.own] = self.sides[state.player]
        row[0, state.other] = self.sides[1 - state.player]
        return row

    def outcome(self, position, ending):
        if not position.margin:
            return Outcome(None, "repetition")
        return Outcome(position.player ^ (self.fault != "outcome"), "capture")

    def clicks(self, position, move):
        return ((0, "abcde".index(move) + (self.fault == "clicks")),)
