"""Reads the text of a rule file. docs/rules.md describes the language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from engines.expert.sentences import (
    COMPARISONS,
    RELATION,
    Condition,
    Rule,
    Sentence,
    Variable,
    Word,
    at_line,
    variables,
    word,
)
from games.errors import InputError, quoted

FORMAT = 1
MOST_CHARACTERS = 500_000
MOST_RULES = 500
MOST_CONDITIONS = 20
MOST_WORDS = 12

JOINERS = ("if", "and", "then")
RESERVED = (*JOINERS, "not", "or", ",", ":")
LEXEME = re.compile(r'#.*|"(?P<quoted>[^"]*)"|(?P<plain>[,:"]|[<>=!]?=|[<>]|[^\s,:"<>=!]+|!)')
TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2019", '"""\'')
NOT_A_MOVE = re.compile(r"^([0-9]+\.+|[.!?]+$)")


class Lexeme(NamedTuple):
    """A word as it was written. In quotes it is never a keyword."""

    text: str
    line: int
    keyword: str | None


@dataclass(frozen=True)
class Line:
    """A named series of moves, from the start or from the end of the line `after`."""

    name: Word
    after: Word
    moves: tuple[str, ...]
    line: int


@dataclass
class RuleFile:
    """All that a file says, in its order."""

    facts: list[Sentence] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    spellings: dict[Word, str] = field(default_factory=dict)
    """How each word was first written."""


def read(text: str) -> RuleFile:
    """Read a rule file, or raise an `InputError` that names the line at fault."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a rule file may have at most {MOST_CHARACTERS:,} characters")
    reader, statements = _Reader(), _statements(text)
    _check_format(next(statements, []))
    for statement in statements:
        if statement[0].keyword in ("rule", *JOINERS):
            reader.rule(statement)
        elif statement[0].keyword == "line":
            reader.line(statement)
        else:
            reader.facts(statement)
    return reader.file


def _statements(text: str) -> Iterator[list[Lexeme]]:
    """Group the words of the file into facts, rules and lines of moves."""
    statement: list[Lexeme] = []
    margin = 0
    for number, line in enumerate(text.translate(TYPOGRAPHY).split("\n"), 1):
        if not (lexemes := _lexemes(line, number)):
            continue
        indent = len(line) - len(line.lstrip())
        if statement and not _goes_on(statement, lexemes[0], is_indented=indent > margin):
            yield statement
            statement = []
        if not statement:
            margin = indent
        if lexemes[0].keyword == "rule":  # A name may have any words, up to `: if`.
            pairs = [(each.keyword, following.keyword) for each, following in pairwise(lexemes)]
            end = pairs.index((":", "if")) + 1 if (":", "if") in pairs else len(lexemes)
            lexemes[1:end] = [each._replace(keyword=None) for each in lexemes[1:end]]
        statement += lexemes
    if statement:
        yield statement


def _goes_on(statement: list[Lexeme], first: Lexeme, *, is_indented: bool) -> bool:
    """Say whether a line of the file that starts with `first` belongs to the statement above."""
    kind = statement[0].keyword
    if kind == "line":
        return is_indented and first.keyword not in ("line", "rule", "if")
    if first.keyword == "if":
        return kind == "rule" and all(each.keyword != "if" for each in statement)
    return kind in ("rule", "if") and first.keyword in ("and", "then")


def _lexemes(line: str, number: int) -> list[Lexeme]:
    lexemes = []
    for found in LEXEME.finditer(line):
        if found["plain"] == '"':
            raise at_line(number, "a quotation mark is not closed")
        if found["plain"]:
            lexemes.append(Lexeme(found["plain"], number, found["plain"].casefold()))
        elif found["quoted"] is not None:
            lexemes.append(Lexeme(" ".join(found["quoted"].split()), number, None))
    if lexemes and (last := lexemes[-1]).keyword and last.text.endswith("."):
        lexemes[-1:] = _lexemes(last.text.rstrip("."), number)
    return lexemes


def _check_format(statement: list[Lexeme]) -> None:
    words = [word(each.text) for each in statement]
    line = statement[0].line if statement else 1
    if len(words) != 2 or words[0] != "format":
        raise at_line(line, f"a rule file starts with `format {FORMAT}`")
    if words[1] != FORMAT:
        raise at_line(line, f"this Plyground reads format {FORMAT}, not {quoted(words[1])}")


class _Reader:
    def __init__(self) -> None:
        self.file = RuleFile()

    def facts(self, lexemes: list[Lexeme]) -> None:
        """Read a fact, which may have several subjects with commas between them."""
        last = 0
        while last + 2 < len(lexemes) and lexemes[last + 1].keyword == ",":
            last += 2
        rest = lexemes[last + 1 :]
        for subject in lexemes[: last + 1 : 2]:
            fact = self._sentence([subject, *rest], subject.line)
            if variables(fact) or fact[RELATION] in COMPARISONS:
                raise at_line(
                    subject.line, "variables and comparisons belong in a rule, after `if`"
                )
            self.file.facts.append(fact)

    def line(self, lexemes: list[Lexeme]) -> None:
        number, shape = lexemes[0].line, [each.keyword for each in lexemes[2:5]]
        is_branch = shape[::2] == ["after", ":"]
        if not is_branch and shape[:1] != [":"]:
            raise at_line(
                number,
                "write `line NAME: MOVES` or `line NAME after OTHER: MOVES`,"
                " with quotes around a name of several words",
            )
        name, after = self._word(lexemes[1]), self._word(lexemes[3]) if is_branch else None
        if variables((name, after)):
            raise at_line(number, "a line's name cannot be a variable")
        # Signs were split off as words, but in e8=Q! they are part of the move.
        written = " ".join(each.text for each in lexemes[5 if is_branch else 3 :])
        written = written.replace(" = ", "=").replace(" ,", " ")
        moves = tuple(filter(None, (NOT_A_MOVE.sub("", each) for each in written.split())))
        if not moves:
            raise at_line(number, "the line has no moves")
        self.file.lines.append(Line(name, after, moves, number))
        if is_branch:
            self.file.facts.append((name, "is-a", after))

    def rule(self, lexemes: list[Lexeme]) -> None:
        number = lexemes[0].line
        clauses: list[list[Lexeme]] = []
        for lexeme in lexemes:
            if lexeme.keyword in JOINERS or not clauses:
                clauses.append([])
            clauses[-1].append(lexeme)
        name = ""
        if lexemes[0].keyword == "rule":
            name = " ".join(each.text for each in clauses.pop(0)[1:])
        joiners = [clause[0].keyword for clause in clauses]
        if joiners[:1] != ["if"] or [each for each in joiners[1:] if each != "and"] != ["then"]:
            raise at_line(number, "a rule is `if`, any number of `and`, and then one `then`")
        then = joiners.index("then")
        if then > MOST_CONDITIONS:
            raise at_line(number, f"a rule may have at most {MOST_CONDITIONS} conditions")
        conditions = _in_workable_order([self._condition(clause) for clause in clauses[:then]])
        name = re.sub(" ([,:!])", r"\1", name).rstrip(" :") or f"The rule on line {number}"
        for joiner, *words in clauses[then:]:
            conclusion = self._sentence(words, joiner.line)
            _check_conclusion(conclusion, conditions, joiner.line)
            self.file.rules.append(Rule(name, conditions, conclusion, number))
            if len(self.file.rules) > MOST_RULES:
                raise at_line(number, f"a file may have at most {MOST_RULES} rules")

    def _condition(self, clause: list[Lexeme]) -> Condition:
        joiner, *words = clause
        is_negated = bool(words) and words[0].keyword == "not"
        return Condition(self._sentence(words[is_negated:], joiner.line), joiner.line, is_negated)

    def _sentence(self, lexemes: list[Lexeme], line: int) -> Sentence:
        if not 2 <= len(lexemes) <= MOST_WORDS:
            raise at_line(line, f"a sentence has 2 to {MOST_WORDS} words, like `a1 is-a corner`")
        sentence = tuple(map(self._word, lexemes))
        if type(sentence[RELATION]) is Variable:
            raise at_line(line, "the second word is the relation, and cannot be a variable")
        signs = [place for place, each in enumerate(sentence) if each in COMPARISONS]
        if signs and (signs != [RELATION] or len(sentence) != 3):
            raise at_line(line, "a comparison has one word on each side, like `?count < 10`")
        return sentence

    def _word(self, lexeme: Lexeme) -> Word:
        if lexeme.keyword in (*RESERVED, "==", "!"):
            advice = {
                "not": "it goes at the start of a condition",
                "or": "write a rule for each case",
                "==": "write =",
            }.get(lexeme.keyword, "put it in quotes if it is part of a name")
            raise at_line(lexeme.line, f"{quoted(lexeme.text)} is out of place: {advice}")
        self.file.spellings.setdefault(word(lexeme.text), lexeme.text)
        return word(lexeme.text)


def _given_values(conditions: Iterable[Condition]) -> set[Word]:
    return {name for each in conditions if not each.is_test for name in variables(each.sentence)}


def _in_workable_order(conditions: list[Condition]) -> tuple[Condition, ...]:
    """Put off each test until its variables have values, so that order never changes meaning.

    A variable that stands in a single `not` and nowhere else means "anything".
    """
    given = _given_values(conditions)
    uses = Counter(name for each in conditions for name in variables(each.sentence))
    ordered: list[Condition] = []
    waiting: list[Condition] = []
    for condition in conditions:
        for name in sorted(map(str, variables(condition.sentence) - given)):
            if condition.is_comparison or uses[name] > 1:
                raise _has_no_value(name, condition.line)
        (waiting if condition.is_test else ordered).append(condition)
        pending = given - _given_values(ordered)
        ordered += [each for each in waiting if not variables(each.sentence) & pending]
        waiting = [each for each in waiting if variables(each.sentence) & pending]
    return tuple(ordered)


def _check_conclusion(conclusion: Sentence, conditions: tuple[Condition, ...], line: int) -> None:
    if conclusion[RELATION] in COMPARISONS:
        raise at_line(line, "a comparison cannot be a conclusion")
    if loose := variables(conclusion) - _given_values(conditions):
        raise _has_no_value(min(map(str, loose)), line)


def _has_no_value(name: str, line: int) -> InputError:
    return at_line(line, f"{quoted(name)} has no value: use it in a condition without `not`")
