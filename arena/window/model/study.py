"""A game from a file: where it came from, and what its record becomes when its tree is edited."""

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

    def with_tree(self, root: Node, played: Record | None = None) -> Record:
        """Return the record with another tree. A new main line ends as `played` did, if it is that
        game, or else as its board stands."""
        record = self.record.with_tree(root)
        is_played = played is not None and played.end == record.end
        is_decided = played is not None and is_played and played.result != UNFINISHED
        if record.moves == self.record.moves and not (is_decided and record.result == UNFINISHED):
            return record
        return _ended_as(record, played if played and is_played else Record.of(record.end))


def title_of(record: Record, root: Node | None = None) -> str:
    """Return the title of a study's chapter, a lesson or a problem. An ordinary game has none.

    `root` is the record's tree, if that has been built.
    """
    tags = {name: value.strip() for name, value in record.tags.items() if value.strip("? ")}
    has_players = any(name.strip("? ") for name in record.players)
    if not has_players and record.start.game.record_format == "sgf":
        for name in (root or record.tree()).properties.get("GN", ()):
            return name
    if "ChapterName" in tags or not has_players or "/study/" in tags.get("Site", ""):
        return tags.get("ChapterName") or tags.get("Event", "")
    return ""


def _ended_as(record: Record, played: Record) -> Record:
    """Give a record another game's result. What it said of its own end is kept in other tags."""
    tags = dict(record.tags)
    if record.result != UNFINISHED:
        earlier = {name: tags.pop(name) for name in ENDING_TAGS if name in tags}
        for name, value in {"Result": record.result, **earlier}.items():
            tags.setdefault(f"Original{name}", value)
    tags |= {name: played.tags[name] for name in ENDING_TAGS if name in played.tags}
    return replace(record, result=played.result, tags=tags)
