"""Portable Draughts Notation. Black moves first, so `1-0` is a win for Black."""

from collections.abc import Sequence
from types import MappingProxyType

from games.checkers.notation import matching_moves
from games.errors import InputError, quoted
from games.formats.format import MainLine, Sample
from games.formats.tagged import TaggedFormat
from games.game import Game
from games.position import Position

ENGLISH_CHECKERS = "21"
TWO_POINT_RESULTS = frozenset({"2-0", "0-2", "1-1", "0-0"})
MOST_READINGS = 64


class Pdn(TaggedFormat):
    """PDN for English checkers."""

    suffix = ".pdn"
    game_name = "checkers"
    leading_tags = MappingProxyType({"Event": "?", "Black": "?", "White": "?"})

    def recognises(self, sample: Sample) -> bool:
        has_tags = sample.has_tag("GameType", r"\d\d") or sample.has_tag("FEN", "[BW] ?:")
        is_named = sample.suffix == self.suffix and any(entry.tags for entry in sample.entries)
        return has_tags or is_named or sample.mostly(r"[1-9]\d? ?[-x] ?[1-9]")

    def is_result(self, word: str) -> bool:
        return word in TWO_POINT_RESULTS or super().is_result(word)

    def game_of(self, tags: dict[str, str], expected: Game | None) -> Game:
        kind = tags.pop("GameType", ENGLISH_CHECKERS)
        if kind.partition(",")[0].strip() != ENGLISH_CHECKERS:
            raise InputError(f"it has GameType {quoted(kind)}, and English checkers is 21")
        return super().game_of(tags, expected)

    def game_tags(self, game: Game) -> dict[str, str]:
        return {"GameType": ENGLISH_CHECKERS}

    def play_word(self, line: MainLine, words: Sequence[str], index: int) -> None:
        position, word = line.positions[-1], words[index]
        if word in position.legal_moves():
            line.play(word)
            return
        routes = _routes(position, word)
        if len(routes) > 1:
            routes = _settled(routes, words[index + 1 :])
        self.play(line, str(routes[0].last_move) if len(routes) == 1 else word)


def _routes(position: Position, word: str) -> list[Position]:
    """List the different positions to which a word may lead."""
    return list(dict.fromkeys(map(position.play, matching_moves(position, word))))


def _settled(routes: list[Position], later: Sequence[str]) -> list[Position]:
    """Keep the routes of a short capture with which the later moves agree for longest."""
    futures = {route: [route] for route in routes}
    for word in later:
        stepped = {
            route: [after for each in positions for after in _routes(each, word)][:MOST_READINGS]
            for route, positions in futures.items()
        }
        futures = {route: found for route, found in stepped.items() if found} or futures
        if len(futures) == 1 or not any(stepped.values()):
            break
    return list(futures)
