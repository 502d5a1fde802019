import threading
from dataclasses import dataclass

import pytest

import bots
import games
from arena.clock import TimeControl
from arena.referee import Referee
from bots.fault import BotFault
from games import InputError


class Time:
    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


@dataclass(kw_only=True, eq=False)
class Scripted(bots.Bot):
    """Takes a set time to prepare and to think, and then does as it is told."""

    time: Time
    takes: float = 0
    does: object = None
    seen: object = None

    def set_up(self, game):
        self.time.seconds += 100

    def think(self, position, search):
        self.seen = search.limits
        self.time.seconds += self.takes
        if isinstance(self.does, Exception):
            raise self.does
        return self.does or bots.Choice(position.legal_moves()[0])


class Outside(Scripted):
    is_outside = True


@pytest.fixture
def time():
    return Time()


def referee_for(players, time, tc=None, position=None, **options):
    start = position or games.load("tictactoe").start()
    return Referee(start, players, TimeControl.parse(tc=tc), now=time, **options)


def test_a_game_is_played_out_from_a_position_with_history(time):
    start = games.load("tictactoe").start().play("c1")
    referee = referee_for([Scripted(time=time), Scripted(time=time)], time, position=start)
    result = referee.play_out()
    assert referee.position.history[0] == "c1"
    assert [turn.player for turn in referee.turns[:2]] == [1, 0]
    assert result.reason == referee.position.outcome().reason
    assert referee.record(["a", "b"]).tags["Termination"] == "normal"


def test_preparing_is_off_the_clock_and_the_increment_follows_the_move(time):
    bot = Outside(time=time, takes=3)
    referee = referee_for([bot, None], time, "10+1")
    referee.accept(referee.ask())
    assert bot.seen == TimeControl(clock=10, increment=1).limits(10, 0, 10, 1)
    time.seconds += 2
    assert (referee.remaining(0), referee.remaining(1)) == (8, 8)


def test_only_an_outside_bot_loses_on_time(time):
    slow = referee_for([Scripted(time=time, takes=50), Scripted(time=time)], time, "1").play_out()
    assert slow.forfeit is None
    slow = referee_for([Outside(time=time, takes=50), Scripted(time=time)], time, "1").play_out()
    assert (slow.winner, slow.forfeit.kind, slow.forfeit.player) == (1, "timeout", 0)


@pytest.mark.parametrize(
    ("does", "kind"),
    [
        (ZeroDivisionError("oops"), "crash"),
        (BotFault("timeout", "no answer"), "timeout"),
        (bots.Choice("z9"), "illegal move"),
        (bots.Choice(["a1"]), "illegal move"),
    ],
)
def test_each_fault_is_its_own_forfeit(time, does, kind):
    referee = referee_for([Scripted(time=time), Outside(time=time, does=does)], time)
    result = referee.play_out()
    assert (result.winner, result.forfeit.player, result.forfeit.kind) == (0, 1, kind)
    assert referee.position.ply == 1
    assert ("Traceback" in result.forfeit.log) == (kind == "crash")


@pytest.mark.parametrize(
    ("kind", "asked", "resigns"),
    [(Scripted, False, False), (Scripted, True, True), (Outside, False, True)],
)
def test_built_in_bots_resign_only_when_asked(time, kind, asked, resigns):
    bot = kind(time=time, does=bots.Choice("b2", resigns=True))
    referee = referee_for([bot, None], time, built_in_bots_resign=asked)
    referee.accept(referee.ask())
    assert (referee.result is not None) == resigns


def test_a_persons_clock_pauses_and_falls(time):
    referee = referee_for([None, None], time, "10")
    time.seconds += 99
    referee.play("b2")
    time.seconds += 4
    referee.pause()
    time.seconds += 99
    assert not referee.check_flag()
    referee.resume()
    with pytest.raises(InputError, match="taken"):
        referee.play("b2")
    assert referee.remaining(1) == 6
    time.seconds += 7
    assert referee.check_flag()
    assert (referee.result.winner, referee.remaining(1)) == (0, 0)


def test_taking_back_drops_the_old_search_and_restores_the_clocks(time):
    referee = referee_for([None, Scripted(time=time, takes=2)], time, "10+1")
    referee.play("b2")
    stale = referee.ask(stop=threading.Event())
    referee.take_back()
    assert (referee.remaining(0), referee.remaining(1)) == (10, 10)
    referee.play("b2")
    assert not referee.accept(stale)
    assert referee.position.history == ("b2",)


@pytest.mark.parametrize(
    "text", ["", "0", "ten", "1+", "-1+1", "0+0", "0/60", "40/0+1", "40/", "inf"]
)
def test_a_bad_clock_is_refused(text):
    with pytest.raises(InputError):
        TimeControl.parse(tc=text)


def test_each_period_adds_its_time_to_what_is_left_and_is_taken_back_with_its_move(time):
    first, second = Outside(time=time, takes=3), Outside(time=time, takes=1)
    referee = referee_for([first, second], time, "2/10+0.5")
    to_go = []
    for _ in range(5):
        bot = referee.bot_to_move
        referee.accept(referee.ask())
        to_go.append(bot.seen.moves_to_go)
    assert to_go == [2, 2, 1, 1, 2]
    assert [turn.clock for turn in referee.turns] == [7.5, 9.5, 15, 19, 12.5]
    assert (first.seen.clock, first.seen.opponent_clock) == (15, 19)
    referee.take_back(3)
    referee.accept(referee.ask())
    assert (first.seen.moves_to_go, referee.remaining(0)) == (1, 15)


def test_the_next_periods_time_does_not_save_a_move_that_is_late(time):
    result = referee_for(
        [Outside(time=time, takes=6), Scripted(time=time)], time, "2/10"
    ).play_out()
    assert (result.winner, result.reason) == (1, "timeout")


def test_a_clock_with_only_an_increment_starts_with_it(time):
    referee = referee_for([Outside(time=time, takes=4), Scripted(time=time)], time, "0+5")
    assert referee.play_out().forfeit is None
    assert [turn.clock for turn in referee.turns[:3]] == [6, 10, 7]


@pytest.mark.parametrize("text", ["10+0.1", "60+0", "0+5", "40/60", "40/60+0.5"])
def test_a_clock_is_written_as_it_is_read(text):
    assert TimeControl.parse(tc=text).tc == text


def test_a_bots_own_clock_replaces_the_commands(time):
    first, second = Outside(time=time, takes=3, tc="20+2"), Outside(time=time, takes=1)
    referee = referee_for([first, second], time, "10+1")
    for _ in range(2):
        referee.accept(referee.ask())
    assert (referee.remaining(0), referee.remaining(1)) == (19, 10)
    assert (second.seen.opponent_clock, second.seen.opponent_increment) == (19, 2)


def test_one_side_may_have_a_clock_while_the_other_has_none(time):
    first, second = Outside(time=time, takes=50, nodes=7), Outside(time=time, takes=3, tc=5)
    referee = referee_for([first, second], time)
    assert (referee.play_out().winner, len(referee.turns)) == (0, 3)
    assert (first.seen, second.seen.opponent_clock) == (bots.Limits(nodes=7), None)
    referee.take_back(2)
    assert (referee.remaining(0), referee.remaining(1)) == (None, 5)


def test_without_a_referee_a_bots_own_clock_stands_at_its_start(time):
    assert Scripted(time=time, tc="5/10").limits_under(bots.Limits(60)).seconds == 2


@pytest.mark.parametrize(
    ("spec", "reason"),
    [("random(tc='soon')", "cannot read the clock"), ("opener(then=random(tc=5))", "whole bot")],
)
def test_a_bad_clock_of_a_bots_own_is_refused(spec, reason):
    with pytest.raises(InputError, match=reason):
        bots.load(spec).check(games.load("tictactoe"))


def test_a_clock_may_have_minutes():
    assert TimeControl.parse(tc="1:30 + .5") == TimeControl(clock=90, increment=0.5)


@pytest.mark.parametrize(
    ("fen", "winner"),
    [("8/8/3rk3/8/8/2K5/8/8 b - - 0 1", None), ("8/8/8/4k3/4p3/4N3/4K3/8 b - - 0 1", 0)],
)
def test_a_fallen_flag_loses_only_to_an_opponent_who_could_mate(time, fen, winner):
    players = [Scripted(time=time), Outside(time=time, takes=2)]
    result = referee_for(players, time, "1", games.load("chess").parse(fen)).play_out()
    assert (result.winner, result.forfeit.kind) == (winner, "timeout")
