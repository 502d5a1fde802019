from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from engines.puzzles.idastar import IdaStar
from tests.support import reference_rows

SPIRAL = "1 2 3 8 0 4 7 6 5"
BLANK_FIRST = " ".join(map(str, range(16)))


def test_an_unsolvable_position_is_refused_unless_the_goal_suits_it():
    with pytest.raises(games.InputError, match="unsolvable"):
        games.load("puzzle8").parse("8 1 2 0 4 3 7 6 5")
    assert games.load(f"puzzle8(goal='{SPIRAL}')").parse("8 1 2 0 4 3 7 6 5").legal_moves()


def test_a_refusal_names_the_other_usual_goal():
    with pytest.raises(games.InputError, match=f"did you mean puzzle15.goal='{BLANK_FIRST}'"):
        games.load("puzzle15").parse("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3")


def test_a_move_is_the_tile_that_slides():
    position = games.load("puzzle8").parse("1 2 3 4 0 6 7 5 8")
    assert position.legal_moves() == ["2", "4", "6", "5"]
    assert position.game.clicks(position, "5") == ((2, 1),)
    assert position.play("5").board.tolist() == [[1, 2, 3], [4, 5, 6], [7, 0, 8]]
    outcome = position.play_all(["5", "8"]).outcome()
    assert (outcome.winner, outcome.reason) == (0, "solved")
    with pytest.raises(games.InputError, match="beside the blank"):
        position.play("1")


@pytest.mark.parametrize(
    "text", ["123406758", "1,2,3,4,0,6,7,5,8", "[[1, 2, 3], [4, _, 6], [7, 5, 8]]", "123/4.6/758"]
)
def test_tiles_are_read_as_people_write_them(text):
    assert str(games.load("puzzle8").parse(text)) == "1 2 3 4 0 6 7 5 8"


@pytest.mark.parametrize("goal", ["", "1 2 3", "1 1 2 3 4 5 6 7 0", "1 2 3 4 5 6 7 9 0", "x" * 9])
def test_a_bad_goal_is_refused(goal):
    with pytest.raises(games.InputError, match="bad puzzle8 goal"):
        games.load(f"puzzle8(goal='{goal}')")


def test_the_usual_goal_spelt_out_is_the_same_game():
    assert games.load("puzzle8(goal='1,2,3,4,5,6,7,8,0')") == games.load("puzzle8")
    assert games.load("puzzle8").with_goal(SPIRAL) != games.load("puzzle8")


@pytest.mark.parametrize("spec", ["puzzle8", "puzzle15", f"puzzle8(goal='{SPIRAL}')"])
def test_shuffles_repeat_differ_and_are_never_solved(spec):
    game = games.load(spec)
    for moves in (None, 1, 12, 100):
        shuffled = [game.shuffle(seed, moves) for seed in range(60)]
        assert shuffled[0] == game.shuffle(0, moves)
        assert len(set(shuffled)) > 1
        assert not any(position.outcome() or position.history for position in shuffled)


@settings(max_examples=150, deadline=None, database=None)
@given(st.text() | st.text("0123456789 ,_-") | st.permutations("012345678").map(" ".join))
def test_any_text_is_a_position_or_one_line_of_refusal(text):
    game = games.load("puzzle8")
    try:
        position = game.parse(text)
    except games.InputError as error:
        assert "\n" not in str(error)
    else:
        assert sorted(position.board.ravel()) == list(range(9))
        assert game.parse(str(position)) == position


def distances_from_goal(game, deepest):
    """Map each position to its distance, by a plain breadth-first search."""
    goal = game.parse(" ".join(map(str, game.goal)))
    layer = list({game.shuffle(seed, 1) for seed in range(40)})
    seen, found, distance = {goal.key, *(each.key for each in layer)}, [(goal, 0)], 1
    while layer and distance <= deepest:
        found += [(position, distance) for position in layer]
        children = (each.play(move) for each in layer for move in each.legal_moves())
        layer = [child for child in children if child.key not in seen and not seen.add(child.key)]
        distance += 1
    return found


def test_the_eight_puzzle_has_the_published_number_of_positions_at_each_distance():
    found = distances_from_goal(games.load("puzzle8"), 99)
    histogram = Counter(distance for _, distance in found)
    assert (len(found), max(histogram), histogram[24]) == (181_440, 31, 24_047)
    hardest = {str(position) for position, distance in found if distance == 31}
    assert hardest == {"6 4 7 8 5 0 3 2 1", "8 6 7 2 5 4 3 0 1"}
    rows = reference_rows("puzzle/eight_distance_histogram.tsv")
    assert histogram == {int(row["optimal_moves"]): int(row["states"]) for row in rows}


@pytest.mark.parametrize(
    ("spec", "deepest"),
    [
        ("puzzle8", 19),
        (f"puzzle8(goal='{SPIRAL}')", 17),
        ("puzzle8(goal='8 0 7 6 5 4 3 2 1')", 17),
        ("puzzle15", 11),
        ("puzzle15(goal='1 2 3 4 0 5 6 7 8 9 10 11 12 13 15 14')", 10),
        ("puzzle15(goal='1 2 3 4 5 6 7 8 9 10 0 11 12 13 14 15')", 10),
    ],
)
def test_heuristics_never_overestimate_and_agree_with_their_updates(spec, deepest):
    game = games.load(spec)
    solvers = [IdaStar(game, game.heuristic(name)) for name in game.heuristics]
    found = distances_from_goal(game, deepest)
    for position, distance in found[:20] + found[20::29]:
        misplaced, manhattan, conflict, patterns = (each.estimates(position)[0] for each in solvers)
        assert misplaced <= manhattan <= min(conflict, patterns)
        assert max(conflict, patterns) <= distance
    for position in (game.shuffle(seed) for seed in range(20)):
        children = [position.play(move) for move in position.legal_moves()]
        for solver in solvers:
            assert solver.estimates(position)[1] == [solver.estimates(each)[0] for each in children]


def test_heuristics_on_a_worked_example():
    """The top row is reversed: two tiles are two steps from home, and two must step aside."""
    game = games.load("puzzle8")
    position = game.parse("3 2 1 4 5 6 8 7 0")
    names = ("misplaced", "manhattan", "conflict")
    estimates = [IdaStar(game, game.heuristic(name)).estimates(position)[0] for name in names]
    assert estimates == [4, 6, 6 + 4 + 2]
