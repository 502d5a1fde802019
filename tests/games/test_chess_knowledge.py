"""What chess tells a search: its hooks against python-chess, and its evaluation."""

import chess
import numpy as np
import pytest

import bots
import games
from games.chess.rules import RULES
from games.chess.tactics import (
    CHECK_PROMISE,
    LEAVING_A_CHEAPER_PIECE,
    LEAVING_ANY_PIECE,
    MEETING_A_CHEAPER_PIECE,
    MEETING_ANY_PIECE,
)
from games.compiler import kernel
from games.rules import MAX_EVALUATION, MOVE_SLOTS
from tests.support import random_game

VALUES = {None: 0, **dict(zip(chess.PIECE_TYPES, (100, 325, 325, 500, 950, 0), strict=True))}


@kernel
def judge_state(rules, state):
    return (
        rules.evaluate(state),
        rules.material(state),
        rules.is_forced(state),
        rules.may_skip(state),
    )


@kernel
def judge_move(rules, state, move):
    loss, slot = rules.exchange_loss(state, move), rules.move_slot(state, move)
    return rules.gain(state, move), loss, slot, rules.move_promise(state, move)


@kernel
def judge_safety(rules, state, move):
    return rules.move_safety(rules.threats(state), move)


@kernel
def list_tactical(rules, state, moves):
    return rules.tactical_moves(state, moves)


@kernel
def skip(rules, state):
    rules.skip_turn(state)


def parse(fen):
    return games.load("chess").parse(fen)


def evaluation(fen):
    return judge_state(RULES, parse(fen).state)[0]


def judge(position, move):
    code = position.move_codes()[position.legal_moves().index(position.standard_move(move))]
    return judge_move(RULES, position.state, code)


@pytest.fixture(scope="module")
def sample():
    trails = (random_game(games.load("chess"), seed).trail()[:-1:5] for seed in range(10))
    return [(position, chess.Board(str(position))) for trail in trails for position in trail]


def test_checks_and_material(sample):
    for position, board in sample:
        _, material, is_forced, may_skip = judge_state(RULES, position.state)
        own = board.occupied_co[board.turn]
        assert is_forced == board.is_check()
        assert may_skip == bool(own & ~board.pawns & ~board.kings and not is_forced)
        assert material == sum(
            VALUES[piece.piece_type] * (1 if piece.color == board.turn else -1)
            for piece in board.piece_map().values()
        )


def test_tactical_moves_are_captures_and_queenings(sample):
    codes = np.zeros(RULES.max_moves, np.int32)
    for position, board in sample:
        if not board.is_check():
            listed = codes[: list_tactical(RULES, position.state, codes)].tolist()
            assert sorted(map(position.game.move_text, listed)) == sorted(
                move.uci()
                for move in board.legal_moves
                if (move.promotion == chess.QUEEN if move.promotion else board.is_capture(move))
            )


def recapture_profit(board, target, side):
    """Capture with the cheapest piece for as long as it pays, by plain recursion."""
    squares = board.attackers(side, target)
    if not squares:
        return 0
    origin = min(squares, key=board.piece_type_at)
    prize = VALUES[board.piece_type_at(target)]
    board.set_piece_at(target, board.remove_piece_at(origin))
    if board.piece_type_at(target) == chess.KING and board.attackers(not side, target):
        return 0
    return max(prize - recapture_profit(board, target, not side), 0)


def test_gains_and_exchanges(sample):
    for position, board in sample:
        for move in board.legal_moves:
            gain, loss, slot, _ = judge(position, move.uci())
            victim = (
                chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)
            )
            won = VALUES[victim] + (VALUES[move.promotion] - 100 if move.promotion else 0)
            # MVV-LVA takes off the attacker's kind, from 0 for a pawn to 5 for the king.
            assert won - 6 < gain <= won if won else gain == 0
            assert 0 <= slot < MOVE_SLOTS
            after = board.copy(stack=False)
            after.push(move)
            assert loss == max(recapture_profit(after, move.to_square, after.turn) - won, 0)


def test_the_best_victim_comes_first_and_then_the_cheapest_attacker():
    position = parse("4k3/8/8/2q1r3/3P4/3N4/8/K7 w - -")
    gains = [judge(position, move)[0] for move in ("dxc5", "Nxc5", "dxe5", "Nxe5", "d5")]
    assert gains == sorted(set(gains), reverse=True)


def test_developing_moves_promise_more_for_both_sides():
    start = games.load("chess").start()
    assert judge(start, "Nf3")[3] == judge(start.play("a3"), "Nf6")[3] > judge(start, "Nh3")[3]


def test_checks_promise_most(sample):
    for position, board in sample[::3]:
        for move in board.legal_moves:
            if not (board.is_capture(move) or move.promotion or board.is_castling(move)):
                after = board.copy(stack=False)
                after.push(move)
                assert (judge(position, move.uci())[3] > CHECK_PROMISE // 2) == (
                    move.to_square in after.checkers()
                )


def test_a_moves_safety_follows_from_who_attacks_its_two_squares(sample):
    def rating(board, move, square, for_cheaper, for_any):
        kinds = [board.piece_type_at(each) for each in board.attackers(not board.turn, square)]
        value = VALUES[board.piece_type_at(move.from_square)]
        return for_cheaper * any(0 < VALUES[each] < value for each in kinds) + for_any * bool(kinds)

    for position, board in sample:
        for text, code in zip(position.legal_moves(), position.move_codes(), strict=True):
            move = chess.Move.from_uci(text)
            leaving = move.from_square, LEAVING_A_CHEAPER_PIECE, LEAVING_ANY_PIECE
            meeting = move.to_square, MEETING_A_CHEAPER_PIECE, MEETING_ANY_PIECE
            expected = rating(board, move, *leaving) + rating(board, move, *meeting)
            assert judge_safety(RULES, position.state, code) == expected


def test_skipping_a_turn_only_changes_the_mover():
    state = parse("4k3/4r3/8/3pP3/8/8/4N3/4K3 w - d6 0 1").state
    state.plies += 1
    skip(RULES, state)
    assert state.tobytes() == parse("4k3/4r3/8/3pP3/8/8/4N3/4K3 b - -").state.tobytes()


def test_the_evaluation_ignores_colour_and_wing(sample):
    for position, board in sample:
        value = judge_state(RULES, position.state)[0]
        board = board.copy()
        assert value == evaluation(board.mirror().fen())
        board.castling_rights = 0
        assert evaluation(board.fen()) == evaluation(board.transform(chess.flip_horizontal).fen())


def test_the_evaluation_is_bounded():
    for turn, sign in (("w", 1), ("b", -1)):
        for shield in ("8", "pp6"):
            fen = f"k7/{shield}/8/8/8/8/2QQQQ1Q/2QQQRRK {turn} - -"
            # Eight queens and two rooks are worth over 8,000, so this is far from a wrapped sum.
            assert 5000 < sign * evaluation(fen) <= MAX_EVALUATION


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("4k3/p7/8/4P3/8/8/P7/4K3", "4k3/p7/8/8/8/4P3/P7/4K3", id="passed pawn"),
        pytest.param("4k3/ppp5/8/8/8/8/PPP5/4K3", "4k3/ppp5/8/8/8/P7/P1P5/4K3", id="structure"),
        pytest.param("r5k1/pp3p2/8/8/8/8/PP3P2/3R2K1", "r5k1/pp3p2/8/8/8/8/PP3P2/1R4K1", id="file"),
        pytest.param(
            "r2q1rk1/5ppp/8/8/8/8/5PPP/R2Q1RK1", "r2q1rk1/5ppp/8/8/5PPP/8/8/R2Q1RK1", id="shelter"
        ),
        pytest.param("k7/8/2K5/8/8/8/8/7R", "8/8/2K5/8/3k4/8/8/7R", id="edge"),
        pytest.param("7k/8/5K2/8/8/8/8/2B1N3", "k7/8/2K5/8/8/8/8/2B1N3", id="bishop's corner"),
    ],
)
def test_the_evaluation_prefers(better, worse):
    assert evaluation(f"{better} w - -") > evaluation(f"{worse} w - -")


@pytest.mark.parametrize(
    "board",
    [
        pytest.param("4k3/8/8/8/8/8/8/1N2K1N1", id="two knights"),
        pytest.param("1b2k3/8/8/8/8/8/8/R3K3", id="rook against bishop"),
        pytest.param("k7/8/8/P7/8/8/8/2B1K3", id="wrong bishop"),
        pytest.param("4k3/8/4p3/8/8/8/8/2B1K3", id="bishop against pawn"),
    ],
)
def test_a_lead_that_cannot_win_counts_little(board):
    assert abs(evaluation(f"{board} w - -")) < 60  # In material, each leads by at least 175.


@pytest.mark.parametrize(
    ("board", "nodes"),
    [
        pytest.param("8/8/8/3k4/8/8/8/Q3K3", 20_000, id="queen"),
        pytest.param("8/8/8/3k4/8/8/8/R3K3", 20_000, id="rook"),
        pytest.param("8/8/8/3k4/8/8/8/2B1KB2", 50_000, id="two bishops"),
        pytest.param("8/8/8/3k4/8/8/8/1NB1K3", 100_000, id="bishop and knight"),
        pytest.param("3k4/8/8/8/8/8/3P4/3K4", 20_000, id="pawn"),
    ],
)
def test_a_bare_king_is_mated(board, nodes):
    position = parse(f"{board} w - -")
    players = [bots.load(f"alphabeta(nodes={nodes})") for _ in range(2)]
    while position.legal_moves():
        position = position.play(players[position.player].choose(position).move)
    assert position.outcome().winner == 0
