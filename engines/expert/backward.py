"""Backward chaining: from a goal to the rules that could conclude it, and on to their conditions.

Prolog would follow a cyclic rule for ever. Here a goal that comes up again while it is being
proved gets the answers found so far, and the proof is repeated until it finds no more (tabling).
"""

from dataclasses import dataclass, field
from functools import partial

from engines.expert.matching import Memory, firings, match
from engines.expert.sentences import Sentence
from engines.expert.strata import RuleIndex

DEEPEST_RECURSION = 40
"""A goal below this depth waits its turn, so that no chain of rules overflows Python's stack."""


@dataclass
class Attempt:
    """One pass over a goal and its subgoals."""

    waiting: list[Sentence]
    tried: set[Sentence] = field(default_factory=set)
    unfinished: set[Sentence] = field(default_factory=set)
    is_complete: bool = True


class Prover:
    """Answers goals, and adds to the memory only what they need."""

    def __init__(self, rules: RuleIndex, memory: Memory) -> None:
        self._rules, self._memory = rules, memory
        self._settled: set[Sentence] = set()
        self._depth = 0

    def prove(self, goal: Sentence) -> list[Sentence]:
        """List every fact that answers the goal and follows from the rules."""
        while goal not in self._settled and self._rules.concluding(goal):
            known, attempt = len(self._memory), Attempt([goal])
            while attempt.waiting:
                if (next_goal := attempt.waiting.pop()) not in attempt.tried:
                    self._try_rules(next_goal, attempt)
            if attempt.is_complete or known == len(self._memory):
                self._settled |= attempt.tried
        return self._memory.find(goal)

    def _answers_so_far(self, attempt: Attempt, goal: Sentence) -> list[Sentence]:
        if goal in attempt.unfinished:
            attempt.is_complete = False
        elif goal not in self._settled and goal not in attempt.tried:
            if self._depth < DEEPEST_RECURSION:
                self._try_rules(goal, attempt)
            else:
                attempt.waiting.append(goal)
                attempt.is_complete = False
        return self._memory.find(goal)

    def _try_rules(self, goal: Sentence, attempt: Attempt) -> None:
        attempt.tried.add(goal)
        attempt.unfinished.add(goal)
        self._depth += 1
        find = partial(self._answers_so_far, attempt)
        for rule in self._rules.concluding(goal):
            if (start := match(rule.conclusion, goal, {})) is not None:
                for firing in firings(rule, start, self._memory, find, self.prove):
                    self._memory.add(firing.conclusion, firing)
        self._depth -= 1
        attempt.unfinished.remove(goal)
