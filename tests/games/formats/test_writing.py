import io
from dataclasses import replace

import chess.pgn
import pytest
from sgfmill import sgf, sgf_grammar, sgf_moves

import games
from games import formats
from games.chess.records import Pgn
from games.record import Record
from tests.support import random_game

SPECS = [
    "tictactoe",
    "puzzle8",
    "puzzle15(goal='0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15')",
    "checkers",
    "othello",
    "chess",
    "go5",
    "go(size=4, komi=-2)",
]
HOSTILE = ('a"] [Result "0-1', "\\ {é} ]);(;B[aa] 囲 1-0 \\")


def sample_records(spec):
    game = games.load(spec)
    played = [random_game(game, seed, plies=150) for seed in range(6)]
    set_up = game.parse(str(played[0].trail()[3]))
    played += [set_up.play(set_up.legal_moves()[0]), set_up, game.start()]
    tags = {"Event": HOSTILE[0], "Termination": HOSTILE[1]}
    records = [Record.of(end, players=HOSTILE[: len(game.sides)], tags=tags) for end in played]
    records[0] = replace(records[0], comments={0: "first; [%clk 1]", 3: '[Event "x"] 1-0 (\\'})
    return [*records, Record.of(played[1])]


@pytest.mark.parametrize("spec", SPECS)
def test_what_we_write_reads_back_the_same(read, spec):
    records = sample_records(spec)
    together = read("".join(map(formats.write, records)))
    alone = [read(formats.write(record))[0] for record in records]
    for written, found in zip(records * 2, together + alone, strict=True):
        assert replace(found, result=found.standard_result) == written


@pytest.mark.parametrize("spec", SPECS)
def test_line_breaks_in_a_name_cannot_start_another_game(read, spec):
    start = games.load(spec).start()
    record = Record.of(start, players=('a\n\n[Event "b"]\r\x85f5\udc80',), tags={'x"]\n': "y"})
    (found,) = read(formats.write(replace(record, comments={0: "} 1. e4 {\n\n"})))
    assert (found.players[0].strip(), found.moves) == ('a  [Event "b"]  f5', ())


def test_python_chess_reads_our_pgn():
    records = sample_records("chess")
    text = io.StringIO("".join(map(formats.write, records)))
    for record in records[:-1]:
        game = chess.pgn.read_game(text)
        assert not game.errors
        assert game.end().board().fen() == str(record.end)
        assert (game.headers["White"], game.headers["Black"]) == HOSTILE
        assert game.headers["Result"] == record.result


def test_our_san_is_python_chess_s():
    crowded = games.load("chess").parse("r3k2r/3p4/8/4Pp2/Q6Q/8/8/R3K2Q w Qkq f6 0 1")
    ends = [random_game(crowded.game, seed) for seed in range(8)]
    ends += [crowded.play(move) for move in crowded.legal_moves()]
    for end in ends:
        board = chess.Board(str(end.origin))
        expected = [board.san_and_push(chess.Move.from_uci(move)) for move in end.history]
        assert Pgn().spell(Record.of(end)) == expected


def test_sgfmill_reads_our_sgf():
    records = sample_records("go5")
    trees = sgf_grammar.parse_sgf_collection("".join(map(formats.write, records)).encode())
    for record, tree in list(zip(records, trees, strict=True))[:-1]:
        game = sgf.Sgf_game.from_coarse_game_tree(tree)
        board, moves = sgf_moves.get_setup_and_moves(game)
        for colour, point in moves:
            if point:
                board.play(*point, colour)
        marks = [[{None: ".", "b": "X", "w": "O"}[each] for each in row] for row in board.board]
        assert marks[::-1] == record.end.board.tolist()
        assert (game.get_player_name("b"), game.get_player_name("w")) == HOSTILE
        assert game.get_winner() == {"1-0": "b", "0-1": "w", "*": None}[record.result]


@pytest.mark.parametrize(
    ("moves", "result", "tags", "written"),
    [
        ("C3 pass pass", "1-0", {}, "B+17.5"),
        ("C3 A1 pass pass", "1-0", {"Margin": "17.5"}, "B+17.5"),
        ("C3", "1-0", {"Termination": "normal"}, "B+R"),
        ("C3", "0-1", {"Termination": "time forfeit"}, "W+T"),
        ("C3", "0-1", {"Termination": "abandoned"}, "W+F"),
        ("C3", "1/2-1/2", {}, "0"),
    ],
)
def test_sgf_results(moves, result, tags, written):
    end = games.load("go5").start().play_all(moves.split())
    assert f"RE[{written}]" in formats.write(Record.of(end, result, tags=tags))


def test_a_transcript_starts_its_line_and_keeps_a_final_pass(read):
    end = read("d3c3b3b2f5a3a1c1")[0].end.play("pass")
    assert read(formats.write(Record.of(end)))[0].moves == end.history
    assert formats.write(Record.of(end.play("e3"))).startswith("d3c3b3b2f5a3a1c1e3 * ")


def test_suffixes():
    names = ("chess", "checkers", "go", "othello", "tictactoe", "puzzle8")
    suffixes = [formats.suffix(games.load(name)) for name in names]
    assert suffixes == [".pgn", ".pdn", ".sgf", ".txt", ".txt", ".txt"]
