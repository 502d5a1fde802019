"""What the coach says about Go.

Its lines are played to the end of the game, where captures and area can be counted. The later
moves are hasty, so late captures and area must also show in playouts from early in both lines.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from games.compiler import Array
from games.game import Cell
from games.go.board import MAX_SIZE
from games.go.game import COLUMNS, DEAD_GROUP
from games.motifs import BLUNDER, Claim, Motifs, Variation
from games.motifs.words import amount, number
from games.position import Position

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
REGIONS = (
    ("in the upper left", "at the top", "in the upper right"),
    ("on the left side", "in the centre", "on the right side"),
    ("in the lower left", "at the bottom", "in the lower right"),
)
LEAST_POINTS = 2
LEAST_SHIFT = 0.3
"""How far the playouts' ownership of a point, from -1 to 1, must differ between two lines."""
SHORTEST_LADDER = 3
LARGE_GROUP, PLAIN_PLIES = 6, 4
"""To lose so many stones so soon is a blunder, however the game stood."""


@lru_cache(maxsize=16)
def _ownership(game: Any, text: str) -> Array:
    owners: Array = game.ownership(game.parse(text))
    return owners


def _connected(mask: Array, cell: Cell) -> set[Cell]:
    """Return the cells of a mask that are joined to one of them."""
    found, waiting = {cell}, [cell]
    while waiting:
        fresh = [each for each in _beside(waiting.pop(), len(mask)) if mask[each]]
        waiting += [each for each in fresh if each not in found]
        found.update(fresh)
    return found


def _parts(mask: Array) -> list[list[Cell]]:
    """Split a mask into its connected parts, the largest first."""
    parts: list[list[Cell]] = []
    for row, column in np.argwhere(mask).tolist():
        if all((row, column) not in part for part in parts):
            parts.append(sorted(_connected(mask, (row, column))))
    return sorted(parts, key=len, reverse=True)


def _beside(cell: Cell, size: int) -> list[Cell]:
    cells = ((cell[0] + down, cell[1] + across) for down, across in STEPS)
    return [each for each in cells if min(each) >= 0 and max(each) < size]


def _liberties(position: Position, cell: Cell) -> int:
    board = position.board
    group = _connected(board == board[cell], cell)
    around = {each for stone in group for each in _beside(stone, len(board))}
    return sum(board[each] == "." for each in around)


def _names(cells: list[Cell], size: int) -> list[str]:
    return [f"{COLUMNS[column]}{size - row}" for row, column in cells]


def _region(cells: list[Cell], size: int) -> str:
    row, column = ((np.mean(cells, axis=0) + 0.5) * len(REGIONS) // size).astype(int)
    return REGIONS[row][column]


def _capture_plies(variation: Variation, player: int) -> Array:
    """For a player's stones on the board after the first move, the ply that takes each, or -1."""
    boards = np.array([each.board for each in variation.positions]) == "XO"[player]
    boards[0] |= boards[1]
    return np.where(boards[0] & ~boards.all(axis=0), boards.argmin(axis=0) - 1, -1)


class GoMotifs(Motifs):
    plies = 2 * MAX_SIZE**2

    def gains(self, best: Variation) -> Iterator[Claim]:
        return self._captures(best, 0, None)

    def faults(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield a large group that is given away at once. Go has no mates."""
        line = played.cut(PLAIN_PLIES)
        taken = (_capture_plies(line, line.mover(0)) >= 0).sum()
        if taken >= LARGE_GROUP and (played.value or 0) <= (best.value or 0):
            for claim in self._captures(line, 1, best):
                if len(claim.facts["stones"]) >= LARGE_GROUP:
                    yield replace(claim, grade=BLUNDER)

    def concessions(self, played: Variation, best: Variation) -> Iterator[Claim]:
        lost = [*self._captures(played, 1, best)]
        missed = [each.missed(best) for each in self._captures(best, 0, played)]
        captures = sorted(lost + missed, key=lambda claim: -len(claim.facts["stones"]))
        slight = [each for each in captures if self._is_slight(each)]
        yield from (each for each in captures if each not in slight)
        yield from self._areas(played, best)
        if played.line[1:2] == (best.move,) != ("pass",):
            text = f"leaves the key point, {best.move}, to {played.side(1)}"
            facts = {"player": played.mover(1), "ply": 1}
            yield Claim("key-point", text, played.line[: self.horizon], facts, best.line[:1])
        yield from slight
        yield from self._counts(played, best)

    def merits(self, best: Variation) -> Iterator[Claim]:
        board, mark = best.start.board, "XO"[best.start.player]
        for point in self.game.clicks(best.start, best.move):
            stones = [each for each in _beside(point, len(board)) if board[each] == mark]
            groups = {min(_connected(board == mark, each)) for each in stones}
            facts = {"player": best.mover(0), "groups": _names(sorted(groups), len(board))}
            if len(groups) > 1:
                text = f"connects {number(len(groups))} groups"
                yield Claim("connection", text, best.line[:1], facts)
        yield from super().merits(best)

    def _is_slight(self, capture: Claim) -> bool:
        """One stone that goes late in the line is seldom the point."""
        return len(capture.facts["stones"]) == 1 and len(capture.line) > self.horizon

    def _early_ownership(self, variation: Variation, player: int) -> Array:
        return _ownership(self.game, str(variation.cut(self.horizon).end)) * (-1) ** player

    def _captures(self, variation: Variation, ply: int, other: Variation | None) -> Iterator[Claim]:
        """Yield the groups that whoever moves at `ply` takes, and would not take in `other`."""
        victim = variation.mover(ply + 1)
        taken = _capture_plies(variation, victim)
        if other is None:
            taken[taken >= self.horizon] = -1  # Those stones may have been dead already.
        else:
            taken[_capture_plies(other, victim) >= 0] = -1
        for stones in _parts(taken >= 0):
            index = tuple(np.transpose(stones))
            last = int(taken[index].max())
            is_late = last >= self.horizon
            if is_late and self._early_ownership(variation, victim)[index].mean() >= DEAD_GROUP:
                continue  # It dies by a later error.
            is_old = any(variation.start.board[index] != ".")
            if other and is_old and self._early_ownership(other, victim)[index].mean() <= 0:
                continue  # It would die anyway.
            yield self._capture(variation, ply, stones, last, other)

    def _capture(
        self, variation: Variation, ply: int, stones: list[Cell], last: int, other: Variation | None
    ) -> Claim:
        names = _names(stones, len(variation.start.board))
        group = f"{amount(len(names), 'stone', 'the')} at {names[0]}"
        group = f"the {group}" if names[1:] else group
        chase = variation.positions[ply + 1 : last + 1 : 2]
        liberties = {_liberties(each, stones[0]) for each in chase}
        is_ladder = len(chase) >= SHORTEST_LADDER and liberties == {1}
        if is_ladder:
            text = f"loses {group} to" if ply else f"catches {group} by"
            text += " a run of ataris"
        elif ply:
            text = f"leaves {group} in atari" if last == 1 else f"lets {group} die"
        else:
            text = f"{'kills' if last else 'captures'} {group}"
        facts = {"player": variation.mover(ply), "ply": last, "stones": names, "ataris": is_ladder}
        way = f", and {variation.shown(1)} captures" if last == 1 else variation.after(1, last + 1)
        compared = other.line if other else ()
        return Claim("capture", text + way, variation.line[: last + 1], facts, compared)

    def _areas(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the largest area that ends up the opponent's, and would have been the mover's."""
        scoring, mover = self.game.scoring, played.mover(0)
        if scoring is None or played.result is None or best.result is None:
            return
        has, would = (scoring.territory(each.end) for each in (played, best))
        shift = self._early_ownership(best, mover) - self._early_ownership(played, mover)
        lost = (has == "XO"[1 - mover]) & (would == "XO"[mover]) & (shift > LEAST_SHIFT)
        if (has == "XO"[mover]).sum() >= (would == "XO"[mover]).sum():
            return
        for points in _parts(lost)[:1]:
            if len(points) >= LEAST_POINTS:
                place = _region(points, len(has))
                text = f"gives {played.side(1)} {amount(len(points), 'point')} {place}"
                text += f" by the end of the game{played.after(1, min(len(played.line), 3))}"
                facts = {"player": 1 - mover, "points": _names(points, len(has))}
                yield Claim("area", text, played.line, facts, best.line)

    def _counts(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield the two final counts, if one line is lost and the other won."""
        if (played.result, best.result) == (-1, 1):
            outcomes = filter(None, (each.end.outcome() for each in (played, best)))
            loss, win = (abs(each.score or 0) for each in outcomes)
            text = f"loses by {loss:g} when played out, where {best.move} wins by {win:g}"
            facts = {"player": played.mover(1), "loss": loss, "win": win}
            yield Claim("count", text, played.line, facts, best.line)
