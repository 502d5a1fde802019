"""Says why: the rule that fired, the facts that it matched, and the rules behind those."""

from collections.abc import Callable, Iterator

from engines.expert.matching import WorkingMemory
from engines.expert.sentences import Condition, Firing, Sentence, Word, filled

PANEL_CHARACTERS = 135
"""About what three lines of the window's panel hold."""


class Explainer:
    """Puts into words the reasons that a memory holds."""

    def __init__(self, memory: WorkingMemory, spell: Callable[[Word], str]) -> None:
        self._memory, self._spell = memory, spell

    def briefly(self, firing: Firing, lead: str = "") -> str:
        """Name the rule and its facts, and the rule behind each fact, as far as there is room."""
        text = f"{lead}{firing.rule.name}:"
        conditions = [each for each in firing.rule.conditions if not each.is_comparison]
        bare = [self._premise(each, firing) for each in conditions]
        cited = list(bare)
        for place, condition in enumerate(conditions):
            if reason := self._reason(condition, firing):
                cited[place] += f" ({self._source(reason)})"
        for premises in (cited, bare):
            if len(whole := f"{text} {'; '.join(premises)}") < PANEL_CHARACTERS:
                return f"{whole.rstrip(': ')}."
        return f"{whole[: PANEL_CHARACTERS - 3].rsplit(' ', 1)[0]}..."

    def fully(self, firing: Firing, lead: str = "") -> str:
        """Write the whole proof as an indented tree. Each fact is proved only once."""
        return lead + "\n".join(self._proof(firing))

    def _proof(self, firing: Firing) -> Iterator[str]:
        proved: set[Sentence] = set()
        waiting: list[tuple[int, str, Firing | None]] = [(0, self._say(firing.conclusion), firing)]
        while waiting:
            depth, text, reason = waiting.pop()
            if reason is None:
                yield "  " * depth + text
                continue
            place = f"line {reason.rule.line}" if reason.rule.line else "built in"
            yield f"{'  ' * depth}{text}  [{reason.rule.name}, {place}]"
            if reason.conclusion not in proved:
                proved.add(reason.conclusion)
                waiting += [
                    (depth + 1, self._premise(each, reason), self._reason(each, reason))
                    for each in reversed(reason.rule.conditions)
                ]

    def _source(self, reason: Firing) -> str:
        """Name a rule or, for a step through the semantic net, the kind that it went through."""
        return (
            reason.rule.name if reason.rule.line else f"via {self._spell(reason.bindings['?kind'])}"
        )

    def _reason(self, condition: Condition, firing: Firing) -> Firing | None:
        fact = filled(condition.sentence, firing.bindings)
        return None if condition.is_test else self._memory.reason(fact)

    def _premise(self, condition: Condition, firing: Firing) -> str:
        text = self._say(filled(condition.sentence, firing.bindings))
        return f"not {text}" if condition.is_negated else text

    def _say(self, sentence: Sentence) -> str:
        words = ["anything" if each is None else self._spell(each) for each in sentence]
        words[1] = words[1].replace("-", " ")
        return " ".join(words)
