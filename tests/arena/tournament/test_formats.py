"""Who plays whom, and what is concluded."""

import json
from collections import Counter

import pytest

import games
from games import InputError, formats
from tests.arena.tournament.fixtures import InlinePool, games_in, query, randoms, write_bot


def records(summary):
    (path,) = summary.folder.glob("games.*")
    return list(formats.read(path))


def test_a_match_is_told_from_the_first_bots_side(run):
    result = run("random", "alphabeta", format="match", games=21).json()
    assert (result["games"], result["wins"], result["forfeits"]) == (21, 0, 0)
    assert result["score"] == result["draws"] / 2 / 21
    assert result["elo_low"] < result["elo"] < result["elo_high"] < 0
    assert sum(result["pairs"]) == 10.5
    assert result["verdict"].startswith("alphabeta is stronger than random")


def test_equal_bots_get_no_verdict_and_distinct_names(run):
    summary = run("best", "best", format="match", games=20)
    assert summary.verdict == "These games cannot tell whether best or best (2) is stronger."


@pytest.mark.slow
def test_equal_bots_are_seldom_told_apart(run):
    leads = [run(*randoms(2), format="match", games=40, seed=seed).lead for seed in range(200)]
    told = Counter(lead.stronger for lead in leads)
    print(told)
    # At 5% of 200, 10 are expected, and more than 18 has a chance below 1%.
    assert 0 < told[0] + told[1] <= 18


def test_a_round_robin_plays_the_same_openings_from_both_sides_in_every_pairing(run):
    summary = run(*randoms(3), "alphabeta", games=6, anchor="r0")
    openings = {}
    for record in records(summary):
        openings.setdefault(record.players, []).append(record.moves[:2])
    assert len(openings) == 12
    assert len({tuple(each) for each in openings.values()}) == 1
    assert len(set(openings["r0", "r1"])) == 3
    rows = summary.json()["standings"]
    assert (rows[0]["name"], sum(row["points"] for row in rows)) == ("alphabeta", 36)
    assert next(row["elo"] for row in rows if row["name"] == "r0") == 0


def test_lone_games_share_out_the_first_move(run):
    firsts = Counter(record.players[0] for record in records(run(*randoms(7), games=1)))
    assert list(firsts.values()) == [3] * 7


def test_a_gauntlet_plays_the_first_bot_only(run):
    summary = run("alphabeta", *randoms(3), format="gauntlet", games=4)
    assert [row.games for row in summary.standings] == [12, 4, 4, 4]


@pytest.mark.parametrize(("size", "rounds", "most_meetings"), [(9, 6, 1), (6, 4, 1), (2, 3, 3)])
def test_a_swiss_avoids_rematches_and_second_byes(run, size, rounds, most_meetings):
    summary = run(*randoms(size), format="swiss", games=2, rounds=rounds)
    assert summary.games == rounds * (size // 2) * 2
    assert max(Counter(record.players for record in records(summary)).values()) == most_meetings
    assert {row.games for row in summary.standings} <= {2 * rounds, 2 * rounds - 2}
    points = [row.points for row in summary.standings]
    assert points == sorted(points, reverse=True)
    assert sum(points) == summary.games + 2 * rounds * (size % 2)


def test_a_knockout_has_byes_and_one_winner(run):
    summary = run(*randoms(4), "alphabeta", format="knockout", games=8)
    assert summary.standings[0].name == "alphabeta"
    assert len({frozenset(record.players) for record in records(summary)}) == 4


def test_a_level_knockout_plays_on_and_then_goes_to_the_higher_seed(run):
    summary = run("alphabeta(name='z')", "alphabeta(name='a')", format="knockout", games=2)
    assert (summary.games, summary.standings[0].name) == (8, "z")
    assert "higher seed" in summary.verdict


def test_puzzles_rank_by_solved_then_length(run):
    walker = write_bot("walker.py")
    field = "dfs", "greedy", "astar", "bfs(nodes=5)", walker
    summary = run(*field, game="puzzle8", games=3, nodes=10**6, page=True, max_plies=None)
    rows = summary.json()["standings"]
    assert [row["name"] for row in rows[:3]] == ["astar", "greedy", "dfs"]
    assert [row["solved"] for row in rows] == [3, 3, 3, 0, 0]
    assert query(summary.folder, "SELECT count(DISTINCT start) FROM games") == [(3,)]
    solved = [record for record in records(summary) if record.players == ("astar",)]
    assert sum(len(record.moves) for record in solved) == round(3 * rows[0]["length"])
    assert all(record.end.outcome() for record in solved)


def test_deterministic_bots_get_varied_openings(run):
    result = run("alphabeta", "alphabeta(depth=1)", format="match", games=40).json()
    assert (result["duplicates"], result["losses"]) == (0, 0)


def test_duplicates_are_reported_and_add_no_confidence(run):
    field = "alphabeta", write_bot("first.py", "return position.legal_moves()[0]")
    few, many = (run(*field, format="match", games=n, openings="none") for n in (2, 40))
    assert (many.json()["duplicates"], many.json()["wins"]) == (38, 40)
    assert many.lead.low == pytest.approx(few.lead.low)
    assert "cannot tell" in many.verdict
    assert "38 of 40" in many.notes[0]
    json.dumps(many.json(), allow_nan=False)


def test_openings_repeat_when_a_small_game_has_no_more_that_are_fair(run):
    result = run("alphabeta", "alphabeta", format="match", games=120, opening_plies=2).json()
    assert result["draws"] == 120
    assert 120 - result["duplicates"] in (46, 48)  # 24 of the 72 openings are drawn.


def test_an_sprt_stops_at_the_same_game_however_the_games_end(run):
    options = {"format": "match", "sprt": [0, 100], "sprt_model": "normalized"}
    one = run("alphabeta", "random", out="one", **options)
    many = run("alphabeta", "random", out="many", pool=InlinePool(9), **options)
    assert one.json()["sprt"] == many.json()["sprt"]
    assert one.games == many.games == len(games_in("one")) < len(games_in("many"))
    assert [game for game in games_in("many") if game[0]] == games_in("one")
    assert "accepts H1" in one.verdict
    assert "normalized Elo" in one.verdict
    assert run("alphabeta", "random", out="many", **options).json()["played"] == 0


def test_an_sprt_of_games_that_only_repeat_gives_up(run):
    summary = run("alphabeta", "alphabeta", format="match", sprt=[0, 5], openings="none", nodes=9)
    assert "only repeat" in summary.verdict


def test_a_move_limit_draws(run):
    summary = run(*randoms(2), games=4, max_plies=2)
    assert {(len(record.moves), record.result) for record in records(summary)} == {(4, "1/2-1/2")}


@pytest.mark.parametrize(
    ("game", "name", "text", "starts"),
    [
        ("chess", "a.epd", '4k3/8/8/8/8/8/4P3/4K3 b - - id "x";\r\n', ["4k3/8/8/8/8/8/4P3/4K3 b"]),
        ("chess", "a.pgn", "1. e4 e5 2. Nf3 *\n\n1. d4 d5 *\n", ["e2e4 e7e5", "d2d4 d7d5"]),
        ("checkers", "a.pdn", "1. 11-15 23-19 2. 8-11 *\n", ["11-15 23-19"]),
        ("othello", "a.txt", "f5d6c3\nF5F6E6\n", ["f5 d6", "f5 f6"]),
        ("tictactoe", "a.txt", "X...O....\n", ["X...O...."]),
    ],
)
def test_openings_come_from_the_users_file(run, tmp_path, game, name, text, starts):
    (tmp_path / name).write_text(text, encoding="utf-16")
    summary = run(*randoms(2), game=game, games=4, openings=name, opening_plies=2, max_plies=4)
    played = records(summary)
    assert {record.start.game for record in played} == {games.load(game)}
    for start in starts:
        lines = ((str(record.start), " ".join(record.moves)) for record in played)
        assert sum(any(part.startswith(start) for part in line) for line in lines) == 4 // len(
            starts
        )


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a1 b1 a2 b2 a3\n", "opening 1 is over"), ("a1 a1\n", "game 1"), ("", "holds no")],
)
def test_a_bad_opening_is_named_before_anything_is_played(run, tmp_path, text, cause):
    (tmp_path / "book.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        run(*randoms(2), openings="book.txt")
    assert not (tmp_path / "runs").exists()


def test_a_lone_game_is_a_whole_sample(run):
    rows = run(*randoms(21), games=1).standings
    middle = rows[10]
    # Twenty independent games, an eighth of them drawn, give about 140 Elo either way.
    # Counting half or twice as many samples would give 200 or 100.
    assert 120 < (middle.elo_high - middle.elo_low) / 2 < 175
