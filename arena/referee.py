"""The one referee, for headless games and for the window. It owns the position and the clock.

>>> import bots, games
>>> players = [bots.load("random", seed=1), None]
>>> referee = Referee(games.load("tictactoe").start(), players)
>>> referee.accept(referee.ask())
True
>>> referee.resign(1)
>>> referee.result.winner, referee.result.reason
(0, 'resignation')
"""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.adjudication import BY_SCORES, BY_TABLES, Rule, adjudicate
from arena.clock import Clock, TimeControl
from bots import Bot, Choice, Limits
from bots.fault import BotFault, FaultKind, fault_of
from bots.outside.bot import CLOCK_MARGIN_SECONDS, OutsideBot
from bots.outside.engine import EngineBot
from games.errors import InputError
from games.position import Outcome, Position
from games.record import UNFINISHED, Record, result_text

MOST_PLIES = 3000
"""A game between bots is a draw after this many moves: under some rules it need never end."""
DISTURBED_SHARE, DISTURBED_SECONDS = 0.25, 0.25
"""A timed game is disturbed if a player could not run for this share of its time, and this long.
Less is the ordinary noise of a machine whose every core is at work."""
SPOILED_SECONDS = 1.0
"""So is a game in which that share of a single turn came to this."""
TERMINATIONS = {"crash": "abandoned", "timeout": "time forfeit", "illegal move": "rules infraction"}


@dataclass(frozen=True)
class Forfeit:
    """Who failed and how. `log` has the bot's last output or traceback, and its last traffic."""

    player: int
    kind: FaultKind
    reason: str
    log: str = ""


@dataclass(frozen=True)
class Result(Outcome):
    """How a game ended, on the board or off it."""

    forfeit: Forfeit | None = None
    second_forfeit: Forfeit | None = None
    """Set if neither player could get ready. Nobody wins, and it is no draw."""


class Answer(NamedTuple):
    """What came of asking a bot to move in `position`: a choice or a forfeit."""

    position: Position
    choice: Choice | None = None
    forfeit: Forfeit | None = None


class Turn(NamedTuple):
    """A move played under this referee. `clock` is what the mover had left after it."""

    player: int
    move: str
    seconds: float
    clock: float | None
    choice: Choice | None


class Referee:
    """Runs one game from `position`, which may have a history. A player of None is a person.

    `prepare` and `ask` are slow, and may run on a worker thread while another thread calls the
    rest. The caller keeps the bots: it calls `new_game` before a game, and `close` at the end.
    """

    def __init__(
        self,
        position: Position,
        players: Sequence[Bot | None],
        control: TimeControl | None = None,
        *,
        clocks: Sequence[float] | None = None,
        built_in_bots_resign: bool = False,
        before_turn: Callable[[int], None] | None = None,
        now: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`clocks` gives the seconds that each player has left, to continue a saved game.

        `before_turn` is told each time that a player's bot is about to run.
        """
        self.position = position
        self.players = list(players)
        self.control = control or TimeControl()
        self.result = _board_result(position)
        self.turns: list[Turn] = []
        self.seconds_used = [0.0] * len(players)
        """Each bot's thinking so far, including any turn that it did not finish."""
        self._seconds_lost = [0.0] * len(players)
        self._has_spoiled_turn = False
        self._most_plies = MOST_PLIES
        self.paused = False
        self.built_in_bots_resign = built_in_bots_resign
        self._own_controls = [
            TimeControl.parse(tc=bot.tc) if bot and bot.tc is not None else None for bot in players
        ]
        starts = [self.control_of(player).starting_seconds for player in range(len(players))]
        if any(starts):
            left = zip(clocks or [start or 0 for start in starts], starts, strict=True)
            clocks = [seconds if start else math.inf for seconds, start in left]
        self._values: list[float | None] = []
        """The value of each turn's choice."""
        self._before_turn = before_turn
        self._first_clocks = clocks
        self._clock = Clock(clocks, now)
        self._player = position.player
        self._thinking_about: Position | None = None
        self._lock = threading.RLock()

    @property
    def bot_to_move(self) -> Bot | None:
        """The bot whose turn it is. None if it is a person's, or if the game is over."""
        return None if self.result else self.players[self._player]

    @property
    def is_disturbed(self) -> bool:
        """Whether a paused or oversubscribed machine took much of a bot's time from it."""
        return self._has_spoiled_turn or any(
            lost > max(DISTURBED_SHARE * (used + lost), DISTURBED_SECONDS)
            for used, lost in zip(self.seconds_used, self._seconds_lost, strict=True)
        )

    def control_of(self, player: int) -> TimeControl:
        """Return the time control of one player, whose bot may have a clock of its own."""
        return self._own_controls[player] or self.control

    def remaining(self, player: int) -> float | None:
        """Return the seconds on a player's clock at this instant, or None if there is no clock."""
        with self._lock:
            if self._clock.times is None or self._clock.times[player] == math.inf:
                return None
            running = self._clock.elapsed if player == self._player else 0
            return max(self._clock.times[player] - running, 0)

    def prepare(self) -> None:
        """Get every bot ready, off the clock. One that fails forfeits, and so may both."""
        if self.result:
            return
        attempts = (self._prepare(bot, player) for player, bot in enumerate(self.players) if bot)
        match [*filter(None, attempts)]:
            case [forfeit]:
                self.accept(Answer(self.position, forfeit=forfeit))
            case [first, second]:
                self._end(Result(None, first.kind, None, first, second))

    def ask(
        self, stop: threading.Event | None = None, report: Callable[[Choice], None] | None = None
    ) -> Answer:
        """Let the bot to move think, on its clock. Nothing is played until `accept`."""
        with self._lock:
            position, player, bot = self.position, self._player, self.bot_to_move
        if bot is None:
            return Answer(position)
        if forfeit := self._prepare(bot, player):
            return Answer(position, forfeit=forfeit)
        with self._lock:
            if position is not self.position or self.result:
                return Answer(position)
            self._thinking_about = position
            limits = self._limits()
            before = bot.seconds_run()
            self._run_clock()
        try:
            return Answer(position, bot.choose(position, limits, stop=stop, report=report))
        except Exception as error:
            return Answer(position, forfeit=_forfeit_for(player, bot, error))
        finally:
            with self._lock:
                if self._thinking_about is position:
                    self._thinking_about = None
                    self._run_clock()
                    if position is self.position:
                        self._charge(bot, limits, bot.seconds_run() - before)

    def accept(self, answer: Answer) -> bool:
        """Play a bot's answer, or record its forfeit. One that is out of date returns False."""
        with self._lock:
            if self.result or answer.position is not self.position:
                return False
            if answer.forfeit:
                self._forfeit(answer.forfeit)
            elif answer.choice is None:
                return False
            elif not self.check_flag():
                self._accept_choice(answer.choice)
            return True

    def play(self, move: str) -> None:
        """Play a person's move. An illegal one raises `InputError` and changes nothing."""
        with self._lock:
            if self.result:
                raise InputError(f"the game is over ({self.result.reason})")
            if not self.check_flag():
                self._advance(self.position.play(move), None)

    def play_out(self, most_plies: int | None = None, adjudication: Sequence[Rule] = ()) -> Result:
        """Play a game between bots to its end. After `most_plies` more moves it is a draw."""
        if None in self.players:
            raise ValueError("only a game between bots can be played out")
        self.prepare()
        self._most_plies = most_plies or MOST_PLIES
        while not self.result:
            if adjudication and (outcome := adjudicate(adjudication, self.position, self._values)):
                self.finish(outcome)
            else:
                self.accept(self.ask())
        return self.result

    def check_flag(self) -> bool:
        """End the game if the mover's time has run out. A built-in bot's never does."""
        with self._lock:
            times, bot = self._clock.times, self.players[self._player]
            if self.result or times is None or (bot and not bot.is_outside):
                return False
            if self._thinking_about is not None and isinstance(bot, OutsideBot):
                return False  # Its watchdog knows how much of the turn it could use.
            overstep = self._clock.elapsed - times[self._player]
            margin = bot.time_margin if isinstance(bot, EngineBot) else CLOCK_MARGIN_SECONDS
            if overstep < (margin if bot else 0):
                return False
            fault = BotFault("timeout", f"{overstep:.3f} s over its clock", bot.log if bot else "")
            self._forfeit(_forfeit_for(self._player, bot, fault))
            return True

    def resign(self, player: int) -> None:
        """Give the game up for `player`."""
        self.finish(Outcome(self._opponent(player), "resignation"))

    def finish(self, outcome: Outcome) -> None:
        """End the game by agreement: a draw, say, or a count without the dead stones."""
        self._end(Result(outcome.winner, outcome.reason, outcome.score))

    def pause(self) -> None:
        """Hold the clock."""
        with self._lock:
            self.paused = True
            self._run_clock()

    def resume(self) -> None:
        """Let the clock run. Before the first move, a person's clock waits for this call."""
        with self._lock:
            self.paused = False
            self._run_clock()

    def take_back(self, plies: int = 1) -> None:
        """Undo moves, with the time that they took, and any result."""
        with self._lock:
            self._clock.end_turn(self._player)
            for _ in range(plies):
                self.position = self.position.previous or self.position
                del self.turns[-1:], self._values[-1:]
            if self._first_clocks is not None:
                left = {turn.player: turn.clock for turn in self.turns if turn.clock is not None}
                self._clock.times = [left.get(*first) for first in enumerate(self._first_clocks)]
            self._player = self.position.player
            self.result = _board_result(self.position)
            self._run_clock()

    def record(self, names: Sequence[str], tags: Mapping[str, str] | None = None) -> Record:
        """Return the game so far, to be written to a file."""
        if self.result is None:
            return Record.of(self.position, UNFINISHED, tuple(names), tags)
        tags = {**(tags or {}), "Termination": termination(self.result)}
        outcome = self.position.outcome()
        if outcome and self.result.score not in (None, outcome.score):
            # Dead stones were taken off, so the moves alone do not give the count.
            tags["Margin"] = f"{abs(self.result.score or 0):g}"
        result = UNFINISHED if self.result.second_forfeit else result_text(self.result.winner)
        return Record.of(self.position, result, tuple(names), tags)

    def _limits(self) -> Limits:
        control, opponent = self.control_of(self._player), self._opponent(self._player)
        if self._clock.times is None:
            return control.limits()
        left, made = self.remaining(self._player), self._moves_made()
        if opponent is None or (theirs := self.remaining(opponent)) is None:
            return control.limits(left, made)
        return control.limits(left, made, theirs, self.control_of(opponent).increment)

    def _moves_made(self) -> int:
        """Count the mover's moves so far. Those of an opening count towards a clock's period."""
        return self.position.ply // len(self.players)

    def _charge(self, bot: Bot, limits: Limits, seconds_run: float) -> None:
        """Give an outside bot back the part of its turn in which it could not run."""
        lost = max(self._clock.elapsed - seconds_run, 0)
        if isinstance(bot, OutsideBot):
            self._clock.refund(lost)
        self.seconds_used[self._player] += min(self._clock.elapsed, seconds_run)
        if bot.limits_under(limits).seconds is not None:
            self._seconds_lost[self._player] += lost
            self._has_spoiled_turn |= lost > max(
                DISTURBED_SHARE * (seconds_run + lost), SPOILED_SECONDS
            )

    def _prepare(self, bot: Bot, player: int) -> Forfeit | None:
        if self._before_turn is not None:
            self._before_turn(player)
        try:
            bot.prepare(self.position.game)
        except Exception as error:
            if isinstance(error, InputError) and not isinstance(error, BotFault):
                raise  # Such as a missing file: the user's to mend, and no fault of the bot's.
            return _forfeit_for(player, bot, error)
        return None

    def _accept_choice(self, choice: Choice) -> None:
        bot = self.players[self._player]
        if choice.resigns and bot and (bot.is_outside or self.built_in_bots_resign):
            self.resign(self._player)
            return
        try:
            position = self.position.play(choice.move)
        except InputError as error:
            self._forfeit(Forfeit(self._player, "illegal move", str(error)))
        else:
            self._advance(position, choice)

    def _advance(self, position: Position, choice: Choice | None) -> None:
        mover = self._player
        added = self.control_of(mover).added_seconds(self._moves_made()) if self._clock.times else 0
        seconds = self._clock.end_turn(mover, added)
        self._values.append(choice.value if choice else None)
        self.turns.append(
            Turn(mover, position.last_move or "", seconds, self.remaining(mover), choice)
        )
        self.position = position
        self._player = (mover + 1) % len(self.players)
        self.result = _board_result(position)
        is_endless = len(self.turns) >= self._most_plies and None not in self.players
        if is_endless and not self.result and len(self.players) == 2:
            self.result = Result(None, "move limit")
        self._run_clock()

    def _forfeit(self, forfeit: Forfeit) -> None:
        winner = self._opponent(forfeit.player)
        reason: str = forfeit.kind
        flag_fell = forfeit.kind == "timeout" and self.remaining(forfeit.player) == 0
        game = self.position.game
        if flag_fell and winner is not None and not game.can_still_win(self.position, winner):
            winner, reason = None, "timeout against insufficient material"
        self._end(Result(winner, reason, forfeit=forfeit))

    def _end(self, result: Result) -> None:
        with self._lock:
            self.result = result
            self._run_clock()

    def _opponent(self, player: int) -> int | None:
        return 1 - player if len(self.players) == 2 else None

    def _run_clock(self) -> None:
        """Run the clock exactly while a person is to move or a bot is thinking."""
        is_thinking = self.players[self._player] is None or self._thinking_about is self.position
        if is_thinking and not self.paused and not self.result:
            self._clock.start()
        else:
            self._clock.stop()


def termination(result: Result) -> str:
    """Return the value of a record's Termination tag."""
    if result.forfeit:
        return TERMINATIONS[result.forfeit.kind]
    return "adjudication" if result.reason in (BY_SCORES, BY_TABLES, "move limit") else "normal"


def _board_result(position: Position) -> Result | None:
    outcome = position.outcome()
    return None if outcome is None else Result(outcome.winner, outcome.reason, outcome.score)


def _forfeit_for(player: int, bot: Bot | None, error: Exception) -> Forfeit:
    fault, traffic = fault_of(error), bot.traffic if bot else None
    log = f"{fault.log.rstrip()}\n\n{traffic.ending()}".lstrip() if traffic else fault.log
    return Forfeit(player, fault.kind, fault.reason, log)
