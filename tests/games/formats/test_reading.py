from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import games
from games import InputError, formats
from games.record import Record

GOOD_PGN = '[Event "a"]\n[White "André"]\n\n1. e4 e5 *\n\n'
GOOD_SGF = "(;SZ[9];B[aa];W[bb])\n"


@pytest.mark.parametrize(
    ("text", "game", "moves"),
    [
        ('[Event "a"]\n\n\n1. e4 e5 *', "chess", ["e2e4 e7e5"]),
        ("My games\n\n" + GOOD_PGN + "The second\n" + GOOD_PGN, "chess", ["e2e4 e7e5"] * 2),
        ("1.e4!? $1 (1.d4 {)} (1.c4) 1-0) ; e6\n%c5\n1...e5 +- 2.nf3", "chess", ["e2e4 e7e5 g1f3"]),
        ("1. e4 e5\n2. Nf3\n1. d4 d5", "chess", ["e2e4 e7e5 g1f3", "d2d4 d7d5"]),
        ("e2e4 e7e5\nd4 d5", "chess", ["e2e4 e7e5", "d2d4 d7d5"]),
        ("1. c4 c5 2. g3 *", "chess", ["c2c4 c7c5 g2g3"]),
        (
            '[FEN "4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1"] 1. 0-0 Kd7 2. Rf2',
            "chess",
            ["e1g1 e8d7 f1f2"],
        ),
        ("1. c4 c5 2. c6 *", "othello", ["c4 c5 c6"]),
        ("F5D6C3\n\n# note\nf5 f6, e6 1-0\n", "othello", ["f5 d6 c3", "f5 f6 e6"]),
        ("d3c3b3b2f5a3a1c1e3", "othello", ["d3 c3 b3 b2 f5 a3 a1 c1 pass e3"]),
        ("1. 11 - 15 23-19! 1-1\n1. 9-14 *", "checkers", ["11-15 23-19", "9-14"]),
        ('[FEN "B:W6,14:B2"] 1. 2-18 1-1', "checkers", ["2x9x18"]),
        ('[FEN "B:W6,15:B1"] 1. 1-19 1-1', "checkers", ["1x10x19"]),
        ('[FEN "B:W21-32:B1-12."] 1. 11-15 *', "checkers", ["11-15"]),
        ('[FEN "B:W:B1"]\n\n[FEN "W:W:B1"]', "checkers", ["", ""]),
        ('[FEN "B:W6,7,14,15:B2"] 1. 2x18 7-3 *', "checkers", ["2x9x18 7-3"]),
        ('[FEN "B:W6,7,14,15:B2"] 1. 2x18 6-1 *', "checkers", ["2x11x18 6-1"]),
        ("(;SZ[9]C[\\\\];B[aa];W[bb])", "go", ["A9 B8"]),
        ("(;SZ[9];B[];W[tt])", "go", ["pass pass"]),
        ("junk (;SZ[5](;B[aa]C[)](;W[bb])(;W[cc]))(;B[cc]))", "go5", ["A5 B4"]),
        ("b2 a1\nB2,c3\n", "tictactoe", ["b2 a1", "b2 c3"]),
    ],
)
def test_files_as_people_write_them(read, text, game, moves):
    records = read(text, "a.sgf" if "SZ" in text else "games")
    assert [" ".join(record.moves) for record in records] == moves
    assert {record.start.game.name for record in records} == {game}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    for text in (GOOD_PGN, "(;CA[UTF-8]SZ[9]PB[André];B[aa])"):
        assert read(text.replace("\n", "\r\n").encode(encoding))[0].players[0] == "André"


def test_a_second_byte_that_looks_like_a_backslash(read):
    assert read("(;SZ[9]PB[表]CA[Shift_JIS];B[aa])".encode("shift_jis"))[0].players[0] == "表"


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (GOOD_PGN, '[Event "b"]\n1. e4 e4 *\n\n', "ply 2: illegal move 'e4'"),
        (GOOD_PGN, '[Event "b"]\n1. e4 {oops\n\n', "a comment is never closed"),
        (GOOD_PGN, '[Event "b"]\n1. e4 (1. d4 *\n\n', "a variation is never closed"),
        (GOOD_PGN, '[Event "b]\n1. e4 *\n\n', "cannot read"),
        (GOOD_PGN, '[FEN "8/8"]\n*\n\n', "bad chess position"),
        (GOOD_PGN, '[Variant "Atomic"]\n1. e4 *\n\n', "'Atomic'"),
        (GOOD_PGN, '[Event "b"] 1. e4 ' + "(" * 1001 + ")" * 1001 + "*\n", "1,000 deep"),
        (GOOD_PGN, '[Event "b"] ' + "Nf3 Nf6 Ng1 Ng8 " * 3001 + "*\n", "12,000 plies"),
        ("1. 11-15 *\n", '[FEN "B:W6,7,14,15:B2"] 1. 2x18 *\n', "2x11x18"),
        ("1. 11-15 *\n", '[GameType "20"] 1. 32-28 *\n', "English checkers is 21"),
        (GOOD_SGF, "(;B[aa])", "sizes 2 to 13, not 19"),
        (GOOD_SGF, "(;SZ[9];B[zz])", "'zz' is not a point"),
        (GOOD_SGF, "(;SZ[9];B[aa]\n", "cut short"),
        (GOOD_SGF, "(;SZ[9]KM[nan])", "komi must be a number"),
        (GOOD_SGF, "(;GM[4]SZ[9])", "Go is GM[1]"),
        (GOOD_SGF, "(;SZ[9]" + "(;C[]" * 1001 + ")" * 1002, "1,000 deep"),
        ("f5d6\n", "f5f5\n", "ply 2: illegal move 'f5'"),
        ("f5d6\n", "f5z9\n", "cannot read"),
        ("(;GM[Othello]B[f5];)\n", "(;GM[Othello]B[f5]\n", "cut short"),
        ('[MoveList "1"][Game "tictactoe"] b2 *\n', '[MoveList "2"] b2 *\n', "version '2'"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_game_is_reported_by_number_and_the_rest_load(read, good, bad, cause):
    first, error, last = read(good + bad + good)
    assert first == last and first.moves
    assert str(error).startswith("game 2: ") and cause in str(error)


@pytest.mark.parametrize("null", ["--", "Z0"])
def test_a_null_move_is_flagged(read, null):
    (record,) = read(f"1. e4 {null} 2. d4 *")
    assert (record.moves, record.flagged) == (("e2e4", "--", "d2d4"), {1: "a null move"})
    assert str(record.end) == "rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2"


def test_play_past_an_unclaimed_draw_is_flagged(read):
    (record,) = read("1. " + "Nf3 Nf6 Ng1 Ng8 " * 2 + "e4 e5 *")
    assert record.flagged == {8: "the game was over (threefold repetition)"}
    (record,) = read('[FEN "W:WK32:BK1"] ' + "32-28 1-5 28-32 5-1 " * 2 + "32-27 *")
    assert list(record.flagged) == [8] and str(record.end) == "B:WK27:BK1"


def test_sgf_set_up_stones(read):
    (record,) = read("(;SZ[9]HA[6]AB[dd:ef];W[aa])")
    assert (str(record.start).count("X"), record.start.player, record.flagged) == (6, 1, {})
    (record,) = read("(;SZ[5]AW[aa][ba]AB[ab][bb];AE[ba]AB[cc];B[ba];AW[ee];W[dd])")
    assert str(record.start) == "O..../XX.../..X../...../..... X"
    assert str(record.end) == ".X.../XX.../..X../...O./....O X"
    assert read(formats.write(record)) == [record]


@pytest.mark.parametrize(
    ("moves", "why", "end"),
    [
        (";B[ba];W[cc];B[ab];W[aa]", "suicide", ".X./X../..O X"),
        (";B[aa];W[aa]", "occupied", "O../.../... X"),
        (";B[aa];B[bb]", "not Black's turn", "X../.X./... O"),
        (";B[];W[];B[aa]", "over", "X../.../... O"),
    ],
)
def test_a_forbidden_go_move_is_played_and_flagged(read, moves, why, end):
    (record,) = read(f"(;SZ[3]{moves})")
    assert why in record.flagged[len(record.moves) - 1] and str(record.end) == end
    assert read(formats.write(record)) == [record]


@pytest.mark.parametrize(
    ("result", "standard"),
    [("B+R", "1-0"), ("28-36", "0-1"), ("1-1", "1/2-1/2"), ("-4.0", "0-1"), ("Void", "*")],
)
def test_standard_results(read, result, standard):
    assert read(f"(;SZ[9]RE[{result}])")[0].standard_result == standard


def test_the_caller_can_name_the_game(read):
    assert read("c4 c5", game=games.load("chess"))[0].moves == ("c2c4", "c7c5")
    assert read("c3 b2", game=games.load("go5"))[0].moves == ("C3", "B2")
    assert read("1. c4 c5 *", game=games.load("othello"))[0].moves == ("c4", "c5")
    assert read(GOOD_SGF, game=games.load("chess"))[0].start.game.name == "go"


@pytest.mark.parametrize("contents", ["", "Dear Sir,\nhello.", bytes(range(256))])
def test_a_file_without_games_is_refused(read, contents):
    with pytest.raises(InputError, match="holds no games"):
        read(contents)


def test_a_huge_file_is_refused(read, monkeypatch):
    monkeypatch.setattr("games.text.LARGEST_FILE_MEGABYTES", 1)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read(GOOD_PGN + " " * 2**20)


def test_a_tag_may_have_a_few_unescaped_quotes_but_no_endless_run(read):
    [record] = read('[White "Jo "the Rook" Li"]\n\n1. e4 *')
    assert record.players[0] == 'Jo "the Rook" Li'
    [refusal] = read('[Event "a"]\n' + '[a "' * 100_000 + '"]\n\n1. e4 *')
    assert "cannot read" in str(refusal)


PIECES = (
    '[Event "a"]|[FEN "|"]|[Game "go5"]|1.|e4|--|O-O|11-15|f5|d6|pa|*|1-0|{|}|(|)|\n|\n\n| |\\|"'
    "|(;SZ[3]|;B[aa]|;W[]|AB[aa:cc]|AW[|]|PL[W]|CA[utf-16]|(;GM[Othello]|B[f5]|;)|BO[8 |\0|٣"
)


@settings(max_examples=300, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.sampled_from(PIECES.split("|"))).map("".join))
def test_nonsense_is_bad_input_and_no_crash(read, text):
    with suppress(InputError):
        for record in read(text):
            assert isinstance(record, InputError) or read(formats.write(record))


def test_positions_with_operations(tmp_path):
    file = tmp_path / "suite"
    file.write_text('# two\n4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+ Kd2; id "a; b"; hmvc 7;\n\nnone')
    problems = formats.read_positions(file, games.load("chess"))
    position, operations = next(problems)
    assert str(position).endswith(" 7 1")
    assert operations == {"bm": ["Ra8+", "Kd2"], "id": ["a; b"], "hmvc": ["7"]}
    with pytest.raises(InputError, match="line 4: bad chess position"):
        next(problems)


@settings(suppress_health_check=list(HealthCheck))
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"(;CA[gbk]SZ[9]C["]), st.binary())
def test_any_bytes_are_games_or_one_line_of_refusal(read, start, rest):
    try:
        records = read(start + rest)
    except InputError as error:
        records = [error]
    assert all(isinstance(each, Record) or "\n" not in str(each) for each in records)


def test_a_utf_16_file_that_is_cut_short_is_refused(read):
    with pytest.raises(InputError, match="UTF-16, but is damaged or cut short"):
        read(GOOD_PGN.encode("utf-16")[:-1])
