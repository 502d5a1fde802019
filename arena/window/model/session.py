"""Runs one game: asks the bots to move, paces their moves, and stores each change."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from arena.referee import Answer, Forfeit, Result
from arena.window.model.analysis import Analysis
from arena.window.model.cells import Cell
from arena.window.model.counting import Count
from arena.window.model.draw_offers import WEIGHING_LIMITS, reply_to_offer
from arena.window.model.loading import LoadedGame, Loader, Seat
from arena.window.model.precompiler import precompiler
from arena.window.model.profile import FIRST_NAME
from arena.window.model.setup import HUMAN
from arena.window.model.store import Store, new_identity
from arena.window.workers import Background, Task
from bots import Bot, Choice
from engines.puzzles.solutions import solves
from engines.search import DEFAULT_SECONDS
from games.position import Outcome, Position
from games.record import Record

REPLY_SECONDS = 0.45
"""The least time between moves, so that the eye can follow."""
WATCHING_SECONDS, SOLUTION_SECONDS, PASS_SECONDS = 0.8, 0.3, 0.9
SOLVING_SECONDS = 60.0
LONGEST_SOLUTION_SHOWN = 2000


class Session:
    """Everything here runs on the drawing thread, except the work handed to `_worker`."""

    def __init__(
        self, loaded: LoadedGame, workers: Background, store: Store, notify: Callable[[str], None]
    ):
        self.loaded, self.referee, self.line = loaded, loaded.referee, loaded.line
        self.seats = loaded.seats
        self.game = self.position.game
        self.analysis: Analysis | None = None
        """The latest report of a bot that is playing. For a puzzle, it has the solution."""
        self.failure: Forfeit | None = None
        """How a bot failed. The game waits until it is asked again or replaced."""
        self.count: Count | None = None
        self.is_counting = False
        self.draw_offer: int | None = None
        """The player whose offer of a draw awaits an answer."""
        self._offered_in: Position | None = None
        self._weighing: Task | None = None
        self.is_paused = False
        self.speed = 1.0
        self._store, self._notify, self._show_error = store, notify, workers.show_error
        self._worker = workers.start("bots")
        self._control = self.referee.control
        self._task: Task | None = None
        self._seating: Task | None = None
        self._preparing: Task | None = None
        self._answer: Answer | None = None
        self._plan: list[str] = []
        self._steps_allowed = 0
        self._moved_at = time.monotonic()
        self._is_stored = bool(self.line.moves)
        self.must_pass = False
        self._check_pass_and_count()
        for player, seat in enumerate(self.seats):
            if seat.bot and not self.referee.result and player != self.position.player:
                prepare = partial(self._prepare, seat.bot)
                self._preparing = self._worker.submit(prepare, failed=partial(self._fail, player))
        if self.line.moves:
            self.referee.resume()

    @property
    def position(self) -> Position:
        return self.referee.position

    @property
    def result(self) -> Result | None:
        """How the game ended. There is none while the dead stones are being agreed."""
        return None if self.is_counting else self.referee.result

    @property
    def is_live(self) -> bool:
        """Whether moves are still to be played."""
        return self.loaded.record is None and self.referee.result is None

    @property
    def is_persons_turn(self) -> bool:
        return self.is_live and not self.referee.bot_to_move and not self.must_pass

    @property
    def is_thinking(self) -> bool:
        return self._task is not None

    @property
    def people(self) -> list[int]:
        """The players that have no bot."""
        return [player for player, seat in enumerate(self.seats) if seat.bot is None]

    @property
    def is_watched(self) -> bool:
        """Whether bots are playing with no person."""
        return self.is_live and not self.people

    def name(self, player: int) -> str:
        is_alone = self.people == [player] and self.loaded.record is None
        return self.seats[player].name or ("You" if is_alone else self.game.sides[player])

    def update(self) -> float:
        """Do what is due, and return the seconds until something next is: 0 if anything changed."""
        if not self.is_live or self.failure or self._seating:
            return math.inf
        if self.referee.check_flag():
            self._changed()
            return 0
        waited = time.monotonic() - self._moved_at
        if not self.referee.bot_to_move:
            if self.must_pass and waited >= PASS_SECONDS:
                self.play(self.position.legal_moves()[0])
                return 0
            return PASS_SECONDS - waited if self.must_pass else math.inf
        if self._answer is None and self._task is None:
            self._ask()
            return 0
        if self._answer is None or (self.is_paused and not self._steps_allowed):
            return math.inf
        if waited < self.pace and not self._steps_allowed:
            return self.pace - waited
        self._accept(self._answer)
        return 0

    @property
    def pace(self) -> float:
        """The least seconds between one move and a bot's next."""
        if self.people:
            return REPLY_SECONDS
        return (SOLUTION_SECONDS if self.game.is_puzzle else WATCHING_SECONDS) / self.speed

    def play(self, move: str) -> None:
        """Play a person's move."""
        self._announce_pass(move)
        if self.draw_offer != self.position.player:
            self.draw_offer = None  # A move declines.
        self.referee.play(move)
        self._changed()

    def step(self) -> None:
        """Pause, and let one more move be played."""
        self.is_paused, self._steps_allowed = True, 1

    def take_back_ply(self) -> int | None:
        """Return the ply at which a person last had a choice, or the last ply if none plays."""
        for ply in reversed(range(len(self.line.moves))) if self.loaded.record is None else ():
            position = self.line.positions[ply]
            if not self.people or (position.player in self.people and not _must_pass(position)):
                return ply
        return None

    def take_back(self) -> None:
        """Undo a person's move with any reply. A finished game stays stored as it ended."""
        if (ply := self.take_back_ply()) is None:
            return
        if self.result:
            self.loaded.identity, self.loaded.is_rated = new_identity(self.game.name), False
        self.referee.take_back(len(self.line.moves) - ply)
        self.loaded.dead, self.analysis, self._plan = None, None, []
        self.is_paused, self.draw_offer = not self.people, None
        self._changed()

    def resign(self, player: int) -> None:
        if self.is_live:
            self.referee.resign(player)
            self._changed()

    @property
    def can_offer_draw(self) -> bool:
        """Whether a person may offer one: once in each position, in a game that is not counted."""
        suits = not (self.game.is_puzzle or self.game.scoring or self.failure)
        is_new = self.draw_offer is None and self._offered_in is not self.position
        return self.is_live and suits and is_new and bool(self.people)

    def offer_draw(self) -> None:
        """Offer a draw. A bot answers with a notice, and a person by `answer_draw` or a move."""
        if not self.can_offer_draw:
            return
        position, people = self.position, self.people
        self._offered_in = position
        self.draw_offer = player = people[0] if len(people) == 1 else position.player
        bot = self.seats[1 - player].bot

        def weigh(task: Task) -> Choice | None:
            return bot.choose(position, WEIGHING_LIMITS, stop=task.stop) if bot else None

        if bot and position.player == player:
            self._weighing = self._worker.submit(weigh, self._reply, lambda _: self._reply(None))
        elif bot and self._answer:
            self._reply(self._answer.choice)

    def answer_draw(self, accepts: bool) -> None:
        """Answer the offer that stands."""
        was_offered, self.draw_offer = self.draw_offer is not None, None
        if accepts and was_offered and self.is_live:
            self.referee.finish(Outcome(None, "agreement"))
            self._changed()

    def _reply(self, choice: Choice | None) -> None:
        """Answer an offer for the bot, which has just searched the position."""
        if self.draw_offer is not None:
            player = 1 - self.draw_offer
            accepts, reason = reply_to_offer(self.position, choice, player)
            verb = "accepts" if accepts else "declines"
            self._notify(f"{self.name(player)} {verb} the draw: {reason}")
            self.answer_draw(accepts)

    def toggle_dead(self, cell: Cell) -> None:
        if self.is_counting and self.count:
            self.count = self.count.toggled(cell)

    def accept_count(self) -> None:
        if self.is_counting and self.count:
            self.referee.finish(self.count.outcome)
            self.is_counting, self.loaded.dead = False, tuple(sorted(self.count.dead))
            self._save()

    def change_player(self, player: int, spec: str) -> None:
        """Hand a side to someone else, once they have loaded."""

        def take_seat(seat: Seat) -> None:
            self._seating = None
            self._worker.submit(partial(_close, [self.seats[player]]))
            self.seats[player], self.referee.players[player] = seat, seat.bot
            players = list(self.loaded.setup.players)
            players[player] = spec
            self.loaded.setup = replace(self.loaded.setup, players=tuple(players))
            self.loaded.is_rated, self.is_paused, self._plan = False, False, []
            self.analysis, self.draw_offer = None if seat.bot else self.analysis, None
            if self.line.moves:
                self.referee.resume()
            self._changed()

        def refuse(error: Exception) -> None:
            self._seating = None
            self._show_error(error)

        self._cancel_search()
        if self._seating:
            self._seating.cancel()
        load = partial(Loader(self._store).seat, self.game, spec)
        self._seating = self._worker.submit(lambda task: load(), take_seat, refuse)

    def ask_again(self) -> None:
        """Give a bot that failed a fresh start."""
        if self.failure and (bot := self.seats[self.failure.player].bot):
            self._worker.submit(lambda task: bot.new_game(bot.seed))
        self.failure = None
        self.referee.resume()

    def record(self) -> Record:
        """Return the game as it should be written to a file."""
        if self.loaded.record:
            return self.loaded.record
        name = self._store.profile.name
        person = name if len(self.people) == 1 and name != FIRST_NAME else "Human"
        names = [seat.name or person for seat in self.seats]
        tags = {"Event": "Plyground game", "Date": self.loaded.identity[:10].replace("-", ".")}
        if handicap := self.loaded.setup.handicap:
            tags["Handicap"] = str(handicap)
        return self.referee.record(names, tags).with_tree(self.line.as_main_line())

    def close(self) -> None:
        """Stop the bots, and store the clocks as they stand."""
        self._cancel_search()
        for task in filter(None, (self._seating, self._preparing)):
            task.cancel()
        if self.is_live and self.referee.control.tc:
            self._save()
        self._worker.submit(partial(_close, self.seats))
        self._worker.finish()

    def _prepare(self, bot: Bot, task: Task) -> None:
        precompiler.prepare_bot(bot, self.game, task.stop)
        bot.prepare(self.game)

    def _ask(self) -> None:
        position, player = self.position, self.position.player
        if self._plan:
            self._answer = Answer(position, Choice(self._plan.pop(0)))
            return

        def set_analysis(choice: Choice) -> None:
            self.analysis = Analysis(position, choice, self.name(player))

        def work(task: Task) -> Answer:
            if bot := self.seats[player].bot:
                precompiler.prepare_bot(bot, self.game, task.stop)
            return self.referee.ask(task.stop, partial(task.report, set_analysis))

        def answered(answer: Answer) -> None:
            self._task, self._answer = None, answer
            if answer.choice:
                set_analysis(answer.choice)
            if answer.forfeit and self.referee.remaining(player) != 0:
                self._pause_for(answer.forfeit)
            elif answer.choice and self.game.is_puzzle:
                self._follow_solution(answer.choice)
            else:
                self._reply(answer.choice)

        control = self._control
        if not (control.tc or control.nodes or control.depth):
            usual = SOLVING_SECONDS if self.game.is_puzzle else DEFAULT_SECONDS
            hurry = 1 if self.people or self.game.is_puzzle else max(self.speed, 1)
            self.referee.control = replace(control, seconds=(control.seconds or usual) / hurry)
        self._task = self._worker.submit(work, answered, partial(self._fail, player))

    def _follow_solution(self, choice: Choice) -> None:
        """Play a whole solution without searching again. A bot may also go move by move."""
        name = self.name(0)
        if len(choice.line) > LONGEST_SOLUTION_SHOWN:
            self._notify(f"{name} needs {len(choice.line):,} moves, which is too many to show")
        elif solves(self.position, choice.line):
            self._plan = choice.line[1:]
            return
        elif not (choice.nodes or choice.explanation):
            return
        else:
            self._notify(choice.explanation or f"{name} found no solution")
        self.change_player(0, HUMAN)

    def _accept(self, answer: Answer) -> None:
        choice = answer.choice
        if choice and not choice.resigns:
            self._announce_pass(choice.move)
        self.referee.accept(answer)
        self._steps_allowed = 0
        self._changed(choice.explanation if choice and not self.game.is_puzzle else None)

    def _fail(self, player: int, error: Exception) -> None:
        self._pause_for(Forfeit(player, "crash", str(error), getattr(error, "log", "")))

    def _pause_for(self, forfeit: Forfeit) -> None:
        self._cancel_search()
        self.failure = forfeit
        self.referee.pause()

    def _announce_pass(self, move: str) -> None:
        if move in self.position.legal_moves() and not self.game.clicks(self.position, move):
            side = self.game.sides[self.position.player]
            self._notify(f"{side} has no move, and passes" if self.must_pass else f"{side} passes")

    def _cancel_search(self) -> None:
        for task in filter(None, (self._task, self._weighing)):
            task.cancel()
        self._task = self._weighing = self._answer = None

    def _changed(self, comment: str | None = None) -> None:
        self._cancel_search()
        if self.failure:
            self.ask_again()
        if not self.is_live:
            self.draw_offer = None
        self._moved_at = time.monotonic()
        self.line.follow(self.position, comment)
        self._check_pass_and_count()
        self._save()

    def _check_pass_and_count(self) -> None:
        position, agreed = self.position, self.loaded.dead
        self.must_pass = _must_pass(position)
        self.count, self.is_counting = None, False
        if (scoring := self.game.scoring) and not position.legal_moves():

            def propose(task: Task) -> Count:
                dead = scoring.dead_stones(position) if agreed is None else agreed
                return Count(position, dead)

            def show(count: Count) -> None:
                self._task, self.count = None, count

            self.is_counting = agreed is None and self.loaded.record is None
            self._task = self._worker.submit(propose, show)

    def _save(self) -> None:
        if self.loaded.record is None and (self.line.moves or self._is_stored):
            self._is_stored = True
            self._store.save_game(self.loaded.saved(self.result))


def _must_pass(position: Position) -> bool:
    moves = position.legal_moves()
    return len(moves) == 1 and not position.game.clicks(position, moves[0])


def _close(seats: list[Seat], task: Task) -> None:
    for seat in seats:
        if seat.bot:
            seat.bot.close()
            seat.bot.new_game(seat.bot.seed)
