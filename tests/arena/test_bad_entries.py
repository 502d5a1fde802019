"""Suites, openings, books and records to imitate, as people get them."""

import gzip
import struct
import zipfile

import chess
import chess.polyglot
import pytest

import bots
import games
from arena.bench.suite_files import read_suite
from arena.tournament.openings import list_openings
from arena.tournament.options import Options
from games import InputError, formats
from games.formats.skipped import MOST_NAMED
from games.record import Record
from tests.support import ROOT, arena, random_game

ROOK = "4k3/8/8/8/8/8/8/R3K3 w - -"
PAWN = "4k3/8/8/8/8/8/4P3/4K3 w - -"
STALE_RIGHT = "4k3/8/8/8/8/8/8/R3K3 w q -"


@pytest.fixture
def file(tmp_path):
    def write(name, contents):
        path, data = tmp_path / name, contents.encode() if isinstance(contents, str) else contents
        if path.suffix == ".zip":
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr(path.stem, data)
                archive.writestr("README.md", "A book")
        else:
            path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        return path

    return write


def openings(game, path, plies=None):
    options = Options(game, ("random", "random"), openings=str(path), opening_plies=plies)
    return list_openings(games.load(game), options)


@pytest.mark.parametrize("name", ["a.epd", "a.epd.zip", "a.epd.gz", "a.txt.zip"])
def test_the_good_positions_of_a_file_are_used_and_the_others_named(file, caplog, name):
    path = file(name, f"{STALE_RIGHT} bm Ra8+;\n{ROOK} bm Ra8+;\n\n{PAWN} bm Qh5;\n{PAWN} bm e4;")
    assert [case.best for case in read_suite(path, games.load("chess")).cases] == [
        ("a1a8",),
        ("e2e4",),
    ]
    first, second = caplog.messages
    assert "line 1, position 1: bad chess" in first and "line 4, position 3: illegal" in second
    assert [each.start for each in openings("chess", path)] == [f"{ROOK} 0 1", f"{PAWN} 0 1"]
    assert f"{name}: skipped line 1: bad chess position" in caplog.messages[2]


@pytest.mark.parametrize(
    "written", ["Ra8 +", "Ra8+ !", "1. Ra8+", "1.Ra8 + !! +-", "Ra8 #", "Ra8 $1"]
)
def test_a_suites_move_may_be_written_as_in_a_game(file, written):
    path = file("a.epd", f"{ROOK} ; bm {written} ; id a")
    [case] = read_suite(path, games.load("chess")).cases
    assert (case.best, case.mate) == (("a1a8",), None)


@pytest.mark.parametrize(
    ("text", "count", "fault"),
    [
        ("1 2 3 4 5 6 7 0 8\n\n8 1 2 0 4 3 7 6 5", 1, "line 3: bad puzzle8"),
        ("1. 1 2 3 4 5 6 7 0 8\n2. 1 2 3\n3. 1 2 3 4 5 6 0 7 8", 2, "line 2: bad puzzle8"),
        ("tiles,length\n123456708,9\n123456078,2\n123450786,1", 2, "line 2: its shortest"),
    ],
)
def test_the_good_puzzles_of_a_list_are_used(file, caplog, text, count, fault):
    suite = read_suite(file("a.csv", text), games.load("puzzle8"))
    assert (len(suite.cases), suite.game.spec) == (count, "puzzle8")
    assert [fault in each for each in caplog.messages] == [True]


def test_no_puzzle_is_used_when_the_lengths_show_that_the_goal_is_unknown(file):
    path = file("a.csv", "tiles,length\n" + "123456708,8\n" * 5)
    with pytest.raises(InputError, match="if the goal is another"):
        read_suite(path, games.load("puzzle8"))


def test_a_fault_after_an_openings_last_ply_does_not_cost_the_opening(file, caplog):
    path = file(
        "a.pdn", "1. 11-15 23-19 2. 8-11 *\n1. 9-14 22-17 2. 11-15 25-22 3. 1-32 *\n1. 1-2 *"
    )
    assert [each.moves[0] for each in openings("checkers", path, 3)] == ["11-15", "9-14"]
    assert "the end of game 2: ply 5" in caplog.messages[0] and "game 3" in caplog.messages[1]
    assert [each.moves[0] for each in openings("checkers", path)] == ["11-15"]


def test_go_openings_are_played_at_the_events_komi_but_only_on_its_board(file, caplog):
    path = file("a.sgf", "(;SZ[9];B[ee];W[cc])(;SZ[9]KM[6.5];B[dd])(;SZ[7];B[dd])")
    assert [each.moves for each in openings("go", path)] == [("E5", "C7"), ("D6",)]
    assert ["opening 3 is of go7" in each for each in caplog.messages] == [True]


def test_many_bad_entries_are_counted_and_a_file_with_only_bad_ones_is_refused(file, caplog):
    assert len(openings("chess", file("a.epd", f"{ROOK}\n" + "junk\n" * (MOST_NAMED + 5)))) == 1
    assert caplog.messages[MOST_NAMED].endswith("skipped 5 more")
    with pytest.raises(InputError, match=r"line 1: .*none of the other 1 can be used"):
        openings("chess", file("b.epd", "junk\njunk"))


def test_a_match_names_what_it_skips(file, tmp_path):
    path = file("a.txt.zip", "b2 a1\nb2 b2\n")
    words = ("match", "tictactoe", "random", "random", "--games", 2, "--openings", path)
    finished = arena(*words, "--out", tmp_path / "out")
    assert finished.returncode == 0 and "skipped game 2: ply 2" in finished.stderr


def test_imitation_names_the_games_that_it_cannot_use(file, caplog):
    from engines.learning.imitation.positions import read_positions

    game = games.load("tictactoe")
    good = "".join(formats.write(Record.of(random_game(game, seed))) for seed in range(20))
    path = file("a.txt.gz", '[MoveList "1"][Game "tictactoe"] b2 b2 1-0\n' + good)
    alone = read_positions(file("b.txt", good), game)
    assert len(read_positions(path, game).games) == len(alone.games) > 0
    assert ["skipped game 1: ply 2" in each for each in caplog.messages] == [True]


B3 = struct.pack(
    ">QHHI", chess.polyglot.zobrist_hash(chess.Board()), chess.B2 << 6 | chess.B3, 1, 0
)
OTHERS = b"".join(struct.pack(">QHHI", key, 1, 1, 0) for key in range(30))


@pytest.mark.parametrize(
    ("name", "data", "warnings"),
    [
        ("a.bin.zip", OTHERS + B3, 0),
        ("a.bin.gz", OTHERS + B3, 0),
        ("cut.bin", OTHERS + B3 + B3[:5], 1),
        ("misplaced.bin", B3 + OTHERS, 0),
    ],
    ids=["zip", "gzip", "cut", "misplaced"],
)
def test_a_book_may_be_packed_or_have_a_bad_entry(file, caplog, name, data, warnings):
    bot = bots.load(f"opener(random, book={str(file(name, data))!r})")
    choice = bot.choose(games.load("chess").start())
    assert choice.move == "b2b3" and "From the book" in choice.explanation
    assert ["entry 32: it is cut short" in each for each in caplog.messages] == [True] * warnings


def test_a_rule_file_may_be_packed(file):
    path = file("a.rules.gz", (ROOT / "assets/rules/tictactoe.rules").read_bytes())
    position = games.load("tictactoe").parse("XX.OO....")
    assert bots.load(f"rules({str(path)!r})").choose(position).move == "c3"
