"""The manual's links lead somewhere, its Python examples run, and its commands are accepted.

The default suite takes each command through the real command line up to the point where the work
would begin. The slow suite really runs each page's commands, in order, with tiny limits.
"""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

import games
from arena.cli.main import app
from bots import Bot, Limits
from tests.manual import PAGES, blocks, commands, make_stand_ins
from tests.support import arena, lay_out_example

COMMANDS = [command for page in PAGES for command in commands(page)]
START_OF_WORK = (
    "arena.tournament.event.Event.run",
    "arena.bench.runner.Bench.run",
    "arena.bench.peers.run_comparisons",
    "arena.training.loop.Training.run",
    "arena.protocols.uci.UciServer.serve",
    "arena.protocols.gtp.GtpServer.serve",
    "games.perft.Perft.count",
)
NOT_INSTALLED = re.compile(r"cannot find a program to run|needs \S+: .*pip install")
NOT_TRAINED = "cannot read weights from"
"""Only the slow suite runs the `arena train` that makes them."""
SHORT_GAMES = ("--games", 2, "--max-plies", 6, "--jobs", 1)
TINY_LIMITS = {
    "match": SHORT_GAMES,
    "tournament": SHORT_GAMES,
    "tune": (*SHORT_GAMES, "--confirm", 2, "--nodes", 50),
    "bench": ("--count", 1, "--nodes", 200, "--no-studies"),
    "review": ("--nodes", 50),
    "analyse": ("--nodes", 2000),
    "solve": ("--nodes", 2000),
    "train": ("--games", 16, "--minutes", 0.05, "--jobs", 1),
}
NEVER_RUN = {"play", "lab", "--peers", "--cluster"}
"""These wait for a person, take minutes whatever the limits, or need other machines."""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Accepted(BaseException):
    """A command has checked its input, and is about to work."""


@pytest.fixture(autouse=True)
def as_a_reader(tmp_path, monkeypatch):
    """Work in an empty folder, with the example package installed."""
    monkeypatch.chdir(tmp_path)
    site = lay_out_example(tmp_path / "site")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=":")
    vars(games.registry).pop("_all", None)
    yield
    vars(games.registry).pop("_all", None)


@pytest.fixture
def without_working(monkeypatch):
    def accept(*arguments, **options):
        raise Accepted

    def check_and_accept(bot, game):
        bot.check(game)
        raise Accepted

    def load_and_close(window):
        while window.dialogs[-1:] and type(window.dialogs[-1]).__name__ == "ProgressDialog":
            window.workers.wait(window.step())
        window.close(60)
        raise window._fatal_error or Accepted

    for name in START_OF_WORK:
        monkeypatch.setattr(name, accept)
    monkeypatch.setattr(Bot, "prepare", check_and_accept)
    monkeypatch.setattr("arena.window.app.App.run", load_and_close)
    monkeypatch.setattr("arena.window.screens.play.Play", lambda window, loaded: None)
    monkeypatch.setattr("arena.window.model.lab.Lab._record", lambda lab, experiments: None)
    monkeypatch.setattr("arena.window.app.App.show", lambda window, screen: None)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


def accepts(words):
    """Take a command as far as its work. Bad input raises."""
    make_stand_ins(words)
    try:
        app(list(words), standalone_mode=False)
    except Accepted:
        pass
    except games.InputError as error:
        if NOT_INSTALLED.search(str(error)):
            pytest.skip(str(error))
        if not str(error).startswith(NOT_TRAINED):
            raise


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each_page
def test_modules_to_run_exist(page):
    names = re.findall(r"python -m (arena[\w.]*\w)", page.read_text(encoding="utf-8"))
    assert [name for name in names if find_spec(name) is None] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page):
    names = {}
    for example in blocks(page, "python"):
        make_stand_ins(re.findall(r'read\w*\("([^"]+)"', example))
        exec(example, names)
        if "def choose(" in example:
            start = games.load("tictactoe").start()
            answer = names["choose"](start, Limits(seconds=0.05))
            assert getattr(answer, "move", answer) in start.legal_moves()


@pytest.mark.parametrize("command", [each for each in COMMANDS if not each.is_sketch], ids=str)
def test_commands_are_accepted(command, without_working):
    accepts(command.words)


@pytest.mark.parametrize(
    "line",
    [
        "match tictactoe random randm",
        "match tictactoe random random --gaems 2",
        "analyse tictactoe --bot alphabeta(dept=2)",
        "play tictactoe --second astar",
        "bench tictactoe --bot bfs",
        "serve tictactoe",
        "train tictactoe qlerning",
    ],
)
def test_a_wrong_command_would_be_noticed(line, without_working):
    with pytest.raises((games.InputError, typer.TyperException)):
        accepts(line.split())


def test_commands_and_options_that_are_only_mentioned_exist():
    known = typer.main.get_command(app).commands
    for command in COMMANDS:
        if command.is_sketch and command.words[:1] not in ((), ("--help",)):
            name, *rest = command.words
            assert name in known, command
            options = {o for each in known[name].params for o in (*each.opts, *each.secondary_opts)}
            assert {word for word in rest if word.startswith("--")} <= {*options, "--help"}, command


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    dict.fromkeys(each.page for each in COMMANDS if not each.is_sketch),
    ids=lambda p: p.name,
)
def test_commands_run(page):
    for command in commands(page):
        words = list(command.words)
        if command.is_sketch or not words or NEVER_RUN & {*words}:
            continue
        make_stand_ins(words)
        if words[0] == "perft":
            words[2] = "2"
        limits = TINY_LIMITS.get(words[0], ())
        if limits is SHORT_GAMES:
            has_clock = "--tc" in words or Path(words[-1]).suffix == ".toml"
            limits += ("--tc", "1+0.1") if has_clock else ("--movetime", 0.05)
        finished = arena(*words, *limits, input="quit\n", timeout=1200)
        if not NOT_INSTALLED.search(finished.stderr):
            assert finished.returncode == 0, f"{command}\n{finished.stderr}"
