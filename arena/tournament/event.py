"""One match or tournament under way: it finds or plays each game of the schedule, and counts it."""

import logging
import re
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from arena.ratings.sprt import Sprt
from arena.submissions.intake import Intake
from arena.tournament.field import Entrant, edited_files
from arena.tournament.job import BOTH, Conditions, Job, Opening, Played
from arena.tournament.openings import Book
from arena.tournament.options import Options
from arena.tournament.schedule import Pair, Schedule
from arena.tournament.snapshot import Snapshot
from arena.tournament.store import BUILT_IN, ResultStore
from arena.tournament.tally import Curve, Tally
from arena.tournament.versions import Versions
from arena.version import digest
from arena.wording.numbers import counted
from arena.workers import WorkerPool
from games.errors import InputError, cause
from games.game import Game
from games.plumbing.activity import announce
from games.plumbing.system import typed_path

TICK_SECONDS = 0.25
LARGEST_LOG_BYTES = 2**18
MOST_REPEATED_PAIRS = 100
"""A sequential test gives up after this many pairs in a row that only repeat earlier games."""
MOST_REPLAYS = 2
"""If a game is disturbed again after so many, the machine is simply busy."""

log = logging.getLogger(__name__)


@dataclass
class _PairInProgress:
    """A pair with the games of it that have ended. `number` is its first game's."""

    pair: Pair
    number: int
    results: dict[int, Played] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return len(self.results) == self.pair.games

    def seats(self, leg: int) -> tuple[int, ...]:
        return self.pair.bots[::-1] if leg else self.pair.bots


class Event:
    """The state of a run, from which progress and reports are drawn."""

    def __init__(
        self,
        game: Game,
        options: Options,
        versions: Versions,
        kind: type[Schedule],
        store: ResultStore,
        book: Book,
        snapshot: Snapshot,
        *,
        is_kept: bool = True,
        intake: Intake,
    ) -> None:
        self.is_kept = is_kept
        """Whether its folder stays, so that it can be resumed."""
        self.game = game
        self.options = options
        self.entrants = entrants = versions.entrants
        self.submissions, self.rejected = intake.submissions, intake.rejected
        """What each entrant handed in, and the submissions that could not be entered."""
        self.snapshot = snapshot
        self.store = store
        self.tally = Tally(len(entrants))
        seats = store.facts()["seats"]
        places = [seats.index(each.name) for each in entrants]
        self.schedule = kind(options, places, store.seed, self.tally)
        self.test: Sprt | None = options.test()
        self.ratio = 0.0
        """The sequential test's log-likelihood ratio."""
        self.llr_curve = Curve()
        self.played = self.resumed = 0
        """How many games this run played, and how many it found already played."""
        self.replayed = 0
        """How many it threw away, because the machine had stood still or been too busy."""
        self.stored = store.count_games(entrants)
        """How many it can expect to find."""
        self._stage: Iterator[Pair] = iter(())
        self.is_finished = False
        self.book = book
        self._versions = versions
        self._replays: Counter[str] = Counter()
        self._is_machine_busy = self._has_tried_bots = False
        self.conditions = Conditions(
            game.source, f"Plyground {kind.title.lower()}", options.control(),
            options.max_plies, options.resign, options.adjudication_rules(game),
            logs_traffic=options.protocol_log is not None,
        )  # fmt: skip
        self._log_traffic("")  # A file that cannot be written is found before any game.
        self._waiting: dict[str, tuple[Job, _PairInProgress, int]] = {}
        self._in_order: deque[_PairInProgress] = deque()
        self._scheduled = self._repeated_pairs = 0
        self._first_ended = 0.0

    @property
    def is_decided(self) -> bool:
        """Whether a sequential test has no use for more games."""
        return self.test is not None and (
            self.test.accepted(self.ratio) is not None
            or self._repeated_pairs >= MOST_REPEATED_PAIRS
        )

    def run(self, open_pool: Callable[[], WorkerPool]) -> None:
        """Go through the schedule. `open_pool` is not called if there is nothing to play."""
        with announce(f"Playing {self.game.name}", self) as self._activity:
            self._play_stages(open_pool)
        self.is_finished = True

    def _play_stages(self, open_pool: Callable[[], WorkerPool]) -> None:
        for stage in self.schedule.stages():
            self._stage = iter(stage)
            for key, current, leg in self._unplayed():
                pool = open_pool()
                if not self._has_tried_bots:
                    self._try_bots(pool)
                job = self._job(key, current, leg)
                self._waiting[key] = job, current, leg
                while not (pool.has_room or self.is_decided):
                    self._receive(pool)
                if not self.is_decided:
                    pool.submit(job)
            while self._waiting and not self.is_decided:
                self._receive(open_pool())

    def count_stored(self) -> None:
        """After an interruption, count the games of earlier runs that come later in the stage."""
        for _ in self._unplayed() if self.test is None else ():
            if self.resumed >= self.stored:
                break

    def changed_entrants(self) -> list[Entrant]:
        """List the bots whose files changed while this run played games."""
        return [
            each
            for each in self.entrants
            if self.played and (edited_files(each, self.snapshot) or self._versions.unsteady(each))
        ]

    def note_use(self, job: Job, played: Played) -> None:
        """Record the files that a job's players read, and those of our bots that they called."""
        for entrant, names in zip(job.players, played.files, strict=False):
            self._versions.note(entrant, names)
        for entrant, used in zip(job.players, played.built_in, strict=False):
            known = (used and self.store.finding(BUILT_IN, entrant.version)) or []
            if new := [each for each in used if each not in known]:
                self.store.add_finding(BUILT_IN, entrant.version, known + new)

    def _try_bots(self, pool: WorkerPool) -> None:
        """Before any game, name the users' bots and the engines that cannot even get ready."""
        self._has_tried_bots = True
        outside = {each.version: each for each in self.entrants if each.is_outside}
        waiting, start = deque(outside.values()), Opening(self.game.start_text)
        while outside:
            if waiting and pool.has_room:
                bot = waiting.popleft()
                pool.submit(
                    Job(bot.version, self.conditions, (bot,), start, "", 0, is_load_check=True)
                )
            elif (check := pool.receive(TICK_SECONDS)) is not None:
                name = outside.pop(check.key).name
                if check.forfeit:
                    reason = "".join(filter(str.isprintable, check.forfeit_reason or ""))
                    log.warning(f"{name} cannot be loaded, and will forfeit its games: {reason}")

    def _unplayed(self) -> Iterator[tuple[str, _PairInProgress, int]]:
        """Count the stage's stored games, and yield the key, the pair and the leg of the others."""
        for pair in self._stage:
            current = _PairInProgress(pair, self._scheduled + 1)
            self._scheduled += pair.games
            if self.test is not None:
                self._in_order.append(current)
            for leg in range(pair.games):
                if self.is_decided:
                    return
                key = digest(
                    [self.entrants[bot].version for bot in current.seats(leg)],
                    pair.opening,
                    *pair.options[:: -1 if leg else 1],
                )
                if (played := self.store.find(key)) is None:
                    yield key, current, leg
                else:
                    self.resumed += 1
                    self._finish(current, leg, played)

    def _job(self, key: str, current: _PairInProgress, leg: int) -> Job:
        players = tuple(self.entrants[bot] for bot in current.seats(leg))
        if options := current.pair.options[:: -1 if leg else 1]:
            players = tuple(replace(a, options=b) for a, b in zip(players, options, strict=True))
        opening = current.pair.opening
        # By names and not by versions, so that an edit changes only what it should.
        names = [each.name for each in players]
        if baselines := len(self.options.against):  # Equal work then earns an equal grade.
            names = [self.entrants[bot].name * (bot < baselines) for bot in current.seats(leg)]
        seed = int(digest(self.store.seed, names, opening)[:15], 16)
        round_text = f"{opening + 1}" + f".{leg + 1}" * (len(players) == 2)
        return Job(key, self.conditions, players, self.book[opening], round_text, seed)

    def _receive(self, pool: WorkerPool) -> None:
        if (played := pool.receive(TICK_SECONDS)) is not None:
            job = self._waiting[played.key][0]
            self.note_use(job, played)
            if self._must_replay(played, pool):
                pool.submit(job)
            else:
                self._keep(played)
            if played.traffic:
                self._log_traffic(f"{_heading(job)}: {played.reason}\n{played.traffic}")
        self._activity.update(*self._progress())

    def _log_traffic(self, text: str) -> None:
        if self.options.protocol_log is not None:
            try:
                with typed_path(self.options.protocol_log).open("ab") as file:
                    file.write(text.encode(errors="replace"))
            except OSError as error:
                raise InputError(f"cannot write the protocol log: {cause(error)}") from None

    def _progress(self) -> tuple[float, str]:
        """Say how far the event has got: for a sequential test, towards the nearer bound."""
        done = self.played + self.stored
        if self.test is not None:
            lower, upper = self.test.bounds
            status = f"{counted(done, 'game')}, LLR {self.ratio:.2f} ({lower:.2f}, {upper:.2f})"
            return self.ratio / (upper if self.ratio > 0 else lower), status
        total = max(self.schedule.total, done, 1)
        status = f"{done:,} of {counted(total, 'game')}"
        if self.played > 1:
            left = (time.monotonic() - self._first_ended) / (self.played - 1) * (total - done)
            status += f", about {timedelta(seconds=round(left))} left"
        return done / total, ", ".join(filter(None, (status, self.schedule.status())))

    def _must_replay(self, played: Played, pool: WorkerPool) -> bool:
        """Play a disturbed game again, with fewer at once, unless that has stopped helping."""
        if not played.is_disturbed:
            self._is_machine_busy = False
            return False
        if not pool.ease_off():
            self._replays[played.key] += 1
            self._is_machine_busy |= self._replays[played.key] > MOST_REPLAYS
        self.replayed += not self._is_machine_busy
        return not self._is_machine_busy

    def _keep(self, played: Played) -> None:
        job, current, leg = self._waiting.pop(played.key)
        self.store.add(job, played)
        self.played += 1
        self._first_ended = self._first_ended or time.monotonic()
        self._finish(current, leg, played)
        for entrant, output in zip(job.players, played.logs, strict=True):
            if output.strip():
                _append_log(log_file(self.store.folder, entrant), job, output)

    def _finish(self, current: _PairInProgress, leg: int, played: Played) -> None:
        current.results[leg] = played
        if self.test is None:
            if current.is_complete:
                self._count(current)
            return
        # Quick games end first, so a test that took them as they came would be biased.
        while self._in_order and self._in_order[0].is_complete and not self.is_decided:
            self._count(self._in_order.popleft())
            self.ratio = self.test.ratio(self.tally.between(0, 1).evidence())
            self.llr_curve.add(self.tally.games, self.ratio)

    def _count(self, current: _PairInProgress) -> None:
        games = sorted(current.results.items())
        new = sum(self.store.count(current.number + leg, played) for leg, played in games)
        self.tally.add([(current.seats(leg), played) for leg, played in games], len(games) - new)
        winners = [None if p.winner is None else current.seats(leg)[p.winner] for leg, p in games]
        self.schedule.note(current.pair, winners)
        is_telling = new and any(played.forfeiter != BOTH for _, played in games)
        self._repeated_pairs = 0 if is_telling else self._repeated_pairs + 1


def log_file(folder: Path, entrant: Entrant) -> Path:
    """Return where an event's folder keeps what this version of a bot has printed."""
    name = re.sub(r"[^\w-]+", "_", entrant.name)[:40]
    return folder / "logs" / f"{name}-{entrant.version[:6]}.log"


def _append_log(path: Path, job: Job, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        if file.tell() < LARGEST_LOG_BYTES:
            file.write(f"{_heading(job)}\n{text.rstrip()}\n".encode(errors="replace"))


def _heading(job: Job) -> str:
    return f"--- {' - '.join(each.name for each in job.players)}, round {job.round}"
