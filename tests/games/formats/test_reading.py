import pytest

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
        ('[Event "x"]\n\n1 e4 e5 2 Nf3 Nc6 *', "chess", ["e2e4 e7e5 g1f3 b8c6"]),
        ("1 e4 e5\n2 Nf3 {a} 2 ... Nc6\n1 d4", "chess", ["e2e4 e7e5 g1f3 b8c6", "d2d4"]),
        ("1. e4± e5=+ 2. Qh5!?+- Nc6 3. Qxf7 + 1-0 (time)", "chess", ["e2e4 e7e5 d1h5 b8c6 h5f7"]),
        ('[Event "x"] 1 11-15 23-19 2 8-11 *', "checkers", ["11-15 23-19 8-11"]),
        ('[Event "x"] 1 f5 d6 2 c3 *', "othello", ["f5 d6 c3"]),
        ('[MoveList "1"][Game "puzzle8"][Position "123405786"] 5 6 1-0', "puzzle8", ["5 6"]),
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


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ("André", "柯洁")),
        ("utf-16", ("André", "柯洁")),
        ("cp1252", ("André", "Müller")),
        ("cp1251", ("Иванов", "Петров")),
        ("cp932", ("井山裕太", "山下敬吾")),
        ("gb18030", ("聂卫平", "马晓春")),
        ("cp949", ("이세돌", "박정환")),
        ("big5", ("周俊勳", "林海峰")),
    ],
)
@pytest.mark.parametrize("plain_games", [0, 300])
def test_encodings(read, encoding, names, plain_games):
    for game in ('[White "{}"]\n[Black "{}"]\n\n1. e4 *\n\n', "(;CA[UTF-8]SZ[9]PB[{}]PW[{}])\n"):
        text = game.format("Ann", "Bob") * plain_games + game.format(*names)
        assert read(text.replace("\n", "\r\n").encode(encoding))[-1].players == names


def test_utf_8_is_found_however_late_it_shows(read):
    assert read("1. d4 *\n" + "% padding\n" * 50_000 + GOOD_PGN)[1].players[0] == "André"


def test_shift_jis_that_does_not_say_so_loses_no_move_to_a_backslash(read):
    [record] = read("(;SZ[9]PB[黒]PW[白];B[ee];W[cc];B[gg]C[可能];W[cg])".encode("shift_jis"))
    assert (len(record.moves), record.comments) == (4, {3: "可能"})


def test_an_encoding_that_is_given_overrules_detection_and_the_file(read):
    assert (
        read('[White "Dvořák"] 1. e4'.encode("cp1250"), encoding="cp1250")[0].players[0] == "Dvořák"
    )
    mislabelled = "(;CA[gb2312]SZ[9]PB[Таль])"
    assert read(mislabelled.encode("koi8-r"), encoding="koi8-r")[0].players[0] == "Таль"
    assert read(mislabelled)[0].players[0] == "Таль"
    for name in ("klingon", "hex", "idna"):
        with pytest.raises(InputError, match=f"unknown encoding '{name}'"):
            read(GOOD_PGN, encoding=name)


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
        ("1. 11-15 *\n", '[FEN "B:W6,7,14,15:B2"] 1. 2x18 *\n', "2x11x18"),
        ("1. 11-15 *\n", '[Event "b"] 1. 9 13 22 18 *\n', "illegal move '9'"),
        ("1. 11-15 *\n", '[GameType "20"] 1. 32-28 *\n', "English checkers is 21"),
        (GOOD_SGF, "(;B[aa])", "sizes 2 to 13, not 19"),
        (GOOD_SGF, "(;SZ[9];B[zz])", "'zz' is not a point"),
        (GOOD_SGF, "(;SZ[9];B[aa]\n", "cut short"),
        (GOOD_SGF, "(;SZ[9]KM[nan])", "komi must be a number"),
        (GOOD_SGF, "(;GM[4]SZ[9])", "Go is GM[1]"),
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
    monkeypatch.setattr("games.plumbing.archives.LARGEST_FILE_MEGABYTES", 1)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read(GOOD_PGN + " " * 2**20)


def test_a_tag_may_have_a_few_unescaped_quotes_but_no_endless_run(read):
    [record] = read('[White "Jo "the Rook" Li"]\n\n1. e4 *')
    assert record.players[0] == 'Jo "the Rook" Li'
    [refusal] = read('[Event "a"]\n' + '[a "' * 100_000 + '"]\n\n1. e4 *')
    assert "cannot read" in str(refusal)


@pytest.mark.parametrize("after", ["\n", " ", '[Round "1"]'])
def test_a_tag_may_end_in_a_backslash_that_is_not_escaped(read, after):
    [record] = read(f'[Event "C:\\new"]\n[Site "Town Cup \\"]{after}1. e4 e5 *')
    assert (record.tags["Event"], record.tags["Site"]) == ("C:\\new", "Town Cup \\")
    assert len(record.moves) == 2 and read(formats.write(record)) == [record]


COLUMNS_E_AND_F = "".join(f";B[e{row}];W[f{row}]" for row in "abcdefghi") + ";B[];W[]"


@pytest.mark.parametrize(
    ("root", "komi", "warning"),
    [
        ("KM[375]RU[Chinese]AP[GNU Go:3.8]AP[foxwq]", 7.5, None),
        ("KM[650]RU[Japanese]AP[foxwq]", 6.5, None),
        ("KM[350]RU[Chinese]AP[foxwq]", 7, None),
        ("KM[50]AP[foxwq]", 0.5, None),
        ("KM[6.5]AP[foxwq]", 6.5, None),
        ("KM[375]", 7.5, "read as komi 7.5"),
        ("KM[3.75]RU[Chinese]", 7.5, "counts stones"),
        ("KM[75]", 75, "unlikely komi"),
        ("KM[375.0]", 375, "unlikely komi"),
        ("KM[6.05]", 6.05, "unlikely komi"),
    ],
)
def test_a_komi_is_read_as_it_is_meant_or_else_with_a_warning(read, root, komi, warning):
    [record] = read(f"(;SZ[9]{root}{COLUMNS_E_AND_F})")
    assert record.end.outcome().score == pytest.approx(9 - komi)
    assert [warning in each for each in record.warnings] == ([True] if warning else [])
    assert read(formats.write(record)) == [record]
    assert read(formats.write(Record.of(record.end)))[0].start.game.komi == komi


def test_positions_with_operations(tmp_path):
    file = tmp_path / "suite"
    file.write_text('# two\n4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+ Kd2; id "a; b"; hmvc 7;\n\nnone')
    problems = formats.read_positions(file, games.load("chess"))
    position, operations = next(problems)
    assert str(position).endswith(" 7 1")
    assert operations == {"bm": ["Ra8+", "Kd2"], "id": ["a; b"], "hmvc": ["7"]}
    with pytest.raises(InputError, match="line 4: bad chess position"):
        next(problems)
    skipped = []
    assert len(list(formats.read_positions(file, games.load("chess"), skip=skipped.append))) == 1
    assert [str(error)[:7] for error in skipped] == ["line 4:"]


def test_a_utf_16_file_that_is_cut_short_is_refused(read):
    with pytest.raises(InputError, match="UTF-16, but is damaged or cut short"):
        read(GOOD_PGN.encode("utf-16")[:-1])
