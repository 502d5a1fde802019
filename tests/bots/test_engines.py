"""`uci` and `gtp`, with Debian's engines and with a scripted one."""

import json
import math
import shlex
import sys
import threading

import pytest

import bots
import games
from arena.clock import TimeControl
from arena.referee import Referee
from bots import Limits
from bots.fault import BotFault
from bots.outside import confinement, traffic
from tests.support import program, random_game

CHESS, GO, OTHELLO = map(games.load, ("chess", "go5", "othello"))
MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 0 1"
SCRIPTED = """
import json, sys
replies = json.loads(sys.argv[1])
for line in sys.stdin:
    print(line, end="", file=sys.stderr, flush=True)
    reply = replies.get(line.split()[0], replies[""])
    if reply == "exit":
        sys.exit(9)
    print(reply, end="", flush=True)
"""
UCI = {
    "": "",
    "uci": "hello\noption name Skill Level type spin default 1 min 0 max 20\n"
    "option name Threads type spin default 4 min 1 max 8\r\nuciok\r\n",
    "isready": "readyok\n",
    "go": "bestmove e2e4\n",
}
GTP = {"": "=\n\n", "list_commands": "= play\ntime_settings\ntime_left\n\n", "genmove": "= c3\n\n"}


@pytest.fixture
def scripted(tmp_path, monkeypatch):
    """Load an engine that gives fixed replies, and logs each command."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "engine.py").write_text(SCRIPTED)
    loaded = []

    def load(kind, options="", **replies):
        usual = UCI if kind == "uci" else GTP
        command = shlex.join([sys.executable, "-S", "engine.py", json.dumps(usual | replies)])
        loaded.append(bots.load(f"{kind}({command!r}, {options})"))
        return loaded[-1]

    yield load
    for bot in loaded:
        bot.close()


def play(position, players, limits, plies=1000):
    while not position.outcome() and position.ply < plies:
        choice = players[position.player].choose(position, limits)
        position = position.play(choice.move)
    return position


def test_stockfish_mates_a_random_player_game_after_game():
    program("stockfish")
    with bots.load("uci('stockfish', Hash=1, skill_level=20)") as engine:
        for side in (0, 1):
            engine.new_game(side)
            players = {side: engine, 1 - side: bots.load("random", side)}
            assert play(CHESS.start(), players, Limits(depth=4)).outcome().winner == side


def test_stockfish_reports_its_search_and_stops_when_told():
    with bots.load(f"uci({program('stockfish')!r}, MultiPV=2)") as engine:
        reports = []
        choice = engine.choose(CHESS.parse(MATE_IN_TWO), Limits(depth=8), report=reports.append)
        assert (choice.mate, choice.value, choice.depth) == (2, 1, 8)
        assert choice.line == ["d5f6", "g7f6", "c4f7"] and choice.nodes > 0 and len(reports) > 1
        stop = threading.Event()
        endless = Limits(math.inf)
        choice = engine.choose(CHESS.start(), endless, stop=stop, report=lambda _: stop.set())
        assert abs(choice.score) < 2 and abs(choice.value) < 1


def test_glaurung_plays_on_a_clock():
    program("glaurung")
    with bots.load("uci('glaurung')") as engine:
        players = (engine, bots.load("random", 1))
        assert play(CHESS.start(), players, Limits.on_clock(2, 0.01), plies=6).ply == 6


def test_gnu_go_wins_from_a_set_up_position():
    program("gnugo")
    start = games.load("go(size=7, komi=3)").parse(
        "......./" * 3 + "...X..O/" + "......./" * 2 + "....... O"
    )
    with bots.load("gtp('gnugo --mode gtp --level 1 --chinese-rules')", 1) as engine:
        end = play(start, (engine, bots.load("random", 1)), Limits(depth=1))
    assert end.outcome().winner == 0 and not end.game.dead_stones(end)


def test_rhino_plays_through_passes_and_from_a_set_up_position():
    program("gtp-rhino")
    passing = OTHELLO.start().play_all(["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    with bots.load("gtp('gtp-rhino -l 1 -b 0')") as engine:
        for start in (passing, OTHELLO.parse(str(passing)), OTHELLO.parse(str(passing.previous))):
            assert play(start, (engine, engine), Limits(seconds=5)).outcome()


def test_what_a_uci_engine_is_told(scripted):
    engine = scripted(
        "uci", "Skill_Level=3", go="info depth 2 score cp -50 pv e2e4 zz\nbestmove e2e4\n"
    )
    choice = engine.choose(CHESS.start().play_all(["a2a3", "a7a6"]), Limits.on_clock(10, 0.5))
    assert (choice.score, choice.depth, choice.line) == (-0.5, 2, ["e2e4"])
    engine.choose(CHESS.parse("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"), Limits(0.25, nodes=9))
    assert [line for line in engine.log.splitlines() if line != "hello"][:9] == [
        "uci",
        "setoption name Threads value 1",
        "setoption name Skill Level value 3",
        "ucinewgame",
        "isready",
        "position startpos moves a2a3 a7a6",
        "go wtime 10000 btime 10000 winc 500 binc 500",
        "position fen 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1",
        "go movetime 250 nodes 9",
    ]
    assert [file.name for file in engine.files()][1:] == ["engine.py"]


def test_a_uci_engine_is_told_both_clocks_and_the_moves_to_go(scripted):
    engine = scripted("uci", go="bestmove a7a6\n")
    times = {"clock": 9, "increment": 0.5, "opponent_clock": 20, "opponent_increment": 0}
    engine.choose(CHESS.start().play("e4"), Limits(1, moves_to_go=7, **times))
    assert "go wtime 20000 btime 9000 winc 0 binc 500 movestogo 7" in engine.log.splitlines()


def test_chess960_is_announced_and_sent_in_shredder_fen(scripted):
    offer = "option name UCI_Chess960 type check default false\nuciok\n"
    engine, start = scripted("uci", uci=offer), games.load("chess960").parse("0")
    engine.choose(start, Limits(nodes=1))
    assert "setoption name UCI_Chess960 value true\nucinewgame" in engine.log
    assert "position fen bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1" in engine.log
    engine.choose(CHESS.start(), Limits(nodes=1))
    assert "setoption name UCI_Chess960 value false" in engine.log


def test_an_engine_without_chess960_is_refused(scripted):
    with pytest.raises(games.InputError, match="has no option UCI_Chess960"):
        scripted("uci").prepare(games.load("chess960"))


@pytest.mark.parametrize(("options", "processes"), [("", 1), ("restart=True", 2)])
def test_an_engine_may_be_started_afresh_for_each_game(scripted, options, processes):
    engine = scripted("uci", options)
    for seed in range(2):
        engine.new_game(seed)
        engine.prepare(CHESS)
    assert [line[1:] for line in engine.traffic.lines()].count((">", "uci")) == processes


@pytest.mark.parametrize(("options", "is_late"), [("", True), ("time_margin=5", False)])
def test_an_engine_may_overstep_its_clock_by_its_margin(scripted, options, is_late, monkeypatch):
    engine, now = scripted("uci", options), [0]
    monkeypatch.setattr(engine, "seconds_run", lambda: now[0])
    referee = Referee(CHESS.start(), [engine, None], TimeControl(clock=30), now=lambda: now[0])
    engine.prepare(CHESS)
    think = engine.think
    monkeypatch.setattr(engine, "think", lambda *given: now.insert(0, 34) or think(*given))
    referee.accept(referee.ask())
    assert bool(referee.result) == is_late
    assert not is_late or referee.result.forfeit.log.endswith("< bestmove e2e4\n")
    assert (engine.seconds_allowed(Limits.on_clock(30)) > 35) != is_late


def test_traffic_keeps_its_end_within_a_limit_and_shows_an_unfinished_line(monkeypatch):
    monkeypatch.setattr(traffic, "MOST_BYTES", 3 * traffic.BYTES_FOR_AN_ENTRY + 30)
    kept = traffic.Traffic()
    for chunk in (b"old\n", b"info a", b"b\r\n", b"bestmo"):
        kept.add("<", chunk)
    texts = [text for _, _, text in kept.lines()]
    assert texts == ["[earlier lines left out]", "info ab", "bestmo [no end of line]"]


def test_a_long_game_is_sent_from_a_later_position_with_all_that_could_repeat(scripted):
    engine = scripted("uci", go="bestmove 0000\n")
    end = random_game(CHESS, seed=3, plies=200)
    for position in end.trail()[30:-1:17]:
        with pytest.raises(BotFault):
            engine.choose(position)
        sent = next(line for line in engine.log.splitlines()[::-1] if line.startswith("position"))
        start, moves = sent.removeprefix("position ").removeprefix("fen ").split(" moves ")
        assert CHESS.parse(start).play_all(moves.split()) == position
        halfmove_clock = int(str(position).split()[4])
        assert max(halfmove_clock, 8) <= len(moves.split()) <= max(halfmove_clock, 36)


def test_what_a_gtp_engine_is_told(scripted):
    engine = scripted("gtp", genmove="thinking\n= c3\n\n")
    start = GO.parse("X..../...../...../...../..... O")
    assert engine.choose(start.play("pass"), Limits(2.5)).move == "C3"
    assert [line for line in engine.log.splitlines() if line != "thinking"][4:] == [
        *("boardsize 5", "clear_board", "komi 7.5", "play black A5", "play white pass"),
        *("time_settings 2 2 1", "time_left black 2 1", "genmove black"),
    ]


def test_a_gtp_engine_is_told_its_real_clock(scripted):
    engine = scripted("gtp")
    for clock in (10, 7.9, 0.4):
        engine.choose(GO.start(), Limits.on_clock(clock, 0.1))
    assert [line for line in engine.log.splitlines() if line.startswith("time_")] == [
        "time_settings 10 0 0",
        *(f"time_left black {seconds} 0" for seconds in (10, 7, 0)),
    ]
    engine.new_game(1)
    engine.choose(GO.start(), Limits.on_clock(60, moves_to_go=40))
    assert "time_settings 60 60 40\ntime_left black 60 40\n" in engine.log


def test_an_engine_runs_in_the_working_folder_or_in_its_dir(tmp_path, monkeypatch):
    (folder := tmp_path / "engine").mkdir()
    (folder / "net.txt").write_text("e2e4")
    (folder / "run").write_text(
        "#!/bin/sh\nwhile read word rest; do case $word in uci) echo uciok;;\n"
        "isready) echo readyok;; go) echo bestmove $(cat ${1#--weights=});; esac; done\n"
    )
    (folder / "run").chmod(0o755)
    for here, spec in (
        (folder, "uci('./run --weights=net.txt')"),
        (tmp_path, "uci('./run net.txt', dir='engine')"),
        (tmp_path, "uci('engine/run net.txt', dir='engine')"),
        (tmp_path, "uci('engine/run --weights=engine/net.txt', trusted=False)"),
    ):
        monkeypatch.chdir(here)
        if "trusted" not in spec or confinement.is_available():
            with bots.load(spec) as engine:
                assert engine.choose(CHESS.start()).move == "e2e4"


@pytest.mark.parametrize(
    ("log_fault", "score", "depth"),
    [
        ("info depth 10 score cp 900 lowerbound nodes 70 pv e2e4", 0.2, 9),
        ("info depth 10 score cp -900 upperbound nodes 70 pv e2e4", 0.2, 9),
        ("info depth 10 score cp 50 nodes 70 pv d2d4", 0.2, 9),
        ("info depth 10 multipv 2 score cp 10 nodes 70 pv e2e4", 0.1, 10),
    ],
)
def test_a_score_is_an_exact_one_for_the_move_played(scripted, log_fault, score, depth):
    go = f"info depth 9 score cp 20 nodes 50 pv e2e4\n{log_fault}\nbestmove e2e4\n"
    choice = scripted("uci", go=go).choose(CHESS.start())
    assert (choice.score, choice.depth, choice.nodes) == (score, depth, 70)


def test_a_gtp_engine_may_resign(scripted):
    choice = scripted("gtp", genmove="= RESIGN\n\n").choose(GO.start())
    assert choice.resigns and choice.move == "pass"


@pytest.mark.parametrize(
    ("protocol", "replies", "kind", "reason"),
    [
        ("uci", {"uci": "exit"}, "crash", "exited with status 9"),
        ("uci", {"go": "exit"}, "crash", "exited with status 9"),
        ("uci", {"go": ""}, "timeout", "no answer within 0.2 s"),
        ("uci", {"go": "bestmove e2e5\n"}, "illegal move", "'e2e5'"),
        ("uci", {"go": "bestmove\n"}, "illegal move", "''"),
        ("gtp", {"boardsize": "? unacceptable size\n\n"}, "crash", "`boardsize 5`: unacceptable"),
        ("gtp", {"genmove": "= Z9\n\n"}, "illegal move", "'Z9'"),
        ("gtp", {"genmove": "= A1\n"}, "timeout", "no answer"),
    ],
)
def test_faults(scripted, protocol, replies, kind, reason):
    engine = scripted(protocol, "timeout=0.2", **replies)
    for _ in range(2):
        with pytest.raises(BotFault) as caught:
            engine.choose((CHESS if protocol == "uci" else GO).start(), Limits(depth=1))
        assert caught.value.kind == kind and reason in caught.value.reason and caught.value.log


@pytest.mark.parametrize(("protocol", "game"), [("uci", CHESS), ("gtp", GO)])
def test_an_engine_that_will_not_stop_is_not_waited_for(scripted, protocol, game):
    stop = threading.Event()
    stop.set()
    choice = scripted(protocol, go="", genmove="").choose(game.start(), Limits(500), stop=stop)
    assert choice.move in game.start().legal_moves()


@pytest.mark.parametrize(
    ("options", "cause"),
    [("Skil_Level=1", "did you mean 'skill_level'"), ("Skill_Level=99", "from 0 to 20")],
)
def test_a_bad_option_is_bad_input(scripted, options, cause):
    with pytest.raises(games.InputError, match=cause) as caught:
        scripted("uci", options).prepare(CHESS)
    assert not isinstance(caught.value, BotFault)


@pytest.mark.parametrize(
    ("spec", "game", "cause"),
    [
        ("uci('no-such-engine')", CHESS, "cannot find a program"),
        ("uci('sh', UCI_Chess960=True)", CHESS, "UCI_Chess960=True would have the engine play"),
        ("uci('sh', dir='nowhere')", CHESS, "no folder 'nowhere'"),
        ("gtp('')", GO, "cannot find a program"),
        ("gtp('a \"b')", GO, "cannot read the command"),
        ("uci('stockfish')", GO, "UCI engines do not play go5"),
        ("gtp('gnugo')", CHESS, "GTP engines do not play chess"),
    ],
)
def test_check_refuses_what_cannot_work(spec, game, cause):
    with pytest.raises(games.InputError, match=cause):
        bots.load(spec).check(game)
