"""Forward chaining: from the facts to everything that follows from them."""

from collections.abc import Sequence

from engines.expert.matching import WorkingMemory, firings
from engines.expert.sentences import Rule


def chain_forward(strata: Sequence[Sequence[Rule]], memory: WorkingMemory) -> None:
    """Fire each stratum's rules until they add nothing.

    Cyclic rules end, because rules make no new words, and so only finitely many facts.
    """
    for stratum in strata:
        known = None
        while known != len(memory):
            known = len(memory)
            for rule in stratum:
                for firing in firings(rule, {}, memory, memory.find, memory.find):
                    memory.add(firing.conclusion, firing)
