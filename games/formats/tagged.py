"""The base of the formats that are written as tags and moves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import ClassVar

from games import load
from games.errors import InputError
from games.formats import movetext, variations
from games.formats.format import (
    BrokenGame,
    Format,
    MainLine,
    check_length,
    is_set_up,
    tree_to_write,
    usual_start,
)
from games.formats.movetext import Entry, Syntax
from games.game import Game
from games.movetree import Node
from games.position import Position
from games.record import UNFINISHED, Record, Source

PLACEHOLDERS = frozenset({"", "?", "????.??.??"})
INTERPRETED = frozenset({"Result", "SetUp", "Game", "GameType", "MoveList"})


class TaggedFormat(Format):
    """Tags, then moves. A subclass names its game and says how its moves are spelt."""

    game_name: ClassVar[str]
    start_tag: ClassVar[str] = "FEN"
    leading_tags: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """The tags that every game starts with, and what they say when nothing is known."""
    is_plain: ClassVar[bool] = False
    """Whether a move may be any word, even a number or one that ends like a glyph."""

    def is_result(self, word: str) -> bool:
        """Say whether a word ends a game's moves."""
        return word in movetext.RESULTS

    def game_of(self, tags: dict[str, str], expected: Game | None) -> Game:
        """Return the game that was played, taking out any tag that names it."""
        return load(self.game_name)

    def game_tags(self, game: Game) -> dict[str, str]:
        """Return the tags from which `game_of` knows the game."""
        return {}

    def player_tags(self, game: Game) -> tuple[str, ...]:
        """Return the names of the tags that name the players."""
        return game.sides

    def parse_start(self, game: Game, text: str) -> Position:
        """Return the position that a game is set up from."""
        return game.parse(text)

    def play(self, line: MainLine, word: str) -> None:
        """Add the move that a word stands for. People play on past a draw by rule."""
        position = line.positions[-1]
        if outcome := position.outcome():
            after = position.play_on().play(word)
            why = f"the game was over ({outcome.reason})"
            line.force(str(after.last_move), position.game.parse(str(after)), why)
        else:
            line.play(word)

    def play_word(self, line: MainLine, words: Sequence[str], index: int) -> None:
        """Add the move that one of a line's words stands for. The later ones may settle which."""
        self.play(line, words[index])

    def play_all(self, line: MainLine, entry: Entry) -> None:
        """Add all of a main line's moves and comments."""
        line.comment(entry.comments.get(0, ""))
        for index in range(len(entry.moves)):
            self.play_word(line, entry.moves, index)
            if index + 1 in entry.comments:
                line.comment(entry.comments[index + 1])

    def spell(self, record: Record) -> list[str]:
        """Return the moves as this format writes them."""
        return list(record.moves)

    def first_number(self, start: Position) -> int | None:
        """Return the number of the first move, or None to leave moves unnumbered."""
        return 1

    @property
    def syntax(self) -> Syntax:
        """What sets this format's words apart."""
        return Syntax(self.is_result, self.is_plain)

    def split(self, text: str) -> Iterator[Entry]:
        return movetext.entries(text, self.syntax)

    def span(self, part: Entry) -> tuple[int, int] | None:
        return part.span

    def read(self, part: Entry, expected: Game | None) -> Record:
        try:
            record = self._replay(part, expected)
        except InputError as error:
            if not part.error:
                raise
            raise BrokenGame(part.error, getattr(error, "positions", ())) from None
        if part.error:
            raise BrokenGame(part.error, record.positions)
        return record

    def _replay(self, part: Entry, expected: Game | None) -> Record:
        check_length(max(len(part.moves) + part.side_moves, part.variations))
        tags = {name: value for name, value in part.tags.items() if self._tells(name, value)}
        game = self.game_of(tags, expected)
        tags.pop("SetUp", None)
        start = tags.pop(self.start_tag, None)
        line = MainLine(usual_start(game) if start is None else self.parse_start(game, start))
        tree = partial(self.tree, line.positions[0], part.text, part.repeated)
        try:
            self.play_all(line, part)
        except InputError as error:
            raise line.refusal(error) from None
        result = tags.pop("Result", UNFINISHED)
        names = [tags.pop(name, "") for name in self.player_tags(game)]
        players = ["" if name in PLACEHOLDERS else name for name in names]
        record = line.record(part.result if result == UNFINISHED else result, players, tags, tree)
        # With no text, the tree has no comments yet, and the record's are all laid over it.
        return record if part.text else replace(record, source=Source(tree, {}))

    def _tells(self, name: str, value: str) -> bool:
        """Say whether to keep a tag. One that says nothing is kept unless we write it ourselves."""
        if value not in PLACEHOLDERS:
            return True
        is_ours = name in INTERPRETED or name == self.start_tag
        return not is_ours and self.leading_tags.get(name) != value

    def tree(self, start: Position, text: str, repeated: Mapping[str, list[str]]) -> Node:
        """Build all of a game from its entry's `text` and `repeated` tags."""
        root = variations.read_tree(text, self.syntax, start, self.play_word)
        root.properties = {name: tuple(values) for name, values in repeated.items()}
        return root

    def tags_of(self, record: Record) -> dict[str, str]:
        """Return every tag to write."""
        start, game = record.start, record.start.game
        named = zip(self.player_tags(game), record.players, strict=False)
        ours = {**self.game_tags(game), **{tag: name for tag, name in named if name}}
        ours["Result"] = record.result
        if is_set_up(record):
            ours |= {"SetUp": "1", self.start_tag: str(start)}
        return {**self.leading_tags, **ours, **record.tags, **ours}

    def written_tags(self, tags: Mapping[str, str], root: Node) -> list[str]:
        """Write the tags, then the further values of any that the file gave more than once."""
        further = [(name, value) for name, values in root.properties.items() for value in values]
        firsts = [(name, "?") for name in root.properties if name not in tags]
        return movetext.written_tags([*tags.items(), *firsts, *further])

    def written_moves(self, record: Record, root: Node) -> list[str]:
        """Write all of the tree, in pieces between which a line may break."""
        return variations.written_tree(root, self.spell, self.first_number(record.start))

    def write(self, record: Record) -> str:
        root = tree_to_write(record)
        result = record.result if self.is_result(record.result) else UNFINISHED
        tags = "\n".join(self.written_tags(self.tags_of(record), root))
        return f"{tags}\n\n{movetext.wrapped([*self.written_moves(record, root), result])}\n\n"
