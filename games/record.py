"""One played game, in the form that every file format converts to and from."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from games.errors import InputError, quoted
from games.movetree import Node, comment_text
from games.position import Position

UNFINISHED = "*"
UNRATED = 0


class Source(NamedTuple):
    """The means to build a record's tree, which is put off because most readers never ask."""

    build: Callable[[], Node]
    comments: Mapping[int, str]
    """What the record's `comments` were, by which any that were replaced are known."""


@dataclass(frozen=True)
class Record:
    """A game and all that its file says about it. The fields give the main line; `tree` gives all.

    `positions[0]` is the start, and `positions[i + 1]` follows `moves[i]`. A move that our rules
    forbid, such as a null move, is in `flagged`, and the position after it has no history.
    """

    positions: tuple[Position, ...]
    moves: tuple[str, ...]
    result: str = UNFINISHED
    """The file's own text. A record of ours has `1-0` if player 0 won, `0-1`, or `1/2-1/2`."""
    players: tuple[str, ...] = ()
    """Player 0's name, then player 1's."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Further facts under their PGN names, such as Event, Date, Round and Termination."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """Text by the number of moves played before it."""
    flagged: Mapping[int, str] = field(default_factory=dict)
    """Why our rules forbid a move, by its index."""
    warnings: tuple[str, ...] = ()
    """What a person should be told about how the file was understood."""
    source: Source | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        position: Position,
        result: str | None = None,
        players: tuple[str, ...] = (),
        tags: Mapping[str, str] | None = None,
    ) -> "Record":
        """Record the game that led to `position`. By default the result is the board's."""
        if result is None:
            outcome = position.outcome()
            result = UNFINISHED if outcome is None else result_text(outcome.winner)
        return cls(tuple(position.trail()), position.history, result, players, tags or {})

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return self.positions[0]

    @property
    def end(self) -> Position:
        """The last position of the main line."""
        return self.positions[-1]

    @property
    def standard_result(self) -> str:
        """The result as a record of ours has it, however the file wrote it: `B+R` is `1-0`."""
        text = self.result.strip().upper()
        if points := re.fullmatch(r"(\d{1,3})[-:](\d{1,3})", text):
            lead = float(points[1]) - float(points[2])
        elif margin := re.fullmatch(r"([-+]?\d+\.?\d*)(:\w)?", text):
            lead = float(margin[1])
        elif text.startswith(("B+", "W+", "1/2", "\N{VULGAR FRACTION ONE HALF}", "DRAW", "JIGO")):
            lead = {"B": 1, "W": -1}.get(text[0], 0)
        else:
            return UNFINISHED
        return result_text(None if lead == 0 else int(lead < 0))

    @property
    def ratings(self) -> tuple[int, ...]:
        """Each player's rating, from a tag such as `WhiteElo`, or else `UNRATED`."""
        texts = (self.tags.get(f"{side}Elo", "").strip() for side in self.start.game.sides)
        return tuple(int(text) if text.isdecimal() and len(text) < 5 else UNRATED for text in texts)

    def tree(self) -> Node:
        """Build the whole tree afresh. Edits to it reach a record only through `with_tree`."""
        root = self.source.build() if self.source else Node(self.start)
        plies = root.plies()
        if tuple(nodes[0].move for nodes in plies[1:]) != self.moves:
            self._lay_moves(root)
            plies = root.plies()
        earlier = self.source.comments if self.source else {}
        for ply, nodes in enumerate(plies):
            if (comment := self.comments.get(ply)) != earlier.get(ply):
                for node in nodes:
                    node.comments = [comment] if comment and node is nodes[0] else []
        return root

    def with_tree(self, root: Node) -> "Record":
        """Return this game with another tree, whose main line becomes the record's."""
        positions, moves, comments, flagged = [], [], {}, {}
        for ply, nodes in enumerate(root.plies()):
            first, last = nodes[0], nodes[-1]
            if last.position is None:
                why = next(node.flag for node in nodes if node.position is None)
                raise InputError(f"the main line cannot go through {quoted(first.move)}: {why}")
            positions.append(last.position)
            moves.append(first.move)
            if first.flag:
                flagged[ply - 1] = first.flag
            if text := comment_text(nodes):
                comments[ply] = text
        return replace(
            self,
            positions=tuple(positions),
            moves=tuple(moves[1:]),
            comments=comments,
            flagged=flagged,
            source=Source(partial(Node.from_rows, root.rows()), dict(comments)),
        )

    def _lay_moves(self, root: Node) -> None:
        """Make `moves` the tree's main line. One that went another way becomes a variation."""
        plies, shared = root.plies(), 0
        for nodes, move in zip(plies[1:], self.moves, strict=False):
            if nodes[0].move != move:
                break
            shared += 1
        node = plies[shared][-1]
        for ply, move in enumerate(self.moves[shared:], shared):
            node = node.follow(move, self.positions[ply + 1], self.flagged.get(ply, ""))
        node.children.clear()
        node.promote()

    def _repr_html_(self) -> str:
        from games.drawing.record import as_html

        return str(as_html(self))

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        from games.drawing.record import as_text

        printer.text(as_text(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        facts = (self.result, self.players, self.tags) == (other.result, other.players, other.tags)
        return facts and self.tree().rows() == other.tree().rows()


def result_text(winner: int | None) -> str:
    """Write a finished game's result from player 0's side."""
    return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[winner]
