"""A sitting of puzzles: which comes next, how the answer is going, and what is remembered."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import games
from arena.review import Coach
from arena.window.model import problems
from arena.window.model.answers import Question, Verdict
from arena.window.model.precompiler import precompiler
from arena.window.model.problems import key_of
from arena.window.model.profile import Problem, wait_text
from arena.window.model.setup import HUMAN
from arena.window.model.store import SavedGame, Store
from arena.window.workers import Background, Task, Worker
from arena.wording.numbers import counted
from games.errors import InputError
from games.game import Game
from games.position import Position

T = TypeVar("T")

SOURCES = MIXED, OWN, NEW = ("All", "Your mistakes", "New")
MOST_REPEATS = 200
"""After so many new puzzles in a row that the person already has, a small game has run out."""
STEP_SECONDS = 0.7
"""Between the moves that are played out by themselves."""


class Stage(Enum):
    FINDING = auto()
    ASKING = auto()
    JUDGING = auto()
    WRONG = auto()
    SOLVED = auto()
    REVEALED = auto()
    EMPTY = auto()


class Practice:
    """Asks what is due first, then mistakes from games not yet searched, and then new puzzles.

    `names` are the games whose mistakes are wanted, and `game` the one for new puzzles.
    """

    def __init__(self, game: Game, names: Sequence[str], workers: Background, store: Store) -> None:
        self.game, self.names, self.profile = game, names, store.profile
        self.source = MIXED
        self.stage = Stage.FINDING
        self.words = ""
        """What is being looked for, or else the verdict."""
        self.question: Question | None = None
        self.line: list[Position] = []
        """The puzzle's position and those after it. `cursor` says which is shown."""
        self.labels: list[str] = []
        """The moves of `line`, as people write them."""
        self.task = ""
        """What the puzzle asks for."""
        self.cursor = 0
        self.hint: str | None = None
        self.comes_back = ""
        """When this puzzle will be asked again, in words, once that is settled."""
        self._store, self._show_error = store, workers.show_error
        self._worker = workers.start("practice")
        self._maker = workers.start("puzzle maker")
        """It makes the next new puzzle while one is being solved, and so holds up no verdict."""
        self._closed = threading.Event()
        self._task: Task | None = None
        self._ahead: Task | None = None
        self._coaches: dict[Game, Coach] = {}
        self._new = problems.generated(game, secrets.randbits(32), self._closed)
        self._made: list[Problem] = []
        self._key, self._is_recorded = "", False
        self._passed: set[str] = set()
        """The problems that were skipped in this sitting."""
        self._target, self._stepped_at = 0, 0.0
        self.next()

    @property
    def shown(self) -> Position | None:
        return self.line[self.cursor] if self.line else None

    @property
    def can_move(self) -> bool:
        is_asked = self.question is not None and self.shown is self.question.position
        return is_asked and self.stage in (Stage.ASKING, Stage.WRONG)

    @property
    def due_count(self) -> int:
        return len(self.profile.due(self.names, time.time()))

    def update(self) -> float:
        """Play out the next move that is due, and return the seconds until another is."""
        if self.cursor >= self._target:
            return math.inf
        wait = self._stepped_at + STEP_SECONDS - time.monotonic()
        if wait <= 0:
            self.cursor, self._stepped_at = self.cursor + 1, time.monotonic()
        return max(wait, 0)

    def go_to(self, index: int) -> None:
        self.cursor = self._target = min(max(index, 0), max(len(self.line) - 1, 0))

    def choose_source(self, source: str) -> None:
        self.source = source
        self._passed.clear()
        self._key = ""
        self.next()

    def next(self) -> None:
        """Go on to another puzzle. One that was not answered stays due."""
        if self._key and not self._is_recorded:
            self._passed.add(self._key)
        self.stage, self.words, self.hint, self.comes_back = Stage.FINDING, "", None, ""
        if self.source == NEW:
            self._ask_new()
            return
        due = (key for key in self.profile.due(self.names, time.time()) if key not in self._passed)
        if key := next(due, None):
            self._key, self._is_recorded = key, False
            self._submit(partial(_set_up, self.profile.problems[key]), self._ask, self._skip)
        else:
            self.words = "Looking through your games for mistakes"
            self._submit(partial(self._search_a_game, dict(self.profile.searched)), self._add)

    def play(self, move: str) -> None:
        if self.can_move and (question := self.question):
            self.stage, self.words, self.hint = Stage.JUDGING, "", None
            self._show_line((move,), 1)
            self.go_to(self._target)
            self._with_coach(partial(question.judge, move), self._hear)

    def try_again(self) -> None:
        self.stage, self.words = Stage.ASKING, ""
        self._show_line((), 0)
        self.go_to(self._target)

    def give_hint(self) -> None:
        """Point to where the right move starts. It counts as a miss."""

        def point(solution: Verdict) -> None:
            self.try_again()
            self.hint = move = solution.line[0]
            if not self.line[-1].game.clicks(self.line[-1], move):
                self.words = "The move is not on the board."

        self._give_up(point)

    def reveal(self) -> None:
        def show(solution: Verdict) -> None:
            self.try_again()
            self.stage, self.words, self.hint = Stage.REVEALED, solution.words, None
            self._show_line(solution.line, 1)

        self._give_up(show)

    def close(self) -> None:
        self._closed.set()
        for task in filter(None, (self._task, self._ahead)):
            task.cancel()
        self._worker.submit(self._close_coaches)
        self._worker.finish()
        self._maker.finish()

    def _close_coaches(self, task: Task) -> None:
        for coach in self._coaches.values():
            coach.close()

    def _give_up(self, done: Callable[[Verdict], None]) -> None:
        if self.question and self.stage in (Stage.ASKING, Stage.WRONG):
            self.stage = Stage.JUDGING
            self._record(is_right=False)
            self._with_coach(self.question.solution, done)

    def _hear(self, verdict: Verdict) -> None:
        assert self.question is not None
        self.words = verdict.words
        self._show_line(verdict.line, 2 if verdict.goes_on or not verdict.is_right else 1)
        if verdict.goes_on:
            self.question = Question(self.question.problem, self.line[-1], self.question.length - 1)
            self.stage, self.words = (
                Stage.ASKING,
                f"Right so far. {counted(self.question.length, 'move')} to go.",
            )
        else:
            self.stage = Stage.SOLVED if verdict.is_right else Stage.WRONG
            self._record(verdict.is_right)

    def _show_line(self, moves: Sequence[str], played_out: int) -> None:
        """Put moves after the position that is asked, and play out the first few."""
        assert self.question is not None
        position = self.question.position
        asked = next(index for index, each in enumerate(self.line) if each is position)
        on_board = self.line[asked + 1 : asked + 2]
        del self.line[asked + 1 :], self.labels[asked:]
        for move in moves:
            self.labels.append(position.game.display_move(position, move))
            # The move that is being animated must lead to the same object as before.
            same = (
                each for each in on_board if each.previous is position and each.last_move == move
            )
            position = next(same, None) or position.play(move)
            self.line.append(position)
        self._target, self._stepped_at = asked + min(played_out, len(moves)), time.monotonic()
        self.cursor = min(self.cursor, self._target)

    def _record(self, is_right: bool) -> None:
        if self._is_recorded or self.question is None:
            return
        self._is_recorded, now = True, time.time()
        self.profile.record(self._key, self.question.problem, is_right, now)
        self._store.save_profile(self.profile)
        if kept := self.profile.problems.get(self._key):
            when = f"This puzzle comes back {wait_text(kept.due - now)}."
            self.comes_back = "You have learned this one." if kept.is_learned else when

    def _ask(self, question: Question) -> None:
        self._key, self._is_recorded = key_of(question.position), False
        self.question, self.line, self.labels = question, [question.position], []
        self.task = question.task
        self.stage, self.words = Stage.ASKING, ""
        self.go_to(0)

    def _skip(self, error: Exception) -> None:
        """Pass over a stored problem that no longer fits its game."""
        if isinstance(error, InputError):
            self.next()
        else:
            self._fail(error)

    def _ask_new(self) -> None:
        known = {self._key, *self.profile.problems}

        def make(task: Task) -> Question | None:
            made, self._made = self._made, []
            candidates = islice(chain(made, self._new), MOST_REPEATS)
            questions = (_set_up(problem, task) for problem in candidates)
            return next((each for each in questions if key_of(each.position) not in known), None)

        def make_ahead(task: Task) -> None:
            self._made += islice(self._new, 1)

        def ask(question: Question | None) -> None:
            if question:
                self._ask(question)
                self._ahead = self._maker.submit(make_ahead)
            else:
                self._end("No puzzle could be made for this game.")

        self.words = "Making a puzzle"
        self._submit(make, ask, worker=self._maker)

    def _search_a_game(
        self, searched: dict[str, int], task: Task
    ) -> tuple[SavedGame, dict[str, Problem]] | None:
        """Find the mistakes of the latest game that has not been looked through."""
        for saved in self._store.games():
            if isinstance(saved, InputError) or saved.name not in self.names:
                continue
            first = searched.get(saved.identity, 0)
            if saved.seats.count(HUMAN) == 1 and first < len(saved.moves):
                try:
                    return saved, problems.mistakes_in(saved, first, task.stop)
                except InputError:
                    return saved, {}  # "Your games" says why it cannot be opened.
        return None

    def _add(self, found: tuple[SavedGame, dict[str, Problem]] | None) -> None:
        if found:
            saved, mistakes = found
            self.profile.problems |= mistakes  # One that is made again is due again.
            self.profile.searched[saved.identity] = len(saved.moves)
            self._store.save_profile(self.profile)
            self.next()
        elif self.source == MIXED:
            self._ask_new()
        else:
            waits = [each.due - time.time() for each in self.profile.unlearned(self.names).values()]
            soonest = min((wait for wait in waits if wait > 0), default=None)
            later = f" The next comes back {wait_text(soonest)}." if soonest else ""
            self._end(f"The mistakes that you make against a bot come here as puzzles.{later}")

    def _end(self, words: str) -> None:
        self.stage, self.words, self.question, self.line = Stage.EMPTY, words, None, []
        self.go_to(0)

    def _fail(self, error: Exception) -> None:
        self._end("")
        self._show_error(error)

    def _with_coach(
        self, work: Callable[[Coach, threading.Event], Verdict], done: Callable[[Verdict], None]
    ) -> None:
        assert self.question is not None
        game = self.question.position.game

        def run(task: Task) -> Verdict:
            if game not in self._coaches:
                self._coaches[game] = problems.coach_for(game, task.stop)
            return work(self._coaches[game], task.stop)

        self._submit(run, done)

    def _submit(
        self,
        work: Callable[[Task], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
        worker: Worker | None = None,
    ) -> None:
        if self._task:
            self._task.cancel()
        self._task = (worker or self._worker).submit(work, done, failed or self._fail)


def _set_up(problem: Problem, task: Task) -> Question:
    game = games.named(problem.game)
    precompiler.prepare_rules(game)
    position = game.parse(problem.start).play_all(problem.moves.split())
    if position.outcome() or not {problem.played, *problem.best} <= {"", *position.legal_moves()}:
        raise InputError("the puzzle is damaged")
    game.display_move(position, position.legal_moves()[0])  # Its imports should not stall a frame.
    return Question(problem, position, problem.length)
