"""The puzzle searches on a puzzle that is not ours: walk to 0 in steps of 3 and 7."""

import numpy as np
import pytest

import bots
import games
from arena.conformance import puzzles
from arena.conformance.probe import Probe, Violation
from games.chance import scramble
from games.compiler import inline, struct
from games.puzzle import Heuristic, Onward, Puzzle
from games.rules import Rules

HOME = 100
"""Places and steps are stored with this added, since moves may not be negative."""
STEPS = (HOME - 7, HOME - 3, HOME + 3, HOME + 7)


@inline
def is_solved(state):
    return state.place == HOME


@inline
def legal_moves(state, past, moves):
    for index in range(len(STEPS)):
        moves[index] = STEPS[index]
    return 0 if is_solved(state) else len(STEPS)


@inline
def step(state, move, child):
    child.place = state.place + np.int64(move) - HOME


@inline
def play(state, move):
    step(state, move, state)


@inline
def onward_moves(state, last):
    return STEPS, len(STEPS)


@inline
def result(state):
    return 1


@inline
def key(state):
    return scramble(np.uint64(state.place))


class Walk(Puzzle):
    name = title = "walk"
    start_text = "22"
    state_type = struct(place=np.int64, player=np.int64)
    rules = Rules(max_moves=4, legal_moves=legal_moves, play=play, result=result, key=key)
    onward = Onward(step=step, moves=onward_moves, is_solved=is_solved)
    heuristics = ()
    heuristic = shuffle = cells = clicks = None

    def read_state(self, text, state):
        state.place = int(text) + HOME

    def write_state(self, state):
        return str(state.place - HOME)

    def move_text(self, move):
        return f"{move - HOME:+}"


@pytest.mark.parametrize("spec", ["bfs", "astar", "idastar", "best"])
def test_the_searches_know_nothing_of_tiles(spec):
    choice = bots.load(spec).choose(Walk().start(), bots.Limits(nodes=10**6))
    assert choice.exact == 6
    assert sum(map(int, choice.line)) == -22


@inline
def stands_still(state, move, child):
    child.place = state.place


@inline
def too_few_moves(state, last):
    return STEPS, 2


@pytest.mark.parametrize(
    ("fault", "finding"),
    [({"step": stands_still}, "step leads"), ({"moves": too_few_moves}, "2 of")],
)
def test_the_check_catches_a_faulty_onward(fault, finding):
    probe = Probe(walk := Walk(), 0)
    probe.position = walk.start()
    puzzles.onward(probe)
    walk.onward = Onward(**{"step": step, "moves": onward_moves, "is_solved": is_solved} | fault)
    probe = Probe(walk, 0)
    probe.position = walk.start()
    with pytest.raises(Violation, match=finding):
        puzzles.onward(probe)


@pytest.mark.parametrize(("doubled", "finding"), [(slice(None), "to go"), (slice(256), "afresh")])
def test_the_check_catches_a_faulty_heuristic(doubled, finding, monkeypatch):
    puzzle = games.load("puzzle8")
    manhattan = puzzle.heuristic("manhattan")
    faulty = Heuristic(manhattan.estimator, manhattan.tables.copy())
    faulty.tables[doubled] *= 2
    monkeypatch.setattr(type(puzzle), "heuristic", lambda *_: faulty)
    probe = Probe(puzzle, 0)
    probe.position = puzzle.start()
    with pytest.raises(Violation, match=finding):
        puzzles.heuristics(probe)
