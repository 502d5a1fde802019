"""Chess960, against python-chess and Stockfish."""

import io
import random

import chess
import chess.pgn
import pytest

import bots
import games
from games import formats
from games.perft import Perft
from games.record import Record
from tests.support import program

GAME = games.load("chess960")


def about_to_castle(seed):
    """Return a seeded start, played on at random until castling is legal."""
    chance = random.Random(seed)
    start = GAME.random_start(chance)
    while True:
        position = start
        while position.ply < 60 and (moves := position.legal_moves()):
            board = chess.Board(str(position), chess960=True)
            if any(board.generate_castling_moves()):
                return position
            keeping = [
                m for m in moves if board.piece_at(chess.parse_square(m[:2])).symbol() not in "KRkr"
            ]
            position = position.play(chance.choice(keeping or moves))


def back_ranks(chance):
    """Return a sparse board with castling rights, and enemy pieces that may spoil them."""
    while True:
        board = chess.Board.from_chess960_pos(chance.randrange(960))
        for square in chess.SquareSet(board.occupied & ~board.kings & ~board.rooks):
            board.remove_piece_at(square)
        for square in chance.sample([*range(16), *range(48, 64)], 3):
            if not board.piece_at(square):
                board.set_piece_at(square, chess.Piece.from_symbol(chance.choice("RrRrQqBbNn")))
        if board.is_valid():
            return board


def test_the_starts_have_their_usual_numbers():
    assert GAME.start_texts == tuple(chess.Board.from_chess960_pos(n).fen() for n in range(960))
    assert GAME.parse("518") == GAME.start()
    with pytest.raises(games.InputError, match="from 0 to 959"):
        GAME.parse("960")


@pytest.mark.parametrize(
    ("count", "depth"), [(10, 3), pytest.param(100, 5, marks=pytest.mark.slow)]
)
def test_perft_agrees_with_stockfish(count, depth):
    with bots.load(f"uci({program('stockfish')!r})") as stockfish:
        stockfish.prepare(GAME)
        for seed in range(count):
            later = about_to_castle(seed)
            for position in (later.origin, later):
                assert Perft(position, depth).count() == stockfish.perft(position, depth), position


@pytest.mark.parametrize("count", [150, pytest.param(5000, marks=pytest.mark.slow)])
def test_castling_agrees_with_python_chess(count):
    chance, castlings = random.Random(0), set()
    for _ in range(count):
        board = back_ranks(chance)
        position = GAME.parse(board.shredder_fen())
        for _ in range(4):
            assert str(position) == board.fen()
            assert GAME.parse(str(position)).state.tobytes() == position.state.tobytes()
            assert set(position.legal_moves()) == {move.uci() for move in board.legal_moves}
            moves = [*board.generate_castling_moves()]
            if position.outcome():
                break
            move = chance.choice(moves or [*board.legal_moves])
            castlings |= {move.uci()} if moves else set()
            assert position.standard_move(board.san(move)) == move.uci()
            position = position.play(move.uci())
            board.push(move)
    assert {"g1h1", "f1g1", "b1a1", "e1h1"} <= castlings  # The king stays, swaps and steps back.


def test_a_rook_that_shields_its_kings_landing_cannot_castle():
    assert "d1b1" not in GAME.parse("4k3/8/8/8/8/8/8/rR1K4 w B - 0 1").legal_moves()
    assert "d1b1" in GAME.parse("4k3/8/8/8/8/8/8/nR1K4 w B - 0 1").legal_moves()


def test_a_right_is_written_by_file_only_if_another_rook_stands_further_out():
    position = GAME.parse("rr2k3/8/8/8/8/8/8/R3K1RR w GAb - 0 1")
    assert str(position).split()[2] == "GQb"
    assert GAME.protocol.describe(position).split()[3] == "GAb"


@pytest.mark.parametrize(
    ("name", "fen", "reason"),
    [
        ("chess960", "4k3/8/8/8/8/8/8/R3K3 w K -", "a rook to its right"),
        ("chess960", "4k3/8/8/8/8/8/8/R3K3 w B -", "a rook on b1"),
        ("chess960", "4k3/8/8/8/8/8/4K3/R7 w A -", "king on b1 to g1"),
        ("chess960", "4k3/8/8/8/8/8/8/RR2K3 w AB -", "two rights to castle on one side"),
        ("chess", "4k3/8/8/8/8/8/8/1R2K3 w Q -", "a rook on a1, except in chess960"),
    ],
)
def test_an_impossible_right_is_refused(name, fen, reason):
    with pytest.raises(games.InputError, match=reason):
        games.load(name).parse(fen)


def test_the_ways_to_write_castling_and_why_it_is_refused():
    position = GAME.parse("7k/8/8/8/8/8/8/RK2R3 w KQ - 0 1")
    assert {position.standard_move(text) for text in ("O-O", "b1e1", "b1g1")} == {"b1e1"}
    assert [position.standard_move(text) for text in ("O-O-O", "Kc1")] == ["b1a1", "b1c1"]
    assert GAME.display_move(position, "b1a1") == "O-O-O"
    with pytest.raises(games.InputError, match="as far as the king and the rook go"):
        GAME.parse("4k3/8/8/8/8/8/8/RK1B4 w Q - 0 1").play("O-O-O")


def read(tmp_path, text, game=None):
    (tmp_path / "game.pgn").write_text(text)
    [record] = formats.read(tmp_path / "game.pgn", game)
    return record


@pytest.mark.parametrize("seed", range(12))
def test_pgn_is_what_python_chess_reads_and_is_read_back(seed, tmp_path):
    position, chance = about_to_castle(seed), random.Random(seed)
    castling = next(chess.Board(str(position), chess960=True).generate_castling_moves())
    position = position.play(castling.uci())
    while position.ply < 80 and (moves := position.legal_moves()):
        position = position.play(chance.choice(moves))
    text = formats.write(Record.of(position))
    theirs = chess.pgn.read_game(io.StringIO(text))
    assert (theirs.headers["Variant"], theirs.end().board().fen()) == ("Chess960", str(position))
    assert "O-O" in text
    assert read(tmp_path, text).end == position


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ('[Variant "fischerandom"] [FEN "{} KQ - 0 1"]', None),
        ('[Variant "Chess 960"] [FEN "{} EA - 0 1"]', games.load("chess")),
        ('[FEN "{} EA - 0 1"]', None),
        ('[FEN "{} KQ - 0 1"]', GAME),
    ],
)
def test_the_ways_in_which_a_pgn_shows_chess960(tags, expected, tmp_path):
    text = tags.format("7k/8/8/8/8/8/8/RK2R3 w") + "\n\n1. O-O Kh7 *\n"
    record = read(tmp_path, text, expected)
    assert (record.start.game, record.moves) == (GAME, ("b1e1", "h8h7"))


def test_the_search_plays_the_ordinary_start_as_in_chess_with_the_shipped_weights():
    ours, ordinary = (
        bots.load("alphabeta(depth=7)").choose(game.start()) for game in (GAME, games.load("chess"))
    )
    assert (ours.nodes, ours.score) == (ordinary.nodes, ordinary.score)


def test_the_search_finds_a_mate_by_castling():
    position = GAME.parse("4rkr1/4p1p1/8/8/8/8/8/1K1R4 w K - 0 1")
    assert position.play("O-O").outcome().reason == "checkmate"
    choice = bots.load("alphabeta(depth=2)").choose(position.restricted_to(["b1d1", "b1a1"]))
    assert (choice.move, choice.mate) == ("b1d1", 1)
