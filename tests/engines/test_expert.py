"""The rule language and the two directions of inference, with no game in sight."""

import random
import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from engines.expert.adviser import Advice, Adviser
from engines.expert.backward import Prover
from engines.expert.explanation import Explainer
from engines.expert.forward import chain_forward
from engines.expert.knowledge import BUILT_IN
from engines.expert.matching import WorkingMemory
from engines.expert.reading import read
from engines.expert.strata import RuleIndex, stratify
from games import InputError

FAMILY = """
Ada, Bob child-of Cy
Cy child-of Di
Ada aged 9
Bob aged 31
rule Parents: if ?a child-of ?b then ?a descends-from ?b
rule Parents and theirs
  if ?a descends-from ?b and ?b descends-from ?c
  then ?a descends-from ?c
if not ?anyone child-of ?a and ?age >= 18 and ?a aged ?age then ?a is childless and ?a is adult
"""
PLAY = "if ?m is legal then we play ?m\n"


def reasoner(text, direction):
    file = read(f"format 1\n{text}")
    rules, memory = [*BUILT_IN, *file.rules], WorkingMemory()
    strata = stratify(rules)
    for fact in file.facts:
        memory.add(fact)
    if direction == "backward":
        return memory, Prover(RuleIndex(rules), memory).prove
    chain_forward(strata, memory)
    return memory, memory.find


@pytest.fixture(params=["forward", "backward"])
def ask(request):
    def ask(text, *goal):
        return set(reasoner(text, request.param)[1](goal))

    return ask


def test_both_directions_draw_the_same_conclusions(ask):
    assert {each[2] for each in ask(FAMILY, "ada", "descends-from", None)} == {"cy", "di"}
    assert ask(FAMILY, None, "is", None) == {("bob", "is", "childless"), ("bob", "is", "adult")}
    assert not ask(FAMILY, "di", "descends-from", "ada")


def test_backward_chaining_derives_only_what_the_goal_needs():
    memory, prove = reasoner(FAMILY, "backward")
    assert prove(("cy", "descends-from", "di"))
    assert ("bob", "is", "adult") not in memory
    assert ("ada", "descends-from", "cy") not in memory


def test_kinds_inherit_traits_but_for_exceptions(ask):
    net = """
    Najdorf is-a Sicilian
    Sicilian, French is-a "semi-open game"
    Winawer is-a French
    "semi-open game" has counterplay
    French lacks counterplay
    """
    assert ask(net, "najdorf", "is-a", "semi-open game")
    having = {each[0] for each in ask(net, None, "has", "counterplay")}
    assert having == {"semi-open game", "sicilian", "najdorf"}


def test_cyclic_rules_and_kinds_end(ask):
    cycle = """
    a is-a b
    b is-a a
    a likes b
    if ?x likes ?y then ?y admires ?x
    if ?x admires ?y then ?x likes ?y
    if ?x is wise then ?x is wise
    """
    assert ask(cycle, None, "likes", None) == {("a", "likes", "b"), ("b", "likes", "a")}
    assert len(ask(cycle, None, "is-a", None)) == 4
    assert not ask(cycle, "a", "is", "wise")


def test_a_long_chain_does_not_overflow_the_stack(ask):
    steps = "".join(f"{n} precedes {n + 1}\n" for n in range(120))
    chain = f"{steps}0 is reached\nif ?a is reached and ?a precedes ?b then ?b is reached"
    assert ask(chain, 120, "is", "reached")
    rules = "".join(f"if it has-come {n} then it has-come {n + 1}\n" for n in range(499))
    assert ask(f"it has-come 0\n{rules}", "it", "has-come", 499)


def test_a_variable_used_twice_means_the_same_word(ask):
    text = """
    a likes a
    b likes a
    if ?x likes ?x then ?x is vain
    if b likes a and not ?x likes ?x then all are modest
    """
    assert ask(text, None, "is", "vain") == {("a", "is", "vain")}
    assert not ask(text, "all", "are", "modest")


@pytest.mark.parametrize("seed", range(6))
def test_the_directions_agree_on_random_rules(seed):
    chance, things, compared = random.Random(seed), ["a", "b", "c"], 0

    def sentence(words):
        return f"{chance.choice(words)} {chance.choice('pqrs')} {chance.choice(words)}"

    def rule():
        words = ["?x", "?y", "?x", "?y", "?z", "a"]
        extra = [f"{'not ' * (chance.random() < 0.3)}{sentence(words)}" for _ in range(2)]
        conditions = [sentence(words), *extra[: chance.randrange(3)]]
        return f"if {' and '.join(conditions)} then {sentence(words[:4])}"

    while compared < 20:
        text = "\n".join([*(sentence(things) for _ in range(7)), *(rule() for _ in range(4))])
        try:
            find, prove = (reasoner(text, each)[1] for each in ("forward", "backward"))
        except InputError:
            continue
        goals = list(product([*things, None], "pqrs", [*things, None]))
        for goal in chance.sample(goals, len(goals)):
            assert set(prove(goal)) == set(find(goal)), text
        compared += 1


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_conclusion_is_explained_down_to_the_given_facts(direction):
    memory, find = reasoner(FAMILY, direction)
    [fact] = find(("ada", "descends-from", "di"))
    explainer = Explainer(memory, str)
    assert explainer.briefly(memory.reason(fact)) == (
        "Parents and theirs: ada descends from cy (Parents); cy descends from di (Parents)."
    )
    assert explainer.fully(memory.reason(fact)).split("\n") == [
        "ada descends from di  [Parents and theirs, line 8]",
        "  ada descends from cy  [Parents, line 7]",
        "    ada child of cy",
        "  cy descends from di  [Parents, line 7]",
        "    cy child of di",
    ]


def test_a_line_may_be_numbered_annotated_and_wrapped():
    [line] = read("format 1\nline Long: 1.e4 e5!? 2. Nf3,\n   2... Nc6 e8=Q#  # why\na is b").lines
    assert line.moves == ("e4", "e5", "Nf3", "Nc6", "e8=Q#")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("lonely", 3, "2 to 12 words"),
        ("a " * 13, 3, "2 to 12 words"),
        ('a is "open', 3, "not closed"),
        ("?x is big", 3, "belong in a rule"),
        ("a is-a b, c", 3, "out of place"),
        ("rule Half\n if ?m is legal\n\na is b", 3, "one `then`"),
        ("a is b\nthen we play a1", 4, "one `then`"),
        ("if ?m is legal\nand ?m is legl\nthen we play ?m", 4, "did you mean '? is legal'"),
        ("if ?m is legal or ?m is empty then we play ?m", 3, "a rule for each case"),
        ("if ?m is not legal then we play ?m", 3, "start of a condition"),
        ("if ?m ?r legal then we play ?m", 3, "cannot be a variable"),
        ("if ?m is legal\nthen we play ?n", 4, "'?n' has no value"),
        ("if not ?m is legal then we play ?m", 3, "'?m' has no value"),
        ("if ?m is legal and ?n < 3 then we play ?m", 3, "'?n' has no value"),
        ("if ?m is legal and ?m < 3 < 4 then we play ?m", 3, "one word on each side"),
        ("if ?m is legal then ?m = a1", 3, "cannot be a conclusion"),
        ("if ?m is legal then we play ?m now", 3, "takes one move"),
        ("if ?m is legal\nand not ?m is odd\nthen ?m is odd", 4, "through a `not`"),
        ("if ?m has luck then ?m lacks luck", 3, "through a `not`"),
        ("line Mine: b2 b2", 3, "that cell is taken"),
        ("line Mine after Yours: b2", 3, "unknown earlier line"),
        ("line Mine: b2\nline MINE: a1", 4, "already a line"),
        ("line My own: b2", 3, "quotes around a name"),
        ("line Mine:" + " b2" * 20_001, 3, "at most 20,000 moves"),
        ("if a1 is legal" + " and a1 is legal" * 20 + " then a is b", 3, "at most 20 conditions"),
        (PLAY * 500, 502, "at most 500 rules"),
        (
            "it is 0\n" + "".join(f"if not it is {n} then it is {n + 1}\n" for n in range(40)),
            34,
            "nested at most 30",
        ),
        (
            "if " + " and ".join(f"?a{n} touches ?b{n}" for n in range(9)) + " then a is b",
            3,
            "over 300,000 matches",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_error_names_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError, match=f"^my.rules: line {line}: .*{re.escape(cause)}"):
        Adviser(f"format 1\n{PLAY}{text}", games.load("tictactoe"), "my.rules")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "starts with `format 1`"),
        ("format 2", "reads format 1, not 2"),
        ("format 1\na is b", "no rule ends `then we play`"),
        ("format 1\n" + "#" * 500_000, "at most 500,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_cannot_be_used_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        Adviser(text, games.load("tictactoe"))


WORDS = st.sampled_from(
    [*'if and then not rule line after : , " # . ? < = ! 7 ?m ?n is is-a has b2 we'.split(), "\n"]  # noqa: SIM905
)
CLAUSES = st.sampled_from(
    ["?m is legal", "not ?m is empty", "?m touches ?n", "?m < ?n", "?n is-a ?m", "we avoid ?m"]
)
SOUP = st.lists(WORDS | CLAUSES | st.text(max_size=3), max_size=9).map(" ".join)
RULES = st.builds("if {} and {} then {}".format, CLAUSES, CLAUSES | SOUP, CLAUSES)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text() | st.lists(RULES | SOUP, max_size=3).map(lambda s: "\n".join(["format 1", *s])))
def test_any_text_is_a_rule_base_or_a_clear_error(text):
    game = games.load("tictactoe")
    try:
        adviser = Adviser(f"{text}\nif ?m is legal then we consider ?m", game)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        start = game.start()
        forward, backward = (Advice(adviser, start, each) for each in ("forward", "backward"))
        assert forward.shortlist == backward.shortlist != []
