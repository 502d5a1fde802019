"""The working memory, and the ways in which a rule's conditions match it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from engines.expert.sentences import (
    ANY,
    COMPARISONS,
    RELATION,
    Bindings,
    Condition,
    Firing,
    Rule,
    Sentence,
    Variable,
    Word,
    at_line,
    filled,
    overlap,
)
from games.errors import quoted

MOST_STEPS = 300_000

Find = Callable[[Sentence], Sequence[Sentence]]
"""Returns the facts that answer a goal."""
Sensors = Mapping[Sentence, Callable[[], Iterable[Sentence]]]
"""For each goal that the world answers, the function that lists its facts."""


class FactIndex:
    """The facts of one relation and length, with an index for each kind of goal asked so far."""

    def __init__(self) -> None:
        self._facts: list[Sentence] = []
        self._indexes: dict[tuple[int, ...], dict[Sentence, list[Sentence]]] = {}

    def add(self, fact: Sentence) -> None:
        self._facts.append(fact)
        for places, index in self._indexes.items():
            index.setdefault(tuple([fact[place] for place in places]), []).append(fact)

    def find(self, goal: Sentence) -> list[Sentence]:
        places = tuple([place for place, each in enumerate(goal) if each is not ANY])
        if (index := self._indexes.get(places)) is None:
            index = {}
            for fact in self._facts:
                index.setdefault(tuple([fact[place] for place in places]), []).append(fact)
            self._indexes[places] = index
        return index.get(tuple([goal[place] for place in places]), [])


class WorkingMemory:
    """The facts known so far, and the reason for each, on top of a `lasting` memory.

    A sensor is read only when a goal first needs it, so facts that no rule reaches cost nothing.
    """

    def __init__(
        self, sensors: Sensors | None = None, lasting: "WorkingMemory | None" = None
    ) -> None:
        self._lasting = lasting
        self._reasons: dict[Sentence, Firing | None] = {}
        self._by_relation: dict[tuple[Word, int], FactIndex] = defaultdict(FactIndex)
        self._sensors = sensors or {}
        self._unread: dict[Word, list[Sentence]] = {}
        for goal in self._sensors:
            self._unread.setdefault(goal[RELATION], []).append(goal)
        self._steps = 0

    def __len__(self) -> int:
        return len(self._reasons)

    def __contains__(self, fact: Sentence) -> bool:
        return fact in self._reasons or (self._lasting is not None and fact in self._lasting)

    def add(self, fact: Sentence, reason: Firing | None = None) -> None:
        """Learn a fact. Only its first reason is kept, so no fact ever explains itself."""
        if fact not in self:
            self._reasons[fact] = reason
            self._by_relation[fact[RELATION], len(fact)].add(fact)

    def find(self, goal: Sentence) -> list[Sentence]:
        """List the known facts that answer a goal."""
        if unread := self._unread.get(goal[RELATION]):
            for sensed in [each for each in unread if overlap(each, goal)]:
                unread.remove(sensed)
                for fact in self._sensors[sensed]():
                    self.add(fact)
        if ANY not in goal:
            return [goal] if goal in self else []
        index = self._by_relation.get((goal[RELATION], len(goal)))
        lasting = [] if self._lasting is None else self._lasting.find(goal)
        return lasting + (index.find(goal) if index else [])

    def reason(self, fact: Sentence) -> Firing | None:
        """Return the use of a rule that led to a fact, or None if the fact was given."""
        if fact in self._reasons or self._lasting is None:
            return self._reasons.get(fact)
        return self._lasting.reason(fact)

    def spend(self, steps: int, rule: Rule) -> None:
        """Count work. All rules end, but a careless one could take years to."""
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise at_line(
                rule.line,
                f"the rules need over {MOST_STEPS:,} matches, the last of them in"
                f" {quoted(rule.name)}: put its narrowest condition first",
            )


def match(pattern: Sentence, fact: Sentence, bindings: Bindings) -> Bindings | None:
    """Unification with a fact: extend `bindings` so that the pattern becomes it, or return None."""
    extended = dict(bindings)
    for expected, actual in zip(pattern, fact, strict=True):
        if actual is ANY:
            continue
        if type(expected) is Variable:
            expected = extended.setdefault(expected, actual)
        if expected != actual:
            return None
    return extended


def firings(
    rule: Rule, start: Bindings, memory: WorkingMemory, find: Find, settle: Find
) -> list[Firing]:
    """List every way to satisfy a rule's conditions.

    `find` may return only the answers so far. `settle` must return all there will ever be,
    since a `not` rests on it.
    """
    ways = [start]
    for condition in rule.conditions:
        memory.spend(len(ways), rule)
        if condition.is_test:
            ways = [way for way in ways if _holds(condition, way, settle) != condition.is_negated]
        else:
            earlier, ways = ways, []
            for way in earlier:
                facts = find(filled(condition.sentence, way))
                memory.spend(len(facts), rule)
                ways += _matches(condition.sentence, facts, way)
        if not ways:
            break
    return [Firing(rule, way) for way in ways]


def _matches(pattern: Sentence, facts: Sequence[Sentence], bindings: Bindings) -> list[Bindings]:
    return [way for fact in facts if (way := match(pattern, fact, bindings)) is not None]


def _holds(condition: Condition, bindings: Bindings, settle: Find) -> bool:
    """Check a comparison, or look for a fact that defeats a `not` (negation as failure)."""
    goal = filled(condition.sentence, bindings)
    if not condition.is_comparison:
        return any(match(condition.sentence, fact, bindings) is not None for fact in settle(goal))
    left, sign, right = goal
    are_comparable = sign in ("=", "!=") or (type(left) is int and type(right) is int)
    return are_comparable and COMPARISONS[sign](left, right)
