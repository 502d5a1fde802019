"""Turns the movetext of PGN and its relatives into a tree, and a tree into movetext."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from games.errors import InputError
from games.formats.format import MainLine
from games.formats.movetext import (
    GLYPHS,
    LINE_WIDTH,
    Syntax,
    comment_text,
    split_word,
    written_comment,
)
from games.movetree import Node
from games.position import Position
from games.record import Record

GLYPH = re.compile(r"\$(\d{1,9})")

Play = Callable[[MainLine, Sequence[str], int], None]
"""Adds to a line the move that one of its words stands for, or raises why it cannot."""


@dataclass(slots=True)
class _Step:
    """A move as it is written, with what follows it. A line's first step has only the latter."""

    word: str = ""
    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    variations: list["_Line"] = field(default_factory=list)

    def annotate(self, sign: str) -> None:
        """Add a glyph, or as a comment a sign that stands for none."""
        if numbered := GLYPH.fullmatch(sign):
            self.glyphs.append(int(numbered[1]))
        elif sign in GLYPHS:
            self.glyphs.append(GLYPHS[sign])
        else:
            self.comments.append(sign)


@dataclass(slots=True)
class _Line:
    start: int
    end: int = 0
    steps: list[_Step] = field(default_factory=lambda: [_Step()])

    def text(self, movetext: str) -> str:
        return movetext[self.start : self.end].strip()


def read_tree(text: str, syntax: Syntax, start: Position, play: Play) -> Node:
    """Replay one game's movetext. A side line that cannot be replayed is kept as it is written."""
    root, main = Node(start), _parse(text, syntax)
    root.comments, root.glyphs = main.steps[0].comments, main.steps[0].glyphs
    waiting: list[tuple[_Line, Node, Node | None]] = [(main, root, None)]
    while waiting:
        line, parent, varied = waiting.pop()
        nodes = _replay(line.steps[1:], parent, play)
        if varied and _is_prose(line, nodes):
            nodes[0].delete()
            varied.comments.append(line.text(text))
            continue
        if varied:
            nodes[0].starting_comments = line.steps[0].comments
            nodes[0].glyphs[:0] = line.steps[0].glyphs
        if not nodes:
            root.comments += [each.text(text) for each in line.steps[0].variations]
            continue
        # A variation before a line's first move can only be another first move.
        line.steps[1].variations[:0] = line.steps[0].variations
        for step, node in zip(line.steps[1:], nodes, strict=True):
            waiting += [(each, node.parent or root, node) for each in reversed(step.variations)]
    return root


def _parse(text: str, syntax: Syntax) -> _Line:
    lines = [_Line(0)]
    for token in syntax.tokens(text):
        kind, steps = token.lastgroup, lines[-1].steps
        if kind == "word" and syntax.is_result(token[kind]):
            steps[-1].comments += [token[kind]] if len(lines) > 1 else []
        elif kind == "word":
            move, signs = split_word(token[kind], syntax.is_plain)
            steps += [_Step(move)] if move else []
            for sign in signs:
                steps[-1].annotate(sign)
        elif kind == "glyph":
            steps[-1].annotate(token[kind])
        elif kind == "comment":
            steps[-1].comments += filter(None, [comment_text(token[kind])])
        elif kind == "open":
            lines.append(_Line(token.end()))
        elif kind == "close" and len(lines) > 1:
            _close(lines.pop(), token.start(), lines[-1].steps[-1])
    return lines[0]


def _close(line: _Line, end: int, step: _Step) -> None:
    """Hang a variation on its move. Brackets with no move, such as PDN's `(!)`, annotate it."""
    line.end, opening = end, line.steps[0]
    if len(line.steps) > 1:
        step.variations.append(line)
    else:
        step.comments += opening.comments
        step.glyphs += opening.glyphs
        step.variations += opening.variations


def _replay(steps: Sequence[_Step], node: Node, play: Play) -> list[Node]:
    """Add a line below `node`, and return the node of each step."""
    words, nodes = [step.word for step in steps], []
    line = None if node.position is None else MainLine(node.position)
    for index, step in enumerate(steps):
        flag = ""
        if line:
            played = len(line.moves)
            try:
                play(line, words, index)
            except InputError as error:
                flag = str(error)
            # A word may stand for no move, or for a forced pass and a move.
            for ply, move in enumerate(line.moves[played:], played):
                node = node.append(Node(line.positions[ply + 1], move, line.flagged.get(ply, "")))
        if flag or not line:
            node, line = node.append(Node(None, step.word, flag)), None
        node.comments += step.comments
        node.glyphs += step.glyphs
        nodes.append(node)
    return nodes


def _is_prose(line: _Line, nodes: Sequence[Node]) -> bool:
    """Tell words in round brackets, such as `(a blunder)`, from a variation."""
    return nodes[0].position is None and line.steps[1].word.isalpha()


def written_tree(
    root: Node, spell: Callable[[Record], list[str]], first_number: int | None
) -> list[str]:
    """Return a tree's movetext, in pieces between which a line may break."""
    assert root.position is not None
    words = [*_notes(root)]
    writer = _Writer(spell, first_number, words)
    lines = [writer.line(root.children[0], root.position.player)] if root.children else []
    while lines:
        if (variation := next(lines[-1], None)) is not None:
            lines.append(writer.line(*variation))
        else:
            lines.pop()
    return words


def _notes(node: Node) -> Iterator[str]:
    yield from (f"${glyph}" for glyph in node.glyphs)
    yield from map(written_comment, node.comments)


@dataclass(frozen=True)
class _Writer:
    spell: Callable[[Record], list[str]]
    first_number: int | None
    words: list[str]

    def line(self, first: Node, turn: int) -> Iterator[tuple[Node, int]]:
        """Write a line, stopping at each variation for the caller to write that.

        `turn` counts plies from player 0's move of the first number.
        """
        words, nodes, parent = self.words, list(first.main_line()), first.parent
        assert parent is not None
        opening, needs_number = len(words), True
        for ply, (node, move) in enumerate(
            zip(nodes, self._spelt(parent, nodes), strict=True), turn
        ):
            if node.properties or not node.move:
                raise InputError("only SGF can hold properties, or a node without a move")
            words += map(written_comment, node.starting_comments)
            if self.first_number is not None and (needs_number or ply % 2 == 0):
                move = f"{self.first_number + ply // 2}{'...' if ply % 2 else '.'} {move}"
            words += [move, *_notes(node)]
            siblings = node.parent.children if node.parent else []
            others = siblings[1:] if siblings[0] is node else []
            yield from ((other, ply) for other in others)
            needs_number = bool(node.comments or others)
        if first is not parent.children[0]:
            words[opening] = f"({words[opening]}"
            if len(words[-1]) < LINE_WIDTH:
                words[-1] += ")"
            else:
                words.append(")")

    def _spelt(self, parent: Node, nodes: list[Node]) -> list[str]:
        positions = [node.position for node in [parent, *nodes] if node.position]
        moves = [node.move for node in nodes]
        count = max(len(positions) - 1, 0)
        played = Record(tuple(positions), tuple(moves[:count]))
        return (self.spell(played) if count and all(moves) else moves[:count]) + moves[count:]
