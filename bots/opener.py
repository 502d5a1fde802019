"""The bot that plays the opening from rules or a book, and leaves the rest to another."""

import random
from dataclasses import dataclass, field, replace
from pathlib import Path

from bots.files import paths
from bots.rules import Reasoning, adviser_for
from bots.spec import load
from bots.wrapper import Wrapper
from engines.expert.adviser import Adviser
from engines.search import Choice, Search
from games.game import Game
from games.plumbing.spec import Spec
from games.position import Position
from games.vocabulary import Book, vocabulary_of


@dataclass(kw_only=True, eq=False)
class OpenerBot(Reasoning, Wrapper):
    """Plays the opening by rules or from a book, explains why, then hands over."""

    then: str | Spec = field(default="best", kw_only=False)
    rules: str | None = None
    """A rule file to use in place of ours."""
    book: str | None = None
    """An opening book. It comes before `rules`, and without them it is used alone."""

    player_counts = (2,)

    def inner_spec(self, game: Game) -> str | Spec:
        return self.then

    def files(self) -> list[Path]:
        return [*paths(self.rules, self.book), *load(self.then).files()]

    def check(self, game: Game) -> None:
        super().check(game)
        self._sources(game)

    def set_up(self, game: Game) -> None:
        super().set_up(game)
        self._book, self._adviser = self._sources(game)
        self._random = random.Random(f"opener {self.seed}")

    def think(self, position: Position, search: Search) -> Choice:
        if self._book and (weights := self._book(position)):
            return self._from_book(position, weights)
        if self._adviser is None:
            return self.hand_over(position, search)
        advice = self.advice(self._adviser, position)
        if move := advice.pick(self._random):
            return Choice(move, explanation=advice.why(move))
        if len(advice.shortlist) == len(position.legal_moves()):
            return self.hand_over(position, search)
        choice = self.hand_over(position.restricted_to(advice.shortlist), search)
        if (why := advice.why(choice.move)) is None:
            return choice  # An outside engine sees every legal move, and chose another.
        # A search of some moves can prove a win, but nothing less.
        if choice.value != 1:
            choice = replace(choice, mate=None, exact=None, resigns=False)
        return replace(choice, explanation=" ".join(filter(None, (why, choice.explanation))))

    def _sources(self, game: Game) -> tuple[Book | None, Adviser | None]:
        book = None
        if self.book is not None:
            book = vocabulary_of(game).open_book(paths(self.book)[0], game)
        if book and self.rules is None:
            return book, None
        return book, adviser_for(game, self.rules, 'opener(rules="my.rules")')

    def _from_book(self, position: Position, weights: dict[str, int]) -> Choice:
        [move] = self._random.choices(list(weights), list(weights.values()))
        shown, name = position.game.display_move(position, move), Path(str(self.book)).name
        share = f"{weights[move]:,} of {sum(weights.values()):,}"
        return Choice(move, explanation=f"From the book {name}: {shown} has weight {share}.")
