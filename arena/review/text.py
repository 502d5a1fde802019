"""A review as a player reads it."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from arena.review.judgement import Judgement, chances
from arena.review.summary import Review
from games.formats.movetext import one_line
from games.formats.registry import own_format
from games.formats.tagged import TaggedFormat
from games.motifs import Variation
from games.record import UNFINISHED, Record

HEADINGS = ("Player", "Accuracy", "Inaccuracies", "Mistakes", "Blunders")
MOST_PLIES_PRINTED = 12
WIDTH, INDENT = 100, "    "


def title(review: Review, number: int) -> str:
    record = review.record
    players = one_line(" - ".join(name or "?" for name in record.players))
    result = "" if record.result == UNFINISHED else one_line(record.result)
    return f"Game {number}: {', '.join(filter(None, (record.start.game.title, players, result)))}"


def table(review: Review) -> list[list[str]]:
    """Return a row under `HEADINGS` for each player."""
    rows = []
    for player, side in enumerate(review.record.start.game.sides):
        accuracy = review.accuracy(player)
        shown = "" if accuracy is None else f"{accuracy:.0f}%"
        rows.append([side, shown, *map(str, review.counts(player).values())])
    return rows


def remarks(review: Review) -> Iterator[str]:
    """Yield the lines that go through the marked moves."""
    record = review.record
    for index, each in sorted(review.mistakes.items()):
        yield f"{move_label(record, index)} {each.played.shown(0)}{each.mark}  {_verdict(each)}"
        yield from _wrapped(str(each.explanation))
        if each.refutation:
            reply = Variation(each.played.positions[1], each.refutation)
            label = "Then" if record.start.game.is_puzzle else "Refutation"
            yield from _wrapped(f"{label}: {_numbered(record, index + 1, reply)}")
        if each.best_line[1:]:
            best = Variation(each.position, each.best_line)
            yield from _wrapped(f"Better: {_numbered(record, index, best)}")
    if not review.mistakes:
        yield "No move was found to be a mistake."
    if unjudged := _unjudged(review):
        yield f"Not judged: {', '.join(unjudged)}."
    loser = {"1-0": 1, "0-1": 0}.get(record.standard_result)
    if loser is not None and (losing := review.losing_move(loser)) is not None:
        each = review.judgements[losing]
        move = f"{move_label(record, losing)} {each.played.shown(0)}{each.mark}"
        yield f"{each.played.side(0)}'s costliest move on the way to losing: {move}"


def move_label(record: Record, index: int) -> str:
    """Number a move as the game's own files do: `12.` or `12...`, or else by counting plies."""
    if (first := _first_number(record)) is None:
        return f"{index + 1}."
    turn = index + record.start.player
    return f"{first + turn // 2}{'...' if turn % 2 else '.'}"


def _first_number(record: Record) -> int | None:
    chosen = own_format(record.start.game)
    return chosen.first_number(record.start) if isinstance(chosen, TaggedFormat) else None


def _verdict(judgement: Judgement) -> str:
    grade = str(judgement.grade).capitalize()
    if judgement.position.game.is_puzzle:
        return grade
    before, after = chances(judgement.recommended), chances(judgement.played)
    return f"{grade} ({judgement.played.side(0)}'s chances: {before:.0%} to {after:.0%})"


def _numbered(record: Record, index: int, variation: Variation) -> str:
    words, is_numbered = [], _first_number(record) is not None
    for ply in range(min(len(variation.line), MOST_PLIES_PRINTED)):
        if is_numbered and (ply == 0 or variation.mover(ply) == 0):
            words.append(move_label(record, index + ply))
        words.append(variation.shown(ply))
    more = len(variation.line) - MOST_PLIES_PRINTED
    return " ".join(words) + f" and {more} more" * (more > 0)


def _unjudged(review: Review) -> list[str]:
    record, found = review.record, []
    if forbidden := sorted(set(range(len(record.moves))) - set(review.indices)):
        moves = ", ".join(
            f"{move_label(record, each)} {record.moves[each]}" for each in forbidden[:3]
        )
        found.append(f"{moves}{' and others' * bool(forbidden[3:])}, which our rules forbid")
    if unknown := sum(not each.is_known for each in review.judgements.values()):
        found.append(f"{unknown} of the moves, which the search could not value at this effort")
    return found


def _wrapped(text: str) -> Sequence[str]:
    indents = {"initial_indent": INDENT, "subsequent_indent": 2 * INDENT}
    return wrap(text, WIDTH, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
