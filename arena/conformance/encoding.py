"""The laws of a game's `Encoding`. Each has the name of the field that it is about."""

import numpy as np

from arena.conformance.probe import Probe, require
from games.compiler import Array

UNSET = 99


def _words(probe: Probe, side: int, fill: int = 0) -> Array:
    words = probe.buffer(probe.game.require_encoding().words, np.uint64, fill)
    probe.ask("describe", side, words)
    return words


def describe(probe: Probe) -> None:
    """It overwrites every word and sets only cells' bits. Both sides see one piece a cell."""
    encoding, pieces = probe.game.require_encoding(), set()
    for side in range(len(probe.game.sides)):
        words = _words(probe, side)
        require((words == _words(probe, side, 2**64 - 1)).all(), "it leaves old bits in place")
        planes = encoding.unpack(words)
        require(planes.sum() == np.bitwise_count(words).sum(), "it sets a bit that is no cell")
        require(planes[: encoding.piece_planes].sum(axis=0).max() <= 1, "a cell has two pieces")
        pieces.add(planes[: encoding.piece_planes].sum())
    require(len(pieces) == 1, "the two sides see different numbers of pieces")


def action(probe: Probe) -> None:
    """Every legal move's action is below `actions`, and those that share one have spares."""
    encoding, actions = probe.game.require_encoding(), []
    count, spares = encoding.actions, encoding.spares(probe.game.rules.max_moves)
    for _, code in probe.each_move():
        actions.append(found := probe.ask("action", code))
        require(found in range(count), f"it gives {found}, and there are {count} actions")
    needed = len(actions) - len({*actions})
    require(needed <= spares, f"{needed} spare actions are needed, and there are {spares}")


def is_sensible(probe: Probe) -> None:
    """It is true or false for every legal move."""
    for _, code in probe.each_move():
        require((found := probe.ask("is_sensible", code)) in (True, False), f"it gives {found}")


def stage(probe: Probe) -> None:
    """It is below `stages`."""
    count, found = probe.game.require_encoding().stages, probe.ask("stage")
    require(found in range(count), f"it gives {found}, and there are {count} stages")


def owners(probe: Probe) -> None:
    """In a finished game, it sets every cell to 1, 0 or -1."""
    if not probe.position.legal_moves():
        probe.ask("owners", cells := probe.buffer(probe.game.require_encoding().cells, "i1", UNSET))
        require((abs(cells) <= 1).all(), f"cell {abs(cells).argmax()} is none of those")


def symmetries(probe: Probe) -> None:
    """Each rearranges the cells, and positions that are images have actions that are images."""
    encoding, position = probe.game.require_encoding(), probe.position
    for each in encoding.symmetries:
        require(sorted(each) == [*range(encoding.cells)], "one does not name each cell once")
    planes = encoding.unpack(_words(probe, position.player)).reshape(encoding.planes, -1)
    actions = [probe.ask("action", np.int32(code)) for code in probe.list_moves(position.state)]
    probe.seen.setdefault(planes.tobytes(), (position, set(actions)))
    for cells, images in zip(encoding.cell_images[1:], encoding.action_images[1:], strict=True):
        if (image := planes[:, np.argsort(cells)].tobytes()) in probe.seen:
            other, known = probe.seen[image]
            is_alike = not (actions and known) or set(images[actions]) == known
            require(is_alike, f"its image {str(other)!r} has other moves")


def patterns(probe: Probe) -> None:
    """Each is a group of distinct cells."""
    encoding = probe.game.require_encoding()
    for each in encoding.patterns:
        require(len(each) == len({*each} & {*range(encoding.cells)}), f"one is {each}")


LAWS = (describe, action, is_sensible, stage, owners, symmetries, patterns)
