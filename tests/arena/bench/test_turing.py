import csv
import json
import random
from dataclasses import dataclass, replace
from statistics import mean

import pytest

import arena
import bots
import games
from arena.bench.discriminator import held_out_verdicts
from arena.bench.move_features import MoveFeatures
from arena.bench.turing import PeoplesGame, _Twins, examine, read_people
from arena.clock import TimeControl
from games import formats
from games.errors import InputError
from games.record import Record

OTHELLO = games.load("othello")
CONTROL = TimeControl(nodes=50)


def random_games(count, lengths):
    """Stand-ins for people. As in WTHOR's files, every game starts with f5."""
    chance = random.Random(1)
    for _ in range(count):
        position, length = OTHELLO.start().play("f5"), chance.choice(lengths)
        while position.legal_moves() and position.ply < length:
            position = position.play(chance.choice(position.legal_moves()))
        yield Record.of(position, chance.choice(("1-0", "0-1")))


@pytest.fixture
def people_file(tmp_path):
    path = tmp_path / "people.txt"
    path.write_text("".join(map(formats.write, random_games(20, [24]))))
    return path


@pytest.mark.slow
def test_early_ends_and_a_fixed_first_move_do_not_give_a_perfect_mimic_away():
    people = [*map(PeoplesGame.of, random_games(60, range(6, 24)))]
    verdicts = [examine("random", "random", people, CONTROL, 60, seed) for seed in range(10)]
    judged = sum(2 * each.games for each in verdicts)
    error_of_a_guess = 0.5 / judged**0.5
    assert mean(each.accuracy for each in verdicts) == pytest.approx(0.5, abs=3 * error_of_a_guess)


def test_the_classifier_learns_a_habit_and_cannot_pass_by_remembering_games():
    habits = [([["careful"]] * 3, [["rash"]] * 3)] * 20
    assert held_out_verdicts(habits) == [(True, False)] * 20
    unique = [([[2 * game]] * 3, [[2 * game + 1]] * 3) for game in range(20)]
    assert all(theirs == its for theirs, its in held_out_verdicts(unique))


def test_the_bench_finds_out_a_search_among_random_players(people_file, tmp_path):
    for _ in range(2):  # The second report replaces the first.
        result = arena.run_bench("othello", "alphabeta", people=people_file, depth=2, out=tmp_path)
    [row] = result
    assert row.accuracy_low > 0.5 and row.solved < row.people_passed <= row.total == 20
    assert "Turing test against people.txt" in result.page.read_text() and "Passes" in repr(result)
    assert json.loads((tmp_path / "bench.json").read_text())["turing"] == [row]
    with (tmp_path / "bench-turing.csv").open() as file:
        assert [each["bot"] for each in csv.DictReader(file)] == ["alphabeta"]


def test_a_game_that_a_file_repeats_counts_once(people_file):
    people_file.write_text(3 * people_file.read_text())
    assert len(read_people(people_file, OTHELLO, None)) == 20


def test_a_bot_that_always_plays_alike_is_made_to_play_new_games():
    twins = _Twins(bots.load("alphabeta(depth=1)"), CONTROL, random.Random(0))
    played = [twins.play(PeoplesGame.of(each)) for each in random_games(8, [22])]
    assert len({moves for _, moves in played}) == 8 and min(played)[0] == 2


def test_moves_of_a_decided_game_are_not_judged():
    chess, features = games.load("chess"), MoveFeatures([])
    moves = chess.start().play_all(["e4", "e5", "Nf3", "Qh4", "Nxh4", "a6", "a3"]).history
    assert len(features.of(chess.start(), moves, 0)) == 4


@dataclass(kw_only=True, eq=False)
class Claimant(bots.Bot):
    def claimed_rating(self, game):
        return 1500

    def think(self, position, search):
        return bots.Choice(random.choice(position.legal_moves()))


def test_a_bot_that_claims_a_rating_meets_people_of_that_rating():
    ratings = [("1450", "1590"), ("900", "2100"), ("2000", "2000"), ("?", "1500")] * 12
    people = [
        PeoplesGame.of(replace(record, tags={"WhiteElo": white, "BlackElo": black}))
        for record, (white, black) in zip(random_games(48, [8]), ratings, strict=True)
    ]
    verdict = examine("claimant", Claimant(), people, CONTROL, 40, 0)
    assert (verdict.rating, verdict.peoples_rating, verdict.games) == (1500, 1520, 12)


def test_a_bot_that_crashes_is_reported_and_the_run_goes_on(people_file):
    def broken(position, limits):
        raise RuntimeError("no idea")

    failed, other = arena.run_bench("othello", [broken, "random"], people=people_file, count=10)
    assert "no idea" in failed.failure and (failed.total, failed.accuracy) == (0, None)
    assert other.total == 10


def test_what_cannot_be_tested_is_refused(people_file):
    with pytest.raises(InputError, match="0 usable games of chess"):
        read_people(people_file, games.load("chess"), None)
    for game, count, why in (
        (None, None, "name the"),
        ("puzzle8", 10, "puzzle"),
        ("othello", 3, "at least 10"),
    ):
        with pytest.raises(InputError, match=why):
            arena.run_bench(game, people=people_file, count=count)
