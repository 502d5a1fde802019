import itertools
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from games.checkers.board import CELL_OF, SQUARE_OF
from games.checkers.moves import MAX_MOVES
from games.perft import Perft
from games.position import Outcome
from tests.support import reference, reference_rows

GAME = games.load("checkers")
QUICK_NODES = 20_000_000


def perft_rows():
    rows = reference_rows("checkers/perft_start.tsv")
    rows += reference_rows("checkers/perft_positions.tsv")
    return [(row.get("fen", GAME.start_text), int(row["depth"]), int(row["nodes"])) for row in rows]


def check_perft(least, most):
    rows = [row for row in perft_rows() if least < row[2] <= most]
    assert rows
    for fen, depth, nodes in rows:
        assert Perft(GAME.parse(fen), depth).count() == nodes, (fen, depth)


def test_published_perft_from_the_start():
    counts = [Perft(GAME.start(), depth).count() for depth in range(1, 10)]
    assert counts == [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680]


def test_perft_tables():
    check_perft(0, QUICK_NODES)


@pytest.mark.slow
@pytest.mark.parametrize(("least", "most"), [(QUICK_NODES, 2e9), (2e9, 2e11)], ids=["13", "16"])
def test_deep_perft_tables(least, most):
    check_perft(least, most)


def test_every_ballot_is_legal_and_distinct():
    rows = reference_rows("checkers/three_move_ballots.tsv")
    assert len({GAME.start().play_all(row["moves"].split()) for row in rows}) == 174


def test_crowning_ends_the_move():
    position = GAME.parse("B:W26,27:B22")
    assert position.legal_moves() == ["22x31"]
    assert str(position.play("22x31")) == "W:W27:BK31"


def test_a_jump_must_be_finished_but_need_not_be_the_longest():
    assert GAME.parse("B:W14,23:B9").legal_moves() == ["9x18x27"]
    assert set(GAME.parse("B:W14,16,23:B9,12").legal_moves()) == {"9x18x27", "12x19x26"}
    assert set(GAME.parse("B:W8,14,23:B4,9").legal_moves()) == {"9x18x27", "4x11"}


def test_a_king_may_circle_back():
    position = GAME.parse("B:W14,15,22,23:BK10")
    assert set(position.legal_moves()) == {"10x17x26x19x10", "10x19x26x17x10"}
    after = position.play("10x17x26x19x10")
    assert (str(after), after.outcome()) == ("W:W:BK10", Outcome(0, "all pieces captured"))


def test_the_longest_jump_takes_nine():
    position = GAME.parse("B:W6,7,8,14,15,16,22,23,24:BK4")
    longest = max(position.legal_moves(), key=lambda move: move.count("x"))
    assert longest.count("x") == len(GAME.clicks(position, longest)) - 1 == 9
    assert position.play(longest).outcome().winner == 0
    assert min(position.move_codes()) >= 0


def test_a_captured_king_leaves_no_crown_behind():
    assert str(GAME.parse("B:WK14,23,32:B9").play("9x27").play("32x23")) == "B:W23:B"
    assert GAME.parse("B:WK14,32:B9").play("9x18").key == GAME.parse("W:W32:B18").key


def lattice(corner):
    """Return the hops, as pairs of cells, among the cells that a jump from `corner` can reach."""
    row, column = divmod(corner, 8)
    cells = [
        cell
        for cell in SQUARE_OF
        if (cell // 8 - row) % 2 == 0 and (cell // 8 - row + cell % 8 - column) % 4 == 0
    ]
    pairs = itertools.combinations(cells, 2)
    return cells, [(a, b) for a, b in pairs if b // 8 - a // 8 == abs(b % 8 - a % 8) == 2]


def count_routes(cell, hops, blocked):
    onward = [(hop, sum(hop) - cell) for hop in hops if cell in hop]
    return sum(
        count_routes(landing, hops - {hop}, blocked) or 1
        for hop, landing in onward
        if landing not in blocked
    )


def subsets(items):
    return (set(each) for n in range(len(items) + 1) for each in itertools.combinations(items, n))


@pytest.mark.slow
@pytest.mark.parametrize("corner", [1, 4, 29, 32])
def test_no_position_has_more_jumps_than_the_move_buffer_holds(corner):
    cells, hops = lattice(CELL_OF[corner])
    assert (len(cells), len(hops)) == (8, 9)
    most = max(
        sum(count_routes(king, victims, kings - {king}) for king in kings)
        for kings in subsets(cells)
        for victims in subsets(hops)
    )
    assert 4 * most <= MAX_MOVES


def wander(position, plies):
    """Move kings about without a capture or a repeated position."""
    seen = {position}
    while position.ply < plies:
        kings = {str(SQUARE_OF[cell]) for cell in SQUARE_OF if position.board.flat[cell] in "BW"}
        children = [position.play(m) for m in position.legal_moves() if m.split("-")[0] in kings]
        quiet = [
            each for each in children if each not in seen and "x" not in str(each.legal_moves())
        ]
        position = random.Random(position.ply).choice(quiet)
        seen.add(position)
    return position


def test_eighty_quiet_plies_draw_unless_a_man_moves():
    position = wander(GAME.parse("B:WK30,K31,29:BK2,K3,4"), 79)
    assert position.outcome() is None
    by_man = next(move for move in position.legal_moves() if move.startswith("29-"))
    assert position.play(by_man).outcome() is None
    assert wander(position, 80).outcome() == Outcome(None, "40-move rule")


def test_a_third_repetition_draws():
    there_and_back = ["1-5", "32-28", "5-1", "28-32"]
    position = GAME.parse("B:WK32:BK1").play_all(there_and_back * 2)
    assert position.previous.outcome() is None
    assert position.outcome() == Outcome(None, "threefold repetition")


def test_a_blocked_player_loses():
    assert GAME.parse("B:W32:B28").outcome() == Outcome(1, "no move left")


def test_board_and_clicks():
    position = GAME.parse("B:W14,23,K32:BK1,9")
    rows = ["".join(row) for row in position.board]
    assert rows[:4] == [".B......", "........", ".b......", "..w....."]
    assert rows[7] == "......W."
    assert GAME.clicks(position, "9x18x27") == ((2, 1), (4, 3), (6, 5))


@pytest.mark.parametrize("text", ["9x27", "9-27", "9-18-27", " 09 X 27!? ", "9:18:27", "9, 27"])
def test_loose_moves(text):
    assert GAME.parse("B:W14,23:B9").standard_move(text) == "9x18x27"


def test_a_step_may_have_the_wrong_separator():
    assert GAME.start().standard_move("10x14") == "10-14"


def test_an_ambiguous_jump_lists_its_routes():
    position = GAME.parse("B:W6,7,14,15:B2")
    assert GAME.matching_moves(position, "2x18") == ["2x9x18", "2x11x18"]
    assert GAME.matching_moves(position, "2-9-18") == ["2x9x18"]
    assert GAME.matching_moves(position, "1-1") == GAME.matching_moves(position, "*") == []
    with pytest.raises(games.InputError, match="ambiguous: write 2x9x18 or 2x11x18"):
        position.play("2x18")
    assert GAME.parse("B:W14,15,22,23:BK10").standard_move("10x17x26x10") == "10x17x26x19x10"


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        (GAME.start_text, "e2e4", "written like 11-15"),
        (GAME.start_text, "11-33", "no square 33"),
        (GAME.start_text, "22-18", "White's, and Black is to move"),
        (GAME.start_text, "15-19", "no piece on 15"),
        (GAME.start_text, "8-11", "square 11 is occupied"),
        (GAME.start_text, "11-18", "can only play 11-15 or 11-16"),
        (GAME.start_text, "1-15", "is blocked"),
        ("W:W18:B1", "18-22", "only a king moves backwards"),
        ("B:W14,23:B9", "9x18", "must be finished: 9x18x27"),
        ("B:W14,23:B9", "9-13", "compulsory: 9x18x27"),
        ("B:W26,27:B22", "22x31x24", "crowning ends the move"),
    ],
)
def test_an_illegal_move_says_why(fen, move, reason):
    with pytest.raises(games.InputError, match=reason):
        GAME.parse(fen).play(move)


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("B:W30-32:B1-2,K5-6", "B:W30,31,32:B1,2,K5,K6"),
        ("W:W18,K10,7:BK26,9,3.", "W:W7,K10,18:B3,9,K26"),
        ('"w : b k 3 , 1 : w 22 21"', "W:W21,22:B1,K3"),
        ("W:W:B1", "W:W:B1"),
        ("B:W2:B9", "B:W2:B9"),
        ("B:W21:B.", "B:W21:B"),
    ],
)
def test_fen_forms(text, standard):
    assert str(GAME.parse(text)) == standard


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "who moves"),
        ("B:W21", "who moves"),
        ("B:W21:W22", "who moves"),
        ("B:W:B", "empty"),
        ("B:W33:B1", "no square 33"),
        ("B:W21:B0", "no square 0"),
        ("B:W21:B21", "21 is named twice"),
        ("B:W24-21:B1", "backwards"),
        ("B:WQ21:B1", "'Q21' is not a square"),
        ("B:W20-32:B1", "White has 13 pieces"),
    ],
)
def test_bad_fens(text, reason):
    with pytest.raises(games.InputError, match=reason):
        GAME.parse(text)


def test_fens_from_real_files():
    for row in reference_rows("checkers/pdn_expected.tsv"):
        if row["final_fen"]:
            assert str(GAME.parse(row["final_fen"])) == row["final_fen"]
    text = reference("checkers/pdn/beginner_problems.pdn").read_text(encoding="latin-1")
    assert len([GAME.parse(fen) for fen in re.findall(r'FEN "(.*)"', text)]) == 58


NUMBERS = st.integers(0, 33)
PIECES = st.builds(str.format, st.sampled_from(["{}", "K{}", "{}-{}", "K{}"]), NUMBERS, NUMBERS)
LISTS = st.lists(PIECES, max_size=4)
FENS = st.builds("{}:W{}:B{}".format, st.sampled_from("BW"), *[LISTS.map(",".join)] * 2)


@settings(deadline=None, max_examples=200)
@given(FENS | st.text("BWK:,-. 0123456789") | st.text())
def test_any_text_is_refused_in_a_line_or_is_a_sound_position(text):
    try:
        position = GAME.parse(text)
    except games.InputError as error:
        assert "\n" not in str(error)
    else:
        assert GAME.parse(str(position)) == position
        assert Perft(position, 1).count() == len(position.legal_moves())


def open_spiel_turns(state, player):
    """Map the cells that each whole turn visits to the state after it. Its hops are actions."""
    turns = {}
    for action in state.legal_actions():
        text, after = state.action_to_string(action), state.child(action)
        hop = tuple(
            (int(rank) - 1, 7 - "abcdefgh".index(file)) for file, rank in (text[:2], text[2:])
        )
        if after.current_player() == player:
            turns |= {hop[:1] + rest: end for rest, end in open_spiel_turns(after, player).items()}
        else:
            turns[hop] = after
    return turns


def test_random_games_agree_with_open_spiel():
    peer = pytest.importorskip("pyspiel").load_game("checkers")
    compared = 0
    for seed in range(60):
        chance, position, state = random.Random(seed), GAME.start(), peer.new_initial_state()
        while not state.is_terminal() and (moves := position.legal_moves()):
            turns = open_spiel_turns(state, position.player)
            assert {GAME.clicks(position, move) for move in moves} == set(turns), position
            move = chance.choice(moves)
            position, state = position.play(move), turns[GAME.clicks(position, move)]
            compared += 1
        if state.is_terminal() and any(state.returns()):
            assert position.outcome().winner == state.returns().index(1)
    assert compared > 60 * 50  # The games were played out: a random one lasts over 50 plies.
