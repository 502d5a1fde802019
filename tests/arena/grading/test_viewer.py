"""The report and a student's page, in a real browser."""

import random
from pathlib import Path

import pytest

import games
from arena.pages import viewer
from arena.pages.viewer import Replay, Viewer
from tests.arena.grading.made_up import bot, lay_out
from tests.arena.tournament.fixtures import query, randoms
from tests.browser import chromium
from tests.support import EXAMPLE, random_game

BOARD = """[...document.querySelectorAll("#board g.piece")].map(
    (cell) => cell.firstChild.dataset.symbol || ".")"""
ROWS = "[...document.getElementById('games').children]"
HOSTILE = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def cells(position):
    return [str(each or ".") for each in position.board.ravel().tolist()]


def text(browser, id):
    return browser.value(f"document.getElementById({id!r}).textContent")


@pytest.mark.parametrize(
    "name",
    ["tictactoe", "othello", "checkers", "chess", "go5", "puzzle8", "connect_four.py"],
)
def test_each_kind_of_game_is_stepped_through_to_its_final_board(run, browser, name):
    game = games.load(spec := str(EXAMPLE / name) if name.endswith(".py") else name)
    field, openings = (["astar"], "generated") if game.is_puzzle else (randoms(2), "none")
    summary = run(*field, game=spec, games=2, openings=openings, nodes=10**5, page=True)
    [(start, moves)] = query(summary.folder, "SELECT start, moves FROM games WHERE number = 2")
    trail = game.parse(start).play_all(moves.split()).trail()
    browser.open(summary.folder / "report.html")
    browser.click("#games button:nth-child(2)")
    browser.until("viewer.dataset.game == 2")
    assert browser.value(BOARD) == cells(trail[0])
    for ply in range(0, len(trail) - 1, 10):
        browser.press(*["Right"] * 10)
        assert browser.value(BOARD) == cells(trail[: ply + 11][-1])
    assert trail[-1].outcome().reason.lower() in text(browser, "ending").lower()
    for key, position in (("Left", trail[-2]), ("Home", trail[0]), ("End", trail[-1])):
        browser.press(key)
        assert browser.value(BOARD) == cells(position)
    assert text(browser, "status").endswith(f"{game.display_move(trail[-2], moves.split()[-1])}.")
    assert browser.errors() == []


def test_games_are_filtered_by_player_and_result_and_show_evaluations(run, browser):
    folder = run("alphabeta", *randoms(2), games=40, page=True).folder
    browser.open(folder / "report.html")
    browser.click("#to-end")
    assert text(browser, "legend").startswith(("alphabeta +1.00", "alphabeta 0.00"))
    browser.click("#by-player option[value=r1]")
    browser.click("#by-result option[value=Lost]")
    loser = "CASE winner WHEN 0 THEN second WHEN 1 THEN first END"
    lost = f"SELECT number FROM games, bots WHERE version = {loser} AND name = 'r1' ORDER BY 1"
    numbers = [number for [number] in query(folder, lost)]
    assert browser.value(f"{ROWS}.map((row) => +row.firstChild.textContent)") == numbers
    browser.click("#board")
    browser.press("]")
    browser.until(f"viewer.dataset.game == {numbers[1]}")


def test_names_and_logs_stay_text_and_pages_fit_a_phone(run, browser):
    name = f"{HOSTILE} {'W' * 60}"
    lay_out({"a.py": bot(HOSTILE, f"import random\nassert random.random() < 0.6, {HOSTILE!r}")})
    field = f"python('a.py', name={name!r})"
    summary = run(field, against=f"alphabeta(name={HOSTILE!r})", games=10, page=True)
    for page in ("report.html", summary.grades[0].page):
        browser.open(summary.folder / page, width=360)
        assert browser.value("document.querySelectorAll('img, script').length") == 2
        assert name in text(browser, "players") and name in text(browser, "games")
        assert f"AssertionError: {HOSTILE}" in browser.value(
            "document.querySelector('pre').textContent"
        )
        assert browser.value("document.documentElement.scrollWidth") == 360
        assert browser.value("board.getBoundingClientRect().width") > 300
        assert browser.errors() == []
    browser.click(".losses a")
    link = browser.value("document.querySelector('.losses a').hash")
    browser.until(f"`#game-${{viewer.dataset.game}}-${{viewer.dataset.ply}}` == {link!r}")


def replays(game, count):
    """Random games are the longest and compress the worst, as do random evaluations."""
    chance = random.Random(0)
    for number in range(count):
        end = random_game(game, number, 3000)
        values = {
            side: [chance.randint(-100, 100) if (ply + at) % 2 else None for ply in range(end.ply)]
            for at, side in enumerate(game.sides)
        }
        yield Replay(number, game.sides, 0, "1-0", "a reason", False, end.ply, end, "", "", values)


@pytest.mark.parametrize("name", ["chess", "go"])
def test_a_thousand_long_games_fit_a_page(name):
    """Packs are compressed apart from each other, so one pack gives the size of forty."""
    game = games.load(name)
    [pack] = Viewer(game, replays(game, viewer.GAMES_IN_A_PACK)).data["packs"]
    assert len(pack) * 1000 / viewer.GAMES_IN_A_PACK < viewer.LARGEST_BYTES


def test_only_the_start_of_a_very_long_solution_is_replayed(run, browser):
    folder = run("dfs", game="puzzle8", games=1, nodes=10**6, page=True).folder
    [[plies]] = query(folder, "SELECT plies FROM games")
    browser.open(folder / "report.html")
    browser.click("#to-end")
    assert text(browser, "status").startswith(f"Move {viewer.MOST_PLIES} of {plies}:")
    assert text(browser, "ending") == "Solved"


def test_a_full_page_says_how_many_games_it_holds(run, monkeypatch):
    monkeypatch.setattr(viewer, "LARGEST_BYTES", 4000)
    page = Path(run(*randoms(2), games=100, page=True).folder, "report.html").read_text("utf-8")
    assert "This page holds 25 of 100." in page or "This page holds 50 of 100." in page
