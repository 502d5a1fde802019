"""The format of any game that has none of its own: tags that name the game, then plain moves."""

import re

import games
from games.errors import InputError, UnknownName, quoted
from games.formats.format import Sample
from games.formats.tagged import TaggedFormat
from games.game import Game
from games.position import Position

VERSION = "1"


def _game_named(spec: str) -> Game:
    try:
        return games.named(spec)
    except UnknownName as error:
        raise InputError(f"{error}. If it is in a Python file, name that with --game") from None


class MoveList(TaggedFormat):
    """`[Game "tictactoe"]`, further tags, and the moves."""

    start_tag = "Position"
    is_plain = True

    def recognises(self, sample: Sample) -> bool:
        return sample.has_tag("MoveList") or (sample.has_tag("Game") and sample.suffix == ".txt")

    def game_of(self, tags: dict[str, str], expected: Game | None) -> Game:
        if (version := tags.pop("MoveList", VERSION)) != VERSION:
            raise InputError(f"it is a move list of version {quoted(version)}: upgrade Plyground")
        if "Game" in tags:
            return _game_named(tags.pop("Game"))
        if expected is None:
            raise InputError('it does not name its game, as in [Game "tictactoe"]')
        return expected

    def game_tags(self, game: Game) -> dict[str, str]:
        return {"MoveList": VERSION, "Game": game.spec}

    def player_tags(self, game: Game) -> tuple[str, ...]:
        is_plain = all(re.fullmatch("[A-Za-z]+", side) for side in game.sides)
        return game.sides if is_plain else ("First", "Second")[: len(game.sides)]

    def first_number(self, start: Position) -> None:
        return None
