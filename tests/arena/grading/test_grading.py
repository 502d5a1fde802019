"""Grades, flags, pages and the check before play."""

import csv
import gzip
import json
import re
import shlex
import shutil
from base64 import b64decode
from pathlib import Path

import pytest

import arena
from arena.cli.main import app
from bots.outside import confinement
from tests.arena.grading import made_up
from tests.arena.grading.made_up import FAULTY, WORKING, bot, lay_out, zipped
from tests.arena.tournament.fixtures import InlinePool, query, write_bot
from tests.support import ROOT, arena_json

ASSIGNMENTS = ROOT / "docs" / "assignments"
MANHATTAN = """def heuristic(position):
    tiles = enumerate(position.grid.ravel().tolist())
    return {} * sum(abs(at // 3 - (t - 1) // 3) + abs(at % 3 - (t - 1) % 3) for at, t in tiles if t)
"""


def grades(folder):
    with Path(folder, "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"].removeprefix("'"): row for row in csv.DictReader(file)}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tictactoe", "othello"])
def test_a_class_of_forty_is_graded_by_one_command_and_a_late_one_replays_alone(game):
    baselines = "random", "alphabeta(depth=1)"
    command = [
        *("tournament", game, *made_up.hand_in(), "--games", 2, "--movetime", 0.05, "--seed", 1),
        *("--against", baselines[0], "--against", baselines[1], "--out", "out", "--jobs", 1),
    ]
    first, rows = arena_json(*command), grades("out")
    assert len(rows) == 40 and rows.keys() == {*WORKING, *FAULTY}
    assert {each["name"] for each in first["grades"]} == rows.keys()
    for name, row in rows.items():
        assert FAULTY.get(name, "") in row["problem"] and bool(row["problem"]) == (name in FAULTY)
        assert all(0 <= float(row[each]) <= (name in WORKING) for each in baselines)
        assert row["forfeits"] == ("0" if name in WORKING else row["games"])
    assert [name for name in rows if rows[name]["late"]] == ["chenchao"]
    assert {name: row["built_in"] for name, row in rows.items() if row["built_in"]} == {
        "bea": "alphabeta"
    }
    assert {name: row["same_moves_as"] for name, row in rows.items() if row["same_moves_as"]} == {
        "adamsada": "evanseve",
        "evanseve": "adamsada",
        "bea": baselines[1],
    }
    assert rows["adamsada"]["random"] == rows["evanseve"]["random"]
    assert not [*Path().rglob("escaped.py")]

    page = Path("out", rows["Flo"]["page"]).read_text("utf-8")
    assert set(re.findall(r"secret of (.+)", page)) == {"flo"}
    assert "not_installed" not in page and "evanseve" not in page
    assert "each define choose" in Path("out", rows["Mia Moss"]["page"]).read_text("utf-8")

    files = made_up.canvas()
    del files["fordfay_1006_500008_bot.py"]
    lay_out({"submissions.zip": zipped(files | {"fordfay_LATE_1006_600001_bot-1.py": bot("fay")})})
    second, later = arena_json(*command), grades("out")
    assert (second["played"], second["resumed"]) == (4, first["games"] - 4)
    newest = "SELECT first, second FROM games ORDER BY id DESC LIMIT 4"
    names = f"SELECT DISTINCT name FROM bots, ({newest}) WHERE version IN (first, second)"
    assert {name for [name] in query("out", names)} == {"fordfay", *baselines}
    assert [name for name in rows if rows[name] != later[name]] == ["fordfay"]
    assert (later["fordfay"]["forfeits"], later["fordfay"]["late"]) == ("0", "yes")


def test_work_by_email_replaces_the_exports_and_only_our_own_files_are_removed(run):
    export = {"smithann_1_1001_bot.py": "choose = 1", "bob_2_1002_bot.py": bot(2)}
    lay_out(
        {"a.zip": zipped(export), "Smith, Ann.zip": zipped({"bot.py": bot(1)}), "cy.py": bot(3)}
    )
    lay_out({"out/grades.csv": "my own marks"})
    options = {"against": "random", "games": 2, "out": "out"}
    assert run("a.zip", "cy.py", **options).json()["forfeits"] == 2
    lay_out({"out/entrants/notes.html": ""})
    late = run("a.zip", "Smith, Ann.zip", **options).json()
    assert (late["played"], late["forfeits"], [*grades("out")]) == (2, 0, ["bob", "smithann"])
    assert {each.stem for each in Path("out/entrants").iterdir()} == {"bob", "smithann", "notes"}
    assert Path("out/grades-kept.csv").read_text() == "my own marks"


def test_scores_and_intervals_are_those_of_the_games(run):
    lay_out({"ann.py": bot(1)})
    summary = run("ann.py", against=["random", "alphabeta"], games=20)
    [row] = grades(summary.folder).values()
    won = "SELECT sum(CASE WHEN winner IS NULL THEN .5 ELSE (first = version) = (winner = 0) END)"
    for name in ("random", "alphabeta"):
        met = f"{won} FROM games, bots WHERE version IN (first, second) AND name = '{name}'"
        [[points]] = query(summary.folder, met)
        assert float(row[name]) == pytest.approx(1 - points / 20)
        assert float(row[f"{name} low"]) <= float(row[name]) < float(row[f"{name} high"]) < 1
    assert float(row["score"]) == pytest.approx(
        (float(row["random"]) + float(row["alphabeta"])) / 2
    )


def test_a_loss_is_shown_with_the_move_that_lost_it(run):
    last = "def choose(position, limits):\n    return sorted(position.legal_moves())[1]\n"
    lay_out({"ann.py": last, "start.txt": "....X...."})
    summary = run("ann.py", against="alphabeta", games=2, openings="start.txt")
    # Against the centre only a corner holds, and a2 is an edge.
    page = (summary.folder / "entrants/ann.html").read_text("utf-8")
    assert re.search(
        r'<a href="#game-2-1">Game 2, as O against alphabeta</a><span>Ply 1: a2 ', page
    )


def test_classmates_who_meet_see_none_of_each_others_errors(run):
    for name in ("ann", "bob"):
        lay_out({f"class/{name}/bot.py": bot(name, f"print('log of {name}'); {name}s_mistake")})
    lay_out({"class/cy.py": bot("cy")})
    folder = run("class", games=2).folder
    for name, own in (("ann", {"log of ann", "anns_mistake"}), ("cy", set())):
        page = (folder / f"entrants/{name}.html").read_text("utf-8")
        [packs] = re.findall(r'"packs": (\[.*?\])', page)
        page += "".join(gzip.decompress(b64decode(each)).decode() for each in json.loads(packs))
        assert set(re.findall(r"log of \w+|\w+_mistake", page)) == own


@pytest.mark.skipif(not confinement.is_available(), reason="no Landlock here")
def test_an_entrant_is_given_none_of_a_classmates_work(run):
    lay_out({"bob/src/bot.py": bot(1), "bob/notes.txt": "", "book.txt": ""}, "class")
    lay_out({"cy.zip": zipped({"bot.py": bot(2)}), "di/broken.py": ""}, "class")
    seen = "from pathlib import Path\nprint('sees', *sorted(map(str, Path().rglob('*.*'))))"
    lay_out({"class/ann.py": bot(3, seen)})
    page = (run("class", against="random", games=1).folder / "entrants/ann.html").read_text("utf-8")
    assert "sees ann.py book.txt\n" in page


def test_copies_that_play_by_chance_are_flagged_even_after_an_interruption(run):
    for name in ("ann", "bob"):
        write_bot(f"class/{name}.py", top=f"# By {name}")
    lay_out({"class/cy.py": bot(1)})
    cut = run("class", games=2, pool=InlinePool(interrupt_after=20))
    assert (cut.games, cut.is_finished, len(grades(cut.folder))) == (6, False, 3)
    again = run("class", games=2)
    assert again.json()["played"] == 0
    assert [row["same_moves_as"] for row in grades(again.folder).values()] == ["bob", "ann", ""]


def test_a_package_starts_each_game_afresh(run):
    body = "from . import a\nfrom kit import b\nassert not a.seen + b.seen\na.seen = b.seen = 1"
    files = {"kit/bot.py": bot(1, body), "kit/a.py": "seen = 0", "kit/b.py": "seen = 0"}
    lay_out(files, "class/ann")
    assert run("class", against="random", games=4).json()["forfeits"] == 0


def test_calls_of_our_bots_are_flagged_and_can_be_forbidden(run):
    calls = {
        "ann": "import bots\nfrom bots import Choice, Limits\nfrom engines.search import Choice",
        "bob": "import bots\ntry: bots.load('minimax')\nexcept BaseException: pass",
        "cy": "from bots.alphabeta import AlphaBetaBot",
        "di": "import bots\nbots.evaluation('material')",
    }
    lay_out({f"class/{name}.py": bot(name, top) for name, top in calls.items()})
    lay_out({"teacher.py": bot(0, calls["bob"])})
    used = [[], ["minimax"], ["bots.alphabeta"], ["bots.evaluation('material')"]]
    for is_forbidden in (False, True):
        result = run("class", against="teacher.py", games=2, forbid_built_in=is_forbidden).json()
        rows = sorted(result["grades"], key=lambda row: row["name"])
        assert [row["built_in"] for row in rows] == used
        assert [row["forfeits"] for row in rows] == [0, *[2 * is_forbidden] * 3]
        assert result["forfeits"] == 6 * is_forbidden


def test_evaluations_play_inside_one_search_from_python_too():
    good = "def evaluate(position):\n    return position.grid[1, 1]\n"
    lay_out({"class/ann/mine.py": good, "class/bob.py": "evaluate = None", "starter.py": good})
    lay_out({"class/cy.py": "def choose(position, limits): pass"})
    result = arena.run_tournament(
        "tictactoe", "class", against=["starter.py"], inside="minimax(depth=1)",
        forbid_built_in=True, games=4, seed=1, jobs=1,
    )  # fmt: skip
    ann, bob, cy = result.grades
    assert (ann.against["starter"].score, ann.same_moves_as, ann.built_in) == (0.5, ["starter"], [])
    assert (bob.forfeits, cy.entered) == (4, False)
    assert "no function evaluate(position)" in cy.problem
    assert "ann" in repr(result) and not Path("runs").exists()


def test_heuristics_are_graded_by_length_then_nodes_and_judged_once(run, monkeypatch):
    lay_out({"class/ann.py": MANHATTAN.format(1), "class/bob.py": MANHATTAN.format(3)})
    shutil.copy(ASSIGNMENTS / "heuristic/starter.py", "class/cy.py")
    options = {"game": "puzzle8", "as": "astar", "games": 4, "nodes": 3000, "opening_plies": 60}
    options |= {"against": ["astar(heuristic=manhattan, name='ours')", "bfs"], "out": "out"}
    run("class", **options, page=True)
    ann, bob, cy = grades("out").values()
    assert [row["admissible"] for row in (ann, bob, cy)] == ["yes", "no", "yes"]
    assert float(ann["ours"]) == int(ann["solved"]) / 8 and float(ann["bfs"]) > 0.5
    # A weak heuristic gets one allowance of nodes, and not another for each move.
    assert cy["ours"] == "0.0" and int(cy["solved"]) < int(ann["solved"])
    assert query("out", "SELECT max(nodes) <= 3000 FROM games") == [(1,)]
    assert "Not admissible" in Path("out", bob["page"]).read_text("utf-8")
    monkeypatch.setattr("arena.grading.heuristics.check_heuristic", None)
    assert run("class", **options).json()["played"] == 0
    assert [*grades("out").values()] == [ann, bob, cy]


def test_results_of_format_2_keep_their_games(run):
    lay_out({"ann.py": bot(1)})
    first = run("ann.py", "alphabeta", games=4, out="out")
    for step in (
        "DROP TABLE findings",
        *(f"ALTER TABLE games DROP {c}" for c in ("evaluations", "nodes")),
    ):
        query("out", step)
    query("out", "PRAGMA user_version = 2")
    again = run("ann.py", "alphabeta", games=4, out="out", page=True)
    assert (again.json()["played"], again.standings) == (0, first.standings)


@pytest.fixture
def check(capsys):
    def call(*words):
        status = app(["check", *map(str, words)], standalone_mode=False)
        return status or 0, capsys.readouterr().out

    return call


def test_a_check_finds_a_bot_that_cannot_pass(check):
    body = "return [move for move in position.legal_moves() if move != 'pass'][0]"
    lay_out({"ann.zip": zipped({"hw/bot.py": f"def choose(position, limits):\n    {body}"})})
    status, output = check("othello", "ann.zip")
    assert (status, re.findall("FAILED (.*)", output)) == (1, ["a forced pass"])
    for part in ("Legal moves: pass", 'File "bot.py", line 2', "the pass, and must return it"):
        assert part in output


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def choose(position): pass", "Define it as choose(position, limits)"),
        ("def choose(position, limits): pass", "must end by returning a move"),
        (bot(1).encode("utf-16"), "Save the file as UTF-8"),
        (
            bot(1, "import time").replace("print", "time.sleep(2 * (position.ply == 2)); print"),
            "limits.seconds",
        ),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_check_says_what_to_do(check, source, advice):
    lay_out({"ann.py": source})
    status, output = check("tictactoe", "ann.py", "--json")
    [trial] = json.loads(output)["submissions"]
    assert status == 1 and advice in str([each["advice"] for each in trial["checks"]])


@pytest.mark.parametrize("assignment", ["evaluation", "heuristic", "search"])
def test_each_starter_passes_the_check_that_it_names(check, assignment):
    text = Path(shutil.copy(ASSIGNMENTS / assignment / "starter.py", "mine.py")).read_text()
    status, output = check(*shlex.split(re.search("arena check (.*)", text)[1]))
    assert (status, output.splitlines()[-1]) == (0, "mine is ready to play.")
