import shlex
import sys
import threading

import pytest

import bots
import games
from arena.protocols.gtp import GtpServer
from bots.random import RandomBot


def talk(game, script, bot=None):
    replies = []
    server = GtpServer(
        games.load(game), bot or bots.load("random", 1), bots.Limits(), replies.append
    )
    server.serve(script.split(";"))
    assert all(reply.endswith("\n") and "\n\n" not in reply for reply in replies)
    return [reply.strip() for reply in replies]


def test_replies_echo_the_id_and_comments_get_none():
    script = (
        "7 protocol_version\r;# note;;\tname # x;12 dance;known_command play;play b;3;quit;name"
    )
    assert talk("go", script) == [
        "=7 2",
        "= Plyground",
        "?12 unknown command",
        "= true",
        "? syntax error",
        "?3 unknown command",
        "=",
    ]


def test_columns_skip_i_and_a_colour_may_move_twice():
    replies = talk("go", "play B j9;play black H9;play b I9;play w J9;showboard")
    assert replies[:4] == ["=", "=", "? illegal move", "? illegal move"]
    assert replies[4].split("\n")[1] == ". . . . . . . X X"


def test_genmove_plays_its_move_and_undo_takes_it_back():
    script = (
        "boardsize 5;clear_board;reg_genmove w;showboard;genmove w;showboard;undo;showboard;undo"
    )
    *_, empty, move, played, _, undone, refusal = talk("go", script)
    assert (played.count("O"), undone, refusal) == (move != "= pass", empty, "? cannot undo")


def test_genmove_may_resign():
    class Hopeless(RandomBot):
        def think(self, position, search):
            return bots.Choice("A1", resigns=True)

    assert talk("go5", "genmove b;undo", Hopeless()) == ["= resign", "? cannot undo"]


def test_size_and_komi():
    script = "boardsize 19;boardsize x;boardsize 3;play b B2;komi -1.5;final_score;komi nan"
    assert talk("go", script) == [
        *("? unacceptable size", "? syntax error"),
        *("=", "=", "=", "= B+10.5", "? syntax error"),
    ]


def test_dead_stones_are_taken_off_and_play_can_resume_after_two_passes():
    walls = "".join(f"play b D{row};play w F{row};play b E{row};" for row in range(1, 10))
    script = (
        f"{walls}play w A5;play b pass;play w pass;final_status_list dead;final_score;play b A4"
    )
    assert talk("go", script)[-3:] == ["= A5", "= B+1.5", "="]


def test_handicaps():
    replies = talk("go", "fixed_handicap 2;fixed_handicap 2;clear_board;set_free_handicap A1 A1")
    assert replies == ["= C3 G7", "? board not empty", "=", "? bad vertex list"]


@pytest.mark.parametrize(("size", "count"), [(9, 2), (9, 10), (9, 80), (13, 17), (7, 5), (2, 3)])
def test_a_free_handicap_may_be_any_that_leaves_a_liberty(size, count):
    script = f"boardsize {size};place_free_handicap {count};showboard;genmove w"
    _, placed, board, move = talk("go", script)
    assert len(set(placed.split()[1:])) == board.count("X") == count
    assert move.startswith("= ")


def test_too_large_a_handicap_is_refused():
    script = "fixed_handicap 10;place_free_handicap 81;place_free_handicap 1;boardsize 5"
    replies = talk("go", f"{script};fixed_handicap 2")
    assert replies.count("? invalid number of stones") == 4


def test_loadsgf(tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[3];B[bb];W[aa])")
    replies = talk("go", f"loadsgf {tmp_path}/a.sgf 2;showboard;loadsgf {tmp_path}/none")
    assert replies == ["=", "= \n. . .\n. X .\n. . .", "? cannot load file"]


@pytest.mark.parametrize("passing", ["", "play b pass;", "genmove b;"])
def test_an_othello_pass_may_go_unannounced(passing):
    moves = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
    opening = "".join(f"play {'bw'[index % 2]} {move};" for index, move in enumerate(moves))
    *replies, refusal = talk("othello", f"set_game Othello;{opening}{passing}play w e3;play w f6")
    assert set(replies) <= {"=", "= pass"} and refusal == "? illegal move"


@pytest.mark.parametrize("name", ["go(size=4, komi=0.5)", "othello"])
def test_our_own_client_plays_a_whole_game_through_the_command(name):
    game = games.load(name)
    command = shlex.join([sys.executable, "-P", "-m", "arena", "serve", game.name, "random"])
    position = game.parse(str(game.start().play(game.start().legal_moves()[0])))
    with bots.load(f"gtp({command!r})") as served:
        while not position.outcome():
            position = position.play(served.choose(position).move)
    assert position.ply > 1


def stream(game, bot, script, limits=None):
    """Send lines as a GUI does. `None` waits for a report from the analysis under way."""
    said, reported = [], threading.Event()

    def say(text):
        said.append(text)
        if text.startswith("info"):
            reported.set()

    def lines():
        for line in script:
            if line is None:
                assert reported.wait(240)
            else:
                yield line

    GtpServer(games.load(game), bots.load(bot, 1), limits or bots.Limits(), say).serve(lines())
    return "".join(f"{text}\n" for text in said).split("\n\n")


def reported_moves(reply):
    """Read the last report as Sabaki does: pairs of words, and then the line after `pv`."""
    last = [line for line in reply.split("\n") if line.startswith("info ")][-1]
    moves = []
    for entry in last.split("info ")[1:]:
        pairs, line = (part.split() for part in entry.split(" pv "))
        moves.append(dict(zip(pairs[::2], pairs[1::2], strict=True)) | {"pv": line})
    return moves


@pytest.mark.parametrize("command", ["lz-analyze 1", "lz-analyze W interval 1 ownership true"])
def test_an_analysis_reports_until_the_next_line(command):
    script = ["play b C3", f"7 {command}", None, "8 name", "showboard", "list_commands"]
    _, analysis, name, board, commands, _ = stream("go5", "mcts", script)
    assert analysis.startswith("=7\ninfo move ") and name == "=8 Plyground"
    assert board.count("O") == 0 and "lz-genmove_analyze" in commands.split()
    moves, position = reported_moves(analysis), games.load("go5").start().play("C3")
    assert [int(each["order"]) for each in moves] == list(range(len(moves)))
    for each in moves:
        assert int(each["visits"]) > 0 and 0 <= int(each["winrate"]) <= 10_000
        assert position.play_all(each["pv"]).history[1] == each["move"]
    assert int(moves[0]["winrate"]) < 5000  # White cannot live against the centre of 5x5.


def test_genmove_analyze_plays_among_the_moves_allowed():
    script = ["lz-genmove_analyze b 10 allow b A1,B1 1 avoid b B1 3 avoid w A1 1", "showboard"]
    reply, board, _ = stream("go5", "mcts", script, bots.Limits(nodes=500))
    assert reply.startswith("=\ninfo ") and reply.endswith("\nplay A1")
    assert [each["move"] for each in reported_moves(reply)] == ["A1"]
    assert board.endswith("X . . . .")


def test_an_analysis_ends_with_the_input_and_a_bad_one_never_starts():
    script = ["lz-analyze soon", "lz-analyze b 10 avoid b", "lz-analyze 10"]
    assert stream("go5", "random", script) == ["? syntax error", "? syntax error", "=", ""]
