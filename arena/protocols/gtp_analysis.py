"""Leela Zero's analysis commands for GTP, through which Sabaki and Lizzie show a search."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bots import Bot, Choice, Limits
from engines.search import Candidate
from games.errors import InputError
from games.gtp import SYNTAX_ERROR, read_number, read_player
from games.position import Position

WHOLE = 10_000
"""A win rate of 100%."""


@dataclass
class Request:
    """The arguments: `[COLOUR] [[interval] CENTISECONDS]`, then any `avoid` and `allow`."""

    player: int
    seconds: float = 0.0
    """Between reports. At 0 there are none, as in Leela Zero."""
    avoided: set[str] = field(default_factory=set)
    allowed: set[str] = field(default_factory=set)
    most_moves: int | None = None

    @classmethod
    def read(cls, arguments: Sequence[str], player: int) -> "Request":
        """Read them. `player` is for a request that names no colour."""
        words = [word.lower() for word in arguments]
        if words[:1] and words[0] in ("b", "w", "black", "white"):
            player = read_player(words.pop(0))
        request = cls(player)
        while words:
            match words:
                case [number, *words] if number.isdecimal():
                    request.seconds = read_number(number) / 100
                case ["interval", number, *words]:
                    request.seconds = read_number(number) / 100
                case ["avoid" | "allow" as verb, colour, vertices, plies, *words]:
                    if read_player(colour) == player and read_number(plies):
                        moves = request.avoided if verb == "avoid" else request.allowed
                        moves.update(vertices.split(","))
                case ["maxmoves", number, *words]:
                    request.most_moves = int(read_number(number, least=1))
                case ["minmoves" | "ownership", _, *words]:
                    pass  # Lizzie asks any engine for KataGo's ownership, and does without it.
                case _:
                    raise InputError(SYNTAX_ERROR)
        return request

    def permits(self, move: str) -> bool:
        move = move.lower()
        return move not in self.avoided and (move in self.allowed or not self.allowed)


def info_line(choice: Choice, request: Request) -> str:
    """Describe each move that a search has valued. One that counts no visits gives its nodes."""
    own = Candidate(choice.move, choice.value, choice.line)
    valued = [each for each in choice.candidates or [own] if each.value is not None]
    shown = [each for each in valued if request.permits(each.move)][: request.most_moves]
    return " ".join(
        f"info move {each.move} visits {each.visits or max(choice.nodes, 1)} "
        f"winrate {round(WHOLE * (1 + (each.value or 0)) / 2)} "
        f"order {order} pv {' '.join(each.line or [each.move])}"
        for order, each in enumerate(shown)
    )


class Reporter:
    """Passes a search's progress on, no more often than was asked."""

    def __init__(self, request: Request, say: Callable[[str], None]) -> None:
        self._request, self._say = request, say
        self._said_at = -math.inf

    def progress(self, choice: Choice) -> None:
        if time.monotonic() - self._said_at >= self._request.seconds:
            self.final(choice)

    def final(self, choice: Choice) -> None:
        if self._request.seconds and (line := info_line(choice, self._request)):
            self._said_at = time.monotonic()
            self._say(line)


def search(
    bot: Bot,
    position: Position,
    limits: Limits,
    request: Request,
    say: Callable[[str], None],
    stop: threading.Event | None = None,
) -> Choice:
    """Choose among the moves that a request permits, and report on the way."""
    reporter = Reporter(request, say)
    moves = [move for move in position.legal_moves() if request.permits(move)]
    if moves and len(moves) < len(position.legal_moves()):
        position = position.restricted_to(moves)
    progress = reporter.progress if request.seconds else None
    choice = bot.choose(position, limits, stop=stop, report=progress)
    if not (stop and stop.is_set()):
        reporter.final(choice)
    if moves and choice.move not in moves:  # Not every bot keeps to a restricted position.
        move = next((each.move for each in choice.candidates if each.move in moves), moves[0])
        return replace(choice, move=move)
    return choice


class Analysis:
    """A search that runs on a thread until it is ended. Its reply stays open until then."""

    def __init__(
        self, bot: Bot, position: Position, request: Request, say: Callable[[str], None]
    ) -> None:
        self._say, self._stop = say, threading.Event()

        def run() -> None:
            try:
                if position.legal_moves():
                    search(bot, position, Limits(math.inf), request, say, self._stop)
            except InputError as error:
                say(f"error {' '.join(str(error).split())}")

        self._thread = threading.Thread(target=run, name="analysis")
        self._thread.start()

    def end(self) -> None:
        self._stop.set()
        self._thread.join()
        self._say("")
