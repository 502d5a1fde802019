"""Real files from many programs, against tables that were computed without our code."""

from functools import cache

import chess
import pytest
from sgfmill import sgf

import games
from games import formats
from games.go.records import Sgf
from games.text import decode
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
        game = sgf.Sgf_game.from_string(Sgf().decode(data, decode(data)))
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


@pytest.mark.parametrize("folder", ["chess/pgn", "checkers/pdn", "go/sgf"])
def test_other_programs_games_survive_being_written(read, folder):
    for file in reference(folder).iterdir():
        good = [each for each in records(f"{folder}/{file.name}")[:10] if hasattr(each, "moves")]
        for before, after in zip(good, read("".join(map(formats.write, good))), strict=True):
            assert (after.positions, after.moves) == (before.positions, before.moves)
            assert (after.players, after.result) == (before.players, before.result)
            assert (after.flagged, after.tags) == (before.flagged, before.tags)
            assert after.comments.keys() == before.comments.keys()
