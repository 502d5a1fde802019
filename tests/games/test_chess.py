"""The rules of chess, against published perft counts and against python-chess."""

import random
import re

import chess
import pytest

import games
from games.perft import Perft
from tests.support import reference, reference_rows

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
IMPOSSIBLE = "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1"
SIZES = [
    pytest.param(range(5_000_000), id="shallow"),
    pytest.param(range(5_000_000, 10**10), id="deep", marks=pytest.mark.slow),
]


@pytest.fixture(scope="module")
def game():
    return games.load("chess")


def test_published_perft_counts(game):
    assert Perft(game.start(), 5).count() == 4_865_609
    assert Perft(game.parse(KIWIPETE), 4).count() == 4_085_603
    assert len(game.parse(MOST_MOVES).legal_moves()) == 218


@pytest.mark.parametrize("sizes", SIZES)
def test_the_standard_perft_table(game, sizes):
    rows = [row for row in reference_rows("chess/perft_standard.tsv") if int(row["nodes"]) in sizes]
    assert rows
    for row in rows:
        assert Perft(game.parse(row["fen"]), int(row["depth"])).count() == int(row["nodes"]), row


@pytest.mark.parametrize("sizes", SIZES)
def test_the_perft_suites(game, sizes):
    names = ("suite", "en_passant", "double_check")
    text = "\n".join(reference(f"chess/perft_{name}.epd").read_text() for name in names)
    rows = [
        (line.partition(";")[0], int(depth), int(nodes))
        for line in text.splitlines()
        for depth, nodes in re.findall(r"; *D(\d+) (\d+)", line)
        if int(nodes) in sizes and not line.startswith(IMPOSSIBLE)
    ]
    assert rows
    for fen, depth, nodes in rows:
        assert Perft(game.parse(fen), depth).count() == nodes, fen


def test_the_impossible_perft_position_is_refused(game):
    with pytest.raises(games.InputError, match="impossible check"):
        game.parse(IMPOSSIBLE)


def expected_reason(board):
    reasons = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient material": board.is_insufficient_material(),
        "fifty-move rule": board.halfmove_clock >= 100,
        "threefold repetition": board.is_repetition(3),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


@pytest.mark.parametrize("count", [12, pytest.param(600, marks=pytest.mark.slow)])
def test_random_games_agree_with_python_chess(game, count):
    reasons = set()
    for seed in range(count):
        chance = random.Random(seed)
        position = game.parse(KIWIPETE) if seed % 2 else game.start()
        board = chess.Board(str(position))
        while not (reason := expected_reason(board)):
            moves = sorted(move.uci() for move in board.legal_moves)
            assert sorted(position.legal_moves()) == moves
            move = chance.choice(moves)
            position = position.play(move)
            board.push_uci(move)
            assert str(position) == board.fen()
            assert game.parse(str(position)).state.tobytes() == position.state.tobytes()
        assert position.outcome().reason == reason
        assert position.outcome().winner == (int(board.turn) if reason == "checkmate" else None)
        reasons.add(reason)
    assert len(reasons) >= 3  # The games met several of the ways to end.


def test_an_en_passant_square_counts_only_when_the_capture_is_legal(game):
    position = game.parse("6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1").play("h5")
    assert str(position).split()[3] == "-"
    position = position.play_all(["Rh6", "Rh7", "Re6", "Rg7"] * 2)
    assert position.outcome().reason == "threefold repetition"


@pytest.mark.parametrize(
    ("fen", "first", "plies_to_draw"),
    [("4k3/7p/8/6P1/8/8/8/4K3 b - - 0 1", "h5", 1), ("r3k3/7p/8/8/8/8/8/4K3 b q - 0 1", "h6", 2)],
)
def test_a_lost_right_makes_a_different_position(game, fen, first, plies_to_draw):
    shuffle = ["Kd1", "Kd8", "Ke1", "Ke8"]
    position = game.parse(fen).play(first).play_all(shuffle * 2)
    assert position.outcome() is None
    assert position.play_all(shuffle[:plies_to_draw]).outcome().reason == "threefold repetition"


def test_mate_outranks_the_fifty_move_draw(game):
    position = game.parse("8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113")
    mate, draw = position.play("Rh3#").outcome(), position.play("Rg1").outcome()
    assert (mate.winner, mate.reason) == (0, "checkmate")
    assert (draw.winner, draw.reason) == (None, "fifty-move rule")


def test_a_flag_loses_only_to_an_opponent_who_could_mate(game):
    assert not game.can_still_win(game.parse("8/8/3rk3/8/8/2K5/8/8 b - - 0 1"), 0)
    assert game.can_still_win(game.parse("8/8/8/4k3/4p3/4N3/4K3/8 b - - 0 1"), 0)


def test_mating_material_agrees_with_python_chess(game):
    chance = random.Random(0)
    for _ in range(600):
        board = chess.Board("k7/8/8/8/8/8/8/7K w - - 0 1")
        for square in chance.sample(range(24, 40), chance.randrange(4)):
            board.set_piece_at(square, chess.Piece.from_symbol(chance.choice("BBBbbbNNnnRrQqPp")))
        if board.is_valid() and not board.is_check():
            position = game.parse(board.fen())
            assert bool(position.outcome()) == board.is_game_over()
            for player, colour in enumerate(chess.COLORS):
                can_mate = not board.has_insufficient_material(colour)
                assert game.can_still_win(position, player) is can_mate


def test_the_board_and_clicks_count_from_a8(game):
    position = game.parse("4k3/P7/8/8/8/8/8/4K2R w K - 0 1")
    assert ["".join(row) for row in position.board[[0, 1, 7]]] == [
        "....k...",
        "P.......",
        "....K..R",
    ]
    assert game.clicks(position, "e1g1") == ((7, 4), (7, 6))
    assert game.clicks(position, "a7a8q") == game.clicks(position, "a7a8n") == ((1, 0), (0, 0))
