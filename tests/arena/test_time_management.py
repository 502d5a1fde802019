"""The budgets that a clock leads to, in the referee and in both protocols. Nothing is timed."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

import bots
import games
from arena.clock import Clock, TimeControl
from arena.protocols import gtp
from arena.protocols.uci import UciServer
from bots import Limits


@dataclass(kw_only=True, eq=False)
class Recorder(bots.Bot):
    """Keeps the limits of each move, and spends its whole budget on a made-up clock."""

    given: list = field(default_factory=list)
    now: float = 0.0

    def think(self, position, search):
        self.given.append(search.limits)
        self.now += search.limits.seconds or 0
        return bots.Choice(position.legal_moves()[0])


@pytest.mark.parametrize(
    ("tc", "left", "budget"),
    [
        ("100", 100, 4),  # A 25th of what is left,
        ("100", 50, 2),
        ("100+2", 100, 5.5),  # and three quarters of the increment.
        ("1+10", 1.05, 0.5),  # It comes after the move, so half the clock, less 50 ms, is the most.
        ("100", 0.05, 0.0001),  # A bot must move even with no time.
        ("100", 0, 0.0001),
    ],
)
def test_a_moves_budget_under_a_clock(tc, left, budget):
    control = TimeControl.parse(tc=tc)
    limits = control.limits(left)
    assert limits.seconds == pytest.approx(budget)
    assert (limits.clock, limits.increment) == (left, control.increment)


def test_other_limits_hold_beside_the_clock():
    control = TimeControl(seconds=1, nodes=500, depth=3, clock=100)
    assert control.limits(100) == Limits(1, 500, 3, 100, 0)
    assert control.limits(5).seconds == pytest.approx(0.2)
    assert control.limits() == Limits(1, 500, 3)


@pytest.mark.parametrize("tc", ["60", "10+0.1", "1+1", "0.2+5", "0+5", "40/60", "1/2+1"])
def test_a_bot_that_spends_each_budget_whole_never_runs_out(tc):
    control, bot = TimeControl.parse(tc=tc), Recorder()
    clock = Clock([control.starting_seconds], lambda: bot.now)
    for made in range(300):
        left = clock.times[0]
        clock.start()
        bot.choose(games.load("tictactoe").start(), control.limits(left, made))
        assert clock.end_turn(0, control.added_seconds(made)) < left


@pytest.mark.parametrize("own", [{}, {"depth": 5}])
def test_the_last_moves_of_a_period_share_the_time_that_is_left(own):
    bot = Recorder(**own)
    bot.choose(games.load("tictactoe").start(), TimeControl.parse(tc="40/60").limits(20, 76))
    assert (bot.given[0].seconds, bot.given[0].moves_to_go) == (5, 4)


def test_a_clock_charges_only_while_it_runs_and_adds_the_increment_afterwards():
    now = [0.0]
    clock = Clock([10, 10], lambda: now[0])
    for action, seconds in ((clock.start, 2), (clock.stop, 50), (clock.start, 1), (clock.start, 1)):
        action()
        now[0] += seconds
    clock.refund(0.5)
    assert (clock.end_turn(1, increment=3), clock.times) == (3.5, [10, 9.5])
    clock.start()
    now[0] += 99
    assert (clock.end_turn(0, increment=3), clock.times) == (99, [3, 9.5])


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("go wtime 50010 btime 1000", Limits(2, clock=50, increment=0)),
        (
            "position startpos moves e2e4;go wtime 1 btime 25010 winc 9000 binc 2000",
            Limits(2.5, clock=25, increment=2),
        ),
        ("go wtime 50010 movestogo 5", Limits(10, clock=50, increment=0, moves_to_go=5)),
        ("go wtime 50010 movestogo 40", Limits(2, clock=50, increment=0, moves_to_go=40)),
        ("go wtime 10060 movestogo 1", Limits(5, clock=10.05, increment=0, moves_to_go=1)),
        ("setoption name Move Overhead value 5000;go wtime 30000", Limits(1, None, None, 25, 0)),
        ("go wtime -5", Limits(0.0001, clock=0.001, increment=0)),
        ("go movetime 1010", Limits(1)),
        ("go movetime 12", Limits(0.006)),  # The overhead takes at most half.
        ("go movetime 9000 wtime 25010", Limits(1)),
        ("go nodes 70 depth 3", Limits(None, 70, 3)),
        ("go btime 5000", Limits(nodes=9)),  # With no limit on the mover, the command's applies.
    ],
)
def test_the_uci_server_budgets_from_the_movers_clock_less_the_overhead(commands, expected):
    bot = Recorder()
    UciServer(games.load("chess"), bot, Limits(nodes=9), [].append).serve(commands.split(";"))
    assert [vars(each) for each in bot.given] == [pytest.approx(vars(expected))]


@pytest.mark.parametrize(
    ("commands", "budgets"),
    [
        ("b", [None]),
        ("time_settings 0 1 0;b", [None]),
        # Sudden death: each player's own spending is counted.
        ("time_settings 100 0 0;b;w;b", [4, 4, 96 / 25]),
        ("time_settings 100 0 0;b;clear_board;b", [4, 4]),
        ("time_settings 100 0 0;time_left b 25 0;b;w", [1, 4]),
        # Byo-yomi: 85% of a stone's share of the period, which is renewed after its last stone.
        ("time_settings 0 10 1;b;b", [8.5, 8.5]),
        ("time_settings 0 20 2;b;b;b", [8.5, 0.85 * 11.5, 8.5]),
        # Main time adds its 25th to that, until it is spent.
        ("time_settings 5 10 1;b;b", [0.2 + 8.5, 8.5]),
        ("time_settings 600 30 5;time_left b 4 2;b", [1.7]),
        ("time_settings 600 30 5;time_left b -3 2;b", [0.01]),
    ],
)
def test_the_gtp_server_budgets_from_main_time_and_periods(commands, budgets, monkeypatch):
    bot = Recorder()
    monkeypatch.setattr(gtp, "time", SimpleNamespace(perf_counter=lambda: bot.now))
    lines = [f"genmove {each}" if each in "bw" else each for each in commands.split(";")]
    gtp.GtpServer(games.load("go5"), bot, Limits(nodes=9), [].append).serve(lines)
    assert [each.seconds for each in bot.given] == pytest.approx(budgets)
