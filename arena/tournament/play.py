"""Plays one job under the referee, with bots that are kept from one job to the next."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

import bots
import games
from arena.clock import TimeControl
from arena.referee import Answer, Forfeit, Referee, Result, Turn
from arena.tournament.field import Entrant
from arena.tournament.job import APART, BOTH, Job, Played
from arena.version import digest
from bots.inside import InsideBot
from bots.outside.traffic import conversation
from bots.players import seeded
from engines.puzzles.solutions import solves, steps
from games import formats
from games.formats.format import LONGEST_GAME
from games.position import Outcome
from games.record import UNFINISHED, Record

MOST_PUZZLE_TURNS = 1000
LONGEST_LOG = 8000


class JobRunner:
    """Plays games one at a time, keeping the `capacity` bots that played last."""

    def __init__(self, capacity: int) -> None:
        self._capacity = max(capacity, 2)
        self._bots: dict[str, tuple[Entrant, bots.Bot]] = {}

    def play(self, job: Job, before_turn: Callable[[int], None] | None = None) -> Played:
        """Play a game or try a puzzle. `before_turn` hears of each player that is about to run."""
        if not any(entrant.is_in_memory for entrant in job.players):
            return self._play(job, [*map(self._seat, job.players)], before_turn)
        with seeded(job.seed), ExitStack() as stack:
            # Like a user's file, such a bot starts each game with its globals as they first were.
            players = [
                stack.enter_context(each.build()) if each.is_in_memory else self._seat(each)
                for each in job.players
            ]
            return self._play(job, players, before_turn)

    def _play(
        self, job: Job, players: list[bots.Bot], before_turn: Callable[[int], None] | None
    ) -> Played:
        conditions = job.conditions
        for player, bot in enumerate(players):
            bot.new_game(int(digest(job.seed, player), 16) % 2**63)
        start = games.load(conditions.game).parse(job.opening.start).play_all(job.opening.moves)
        referee = Referee(
            start,
            players,
            conditions.control,
            built_in_bots_resign=conditions.resign,
            before_turn=before_turn,
        )
        if job.culprit is not None:
            fault = Forfeit(job.culprit, "crash", "it brought down the process that ran the game")
            referee.accept(Answer(start, forfeit=fault))
        if job.is_load_check:
            referee.prepare()
            return _with_forfeit(Played(job.key, None, "", 0, 0, ""), referee.result)
        nodes = 0
        if start.game.is_puzzle:
            seconds, solution, nodes = _try_puzzle(referee, conditions.max_plies)
        else:
            referee.play_out(conditions.max_plies, conditions.adjudication)
            seconds, solution = sum(referee.seconds_used), []
        return replace(
            _played(job, referee, seconds, solution),
            logs=tuple(bot.log[-LONGEST_LOG:] for bot in players),
            traffic=_taken_traffic(job, players),
            files=tuple(bot.files_used() for bot in players),
            built_in=tuple(bot.built_in_used() for bot in players),
            nodes=min(nodes, 2**62) if nodes > 0 else None,
        )

    def close(self) -> None:
        """End the bots' processes."""
        while self._bots:
            self._bots.popitem()[1][1].close()

    def _seat(self, entrant: Entrant) -> bots.Bot:
        kept = self._bots.pop(entrant.version, None)
        earlier, bot = kept or (entrant, entrant.build())
        if earlier.options != entrant.options and not bot.take_options(wanted := entrant.build()):
            bot.close()
            bot = wanted
        self._bots[entrant.version] = entrant, bot
        if len(self._bots) > self._capacity:
            self._bots.pop(next(iter(self._bots)))[1].close()
        return bot


def _taken_traffic(job: Job, players: list[bots.Bot]) -> str:
    """Write a game's traffic, if it is wanted, and start the next game's afresh."""
    names, traffics = [each.name for each in job.players], [bot.traffic for bot in players]
    text = conversation(names, traffics) if job.conditions.logs_traffic else ""
    for traffic in filter(None, traffics):
        traffic.clear()
    return text


def _try_puzzle(referee: Referee, most_moves: int | None) -> tuple[float, list[str], int]:
    """Let a bot solve a puzzle within one budget, at a stroke or a move at a time.

    Returns the seconds taken, the part of the solution that the referee did not play, and the
    nodes searched.
    """
    bot = referee.players[0]
    assert bot is not None
    control, spent, nodes = referee.control, 0.0, 0
    is_our_search = not bot.is_outside or isinstance(bot, InsideBot)
    budget = bot.limits_under(control.limits()).seconds
    referee.prepare()
    while not referee.result:
        if len(referee.turns) >= (most_moves or MOST_PUZZLE_TURNS) or spent >= (budget or 1e9):
            referee.finish(Outcome(None, "unsolved"))
            break
        referee.control = TimeControl(budget and budget - spent, control.nodes, control.depth)
        answer = referee.ask()
        choice = answer.choice
        spent += choice.seconds if choice else 0
        nodes += choice.nodes if choice else 0
        is_whole = choice and solves(referee.position, choice.line)
        if choice and is_whole and len(referee.turns) + len(choice.line) <= (most_moves or 1e9):
            referee.finish(Outcome(0, "solved"))
            return spent, choice.line, nodes
        referee.accept(answer)
        if choice and choice.nodes and is_our_search and not referee.result:
            referee.finish(Outcome(None, "unsolved"))  # The search has spent its whole allowance.
    return spent, [], nodes


def _played(job: Job, referee: Referee, seconds: float, solution: list[str]) -> Played:
    result = referee.result
    assert result is not None
    record = _record(job, referee, solution)
    moves = " ".join([*referee.position.history, *solution])
    versions = [each.version for each in job.players]
    played = Played(
        key=job.key,
        winner=result.winner,
        reason=result.reason,
        plies=referee.position.ply + len(solution),
        seconds=seconds,
        course=digest(versions, job.opening.start, moves, result.winner),
        start=job.opening.start,
        moves=moves,
        record=formats.write(record),
        evaluations=" ".join(["?"] * len(job.opening.moves) + [*map(_evaluation, referee.turns)]),
        first_seconds=referee.seconds_used[0] if len(job.players) == 2 else seconds,
        is_disturbed=referee.is_disturbed,
    )
    return _with_forfeit(played, result)


def _evaluation(turn: Turn) -> str:
    if turn.choice is None or turn.choice.value is None:
        return "?"
    return str(round(max(-1, min(turn.choice.value, 1)) * (-100 if turn.player else 100)))


def _with_forfeit(played: Played, result: Result | None) -> Played:
    """The details of a double forfeit stand in the order of the players."""
    if result is None or result.forfeit is None:
        return played
    forfeits = [result.forfeit, *filter(None, [result.second_forfeit])]
    return replace(
        played,
        forfeiter=BOTH if result.second_forfeit else result.forfeit.player,
        forfeit=APART.join(each.kind for each in forfeits),
        forfeit_reason=APART.join(_storable(" ".join(each.reason.split())) for each in forfeits),
        forfeit_log=_storable("".join(each.log[-LONGEST_LOG:] for each in forfeits)),
    )


def _record(job: Job, referee: Referee, solution: list[str]) -> Record:
    control, result = job.conditions.control, referee.result
    assert result is not None
    tags = {"Event": job.conditions.event, "Date": time.strftime("%Y.%m.%d"), "Round": job.round}
    tags |= _clock_tags(referee)
    names = [" ".join([e.name, *(f"{n}={v}" for n, v in e.options)]) for e in job.players]
    record = referee.record(names, tags)
    if record.start.game.is_puzzle:
        return _with_solution(record, result, solution)
    book = len(job.opening.moves)
    is_timed = not (control.nodes or control.depth) or bool(control.seconds)
    notes = (_note(turn, is_timed) for turn in referee.turns)
    comments = {ply: note for ply, note in enumerate(notes, book + 1) if note}
    if book:
        comments[book] = "end of book"
    if referee.position.outcome() is None:
        ending = f"{result.reason}: {result.forfeit.reason}" if result.forfeit else result.reason
        last = len(record.moves)
        comments[last] = f"{comments.get(last, '')} {_storable(ending)}".strip()
    return replace(record, comments=comments)


def _clock_tags(referee: Referee) -> dict[str, str]:
    sides = referee.position.game.sides
    clocks = [referee.control_of(player).tc for player in range(len(sides))]
    if len(set(clocks)) == 1:
        return {"TimeControl": clocks[0]} if clocks[0] else {}
    return {f"{side}TimeControl": tc or "-" for side, tc in zip(sides, clocks, strict=True)}


def _with_solution(record: Record, result: Outcome, solution: list[str]) -> Record:
    if result.winner is None:
        return replace(record, result=UNFINISHED, comments={len(record.moves): result.reason})
    if len(record.moves) + len(solution) > LONGEST_GAME:
        note = f"solved in {len(solution):,} more moves, which are in the database"
        return replace(record, comments={len(record.moves): note})
    positions = (*record.positions, *steps(record.end, solution))
    return replace(record, positions=positions, moves=(*record.moves, *solution))


def _note(turn: Turn, is_timed: bool) -> str:
    """Write a move's comment as fastchess does: `+0.31/12 0.104s, tl=9.896s, n=80123`."""
    choice, words = turn.choice, []
    if choice and choice.depth and (choice.mate or choice.score is not None):
        # A mate is counted in plies, this move included.
        mate = choice.mate
        score = mate and (f"+M{2 * mate - 1}" if mate > 0 else f"-M{-2 * mate}")
        words.append(f"{score or format(choice.score, '+.2f')}/{choice.depth}")
    if turn.clock is not None or (is_timed and turn.seconds >= 0.001):
        words.append(f"{turn.seconds:.3f}s")
    parts = [" ".join(words)] if words else []
    if turn.clock is not None:
        parts.append(f"tl={turn.clock:.3f}s")
    if choice and choice.nodes:
        parts.append(f"n={choice.nodes}")
    return ", ".join(parts)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
