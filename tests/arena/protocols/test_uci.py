import os
import queue
import subprocess
import sys
import threading
import time

import chess
import chess.engine
import pytest

import bots
import games
from arena.protocols.uci import UciServer
from tests.support import ROOT, arena

CHESS = games.load("chess")
MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 0 1"
PATIENCE = 200


class Gui:
    def __init__(self, spec):
        self.commands, self.replies = queue.SimpleQueue(), queue.SimpleQueue()
        server = UciServer(CHESS, bots.load(spec, 1), bots.Limits(nodes=500), self._hear)
        self.thread = threading.Thread(target=server.serve, args=[iter(self.commands.get, None)])
        self.thread.start()

    def _hear(self, text):
        for line in text.split("\n"):
            self.replies.put(line)

    def ask(self, commands, until="bestmove"):
        for command in commands.split("\n"):
            self.commands.put(command)
        heard = [self.replies.get(timeout=PATIENCE)]
        while not heard[-1].startswith(until):
            heard.append(self.replies.get(timeout=PATIENCE))
        return heard

    def move(self, commands):
        return self.ask(commands)[-1].split()[1]

    def is_silent(self):
        time.sleep(0.1)
        return not any(line.startswith("bestmove") for line in self.ask("isready", "readyok"))


@pytest.fixture
def gui(request):
    gui = Gui(getattr(request, "param", "best"))
    yield gui
    gui.commands.put("quit")
    gui.thread.join(PATIENCE)
    assert not gui.thread.is_alive()


def test_it_listens_while_it_searches_and_answers_each_go_once(gui):
    gui.ask("go infinite", "info")
    assert gui.is_silent()
    assert gui.move("stop\nstop") in CHESS.start().legal_moves()
    assert gui.is_silent()


def test_no_move_before_stop_even_on_mate_which_is_counted_in_moves(gui):
    gui.commands.put(f"position fen {MATE_IN_TWO}\n")
    gui.commands.put("go infinite")
    while " score mate 2 " not in gui.replies.get(timeout=PATIENCE):
        pass
    assert gui.is_silent()
    assert gui.move("stop") == "d5f6"


@pytest.mark.parametrize("limit", ["wtime 1 btime 1", "wtime -5 btime 0", "movetime 0", "depth 0"])
def test_with_no_time_it_plays_a_legal_move_and_never_the_last_one(gui, limit):
    gui.move("position startpos\ngo depth 3")
    move = gui.move(f"position startpos moves e2e4\ngo {limit}")
    assert move in CHESS.start().play("e2e4").legal_moves()


def test_options_ignore_case_and_unknown_tokens_are_skipped(gui):
    assert "option name Hash type spin default 16 min 1 max 65536" in gui.ask("joho uci", "uciok")
    options = "setoption name mOVE  oVERHEAD value 5\nsetoption name multipv value 3\n\nxyzzy"
    assert gui.ask(f"{options}\nisready", "readyok") == ["readyok"]
    assert " multipv 3 " in gui.ask("go fast depth 2 nodes many")[-2]
    assert "Hash is from 1" in gui.ask("setoption name Hash value -1", "info")[0]


@pytest.mark.parametrize("gui", ["alphabeta", str(ROOT / "docs/examples/my_bot.py")], indirect=True)
@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        (chess.STARTING_FEN, "g1f3 g8f6 f3g1 f6g8 " * 3),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 80", "a1a2 e8e7"),
        ("4k3/8/8/8/8/8/8/N3K3 w - - 0 1", "a1b3"),
    ],
)
def test_it_plays_on_where_the_gui_has_not_declared_a_draw(gui, fen, moves):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    heard = gui.ask(f"position fen {fen} moves {moves}\ngo movetime 50")
    assert not any("string" in line for line in heard)
    assert board.is_legal(chess.Move.from_uci(heard[-1].split()[1]))


def test_a_bad_or_finished_position_has_no_move(gui):
    heard = gui.ask("position startpos moves e2e5\ngo")
    assert "illegal move 'e2e5'" in heard[0] and heard[1] == "bestmove (none)"
    heard = gui.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo")
    assert heard == ["info depth 0 score mate 0", "bestmove (none)"]


def test_searchmoves(gui):
    position = "position fen 4k3/8/8/3q3p/6P1/8/8/3RK3 w - - 0 1"
    assert gui.move(f"{position}\ngo searchmoves d1d4 d1a1 depth 4") == "d1a1"
    assert gui.move("go depth 4") == "d1d5"


@pytest.mark.parametrize("limit", ["mate 2", "mate 9", "mate 2 movetime 60000"])
@pytest.mark.parametrize("lines", [1, 3])
def test_go_mate_finds_a_mate_that_pruning_hides(gui, limit, lines):
    position = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
    heard = gui.ask(f"setoption name MultiPV value {lines}\n{position}\ngo {limit}")
    assert heard[-1].startswith("bestmove a1a6") and " score mate 2 " in heard[-1 - lines]


def test_go_mate_ends_where_there_is_none(gui):
    assert " score cp " in gui.ask("position startpos\ngo mate 2")[-2]


@pytest.mark.parametrize("ending", ["stop\nquit", "quit", "stop"])
@pytest.mark.parametrize("later", ["depth 1", "depth 60\ngo infinite", "ponder depth 60"])
def test_stop_and_quit_end_every_go_that_is_queued(ending, later):
    commands, said = f"go depth 60\ngo {later}\n{ending}".split("\n"), []
    UciServer(CHESS, bots.load("best"), bots.Limits(), said.append).serve(commands)
    answers = [line.split()[1] for line in said if line.startswith("bestmove")]
    assert len(answers) == sum(command.startswith("go") for command in commands)
    assert set(answers) <= set(CHESS.start().legal_moves())


def test_no_library_is_loaded_while_a_first_run_waits_for_input(tmp_path):
    """On Windows, loading SciPy's BLAS hangs while another thread reads standard input."""
    script = """
import sys, types
from arena.cli.serve import serve

def libraries():
    files = (str(getattr(module, "__file__", "")) for module in [*sys.modules.values()])
    return {file for file in files if "scipy" in file and file.endswith((".so", ".pyd"))}

def commands():
    loaded.update(libraries())
    yield b"go nodes 1"

loaded, sys.stdin = set(), types.SimpleNamespace(buffer=commands())
serve("chess", "random")
assert libraries() == loaded, libraries() - loaded
"""
    environment = os.environ | {"PLYGROUND_CACHE": str(tmp_path)}
    command = [sys.executable, "-P", "-c", script]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert finished.returncode == 0 and "bestmove" in finished.stdout, finished.stderr


def test_pondering_waits_for_the_gui(gui):
    for signal in ("ponderhit", "stop"):
        gui.ask("go ponder nodes 100", "info")
        assert gui.is_silent()
        assert gui.move(signal) in CHESS.start().legal_moves()


def test_python_chess_plays_and_analyses_through_the_command():
    command = [sys.executable, "-P", "-m", "arena", "serve", "chess"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=PATIENCE) as engine:
        assert engine.id["name"].startswith("Plyground")
        engine.configure({"Hash": 2, "Threads": 1})
        board = chess.Board()
        for _ in range(10):
            board.push(engine.play(board, chess.engine.Limit(nodes=300), ponder=True).move)
        found = engine.analyse(chess.Board(MATE_IN_TWO), chess.engine.Limit(mate=2))
        assert (found["score"].white().mate(), found["pv"][0].uci()) == (2, "d5f6")
        engine.quit()
        assert engine.returncode.result() == 0


def test_a_script_gets_its_answer_and_other_games_are_refused():
    assert "bestmove " in arena("serve", "chess", "random", input="go depth 2\n").stdout
    refused = arena("serve", "tictactoe", input="")
    assert refused.returncode == 2 and "no protocol" in refused.stderr


@pytest.mark.parametrize("gui", ["alphabeta"], indirect=True)
def test_uci_chess960_changes_how_castling_is_written(gui):
    assert "option name UCI_Chess960 type check default false" in gui.ask("uci", "uciok")
    gui.ask("setoption name UCI_Chess960 value true\nisready", "readyok")
    mate = "position fen 4rkr1/4p1p1/8/8/8/8/8/4K2R w H - 0 1\ngo searchmoves e1h1 e1g1"
    assert gui.move(mate) == "e1h1"
    assert (
        gui.move("position fen k7/8/8/8/8/8/8/1K1R4 w D - moves b1d1 a8a7\ngo searchmoves g1h1")
        == "g1h1"
    )
    assert gui.move(f"setoption name UCI_Chess960 value false\n{mate}") == "e1g1"
