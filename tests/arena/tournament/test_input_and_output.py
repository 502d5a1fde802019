"""Tournament files and bad input; the reports."""

import csv
import json
import logging
import re
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import games
from arena.cli.main import main
from arena.tournament.field import enter
from arena.tournament.options import Options, read_options
from arena.tournament.snapshot import Snapshot
from games import formats
from tests.arena.tournament.fixtures import randoms, write_bot
from tests.support import ROOT, arena_json, program

FILE = 'game = "tictactoe"\nbots = ["random", "alphabeta"]\nnodes = 100\n'


@pytest.fixture
def command(run, monkeypatch, capsys):
    """Run the command line in this process, and return its status, output and errors."""
    run(*randoms(2), games=1, out="warm-up")
    # `main` installs its display for good, so it is given a logger and listeners to spoil.
    monkeypatch.setattr("games.plumbing.activity.listeners", [])
    logger = logging.getLogger("arena")
    monkeypatch.setattr(logger, "propagate", True)

    def call(*arguments):
        monkeypatch.setattr(logger, "handlers", [])
        monkeypatch.setattr(sys, "argv", ["arena", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return call


def test_a_files_paths_start_from_its_folder_and_options_replace_its_keys(command):
    write_bot("course/class/ann.py")
    text = (
        'Game = "tictactoe"\r\nbots = ["class", "random"]\r\ngames = 50\r\nmax-plies = 9\r\ntc = 60'
    )
    Path("course/cup.toml").write_text(text, encoding="utf-8-sig")
    status, output, _ = command("tournament", "course/cup.toml", "--games", 2, "--json")
    result = json.loads(output)
    assert (status, result["games"], result["forfeits"]) == (0, 2, 0)
    assert Path(result["folder"]).parent == Path("course/runs").absolute()


def test_the_documented_file_is_valid():
    text = (ROOT / "docs/tournaments.md").read_text(encoding="utf-8")
    Path("cup.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1])
    assert read_options(Path("cup.toml"), {}).format == "swiss"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILE + "gmaes = 4", "unknown key 'gmaes': did you mean 'games'"),
        (FILE + "games = 2.5", "'games' must be a whole number"),
        (FILE + "games = true", "'games' must be a whole number"),
        (FILE + "games = 0", "games must be from 1"),
        (FILE + "movetime = nan", "seconds must be a number above 0"),
        (FILE + 'format = "swis"', "did you mean 'swiss'"),
        (FILE + "rounds = 3", "only a Swiss"),
        (FILE + "sprt = [0, 5]", "only a match"),
        (FILE + 'format = "match"\nsprt = 5', "two numbers"),
        (FILE + 'anchor = "randm"', "did you mean 'random'"),
        (FILE + 'openings = "missing.pgn"', "missing.pgn"),
        (FILE + "[limits]\nnodes = 4", "unknown key 'limits'"),
        (FILE + "seed =", "line 4|end of document"),
        ('game = "tictactoe"', "'bots' is missing"),
        ('game = "tictactoe"\nbots = [1]', "each of 'bots' must be text"),
        (FILE + 'openings = "~nobody-here/a.pgn"', "No such file"),
        (FILE + "anchor = \u201crandom\u201d", "Invalid value .*line 4.*: 'anchor = \u201c"),
        (FILE + "seed = " + "9" * 5000, "digits"),
        (FILE + "seed = " + "[" * 5000, "nested too deeply"),
        (FILE + "a." * 100_000 + "a = 1", "nested too deeply"),
        (FILE + " " * 2**20, "larger than 1 MB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_gets_one_line(command, text, cause):
    Path("cup.toml").write_text(text)
    status, output, errors = command("tournament", "cup.toml")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert re.search(cause, errors)


TOML_VALUES = st.recursive(
    st.integers().map(str)
    | st.floats().map(str)
    | (st.text() | st.sampled_from(["swiss", "match", "5:00+3", "none"])).map(json.dumps)
    | st.sampled_from(["true", "{}", "2020-01-01", "10:30:00"])
    | st.text(max_size=3),
    lambda values: st.lists(values, max_size=2).map(lambda each: f"[{', '.join(each)}]"),
)


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(
        st.sampled_from([each.name for each in fields(Options)]), TOML_VALUES, max_size=3
    )
)
def test_any_file_is_a_tournament_or_one_line_of_refusal(changes):
    values = {"game": '"tictactoe"', "bots": '["random", "random"]'} | changes
    text = "".join(f"{key} = {value}\n" for key, value in values.items())
    Path("cup.toml").write_text(text, "utf-8")
    try:
        options = read_options(Path("cup.toml"), {})
        assert json.dumps(options.settings(), allow_nan=False)
        enter(options.bots, games.load(options.game), Snapshot())
    except (games.InputError, OSError) as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tournament tictactoe random", "at least two"),
        ("tournament tictactoe random missing.py", "no bot file"),
        ("tournament tictactoe random missing/", "no folder"),
        ("tournament tictactoe random warm-up", "no .py files"),
        ("tournament tictactoe random astar", "does not suit"),
        ("tournament missing.toml", "missing.toml"),
        ("match puzzle8 astar bfs", "a puzzle has no match"),
        ("match tictactoe random random --sprt 5 0", "ELO0 below ELO1"),
        ("match tictactoe random random --tc 1+1 --movetime 1", "not both"),
        ("match tictactoe random random --jobs 0", "jobs must be"),
        ("match tictactoe random random --out warm-up/games.txt", "is a file"),
    ],
)
def test_a_bad_command_gets_one_line_and_leaves_no_folder(command, arguments, cause):
    status, output, errors = command(*arguments.split())
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert not Path("runs").exists()


def test_the_screen_names_the_folder_and_ends_with_a_verdict(command):
    status, output, errors = command("match", "tictactoe", "alphabeta", "random", "--depth", 9)
    assert status == 0
    assert "Results go to runs/tictactoe-alphabeta-vs-random-" in errors
    assert "alphabeta is stronger than random" in output.splitlines()[-2]


def test_namesakes_are_told_apart():
    field = [
        write_bot("ann/bot.py"),
        write_bot("bob/bot.py"),
        "random",
        "random(name='random (2)')",
    ]
    names = [each.name for each in enter([*field, "random"], games.load("tictactoe"), Snapshot())]
    assert names == ["ann/bot", "bob/bot", "random", "random (2)", "random (3)"]


@pytest.mark.parametrize("format", ["round-robin", "knockout", "match"])
def test_names_stay_text(run, format):
    names = ['<script>alert("x")</script>', '=HYPERLINK("a"), $\\x^$ ]} 中', "../[b]plain"]
    names = names[: 2 if format == "match" else 3]
    field = [f"random(name={name!r})" for name in names]
    folder = run(*field, format=format, games=2, page=True).folder
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "<script>alert" not in page
    assert page.count("<script") == page.count("</script") == 2  # The games, and their viewer.
    assert "&lt;script&gt;alert" in page
    assert "<svg" in page
    assert not re.search(r"""(src|href)=["'](?!#)""", page)
    with (folder / "standings.csv").open(encoding="utf-8", newline="") as file:
        cells = {row["name"] for row in csv.DictReader(file)}
    assert cells == {f"'{name}" if name[0] == "=" else name for name in names}
    assert {name for game in formats.read(folder / "games.txt") for name in game.players} == {
        *names
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "suffix"),
    [("chess", "pgn"), ("checkers", "pdn"), ("othello", "txt"), ("go5", "sgf"), ("go", "sgf")],
)
def test_every_game_has_varied_openings_and_records_that_replay(run, game, suffix):
    summary = run("best", "random", game=game, format="match", games=6, nodes=500)
    played = list(formats.read(summary.folder / f"games.{suffix}"))
    assert len({record.moves[: games.load(game).opening_plies] for record in played}) == 3
    assert all(record.end.outcome() for record in played)
    assert summary.json()["score"] > 0.7  # Against random play, 4½ of 6 at the least.


@pytest.mark.slow
def test_real_engines_play_a_match_on_the_clock():
    engine = f"uci({program('stockfish')!r})"
    result = arena_json("match", "chess", engine, "random", "--games", 2, "--tc", "5+0.05")
    assert (result["wins"], result["forfeits"]) == (2, 0)


@pytest.mark.slow
def test_the_demonstration_runs():
    assert arena_json("tournament")["standings"][-1]["name"] == "random"
