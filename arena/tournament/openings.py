"""Where games start: balanced openings made from the seed, or those in the user's file."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import bots
from arena.tournament.job import Opening
from arena.tournament.options import NO_OPENINGS, Options
from engines.tuning import tuning_for
from games import formats
from games.errors import InputError
from games.formats.positions import PositionLine, position_lines
from games.formats.skipped import MOST_NAMED, Skipped
from games.game import Game
from games.position import Position
from games.puzzle import Puzzle

if TYPE_CHECKING:
    from arena.tournament.store import ResultStore

BALANCED = 0.15
"""The largest expected result, for either side, of an opening that is taken at once."""
MOST_EVALUATED = 12
"""After evaluating this many, the most even is taken: at an unfair komi none may be balanced."""
MOST_TRIES = 80
EVALUATION_NODES = {"alphabeta": 2000, "mcts": 400}
AHEAD = 6
"""A long event makes so many openings ahead. Made one by one, they disturb quick games more."""
MOST_CHECKED = 20_000
"""Checking this many positions takes seconds. Books for testing engines have millions."""

log = logging.getLogger("plyground")


class LargeBook:
    """The lines of a file of positions, each of which is checked only when it is needed."""

    def __init__(self, path: Path, game: Game, lines: list[str]) -> None:
        self._path, self._game, self._lines = path, game, lines
        self._bad: set[int] = set()

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> Opening:
        """The next line stands in for a bad one."""
        for each in range(index, index + MOST_TRIES):
            line = PositionLine(
                f"position {each % len(self) + 1}", "", self._lines[each % len(self)]
            )
            try:
                return _opening(_to_play(line.problem(self._game).position, self._game, "it"))
            except InputError as error:
                failure = f"{line.place}: {error}"
                if each not in self._bad and len(self._bad) < MOST_NAMED:
                    self._bad.add(each)
                    log.warning("%s: skipped %s", self._path, failure)
        raise InputError(f"{self._path} has {MOST_TRIES} bad positions in a row, up to {failure}")


Listed = list[Opening] | LargeBook


class Book:
    """Gives every pairing the same opening for the same number. When they run out they repeat."""

    def __init__(
        self, game: Game, options: Options, listed: Listed | None, store: "ResultStore"
    ) -> None:
        """`listed` is from `list_openings`. Generated openings are kept in `store`."""
        self._game = game
        self._plies = options.opening_plies
        self._store = store
        self._listed = listed
        self._order: Sequence[int] = range(len(listed or ()))
        if not options.openings_in_order:
            self._order = random.Random(store.seed).sample(self._order, len(self._order))
        self._count = store.count_openings()
        self._is_exhausted = False

    def __getitem__(self, number: int) -> Opening:
        if self._listed:
            return self._listed[self._order[number % len(self._order)]]
        if self._count <= number:
            last = number + min(number // AHEAD, AHEAD)
            while self._count <= last and not self._is_exhausted:
                self._generate()
        return self._store.opening(number % self._count)

    def _generate(self) -> None:
        chance = random.Random(f"{self._store.seed} opening {self._count}")
        candidates = self._new_positions(chance)
        position = next(candidates, None) if self._game.is_puzzle else self._most_even(candidates)
        if position is None and self._count:
            self._is_exhausted = True
            return
        if position is None and self._plies:
            raise InputError(f"found no undecided opening of {self._plies} plies: ask for fewer")
        position = position or self._game.start()
        self._store.add_opening(self._count, _opening(position), str(position))
        self._count += 1

    def _new_positions(self, chance: random.Random) -> Iterator[Position]:
        for attempt in range(MOST_TRIES):
            if isinstance(self._game, Puzzle):
                position = self._game.shuffle(chance.getrandbits(63), self._plies)
            else:
                plies = self._plies or self._game.opening_plies + (attempt >= MOST_TRIES // 2)
                position = random_walk(self._game.random_start(chance), plies, chance)
            if position.legal_moves() and not self._store.has_opening(str(position)):
                yield position

    def _most_even(self, candidates: Iterator[Position]) -> Position | None:
        evaluated: list[tuple[float, Position]] = []
        nodes = EVALUATION_NODES.get(tuning_for(self._game).search, min(EVALUATION_NODES.values()))
        self._searcher.new_game(0)
        for position in candidates:
            choice = self._searcher.choose(position, bots.Limits(nodes=nodes))
            if choice.mate is None and not choice.exact:
                evaluated.append((abs(choice.value or 0), position))
                if evaluated[-1][0] <= BALANCED or len(evaluated) == MOST_EVALUATED:
                    break
        return min(evaluated, key=lambda each: each[0])[1] if evaluated else None

    @cached_property
    def _searcher(self) -> bots.Bot:
        return bots.load(f"{tuning_for(self._game).search}(memory=2)")


def list_openings(game: Game, options: Options) -> Listed | None:
    """Return the distinct openings that the user asked for, or None if they are to be generated."""
    path = options.openings_file
    if path is None:
        if options.openings.lower() != NO_OPENINGS:
            return None
        if game.is_puzzle:
            raise InputError("a puzzle needs instances: leave out --openings, or name a file")
        return [_opening(game.parse(text)) for text in game.start_texts]
    openings: dict[Opening, None] = {}
    skipped = Skipped(path)
    if formats.holds_positions(path, game, options.encoding):
        lines = position_lines(path, options.encoding)
        first = [*islice(lines, MOST_CHECKED + 1)]
        if len(first) > MOST_CHECKED:
            return LargeBook(path, game, [line.text for line in chain(first, lines)])
        found = _positions(first, game, skipped)
    else:
        found = _games(path, game, options.opening_plies, options.encoding, skipped)
    for place, position in found:
        try:
            openings[_opening(_to_play(position, game, place))] = None
        except InputError as error:
            skipped(error)
    skipped.report(len(openings))
    if not openings:
        raise InputError(f"{path} holds no openings")
    return list(openings)


def _positions(
    lines: list[PositionLine], game: Game, skipped: Skipped
) -> Iterator[tuple[str, Position]]:
    for line in lines:
        try:
            yield line.place, line.problem(game).position
        except InputError as error:
            skipped(f"{line.place}: {error}")


def _games(
    path: Path, game: Game, plies: int | None, encoding: str | None, skipped: Skipped
) -> Iterator[tuple[str, Position]]:
    """Yield each opening after its place in the file. A game is cut short at `plies`."""
    for number, record in enumerate(formats.read(path, game, encoding), 1):
        positions = getattr(record, "positions", ())
        if isinstance(record, InputError):
            if plies is None or len(positions) <= plies:
                skipped(record)
                continue
            skipped(f"the end of {record}")
        yield f"opening {number}", positions[: plies and plies + 1][-1]


def _to_play(position: Position, game: Game, place: str) -> Position:
    """Return an opening under the event's own options, such as its komi."""
    other = position.game
    if other != game:
        if game.is_puzzle or (type(other), other.start_text) != (type(game), game.start_text):
            raise InputError(f"{place} is of {other}, not {game}")
        position = game.parse(str(position.origin)).play_all(position.history)
    if outcome := position.outcome():
        advice = ": cut the games short with --opening-plies" if position.ply else ""
        raise InputError(f"{place} is over ({outcome.reason}){advice}")
    return position


def random_walk(position: Position, plies: int, chance: random.Random) -> Position:
    """Play random moves, passing only when forced."""
    while position.ply < plies and (moves := position.legal_moves()):
        chance.shuffle(moves)
        on_board = (move for move in moves if position.game.clicks(position, move))
        position = position.play(next(on_board, moves[0]))
    return position


def _opening(position: Position) -> Opening:
    return Opening(str(position.origin), position.history)
