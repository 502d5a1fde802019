"""The part of a page that lists games and replays them. `templates/viewer.html` shows it."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from markupsafe import Markup

from arena.pages.page import TEMPLATES
from games.drawing.frames import Frames
from games.game import Game
from games.position import Position

LARGEST_BYTES = 4_000_000
"""Of games in one page, which leaves a fifth of 5 MB for the rest."""
MOST_PLIES = 4000
"""Of one game. Only a puzzle's solution is ever longer."""
GAMES_IN_A_PACK = 25
"""Games are compressed together, and the browser unpacks only the pack that it needs."""


@dataclass(frozen=True)
class Replay:
    """One game to show. `ending` says in words how it ended."""

    number: int
    players: Sequence[str]
    winner: int | None
    result: str
    reason: str
    is_forfeit: bool
    plies: int
    end: Position
    """The last position, or the one after `MOST_PLIES`."""
    ending: str
    note: str = ""
    evaluations: Mapping[str, Sequence[int | None]] = field(default_factory=dict)
    """By who made them: player 0's expected result in hundredths, after each number of moves."""
    mistake: tuple[int, str, str] | None = None
    """A move's number from 1, the better move, and why."""


class Viewer:
    """Takes games until the page is full. `player` is the one whose page it is, if any."""

    def __init__(self, game: Game, replays: Iterable[Replay], player: str | None = None) -> None:
        self._game, self._frames = game, Frames(game)
        self._texts: dict[str, int] = {}
        listed, packs, size, waiting = [], [], 0, iter(replays)
        while batch := [*islice(waiting, GAMES_IN_A_PACK)]:
            pack, rows = _packed([*map(self._encoded, batch)]), [*map(self._row, batch)]
            if (size := size + len(pack) + len(str(rows))) > LARGEST_BYTES:
                break
            listed += rows
            packs.append(pack)
        self.count = len(listed)
        self.is_puzzle = game.is_puzzle
        self.board = self._frames.board()
        self.data = {
            "sides": game.sides,
            "player": player,
            "texts": [*self._texts],
            "games": listed,
            "gamesInAPack": GAMES_IN_A_PACK,
            "packs": packs,
        }
        self.script = Markup((TEMPLATES / "viewer.js").read_text("utf-8"))
        digest = b64encode(hashlib.sha256(self.script.encode()).digest()).decode()
        self.policy = f"; script-src 'sha256-{digest}'"
        """Lets the page run this script, and no other."""

    def _row(self, replay: Replay) -> list[Any]:
        players, result, reason = (
            [*map(self._text, replay.players)], self._text(replay.result), self._text(replay.reason)
        )  # fmt: skip
        is_forfeit = int(replay.is_forfeit)
        return [replay.number, players, replay.winner, result, reason, is_forfeit, replay.plies]

    def _text(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def _encoded(self, replay: Replay) -> dict[str, Any]:
        trail = replay.end.trail()
        encoded = {
            "player": trail[0].player,
            "moves": self._game.display_history(replay.end),
            "frames": self._frames.encode(trail),
            "evaluations": [*replay.evaluations.items()],
            "ending": replay.ending,
            "note": replay.note,
        }
        if replay.mistake:
            ply, best, why = replay.mistake
            encoded["mistake"] = ply, self._frames.arrow(trail[ply - 1], best), why
        return encoded


def _packed(games: Sequence[Mapping[str, Any]]) -> str:
    """Like is put with like, which compresses best."""
    columns = {name: [each.get(name) for each in games] for game in games for name in game}
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
