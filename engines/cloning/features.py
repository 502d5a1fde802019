"""The inputs from which a network scores a move, in any game.

Some are numbers: what the lookahead makes of the move, the rating, and the game's own
`MoveFeatures`. The others are *embeddings*: a fact such as "a knight arrives on f3" selects a row
of a table. Each move is seen with the board turned so that its action is the lowest, so moves that
a symmetry relates look alike. Between turns that do so, a hash of the board decides.
"""

import math
from itertools import accumulate
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from engines.cloning.examples import Batch
from engines.cloning.lookahead import DEEPEST, LOOKS, MAX_DEPTH, MAX_PLY, ONE_PLY, WIN
from games.bits import NOTHING, without_lowest
from games.compiler import Array, Move, Struct, Token, inline, kernel, routine, struct
from games.compiler.casts import int64
from games.compiler.intrinsics import copy_struct, lowest_index, popcount
from games.encoding import WORD, MoveFeatures, put
from games.game import Game
from games.rules import NO_MOVE, Rules

GENERAL_NUMBERS = 6 * LOOKS + 19
END, NOWHERE = -1, -1
"""What ends a list of embeddings; and the cell of a pass."""
MOST_CHANGES = 16
REACH = 4
"""Cells further than this from an earlier move, along a row or a column, count as this far."""
SPAN = 2 * REACH + 1


class Inputs(NamedTuple):
    """A batch's inputs. All but `boards` have a row for each move."""

    numbers: Array
    embeddings: Array
    boards: Array
    """The embeddings of each position under each symmetry, which its moves share."""
    board_of: Array
    """Each move's one row of `boards`."""


@inline
def _nothing(
    before: Struct, move: Move, after: Struct, last: Move, own_last: Move, features: Array
) -> None:
    pass


class Features:
    """Describes one game's moves. Threads cannot share it."""

    def __init__(self, game: Game) -> None:
        encoding = game.require_encoding()
        own = MoveFeatures(count=0, describe=_nothing)
        own = resolve_name(game.move_features) if game.move_features else own
        planes, cells, symmetries = encoding.planes, encoding.cells, len(encoding.cell_images)
        pieces = encoding.piece_planes * encoding.features // planes
        tables = {
            "board": pieces,
            "stage": encoding.stages,
            "last_cell": cells,
            "action_plane": encoding.action_planes + 1,
            "action_cell": cells,
            "appears": pieces,
            "vanishes": pieces,
            "nearby": 9 * planes,
            "offset": 2 * SPAN * SPAN,
        }
        *firsts, self.embeddings = accumulate(tables.values(), initial=0)
        self.numbers = GENERAL_NUMBERS + own.count
        shape = Token(
            **dict(zip(tables, firsts, strict=True)),
            **{name: getattr(encoding, name) for name in ("rows", "columns", "cells", "planes")},
            plane_words=encoding.words // planes,
            piece_words=pieces // WORD,
            scale=game.evaluation_scale,
        )
        layout = struct(
            after=game.state_type,
            words=(np.uint64, (4, encoding.words)),  # Now, one and two plies ago, and after.
            replies=(np.int32, game.rules.max_moves),
            no_past=(np.uint64, 1),
            best=(np.int64, LOOKS),
            ranks=(np.int64, symmetries),
            cell_images=(np.int64, (symmetries, cells)),
            feature_images=(np.int64, (symmetries, encoding.features)),
            origins=(np.int64, (symmetries, cells)),
        )
        work = np.zeros(1, layout)[0]
        work["cell_images"], work["feature_images"] = encoding.cell_images, encoding.feature_images
        work["origins"] = encoding.cell_images.argsort()
        self._constants = game.rules, encoding.token, own, shape, work
        self._symmetries, self._longest = symmetries, (MOST_CHANGES + 9 * planes + 5, pieces + 3)

    def of(self, batch: Batch, forgets: Array) -> Inputs:
        """Describe a batch. Where `forgets` is set, a position is seen as if it had been set up."""
        examples, positions, moves = batch.examples, batch.positions, len(batch.rows)
        inputs = Inputs(
            np.zeros((moves, self.numbers), np.float32),
            np.empty((moves, self._longest[0]), np.int32),
            np.empty((len(positions) * self._symmetries, self._longest[1]), np.int32),
            np.empty((moves, 1), np.int32),
        )
        known = np.where(forgets, 0, examples.plies[positions])
        _describe(
            *self._constants,
            (examples.states, examples.last_moves, examples.skills, examples.firsts),
            (examples.counts, examples.moves, examples.foresight),
            (positions, known, batch.rows, batch.owners),
            tuple(inputs),
        )
        return inputs


@kernel
def _describe(
    rules: Rules,
    encoding: Token,
    own: MoveFeatures,
    shape: Token,
    work: Struct,
    by_position: tuple[Array, ...],
    by_move: tuple[Array, ...],
    batch: tuple[Array, ...],
    inputs: tuple[Array, ...],
) -> None:
    (states, last_moves, skills, firsts), (counts, moves, foresight) = by_position, by_move
    (positions, known, rows, owners), (numbers, embeddings, boards, board_of) = batch, inputs
    symmetries, place = len(work.cell_images), 0
    for owner in range(len(positions)):
        at = positions[owner]
        state, side = states[at], int64(states[at].player)
        for ago in range(3):
            encoding.describe(states[at - min(ago, known[owner])], side, work.words[ago])
        earlier = _arrival(shape, work.words[1], work.words[0])
        earlier_cells = earlier, _arrival(shape, work.words[2], work.words[1])
        last = int64(last_moves[at]) if known[owner] > 0 else NO_MOVE
        own_last = int64(last_moves[at - 1]) if known[owner] > 1 else NO_MOVE
        for turn in range(symmetries):
            board = boards[owner * symmetries + turn]
            _list_board(shape, work, turn, encoding.stage(state), earlier, board)
        for look in range(LOOKS):
            work.best[look] = -WIN
            for row in range(firsts[at], firsts[at] + counts[at]):
                work.best[look] = max(work.best[look], foresight[row].scores[look])
        while place < len(rows) and owners[place] == owner:
            move, seen, out = moves[rows[place]], foresight[rows[place]], numbers[place]
            copy_struct(work.after, state)
            rules.play(work.after, move)
            encoding.describe(work.after, side, work.words[3])
            action = int64(encoding.action(state, move))
            turn = _list_move(shape, work, action, earlier_cells, embeddings[place])
            board_of[place, 0] = owner * symmetries + turn
            replies = rules.count_moves(work.after, work.no_past[:0], work.replies)
            end = _put_foresight(shape, seen, work.best, skills[at], out)
            end = put(out, end, (_squashed(counts[at], 10), _squashed(replies, 10)))
            end = put(out, end, (replies == 0, replies == 0 and seen.scores[DEEPEST] == 0))
            is_sensible = encoding.is_sensible(state, move)
            end = put(out, end, (rules.is_forced(state), rules.is_forced(work.after), is_sensible))
            own.describe(state, move, work.after, last, own_last, out[end:])
            place += 1


@inline
def _squashed(value: float, half: float) -> float:
    """Bring a number between -1 and 1, so that `half` becomes 0.5."""
    return value / (abs(value) + half)


@inline
def _put_foresight(shape: Token, seen: Struct, best: Array, skill: float, out: Array) -> int:
    """Give each score, and its gap to the best move's, at a fine and a coarse scale."""
    end = 0
    for look in range(LOOKS):
        score = int64(seen.scores[look])
        gap = (best[look] - score) / shape.scale
        fine, coarse = _squashed(gap, 0.15), _squashed(gap, 1)
        value = _squashed(score, shape.scale)
        end = put(out, end, (value, 1.0 * (gap == 0), fine, coarse, skill * fine, skill * coarse))
    score, decided = seen.scores[DEEPEST], WIN - MAX_PLY
    ends = seen.scores[ONE_PLY] > decided, score > decided, score < -decided
    end = put(out, end, (*ends, seen.repetitions == 1, seen.repetitions == 2))
    # The fall in the expected result tells a win thrown away from a slower win.
    fall = math.tanh(best[DEEPEST] / shape.scale) - math.tanh(score / shape.scale)
    end = put(out, end, (fall, skill * fall, fall * seen.depth / 4))
    is_quickest = 1.0 * (score > decided and score == best[DEEPEST])
    return put(out, end, (is_quickest, seen.depth / MAX_DEPTH, 1.0 * skill, 0.5 * skill * skill))


@routine
def _arrival(shape: Token, before: Array, after: Array) -> int:
    """Return the cell on which a move put a piece: for choice, one that had been empty."""
    found = NOWHERE
    for part in range(shape.plane_words):
        taken = changed = NOTHING
        for word in range(part, shape.piece_words, shape.plane_words):
            taken |= before[word]
            changed |= after[word] & ~before[word]
        if changed & ~taken:
            return WORD * part + int64(lowest_index(changed & ~taken))
        if changed:
            found = WORD * part + int64(lowest_index(changed))
    return found


@inline
def _list_bits(bits: int, images: Array, word: int, table: int, out: Array, end: int) -> int:
    while bits:
        out[end] = table + images[WORD * word + int64(lowest_index(bits))]
        bits, end = without_lowest(bits), end + 1
    return end


@routine
def _list_board(shape: Token, work: Struct, turn: int, stage: int, last: int, out: Array) -> None:
    """List the stage, the pieces, and the cell of the last move."""
    out[0], end = shape.stage + stage, 1
    for word in range(shape.piece_words):
        end = _list_bits(
            work.words[0, word], work.feature_images[turn], word, shape.board, out, end
        )
    out[end] = END if last == NOWHERE else shape.last_cell + work.cell_images[turn, last]
    out[end + 1] = END
    work.ranks[turn] = 0
    for place in range(end + 1):
        work.ranks[turn] += int64(out[place]) ** 3


@routine
def _list_move(
    shape: Token, work: Struct, action: int, earlier_cells: tuple[int, int], out: Array
) -> int:
    """List a move's action, its changes and its surroundings. Return the symmetry chosen."""
    plane, cell = divmod(action, shape.cells)
    turn = 0
    for other in range(len(work.cell_images)):
        lead = work.cell_images[turn, cell] - work.cell_images[other, cell]
        if lead > 0 or (lead == 0 and work.ranks[other] < work.ranks[turn]):
            turn = other
    cell = work.cell_images[turn, cell]
    out[0], out[1] = shape.action_plane + plane, END
    if out[0] + 1 == shape.action_cell:  # It is a pass.
        return turn
    out[1], end = shape.action_cell + cell, 2
    before, after, images = work.words[0], work.words[3], work.feature_images[turn]
    changes = 0
    for word in range(shape.piece_words):
        changes += popcount(before[word] ^ after[word])
    for word in range(shape.piece_words if changes <= MOST_CHANGES else 0):
        end = _list_bits(after[word] & ~before[word], images, word, shape.appears, out, end)
        end = _list_bits(before[word] & ~after[word], images, word, shape.vanishes, out, end)
    row, column = divmod(cell, shape.columns)
    for place in range(9):
        near_row, near_column = row + place // 3 - 1, column + place % 3 - 1
        if 0 <= near_row < shape.rows and 0 <= near_column < shape.columns:
            word, index = divmod(work.origins[turn, near_row * shape.columns + near_column], WORD)
            for plane in range(shape.planes):
                out[end] = shape.nearby + 9 * plane + place
                end += int64(before[plane * shape.plane_words + word]) >> index & 1
    for ago, earlier in enumerate(earlier_cells):
        if earlier != NOWHERE:
            its_row, its_column = divmod(work.cell_images[turn, earlier], shape.columns)
            down = REACH + max(-REACH, min(its_row - row, REACH))
            right = REACH + max(-REACH, min(its_column - column, REACH))
            out[end] = shape.offset + (ago * SPAN + down) * SPAN + right
            end += 1
    out[end] = END
    return turn
