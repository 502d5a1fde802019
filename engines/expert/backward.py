"""Backward chaining: from a goal to the rules that could conclude it, and on to their conditions.

Prolog would follow a cyclic rule for ever. Here a goal that comes up again while it is being
proved gets the answers found so far, and the proof is repeated until it finds no more (tabling).
"""

from dataclasses import dataclass, field
from functools import partial

from engines.expert.matching import WorkingMemory, firings, match
from engines.expert.sentences import Sentence
from engines.expert.strata import RuleIndex

DEEPEST_RECURSION = 40
"""A goal below this depth waits its turn, so that no chain of rules overflows Python's stack."""


@dataclass
class ProofPass:
    """One pass over a goal and its subgoals."""

    waiting: list[Sentence]
    tried: set[Sentence] = field(default_factory=set)
    unfinished: set[Sentence] = field(default_factory=set)
    is_complete: bool = True


class Prover:
    """Answers goals, and adds to the memory only what they need."""

    def __init__(self, rules: RuleIndex, memory: WorkingMemory) -> None:
        self._rules, self._memory = rules, memory
        self._settled: set[Sentence] = set()
        self._depth = 0

    def prove(self, goal: Sentence) -> list[Sentence]:
        """List every fact that answers the goal and follows from the rules."""
        while goal not in self._settled and self._rules.concluding(goal):
            known, proof = len(self._memory), ProofPass([goal])
            while proof.waiting:
                if (next_goal := proof.waiting.pop()) not in proof.tried:
                    self._try_rules(next_goal, proof)
            if proof.is_complete or known == len(self._memory):
                self._settled |= proof.tried
        return self._memory.find(goal)

    def _answers_so_far(self, proof: ProofPass, goal: Sentence) -> list[Sentence]:
        if goal in proof.unfinished:
            proof.is_complete = False
        elif goal not in self._settled and goal not in proof.tried:
            if self._depth < DEEPEST_RECURSION:
                self._try_rules(goal, proof)
            else:
                proof.waiting.append(goal)
                proof.is_complete = False
        return self._memory.find(goal)

    def _try_rules(self, goal: Sentence, proof: ProofPass) -> None:
        proof.tried.add(goal)
        proof.unfinished.add(goal)
        self._depth += 1
        find = partial(self._answers_so_far, proof)
        for rule in self._rules.concluding(goal):
            if (start := match(rule.conclusion, goal, {})) is not None:
                for firing in firings(rule, start, self._memory, find, self.prove):
                    self._memory.add(firing.conclusion, firing)
        self._depth -= 1
        proof.unfinished.remove(goal)
