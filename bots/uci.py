"""An outside chess engine that speaks the Universal Chess Interface."""

import math
import re
from dataclasses import replace
from typing import Any

from bots.fault import BotFault
from bots.outside.bot import legal_answer, legal_line
from bots.outside.engine import LOG, EngineBot
from bots.outside.link import Link, Stopped
from bots.outside.own_files import existing_files
from engines.search import Candidate, Choice, Limits, Search
from games.capabilities import Uci
from games.errors import InputError, quoted, unknown
from games.game import Game
from games.position import Position

OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(\w+)(.*)")
RANGE = re.compile(r"\bmin\s+(-?\d+)\s+max\s+(-?\d+)")
SCORE = re.compile(r" score (cp|mate) ([-+]?\d{1,9})")
BOUND = re.compile(r" (lower|upper)bound\b")
DEPTH = re.compile(r" depth (\d{1,9})")
RANK = re.compile(r" multipv (\d{1,9})")
NODES = re.compile(r" nodes (\d{1,18})")
PERFT_TOTAL = re.compile(r"Nodes searched: (\d+)")
STOP_SECONDS = 1.0
SHORTEST_HISTORY, LONGEST_HISTORY = 8, 36
"""In plies. Some networks look at the last eight positions, repeatable or not."""
FAIR_OPTIONS = {"threads": 1, "ponder": False, "ownbook": False}
"""Set unless the user says otherwise: one thread, and no help from a book."""
CHESS960, ORDINARY_VARIANTS = "uci_chess960", ("chess", "standard")


class UciBot(EngineBot):
    """A chess engine: uci("stockfish", Skill_Level=5). Other options go to the engine."""

    def __init__(
        self,
        command: str,
        *,
        name: str = "",
        seconds: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        tc: str | float | None = None,
        memory: int = EngineBot.memory,
        timeout: float = EngineBot.timeout,
        dir: str | None = None,
        trusted: bool = True,
        time_margin: float = EngineBot.time_margin,
        restart: bool = False,
        options: dict | None = None,  # type: ignore[type-arg]  # specs check plain types only
        **named_options: Any,
    ) -> None:
        super().__init__(
            command,
            name=name,
            seconds=seconds,
            nodes=nodes,
            depth=depth,
            tc=tc,
            memory=memory,
            timeout=timeout,
            dir=dir,
            trusted=trusted,
            time_margin=time_margin,
            restart=restart,
        )
        self.uci_options = {
            str(key): value for key, value in (options or {}).items()
        } | named_options
        self._start = ""
        self._most_moves = LONGEST_HISTORY
        self._moves: list[str] = []

    @classmethod
    def suits(cls, game: Game) -> bool:
        return isinstance(game.protocol, Uci)

    def check(self, game: Game) -> None:
        if not isinstance(game.protocol, Uci):
            raise InputError(
                f"UCI engines do not play {game.name}: see `arena bots {game.argument}`"
            )
        self._protocol = game.protocol
        for name, value in self.uci_options.items():
            refusal, text = f"{name}={value} would have the engine play another game", str(value)
            if _folded(name) == CHESS960 and text.title() != str(game.protocol.is_chess960):
                raise InputError(f"{refusal}: leave it out, and name the game chess or chess960")
            if _folded(name) == "uci_variant" and text.lower() not in ORDINARY_VARIANTS:
                raise InputError(refusal)
        super().check(game)

    def options(self, game: Game | None = None) -> dict[str, Any]:
        return super().options() | self.uci_options

    def claimed_rating(self, game: Game) -> float | None:
        given = {name.lower(): str(value).lower() for name, value in self.uci_options.items()}
        rating = given.get("uci_elo", "")
        is_limited = given.get("uci_limitstrength") == "true"
        return int(rating) if is_limited and rating.isdecimal() else None

    def settings(self) -> list[tuple[str, str]]:
        return super().settings() + [(name, str(value)) for name, value in self.uci_options.items()]

    def handshake(self, link: Link) -> None:
        link.send("uci")
        offered = {}
        while (line := link.receive()) != "uciok":
            if option := OPTION.match(line):
                offered[_folded(option[1])] = option
            elif line:
                link.note(line)
        wanted = {name: value for name, value in FAIR_OPTIONS.items() if name in offered}
        for name, value in self.uci_options.items():
            if _folded(name) not in offered:
                raise unknown(f"option of {self.command},", name, offered)
            wanted[_folded(name)] = value
        wanted.pop(CHESS960, None)
        self._chess960_offer, self._plays_chess960 = offered.get(CHESS960), False
        for name, value in wanted.items():
            located = self.located(value) if isinstance(value, str) else value
            link.send(_set_option(offered[name], located))
        defaults = [
            offer[3].removeprefix(" default").strip()
            for name, offer in offered.items()
            if offer[2] == "string" and name not in wanted and not LOG.search(name)
        ]
        self.reads |= set(map(str, existing_files(defaults, self.folder)))

    def start_game(self, link: Link, game: Game) -> None:
        if self._protocol.is_chess960 != self._plays_chess960:
            if self._chess960_offer is None:
                raise InputError(f"{self.command} has no option UCI_Chess960 to play {game.name}")
            self._plays_chess960 = self._protocol.is_chess960
            link.send(_set_option(self._chess960_offer, self._plays_chess960))
        link.send("ucinewgame\nisready")
        while (line := link.receive()) != "readyok":
            link.note(line)

    def seconds_allowed(self, limits: Limits) -> float:
        return math.inf if _is_infinite(limits) else super().seconds_allowed(limits)

    def ask(self, link: Link, position: Position, search: Search) -> Choice:
        link.send(f"{self._describe(position)}\n{_go(search.limits, position.player)}")
        stop, nodes = search.stop, ""
        infos: dict[str, str] = {}
        """The last exact score for each first move, or under "" the last that named none."""
        ranked: dict[int, Choice] = {}
        """Under MultiPV, the latest line of each rank."""
        while True:
            try:
                line = link.receive(stop)
            except Stopped:
                stop = None
                link.send("stop")
                link.hurry(STOP_SECONDS)
                continue
            except BotFault as fault:
                ignores_stop = fault.kind == "timeout" and stop is not search.stop
                raise Stopped if ignores_stop else fault from None
            if line.startswith("bestmove"):
                move = legal_answer(position, [*line.split(), ""][1])
                choice = _choice(position, move, nodes + (infos.get(move) or infos.get("", "")))
                return _with_candidates(choice, ranked)
            if not line.startswith("info") or line.startswith("info string"):
                link.note(line)
                continue
            nodes = found[0] + " " if (found := NODES.search(line)) else nodes
            if " score " in line and not BOUND.search(line):
                infos["".join(_line(line)[:1])] = line
                rank = int(found[1]) if (found := RANK.search(line)) else 1
                for move in legal_line(position, _line(line)[:1]) if search.is_watched else ():
                    ranked[rank] = _choice(position, move, line)
                    if 1 in ranked:
                        search.report(_with_candidates(ranked[1], ranked))

    def perft(self, position: Position, depth: int) -> int:
        """Have a prepared engine count move sequences with `go perft`, which Stockfish knows."""
        link = self._link
        assert link is not None
        link.allow(self.timeout)
        link.send(f"{self._describe(position)}\ngo perft {depth}")
        while not (total := PERFT_TOTAL.fullmatch(link.receive())):
            pass
        return int(total[1])

    def _describe(self, position: Position) -> str:
        start, steps = self.catch_up(position)
        if start is not None:
            self._start, self._moves = self._protocol.describe(start), []
            self._most_moves = LONGEST_HISTORY
        self._moves += [str(step.last_move) for step in steps]
        if len(self._moves) > self._most_moves:
            self._shorten(position)
        moves = " ".join(self._moves)
        return f"position {self._start} moves {moves}" if moves else f"position {self._start}"

    def _shorten(self, position: Position) -> None:
        """Start from a later position: an engine replays every move sent, on its clock."""
        repeatable = int(position.game.rules.reversible_plies(position.state))
        kept = max(repeatable, SHORTEST_HISTORY)
        if kept < len(self._moves):
            for _ in range(kept):
                position = position.previous or position
            self._start, self._moves = self._protocol.describe(position), self._moves[-kept:]
        self._most_moves = len(self._moves) + LONGEST_HISTORY - SHORTEST_HISTORY


def _folded(name: str) -> str:
    return name.lower().replace(" ", "_")


def _set_option(offer: re.Match[str], value: object) -> str:
    """Write the command that sets an option. Engines ignore a bad value, so refuse it here."""
    name, kind, rest = offer.groups()
    text = str(value).lower() if isinstance(value, bool) else str(value)
    expected = None
    if kind == "check" and text not in ("true", "false"):
        expected = "True or False"
    elif kind == "spin" and (bounds := RANGE.search(rest)):
        if type(value) is not int or not int(bounds[1]) <= value <= int(bounds[2]):
            expected = f"a whole number from {bounds[1]} to {bounds[2]}"
    elif kind == "combo":
        choices = {each.strip().lower(): each.strip() for each in rest.split(" var ")[1:]}
        expected = None if text.lower() in choices else f"one of {', '.join(choices.values())}"
        text = choices.get(text.lower(), text)
    elif not text.isprintable():
        expected = "one line of text"
    if expected:
        raise InputError(f"the engine's option {name!r} must be {expected}, not {quoted(value)}")
    return f"setoption name {name}" + ("" if kind == "button" else f" value {text}")


def _is_infinite(limits: Limits) -> bool:
    return limits.seconds == math.inf and limits.nodes is None and limits.depth is None


def _go(limits: Limits, player: int) -> str:
    command = "go"
    if limits.clock is not None:
        own = other = _milliseconds(limits.clock, limits.increment)
        if limits.opponent_clock is not None:
            other = _milliseconds(limits.opponent_clock, limits.opponent_increment)
        white, black = (other, own) if player else (own, other)
        command += f" wtime {white[0]} btime {black[0]} winc {white[1]} binc {black[1]}"
        if limits.moves_to_go:
            command += f" movestogo {limits.moves_to_go}"
    elif _is_infinite(limits):
        command += " infinite"
    elif limits.seconds not in (None, math.inf):
        command += f" movetime {max(round((limits.seconds or 0) * 1000), 1)}"
    if limits.depth is not None:
        command += f" depth {limits.depth}"
    if limits.nodes is not None:
        command += f" nodes {limits.nodes}"
    return command


def _milliseconds(clock: float, increment: float | None) -> tuple[int, int]:
    return max(int(clock * 1000), 1), round((increment or 0) * 1000)


def _line(info: str) -> list[str]:
    return info.partition(" pv ")[2].split()


def _with_candidates(best: Choice, ranked: dict[int, Choice]) -> Choice:
    """Add an engine's other lines. Midway through a depth, a move may stand at two ranks."""
    if len(ranked) < 2:
        return best
    lines: dict[str, Candidate] = {}
    for each in (best, *(ranked[rank] for rank in sorted(ranked))):
        lines.setdefault(
            each.move, Candidate(each.move, each.value, each.line, each.score, each.mate)
        )
    return replace(best, candidates=[*lines.values()])


def _choice(position: Position, move: str, info: str) -> Choice:
    """Combine a move with what the engine last said about its search."""
    value = score = mate = None
    if found := SCORE.search(info):
        if found[1] == "cp":
            centipawns = int(found[2])
            value, score = math.tanh(centipawns / position.game.evaluation_scale), centipawns / 100
        else:
            mate = int(found[2])
            value = 1.0 if mate > 0 else -1.0
    line = _line(info)
    if line[:1] != [move]:
        line = [move]
    elif len(line) > 1:
        line = legal_line(position, line)
    depth, nodes = DEPTH.search(info), NODES.search(info)
    return Choice(
        move,
        value,
        line,
        nodes=int(nodes[1]) if nodes else 0,
        depth=int(depth[1]) if depth else None,
        score=score,
        mate=mate,
    )
