"""The rules of Go, against published counts, OpenSpiel and a naive implementation."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from games.perft import Perft
from tests.support import random_game, reference_rows

DEAD_STONE_ON_A3 = "..XO./..XO./O.XO./..XO./..XO. X"


def after(spec, moves):
    return games.load(spec).start().play_all(moves.split())


def region(board, start):
    """Return the connected cells of one mark, and the marks that border them."""
    inside, border, waiting = {start}, set(), [start]
    while waiting:
        row, column = waiting.pop()
        for cell in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
            if board.get(cell) == board[start] and cell not in inside:
                inside.add(cell)
                waiting.append(cell)
            border.add(board.get(cell))
    return inside, border - {None, board[start]}


def naive_play(board, cell, mark):
    """Return the board after a move, or None for suicide."""
    board = board | {cell: mark}
    for other in list(board):
        if abs(other[0] - cell[0]) + abs(other[1] - cell[1]) == 1 and board[other] not in (
            mark,
            ".",
        ):
            stones, border = region(board, other)
            if "." not in border:
                board |= dict.fromkeys(stones, ".")
    return board if "." in region(board, cell)[1] else None


def naive_area(board):
    owners = [{mark} if mark != "." else region(board, cell)[1] for cell, mark in board.items()]
    return owners.count({"X"}) - owners.count({"O"})


@pytest.mark.parametrize(("size", "count"), [(2, 40), (3, 40), (4, 15), (6, 3), (13, 1)])
def test_random_games_agree_with_a_naive_implementation(size, count):
    game = games.load(f"go(size={size}, komi=0)")
    for seed in range(count):
        chance, position = random.Random(seed), game.start()
        board = dict.fromkeys(itertools.product(range(size), repeat=2), ".")
        seen = {tuple(board.values())}
        while position.ply < 2 * size**2 + 20 and not position.outcome():
            move = chance.choice(position.legal_moves())
            cells = [cell for cell in board if board[cell] == "."]
            if size == 13 and position.ply < 200:
                cells = game.clicks(position, move)
            tried = {(cell,): naive_play(board, cell, "XO"[position.player]) for cell in cells}
            legal = {at: new for at, new in tried.items() if new and (*new.values(),) not in seen}
            ours = {game.clicks(position, each) for each in position.legal_moves()}
            assert ours & tried.keys() == legal.keys()
            board = legal.get(game.clicks(position, move), board)
            seen.add(tuple(board.values()))
            position = position.play(move)
            assert list(position.board.flat) == list(board.values())
        assert game.score(position).score == naive_area(board)


def test_random_games_agree_with_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pyspiel.load_game("go", {"board_size": 9, "komi": 7.5, "max_game_length": 2000})
    for seed in range(5):
        state = theirs.new_initial_state()
        trail = random_game(games.load("go"), seed).trail()
        for position, following in itertools.pairwise(trail):
            actions = {
                state.action_to_string(action).split()[1].upper().replace("PASS", "pass"): action
                for action in state.legal_actions()
            }
            assert set(position.legal_moves()) <= actions.keys()
            for move in actions.keys() - position.legal_moves():
                with pytest.raises(ValueError, match="superko"):
                    position.play(move)
            state.apply_action(actions[following.last_move])
        assert state.is_terminal()
        assert state.returns()[trail[-1].outcome().winner] == 1


@pytest.mark.parametrize(("size", "expected"), [(2, 57), (3, 12_675)])
def test_the_published_number_of_legal_positions_parse(size, expected):
    game, legal = games.load(f"go(size={size})"), 0
    rows = ["".join(marks) for marks in itertools.product(".XO", repeat=size)]
    for board in itertools.product(rows, repeat=size):
        try:
            legal += bool(game.parse("/".join(board) + " X"))
        except games.InputError as error:
            assert "no liberty" in str(error)
    assert legal == expected


def test_recorded_boards_count_as_sgfmill_counts_them():
    for row in reference_rows("go/sgf_expected.tsv"):
        board = row["final_board"]
        game = games.load(f"go(size={board.count('/') + 1}, komi=0)")
        assert game.score(game.parse(f"{board} X")).score == int(row["area_black_minus_white"])


def test_perft_from_the_empty_board():
    # A stone or a pass, twice over; the third move has nothing to follow two passes.
    assert Perft(games.load("go").start(), 2).count() == 81 * 81 + 82
    assert Perft(games.load("go").start(), 3).count() == 81 * 80 * 80 + 2 * 81 * 81


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("A2 D1 B2 C2 E5 B1 E4 A1 C1", "B1", r"repeats an earlier board \(superko\)"),
        ("A2 A1 B1", "A1", "suicide"),
        ("A2 A1 B2 E5 C1", "B1", "suicide"),
        ("B1 C1 A2 B2 E5 A1 pass pass", "B1", "the game is over"),
        ("A1 B1 B2 C2 C1 D1 E5 pass B1 A2 pass", "B2", "occupied"),
        ("B1 C1 A2 B2 E5 A1", "B1", "a ko may not"),
        ("", "F1", "from A1 to E5"),
        ("", "I1", "no column I"),
    ],
)
def test_an_illegal_move_names_its_cause(moves, move, reason):
    with pytest.raises(ValueError, match=reason):
        after("go5", moves).play(move)


def test_a_ko_may_be_retaken_after_a_threat_and_its_answer():
    assert after("go5", "B1 C1 A2 B2 E5 A1 E4 D4 B1").board[4, 0] == "."


def test_dead_stones_count_until_they_are_marked():
    game = games.load("go5(komi=0)")
    position = game.parse(DEAD_STONE_ON_A3).play_all(["pass", "pass"])
    assert (position.outcome().winner, position.outcome().score) == (1, -6)
    assert game.score(position, dead=[(2, 0)]).score == 5
    assert "".join(game.territory(position)[2]) == "O.XOO"
    assert "".join(game.territory(position, dead=[(2, 0)])[2]) == "XXXOO"
    assert game.dead_stones(position) == {(2, 0)}
    with pytest.raises(games.InputError, match="off the board"):
        game.score(position, dead=[(-1, 0)])


def test_proposed_dead_stones_give_the_recorded_results_of_area_scored_games():
    rows = [row for row in reference_rows("go/sgf_expected.tsv") if row["RU"] == "Chinese"]
    assert rows
    for row in rows:
        game = games.load(f"go(komi={row['KM']})")
        position = game.parse(f"{row['final_board']} X")
        margin = float(row["RE"].replace("B+", "").replace("W+", "-"))
        assert game.score(position, game.dead_stones(position)).score == margin


def test_equal_areas_draw():
    assert after("go(komi=0)", "pass pass").outcome().winner is None


@pytest.mark.parametrize(
    ("spec", "name", "standard"),
    [
        ("go(size=9, komi=7.5)", "go", "go"),
        ("go(size=7, komi=9)", "go7", "go7(komi=9)"),
        ("go(13)", "go13", "go13"),
        ("go(size=2, komi=-0.25)", "go", "go(size=2, komi=-0.25)"),
    ],
)
def test_a_spec_carries_the_options(spec, name, standard):
    game = games.load(spec)
    assert (game.name, game.spec) == (name, standard)
    assert games.load(standard) == game


@pytest.mark.parametrize("spec", ["go(size=19)", "go(size=1)", "go(komi=1e9)", "go5(size=7)"])
def test_bad_options_are_refused(spec):
    with pytest.raises(games.InputError):
        games.load(spec)


@settings(deadline=None, database=None)
@given(st.text() | st.from_regex(r"\A([XOxo.]{3}[/ ]){2,4}[XO]?\Z"))
def test_any_text_is_a_playable_position_or_one_line_of_refusal(text):
    try:
        position = games.load("go(size=3)").parse(text)
    except games.InputError as error:
        assert "\n" not in str(error)
    else:
        assert position.game.parse(str(position)) == position
        assert all(position.play(move).ply == 1 for move in position.legal_moves())
