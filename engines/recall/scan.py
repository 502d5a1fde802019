"""The memory's compiled loops: one stores every position, and one scans them for the nearest."""

from games.compiler import Array, Move, Struct, Token, inline, kernel
from games.compiler.casts import int64, uint64
from games.compiler.intrinsics import popcount
from games.rules import Rules

TWIN = 2**32
"""Tells apart moves that share an action, as a pawn's promotions do: each adds it once more."""


@inline
def _action(encoding: Token, state: Struct, move: Move, legal: Array) -> int:
    action = int64(encoding.action(state, move))
    twins = 0
    for other in legal:
        twins += other < move and encoding.action(state, other) == action
    return action + twins * TWIN


@kernel
def describe_one(
    encoding: Token, state: Struct, legal: Array, words: Array, actions: Array
) -> None:
    encoding.describe(state, int64(state.player), words)
    for place in range(len(legal)):
        actions[place] = _action(encoding, state, legal[place], legal)


@kernel
def replay(
    rules: Rules,
    encoding: Token,
    states: Array,
    firsts: Array,
    moves: Array,
    length: int,
    words: Array,
    legal: Array,
    planes: Array,
    occupied: Array,
    pieces: Array,
    actions: Array,
) -> None:
    """Play each game from its start in `states`, and fill a row of the last four for each move."""
    for game in range(len(states)):
        state = states[game]
        for row in range(firsts[game], firsts[game + 1]):
            count = rules.legal_moves(state, words[:0], legal)
            is_legal = False
            for place in range(count):
                is_legal |= legal[place] == moves[row]
            if not is_legal:  # Only if the rules have changed since the moves were cached.
                break
            encoding.describe(state, int64(state.player), words)
            for word in range(planes.shape[1]):
                planes[row, word] = words[word]
                pieces[row] += popcount(words[word])
            for word in range(0, planes.shape[1], length):
                occupied[row] |= words[word]
            actions[row] = _action(encoding, state, moves[row], legal[:count])
            rules.play(state, moves[row])


@inline
def _cells_apart(one: Array, other: Array, length: int) -> int:
    cells = 0
    for word in range(length):
        differing = uint64(0)
        for place in range(word, len(one), length):
            differing |= one[place] ^ other[place]
        cells += popcount(differing)
    return cells


@kernel
def nearest(
    firsts: Array,
    planes: Array,
    occupied: Array,
    pieces: Array,
    actions: Array,
    length: int,
    our_planes: Array,
    our_occupied: Array,
    our_pieces: int,
    our_actions: Array,
    limit: int,
    found: Array,
) -> None:
    """Set each game's column of `found`: its nearest row, our index of its move, and how far.

    Ours have a row for each symmetry. Two boards differ at least by their numbers of pieces, and
    at least where only one is occupied, so few rows are ever compared in full.
    """
    for game in range(len(firsts) - 1):
        furthest = limit
        for row in range(uint64(firsts[game]), uint64(firsts[game + 1])):
            if abs(pieces[row] - our_pieces) > furthest:
                continue
            for image in range(len(our_occupied)):
                if popcount(occupied[row] ^ our_occupied[image]) > furthest:
                    continue
                distance = _cells_apart(planes[row], our_planes[image], length)
                for move in range(our_actions.shape[1] if distance <= furthest else 0):
                    if our_actions[image, move] == actions[row]:
                        found[0, game], found[1, game], found[2, game] = row, move, distance
                        furthest = distance - 1
                        limit = limit if distance else 0
