"""Runs the coach for the window: a review that is written into the game's tree, and its lessons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import bots
from arena.review import Coach, Hint, Judgement, Review, annotation
from arena.window.model.analyst import DEFAULT
from arena.window.model.navigator import Navigator
from arena.window.model.precompiler import precompiler
from arena.window.workers import Background, Task
from games.errors import InputError
from games.movetree import Node
from games.plumbing.system import usable_cores
from games.position import Position
from games.record import Record

T = TypeVar("T")

EFFORT, DEEPER, MOST_EFFORT = 1.0, 4, 256
MOST_JOBS = 4


def is_a_miss(judgement: Judgement) -> bool:
    """Say whether a move is wrong for what it overlooked, so that its sentence names the best."""
    return judgement.claim is not None and judgement.claim.line[0] == judgement.best


def has_refutation(judgement: Judgement) -> bool:
    return bool(judgement.refutation) and not is_a_miss(judgement)


def _explained(judgement: Judgement) -> Judgement:
    """Have a judgement find its claim now, on a worker, and not in the frame that shows it."""
    is_a_miss(judgement)
    return judgement


@dataclass
class Attempt:
    """A second try at the position before a mistake."""

    index: int
    """The mistake's."""
    start: Node
    tried: Node | None = None
    is_new: bool = False
    """Whether the try added `tried` to the tree."""
    judgement: Judgement | None = None

    @property
    def is_solved(self) -> bool:
        return self.judgement is not None and self.judgement.grade is None


@dataclass(frozen=True)
class Lesson:
    """A mistake's refutation, or its better line, while it is being stepped through."""

    index: int
    nodes: list[Node]
    is_refutation: bool


class Reviewer:
    """While it `is_on`, the tree holds the review's marks, sentences and side lines."""

    def __init__(
        self, navigator: Navigator, workers: Background, notify: Callable[[str], None]
    ) -> None:
        self.review: Review | None = None
        self.is_on = False
        self.effort = EFFORT
        self.attempt: Attempt | None = None
        self.lesson: Lesson | None = None
        self.hinted: Position | None = None
        """The position for which a hint was asked."""
        self.hint: Hint | None = None
        self._navigator, self._line = navigator, navigator.line
        self._workers, self._notify = workers, notify
        self._spec = DEFAULT
        self._nodes: list[Node] = []
        """The node of each reviewed move."""
        self._reviewing: Task | None = None
        self._asking: Task | None = None

    @property
    def is_running(self) -> bool:
        return self._reviewing is not None

    @property
    def index(self) -> int | None:
        """The index of the mistake that is shown, or whose lesson is."""
        if current := self.attempt or self.lesson:
            return current.index
        index = self._line.ply_of.get(self._navigator.node, 0) - 1
        judgement = self.review.judgements.get(index) if self.is_on and self.review else None
        return index if judgement and judgement.grade else None

    @property
    def mistake(self) -> Judgement | None:
        index = self.index
        return self.review.judgements[index] if self.review and index is not None else None

    @property
    def hides_answer(self) -> bool:
        return self.attempt is not None and not self.attempt.is_solved

    def adopt(self, review: Review) -> None:
        """Show a review that the tree already holds."""
        self.review, self.is_on, self._nodes = review, True, self._line.move_nodes[:]

    def switch_on(self, spec: str) -> None:
        """Show the last review again if it is whole and was this bot's, or else start one."""
        if self.review and self.review.progress == 1 and spec == self._spec:
            self.is_on = True
            for index, judgement in self.review.judgements.items():
                annotation.write_judgement(judgement, self._nodes[index])
            self._finish(self.review)
        else:
            self.start(spec, EFFORT)

    def switch_off(self) -> None:
        self._stop_reviewing()
        self._end_attempt()
        if self.is_on:
            ply, node = self._navigator.ply, self._navigator.node
            annotation.take_out(self._line.root)
            self._line.repair()
            is_kept = [*node.ancestors(), node][0] is self._line.root
            self._navigator.go(node if is_kept else self._line.nodes[ply])
        self.is_on, self.lesson = False, None

    def start(self, spec: str, effort: float) -> None:
        line = self._line
        self.is_on = True  # A file may hold the remains of an earlier review.
        self.switch_off()
        record = Record(tuple(line.positions), tuple(line.moves))
        self.adopt(review := Review(record))
        self._spec, self.effort = spec, effort

        def add(found: tuple[int, Judgement]) -> None:
            review.add(*found)
            annotation.write_judgement(found[1], self._nodes[found[0]])
            line.revision += 1

        def work(coach: Coach, task: Task) -> Review:
            def report(index: int, judgement: Judgement) -> None:
                task.report(add, (index, _explained(judgement)))

            return coach.review(record, stop=task.stop, report=report)

        def fail(error: Exception) -> None:
            self.switch_off()
            if spec == DEFAULT or not isinstance(error, InputError):
                self._workers.show_error(error)
            else:
                self._notify(f"{error}. {DEFAULT} reviews the game instead")
                self.start(DEFAULT, effort)

        self._reviewing = self.ask(work, self._finish, spec, effort, fail)

    def deepen(self, spec: str) -> None:
        self.start(spec, self.effort * DEEPER)

    def update(self) -> None:
        """Drop whatever the person has moved away from, or has edited out of the game."""
        navigator, attempt = self._navigator, self.attempt
        if self.review and self._line.move_nodes != self._nodes:
            self.switch_off()
            self.review = None
        if attempt and navigator.node not in (attempt.start, attempt.tried):
            self._end_attempt()
        if self.lesson and navigator.node not in self.lesson.nodes:
            self.lesson = None
        if self.hinted and self.hinted is not navigator.position:
            self._stop_asking()

    def close(self) -> None:
        self._stop_reviewing()
        self._stop_asking()

    def ask_for_hint(self) -> None:
        position = self._navigator.position
        self._stop_asking()
        self.hinted = position

        def work(coach: Coach, task: Task) -> Hint:
            return coach.hint(position, stop=task.stop)

        self._asking = self.ask(work, partial(setattr, self, "hint"))

    def ask(
        self,
        work: Callable[[Coach, Task], T],
        done: Callable[[T], object],
        spec: str = DEFAULT,
        effort: float | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Task:
        """Put one question to a coach, on a thread of its own, so that none waits for another."""

        def run(task: Task) -> T:
            precompiler.prepare_bot(bots.load(spec), self._line.game, task.stop)
            jobs = min(usable_cores(), MOST_JOBS)
            with Coach(self._line.game, spec, effort=effort or EFFORT, jobs=jobs) as coach:
                return work(coach, task)

        worker = self._workers.start("coach")
        task = worker.submit(run, done, failed)
        worker.finish()
        return task

    def go_to_next_mistake(self) -> None:
        indices = sorted(self.review.mistakes) if self.review else []
        passed = self._navigator.ply - 1 if self.index is None else self.index
        self._end_attempt()
        self.lesson = None
        self._navigator.go(self._nodes[next((at for at in indices if at > passed), indices[0])])

    def show_line(self, is_refutation: bool) -> None:
        """Start to step through the refutation of the mistake, or through the better line."""
        index, mistake = self.index, self.mistake
        assert index is not None and mistake
        self._end_attempt()
        start = self._line.nodes[index + is_refutation]
        moves = mistake.refutation if is_refutation else mistake.best_line
        nodes = self._navigator.add(start, moves)
        self.lesson = Lesson(index, nodes, is_refutation)
        self._navigator.route = [start, *nodes]
        self._navigator.go(nodes[0])

    def try_again(self) -> None:
        index = self.index
        assert index is not None
        self._end_attempt()
        self.attempt, self.lesson = Attempt(index, self._line.nodes[index]), None
        self._navigator.go(self.attempt.start)

    def try_move(self, move: str) -> None:
        """Play a move from the attempt's start, and have it judged."""
        attempt, position = self.attempt, self._navigator.position
        assert attempt
        self._discard_try(attempt)
        attempt.is_new = all(each.move != move for each in attempt.start.children)
        [attempt.tried] = self._navigator.add(attempt.start, [move])
        self._navigator.go(attempt.tried)

        def work(coach: Coach, task: Task) -> Judgement:
            return _explained(coach.judge(position, move, stop=task.stop))

        judged = partial(setattr, attempt, "judgement")
        self._asking = self.ask(work, judged, self._spec, self.effort)

    def _end_attempt(self) -> None:
        if self.attempt:
            self._discard_try(self.attempt)
        self.attempt = None

    def _discard_try(self, attempt: Attempt) -> None:
        """A try that failed leaves no side line behind, unless the person has gone on with it."""
        self._stop_asking()
        tried = attempt.tried
        is_bare = tried and not (tried.children or tried.comments or tried in self._line.ply_of)
        if tried and tried.parent and is_bare and attempt.is_new and not attempt.is_solved:
            if self._navigator.node is tried:
                self._navigator.go(attempt.start)
            tried.delete()
            self._line.revision += 1
        attempt.tried = attempt.judgement = None

    def _finish(self, review: Review) -> None:
        self._reviewing, self.review = None, review
        annotation.write_summary(review, self._line.root)
        self._line.revision += 1

    def _stop_reviewing(self) -> None:
        if self._reviewing:
            self._reviewing.cancel()
        self._reviewing = None

    def _stop_asking(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = self.hinted = self.hint = None
