import json
import os
import random
import statistics
from itertools import pairwise
from pathlib import Path

import pytest

import bots
import games
from arena.window.model.adaptive import Estimate, strengths
from arena.window.model.ladder import FILE, STEP, Ladder, earlier_spec
from arena.window.model.setup import level_of
from tests.benchmarks import ladder as measuring
from tests.benchmarks.adaptive import chance_after_settling
from tests.support import ROOT

MEASURED = json.loads(FILE.read_text())


@pytest.mark.parametrize("name", MEASURED)
def test_the_stored_ratings_follow_from_the_stored_matches_and_todays_ladder(name):
    ladder, game = Ladder.of(name), games.load(name)
    assert ladder.elo == pytest.approx(measuring.fit(MEASURED[name]["matches"])[0], abs=2)
    claims = [bots.load(f"level({level})").claimed_rating(game) for level in ladder.levels]
    assert ladder.people == claims


@pytest.mark.parametrize("name", [*MEASURED, "chess960", "go13", "somebody's own"])
def test_neighbouring_settings_are_within_120_elo(name):
    ladder = Ladder.of(name)
    settings = sorted({ladder.setting(ladder.level(elo / 4)) for elo in range(-400, 20_000)})
    assert (settings[0], settings[-1]) == (1, 8)
    assert all(0 < ladder.rating(b) - ladder.rating(a) <= 120 for a, b in pairwise(settings))


def test_the_fit_recovers_a_known_curve():
    def elo(level):
        return 900 * (level - 1) ** 0.7

    pairings = [(low + 0.5, low) for low in measuring.KNOTS[:-1]]
    shares = [1 / (1 + 10 ** ((elo(low) - elo(high)) / 400)) for high, low in pairings]
    results = [
        [*pair, 9000 * p, 0, 9000 * (1 - p)] for pair, p in zip(pairings, shares, strict=True)
    ]
    assert measuring.fit(results)[0] == pytest.approx(elo(measuring.KNOTS), rel=0.01)


@pytest.mark.parametrize("name", ["checkers", "go"])
@pytest.mark.parametrize("level", [1.3, 4, 7.5])
def test_games_are_even_after_ten(name, level):
    ladder, dice = Ladder.of(name), random.Random(0)
    chances = [chance_after_settling(ladder, ladder.rating(level), dice) for _ in range(100)]
    assert 0.4 < statistics.mean(chances) < 0.6


def test_each_win_raises_the_level_until_the_top_and_a_slump_lowers_it():
    ladder, results = Ladder.of("othello"), []
    while strengths(ladder, results)[-1] < 8 and len(results) < 8:
        results.append((ladder.rating(strengths(ladder, results)[-1]), 1.0))
    levels = strengths(ladder, results)
    assert (levels[0], levels[-1]) == (2, 8) and all(a < b for a, b in pairwise(levels))
    assert strengths(ladder, [*results, *[(ladder.rating(8), 0.0)] * 3])[-1] < 8


def test_it_follows_a_person_who_has_become_much_stronger():
    estimate = Estimate(Ladder.of("othello"))
    for game in range(200):
        estimate.update(500, game % 2)
    assert estimate.elo == 500
    for _ in range(15):
        estimate.update(estimate.elo, 1)
    assert estimate.elo > 1000


def test_it_learns_from_the_stored_results_of_that_game(window):
    window.start("tictactoe", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"
    window.move("b2")
    window.press("Ctrl+X", "Enter", "Ctrl+R")
    level = level_of(window.session.seats[0].spec)
    assert level < 2 and level / STEP == pytest.approx(round(level / STEP))
    window.start("othello", "human", "adaptive")
    assert window.session.seats[1].spec == "level(2)"


def test_the_slider_and_the_arrows_pick_tenths_of_a_level(window):
    window.click("Othello", "White", "Level slider")
    window.press("→", "→", "←", "Enter")
    assert window.screen.setup.players == ("human", "level(4.6)")
    window.click("Play")
    assert window.session.name(1) == "Level 4.6"


def test_chess_levels_are_named_with_the_people_whom_they_play_like():
    names = [Ladder.of("chess").player_name(f"level({each})") for each in (1, 1.5, 3.4, 5.1)]
    assert names == [
        "Level 1, under 800",
        "Level 1.5, like 800",
        "Level 3.4, like 1560",
        "Level 5.1",
    ]
    assert bots.load("level(3.4)").claimed_rating(games.load("chess")) == 1560


def test_a_chess_game_of_the_first_release_keeps_its_opponent_and_its_worth(open_window):
    [source] = (ROOT / "tests/fixtures/release/data/games").glob("*tictactoe*")
    folder = Path(os.environ["PLYGROUND_DATA"], "games")
    folder.mkdir(parents=True, exist_ok=True)
    game = json.loads(source.read_text()) | {"name": "chess", "title": "Chess", "clocks": None}
    game |= {"start": games.load("chess").start_text, "moves": ["e2e4", "e7e5"]}
    game |= {"seats": ["human", "level(3)"], "names": ["", "Level 3"]}
    game["setup"] |= {"game": "chess", "players": ["human", "level(3)"], "clock": None}
    won = {"winner": 0, "reason": "resignation", "score": None, "dead": []}
    for number, ending in enumerate((won, None)):
        path = folder / f"2027-01-02-20000{number}-chess-000000.json"
        path.write_text(json.dumps(game | {"ending": ending}))
        os.utime(path, (number, number))

    window, spec = open_window(), earlier_spec(3)
    window.until(lambda: window.screen.histories and window.screen.unfinished)
    assert window.screen.histories["chess"].results == [(MEASURED["chess"]["earlier"][spec], 1)]
    window.click("Continue")
    window.move("Nf3")
    assert (window.session.seats[1].bot.ladder, window.session.name(1)) == ("alphabeta", "Level 3")
    window.start("chess", "human", "level(3)")
    window.move("e4")
    window.app.go_home()
    opponents = [each.seats[1] for each in open_window().app.store.games()]
    assert sorted(opponents) == ["level(3)", spec, spec]
