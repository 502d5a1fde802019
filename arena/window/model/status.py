"""Says in a few words how the game stands, and what to do next."""

from dataclasses import dataclass, replace

from arena.review import Judgement
from arena.window.model.controller import Controller
from arena.window.model.markup import words_of
from arena.window.model.review import Attempt, is_a_miss
from arena.window.model.session import Session
from arena.window.workers import current_activity
from arena.wording.numbers import counted
from games.game import Game
from games.position import Outcome

LONGEST_NAME = 18
REASONS = {"timeout": "time ran out"}


@dataclass(frozen=True)
class Status:
    """The status box's text. `offers` names the actions that get a button, the main one first."""

    title: str
    detail: str = ""
    offers: tuple[str, ...] = ()
    is_busy: bool = False
    is_result: bool = False
    progress: float | None = None
    """How much is done of what `is_busy`, if it is known here."""


def status_of(controller: Controller) -> Status:
    session, line, node = controller.session, controller.line, controller.navigator.node
    if failure := session.failure:
        title = f"{session.name(failure.player)} cannot move"
        return Status(title, failure.reason, ("retry", "replace"))
    if controller.is_exploring:
        return _exploring(controller)
    note = words_of(node, controller.game)
    if controller.cursor is not None:
        title = f"After {line.label(line.move_nodes[ply - 1])}" if (ply := controller.ply) else ""
        return Status(title or "The start", note, ("branch",))
    return _counting(session) if session.is_counting else _playing(controller, note)


def _exploring(controller: Controller) -> Status:
    """On the analysis board there is often nothing to say, and then the title is empty."""
    reviewer, node, shown = controller.reviewer, controller.navigator.node, controller.shown
    if reviewer.attempt:
        return _attempt(controller, reviewer.attempt)
    if hint := _hint(controller):
        return Status("Hint", hint)
    if mistake := reviewer.mistake:
        return _mistake(controller, mistake)
    if node.flag:
        return Status(f"The rules forbid {node.move}", node.flag)
    if review := controller.review:
        if reviewer.is_running:
            work = current_activity()
            detail = str(work or f"{review.progress:.0%} of the moves")
            return Status("Reviewing", detail, is_busy=True, progress=review.progress or None)
        if controller.navigator.is_on_line:
            count = len(review.mistakes)
            title = f"{counted(count, 'move')} to learn from" if count else "No mistake found"
            return Status(title, "", ("mistake", "deeper", "save") if count else ("deeper",))
    if controller.cursor is None and (ending := _ending(controller.session)):
        return replace(ending, is_result=True)
    if outcome := shown.outcome():
        return Status(_verdict(shown.game, outcome), _reason(outcome))
    if len(moves := shown.legal_moves()) == 1 and not shown.game.clicks(shown, moves[0]):
        return Status(f"{shown.game.sides[shown.player]} has no move", "", ("pass",))
    return Status("")


def _mistake(controller: Controller, mistake: Judgement) -> Status:
    lesson, grade = controller.reviewer.lesson, (mistake.grade or "").capitalize()
    title = f"{grade}: {mistake.played.shown(0)}{mistake.mark}"
    offers: tuple[str, ...] = ("why", "again", "mistake")
    if lesson:
        is_at_end = controller.navigator.node is lesson.nodes[-1]
        offers = ("again", "mistake") if is_at_end else ("onward", "again", "mistake")
        title = title if lesson.is_refutation else f"Best: {mistake.recommended.shown(0)}"
    return Status(title, mistake.explanation or "", offers)


def _attempt(controller: Controller, attempt: Attempt) -> Status:
    mistake, judgement = controller.reviewer.mistake, attempt.judgement
    assert mistake
    if controller.navigator.node is attempt.start:
        played = f"The game had {mistake.played.shown(0)}{mistake.mark}"
        side = controller.game.sides[mistake.position.player]
        title = f"Find a better move for {side}" if len(controller.game.sides) > 1 else "Try again"
        return Status(title, _hint(controller) or played, ("hint", "answer"))
    if judgement is None:
        return Status("Checking your move", str(current_activity() or ""), is_busy=True)
    move = judgement.played.shown(0)
    if judgement.grade:
        detail = "There is a better move." if is_a_miss(judgement) else judgement.fault or ""
        title = f"{judgement.grade.capitalize()}: {move}{judgement.mark}"
        return Status(title, detail, ("again", "answer"))
    if judgement.move == judgement.best:
        return Status(f"Yes: {move} is best", "", ("mistake",), is_result=True)
    detail = f"{judgement.recommended.shown(0)} is the analyst's choice."
    return Status(f"Yes: {move} is good", detail, ("mistake",), is_result=True)


def _hint(controller: Controller) -> str:
    reviewer = controller.reviewer
    if reviewer.hinted is not controller.shown:
        return ""
    return reviewer.hint.explanation if reviewer.hint else "Looking..."


def _playing(controller: Controller, note: str) -> Status:
    session, player = controller.session, controller.session.position.player
    side, work = session.game.sides[player], current_activity()
    if (offerer := session.draw_offer) is not None and len(session.people) == 2:
        return Status(f"{session.game.sides[offerer]} offers a draw", "", ("agree", "decline"))
    if work and session.is_persons_turn and len(session.people) == 1 and not _hint(controller):
        return Status("Your move", f"Your opponent is getting ready. {work}")
    if work:
        return Status("Getting ready", str(work), is_busy=True)
    name = session.name(player)
    title = f"{name if len(name) <= LONGEST_NAME else side} is thinking"
    if not session.people:
        if session.game.is_puzzle:
            title = "Searching" if session.is_thinking else "Playing the solution"
        pace = f"Speed \N{MULTIPLICATION SIGN}{session.speed:g}" + _progress(session)
        return Status("Paused" if session.is_paused else title, note or pace)
    if session.referee.bot_to_move:
        note = "Premove set. A click on the board cancels it" if controller.premove else note
        note = "You have offered a draw" if session.draw_offer is not None else note
        return Status(title, note)
    if session.must_pass:
        return Status(f"{side} has no move", "Passing")
    title = "Your move" if len(session.people) == 1 else f"{side} to move"
    if hint := _hint(controller):
        return Status(title, hint)
    if session.game.is_puzzle:
        return Status(title, "Click a tile, or use the arrow keys" + _progress(session))
    return Status(title, note or (f"You play {side}" if len(session.people) == 1 else ""))


def _progress(session: Session) -> str:
    count = len(session.line.moves)
    return f"  ·  {count} so far" if session.game.is_puzzle and count else ""


def _counting(session: Session) -> Status:
    if session.count is None:
        return Status("Counting", str(current_activity() or ""), is_busy=True)
    outcome = session.count.outcome
    title = "A tie"
    if outcome.winner is not None:
        title = f"{session.game.sides[outcome.winner]} leads by {abs(outcome.score or 0):g}"
    advice = session.count.warning or "Click a group to mark it dead or alive."
    return Status(title, f"{_breakdown(session)}\n{advice}", ("accept",))


def _breakdown(session: Session) -> str:
    points = session.count.points if session.count else ()
    return "\n".join(
        f"{side}: {each}" for side, each in zip(session.game.sides, points, strict=False)
    )


def _ending(session: Session) -> Status | None:
    """Give the game's result. A file's holds only while its main line is as the file has it."""
    game, record, result = session.game, session.loaded.record, session.result
    if record:
        winners = {"1-0": 0, "0-1": 1, "1/2-1/2": None}
        is_whole = tuple(session.line.moves) == record.moves and not game.is_puzzle
        if record.standard_result not in winners or not is_whole:
            return None
        winner = winners[record.standard_result]
        reason = result.reason if result and result.winner == winner else ""
        facts = [record.result, reason or record.tags.get("Termination", "")]
        return Status(_winner_text(session, winner), "  ·  ".join(filter(None, facts)), ("review",))
    assert result is not None
    if game.is_puzzle:
        count = len(session.line.moves)
        return Status(
            _verdict(game, result), f"in {counted(count, 'move')}", ("shuffle", "restart")
        )
    detail = f"{_reason(result)}\n{_breakdown(session)}".strip()
    return Status(_winner_text(session, result.winner), detail, ("rematch", "review"))


def _verdict(game: Game, outcome: Outcome) -> str:
    if game.is_puzzle:
        return "Solved" if outcome.winner == 0 else "Not solved"
    return "Draw" if outcome.winner is None else f"{game.sides[outcome.winner]} wins"


def _winner_text(session: Session, winner: int | None) -> str:
    if winner is None:
        return "Draw"
    is_person = session.people == [winner] and session.loaded.record is None
    return "You win" if is_person else f"{session.game.sides[winner]} wins"


def _reason(result: Outcome) -> str:
    reason = REASONS.get(result.reason, result.reason)
    return f"By {abs(result.score):g}  ·  {reason}" if result.score else reason.capitalize()
