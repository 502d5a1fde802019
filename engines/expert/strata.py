"""Stratified negation: orders the rules so that `not` only asks about what is already settled."""

from collections.abc import Iterable, Sequence

from engines.expert.sentences import RELATION, Rule, Sentence, Word, at_line, overlap
from games.errors import quoted

DEEPEST_NEGATION = 30


class RuleIndex:
    """Finds the rules that could conclude a goal."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_relation: dict[Word, list[Rule]] = {}
        for rule in rules:
            self._by_relation.setdefault(rule.conclusion[RELATION], []).append(rule)

    def concluding(self, goal: Sentence) -> list[Rule]:
        rules = self._by_relation.get(goal[RELATION], ())
        return [rule for rule in rules if overlap(rule.goal, goal)]


def stratify(rules: Sequence[Rule]) -> list[list[Rule]]:
    """Group the rules that depend on one another, each group after all that it depends on."""
    index = RuleIndex(rules)
    goals = {condition.goal for rule in rules for condition in rule.conditions}
    sources = {goal: index.concluding(goal) for goal in goals}
    bit = {rule: 1 << number for number, rule in enumerate(rules)}
    bits = {goal: sum(bit[rule] for rule in sources[goal]) for goal in goals}
    needs = dict(bit)
    for rule in rules:
        for condition in rule.conditions:
            needs[rule] |= bits[condition.goal]
    for middle in rules:  # Warshall's transitive closure, on sets held as bits.
        for rule in rules:
            if needs[rule] & bit[middle]:
                needs[rule] |= needs[middle]
    groups: dict[int, list[Rule]] = {}
    for rule in sorted(rules, key=lambda each: needs[each].bit_count()):
        groups.setdefault(needs[rule], []).append(rule)
    strata = list(groups.values())
    _check_negation(strata, sources)
    return strata


def _check_negation(strata: list[list[Rule]], sources: dict[Sentence, list[Rule]]) -> None:
    depths: dict[Rule, int] = {}
    for stratum in strata:
        depth = 0
        for rule in stratum:
            blamed = rule if rule.line else max(stratum, key=lambda each: each.line)
            for condition in rule.conditions:
                below = [depths.get(source) for source in sources[condition.goal]]
                if condition.is_negated and None in below:
                    raise at_line(
                        condition.line if rule.line else blamed.line,
                        f"{quoted(blamed.name)} depends on its own conclusion through a `not`,"
                        " so it has no one meaning",
                    )
                depth = max(depth, max(filter(None, below), default=0) + condition.is_negated)
            if depth > DEEPEST_NEGATION:
                raise at_line(blamed.line, f"`not` may be nested at most {DEEPEST_NEGATION} deep")
        depths.update(dict.fromkeys(stratum, depth))
