"""The ways in which numba gives silently wrong results, each shown not to happen here."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from games.compiler import kernel, struct
from games.compiler.intrinsics import atomic_load
from tests.support import ROOT

FILES = {
    "__init__.py": "",
    "numbers.py": "FACTOR = 3\n",
    "helpers.py": """
from games.compiler import routine
from toy.numbers import (
    FACTOR,
)

@routine
def double(state):
    return 2 * state.value

@routine
def multiply(state):
    return FACTOR * state.value
""",
    "engine.py": """
from games.compiler import kernel, routine

@routine
def descend(rules, state, depth):
    return rules.apply(state) if depth == 0 else 1 + descend(rules, state, depth - 1)

@kernel
def run(rules, state):
    return descend(rules, state, 10)
""",
    "__main__.py": """
import sys
import numpy as np
from games.plumbing import activity
from games.compiler import Token, struct
from toy import engine, helpers

compiled = []
activity.listeners.append(lambda: compiled.append(True))
state = np.array([(7,)], struct(value=np.int64))[0]
for name in sys.argv[1:]:
    print(engine.run(Token(apply=getattr(helpers, name)), state), end=" ")
print("compiled" if compiled else "cached")
""",
}


@pytest.fixture
def toy(tmp_path):
    """Two games with one record type and one engine, in a package of their own."""
    (tmp_path / "toy").mkdir()
    for name, source in FILES.items():
        (tmp_path / "toy" / name).write_text(source)
    environment = os.environ | {
        "PLYGROUND_CACHE": str(tmp_path / "cache"),
        "PYTHONPATH": os.pathsep.join([str(ROOT), str(tmp_path)]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }

    def start(*names):
        command = [sys.executable, "-m", "toy", *names]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    return start


def output(process):
    return process.communicate()[0].strip()


def test_games_compiled_at_once_are_cached_apart_and_edits_anywhere_recompile(toy, tmp_path):
    together = [toy("double"), toy("multiply")]
    assert [output(each) for each in together] == ["24 compiled", "31 compiled"]
    assert output(toy("multiply", "double")) == "31 24 cached"
    (tmp_path / "toy" / "numbers.py").write_text("FACTOR = 5\n")
    assert output(toy("multiply")) == "45 compiled"


def test_a_damaged_cache_is_rebuilt_a_stale_one_pruned_and_the_package_untouched(toy, tmp_path):
    assert output(toy("double")) == "24 compiled"
    [stored] = (tmp_path / "cache").rglob("*.kernel")
    stored.write_bytes(stored.read_bytes()[:500])
    stale = stored.with_name("old.kernel")
    stale.touch()
    os.utime(stale, (0, 0))
    assert output(toy("double")) == "24 compiled"
    assert not stale.exists()
    assert {path.name for path in (tmp_path / "toy").iterdir()} == set(FILES)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_kernel_with_a_hole_in_it_is_compiled_again(toy, tmp_path, share):
    assert output(toy("double")) == "24 compiled"
    [stored] = (tmp_path / "cache").rglob("*.kernel")
    with stored.open("r+b") as file:
        file.seek(int(share * stored.stat().st_size))
        file.write(bytes(512))
    assert output(toy("double")) == "24 compiled"


def test_an_edit_that_no_kernel_can_see_compiles_nothing(toy, tmp_path):
    assert output(toy("multiply")) == "31 compiled"
    (tmp_path / "toy" / "numbers.py").write_text("# A remark.\nFACTOR = 3\nOTHER = 4\n")
    assert output(toy("multiply")) == "31 cached"


FACTORY = """
import numpy as np
from games.compiler import Token, inline, kernel, struct
from toy import engine

def token(factor, table):
    @inline
    def apply(state):
        return factor * state.value + table[0]
    return Token(apply=apply)

def adder(term):
    return kernel(lambda number: number + term)

state = np.array([(7,)], struct(value=np.int64))[0]
for factor, entry in ((1, 0), (2, 0), (2, 100)):
    print(engine.run(token(factor, np.array([entry])), state), end=" ")
print(adder(1)(0), adder(2)(0))
"""
RELOADING = """
import importlib, pathlib, numpy as np
from games.compiler import Token, struct
from toy import engine, helpers, numbers

state = np.array([(7,)], struct(value=np.int64))[0]
old = Token(apply=helpers.multiply)
old._numba_type_
source = pathlib.Path(numbers.__file__)
source.write_text("FACTOR = 50")
importlib.reload(numbers), importlib.reload(helpers)
engine.run(old, state)
print(engine.run(Token(apply=helpers.multiply), state))
source.write_text("FACTOR = 3")
"""


def test_functions_from_one_factory_never_run_each_others_code(toy, tmp_path):
    (tmp_path / "toy" / "__main__.py").write_text(FACTORY)
    assert [output(toy()) for _ in range(2)] == ["17 24 124 1 2"] * 2


def test_a_reloaded_module_runs_its_new_code_and_leaves_the_cache_right(toy, tmp_path):
    (tmp_path / "toy" / "__main__.py").write_text(RELOADING)
    assert output(toy()) == "360"
    (tmp_path / "toy" / "__main__.py").write_text(FILES["__main__.py"])
    assert output(toy("multiply")).startswith("31 ")


@kernel
def spin(flags):
    flags[1] = 1
    while not atomic_load(flags, 0):
        pass


def test_a_tight_loop_sees_the_stop_flag():
    flags = np.zeros(2, np.int64)
    thread = threading.Thread(target=spin, args=(flags,), daemon=True)
    thread.start()
    while not flags[1]:
        thread.join(0.01)
    flags[0] = 1
    thread.join(30)
    assert not thread.is_alive()


def test_nested_records_are_aligned():
    outer = struct(flag=np.bool_, inner=(struct(word=np.uint64, byte=np.uint8), 2), last=np.int32)
    assert (outer.fields["inner"][1], outer.itemsize) == (8, 48)


@pytest.mark.slow
def test_no_kernel_reads_or_writes_out_of_bounds():
    command = [sys.executable, "-m", "pytest", "-q", "tests/games", "tests/engines"]
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    assert subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode == 0
