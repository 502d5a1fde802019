"""Says in a few words how the game stands, and what to do next."""

from dataclasses import dataclass, replace

from arena.window.model.controller import Controller
from arena.window.model.session import Session
from arena.window.workers import current_activity
from arena.wording.numbers import counted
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


def status_of(controller: Controller) -> Status:
    session, line, ply = controller.session, controller.line, controller.ply
    note = line.notes.get(ply, "")
    if failure := session.failure:
        title = f"{session.name(failure.player)} cannot move"
        return Status(title, failure.reason, ("retry", "replace"))
    if mistake := controller.mistake:
        title = f"{mistake.grade}: {line.labels[ply]}{mistake.sign}"
        return Status(title, f"{mistake.better.line[0]} was better", ("again", "mistake"))
    if controller.cursor is not None:
        title = f"After {line.labels[ply - 1]}" if ply else "The start"
        return Status(title, note, ("branch", "mistake") if controller.review else ("branch",))
    if session.is_counting:
        return _counting(session)
    if not session.is_live:
        ending = _ending(session, note)
        offers = ("mistake",) if controller.review else ending.offers
        return replace(ending, offers=offers, is_result=True)
    return _playing(controller, note)


def _playing(controller: Controller, note: str) -> Status:
    session, player = controller.session, controller.session.position.player
    side, work = session.game.sides[player], current_activity()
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
        return Status(title, note)
    if session.must_pass:
        return Status(f"{side} has no move", "Passing")
    title = "Your move" if len(session.people) == 1 else f"{side} to move"
    analysis = controller.analysis
    if controller.hinted is controller.shown:
        is_ready = analysis and analysis.position is controller.shown and analysis.line
        return Status(title, f"Hint: {analysis.line[0]}" if analysis and is_ready else "Looking...")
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
    return Status(title, "Click a group to mark it dead or alive", ("accept",))


def _ending(session: Session, note: str) -> Status:
    game, record, result = session.game, session.loaded.record, session.result
    if record:
        winners = {"1-0": 0, "0-1": 1, "1/2-1/2": None}
        if record.standard_result not in winners or game.is_puzzle:
            title = "Solved" if game.is_puzzle and result else "The end of the record"
            return Status(title, note, ("branch",) if result is None else ())
        winner = winners[record.standard_result]
        reason = result.reason if result and result.winner == winner else ""
        facts = [record.result, reason or record.tags.get("Termination", ""), note]
        return Status(_winner_text(session, winner), "  ·  ".join(filter(None, facts)), ("review",))
    assert result is not None
    if game.is_puzzle:
        count = len(session.line.moves)
        title = "Solved" if result.winner == 0 else "Not solved"
        return Status(title, f"in {counted(count, 'move')}", ("shuffle", "restart"))
    return Status(_winner_text(session, result.winner), _reason(result), ("rematch", "review"))


def _winner_text(session: Session, winner: int | None) -> str:
    if winner is None:
        return "Draw"
    is_person = session.people == [winner] and session.loaded.record is None
    return "You win" if is_person else f"{session.game.sides[winner]} wins"


def _reason(result: Outcome) -> str:
    reason = REASONS.get(result.reason, result.reason)
    return f"By {abs(result.score):g}  ·  {reason}" if result.score else reason.capitalize()
