"""Decides what to search, and how hard, to judge a move, give a hint or review a game."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self

from arena.review.analyst import Analyst, Stopped
from arena.review.judgement import LEAST_LOSS, Hint, Judgement, chances, judged, loss_of
from arena.review.summary import Review
from bots import Limits
from bots.players import PlayerLike
from games.errors import InputError, check_ranges
from games.game import Game
from games.motifs import BLUNDER, INACCURACY, Claim, Variation, motifs_of
from games.position import Position
from games.record import Record

QUICK = 0.2
"""An `effort` for going through many games. It finds the plain blunders."""
SECOND_LOOK, THIRD_LOOK, PLAYING_ON = 4, 12, 0.2
"""Efforts, beside a first look's: for a doubtful move, a close call, and to lengthen a line."""
DOUBTFUL_LOSS = 0.6 * LEAST_LOSS[INACCURACY]
CLOSE_LOSSES = (LEAST_LOSS[BLUNDER] / 2, LEAST_LOSS[BLUNDER] * 4 / 3)
"""Between these, a deeper search often changes whether a move is a blunder."""
RANGES = {"effort": (0.001, 100_000), "jobs": (1, 256)}


class Coach:
    """Judges the moves of one game. Close it, or use `with`, to end an outside engine.

    `bot` is the analyst: any that gives an evaluation. `limits` replaces the node limit of its
    first look at a position, and `effort` multiplies that, so 4 is a deeper review. `jobs` is
    the number of moves that `review` judges at once, which changes no result.

    Each method takes a `stop` event. Once that is set, `review` returns what it has, and the
    others raise `Stopped`. Threads may share a coach.
    """

    def __init__(
        self,
        game: Game,
        bot: PlayerLike = "best",
        *,
        effort: float = 1,
        limits: Limits | None = None,
        jobs: int = 1,
    ) -> None:
        self.game, self.effort, self.jobs = game, effort, jobs
        check_ranges("a review", self, RANGES)
        self._analyst = Analyst(game, bot, limits)
        self._motifs = motifs_of(game)

    def review(
        self,
        record: Record,
        *,
        stop: threading.Event | None = None,
        report: Callable[[int, Judgement], None] | None = None,
    ) -> Review:
        """Judge each move of the main line. `Record.of(position)` makes a record of a game.

        `report` receives each move's index and judgement, in order, on the caller's thread.
        """
        review, ending = Review(record, self._analyst.name), threading.Event()
        halt = stop or ending

        def judge(index: int) -> Judgement:
            return self.judge(record.positions[index], record.moves[index], stop=halt)

        threads = ThreadPoolExecutor(self.jobs, "review")
        try:
            for index, judgement in zip(review.indices, threads.map(judge, review.indices)):  # noqa: B905
                review.add(index, judgement)
                if report:
                    report(index, judgement)
        except Stopped:
            pass
        finally:
            ending.set()
            threads.shutdown(cancel_futures=True)
        return review

    def judge(
        self, position: Position, move: str, *, stop: threading.Event | None = None
    ) -> Judgement:
        """Judge one move, exactly as a review would."""
        self._check(position, stop)
        move = position.standard_move(move)
        first = judged(*self._compare(position, move, self.effort, stop))
        if self.game.is_puzzle or (first.loss < DOUBTFUL_LOSS and not first.grade):
            return first
        played, best = self._compare(position, move, SECOND_LOOK * self.effort, stop)
        if CLOSE_LOSSES[0] <= loss_of(played, best) < CLOSE_LOSSES[1]:
            # The best move stays the one that a hint gives, so that to play it is never an error.
            after = partial(self._analyst.after, effort=THIRD_LOOK * self.effort, stop=stop)
            played, best = after(position, move), after(position, best.move)
        if not (judgement := judged(played, best)).grade:
            return judgement
        final = judged(self._played_on(played, stop), self._played_on(best, stop))
        _ = final.claim  # It is worked out here, so that a window's drawing thread need not.
        return final

    def hint(self, position: Position, *, stop: threading.Event | None = None) -> Hint:
        """Find the best move, and a reason for it."""
        self._check(position, stop)
        best = self._best(position, stop)
        claim = next(self._motifs.gains(best), None) or self._defence(best, stop)
        return Hint(best, claim or next(self._motifs.merits(best), None))

    def threat(self, position: Position, *, stop: threading.Event | None = None) -> Hint | None:
        """Find what the opponent would plainly win if the mover did nothing, as a hint for them."""
        self._check(position, stop)
        passed = self._motifs.passed(position)
        if passed is None or passed.outcome():
            return None
        threat = self._best(passed, stop)
        claim = next(self._motifs.gains(threat), None)
        loss = chances(self._best(position, stop)) + chances(threat) - 1
        return Hint(threat, claim) if claim and loss >= LEAST_LOSS[INACCURACY] else None

    def close(self) -> None:
        self._analyst.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check(self, position: Position, stop: threading.Event | None) -> None:
        if position.game != self.game:
            raise InputError(f"this coach is for {self.game}, not {position.game}")
        if outcome := position.outcome():
            raise InputError(f"there is no move to judge: the game is over ({outcome.reason})")
        if stop is not None and stop.is_set():
            raise Stopped

    def _compare(
        self, position: Position, move: str, effort: float, stop: threading.Event | None
    ) -> tuple[Variation, Variation]:
        """Return the lines of the move that was played, and of the best."""
        best = self._analyst.best(position, effort, stop)
        played = best if move == best.move else self._analyst.after(position, move, effort, stop)
        return played, best

    def _best(self, position: Position, stop: threading.Event | None) -> Variation:
        return self._played_on(self._analyst.best(position, SECOND_LOOK * self.effort, stop), stop)

    def _defence(self, best: Variation, stop: threading.Event | None) -> Claim | None:
        """Name the threat that a move meets: one of which nothing is left in its line."""
        threat = self.threat(best.start, stop=stop)
        if threat is None or threat.claim is None or not best.line[1:] or (best.mate or 0) < 0:
            return None
        if any(self._motifs.gains(Variation(best.positions[1], best.line[1:]))):
            return None
        shown, gain = threat.recommended.shown(0), threat.claim
        facts = {"from": str(threat.recommended.start), "threat": gain.as_json()}
        return Claim("defence", f"meets the threat of {shown}, which {gain.text}", best.line, facts)

    def _played_on(self, variation: Variation, stop: threading.Event | None) -> Variation:
        if self.game.is_puzzle:
            return variation
        plies, effort = self._motifs.plies, PLAYING_ON * self.effort
        return self._analyst.played_on(variation, plies, effort, stop)
