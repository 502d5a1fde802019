"""The Go Text Protocol, version 2, as an engine speaks it."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable

from arena.protocols import version
from arena.protocols.handicap import spread
from bots import Bot, Limits
from games import formats
from games.errors import InputError
from games.game import Game
from games.gtp import COLOURS, PASS, dialect_of
from games.position import Position

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
SYNTAX_ERROR = "syntax error"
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
        self._positions = [game.start()]
        self._moves: list[tuple[int, str]] = []

    def serve(self, lines: Iterable[str]) -> None:
        """Answer commands until `quit` or their end."""
        for line in lines:
            words = CONTROL_CHARACTERS.sub("", line).partition("#")[0].split()
            if not words:
                continue
            number = words.pop(0) if words[0].isdecimal() else ""
            name, *arguments = words or [""]
            try:
                self._say(f"={number} {self._obey(name, arguments) or ''}\n")
            except InputError as error:
                self._say(f"?{number} {' '.join(str(error).split())}\n")
            if name == "quit":
                break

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
        lines = int(_number(size))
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
        self._game = self._dialect.variant(self._game, None, _number(komi, least=-math.inf))
        moves = self._moves
        self._begin(self._game.parse(str(self._positions[0])))
        for player, move in moves:
            self._play(player, move)

    def do_fixed_handicap(self, count: str) -> str:
        stones = int(_number(count))
        if len(self._dialect.handicap(self._game, stones)) < stones:
            raise InputError("invalid number of stones")
        return self.do_place_free_handicap(count)

    def do_place_free_handicap(self, count: str) -> str:
        stones = int(_number(count))
        vertices = spread(self._game, self._dialect.handicap(self._game, stones), stones)
        self.do_set_free_handicap(*vertices)
        return " ".join(vertices)

    def do_set_free_handicap(self, *vertices: str) -> None:
        position = self._game.start()
        if self._moves or self._positions[0] != position:
            raise InputError("board not empty")
        try:
            if len(vertices) < 2 or PASS in map(str.lower, vertices):
                raise InputError
            for vertex in vertices:
                position = self._turn_of(0, position).play(vertex)
        except InputError:
            raise InputError("bad vertex list") from None
        self._begin(self._game.parse(str(position)))

    def do_loadsgf(self, file: str, before_move: str | None = None) -> None:
        try:
            record = next(formats.read(file))
        except (OSError, ValueError):
            raise InputError("cannot load file") from None
        if isinstance(record, InputError) or type(record.start.game.protocol) is not type(
            self._game.protocol
        ):
            raise InputError("cannot load file")
        count = None if before_move is None else max(int(_number(before_move)), 1)
        first, *later = record.positions[:count][-1].trail()
        self._game = first.game
        self._begin(first)
        for position in later:
            self._play(1 - position.player, str(position.last_move))

    def do_play(self, colour: str, vertex: str) -> None:
        player = _player(colour)
        try:
            self._play(player, vertex)
        except InputError:
            raise InputError("illegal move") from None

    def do_genmove(self, colour: str) -> str:
        move = self.do_reg_genmove(colour)
        if move != "resign":
            self._play(_player(colour), move)
        return move

    def do_reg_genmove(self, colour: str) -> str:
        player, started = _player(colour), time.perf_counter()
        position = self._turn_of(player, self._positions[-1])
        if position.outcome():
            return PASS
        choice = self._bot.choose(position, self._time.limits(player) or self._default_limits)
        self._time.charge(player, time.perf_counter() - started)
        return "resign" if choice.resigns else choice.move

    def do_undo(self) -> None:
        if not self._moves:
            raise InputError("cannot undo")
        self._moves.pop()
        self._positions.pop()

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        self._time_settings = (_number(main), _number(period), int(_number(stones)))
        self._time = Timekeeper(*self._time_settings)

    def do_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left = max(_number(seconds, least=-math.inf), 0)
        self._time.set_left(_player(colour), left, int(_number(stones)))

    def do_final_score(self) -> str:
        margin = self._dialect.margin(self._positions[-1])
        return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"

    def do_final_status_list(self, status: str) -> str:
        if status not in ("alive", "dead", "seki"):
            raise InputError(SYNTAX_ERROR)
        return "\n".join(self._dialect.stones(self._positions[-1], status))

    def do_showboard(self) -> str:
        return "".join(f"\n{' '.join(row)}" for row in self._positions[-1].board.tolist())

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


def _player(colour: str) -> int:
    for player, name in enumerate(COLOURS):
        if colour.lower() in (name, name[0]):
            return player
    raise InputError(SYNTAX_ERROR)


def _number(text: str, least: float = 0) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,10}\.?[0-9]*|\.[0-9]+)", text) or float(text) < least:
        raise InputError(SYNTAX_ERROR)
    return float(text)
