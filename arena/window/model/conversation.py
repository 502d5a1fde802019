"""What is typed in the move box, and what comes of it: a move, a question back, or the coach."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from arena.review import Coach
from arena.review.replies import Reply, reply
from arena.window.model.controller import Controller
from arena.window.model.typed import read_premove
from arena.window.workers import Task
from engines.language.dialogue import understand
from engines.language.meaning import ASK, COMMAND, JUDGE, LAST_MOVE, PLAY, SAY, Meaning
from games.errors import InputError

MOST_MARKED = 16


class Conversation:
    """`play` gets a move, and `command` an action's name. A change of the board ends it."""

    def __init__(
        self,
        controller: Controller,
        play: Callable[[str], object],
        command: Callable[[str], object],
        is_flipped: Callable[[], bool],
    ) -> None:
        self._controller, self._play, self._command = controller, play, command
        self._is_flipped = is_flipped
        self.reply: Reply | None = None
        self.asked: Meaning | None = None
        """What the next sentence may complete."""
        self._position = controller.shown
        self._task: Task | None = None
        self._held = ""

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def preview(self, text: str) -> str:
        """Return the move that `enter` would play, if there is one."""
        controller = self._controller
        try:
            if controller.can_premove:
                return read_premove(controller.shown, text) or ""
            meaning = self._understand(text)
        except InputError:
            return ""
        return meaning.moves[0] if meaning.intent == PLAY and controller.can_move else ""

    def enter(self, text: str) -> None:
        """Act on a sentence, or raise why that cannot be done."""
        controller = self._controller
        if not controller.can_premove:
            self._act(self._understand(text))
        elif move := read_premove(controller.shown, text):
            self._play(move)
        elif command := self._command_in(text):
            self._command(command)
        else:
            self.clear()
            self._held, self.reply = text, Reply(f'Waiting for your turn, with "{text}".')

    def update(self) -> str:
        """Follow the board. Return any sentence that has waited for the person's turn."""
        held, shown = self._held, self._controller.shown
        if self._position is shown:
            return ""
        is_due = shown.previous is self._position
        self.clear()
        return held if is_due else ""

    def clear(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self.reply = self.asked = None
        self._position, self._held = self._controller.shown, ""

    def _understand(self, text: str) -> Meaning:
        return understand(self._controller.shown, text, self.asked, is_flipped=self._is_flipped())

    def _command_in(self, text: str) -> str:
        try:
            meaning = self._understand(text)
        except InputError:
            return ""
        return meaning.text if meaning.intent == COMMAND else ""

    def _act(self, meaning: Meaning) -> None:
        controller, position = self._controller, meaning.position
        if meaning.intent == LAST_MOVE:
            meaning = self._last_move(meaning)
        is_order = meaning.intent == PLAY or (meaning.intent == ASK and meaning.then == PLAY)
        if is_order and not controller.can_move:
            raise InputError("you cannot move here, but you can ask about the position")
        self.clear()
        if meaning.intent == PLAY:
            self._play(meaning.moves[0])
        elif meaning.intent == COMMAND:
            self._command(meaning.text)
        elif meaning.intent in (ASK, SAY):
            marked = meaning.moves if len(meaning.moves) <= MOST_MARKED else ()
            self.reply = Reply(meaning.text, (*((position, move) for move in marked),))
            self.asked = meaning if meaning.intent == ASK else None
        else:
            self._consult(meaning)

    def _last_move(self, meaning: Meaning) -> Meaning:
        """Against a bot, "that" is the person's own move, unless they say "you" or "he"."""
        session, trail = self._controller.session, meaning.position.trail()
        plays_a_bot = len(session.people) == 1 < len(session.seats)
        for after in trail[:0:-1][:2]:
            assert after.previous and after.last_move
            is_own = after.previous.player in session.people
            if not plays_a_bot or is_own != (meaning.text == "theirs"):
                return Meaning(JUDGE, after.previous, (after.last_move,))
        raise InputError("no such move has been played yet")

    def _consult(self, meaning: Meaning) -> None:
        controller = self._controller
        controller.session.is_paused |= controller.session.is_watched

        def work(coach: Coach, task: Task) -> Reply:
            return reply(coach, meaning, task.stop)

        self._task = controller.reviewer.ask(work, partial(self._show, meaning), failed=self._fail)

    def _show(self, meaning: Meaning, found: Reply) -> None:
        self._task, self.reply = None, found
        if meaning.position is not self._position:
            side = meaning.position.game.sides[meaning.position.player]
            self.reply = replace(found, text=f"At {side}'s last move: {found.text}")
        elif found.subject:
            self.asked = Meaning(ASK, meaning.position, (found.subject,))

    def _fail(self, error: Exception) -> None:
        self._task, self.reply = None, Reply(f"The coach cannot answer: {error}")
