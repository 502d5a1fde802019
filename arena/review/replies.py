"""The coach's replies to questions in plain words. Each comes from a search."""

import threading
from collections import Counter
from dataclasses import dataclass

from arena.review.coach import Coach
from arena.review.judgement import LEAST_LOSS, chances
from arena.wording.numbers import counted
from engines.language.meaning import HINT, JUDGE, STANDING, THREAT, Meaning
from games.motifs import BLUNDER, INACCURACY, MISTAKE, motifs_of
from games.position import Position
from games.vocabulary import vocabulary_of

Stop = threading.Event | None


@dataclass(frozen=True)
class Reply:
    """A few sentences, and the moves that they speak well or ill of, each with its position."""

    text: str
    good: tuple[tuple[Position, str], ...] = ()
    bad: tuple[tuple[Position, str], ...] = ()
    subject: str = ""
    """The one move that it is about, which the person may then call "it"."""


def reply(coach: Coach, meaning: Meaning, stop: Stop = None) -> Reply:
    """Answer a question whose intent is to judge moves, or for a hint, a threat or the standing."""
    position = meaning.position
    if meaning.intent == JUDGE:
        return _judged(coach, position, meaning.moves, stop)
    if meaning.intent == HINT:
        return _hint(coach, position, meaning.moves, stop)
    if meaning.intent == THREAT and not position.game.is_puzzle:
        return _threat(coach, position, stop)
    assert meaning.intent in (STANDING, THREAT)
    return Reply(_standing(coach, position, stop))


def _hint(coach: Coach, position: Position, moves: tuple[str, ...], stop: Stop) -> Reply:
    if not moves:
        hint = coach.hint(position, stop=stop)
        return Reply(hint.explanation, ((position, hint.move),), subject=hint.move)
    judgements = [coach.judge(position, move, stop=stop) for move in moves]
    best = min(judgements, key=lambda each: (bool(each.grade), each.loss))
    found = _judged(coach, position, (best.move,), stop)
    text = f"The best of those is {best.played.shown(0)}. {found.text}"
    return Reply(text, found.good, found.bad, best.move)


def _judged(coach: Coach, position: Position, moves: tuple[str, ...], stop: Stop) -> Reply:
    sentences = []
    good: list[tuple[Position, str]] = []
    bad: list[tuple[Position, str]] = []
    for move in moves:
        judgement = coach.judge(position, move, stop=stop)
        shown = judgement.played.shown(0)
        (bad if judgement.grade else good).append((position, move))
        if judgement.grade:
            sentences.append(judgement.explanation if len(moves) == 1 else judgement.fault)
        elif not judgement.is_known:
            sentences.append(f"The search cannot tell how good {shown} is.")
        elif len(moves) > 1 and not position.game.is_puzzle:
            sentences.append(f"{shown} is sound, with chances of {chances(judgement.played):.0%}.")
        elif (hint := coach.hint(position, stop=stop)).move == move:
            sentences.append(f"{shown} is the best move. {hint.explanation}")
        else:
            best = hint.recommended.shown(0)
            sentences.append(f"Nothing is wrong with {shown}: it is about as good as {best}.")
    subject = moves[0] if len(moves) == 1 else ""
    return Reply(" ".join(filter(None, sentences)), (*good,), (*bad,), subject)


def _threat(coach: Coach, position: Position, stop: Stop) -> Reply:
    game = position.game
    mover, other = game.sides[position.player], game.sides[1 - position.player]
    if motifs_of(game).passed(position) is not None:
        if (threat := coach.threat(position, stop=stop)) is None or threat.claim is None:
            return Reply(f"{other} threatens nothing that would plainly win anything.")
        line = threat.recommended
        text = f"{other} threatens {line.shown(0)}, which {threat.claim.text}."
        return Reply(text, bad=((line.start, line.move),))
    # Nobody can pass here, so the threat is the reply that punishes the most moves.
    alarm = vocabulary_of(game)(position).alarm()
    start, moves = f"{mover} {alarm}. " if alarm else "", position.legal_moves()
    judgements = (coach.judge(position, move, stop=stop) for move in moves)
    wrong = [each for each in judgements if each.grade in (MISTAKE, BLUNDER) and each.refutation]
    if not wrong:
        return Reply(f"{start}{other} has no reply that makes one move much worse than the others.")
    [(answer, _)] = Counter(each.refutation[0] for each in wrong).most_common(1)
    worst = max(
        (each for each in wrong if each.refutation[0] == answer), key=lambda each: each.loss
    )
    count = f"{len(wrong)} of {mover}'s {counted(len(moves), 'move')} would be a mistake"
    marked = (position.play(worst.move), answer)
    return Reply(f"{start}{count}. For one, {worst.fault}", bad=(marked,))


def _standing(coach: Coach, position: Position, stop: Stop) -> str:
    game = position.game
    if outcome := position.outcome():
        has_winner = outcome.winner is not None and not game.is_puzzle
        winner = f", and {game.sides[outcome.winner or 0]} has won" if has_winner else ""
        return f"The game is over ({outcome.reason}){winner}."
    best = coach.hint(position, stop=stop).recommended
    if game.is_puzzle:
        if best.result != 1:
            return "The search found no solution."
        return (
            f"It takes {'at most ' * (not best.is_proven)}{counted(len(best.line), 'more move')}."
        )
    chance = chances(best)
    leader = game.sides[position.player ^ (chance < 0.5)]
    if best.mate:
        return f"{leader} can force a win in {counted(abs(best.mate), 'move')}."
    lead = f" by {abs(best.score):.1f} {game.evaluation_unit}" if best.score else ""
    if best.is_proven:
        return f"With best play, {'it is a draw' if chance == 0.5 else f'{leader} wins{lead}'}."
    if abs(chance - 0.5) < LEAST_LOSS[INACCURACY]:
        return f"It is about even: {game.sides[position.player]}'s chances are {chance:.0%}."
    return f"{leader} is ahead{lead}, with chances of {max(chance, 1 - chance):.0%}."
