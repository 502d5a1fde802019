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
from games import activity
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
