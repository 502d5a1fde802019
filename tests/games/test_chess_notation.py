"""FEN and moves as people write them, and what they are told when it is wrong."""

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from tests.support import random_game

START = chess.STARTING_FEN
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTES = "1n2k3/P7/8/8/8/8/8/4K3 w - - 0 1"
PAWN_OR_BISHOP = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1"
EN_PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"
examples = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def parse(text):
    return games.load("chess").parse(text)


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("startpos", START),
        (START.removesuffix(" 0 1"), START),
        (START.removesuffix(" 1"), START),
        (START.replace(" w KQkq - 0 1", ",  W\tkqKQ - 0 0"), START),
        (EN_PASSANT.replace("d6", "D6"), EN_PASSANT),
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 9", "4k3/8/8/8/4P3/8/8/4K3 b - - 0 9"),
        ("4k3/8/8/r2pP2K/8/8/8/8 w - d6 0 2", "4k3/8/8/r2pP2K/8/8/8/8 w - - 0 2"),
    ],
)
def test_loose_fens_are_written_back_in_standard_form(text, standard):
    assert str(parse(text)) == standard
    assert parse(text) == parse(standard)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 fields"),
        (START + " bm e4", "has 8 fields"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks, not 7"),
        ("4k3/8/8/8/8/7/8/4K3 w - -", "rank 3 needs 8 squares, not 7"),
        ("4k3/8/8/8/8/x7/8/4K3 w - -", "'x' is neither a piece"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black needs one king, not 0"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White needs one king, not 2"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn cannot stand"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more than 8 pawns"),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", "more promoted pieces"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K2R w Q -", "a rook on a1"),
        ("3k3r/8/8/8/8/8/8/4K3 w k -", "Black's king on e8"),
        (EN_PASSANT.replace("d6", "d3"), "on rank 6"),
        (EN_PASSANT.replace("d6", "f6"), "no pawn has just passed"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/4k3/4K3 b - -", "White is in check"),
        ("4k3/8/3N1N2/8/8/8/8/4K3 b - -", "impossible check"),
        ("4k3/8/3N4/7B/8/8/8/K3R3 b - -", "impossible check"),
        ("4k3/8/8/3pP3/8/8/8/r3K3 w - d6", "no double step past d6"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(text, cause):
    with pytest.raises(games.InputError, match=cause):
        parse(text)


def check_fen(text):
    """Whatever is accepted must be a position that python-chess plays in the same way."""
    try:
        position = parse(text)
    except games.InputError as refusal:
        assert "\n" not in str(refusal)
        return
    board = chess.Board(str(position))
    assert board.is_valid()
    assert board.fen() == str(position)
    if not position.outcome():
        assert set(position.legal_moves()) == {move.uci() for move in board.legal_moves}


@examples
@given(
    st.sampled_from([START, CASTLES, EN_PASSANT]),
    st.integers(0, len(START)),
    st.integers(0, 2),
    st.text("pnbrqkPNBRQK01289/ -wade", max_size=2) | st.text(max_size=3),
)
def test_a_damaged_fen_is_refused_or_sound(fen, place, removed, inserted):
    check_fen(fen[:place] + inserted + fen[place + removed :])


@examples
@given(
    st.lists(st.integers(0, 63), min_size=2, max_size=14, unique=True),
    st.text("ppPPnbrqNBRQ", min_size=12, max_size=12),
    st.sampled_from(["w - -", "b - -", "w - d6", "b - e3", "w K -"]),
)
def test_a_random_set_up_is_refused_or_sound(squares, pieces, rest):
    board = chess.Board(None)
    board.set_piece_map(
        dict(zip(squares, map(chess.Piece.from_symbol, "Kk" + pieces), strict=False))
    )
    check_fen(f"{board.board_fen()} {rest}")


@pytest.mark.parametrize(
    ("fen", "texts", "move"),
    [
        (START, ["Nf3", "nf3", "NF3", "Ng1-f3", "g1, f3", "G1F3", "Ngf3!?", "♘f3"], "g1f3"),
        (START, ["b4", "B4", "B2B4", "b2-b4"], "b2b4"),
        (CASTLES, ["O-O", "0-0", "oo", "e1h1", "Kg1"], "e1g1"),
        (CASTLES, ["O-O-O+", "0-0-0", "e1a1"], "e1c1"),
        (PROMOTES, ["a8=Q", "a8q", "a8(Q)", "A7A8Q"], "a7a8q"),
        (PROMOTES, ["axb8=B", "ab8b"], "a7b8b"),
        (PAWN_OR_BISHOP, ["bxc3", "bc3"], "b2c3"),
        (PAWN_OR_BISHOP, ["Bxc3", "B2c3"], "d2c3"),
        (PAWN_OR_BISHOP, ["be3"], "d2e3"),
        (EN_PASSANT, ["exd6", "exd6 e.p.", "e5xd6ep"], "e5d6"),
    ],
)
def test_moves_are_read_as_people_write_them(fen, texts, move):
    assert {parse(fen).standard_move(text) for text in texts} == {move}


def test_san_is_shown_and_read_like_python_chess():
    game = games.load("chess")
    for position in random_game(game, 5, 240).trail()[::8]:
        board = chess.Board(str(position))
        for move in board.legal_moves:
            assert game.display_move(position, move.uci()) == board.san(move)
            assert position.standard_move(board.lan(move)) == move.uci()
            assert position.standard_move(board.san(move)) == move.uci()


@pytest.mark.parametrize(
    ("fen", "text", "cause"),
    [
        (START, "hello", "write a move like"),
        (START, "0000", "write a move like"),
        (START, "e4e5", "no piece on e4"),
        (START, "e7e5", "it is White's move"),
        (START, "e2e5", "the pawn on e2 cannot move to e5"),
        (START, "Nd4", "no knight can move to d4"),
        (START, "g1e2", "e2 is taken by White's own pawn"),
        (START, "e2e4q", "only a pawn that reaches the last rank"),
        (START, "O-O", "empty squares"),
        (CASTLES, "Qd4", "White has no queen"),
        (CASTLES, "e1g1q", "only a pawn"),
        (PROMOTES, "a7a8", "name the piece to promote to, as in a7a8q"),
        (PAWN_OR_BISHOP, "b2e3", "the pawn on b2 cannot move"),
        ("4k3/8/8/8/8/8/8/1N2KN2 w - -", "Nd2", "it could be Nbd2 or Nfd2"),
        ("4k3/4r3/8/8/8/8/4N3/4K3 w - -", "Nc3", "the knight on e2 is pinned"),
        ("4k3/4r3/8/8/8/8/P7/4K3 w - -", "a3", "leaves the king in check"),
        ("4k3/3r4/8/8/8/8/8/4K3 w - -", "Kd1", "would be in check on d1"),
        ("4k3/8/8/8/8/8/8/4K2R w - -", "e1g1", "the right to castle kingside is gone"),
        ("4k3/5r2/8/8/8/8/8/4K2R w K -", "O-O", "through or into check"),
    ],
)
def test_an_illegal_move_is_refused_with_its_cause(fen, text, cause):
    with pytest.raises(games.InputError, match=cause):
        parse(fen).play(text)


@examples
@given(
    st.sampled_from([START, CASTLES, PROMOTES, PAWN_OR_BISHOP, EN_PASSANT]),
    st.from_regex(r"[KQRBNkb]?[a-h]?[1-8]?x?[a-h][1-8][qk]?", fullmatch=True) | st.text(max_size=6),
)
def test_any_text_is_a_legal_move_or_is_refused(fen, text):
    try:
        assert parse(fen).standard_move(text) in parse(fen).legal_moves()
    except games.InputError as refusal:
        assert "\n" not in str(refusal)
