import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from games.perft import Perft
from tests.support import reference_rows

OTHELLO = games.load("othello")
START = "---------------------------OX------XO--------------------------- X"
MUST_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
WIPE_OUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
PERFT = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056]


@st.composite
def position_texts(draw):
    cells = draw(st.lists(st.sampled_from("XOO-"), min_size=64, max_size=64))
    for centre in (27, 28, 35, 36):
        cells[centre] = draw(st.sampled_from("XO"))
    return f"{''.join(cells)} {draw(st.sampled_from('XO'))}"


def placements(text):
    """Map each move to the text after it, by walking the board a cell at a time."""
    mover, waiter = ("X", "O") if text[-1] == "X" else ("O", "X")
    board = {divmod(cell, 8): mark for cell, mark in enumerate(text[:64])}
    found = {}
    for row, column in (cell for cell, mark in board.items() if mark == "-"):
        flipped = []
        for down, right in ((y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)):
            ray = [(row + step * down, column + step * right) for step in range(1, 9)]
            end = next(step for step, cell in enumerate(ray) if board.get(cell) != waiter)
            flipped += ray[:end] if board.get(ray[end]) == mover else []
        if flipped:
            after = board | dict.fromkeys([*flipped, (row, column)], mover)
            found[f"{'abcdefgh'[column]}{row + 1}"] = f"{''.join(after.values())} {waiter}"
    return found


def test_the_start():
    start = OTHELLO.start()
    assert str(start) == START
    assert start.legal_moves() == ["d3", "c4", "f5", "e6"]
    assert ["".join(row) for row in start.play("f5").board[3:5]] == ["...OX...", "...XXX.."]
    assert OTHELLO.clicks(start, "f5") == ((4, 5),)


def test_perft():
    assert [Perft(OTHELLO.start(), depth).count() for depth in range(1, 11)] == PERFT


@pytest.mark.slow
def test_deep_perft():
    for row in reference_rows("othello/perft.tsv"):
        if expected := row["nodes_without_finished_games"]:
            assert Perft(OTHELLO.start(), int(row["depth"])).count() == int(expected)


def test_a_player_without_a_move_passes_and_play_goes_on():
    position = OTHELLO.start().play_all(MUST_PASS)
    assert (position.player, position.legal_moves(), position.outcome()) == (0, ["pass"], None)
    assert OTHELLO.clicks(position, "pass") == ()
    for spelling in ("pass", "PASS", "PA", "--"):
        after = position.play(spelling)
        assert (after.player, after.last_move) == (1, "pass")
        assert (after.board == position.board).all()
        assert after.key != position.key


def test_empty_cells_go_to_the_winner():
    position = OTHELLO.start().play_all(WIPE_OUT)
    assert (str(position)[:64].count("X"), position.legal_moves()) == (13, [])
    assert (position.outcome().winner, position.outcome().score) == (0, 64)


@pytest.mark.parametrize(
    ("moves", "move", "cause"),
    [
        ([], "d4", "that cell is taken"),
        ([], "a1", "it flips no disc; Black can play d3 c4 f5 e6"),
        ([], "i9", "a cell from a1 to h8"),
        (["f5"], "pass", "White may pass only with no move"),
        (MUST_PASS, "h8", "Black has no move and must pass"),
        (WIPE_OUT, "pass", "the game is over"),
    ],
)
def test_an_illegal_move_says_why(moves, move, cause):
    with pytest.raises(games.InputError, match=cause):
        OTHELLO.start().play_all(moves).play(move)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "65 marks, not 0"),
        (START[:64], "then X or O to move"),
        (START + "X", "65 marks, not 66"),
        (START[:65] + "-", "side to move"),
        ("Q" + START[1:], "not 'Q'"),
        ("-" * 64 + " X", "d4 is empty"),
    ],
)
def test_a_bad_position_says_why(text, cause):
    with pytest.raises(games.InputError, match=cause):
        OTHELLO.parse(text)


def test_positions_are_read_as_other_programs_write_them():
    rows = "\n".join(START[cell : cell + 8] for cell in range(0, 65, 8))
    for text in (START.lower(), START + ";", START.replace("X", "*"), rows.replace("-", ".")):
        assert OTHELLO.parse(text) == OTHELLO.start()


@settings(deadline=None)
@given(position_texts())
def test_any_board_plays_as_the_rule_book_says(text):
    position = OTHELLO.parse(text)
    passed = text[:65] + ("O" if text[-1] == "X" else "X")
    expected = placements(text) or ({"pass": passed} if placements(passed) else {})
    assert str(position) == text
    assert {move: str(position.play(move)) for move in position.legal_moves()} == expected


@settings(deadline=None)
@given(st.integers(0, 66), st.integers(0, 66), st.text())
def test_damaged_text_is_read_or_refused(start, end, damage):
    with suppress(games.InputError):
        position = OTHELLO.parse(START[:start] + damage + START[end:])
        assert OTHELLO.parse(str(position)) == position


def test_tournament_games_replay_to_their_scores():
    rows = reference_rows("othello/wthor_2021.tsv")
    assert len(rows) == 320
    for row in rows:
        position, transcript = OTHELLO.start(), row["transcript"]
        for start in range(0, len(transcript), 2):
            if position.legal_moves() == ["pass"]:
                position = position.play("pass")
            position = position.play(transcript[start : start + 2])
        black, white = map(int, row["recorded_score"].split("-"))
        assert position.outcome().score == black - white
        assert position.history.count("pass") == int(row["passes"])
        assert (position.board == "X").sum() == int(row["black_discs"])


def test_random_games_agree_with_open_spiel():
    peer = pytest.importorskip("pyspiel").load_game("othello")
    chance = random.Random(1)
    for _ in range(100):
        position, state = OTHELLO.start(), peer.new_initial_state()
        while not state.is_terminal():
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            assert position.legal_moves() == list(actions)
            move = chance.choice(position.legal_moves())
            position = position.play(move)
            state.apply_action(actions[move])
        assert position.outcome().winner == {1: 0, -1: 1, 0: None}[state.returns()[0]]
