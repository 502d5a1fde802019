"""Turns what the network says of each cell into a whole board, using what the game allows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.pictures.network import CELL, CROP, LABELS, LUMA, WHITENESS, log_chances
from games.arranging import EMPTY
from games.compiler import Array

IMPOSSIBLE = 1e4
PROMOTED = 5.0
"""The cost, in nats, of a piece beyond those that a side starts with."""
ARMY = "k" + "q" + "rr" + "bb" + "nn" + "p" * 8
LEAST_DIFFERENCE = 40
"""Discs whose colours are closer than this, in steps of 255, are of one side."""
PAINT_NOISE = 4
"""The least by which the colours of one side's chessmen are taken to vary, in the same steps."""
MOST_ODDS = 6
"""The most that colours count, in nats. The network's own odds seldom reach this."""
_DISTANCES = np.hypot(*np.mgrid[:CROP, :CROP] - (CROP - 1) / 2) / CELL
FACE = (_DISTANCES > 0.12) & (_DISTANCES < 0.32)
"""The pixels that show a disc's colour: inside its rim, and outside any mark of the last move."""

BODY = _DISTANCES < 0.16
"""The pixels that most chessmen cover."""
_INSETS = abs(np.mgrid[:CROP, :CROP] - (CROP - 1) / 2).max(0) / CELL
RIM = (_INSETS > 0.39) & (_INSETS < 0.46)
"""The pixels just inside a cell's sides, which most pieces leave bare."""


class Decoded(NamedTuple):
    """For each cell, row by row as in the picture, its symbol and how likely that is right."""

    symbols: Array
    chances: Array


def chess(found: Array, cells: Array) -> Decoded:
    """Each side has one king, and seldom more of a piece than it starts with."""
    logs, odds = log_chances(found, "chess"), found[:, WHITENESS]
    pieces = np.flatnonzero(logs[:, 2:].max(1) > logs[:, 1])
    # The network saw as many pawns as bishops, but a board has four times as many.
    likelier = logs[:, 2:] + np.log([max(ARMY.count(each), 2) for each in "pnbrqk"])
    gain = np.logaddexp.reduce(likelier, 1) - np.logaddexp.reduce(logs[:, 2:], 1)
    logs[:, 2:] = likelier - gain[:, None]
    if len(pieces) > 1:
        # Both sides are on the board, so even if both are pale, White is the paler.
        odds = odds - np.mean(two_means(odds[pieces, None]))
        odds[pieces] += _paint_odds(cells[pieces], odds[pieces] > 0)
    sides = [logs[:, 2:] - np.logaddexp(0, sign * odds)[:, None] for sign in (-1, 1)]
    symbols = f"{EMPTY}PNBRQKpnbrqk"
    costs = -np.hstack([logs[:, 1:2], *sides])
    costs[np.ix_(np.r_[:8, 56:64], [symbols.index(pawn) for pawn in "Pp"])] = IMPOSSIBLE
    places = [(EMPTY, 0.0)] * len(costs)
    places += [(each, -IMPOSSIBLE * (each in "Kk")) for each in ARMY + ARMY.upper()]
    places += [(each, PROMOTED) for each in "qrbnQRBN" * 8]
    chosen = costs.argmin(1)
    counts = {each: (chosen == symbols.index(each)).sum() for each in symbols[1:]}
    if counts["K"] * counts["k"] != 1 or any(
        n > ARMY.count(each.lower()) for each, n in counts.items()
    ):
        kinds = np.array([symbols.index(symbol) for symbol, _ in places])
        chosen = kinds[_assigned(costs[:, kinds] + [cost for _, cost in places])]
    return Decoded(np.array([*symbols])[chosen], np.exp(-costs[range(len(costs)), chosen]))


def grounds(cells: Array) -> Array:
    """Return the colour of each cell's square."""
    return np.median(cells[:, RIM], axis=1)


def blackened(found: Array, cells: Array) -> Array | None:
    """If Black's chessmen are grey or coloured, return the cells with that shade made black."""
    is_piece = log_chances(found, "chess").argmax(1) > 1
    black = cells[is_piece & (found[:, WHITENESS] < 0)]
    if not len(black) or (shade := np.median(black[:, BODY] @ LUMA)) < LEAST_DIFFERENCE:
        return None
    return ((cells - shade) * 255 / max(255 - shade, 1)).clip(0, 255).astype(np.uint8)


def tiles(found: Array, cells: Array) -> Decoded:
    """Each tile is there once, and so is the blank."""
    costs = -log_chances(found, "tiles")[:, 1 : len(found) + 1]
    chosen = costs.argmin(1)
    if len(set(chosen)) < len(chosen):
        chosen = _assigned(costs)
    return Decoded(np.array(LABELS["tiles"][1:])[chosen], np.exp(-costs[range(len(costs)), chosen]))


def discs(kind: str) -> Callable[[Array, Array], Decoded]:
    def decode(found: Array, cells: Array) -> Decoded:
        chances = np.exp(log_chances(found, kind))
        return _coloured(chances[:, 1], chances[:, 2], cells, "XO")

    return decode


def checkers(found: Array, cells: Array) -> Decoded:
    """The men stand on squares of one colour. A ring marks a king, unless every man has one."""
    _, empty, plain, ringed, crowned = np.exp(log_chances(found, "checkers")).T
    disc = plain + ringed + crowned
    is_odd = np.indices((8, 8)).sum(0).ravel() % 2 == 1
    is_used = is_odd if disc[is_odd].sum() >= disc[~is_odd].sum() else ~is_odd
    symbols, chances = _coloured(empty, disc * is_used, cells, "bw")
    for side in "bw":
        own = symbols == side
        rings_crown = not (crowned > 0.5).any() and (
            (plain[own] > 0.9).any() or ((plain > 0.9).any() and own.sum() < 4)
        )
        king = (crowned + ringed * rings_crown)[own] / disc[own]
        symbols[own] = np.where(king > 0.5, side.upper(), side)
        chances[own] *= np.maximum(king, 1 - king)
    return Decoded(symbols, chances)


def two_means(points: Array) -> Array:
    """Return the centres of two clusters, by k-means from two points that are far apart."""
    far = points[np.linalg.norm(points - points.mean(0), axis=1).argmax()]
    centres = np.array([far, points[np.linalg.norm(points - far, axis=1).argmax()]])
    for _ in range(5):
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(1)
        if nearest.any():
            centres = np.array([np.median(points[nearest == each], 0) for each in (0, 1)])
    return centres


def _paint_odds(cells: Array, is_white: Array) -> Array:
    """Return the log odds that each chessman is White's, from this board's own colours.

    It is a linear discriminant, fitted to the network's opinions, so it mends only a few of them.
    """
    if min(is_white.sum(), (~is_white).sum()) < 2:
        return np.zeros(len(cells))
    pixels = cells[:, _DISTANCES < 0.32]
    contrasts = abs(pixels - grounds(cells)[:, None]).max(2, keepdims=True)
    weights = contrasts.clip(0.01, LEAST_DIFFERENCE)  # Where the square shows, it hardly counts.
    paints = (pixels * weights).sum(1) / weights.sum(1)
    white, black = paints[is_white].mean(0), paints[~is_white].mean(0)
    scatter = np.cov((paints - np.where(is_white[:, None], white, black)).T)
    axis = np.linalg.solve(scatter + PAINT_NOISE**2 * np.eye(3), white - black)
    return ((paints - (white + black) / 2) @ axis).clip(-MOST_ODDS, MOST_ODDS)


def _coloured(empty: Array, disc: Array, cells: Array, sides: str) -> Decoded:
    """Sort the discs into two colours. The darker is Black, even if it is red."""
    symbols, chances, is_disc = np.full(len(cells), EMPTY), np.maximum(empty, disc), disc > empty
    if is_disc.any():
        colours = np.median(cells[is_disc][:, FACE], axis=1)
        dark, light = sorted(two_means(colours), key=lambda colour: colour @ LUMA)
        if np.linalg.norm(light - dark) < LEAST_DIFFERENCE:
            dark, light = np.zeros(3), np.full(3, 255)
        lightness = (colours - dark) @ (light - dark) / np.square(light - dark).sum()
        symbols[is_disc] = np.where(lightness > 0.5, sides[1], sides[0])
        chances[is_disc] *= np.minimum(0.5 + 1.4 * abs(lightness - 0.5), 1)
    return Decoded(symbols, chances)


def _assigned(costs: Array) -> Array:
    """Give each row a column of its own, at the least total cost: the assignment problem."""
    from scipy.optimize import linear_sum_assignment  # It is slow to import, and seldom needed.

    return linear_sum_assignment(costs)[1]


DECODERS = {
    "chess": chess,
    "checkers": checkers,
    "othello": discs("othello"),
    "go": discs("go"),
    "tiles": tiles,
}
