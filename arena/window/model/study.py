"""Merges the moves that a person plays on from a file's game into that game's tree."""

from dataclasses import dataclass, replace

from games.formats.saving import Place
from games.movetree import Node
from games.record import UNFINISHED, Record

ENDING_TAGS = ("Termination", "Margin")


@dataclass
class Study:
    """A file's game and its `place` in the file. Games that are played on from it share this."""

    record: Record
    place: Place | None = None

    def with_side_line(self, played: Record, first_ply: int) -> Record:
        """Add a game that starts at a ply of the main line. It ends that line, or varies it."""
        root, last = self._merged(played, first_ply)
        record = self.record.with_tree(root)
        is_decisive = record.result == UNFINISHED and last is root.plies()[-1][0]
        return _ended_as(record, played) if is_decisive else record

    def with_main_line(self, played: Record, first_ply: int) -> Record:
        """Make such a game the main line. The file's own, where it differs, becomes a variation."""
        root, last = self._merged(played, first_ply)
        last.promote()
        record = self.record.with_tree(root)
        is_as_it_was = record.moves == self.record.moves and record.result != UNFINISHED
        is_all_played = last is root.plies()[-1][0]
        return _ended_as(record, played) if is_all_played and not is_as_it_was else record

    def _merged(self, played: Record, first_ply: int) -> tuple[Node, Node]:
        """Return the tree with the game in it, and the node of the game's last move."""
        root = self.record.tree()
        node = root.plies()[first_ply][-1]
        for ply, move in enumerate(played.moves, 1):
            node = node.follow(move, played.positions[ply])
            if (note := played.comments.get(ply)) and note not in node.comments:
                node.comments.append(note)
        return root, node


def _ended_as(record: Record, played: Record) -> Record:
    """Give a record another game's result. What it said of its own end is kept in other tags."""
    tags = dict(record.tags)
    if record.result != UNFINISHED:
        earlier = {name: tags.pop(name) for name in ENDING_TAGS if name in tags}
        for name, value in {"Result": record.result, **earlier}.items():
            tags.setdefault(f"Original{name}", value)
    tags |= {name: played.tags[name] for name in ENDING_TAGS if name in played.tags}
    return replace(record, result=played.result, tags=tags)
