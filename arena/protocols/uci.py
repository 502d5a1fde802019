"""The Universal Chess Interface, as an engine speaks it.

The calling thread only reads commands. Whatever takes time, from compiling to searching, is
queued for one other thread, so that `isready`, `stop` and `quit` are always heard.
"""

import inspect
import math
import queue
import threading
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import bots
import games
from arena.protocols import version
from arena.protocols.uci_go import INTEGER, GoCommand, info_lines, read_go
from bots import Bot, Choice, Limits
from bots.best import BestBot
from bots.spec import read as read_spec
from engines.search import Candidate
from games.errors import InputError, quoted
from games.game import Game
from games.position import Position

QUIT_SECONDS = 2.0


@dataclass(frozen=True)
class Spin:
    """A numeric option. `field` is the bot's option that it sets, if it is one."""

    name: str
    least: int
    most: int
    field: str | None = None


OVERHEAD = Spin("Move Overhead", 0, 5000)
LINES = Spin("MultiPV", 1, 256, "lines")
SPINS = (Spin("Hash", 1, 65_536, "memory"), Spin("Threads", 1, 256, "threads"), LINES, OVERHEAD)
DEFAULT_OVERHEAD = 10
GAMES = {"false": "chess", "true": "chess960"}
"""By the value of `UCI_Chess960`."""


@dataclass
class PendingGo:
    """One `go`, until its `bestmove`."""

    command: GoCommand
    stop: threading.Event = field(default_factory=threading.Event)
    is_hit: bool = False
    """Whether `stop` was set by `ponderhit`, so that the timed search follows."""
    timed_stop: threading.Event = field(default_factory=threading.Event)
    is_answered: bool = False

    def end(self) -> None:
        """Have it answered at once."""
        self.timed_stop.set()
        self.stop.set()


class UciServer:
    """Plays one bot for a chess GUI."""

    def __init__(self, game: Game, bot: Bot, limits: Limits, say: Callable[[str], None]) -> None:
        self._game = game
        self._name = " ".join(bot.name.split())
        # Hash and Threads belong to the search that `best` stands for.
        if isinstance(bot, BestBot) and not bot.spec.options:
            bot = bots.load(read_spec(bot.inner_spec(game)), bot.seed)
        self._bot = bot
        self._default_limits = limits
        self._say = say
        self._saying = threading.Lock()
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._pending: list[PendingGo] = []
        """Each `go` that had no answer when the last command came, oldest first."""
        self._position: Position | None = None
        takes = () if bot.is_outside else inspect.signature(type(bot)).parameters
        self._values = {OVERHEAD: DEFAULT_OVERHEAD} | {
            spin: max(int(getattr(bot, str(spin.field))), spin.least)
            for spin in SPINS
            if spin.field in takes
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Obey commands until `quit` or their end. At their end, a finite search may finish."""
        worker = threading.Thread(target=self._work, name="uci", daemon=True)
        worker.start()
        self._jobs.put(self._new_game)
        has_quit = not all(self._obey(line.split()) for line in lines)
        for go in self._pending:
            if has_quit or _is_endless(go):
                go.end()
        self._jobs.put(None)
        is_owed = not all(go.is_answered for go in self._pending)
        worker.join(QUIT_SECONDS if has_quit and not is_owed else None)

    def _obey(self, words: list[str]) -> bool:
        """Carry out the first word that is a command, and say whether to go on."""
        for index, word in enumerate(words):
            if word == "quit":
                return False
            if self._command(word, words[index + 1 :]):
                break
        return True

    def _command(self, word: str, rest: list[str]) -> bool:
        self._pending = [each for each in self._pending if not each.is_answered]
        go = self._pending[-1] if self._pending else None
        match word:
            case "uci":
                self._identify()
            case "isready" if go:
                self._send("readyok")
            case "isready":
                self._jobs.put(partial(self._send, "readyok"))
            case "setoption":
                self._jobs.put(partial(self._set_option, " ".join(rest)))
            case "ucinewgame":
                self._jobs.put(self._new_game)
            case "position":
                self._jobs.put(partial(self._set_position, rest))
            case "go":
                if go and _is_endless(go):
                    go.end()
                self._pending.append(PendingGo(read_go(rest, 0, 0)))
                self._jobs.put(partial(self._go, self._pending[-1], rest))
            case "stop":
                for each in self._pending:
                    each.end()
            case "ponderhit" if go and go.command.is_pondering:
                go.is_hit = True
                go.stop.set()
            case _:
                return word in ("ponderhit", "debug", "register")
        return True

    def _send(self, *lines: str) -> None:
        with self._saying:
            self._say("\n".join(lines))

    def _identify(self) -> None:
        self._send(
            f"id name Plyground {version()} {self._name}",
            "id author the Plyground developers",
            *(
                f"option name {spin.name} type spin default {value}"
                f" min {spin.least} max {spin.most}"
                for spin, value in self._values.items()
            ),
            *(
                f"option name UCI_Chess960 type check default {value}"
                for value, name in GAMES.items()
                if name == self._game.name
            ),
            "option name Ponder type check default false",
            "option name Clear Hash type button",
            "uciok",
        )

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except BrokenPipeError:
                break
            except Exception as error:
                self._complain(error)
        self._bot.close()

    def _complain(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            traceback.print_exception(error)
        self._send(f"info string {' '.join(str(error).split())}")

    def _new_game(self) -> None:
        self._position = self._game.start()
        self._forget()

    def _forget(self) -> None:
        self._bot.new_game(self._bot.seed + 1)
        self._bot.prepare(self._game)

    def _set_option(self, text: str) -> None:
        name, _, value = text.lower().removeprefix("name ").partition(" value ")
        spin = next((each for each in self._values if each.name.lower() == name), None)
        if name == "clear hash":
            self._forget()
        elif name == "uci_chess960" and self._game.name in GAMES.values():
            if value not in GAMES:
                raise InputError("UCI_Chess960 is true or false")
            if GAMES[value] != self._game.name:
                self._game = games.load(GAMES[value])
                self._new_game()
        elif spin is None:
            if name != "ponder":
                raise InputError(f"there is no option {quoted(name)}")
        elif not INTEGER.fullmatch(value) or not spin.least <= int(value) <= spin.most:
            raise InputError(f"{spin.name} is from {spin.least} to {spin.most}")
        elif int(value) != self._values[spin]:
            if spin.field is not None:
                spec = self._bot.spec
                options = {**spec.options, spin.field: int(value)}
                changed = bots.load(replace(spec, options=options), self._bot.seed)
                changed.prepare(self._game)
                self._bot.close()
                self._bot = changed
            self._values[spin] = int(value)

    def _set_position(self, words: list[str]) -> None:
        known, self._position = self._position, None
        split = words.index("moves") if "moves" in words else len(words)
        start, moves = words[:split], words[split + 1 :]
        if "fen" in start:
            position = self._game.parse(" ".join(start[start.index("fen") + 1 :]))
        elif "startpos" in start:
            position = self._game.start()
        else:
            raise InputError("write position startpos, or position fen and a FEN")
        if known and known.origin == position and known.history == tuple(moves[: known.ply]):
            position, moves = known, moves[known.ply :]
        # Draws are the GUI's to declare.
        for move in moves:
            position = position.play_on().play(move)
        self._position = position

    def _go(self, go: PendingGo, words: list[str]) -> None:
        position = self._position and self._position.play_on()
        legal = position.legal_moves() if position else []
        allowed = [move for move in legal if move in go.command.moves] or legal
        line = allowed[:1]
        try:
            if position and line:
                command = read_go(words, position.player, self._values[OVERHEAD] / 1000)
                if allowed != legal and not self._bot.is_outside:
                    position = position.restricted_to(allowed)
                choice = self._think(position, command, go)
                # Not every search keeps to the moves that it is offered.
                weighed: list[Choice | Candidate] = [choice, *choice.candidates]
                kept = (each.line or [each.move] for each in weighed if each.move in allowed)
                line = next(kept, line)
            elif position:
                outcome = position.outcome()
                is_mated = outcome is not None and outcome.winner is not None
                self._send(f"info depth 0 score {'mate' if is_mated else 'cp'} 0")
        except Exception as error:
            self._complain(error)
        if _is_endless(go):
            go.stop.wait()
        go.is_answered = True
        self._send(f"bestmove {' ponder '.join(line[:2]) or '(none)'}")

    def _think(self, position: Position, command: GoCommand, go: PendingGo) -> Choice:
        stop = go.stop
        if command.is_pondering:
            # The timed search starts again, and finds this one's work in the bot's memory.
            choice = self._search(position, Limits(math.inf), stop)
            stop.wait()
            if not go.is_hit:
                return choice
            stop = go.timed_stop
        limits = command.limits if command.limits.are_set else self._default_limits
        return self._search(position, limits, stop)

    def _search(self, position: Position, limits: Limits, stop: threading.Event) -> Choice:
        def report(choice: Choice) -> None:
            self._send(*info_lines(choice, self._game, self._values.get(LINES, 1)))

        choice = self._bot.choose(position, limits, stop=stop, report=report)
        report(choice)
        return choice


def _is_endless(go: PendingGo) -> bool:
    """Say whether only `stop` or `ponderhit` can bring its answer."""
    return go.command.is_infinite or (go.command.is_pondering and not go.is_hit)
