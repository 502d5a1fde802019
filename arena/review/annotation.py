"""Writes a review into a record as comments, glyphs and side lines, and takes it out again.

All that a review adds is labelled with `[%review ...]` commands, which other programs hide as they
do `[%clk ...]`. That is how it is told from what the user wrote.
"""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from arena.review.judgement import Judgement, loss_of
from arena.review.summary import Review
from games.errors import InputError
from games.formats.movetext import GLYPHS
from games.motifs import GRADES, Variation
from games.movetree import Node
from games.position import Position
from games.record import Record

COMMAND = re.compile(r"\s*\[%review\s[^\]]*\]")
NOTE = re.compile(
    r"\s?\[%review\s(?P<fields>[^\]]*)\](?:(?:(?!\[%review\s).)*\[%review\s+end\])?", re.DOTALL
)
"""A command, and any words of ours between it and a closing one."""
MOVE_GLYPHS = range(1, 7)
"""From `!` to `?!`. A move has only one of these, and the user's comes first."""


def annotated(review: Review, record: Record | None = None) -> Record:
    """Return the reviewed record, or a later version of it, with this review in place of any other.

    A judgement of a move that is no longer on the main line is left out.
    """
    record = record or review.record
    root = record.tree()
    take_out(root)
    plies, positions = root.plies(), record.positions
    write_summary(review, root)
    for index, each in review.judgements.items():
        if record.moves[index : index + 1] == (each.move,) and positions[index] == each.position:
            write_judgement(each, plies[index + 1][0])
    return record.with_tree(root)


def read_review(record: Record) -> Review | None:
    """Return the review that a record holds, if any. It lacks any move whose note is damaged."""
    analyst = _fields([record.comments.get(0, "")]).get("by", "")
    review = Review(record, unquote(analyst))
    for index in review.indices:
        try:
            fields = _fields([record.comments.get(index + 1, "")])
            review.add(index, _judgement(fields, record.positions[index], record.moves[index]))
        except (InputError, KeyError, ValueError):
            continue
    return review if review.judgements else None


def without_review(record: Record) -> Record:
    """Return a record as it was before it was reviewed, with all that the user has added since."""
    root = record.tree()
    take_out(root)
    return record.with_tree(root)


def without_commands(comment: str) -> str:
    """Return a comment as a person should see it: with a review's words, but not its data."""
    return COMMAND.sub("", comment).strip()


def write_summary(review: Review, root: Node) -> None:
    """Name the analyst, and give each player's accuracy."""
    root.comments.append(_note({"by": quote(review.analyst)}, _summary(review)))


def _summary(review: Review) -> str:
    sides = enumerate(review.record.start.game.sides)
    known = [(side, each) for player, side in sides if (each := review.accuracy(player))]
    return f"Accuracy: {', '.join(f'{side} {each:.0f}%' for side, each in known)}." * bool(known)


def _note(fields: dict[str, object], words: str = "") -> str:
    command = f"[%review {' '.join(f'{name}={value}' for name, value in fields.items())}]"
    return f"{command} {words} [%review end]" if words else command


def _fields(comments: Sequence[str]) -> dict[str, str]:
    notes = [note["fields"] for comment in comments for note in NOTE.finditer(comment)]
    return dict(re.findall(r"(\w+)=(\S*)", " ".join(notes)))


def write_judgement(judgement: Judgement, node: Node) -> None:
    """Add a judgement to its move's node, with the side lines of a graded move."""
    plies = None if judgement.grade or judgement.position.game.is_puzzle else 1
    fields: dict[str, object] = {"played": _packed(judgement.played, plies)}
    if judgement.best != judgement.move:
        fields["best"] = _packed(judgement.recommended, plies)
    words = ""
    if judgement.grade and judgement.mark:
        fields["grade"] = judgement.grade
        words = f"{judgement.grade.capitalize()}. {judgement.explanation}"
        if not any(glyph in MOVE_GLYPHS for glyph in node.glyphs):
            fields["glyph"] = glyph = GLYPHS[judgement.mark]
            node.glyphs.insert(0, glyph)
        _add_line(node, judgement.position, judgement.best_line)
        _add_line(node, judgement.position, (judgement.move, *judgement.refutation))
    node.comments.append(_note(fields, words))


def _add_line(node: Node, start: Position, line: Sequence[str]) -> None:
    """Add a side line beside `node`, or beside the later move at which the game leaves it."""
    moves = [each for each in node.main_line() if each.move]
    shared = 0
    while shared < min(len(line), len(moves)) and moves[shared].move == line[shared]:
        shared += 1
    if shared == len(line):
        return
    # A line that outlasts the game repeats the last move, or it would become part of the game.
    shared = min(shared, len(moves) - 1)
    position, last = start.play_all(line[:shared]), moves[shared].parent
    assert last is not None
    if last.position != position:
        return
    for index, move in enumerate(line[shared:]):
        position = position.play(move)
        last = last.append(Node(position, move))
        if not index:
            last.comments.append(_note({"line": len(line) - shared}))


def take_out(root: Node) -> None:
    """Remove from a tree all that a review added, but for side lines that the user has changed."""
    for _, node in [*root.walk()]:
        if not (fields := _fields(node.comments)):
            continue
        kept = [
            NOTE.sub("", each).lstrip() if NOTE.search(each) else each for each in node.comments
        ]
        node.comments = [*filter(None, kept)]
        if glyphs := [each for each in node.glyphs if str(each) == fields.get("glyph")]:
            node.glyphs.remove(glyphs[0])
        if "line" in fields and _is_untouched(node, fields["line"]):
            node.delete()


def _is_untouched(first: Node, plies: str) -> bool:
    """Say whether a side line of ours is as we left it: not promoted, changed or written on."""
    nodes = [*first.main_line()]
    if first.parent is None or first.parent.children[0] is first or str(len(nodes)) != plies:
        return False
    return not any(
        each.comments
        or each.starting_comments
        or each.glyphs
        or each.properties
        or each.children[1:]
        for each in nodes
    )


def _packed(variation: Variation, plies: int | None) -> str:
    numbers = variation.value, variation.score, variation.mate, 1 if variation.is_proven else None
    moves = ",".join(quote(move, safe="") for move in variation.line[:plies])
    return "/".join([moves, *("" if each is None else f"{each:g}" for each in numbers)]).rstrip("/")


def _unpacked(text: str, start: Position) -> Variation:
    moves, _, rest = text.partition("/")
    numbers = f"{rest}///".split("/")[:4]
    value, score, mate, is_proven = (float(each) if each else None for each in numbers)
    if not all(abs(each or 0) < 1e9 for each in (score, mate)) or not abs(value or 0) <= 1:
        raise ValueError(text)
    line = start.play_all(map(unquote, moves.split(","))).history[len(start.history) :]
    return Variation(start, line, value, score, int(mate) if mate else None, bool(is_proven))


def _judgement(fields: dict[str, str], position: Position, move: str) -> Judgement:
    played = _unpacked(fields["played"], position)
    best = _unpacked(fields["best"], position) if "best" in fields else played
    if played.move != move:
        raise ValueError(move)
    grade = fields["grade"] if fields.get("grade") in GRADES else None
    return Judgement(played, best, loss_of(played, best), grade)
