"""Real files from many programs, against tables that were computed without our code."""

import io
import re
from functools import cache

import chess
import chess.pgn
import pytest
from sgfmill import sgf

import games
from games import formats
from games.formats.format import Sample
from games.go.records import Sgf
from games.plumbing.archives import Member
from games.plumbing.text import read_text
from games.record import Record
from tests.support import reference, reference_rows


@cache
def records(name):
    return list(formats.read(reference(name)))


def test_pgn():
    rows = reference_rows("chess/pgn_expected.tsv")
    for row in rows:
        record = records(f"chess/pgn/{row['file']}")[int(row["game"]) - 1]
        expected = (int(row["main_line_plies"]), row["result"], chess.Board(row["final_fen"]).fen())
        assert (len(record.moves), record.result, str(record.end)) == expected, row
    assert sum(len(records(f"chess/pgn/{file}")) for file in {r["file"] for r in rows}) == len(rows)


def test_pgn_openings_reach_their_epd():
    ends = [record.end.key for record in records("chess/openings_500.pgn")]
    problems = formats.read_positions(reference("chess/openings_500.epd"), games.load("chess"))
    assert ends == [position.key for position, _ in problems]


def test_pdn():
    rows = reference_rows("checkers/pdn_expected.tsv")
    for row in rows:
        record = records(f"checkers/pdn/{row['file']}")[int(row["game"]) - 1]
        if row["note"]:
            # The table gives up at an ambiguous capture, which the later moves settle.
            assert len(record.moves) == int(row["main_line_plies"])
        else:
            expected = (int(row["main_line_plies"]), row["result_tag"], row["final_fen"])
            assert (len(record.moves), record.result, str(record.end)) == expected, row
    files = {row["file"] for row in rows}
    assert sum(len(records(f"checkers/pdn/{file}")) for file in files) == len(rows)


def test_sgf():
    for row in reference_rows("go/sgf_expected.tsv"):
        (record,) = records(f"go/sgf/{row['file']}")
        assert len(record.moves) == int(row["main_line_moves"]), row
        assert record.moves.count("pass") == int(row["passes"])
        assert (str(record.end)[:-2], record.result) == (row["final_board"], row["RE"] or "*")
        assert record.start.game.komi == float(row["KM"])
        if row["note"]:
            assert "repeats" in record.flagged[len(record.moves) - 1]


def test_sgf_names_its_own_encoding():
    for row in reference_rows("go/sgf_encodings_expected.tsv"):
        data = reference(f"go/sgf_encodings/{row['file']}").read_bytes()
        game = sgf.Sgf_game.from_string(Sgf().text(Sample.of(Member(data, ".sgf"))))
        assert (game.get_player_name("b"), game.get_player_name("w")) == (row["PB"], row["PW"])
        assert game.get_last_node().get("C") == row["last_comment"]


def test_othello_pgn_and_transcripts(read):
    rows = reference_rows("othello/wthor_2021.tsv")
    plain = read("\n".join(row["transcript"] for row in rows))
    for row, tagged, bare in zip(rows, records("othello/wthor_2021.pgn"), plain, strict=True):
        black, white = map(int, row["recorded_score"].split("-"))
        assert (tagged.result, tagged.moves) == (row["recorded_score"], bare.moves)
        assert tagged.end.outcome().score == black - white
        assert tagged.moves.count("pass") == int(row["passes"])


def test_wthors_binary_form():
    played = records("othello/WTH_2025.wtb")
    assert len(played) == 2010
    assert ("".join(played[0].moves[:8]), played[0].result) == ("f5d6c5f4e3c6d3f6", "31-33")
    for record in played:
        black, white = map(int, record.result.split("-"))
        assert record.end.outcome() is None or record.end.outcome().score == black - white


@pytest.mark.parametrize(
    ("name", "count"),
    [("chess/rated_games.pgn.gz", 9000), ("othello/wthor_2016_2019.pgn.gz", 8840)],
)
def test_compressed_databases(name, count):
    assert sum(isinstance(each, Record) for each in formats.read(reference(name))) == count


def test_other_othello_files():
    assert [len(record.moves) for record in records("othello/xot_500.txt")] == [8] * 500
    assert len(records("othello/ggs_2003.ggf")) == 12
    for record in records("othello/ggs_2003.ggf"):
        assert record.end.outcome().score == float(record.result)
    (playok,), (flyordie,) = records("othello/playok.pgn"), records("othello/flyordie.pgn")
    assert (playok.players, playok.end.outcome().score) == (("alcupone", "lk16"), 30)
    assert [str(flyordie.end)[:64].count(mark) for mark in "XO"] == [22, 36]


@pytest.mark.parametrize(
    ("name", "game", "count", "operation", "operands"),
    [
        ("chess/wac.epd", "chess", 300, "id", ["WAC.001"]),
        ("chess/mates_300.epd", "chess", 300, "pv", ["Nf6+", "gxf6", "Bxf7#"]),
        ("chess/perft_double_check.epd", "chess", 184, "d4", ["23441"]),
        ("othello/fforum-1-19.obf", "othello", 19, "g8", ["+18"]),
    ],
)
def test_files_of_positions(name, game, count, operation, operands):
    problems = list(formats.read_positions(reference(name), games.load(game)))
    assert (len(problems), problems[0].operations[operation]) == (count, operands)


def names(*patterns):
    root = reference("chess").parent
    return [str(file.relative_to(root)) for pattern in patterns for file in root.glob(pattern)]


def written(name):
    return "".join(map(formats.write, records(name)))


@pytest.mark.parametrize(
    "pattern", ["chess/**/*.pgn", "*/pdn/*", "go/sgf/*", "othello/*.[pg]g[nf]"]
)
def test_other_programs_games_survive_being_written(read, pattern):
    assert names(pattern)
    for name in names(pattern):
        for before, after in zip(records(name), read(written(name)), strict=True):
            assert after == before, name
            assert (after.positions, after.moves) == (before.positions, before.moves)
            assert (after.flagged, after.comments) == (before.flagged, before.comments)
            assert all(node.position for _, node in after.tree().walk())


def python_chess_games(text):
    """List each game's tags and nodes. python-chess would take a blank line for a game's end."""
    file = io.StringIO(text.replace('"]\n\n[', '"]\n['))
    found = []
    while game := chess.pgn.read_game(file):
        assert not game.errors
        nodes, waiting = [], [game]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.variations)
            move = node.move.uci() if node.move else "--" if node.parent else ""
            notes = [
                [each.strip() for each in texts if each.strip()]
                for texts in (node.comments, getattr(node, "starting_comments", []))
            ]
            nodes.append((move, len(node.variations), *notes, node.nags))
        tags = {name: value for name, value in game.headers.items() if name not in ("FEN", "SetUp")}
        found.append((game.board().fen(), tags, nodes))
    return found


def test_python_chess_finds_the_same_trees_in_the_original_in_ours_and_in_what_we_write():
    for name in names("chess/**/*.pgn"):
        original = python_chess_games(read_text(reference(name)))
        assert python_chess_games(written(name)) == original, name
        for record, (_, _, nodes) in zip(records(name), original, strict=True):
            assert nodes == [
                (
                    each.move,
                    len(each.children),
                    each.comments,
                    each.starting_comments,
                    {*each.glyphs},
                )
                for _, each in record.tree().walk()
            ], name


def test_every_comment_of_a_pdn_file_is_written_again():
    for name in names("*/pdn/*"):
        original, ours = (
            [each.strip() for each in re.findall(r"\{([^}]*)\}", text) if each.strip()]
            for text in (read_text(reference(name)), written(name))
        )
        assert ours == original, name


def sgfmill_nodes(data):
    nodes, waiting = [], [sgf.Sgf_game.from_bytes(data).get_root()]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node)
        properties = {name: node.get_raw_list(name) for name in node.properties() if name != "CA"}
        nodes.append((len(node), properties | {"C": node.has_property("C") and node.get("C")}))
    return nodes


def test_sgfmill_finds_the_same_trees_in_the_original_and_in_what_we_write():
    for name in names("go/sgf/*"):
        original = sgfmill_nodes(reference(name).read_bytes())
        assert sgfmill_nodes(written(name).encode()) == original, name
        children = [len(node.children) for _, node in records(name)[0].tree().walk()]
        assert children == [count for count, _ in original]
