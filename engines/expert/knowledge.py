"""A knowledge base: a file's facts and rules, checked and ready to reason with."""

import difflib
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal

from engines.expert.backward import Prover
from engines.expert.forward import chain_forward
from engines.expert.matching import Find, Sensors, WorkingMemory
from engines.expert.reading import RuleFile, read
from engines.expert.sentences import ANY, Condition, Rule, Sentence, at_line, overlap
from engines.expert.strata import RuleIndex, stratify
from games.errors import quoted

Chaining = Literal["backward", "forward"]

SEMANTIC_NET = """
format 1
rule Kinds of kinds
  if ?thing is-a ?kind and ?kind is-a ?wider then ?thing is-a ?wider
rule Inheritance
  if ?thing is-a ?kind and ?kind has ?trait and not ?thing lacks ?trait then ?thing has ?trait
rule Inherited exception
  if ?thing is-a ?kind and ?kind lacks ?trait then ?thing lacks ?trait
"""
BUILT_IN = [replace(rule, line=0) for rule in read(SEMANTIC_NET).rules]
"""The semantic net: `is-a` is transitive, and a thing inherits its kinds' traits."""
MOST_SUGGESTIONS_WEIGHED = 2000


class KnowledgeBase:
    """What is true in every situation, and the rules that say what is true in each.

    `changing` lists the goals that a situation's sensors will answer. All that does not depend
    on them is derived here, once, by forward chaining.
    """

    def __init__(
        self, file: RuleFile, changing: Collection[Sentence] = (), fixed: Sensors | None = None
    ) -> None:
        self.lasting = WorkingMemory(fixed)
        for fact in file.facts:
            self.lasting.add(fact)
        self._check_conditions_can_match(file, [*changing, *(fixed or ())])
        self._strata: list[list[Rule]] = []
        unsettled = set(changing)
        for stratum in stratify([*BUILT_IN, *file.rules]):
            needed = {condition.goal for rule in stratum for condition in rule.conditions}
            if any(overlap(goal, other) for goal in needed for other in unsettled):
                self._strata.append(stratum)
                unsettled.update(rule.goal for rule in stratum)
            else:
                chain_forward([stratum], self.lasting)
        self._index = RuleIndex(rule for stratum in self._strata for rule in stratum)

    def consult(self, sensors: Sensors, chaining: Chaining) -> tuple[WorkingMemory, Find]:
        """Return the memory of one situation, and the function that answers goals in it."""
        memory = WorkingMemory(sensors, self.lasting)
        if chaining == "backward":
            return memory, Prover(self._index, memory).prove
        chain_forward(self._strata, memory)
        return memory, memory.find

    def _check_conditions_can_match(self, file: RuleFile, sensed: list[Sentence]) -> None:
        """Refuse a condition that nothing could ever match, which is usually a misspelling."""
        index = RuleIndex([*BUILT_IN, *file.rules])
        conditions = {each.goal: each for rule in file.rules[::-1] for each in rule.conditions}
        for goal, condition in sorted(conditions.items(), key=lambda each: each[1].line):
            # Asking also reads the fixed sensors, before threads can share this memory.
            if self.lasting.find(goal) or condition.is_comparison or index.concluding(goal):
                continue
            if not any(overlap(goal, each) for each in sensed):
                known = [*sensed, *(rule.goal for rule in (*BUILT_IN, *file.rules)), *file.facts]
                raise at_line(condition.line, _never_said(condition, known))


def _never_said(condition: Condition, known: list[Sentence]) -> str:
    def written(words: Iterable[object]) -> str:
        return " ".join("?" if each is ANY else str(each) for each in words)

    others = map(written, known[:MOST_SUGGESTIONS_WEIGHED])
    nearest = difflib.get_close_matches(written(condition.goal)[:200], list(others), n=1)
    advice = f": did you mean {quoted(nearest[0])}?" if nearest else ""
    return f"no fact or rule ever says {quoted(written(condition.sentence))}{advice}"
