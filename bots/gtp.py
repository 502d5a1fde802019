"""An outside Go or Othello engine that speaks the Go Text Protocol."""

import math
import re
import threading
from contextlib import suppress
from dataclasses import dataclass

from bots.fault import BotFault
from bots.gtp_analysis import COMMANDS, read_report
from bots.outside.bot import legal_answer
from bots.outside.engine import EngineBot
from bots.outside.link import Link, Stopped
from engines.search import Choice, Limits, Search
from games.game import Game
from games.gtp import COLOURS, PASS, Dialect, dialect_of
from games.position import Position

CLEAN_UP = "kgs-genmove_cleanup"
REPLY = re.compile(r"([=?])(\d*)(?:\s+(.*))?")
LONGEST_REPLY = 1000
NO_TIME_LIMIT = "time_settings 0 1 0"


@dataclass(eq=False)
class GtpBot(EngineBot):
    """A Go or Othello engine: gtp("gnugo --mode gtp")."""

    # GTP counts in whole seconds, and many engines play at a fixed level whatever they are told.
    grace_seconds = 10.0

    @classmethod
    def suits(cls, game: Game) -> bool:
        return isinstance(game.protocol, Dialect)

    def check(self, game: Game) -> None:
        self._dialect = dialect_of(game)
        super().check(game)

    def handshake(self, link: Link) -> None:
        self._commands = set(_tell(link, "list_commands", may_fail=True).split())
        self._time_settings = NO_TIME_LIMIT

    def start_game(self, link: Link, game: Game) -> None:
        self._show(link, game.start())
        self._clock_settings = ""
        if self._time_settings != NO_TIME_LIMIT:
            self._time_settings = ""  # Told again, for an engine that keeps its own clock.
        if "set_random_seed" in self._commands:
            _tell(link, f"set_random_seed {self.seed % (2**31 - 1) + 1}", may_fail=True)

    def seconds_allowed(self, limits: Limits) -> float:
        return math.inf if self._analysis_command(limits) else super().seconds_allowed(limits)

    def ask(self, link: Link, position: Position, search: Search) -> Choice:
        self._show(link, position)
        moves = position.legal_moves()
        if moves == [PASS] and not self._dialect.announces_passes:
            return Choice(PASS)
        colour = COLOURS[position.player]
        if search.stop and (command := self._analysis_command(search.limits)):
            return self._analyse(link, position, search, command)
        self._tell_time(link, colour, search.limits)
        answer = _tell(link, f"genmove {colour}", stop=search.stop)
        if answer.lower() == PASS and {CLEAN_UP, "undo"} <= self._commands:
            # Every stone left on the board counts, so it must first capture what it thinks dead.
            _tell(link, "undo")
            answer = _tell(link, f"{CLEAN_UP} {colour}", stop=search.stop)
        if answer.lower() == "resign":
            self._known = None
            return Choice(PASS if PASS in moves else moves[0], value=-1.0, resigns=True)
        move = legal_answer(position, answer)
        self._known = position.play(move)
        return Choice(move)

    def _analysis_command(self, limits: Limits) -> str | None:
        """A search that has no limit is an analysis, if the engine has a command for that."""
        is_endless = (limits.seconds, limits.nodes, limits.depth) == (math.inf, None, None)
        return next((each for each in COMMANDS if is_endless and each in self._commands), None)

    def _analyse(self, link: Link, position: Position, search: Search, command: str) -> Choice:
        """Pass on the engine's reports until told to stop. Any further command ends them."""
        link.send(COMMANDS[command].format(COLOURS[position.player]))
        choice, has_begun, is_over = self.when_stopped(position), False, False
        with suppress(Stopped):
            while not (is_over or search.should_stop):
                line = link.receive(search.stop)
                if line.startswith("?"):
                    raise BotFault("crash", f"it refused `{command}`: {line[2:200]}")
                has_begun, is_over = has_begun or line.startswith("="), has_begun and not line
                if found := read_report(position, line, command):
                    search.report(choice := found)
        link.hurry(self.grace_seconds)
        link.send("name")
        for _ in range(2 - has_begun):
            while not link.receive().startswith("="):
                pass
        while link.receive():
            pass
        return choice

    def _show(self, link: Link, position: Position) -> None:
        """Bring the engine's board up to date."""
        start, steps = self.catch_up(position)
        for command in [] if start is None else self._dialect.opening_commands(start):
            _tell(link, command)
        for step in steps:
            if step.last_move != PASS or self._dialect.announces_passes:
                _tell(link, f"play {COLOURS[1 - step.player]} {step.last_move}")

    def _tell_time(self, link: Link, colour: str, limits: Limits) -> None:
        if limits.clock is not None:
            # GTP has no increment: the engine finds it on its clock at the next move.
            stones = limits.moves_to_go or 0
            if not self._clock_settings:
                main = max(int(limits.clock), 1)
                self._clock_settings = f"time_settings {main} {main if stones else 0} {stones}"
            settings, left = self._clock_settings, f"{int(limits.clock)} {stones}"
        elif limits.seconds is not None and limits.seconds < math.inf:
            # A period of one stone. Some engines read only the main time, so it is there too.
            period = max(round(limits.seconds), 1)
            settings, left = f"time_settings {period} {period} 1", f"{period} 1"
        else:
            settings, left = NO_TIME_LIMIT, ""
        if "time_settings" in self._commands and settings != self._time_settings:
            _tell(link, settings, may_fail=True)
            self._time_settings = settings
        if left and "time_left" in self._commands:
            _tell(link, f"time_left {colour} {left}", may_fail=True)


def _tell(
    link: Link, command: str, *, may_fail: bool = False, stop: threading.Event | None = None
) -> str:
    """Send a command and return the text of its reply."""
    link.send(command)
    while not (reply := REPLY.fullmatch(line := link.receive(stop))):
        if line:
            link.note(line)
    lines = [reply[3] or ""]
    while line := link.receive(stop):
        if len(lines) < LONGEST_REPLY:
            lines.append(line)
    if reply[1] == "?" and not may_fail:
        raise BotFault("crash", f"it refused `{command}`: {lines[0][:200]}")
    return "\n".join(lines).strip()
