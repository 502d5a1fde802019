"""What knowledge is made of: words, sentences and rules.

A sentence is a subject, a relation and any further words, such as `a1 is-a corner`. A *fact* is a
sentence with no variable. A *goal* is one with `ANY` for each word that is asked for.
"""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from games.errors import InputError

Word = str | int | None
Sentence = tuple[Word, ...]
Bindings = Mapping[Word, Word]

ANY = None
RELATION = 1
NUMBER = re.compile(r"-?[0-9]{1,18}")
COMPARISONS: dict[Word, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Variable(str):
    """A word such as `?move`, which stands for the same word throughout one rule."""


@lru_cache(maxsize=2**14)
def word(written: str | int) -> Word:
    """Return a word as it is matched: a number, a variable, or text without letter case."""
    text = str(written).casefold()
    if NUMBER.fullmatch(text):
        return int(text)
    return Variable(text) if text.startswith("?") else text


def variables(sentence: Sentence) -> set[Word]:
    return {each for each in sentence if type(each) is Variable}


def filled(sentence: Sentence, bindings: Bindings) -> Sentence:
    """Put each variable's value in its place, or `ANY` if it has none."""
    return tuple([bindings.get(each) if type(each) is Variable else each for each in sentence])


def overlap(goal: Sentence, other: Sentence) -> bool:
    """Say whether one fact could answer both goals."""
    if len(goal) != len(other):
        return False
    for ours, theirs in zip(goal, other, strict=True):
        if ours != theirs and ours is not ANY and theirs is not ANY:
            return False
    return True


@dataclass(frozen=True)
class Condition:
    """Holds if some fact matches the sentence or, when negated, if none does."""

    sentence: Sentence
    line: int
    is_negated: bool = False

    @property
    def is_comparison(self) -> bool:
        return self.sentence[RELATION] in COMPARISONS

    @property
    def is_test(self) -> bool:
        """Whether it only checks variables, and gives none a value."""
        return self.is_negated or self.is_comparison

    @cached_property
    def goal(self) -> Sentence:
        return filled(self.sentence, {})


@dataclass(frozen=True, eq=False)
class Rule:
    """If all the conditions hold, so does the conclusion. A built-in rule has line 0."""

    name: str
    conditions: tuple[Condition, ...]
    conclusion: Sentence
    line: int

    @cached_property
    def goal(self) -> Sentence:
        """All that it could conclude."""
        return filled(self.conclusion, {})


@dataclass(frozen=True)
class Firing:
    """One use of a rule, which is the reason for one fact."""

    rule: Rule
    bindings: Bindings

    @property
    def conclusion(self) -> Sentence:
        return filled(self.rule.conclusion, self.bindings)


def at_line(line: int, message: object) -> InputError:
    """Build the error for a line of a rule file."""
    return InputError(f"line {line}: {message}" if line else str(message))
