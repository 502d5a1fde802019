"""Reads the positions of a file's won games, as features and who went on to win."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from games import formats
from games.compiler import Array, Token, kernel
from games.compiler.casts import int64
from games.encoding import Encoding
from games.errors import InputError
from games.formats.skipped import Skipped
from games.game import Game
from games.record import Record
from games.rules import Rules

WINNERS = {"1-0": 0, "0-1": 1}
FEWEST_GAMES = 10
ROWS_AT_A_TIME = 20_000


@dataclass(frozen=True)
class Positions:
    """Each array has a row for each position."""

    words: Array
    movers: Array
    winners: Array
    games: Array
    """The number of the game that it comes from."""
    skipped: int
    """How many games were drawn, unfinished, unreadable or of another game."""

    @property
    def mover_wins(self) -> Array:
        return self.movers == self.winners


def read_positions(path: Path, game: Game, encoding: str | None = None) -> Positions:
    found: list[tuple[Array, ...]] = []
    number, skipped = 0, Skipped(path)
    for number, record in enumerate(formats.read(path, game, encoding), 1):
        if isinstance(record, InputError):
            skipped(record)
        elif record.start.game != game:
            skipped(f"game {number}: it is of {record.start.game.spec}, not {game.spec}")
        elif record.standard_result in WINNERS and record.moves:
            words, movers = _quiet_positions(record)
            labels = np.full((len(words), 2), (WINNERS[record.standard_result], len(found)))
            found.append((words, movers, *labels.T))
    if len(found) < FEWEST_GAMES:
        wanted = f"at least {FEWEST_GAMES} won games of {game.spec}"
        fault = f" ({skipped.named[0]})" if skipped.named else ""
        raise InputError(f"learning needs {wanted}, and {path} has {len(found)}{fault}")
    skipped.report(len(found))
    words, movers, winners, games = map(np.concatenate, zip(*found, strict=True))
    return Positions(words, movers, winners, games, number - len(found))


def _quiet_positions(record: Record) -> tuple[Array, Array]:
    """Return the words and the movers of those that a search would ask an evaluator about."""
    game = record.start.game
    states = np.array([each.state for each in record.positions[:-1]], game.state_type)
    encoding, is_quiet = game.require_encoding(), np.zeros(len(states), bool)
    words = np.zeros((len(states), encoding.words), np.uint64)
    _describe(game.rules, encoding.token, states, words, is_quiet)
    return words[is_quiet], states["player"][is_quiet]


def feature_matrix(encoding: Encoding, words: Array, images: Array) -> Array:
    """Return a sparse row for each position, as its one of the symmetries `images` turns it."""
    parts = []
    for first in range(0, len(words), ROWS_AT_A_TIME):
        part = slice(first, first + ROWS_AT_A_TIME)
        bits = np.unpackbits(words[part].view(np.uint8), axis=1, bitorder="little")
        rows, features = np.nonzero(bits)
        places = rows, encoding.feature_images[images[part][rows], features]
        parts.append(sparse.csr_matrix((np.ones(len(rows)), places), bits.shape))
    return sparse.vstack(parts, format="csr")


@kernel
def _describe(rules: Rules, encoding: Token, states: Array, words: Array, is_quiet: Array) -> None:
    for number in range(len(states)):
        encoding.describe(states[number], int64(states[number].player), words[number])
        is_quiet[number] = not rules.is_forced(states[number])
