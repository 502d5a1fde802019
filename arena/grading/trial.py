"""Tries submissions as an event would play them, and says what is wrong with each."""

from contextlib import closing
from dataclasses import dataclass, field, replace

import games
from arena.bench.heuristics import HeuristicCheck
from arena.grading.heuristics import judge_heuristic
from arena.grading.positions import awkward_positions
from arena.submissions.intake import take_in
from arena.submissions.reading import Submission
from arena.tournament.field import Entrant, enter
from arena.tournament.job import Conditions, Job, Opening, Played, forfeits_of
from arena.tournament.options import Options
from arena.tournament.play import JobRunner
from arena.tournament.snapshot import Snapshot
from bots.outside.scratch import Scratch
from games.game import Game
from games.plumbing.activity import announce
from games.position import Position

GAME_PLIES = 60
"""The length of the game against `random`, in which what a bot remembers is put to the test."""
MOST_TIMEOUTS = 2


@dataclass(frozen=True)
class Attempt:
    """One thing that was tried. A `fault` is a kind of forfeit."""

    what: str
    position: Position | None = None
    fault: str | None = None
    reason: str = ""
    log: str = ""
    seconds: float = 0


@dataclass
class Trial:
    """All that was found about one submission."""

    name: str
    file: str | None = None
    """The file that plays, from the submission's own folder."""
    problem: str | None = None
    """Why it cannot be entered."""
    attempts: list[Attempt] = field(default_factory=list)
    built_in: list[str] = field(default_factory=list)
    heuristic: HeuristicCheck | None = None

    @property
    def faults(self) -> list[Attempt]:
        """The attempts that would have been forfeits."""
        return [each for each in self.attempts if each.fault]

    @property
    def is_sound(self) -> bool:
        """Whether it could be entered, and would have forfeited nothing."""
        return not (self.problem or self.faults or (self.heuristic and self.heuristic.failure))


def try_submissions(options: Options) -> list[Trial]:
    """Try each of `options.bots` under the options' limits."""
    game, scratch = games.load(options.game), Scratch()
    with closing(Snapshot()) as snapshot:
        intake = take_in(options, game, scratch.path, one_each=True)
        *entrants, opponent = enter(
            [*intake.players, "random"], game, snapshot, trusted=options.trusted
        )
        positions = awkward_positions(game, options.seed or 0) if entrants else {}
        conditions = Conditions(game.source, "Plyground check", options.control())
        trials = [
            _Tester(game, conditions, entrant, submission).run(positions, opponent)
            for entrant, submission in zip(entrants, intake.submissions, strict=True)
        ]
    scratch.remove()
    return trials + [Trial(each.name, problem=each.problem) for each in intake.rejected]


class _Tester:
    def __init__(
        self, game: Game, conditions: Conditions, entrant: Entrant, submission: Submission | None
    ) -> None:
        self._game, self._conditions, self._entrant = game, conditions, entrant
        self._runner = JobRunner(2)
        self._trial = Trial(entrant.name)
        if submission and submission.file and submission.folder:
            self._trial.file = submission.file.relative_to(submission.folder).as_posix()

    def run(self, positions: dict[str, Position], opponent: Entrant) -> Trial:
        trial, entrant, start = self._trial, self._entrant, self._game.start()
        with closing(self._runner), announce(f"Trying {entrant.name}"):
            self._try("loading", start, (entrant,), is_load_check=True)
            for what, position in {} if trial.faults else positions.items():
                if sum(each.fault == "timeout" for each in trial.faults) < MOST_TIMEOUTS:
                    plies = None if self._game.is_puzzle else 1
                    self._try(what, position, (entrant,) * len(self._game.sides), plies)
            if not (trial.faults or self._game.is_puzzle):
                self._try("a game against random", start, (entrant, opponent), GAME_PLIES)
        if not trial.faults:
            trial.heuristic = judge_heuristic(entrant, self._game)
        return trial

    def _try(
        self,
        what: str,
        position: Position,
        players: tuple[Entrant, ...],
        plies: int | None = None,
        *,
        is_load_check: bool = False,
    ) -> None:
        opening = Opening(str(position.origin), position.history)
        conditions = replace(self._conditions, max_plies=plies)
        job = Job(what, conditions, players, opening, "", 0, is_load_check=is_load_check)
        played = self._runner.play(job)
        for used in played.built_in[:1]:
            self._trial.built_in = [*dict.fromkeys([*self._trial.built_in, *used])]
        attempt = Attempt(
            what, None if is_load_check else self._end_of(played), seconds=played.seconds
        )
        for _, kind, reason in forfeits_of(played.forfeiter, played.forfeit, played.forfeit_reason)[
            :1
        ]:
            log = played.logs[0] if played.logs else played.forfeit_log or ""
            attempt = replace(attempt, fault=kind, reason=reason, log=log.strip())
        self._trial.attempts.append(attempt)

    def _end_of(self, played: Played) -> Position:
        return self._game.parse(played.start).play_all(played.moves.split())
