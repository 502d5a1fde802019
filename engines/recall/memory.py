"""An associative memory: given a position, it finds the nearest stored ones and their moves.

A position is stored as its `Encoding`'s planes of pieces, as the mover sees them. The distance
between two is a Hamming distance: the number of cells on which they differ, under the symmetry
that makes it least. Each game has one vote, for the move that it played in its nearest position.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engines.recall.collection import Collection, StoredGame
from engines.recall.scan import TWIN, describe_one, nearest, replay
from games.compiler import Array, Struct, inline
from games.encoding import WORD, Encoding
from games.game import Game
from games.plumbing.files import stamp
from games.position import Position

NEIGHBOURS = 20
"""The k of k-nearest neighbours: the games that vote if none has the very position."""
PIECES_A_CELL = 4
"""A cell may differ only for every so many pieces, as all boards that are nearly empty are near."""
WIN, DRAW, LOSS, UNKNOWN = range(4)
OUTCOMES = {"1-0": (WIN, LOSS), "0-1": (LOSS, WIN), "1/2-1/2": (DRAW, DRAW), "*": (UNKNOWN,) * 2}
"""What each result is to each player."""
CONFIDENCE = 1.96
"""In standard errors, for an interval that holds 95% of the time."""


@dataclass(frozen=True)
class Tally:
    """How the games that played a move ended for the mover. The others have no result."""

    move: str
    games: int
    wins: int
    draws: int
    losses: int

    @property
    def points(self) -> float:
        """A game with no result counts as a draw."""
        return (self.games + self.wins - self.losses) / 2

    @property
    def score(self) -> float:
        return self.points / self.games

    @property
    def assured_score(self) -> float:
        """The low end of Wilson's interval: 21% for one win in one game, 40% for 50 in 100."""
        score, doubt = self.score, CONFIDENCE**2 / self.games
        spread = math.sqrt(doubt * score * (1 - score) + doubt**2 / 4)
        return (score + doubt / 2 - spread) / (1 + doubt)


class Recalled(NamedTuple):
    """A game that played, at `ply`, what is `move` on our board."""

    game: StoredGame
    ply: int
    move: str
    distance: int


@dataclass(frozen=True)
class Recollection:
    """What a position brings to mind. The arrays have an item for each game, the nearest first."""

    position: Position
    tallies: list[Tally]
    """The most played move first."""
    collection: Collection
    indices: Array
    plies: Array
    moves: Array
    """Indices into the position's legal moves."""
    distances: Array

    @property
    def is_same(self) -> bool:
        """Whether the games had this very position, up to symmetry."""
        return len(self) > 0 and not self.distances[0]

    def playing(self, move: str, most: int) -> list[Recalled]:
        """List the first few of the games that played a move."""
        places = np.flatnonzero(self.moves == self.position.legal_moves().index(move))
        return [self[place] for place in places[:most]]

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, place: int) -> Recalled:
        game, move = self.collection.games[self.indices[place]], self.moves[place]
        ply, distance = int(self.plies[place]), int(self.distances[place])
        return Recalled(game, ply, self.position.legal_moves()[move], distance)


class AssociativeMemory:
    """Every position of a collection in which a move was played. Threads may share it."""

    def __init__(self, collection: Collection) -> None:
        self.collection, game, games = collection, collection.game, collection.games
        self._encoding = encoding = game.encoding or _by_key(game)
        self._length = encoding.words // encoding.planes
        """The words in a plane."""
        count, texts = len(collection.moves), [each.start or game.start_text for each in games]
        starts = {text: game.parse(text).state.tobytes() for text in {*texts}}
        states = np.frombuffer(bytearray().join(map(starts.__getitem__, texts)), game.state_type)
        self._first_movers = states["player"].astype(int)
        self._outcomes = np.array([OUTCOMES[each.result] for each in games])
        self._firsts = np.cumsum([0, *(each.plies for each in games)])
        """The row of each game's first position, and then the number of rows."""
        self._planes = np.zeros((count, encoding.piece_planes * self._length), np.uint64)
        self._occupied, self._pieces = np.zeros(count, np.uint64), np.zeros(count, np.int16)
        self._actions = np.full(count, -1, np.int64)
        replay(
            *(game.rules, encoding.token, states, self._firsts, collection.moves, self._length),
            *(np.zeros(encoding.words, np.uint64), np.zeros(game.rules.max_moves, np.int32)),
            *(self._planes, self._occupied, self._pieces, self._actions),
        )
        self.recall(game.start(), 0)  # It loads the other kernels, before any clock starts.

    @staticmethod
    def of(path: Path, game: Game) -> "AssociativeMemory":
        """Return the memory of a file. That is read again only once it changes."""
        return _loaded(path.absolute(), game, stamp(path))

    def recall(self, position: Position, distance: int) -> Recollection:
        """Find the games with this position, or else the nearest that differ on so many cells.

        A game counts only if its move is legal here.
        """
        planes, actions = self._images(position)
        occupied = np.bitwise_or.reduce(planes[:, :: self._length], axis=1)
        pieces = int(np.bitwise_count(planes[0]).sum())
        limit = min(distance, pieces // PIECES_A_CELL) if position.game.encoding else 0
        rows, moves, distances = found = np.full((3, len(self._outcomes)), -1)
        stored = self._firsts, self._planes, self._occupied, self._pieces, self._actions
        nearest(*stored, self._length, planes, occupied, pieces, actions, limit, found)
        indices = np.flatnonzero(distances == 0)
        if not len(indices):
            indices = np.flatnonzero(distances > 0)
            indices = indices[np.argsort(distances[indices], kind="stable")[:NEIGHBOURS]]
        plies, moves = rows[indices] - self._firsts[indices], moves[indices]
        moves = _merged(moves, actions[(planes == planes[0]).all(axis=1)])
        outcomes = self._outcomes[indices, self._first_movers[indices] ^ plies % 2]
        legal = position.legal_moves()
        counts = np.bincount(4 * moves + outcomes, minlength=4 * len(legal)).reshape(-1, 4).tolist()
        tallies = [
            Tally(move, sum(ends), *ends[:UNKNOWN])
            for move, ends in zip(legal, counts, strict=True)
            if any(ends)
        ]
        tallies.sort(key=lambda each: (-each.games, -each.score))
        return Recollection(
            position, tallies, self.collection, indices, plies, moves, distances[indices]
        )

    def _images(self, position: Position) -> tuple[Array, Array]:
        """Return a row of planes, and one of its moves' actions, for each symmetry."""
        encoding, codes = self._encoding, np.array(position.move_codes(), np.int32)
        words, actions = np.zeros(encoding.words, np.uint64), np.zeros(len(codes), np.int64)
        describe_one(encoding.token, position.state, codes, words, actions)
        words = words[: self._planes.shape[1]]
        if not encoding.symmetries:
            return words[None], actions[None]
        bits = np.unpackbits(words.view(np.uint8), bitorder="little")
        images = encoding.feature_images[:, : len(bits)].astype(int)
        turned = np.zeros(images.shape, np.uint8)
        np.put_along_axis(turned, images, bits, axis=1)
        plain = actions % TWIN
        planes = np.packbits(turned, axis=1, bitorder="little").view(np.uint64)
        return planes, np.ascontiguousarray(encoding.action_images[:, plain] + actions - plain)


def _merged(moves: Array, actions: Array) -> Array:
    """On a symmetrical board, count moves that mirror each other as the most played of them.

    `actions` has a row for each symmetry that leaves the board as it is.
    """
    if len(actions) == 1:
        return moves
    families = actions.min(axis=0).tolist()
    leaders: dict[int, int] = {}
    for move, _ in Counter(moves.tolist()).most_common():
        leaders.setdefault(families[move], move)
    return np.array([leaders.get(family, 0) for family in families])[moves]


def _by_key(game: Game) -> Encoding:
    """For a game with no encoding: a position is the bits of its key, so none is near another."""
    key = game.rules.key

    @inline
    def describe(state: Struct, side: int, words: Array) -> None:
        words[0] = key(state)

    return Encoding(rows=1, columns=WORD, describe=describe, planes=1, piece_planes=1)


@lru_cache(maxsize=2)
def _loaded(path: Path, game: Game, version: object) -> AssociativeMemory:
    return AssociativeMemory(Collection.read(path, game))
