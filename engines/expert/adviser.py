"""Asks a rule file what to do in a position: `we play`, `we consider` or `we avoid` a move."""

import random
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path

from engines.expert.explanation import Explainer
from engines.expert.knowledge import Chaining, KnowledgeBase
from engines.expert.lines import CONTINUES, REACHED, Lines
from engines.expert.matching import Sensors, firings
from engines.expert.reading import read
from engines.expert.sentences import Firing, Sentence, Variable, Word, at_line, filled, word
from games.errors import InputError, cause
from games.game import Game
from games.plumbing.text import read_text
from games.position import Position
from games.vocabulary import Vocabulary, vocabulary_of

VERBS = ("play", "consider", "avoid")
MOST_MEGABYTES = 2
"""Room for the most characters that a rule file may have, at four bytes each."""


class Adviser:
    """One rule file, made ready for one game. `source` names it in errors."""

    def __init__(self, text: str, game: Game, source: str = "the rules") -> None:
        self.source, self._vocabulary = source, vocabulary_of(game)
        self._patterns = {
            name: tuple(map(word, pattern.split()))
            for name, pattern in self._vocabulary.patterns().items()
        }
        with self.naming_source():
            self.file = file = read(text)
            self._lines = Lines(file.lines, game)
            start = game.start()
            fixed = self._sensors(start, fixed=True)
            self.knowledge = KnowledgeBase(file, self.sensors(start), fixed)
            self.rules = {
                verb: [rule for rule in file.rules if rule.conclusion[:2] == ("we", verb)]
                for verb in VERBS
            }
            self._check_advice()
        self.spellings = file.spellings | {
            word(name): name for name in self._vocabulary(start).cells
        }

    @staticmethod
    def from_file(path: Path, game: Game) -> "Adviser":
        """Read a rule file. The work is done again only if the file has changed."""
        try:
            text = read_text(path, MOST_MEGABYTES)
        except (OSError, ValueError) as error:
            reason = cause(error)
            named = reason if str(path) in reason else f"{path}: {reason}"
            raise InputError(f"cannot read the rules: {named}") from None
        return _prepared(text, game, str(path))

    def sensors(self, position: Position) -> Sensors:
        """Return all that can be seen in a position and may differ in the next."""
        return {
            **self._sensors(position, fixed=False),
            CONTINUES: partial(self._lines.continuations, position),
            REACHED: partial(self._lines.reached, position),
        }

    @contextmanager
    def naming_source(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def _sensors(self, position: Position, *, fixed: bool) -> Sensors:
        view = self._vocabulary(position)
        return {
            filled(pattern, {}): partial(_sense, view, name, pattern)
            for name, pattern in self._patterns.items()
            if getattr(view, name).is_fixed == fixed
        }

    def _check_advice(self) -> None:
        if not any(self.rules.values()):
            raise InputError("no rule ends `then we play`, `then we consider` or `then we avoid`")
        for verb, rules in self.rules.items():
            for rule in rules:
                if len(rule.conclusion) != 3:
                    raise at_line(rule.line, f"`we {verb}` takes one move")


@lru_cache(maxsize=64)
def _prepared(text: str, game: Game, source: str) -> Adviser:
    return Adviser(text, game, source)


def _sense(view: Vocabulary, name: str, pattern: Sentence) -> Iterator[Sentence]:
    """Fill a pattern's blanks with each row that the game gives."""
    blanks = [place for place, each in enumerate(pattern) if type(each) is Variable]
    answer, fact = getattr(view, name)(), list(pattern)
    for row in answer if blanks else [()] * bool(answer):
        for place, value in zip(blanks, row if type(row) is tuple else (row,), strict=True):
            fact[place] = word(value)
        yield tuple(fact)


class Advice:
    """What the rules say about one position. Nothing is worked out until it is asked for."""

    def __init__(
        self, adviser: Adviser, position: Position, chaining: Chaining, *, in_full: bool = False
    ) -> None:
        self._adviser, self._position = adviser, position
        self._legal = {word(move): move for move in position.legal_moves()}
        with adviser.naming_source():
            self._memory, self._find = adviser.knowledge.consult(
                adviser.sensors(position), chaining
            )
        explainer = Explainer(self._memory, self._spell)
        self._explain = explainer.fully if in_full else explainer.briefly

    @cached_property
    def plays(self) -> dict[str, Firing]:
        """Conflict resolution by rule order: the first `we play` rule that names a legal move."""
        return next(filter(None, self._moves_by_rule("play")), {})

    @cached_property
    def shortlist(self) -> list[str]:
        """The moves to choose among if none is to be played outright. It is never empty."""
        legal = self._position.legal_moves()
        allowed = [move for move in legal if move not in self._avoided] or legal
        return [move for move in allowed if move in self._considered] or allowed

    def pick(self, chance: random.Random) -> str | None:
        """Return a move if the rules leave no choice to make but by chance."""
        if self.plays:
            return chance.choice(sorted(self.plays))
        return self.shortlist[0] if len(self.shortlist) == 1 < len(self._legal) else None

    def why(self, move: str) -> str | None:
        """Explain what the rules had to do with a move, if anything."""
        if move in self.plays:
            return self._explain(self.plays[move])
        if move not in self.shortlist or len(self.shortlist) == len(self._legal):
            return None
        lead = f"One of {len(self.shortlist)}. " if len(self.shortlist) > 1 else ""
        if move in self._considered:
            return self._explain(self._considered[move], lead)
        others = len(self._avoided) - 1
        first = min(self._avoided, key=lambda each: (self._avoided[each].rule.line, each))
        lead = f"Not {self._spell(word(first))}{f' or {others} more' if others else ''}. "
        return self._explain(self._avoided[first], lead)

    @cached_property
    def _considered(self) -> dict[str, Firing]:
        return dict(ChainMap(*self._moves_by_rule("consider")))

    @cached_property
    def _avoided(self) -> dict[str, Firing]:
        return dict(ChainMap(*self._moves_by_rule("avoid")))

    def _moves_by_rule(self, verb: str) -> Iterator[dict[str, Firing]]:
        for rule in self._adviser.rules[verb]:
            with self._adviser.naming_source():
                found = firings(rule, {}, self._memory, self._find, self._find)
            named = {firing.conclusion[-1]: firing for firing in reversed(found)}
            yield {move: firing for name, firing in named.items() if (move := self._move(name))}

    def _move(self, name: Word) -> str | None:
        """Return the legal move that a word means. The file may write one as people do."""
        if name in self._legal or name not in self._adviser.file.spellings:
            return self._legal.get(name)
        try:
            return self._position.standard_move(self._adviser.file.spellings[name])
        except InputError:
            return None

    def _spell(self, name: Word) -> str:
        if name in self._legal:
            return self._position.game.display_move(self._position, self._legal[name])
        return self._adviser.spellings.get(name, str(name))
