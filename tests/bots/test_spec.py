import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bots
import games
from bots import Limits
from games.plumbing.spec import Spec, parse


def test_specs_nest_and_have_a_standard_form():
    text = 'Opener( then = AlphaBeta(eval="a b.npz", table=false), book=None, weight=-1.5)'
    assert (
        str(parse(text))
        == "opener(then=alphabeta(eval='a b.npz', table=False), book=None, weight=-1.5)"
    )


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Users\me\sf.exe",
        r"D:\tools\new",
        r"bin\x64\toga.exe",
        r"runs\1\best.npz",
        r"..\Nets\u.npz",
        r"\\server\share\sf.exe",
        r"C:\Program Files (x86)\a, b\sf.exe --weights=.\nets\b6",
        "C:\\engines\\",
        "C:\\",
    ],
)
def test_a_windows_path_is_read_as_typed(path):
    for written in (f'"{path}"', f"'{path}'", repr(path)):
        spec = parse(f"opener(then=uci({written}, dir={written}, name='x'))").options["then"]
        assert (spec.arguments, spec.options) == ((path,), {"dir": path, "name": "x"})


def test_python_forms_of_text_keep_their_meaning():
    assert parse(r"""uci(r"C:\\a", "say \"hi\"", 'it\'s' " so", "\u00e9", "")""").arguments == (
        *(r"C:\\a", 'say "hi"', "it's so", "é", ""),
    )


@given(st.text() | st.text("\\'\"tnxu0 ,)\t\n\xa0"))
def test_any_text_survives_the_standard_form(text):
    spec = Spec("uci", (text, [text]), {"name": text})
    assert parse(str(spec)) == spec


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("alfabeta", "did you mean 'alphabeta'"),
        ("alphabeta(tabel=False)", "did you mean 'table'"),
        ("alphabeta(eval='materail')", "did you mean 'material'"),
        ("alphabeta(depth='deep')", "whole number"),
        ("alphabeta(depth=True)", "whole number"),
        ("alphabeta(depth=0)", "above 0"),
        ("alphabeta(threads=0)", "from 1 to"),
        ("alphabeta(4)", "too many positional"),
        ("alphabeta(depth=1, depth=2)", "cannot read"),
        ("alphabeta(depth=4", "cannot read"),
        ("level(9)", "from 1 to 8"),
        ("random(name=str(1 + 1))", "cannot read"),
        ("random" + "(a=b" * 900 + ")" * 900, "at most"),
        ("", "cannot read"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_spec_names_its_cause(spec, cause):
    with pytest.raises(games.InputError, match=cause):
        bots.load(spec)


@settings(derandomize=True, deadline=None)
@given(
    st.text()
    | st.from_regex(r"(random|go|level)\((\w{1,5}=)?[\w'.\-\[\], ]{0,8}\)", fullmatch=True)
)
def test_any_text_is_a_spec_or_a_clear_error(text):
    for load in (bots.load, games.load):
        try:
            assert load(text).name
        except games.InputError as error:
            assert "\n" not in str(error)


def test_a_bots_own_limits_replace_the_commands_but_never_outrun_a_clock():
    assert bots.load("random").limits_under(Limits()) == Limits(seconds=1)
    assert bots.load("random").limits_under(Limits(nodes=5)) == Limits(nodes=5)
    assert bots.load("random(depth=2)").limits_under(Limits(seconds=9)) == Limits(depth=2)
    assert bots.load("random(seconds=60)").limits_under(Limits.on_clock(10)).seconds < 5


@pytest.mark.parametrize(
    "limit",
    [
        *({name: 2.5} for name in ("nodes", "depth")),
        *({name: math.nan} for name in ("seconds", "nodes", "depth", "clock", "increment")),
        *({"nodes": 1e18}, {"nodes": "9"}, {"depth": True}, {"seconds": "1"}, {"seconds": [1]}),
    ],
    ids=str,
)
def test_a_limit_that_is_no_count_or_time_is_refused(limit):
    with pytest.raises(games.InputError, match=f"the limit on {next(iter(limit))} must be"):
        Limits(**limit)


@pytest.mark.parametrize("spec", ["minimax", "alphabeta", "mcts", "zero", "level(5)", "idastar"])
def test_whole_floats_and_huge_limits_work(spec):
    position = games.load("puzzle8" if spec == "idastar" else "tictactoe").start()

    def answer(**limits):
        return replace(bots.load(spec, 1).choose(position, Limits(**limits)), seconds=0)

    usual = answer(nodes=300)
    assert answer(nodes=3e2) == answer(nodes=np.int32(300)) == usual
    assert answer(nodes=300, depth=10**30, seconds=10**400) == usual
    assert answer(nodes=300, depth=math.inf, seconds=1e300) == usual


def test_bots_are_named_by_their_spec_unless_told():
    assert bots.load("Level( 3 )").name == "level(3)"
    assert bots.load("best(name='Ada')").name == "Ada"
