"""A plug-in that is broken, or an extra that is missing, costs one clear line."""

import json
import os
import shlex
import sys

import pytest

import games
from games.plumbing import extras
from tests.support import ROOT, arena

PACKAGE = """
from dataclasses import dataclass

from bots.random import RandomBot
from engines.learning.td import TemporalDifference
from games.compiler import inline
from games.game import Game
from games.rules import Rules
from games.tictactoe import rules
from games.tictactoe.game import TicTacToe

class Unfinished(Game):
    pass

class Nameless(TicTacToe):
    title = property(lambda self: self.forgotten)

class Mute(TicTacToe):
    def move_text(self, move):
        return {}[move]

@inline
def play(state, move):
    state.misspelt = move

class Untyped(TicTacToe):
    rules = Rules(
        max_moves=9, legal_moves=rules.legal_moves, play=play, result=rules.result, key=rules.key
    )

@dataclass(kw_only=True, eq=False)
class Clumsy(RandomBot):
    def think(self, position, search):
        return 1 / 0

@dataclass(kw_only=True, eq=False)
class Fussy(TemporalDifference):
    def __post_init__(self):
        raise RuntimeError("not\\ntoday")

def nothing():
    return None
"""
ENTRY_POINTS = """
[plyground.games]
absent = no_such_package:Game
garbled = garbled:Game
quitter = quitter:Game
misnamed = faulty:Misnamed
unfinished = faulty:Unfinished
nameless = faulty:Nameless
nothing = faulty:nothing
mute = faulty:Mute
untyped = faulty:Untyped

[plyground.bots]
absent = no_such_package:Bot
stranger = fractions:Fraction
clumsy = faulty:Clumsy

[plyground.methods]
absent = no_such_package:Method
fussy = faulty:Fussy
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "faulty.py").write_text(PACKAGE)
    (site / "garbled.py").write_text("def (")
    (site / "quitter.py").write_text("raise SystemExit(0)")
    (metadata := site / "faulty-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: faulty\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS)
    return {"env": os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{ROOT}"}, "cwd": site}


@pytest.mark.parametrize(
    ("command", "culprit", "cause"),
    [
        ("perft absent 1", "game plug-in 'absent'", "No module named 'no_such_package'"),
        ("perft garbled 1", "game plug-in 'garbled'", "SyntaxError"),
        ("perft mute 1", "game plug-in 'mute'", "KeyError"),
        ("perft untyped 1", "game plug-in 'untyped'", "misspelt"),
        ("analyse tictactoe --bot stranger", "bot plug-in 'stranger'", "does not extend"),
        ("analyse tictactoe --bot clumsy", "bot plug-in 'clumsy'", "ZeroDivisionError"),
        ("train tictactoe absent --out run", "method plug-in 'absent'", "No module named"),
        ("train tictactoe fussy --out run", "method plug-in 'fussy'", "RuntimeError: not"),
    ],
)
def test_a_broken_plug_in_is_named_with_its_fault(installed, command, culprit, cause):
    finished = arena(*command.split(), **installed)
    lines = [line for line in finished.stderr.splitlines() if not line.startswith("Compiling")]
    assert (finished.returncode, len(lines)) == (2, 1), finished.stderr
    assert culprit in lines[0] and cause in lines[0]


@pytest.mark.parametrize(
    ("listing", "working", "broken"),
    [
        ("games", "chess", "absent garbled quitter misnamed unfinished nameless nothing"),
        ("bots", "mcts", "absent stranger"),
    ],
)
def test_a_list_names_the_broken_plug_ins_and_goes_on(installed, listing, working, broken):
    finished = arena(listing, "--json", **installed)
    names = {each["name"] for each in json.loads(finished.stdout)}
    assert working in names and not names & set(broken.split())
    assert [line.split("'")[1] for line in finished.stderr.splitlines()] == broken.split()


@pytest.mark.parametrize("python", [sys.executable, "/a folder/python"])
def test_a_missing_extra_comes_with_a_command_for_this_python(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr(extras, "find_spec", {"pip": object()}.get)
    with pytest.raises(games.InputError, match="training zero needs torch: ") as refusal:
        extras.require("torch", "torch", "training zero")
    *installer, wanted = shlex.split(str(refusal.value).partition(": ")[2])
    assert installer == [python, "-m", "pip", "install"] and wanted.startswith("torch")
