"""Any bytes give records or one clear line, and what we write reads back equal."""

import gzip
import io
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import games
from games import InputError, formats
from games.record import Record
from tests.games.formats.samples import wthor

thorough = settings(max_examples=150, suppress_health_check=list(HealthCheck))

MOVETEXT = (
    '[Event "a"]|[Event "b"]|[FEN "|"]|1.|2|1...|*|1-0|{|}|{a}|(|)|(|)|$1|!|+-|;|\n|\n\n|\\|"|%|ab'
)
LANGUAGES = {
    "PGN": ('[Event "a"] 1. e4', f"{MOVETEXT}|e4|d4|e5|c5|Nf3!|--|O-O|٣"),
    "PDN": ('[GameType "21"] 1. 11-15', f"{MOVETEXT}|9-14|22-18|23-19*|15x22|25x18|1-1"),
    "Othello PGN": ('[Event "a"] 1. f5', f"{MOVETEXT}|d6|f6|e6|c3|--|pa|33-31"),
    "move list": ('[MoveList "1"][Game "tictactoe"] b2', f'{MOVETEXT}|a1|c3|b1|[X "?"]'),
    "transcript": (
        "f5",
        'd6|c3|pa|*|1-0|\nf5|#|[Comment1 "a"]|[A "b"]|[Movetext "|f5 (e6)|"]|\\|{|(',
    ),
    "GGF": (
        "(;GM[Othello]",
        "B[f5/1/2]|W[d6]|W[pa]|C[a]|XY[b]|XY[c]|BO[8 |TY[8]|]|;)|;)|(;GM[Othello]",
    ),
    "SGF": (
        "(;SZ[3]",
        ";B[aa]|;W[bb]|;B[ab]|;W[ba]|;W[]|B[tt]|;B[zz]|;|(;|)|)|)|AB[aa:cc]|AB[ab]|AW[cc]|AE[aa]|AW[|]"
        "|PL[W]|HA[2]|C[a]|C[]|TE[1]|BM[1]|NAG[3]|XY[\\]]|KM[375]|RE[1-0]|DT[2020.01.02]|PB[ é ]"
        '|GC[a [B "c"\\]]|CA[utf-16]|\n|\\',
    ),
}


def outcomes(read, contents, name="games"):
    """Return the records, having checked that all else is one line of refusal."""
    try:
        found = read(contents, name)
    except InputError as error:
        found = [error]
    assert all(isinstance(each, Record) or "\n" not in str(each) for each in found)
    return [each for each in found if isinstance(each, Record)]


@pytest.mark.parametrize("language", LANGUAGES)
@thorough
@given(data=st.data())
def test_any_jumble_of_a_formats_words_is_refused_or_reads_back_equal(read, language, data):
    start, words = LANGUAGES[language]
    pieces = data.draw(st.lists(st.sampled_from(words.split("|")), max_size=14))
    ending = {"SGF": ")", "GGF": ";)"}.get(language, "")
    for record in outcomes(read, " ".join([start, *pieces, ending])):
        assert [node.move for node in record.tree().main_line() if node.move] == [*record.moves]
        assert read(formats.write(record)) == [record]


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.pgn"), data)
    return packed.getvalue()


GOOD_FILES = {
    "PGN": '[Event "é"]\n\n1. e4 $1 {a} (1. d4 d5) e5 *\n'.encode(),
    "UTF-16": "1. 11-15 {é} (1. 9-14) 23-19 *".encode("utf-16"),
    "SGF": "(;CA[gbk]SZ[5]AB[aa]C[围棋](;W[bb])(;W[cc]))".encode("gbk"),
    "transcript": b'f5d6 * [Transcript "1"] [Movetext "1. f5 (1. e6) d6"]',
    "GGF": b"(;GM[Othello]TY[8]B[f5//1]W[d6];)",
    "WTHOR": wthor("f5 d6 c3", "f5 f6"),
    "gzip": gzip.compress(b"1. e4 e5 *", mtime=0),
    "zip": zipped(b"1. e4 e5 *"),
}


@pytest.mark.parametrize("kind", GOOD_FILES)
@thorough
@given(
    st.lists(st.tuples(st.integers(0, 200), st.integers(0, 9), st.binary(max_size=9)), max_size=3)
)
def test_any_damage_gives_records_or_one_line_of_refusal(read, kind, edits):
    data = GOOD_FILES[kind]
    for place, removed, inserted in edits:
        data = (
            data[: place % (len(data) + 1)] + inserted + data[place % (len(data) + 1) + removed :]
        )
    records = outcomes(read, data)
    assert edits or records
    for record in records:
        assert read(formats.write(record))[0].moves == record.moves


@thorough
@given(
    st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"BZh", b"\xfd7zXZ\0", b"(\xb5/\xfd"]),
    st.binary(),
)
def test_any_bytes_give_records_or_one_line_of_refusal(read, tmp_path, start, rest):
    outcomes(read, start + rest)
    with suppress(InputError):
        problems = formats.read_positions(tmp_path / "games", games.load("chess"))
        assert all(isinstance(each, formats.Problem) for each in problems)


LETTERS = st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"], exclude_characters="}")
AWKWARD = st.sampled_from([*'{()[]";\\%$*', "1-0", "1. ", "\n", "\n\n", '[A "b"]', "CA[gbk]"])
TEXTS = st.lists(LETTERS | AWKWARD, max_size=6).map(lambda pieces: f"a{''.join(pieces)}z")
LINES = TEXTS.map(lambda text: text.replace("\n", " "))
COMMENTS = TEXTS.filter(lambda text: '\n[A "' not in text)


@pytest.mark.parametrize(
    "spec", ["tictactoe", "puzzle8", "checkers", "othello", "chess", "go(size=3)"]
)
@settings(thorough, max_examples=60)
@given(data=st.data())
def test_any_tree_reads_back_equal(read, spec, data):
    game = games.load(spec)
    start = game.parse(str(game.start().play(game.start().legal_moves()[0])))
    start = (
        game.shuffle(1, 9) if game.is_puzzle else data.draw(st.sampled_from([game.start(), start]))
    )
    players = tuple(data.draw(LINES) for _ in game.sides)
    record = Record.of(start, "*", players, {"Event": data.draw(LINES), "Own": data.draw(LINES)})
    nodes = [root := record.tree()]
    for _ in range(data.draw(st.integers(0, 15))):
        node = data.draw(st.sampled_from(nodes[::-1]))
        if moves := node.position.legal_moves():
            nodes.append(node.play(data.draw(st.sampled_from(moves))))
    is_sgf = game.record_format == "sgf"
    for node in data.draw(st.lists(st.sampled_from(nodes), max_size=4)):
        node.comments = data.draw(st.lists(COMMENTS, max_size=1 if is_sgf else 2))
        if node.parent:
            node.glyphs = data.draw(st.lists(st.integers(0, 255), max_size=2))
        if node.parent and node.parent.children[0] is not node and not is_sgf:
            node.starting_comments = data.draw(st.lists(COMMENTS, max_size=1))
    data.draw(st.sampled_from(nodes)).promote()
    written = record.with_tree(root)
    assert read(formats.write(written) * 2) == [written, written]
    assert read(formats.write(replace(written, source=None)))[0].moves == written.moves
