"""What an engine's author needs of a match: clocks, books, logs, comments and the test's course."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

import arena
import games
from arena.cli.standings import live_score
from arena.tournament import openings
from arena.tournament.tally import MOST_POINTS, Curve
from tests.arena.tournament.fixtures import InlinePool, query, watching
from tests.bots.test_engines import SCRIPTED, UCI
from tests.support import program

CHESS = games.load("chess")


def scripted(name, **replies):
    Path("engine.py").write_text(SCRIPTED)
    command = shlex.join([sys.executable, "-S", "engine.py", json.dumps(UCI | replies)])
    return f"uci({command!r}, name={name!r})"


def test_each_side_has_its_own_limit_in_the_protocol_log_and_in_the_record(run):
    stockfish = program("stockfish")
    timed = f"uci({stockfish!r}, name='timed', tc='40/100+1', depth=2)"
    counted = f"uci({stockfish!r}, name='counted', nodes=50)"
    options = {"nodes": None, "games": 2, "max_plies": 4, "openings": "none", "out": "out"}
    run(timed, counted, game="chess960", format="match", protocol_log="uci.log", **options)
    log, pgn = Path("uci.log").read_text(), Path("out/games.pgn").read_text()
    assert "--- timed - counted, round 1.1: move limit\n" in log
    for line in (
        "timed   > setoption name UCI_Chess960 value true",
        "timed   > go wtime 100000 btime 100000 winc 1000 binc 1000 movestogo 40 depth 2",
        "counted > go nodes 50",
        "counted < bestmove",
    ):
        assert re.search(rf"^ +\d+\.\d+ {line}", log, re.MULTILINE), line
    assert '[WhiteTimeControl "40/100+1"]\n[BlackTimeControl "-"]' in pgn
    assert re.search(r"\{[-+][\d.]+/2 [\d.]+s, tl=10[01]\.\d{3}s, n=\d+\}", " ".join(pgn.split()))


def test_a_forfeit_comes_with_the_end_of_the_traffic(run):
    chatter = "".join(f"info depth {depth}\n" for depth in range(50))
    bad = scripted("bad", go=f"{chatter}\x1b[2Jbestmove e2e4\nbestmove e2e5\n")
    summary = run(bad, "random", game="chess", format="match", games=1, openings="none", page=True)
    ending = [line[10:] for line in summary.tracebacks["bad"].splitlines()[-8:]]
    assert ending == [
        "> position startpos",
        "> go nodes 3000",
        "< [47 more left out]",
        *(f"< info depth {depth}" for depth in (47, 48, 49)),
        "< \ufffd[2Jbestmove e2e4",
        "< bestmove e2e5",
    ]
    assert "&gt; go nodes 3000" in (summary.folder / "report.html").read_text()


def test_a_protocol_log_that_cannot_be_written_stops_the_match_before_it_starts(run):
    with pytest.raises(games.InputError, match="cannot write the protocol log"):
        run("random", "random", format="match", protocol_log="no/such/folder.log")


@pytest.mark.parametrize("change", [{"win_score": 500}, {"win_score": None}, {"draw_after": 0}])
def test_a_folder_keeps_to_its_thresholds(run, change):
    def match(**options):
        given = {name: value for name, value in options.items() if value is not None}
        return run("random", "random", format="match", games=2, out="out", **given)

    match(win_score=600)
    assert match(win_score=600, protocol_log="more.log").facts["resumed"] == 2
    with pytest.raises(games.InputError, match=f"holds games with {next(iter(change))} "):
        match(**{"win_score": 600} | change)


def test_a_tournament_file_takes_the_options_with_paths_from_its_folder():
    Path("test").mkdir()
    Path("test/book.epd").write_text("qq2k3/8/8/8/8/8/4P3/4K3 w - -\n")
    Path("test/match.toml").write_text(
        'game = "chess"\nformat = "match"\ngames = 2\nopenings = "book.epd"\njobs = 1\n'
        "bots = [\"minimax(depth=1, tc='0+50')\", 'minimax(depth=1)']\n"
        'win-score = 900\nwin-moves = 1\none-sided = true\nprotocol-log = "uci.log"\n'
    )
    records = arena.run_tournament("test/match.toml").records
    assert [(len(each.moves), each.result) for each in records] == [(1, "0-1")] * 2
    assert (records[1].tags["BlackTimeControl"], Path("test/uci.log").exists()) == ("0+50", True)


def starts(folder):
    return [start for (start,) in query(folder, "SELECT start FROM games ORDER BY number")]


@pytest.mark.parametrize("openings", ["generated", "none"])
def test_chess960_starts_follow_the_seed_and_each_is_played_from_both_sides(run, openings):
    options = {"game": "chess960", "format": "match", "games": 6, "max_plies": 1, "fresh": True}
    first, again, other = (
        starts(run("random", "random", openings=openings, seed=seed, **options).folder)
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first[::2] == first[1::2] and len(set(first)) == 3


@pytest.mark.parametrize("in_order", [False, True])
def test_a_large_book_is_played_in_the_same_order_as_a_small_one(run, in_order, monkeypatch):
    game = games.load("chess960")
    Path("book.epd").write_text(
        "".join(game.protocol.describe(game.parse(str(n)))[4:] + "\n" for n in range(9))
    )
    options = {"game": game, "format": "match", "games": 8, "max_plies": 1, "fresh": True}
    options |= {"openings": "book.epd", "openings_in_order": in_order}
    small = starts(run("random", "random", **options).folder)
    monkeypatch.setattr(openings, "MOST_CHECKED", 3)
    assert starts(run("random", "random", **options).folder) == small
    assert (small[::2] == [*game.start_texts[:4]]) == in_order


def test_the_next_line_of_a_large_book_stands_in_for_a_bad_one(caplog):
    book = openings.LargeBook(Path("book.epd"), CHESS, [CHESS.start_text, "8/8 w - -"])
    assert book[1] == book[0]
    assert "book.epd: skipped position 2: bad chess position" in caplog.text
    with pytest.raises(games.InputError, match="bad positions in a row"):
        openings.LargeBook(Path("book.epd"), CHESS, ["8/8 w - -"])[0]


def test_a_resumed_test_shows_its_score_as_it_goes_and_draws_its_whole_course(run):
    def test(**options):
        seen = []
        with watching(lambda event: seen.append((event, live_score(event)))):
            return run("minimax", "random", format="match", sprt=[0, 60], **options), *seen[-1]

    _, whole, line = test()
    assert re.fullmatch(r" \| \d+ - \d+ - \d+ \([\d.]+%\), Elo \+[\d.]+( ± [\d.]+)?", line)
    test(out="out", pool=InlinePool(interrupt_after=6))
    summary, resumed, _ = test(out="out", page=True)
    points = resumed.llr_curve.points()
    assert points == whole.llr_curve.points()
    assert (points[0], points[-1]) == ((0, 0), (summary.games, summary.facts["sprt"]["llr"]))
    assert "accept H1: 60 logistic Elo" in Path("out/report.html").read_text()


def test_a_long_curve_stays_small_and_keeps_its_ends():
    curve = Curve()
    for count in range(1, 50_002):
        curve.add(count, -count)
    *spaced, last = curve.points()
    assert MOST_POINTS / 2 <= len(spaced) <= MOST_POINTS and last == (50_001, -50_001)
    assert spaced == [(count, -count) for count in range(0, 50_001, spaced[1][0])]
