"""The Go Text Protocol, version 2, as an engine speaks it."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable

from arena.protocols import gtp_analysis, version
from arena.protocols.gtp_analysis import Request
from arena.protocols.handicap import points, with_stones
from bots import Bot, Limits
from games import formats
from games.errors import InputError
from games.game import Game
from games.gtp import PASS, SYNTAX_ERROR, dialect_of, read_number, read_player
from games.position import Position

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
ANALYSIS_COMMANDS = ("lz-analyze", "lz-genmove_analyze")
SHARE_OF_PERIOD = 0.85
LEAST_SECONDS = 0.01


class Timekeeper:
    """Both players' time: main time, then periods that each cover some stones."""

    def __init__(self, main: float = 0, period: float = 1, stones: int = 0) -> None:
        self._is_unlimited = period > 0 and stones == 0
        self._period, self._stones = period, stones
        self._left = [(main, 0) if main else (period, stones)] * 2

    def set_left(self, player: int, seconds: float, stones: int) -> None:
        """Take the controller's word for what is left. No stones means main time."""
        self._is_unlimited = False
        self._left[player] = (seconds, stones)

    def charge(self, player: int, spent: float) -> None:
        """Keep count, for a controller that never says what is left."""
        seconds, stones = self._left[player]
        is_renewed = stones == 1 or (stones == 0 and seconds <= spent and self._stones > 0)
        remaining = (max(seconds - spent, 0), max(stones - 1, 0))
        self._left[player] = (self._period, self._stones) if is_renewed else remaining

    def limits(self, player: int) -> Limits | None:
        """Budget a move, unless there is no time limit."""
        if self._is_unlimited:
            return None
        seconds, stones = self._left[player]
        if stones:
            return Limits(max(SHARE_OF_PERIOD * seconds / stones, LEAST_SECONDS))
        on_clock = Limits.on_clock(seconds)
        if not self._stones:
            return on_clock
        return Limits((on_clock.seconds or 0) + SHARE_OF_PERIOD * self._period / self._stones)


class GtpServer:
    """Plays one bot for a Go or Othello GUI. Each `do_` method is the command of that name."""

    def __init__(self, game: Game, bot: Bot, limits: Limits, say: Callable[[str], None]) -> None:
        self._game = game
        self._dialect = dialect_of(game)
        self._bot = bot
        self._default_limits = limits
        self._say = say
        self._time_settings: tuple[float, float, int] = (0, 1, 0)
        self._time = Timekeeper()
        self._commands = {name[3:]: getattr(self, name) for name in dir(self) if name[:3] == "do_"}
        if self._dialect.set_up_command:
            self._commands[self._dialect.set_up_command] = self._set_up_text
        streams = (self._analyse, self._play_and_analyse)
        self._commands |= dict(zip(ANALYSIS_COMMANDS, streams, strict=True))
        self._analysis: gtp_analysis.Analysis | None = None
        self._heading: str | None = None
        """How the reply to the command in hand begins, until that has been said."""
        self._positions = [game.start()]
        self._moves: list[tuple[int, str]] = []

    def serve(self, lines: Iterable[str]) -> None:
        """Answer commands until `quit` or their end."""
        try:
            for line in lines:
                self._end_analysis()
                words = CONTROL_CHARACTERS.sub("", line).partition("#")[0].split()
                if words and self._answer(words) == "quit":
                    break
        finally:
            self._end_analysis()

    def _answer(self, words: list[str]) -> str:
        """Reply to a command, and return its name."""
        number = words.pop(0) if words[0].isdecimal() else ""
        name, *arguments = words or [""]
        self._heading = f"={number}"
        try:
            reply = self._obey(name, arguments) or ""
        except InputError as error:
            reason = " ".join(str(error).split())
            self._say(f"?{number} {reason}\n" if self._heading else f"error {reason}\n")
        else:
            if not self._analysis:
                self._say(f"{self._heading} {reply}\n" if self._heading else f"{reply}\n")
        return name

    def _obey(self, name: str, arguments: list[str]) -> str | None:
        if name not in self._commands:
            raise InputError("unknown command")
        try:
            inspect.signature(self._commands[name]).bind(*arguments)
        except TypeError:
            raise InputError(SYNTAX_ERROR) from None
        return self._commands[name](*arguments)

    def do_protocol_version(self) -> str:
        return "2"

    def do_name(self) -> str:
        return "Plyground"

    def do_version(self) -> str:
        return f"{version()} {' '.join(self._bot.name.split())}"

    def do_known_command(self, name: str) -> str:
        return "true" if name in self._commands else "false"

    def do_list_commands(self) -> str:
        return "\n".join(self._commands)

    def do_quit(self, *ignored: str) -> None:
        pass

    def do_list_games(self) -> str:
        return self._game.title.split()[0]

    def do_set_game(self, name: str) -> None:
        if name.lower() != self.do_list_games().lower():
            raise InputError("unsupported game")

    def do_boardsize(self, size: str) -> None:
        lines = int(read_number(size))
        try:
            self._game = self._dialect.variant(self._game, lines, None)
        except InputError:
            raise InputError("unacceptable size") from None
        self._begin(self._game.start())

    def do_clear_board(self) -> None:
        self._begin(self._game.start())
        self._time = Timekeeper(*self._time_settings)
        self._bot.new_game(self._bot.seed + 1)
        self._bot.prepare(self._game)

    def do_komi(self, komi: str) -> None:
        self._game = self._dialect.variant(self._game, None, read_number(komi, least=-math.inf))
        moves = self._moves
        self._begin(self._game.parse(str(self._positions[0])))
        for player, move in moves:
            self._play(player, move)

    def do_fixed_handicap(self, count: str) -> str:
        stones = int(read_number(count))
        if len(self._dialect.handicap(self._game, stones)) < stones:
            raise InputError("invalid number of stones")
        return self.do_place_free_handicap(count)

    def do_place_free_handicap(self, count: str) -> str:
        vertices = points(self._game, int(read_number(count)))
        self.do_set_free_handicap(*vertices)
        return " ".join(vertices)

    def do_set_free_handicap(self, *vertices: str) -> None:
        if self._moves or self._positions[0] != self._game.start():
            raise InputError("board not empty")
        try:
            if len(vertices) < 2 or PASS in map(str.lower, vertices):
                raise InputError
            self._begin(with_stones(self._game, vertices))
        except InputError:
            raise InputError("bad vertex list") from None

    def do_loadsgf(self, file: str, before_move: str | None = None) -> None:
        try:
            record = next(formats.read(file))
        except (OSError, ValueError):
            raise InputError("cannot load file") from None
        if isinstance(record, InputError) or type(record.start.game.protocol) is not type(
            self._game.protocol
        ):
            raise InputError("cannot load file")
        count = None if before_move is None else max(int(read_number(before_move)), 1)
        first, *later = record.positions[:count][-1].trail()
        self._game = first.game
        self._begin(first)
        for position in later:
            self._play(1 - position.player, str(position.last_move))

    def do_play(self, colour: str, vertex: str) -> None:
        player = read_player(colour)
        try:
            self._play(player, vertex)
        except InputError:
            raise InputError("illegal move") from None

    def do_genmove(self, colour: str) -> str:
        return self._generate(Request(read_player(colour)), plays=True)

    def do_reg_genmove(self, colour: str) -> str:
        return self._generate(Request(read_player(colour)), plays=False)

    def do_stop(self) -> None:
        """Any line ends an analysis. This is the one that does nothing else."""

    def do_undo(self) -> None:
        if not self._moves:
            raise InputError("cannot undo")
        self._moves.pop()
        self._positions.pop()

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        self._time_settings = (read_number(main), read_number(period), int(read_number(stones)))
        self._time = Timekeeper(*self._time_settings)

    def do_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left = max(read_number(seconds, least=-math.inf), 0)
        self._time.set_left(read_player(colour), left, int(read_number(stones)))

    def do_final_score(self) -> str:
        margin = self._dialect.margin(self._positions[-1])
        return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"

    def do_final_status_list(self, status: str) -> str:
        if status not in ("alive", "dead", "seki"):
            raise InputError(SYNTAX_ERROR)
        return "\n".join(self._dialect.stones(self._positions[-1], status))

    def do_showboard(self) -> str:
        return "".join(f"\n{' '.join(row)}" for row in self._positions[-1].board.tolist())

    def _generate(self, request: Request, *, plays: bool) -> str:
        player, started, move = request.player, time.perf_counter(), PASS
        position = self._turn_of(player, self._positions[-1])
        if not position.outcome():
            limits = self._time.limits(player) or self._default_limits
            choice = gtp_analysis.search(self._bot, position, limits, request, self._say)
            self._time.charge(player, time.perf_counter() - started)
            if choice.resigns:
                return "resign"
            move = choice.move
        if plays:
            self._play(player, move)
        return move

    def _analyse(self, *arguments: str) -> None:
        request, position = self._open_reply(arguments)
        self._analysis = gtp_analysis.Analysis(self._bot, position, request, self._say)

    def _play_and_analyse(self, *arguments: str) -> str:
        return f"play {self._generate(self._open_reply(arguments)[0], plays=True)}"

    def _open_reply(self, arguments: tuple[str, ...]) -> tuple[Request, Position]:
        """Check a request for analysis, and then say the first line of its reply."""
        request = Request.read(arguments, self._positions[-1].player)
        position = self._turn_of(request.player, self._positions[-1])
        self._bot.prepare(self._game)
        self._say(self._heading or "")
        self._heading = None
        return request, position

    def _end_analysis(self) -> None:
        if self._analysis:
            self._analysis.end()
            self._analysis = None

    def _set_up_text(self, *words: str) -> None:
        self._begin(self._game.parse(" ".join(words)))

    def _begin(self, start: Position) -> None:
        self._positions, self._moves = [start], []

    def _turn_of(self, player: int, position: Position) -> Position:
        """Return the position in which `player` moves next: GTP lets either colour move."""
        position = self._dialect.resume(position)
        is_due = position.player == player or position.outcome()
        return position if is_due else self._dialect.hand_over(position)

    def _play(self, player: int, move: str) -> None:
        position = self._turn_of(player, self._positions[-1])
        is_idle = move.lower() == PASS and position.outcome()
        self._positions.append(position if is_idle else position.play(move))
        self._moves.append((player, move))
