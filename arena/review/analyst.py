"""Asks a bot about positions, so that no answer depends on what was asked before."""

import math
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bots import Bot, Choice, Limits
from bots.gtp import GtpBot
from bots.mcts import MctsBot
from bots.players import PlayerLike, as_player, build
from bots.wrapper import Wrapper
from bots.zero import ZeroBot
from engines.tuning import tuning_for
from games.errors import InputError
from games.game import Game
from games.motifs import Variation, motifs_of
from games.position import Position

NODES, PLAYOUTS, NETWORK_VISITS, PUZZLE_NODES = 12_500, 1_000, 200, 20_000_000
"""A first look, by the kind of search. The first three take about a hundredth of a second."""
HUMAN_SLOPE = 0.55
"""People throw away leads that an engine would keep, so their chances rise more slowly with the
evaluation. With this factor, chess's curve is lichess's: 75% at three of Stockfish's pawns."""
SUREST = 0.98
"""Beyond this, the differences between a sampling search's values are noise."""
MOST_REMEMBERED = 4096


class Stopped(Exception):
    """The `stop` event was set before there was an answer."""


class Analyst:
    """Starts each task afresh from one seed. Threads may share it: each borrows a bot."""

    def __init__(self, game: Game, bot: PlayerLike, limits: Limits | None) -> None:
        self.game, self._player, self._limits = game, as_player(bot), limits
        first = build(self._player)
        first.check(game)
        self.name = first.name
        self._idle: queue.SimpleQueue[Bot] = queue.SimpleQueue()
        self._idle.put(first)
        self._answers: dict[object, Variation] = {}

    def best(self, position: Position, effort: float, stop: threading.Event | None) -> Variation:
        """Search a position that has a move, at `effort` times the limits."""
        situation = bytes(position.state_bytes), position.past.tobytes(), position.move_codes()
        if (answer := self._answers.get((situation, effort))) is None:
            with self._fresh_bot() as bot:
                answer = self._search(bot, position, effort, stop)
            if len(self._answers) >= MOST_REMEMBERED:
                self._answers.clear()
            self._answers[situation, effort] = answer
        return answer if answer.start is position else replace(answer, start=position)

    def after(
        self, position: Position, move: str, effort: float, stop: threading.Event | None
    ) -> Variation:
        """Value one move, by searching the position to which it leads."""
        following = position.play(move)
        reply = self.best(following, effort, stop) if following.legal_moves() else None
        return answered(position, move, reply)

    def played_on(
        self, variation: Variation, plies: int, effort: float, stop: threading.Event | None
    ) -> Variation:
        """Lengthen a line that a search cut short, to `plies` or to the end that it promises."""
        plies = max(plies, 2 * abs(variation.mate or 0))
        line, end = variation.line, variation.end
        if len(line) >= plies or not end.legal_moves():
            return variation
        with self._fresh_bot() as bot:
            while len(line) < plies and end.legal_moves():
                found = self._search(bot, end, effort, stop)
                # The last moves of a line have had the least thought.
                more = found.line if found.is_proven else found.line[: (len(found.line) + 1) // 2]
                line, end = line + more, end.play_all(more)
        return replace(variation, line=line)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _search(
        self, bot: Bot, position: Position, effort: float, stop: threading.Event | None
    ) -> Variation:
        limits = self._limits or Limits(nodes=_usual_nodes(bot, self.game))
        ask = _gtp_analysis if isinstance(bot, GtpBot) else type(bot).choose
        choice = ask(bot, position, _scaled(limits, effort), stop=stop)
        if stop is not None and stop.is_set():
            raise Stopped
        was_cut_short = choice.candidates or (choice.nodes and not bot.is_outside)
        if choice.value is None and not (was_cut_short or self.game.is_puzzle):
            raise InputError(f"{self.name} gives no evaluation, so it cannot judge moves")
        return _variation(position, choice, is_ours=not bot.is_outside)

    @contextmanager
    def _fresh_bot(self) -> Iterator[Bot]:
        try:
            bot = self._idle.get_nowait()
        except queue.Empty:
            bot = build(self._player)
        try:
            bot.new_game(0)
            bot.prepare(self.game)
            yield bot
        finally:
            self._idle.put(bot)


def answered(position: Position, move: str, reply: Variation | None) -> Variation:
    """Put a move before the best line after it. A move that ends the game has none."""
    if reply is None:
        return _last_move(position, move)
    if position.game.is_puzzle:
        return replace(reply, start=position, line=(move, *reply.line))
    mate = reply.mate and (1 - reply.mate if reply.mate < 0 else -reply.mate)
    value, score = (None if each is None else 0.0 - each for each in (reply.value, reply.score))
    return Variation(position, (move, *reply.line), value, score, mate, reply.is_proven)


def _gtp_analysis(
    bot: Bot, position: Position, limits: Limits, *, stop: threading.Event | None
) -> Choice:
    """GTP gives values only in an endless analysis, so end one once it has reached the limits."""
    enough, nodes = threading.Event(), 0

    def watch(choice: Choice) -> None:
        nonlocal nodes
        is_done = choice.nodes >= (limits.nodes or math.inf) or choice.nodes == nodes
        is_late = choice.seconds >= (limits.seconds or (math.inf if limits.nodes else 0))
        nodes = choice.nodes
        if is_done or is_late or (stop is not None and stop.is_set()):
            enough.set()

    return bot.choose(position, Limits(math.inf), stop=enough, report=watch)


def _usual_nodes(bot: Bot, game: Game) -> int:
    while isinstance(bot, Wrapper) and bot.inner:
        bot = bot.inner
    if game.is_puzzle:
        return PUZZLE_NODES
    if isinstance(bot, ZeroBot) or (bot.is_outside and tuning_for(game).search == "mcts"):
        return NETWORK_VISITS
    return PLAYOUTS if isinstance(bot, MctsBot) else NODES


def _scaled(limits: Limits, effort: float) -> Limits:
    """Multiply the nodes and the time. A depth stays as it is."""
    seconds = limits.seconds and limits.seconds * effort
    return replace(limits, seconds=seconds, nodes=limits.nodes and math.ceil(limits.nodes * effort))


def _variation(position: Position, choice: Choice, *, is_ours: bool) -> Variation:
    """Round the numbers as a saved review has them, and keep the legal part of the line."""
    line, end = [], position
    for move in choice.line:
        if move not in end.legal_moves():
            break
        line.append(move)
        end = end.play(move)
    # In a game of territory the score is a forecast, and the value is what was searched.
    is_searched = not (choice.is_own_scale or position.game.scoring)
    score = round(choice.score, 2) if is_searched and choice.score is not None else None
    is_proven = choice.exact is not None or choice.mate is not None
    counted = motifs_of(position.game).calibrated(score) if score and is_ours else score
    value = _human_value(position.game, choice.value, counted, is_proven)
    return Variation(position, tuple(line) or (choice.move,), value, score, choice.mate, is_proven)


def _last_move(position: Position, move: str) -> Variation:
    outcome, game = position.play(move).outcome(), position.game
    assert outcome is not None
    result = 0 if outcome.winner is None else 1 if outcome.winner == position.player else -1
    has_margin = outcome.score is not None and game.plays_for_margin
    margin = (outcome.score or 0) * (-1) ** position.player + 0.0 if has_margin else None
    mate = None if game.is_puzzle or has_margin else result or None
    return Variation(
        position, (move,), _human_value(game, result, margin, True), margin, mate, True
    )


def _human_value(
    game: Game, value: float | None, score: float | None, is_proven: bool
) -> float | None:
    """Return the result, from -1 to 1, that a person can expect. A proven margin is only a lead."""
    if value is None:
        return None
    if score is not None:
        lead = 100 * score / game.evaluation_scale
    elif game.is_puzzle or is_proven or game.scoring:
        return round(float(value), 4)  # Go's values come from hasty games, and are modest already.
    else:
        lead = math.atanh(max(-SUREST, min(value, SUREST)))
    return round(math.tanh(HUMAN_SLOPE * lead), 4)
