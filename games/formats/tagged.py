"""The base of the formats that are written as tags and moves."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import ClassVar

from games import load
from games.errors import InputError
from games.formats import movetext
from games.formats.format import Format, MainLine, check_length, is_set_up, usual_start
from games.formats.movetext import Entry
from games.game import Game
from games.position import Position
from games.record import UNFINISHED, Record

PLACEHOLDERS = frozenset({"", "?", "????.??.??"})


class TaggedFormat(Format):
    """Tags, then moves. A subclass names its game and says how its moves are spelt."""

    game_name: ClassVar[str]
    start_tag: ClassVar[str] = "FEN"
    leading_tags: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """The tags that every game starts with, and what they say when nothing is known."""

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

    def play_all(self, line: MainLine, entry: Entry) -> None:
        """Add all of a game's moves and comments."""
        line.comment(entry.comments.get(0, ""))
        for count, word in enumerate(entry.moves, 1):
            self.play(line, word)
            if count in entry.comments:
                line.comment(entry.comments[count])

    def spell(self, record: Record) -> list[str]:
        """Return the moves as this format writes them."""
        return list(record.moves)

    def first_number(self, start: Position) -> int | None:
        """Return the number of the first move, or None to leave moves unnumbered."""
        return 1

    def split(self, text: str) -> Iterator[Entry]:
        return movetext.entries(text, self.is_result)

    def read(self, part: Entry, expected: Game | None) -> Record:
        if part.error:
            raise InputError(part.error)
        check_length(len(part.moves))
        tags = {name: value for name, value in part.tags.items() if value not in PLACEHOLDERS}
        game = self.game_of(tags, expected)
        tags.pop("SetUp", None)
        start = tags.pop(self.start_tag, None)
        line = MainLine(usual_start(game) if start is None else self.parse_start(game, start))
        try:
            self.play_all(line, part)
        except InputError as error:
            raise line.refusal(error) from None
        result = tags.pop("Result", UNFINISHED)
        players = [tags.pop(name, "") for name in self.player_tags(game)]
        return line.record(part.result if result == UNFINISHED else result, players, tags)

    def tags_of(self, record: Record) -> dict[str, str]:
        """Return every tag to write."""
        start, game = record.start, record.start.game
        named = zip(self.player_tags(game), record.players, strict=False)
        ours = {**self.game_tags(game), **{tag: name for tag, name in named if name}}
        ours["Result"] = record.result
        if is_set_up(record):
            ours |= {"SetUp": "1", self.start_tag: str(start)}
        return {**self.leading_tags, **ours, **record.tags, **ours}

    def write(self, record: Record) -> str:
        words = []
        first, starter = self.first_number(record.start), record.start.player
        for index, move in enumerate([*self.spell(record), None]):
            if comment := record.comments.get(index):
                words.append(movetext.written_comment(comment))
            turns, is_reply = divmod(index + starter, 2)
            if move is None:
                words.append(record.result if self.is_result(record.result) else UNFINISHED)
            elif first is None or (is_reply and index and not comment):
                words.append(move)
            else:
                words.append(f"{first + turns}{'...' if is_reply else '.'} {move}")
        tags = "\n".join(movetext.written_tags(self.tags_of(record)))
        return f"{tags}\n\n{movetext.wrapped(words)}\n\n"
