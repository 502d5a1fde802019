"""The laws of the optional hooks in `games/rules.py`. Each has the name of its hook."""

import numpy as np

from arena.conformance.probe import Law, Probe, require
from games.chance import new_dice
from games.compiler import Array
from games.position import Position
from games.rules import (
    KNOWN_WIN,
    MAX_EVALUATION,
    MOVE_SLOTS,
    NO_MOVE,
    TRAITS,
    UNDECIDED,
    UNKNOWN,
    sign,
)

DRAWS = 8
"""How many moves a hook that draws one by chance is asked for, in each position."""
LARGEST_RATING, LARGEST_SAFETY = 100_000, 25_000
"""Move ordering adds these ratings to the ranks of its classes of move, which lie further apart."""


def _require_number(value: object, least: int, most: int) -> None:
    is_fit = isinstance(value, int) and least <= value <= most
    require(is_fit, f"it gives {value!r}")


def _require_same_from_text(probe: Probe, name: str) -> None:
    twin = probe.parse(str(probe.position))
    found, again = probe.ask(name), probe.call(name, twin.state)
    require(twin != probe.position or found == again, f"it gives {found}, but {again} from text")


def _require_words(probe: Probe, name: str, count: int) -> None:
    words = probe.ask(name)
    require(len(words) == count, f"it gives {len(words)} words")
    for each in words:
        _require_number(each, 0, 2**64 - 1)
    _require_same_from_text(probe, name)


def _bounded(name: str, least: int, most: int, *, of_moves: bool = True) -> Law:
    """Make the law of a hook that only has to keep within bounds."""

    def law(probe: Probe) -> None:
        for _, *move in probe.each_move() if of_moves else [("",)]:
            _require_number(probe.ask(name, *move), least, most)

    law.__name__, law.__doc__ = name, f"It is a whole number from {least:,} to {most:,}."
    return law


def count_moves(probe: Probe) -> None:
    """It counts as many moves as `legal_moves` lists."""
    past, listed = probe.position.past, len(probe.position.play_on().legal_moves())
    count = probe.ask("count_moves", past, probe.buffer(probe.game.rules.max_moves, np.int32))
    require(count == listed, f"it counts {count} of {listed}")


def is_drawn(probe: Probe) -> None:
    """It is false at the start of a game."""
    require(probe.position.ply or not probe.ask("is_drawn"), "the game is drawn before any move")


def reversible_plies(probe: Probe) -> None:
    """It reaches back to every earlier occurrence of the position."""
    position, reach = probe.position, probe.ask("reversible_plies")
    ages = position.ply - np.flatnonzero(position.past == np.uint64(position.key))
    age = ages.max(initial=0)
    require(reach >= age, f"it gives {reach}, but the position stood {age} plies ago")


def traits(probe: Probe) -> None:
    """It gives three hashes, the same for a position that is read back from its text."""
    _require_words(probe, "traits", TRAITS)


def threats(probe: Probe) -> None:
    """It gives four words, the same for a position that is read back from its text."""
    _require_words(probe, "threats", 4)


def move_safety(probe: Probe) -> None:
    """It is a whole number from -25,000 to 25,000."""
    words = tuple(map(np.uint64, probe.ask("threats")))
    for _, move in probe.each_move():
        _require_number(probe.call("move_safety", words, move), -LARGEST_SAFETY, LARGEST_SAFETY)


def is_forced(probe: Probe) -> None:
    """It is the same for a position that is read back from its text."""
    _require_same_from_text(probe, "is_forced")


def tactical_moves(probe: Probe) -> None:
    """Unless the position is forced, it lists distinct legal moves, each with a `gain`."""
    if probe.ask("is_forced") or not probe.position.legal_moves():
        return
    count = probe.ask("tactical_moves", moves := probe.buffer(probe.game.rules.max_moves, np.int32))
    _require_number(count, 0, len(moves))
    listed = moves[:count].tolist()
    require({*listed} <= {*probe.position.move_codes()}, "it lists an illegal move")
    for _, code in probe.each_move():
        require(listed.count(code) <= 1, "it is listed twice")
        require(code not in listed or probe.ask("gain", code) > 0, "it is listed, with no gain")


def may_skip(probe: Probe) -> None:
    """It is false in a forced position, and where it is true `skip_turn` hands the turn over."""
    if probe.position.legal_moves() and probe.ask("may_skip"):
        require(not probe.ask("is_forced"), "the position is forced")
        probe.call("skip_turn", state := probe.position.state)
        require(state.player != probe.position.player, "skip_turn leaves the same player to move")


def skip_turn(probe: Probe) -> None:
    """It changes the key, and leaves the board as it is."""
    position = probe.position
    if position.legal_moves() and probe.ask("may_skip"):
        probe.call("skip_turn", state := position.state)
        require(probe.game.cells(state).tolist() == position.board.tolist(), "the board changed")
        require(probe.call("key", state) != position.key, "the key is the same")


def exact_value(probe: Probe) -> None:
    """It is `UNKNOWN`, 0 or near `KNOWN_WIN` either way, and agrees with the best move's value."""
    solver = probe.game.solver
    tables = solver.database() if solver else np.zeros(0, np.uint8)
    if not probe.position.legal_moves() or (value := probe.ask("exact_value", tables)) == UNKNOWN:
        return
    require(value == 0 or MAX_EVALUATION < abs(value) <= KNOWN_WIN, f"it gives {value}")
    results = [_result(probe, child, tables) for child in probe.each_child()]
    best = max((-each for each in results if each is not None), default=-1)
    is_sound = sign(value) >= best if None in results else sign(value) == best
    require(is_sound, f"it gives {value}, but the best move {('draws', 'wins', 'loses')[best]}")


def _result(probe: Probe, position: Position, tables: Array) -> int | None:
    """Return 1, 0 or -1 for the mover, if that is known. Repetition is not the hook's concern."""
    if not position.play_on().legal_moves():
        return sign(position.margin)
    if probe.call("is_drawn", position.state):
        return 0
    value = probe.call("exact_value", position.state, tables)
    return None if value == UNKNOWN else sign(value)


def _drawn_by_chance(name: str, *, has_scratch: bool) -> Law:
    """Make the law of a hook that draws a move. Playouts keep no past, so it forbids none."""

    def law(probe: Probe) -> None:
        """It gives a legal move, `NO_MOVE` exactly when there is none, or `UNDECIDED`."""
        legal = probe.list_moves(probe.position.state) or [NO_MOVE]
        dice = new_dice(probe.chance.getrandbits(63))
        for _ in range(DRAWS):
            scratch = [probe.buffer(probe.game.rules.max_moves, np.int32)] if has_scratch else []
            move = probe.ask(name, *scratch, dice)
            require(move in (UNDECIDED, *legal), f"it gives {move}, which is not among {legal}")

    law.__name__ = name
    return law


def rate_moves(probe: Probe) -> None:
    """It gives each move a finite rating."""
    if codes := probe.position.move_codes():
        ratings = probe.buffer(len(codes), np.float32)
        probe.ask("rate_moves", np.array(codes, np.int32), ratings, probe.position.state)
        for _, rating in zip(probe.each_move(), ratings, strict=True):
            require(np.isfinite(rating), f"its rating is {rating}")


def cell(probe: Probe) -> None:
    """It gives 0 for an empty cell and one number for each kind of piece, or a puzzle's tiles."""
    board, goal = probe.position.board, probe.game.goal_grid()
    numbers = [probe.ask("cell", index, board.shape[1]) for index in range(board.size)]
    if goal is not None:
        is_in_goal = all(0 <= each < goal.size for each in numbers)
        require(is_in_goal and (goal.flat[numbers] == board.flat).all(), f"it gives {numbers}")
        return
    pairs = {*zip(board.flatten().tolist(), numbers, strict=True), (".", 0)}
    is_one_to_one = len(pairs) == len(dict(pairs)) == len({*numbers, 0})
    require(is_one_to_one, f"it gives {numbers} for {''.join(map(str, board.flat))}")


LAWS = (
    *(count_moves, is_drawn, reversible_plies, is_forced, tactical_moves, may_skip, skip_turn),
    *(cell, threats, move_safety, traits, exact_value, rate_moves),
    _drawn_by_chance("random_move", has_scratch=False),
    _drawn_by_chance("playout_move", has_scratch=True),
    _bounded("evaluate", -MAX_EVALUATION, MAX_EVALUATION, of_moves=False),
    _bounded("material", -MAX_EVALUATION, MAX_EVALUATION, of_moves=False),
    _bounded("gain", 0, LARGEST_RATING),
    _bounded("exchange_loss", 0, LARGEST_RATING),
    _bounded("move_promise", -LARGEST_RATING, LARGEST_RATING),
    _bounded("move_slot", 0, MOVE_SLOTS - 1),
)
