"""Everything that can be asked of a match or a tournament, by command line or by file."""

import hashlib
import os
import re
import tomllib
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

import games
from arena import adjudication
from arena.clock import TimeControl
from arena.ratings.sprt import Model, Sprt
from bots.players import Player, as_players
from games.errors import InputError, quoted, unknown
from games.formats.format import LONGEST_GAME
from games.game import Game
from games.plumbing.spec import conform
from games.plumbing.system import typed_path
from games.plumbing.text import read_text

Format = Literal["round-robin", "gauntlet", "swiss", "knockout", "match"]

GENERATED, NO_OPENINGS = "generated", "none"
MATCH_GAMES, TOURNAMENT_GAMES, SPRT_GAMES = 100, 10, 1_000_000
PLAYER_LISTS = ("bots", "against")
LARGEST_COUNT = 10**9
LEAST_VALUES = {
    **dict.fromkeys(("games", "rounds", "opening_plies", "max_plies", "jobs"), 1),
    "win_score": 1,
    "win_moves": 1,
    "draw_score": 0,
    "draw_moves": 1,
    "draw_after": 0,
    "syzygy_pieces": 3,
}
WIN_OPTIONS = ("win_score", "win_moves", "one_sided")
DRAW_OPTIONS = ("draw_score", "draw_moves", "draw_after")
SYZYGY_OPTIONS = ("syzygy_pieces", "syzygy_ignore_50", "syzygy_only")
LARGEST_FILE_MEGABYTES = 1
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){100}""")


@dataclass(frozen=True)
class Options:
    """The fields are the keys of a tournament file, and are named as on the command line."""

    game: str
    bots: tuple[Player, ...]
    format: Format = "round-robin"
    games: int | None = None
    rounds: int | None = None
    movetime: float | None = None
    tc: str | None = None
    nodes: int | None = None
    depth: int | None = None
    seed: int | None = None
    openings: str = GENERATED
    openings_in_order: bool = False
    encoding: str | None = None
    opening_plies: int | None = None
    max_plies: int | None = None
    resign: bool = False
    adjudicate: bool = False
    win_score: int | None = None
    win_moves: int | None = None
    one_sided: bool = False
    draw_score: int | None = None
    draw_moves: int | None = None
    draw_after: int | None = None
    syzygy: str | None = None
    syzygy_pieces: int | None = None
    syzygy_ignore_50: bool = False
    syzygy_only: adjudication.Results | None = None
    sprt: tuple[float, float] | None = None
    sprt_model: Model = "logistic"
    alpha: float = 0.05
    beta: float = 0.05
    trusted: bool = False
    against: tuple[Player, ...] = ()
    """The baselines. If there are any, each entrant meets only them."""
    inside: str | None = None
    """The search that plays with each entrant's function. Users write `as`."""
    entry: str | None = None
    roster: str | None = None
    forbid_built_in: bool = False
    # The rest do not change what is played.
    anchor: str | None = None
    out: str | None = None
    fresh: bool = False
    extend: bool = False
    jobs: int | None = None
    cluster: str | None = None
    protocol_log: str | None = None

    def __post_init__(self) -> None:
        for name, least in LEAST_VALUES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= LARGEST_COUNT:
                bounds = f"from {least} to {LARGEST_COUNT:,}"
                raise InputError(f"{name} must be {bounds}, not {quoted(value)}")
        if self.syzygy is None and (given := self._given(SYZYGY_OPTIONS)):
            raise InputError(f"{min(given)} needs the tables: name their folder with --syzygy")
        if (self.max_plies or 0) > LONGEST_GAME // 2:
            raise InputError(f"max_plies may be at most {LONGEST_GAME // 2:,}, to fit a record")
        if self.rounds is not None and self.format != "swiss":
            raise InputError("only a Swiss tournament has a number of rounds: set games instead")
        if self.sprt is not None and self.format != "match":
            raise InputError('only a match can have an SPRT: set format = "match"')
        if self.against and self.format != "round-robin":
            raise InputError(f"--against says who meets whom, so there is no {self.format}")
        if self.fresh and self.extend:
            raise InputError("--fresh starts again and --extend goes on: give only one")
        self.control()
        self.test()

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        """Check the names and the types of what a user wrote."""
        annotations = typing.get_type_hints(cls)
        checked = {}
        for key, value in values.items():
            name = _field_name(key)
            if name not in annotations:
                raise unknown("key", key, annotations)
            if name in checked:
                raise InputError(f"the key {name!r} is given twice")
            checked[name] = _conformed(name, value, annotations[name])
        for name in ("game", "bots"):
            if name not in checked:
                raise InputError(f"the key {name!r} is missing")
        return cls(**checked)

    def control(self) -> TimeControl:
        """Return the limits on thinking."""
        return TimeControl.parse(self.movetime, self.tc, self.nodes, self.depth)

    def adjudication_rules(self, game: Game) -> tuple[adjudication.Rule, ...]:
        """Return the rules that end a game early. Any option of a rule switches it on."""
        rules: list[adjudication.Rule] = []
        if game.is_puzzle and (given := self._given((*WIN_OPTIONS, *DRAW_OPTIONS))):
            raise InputError(f"{min(given)} is for games of two, and {game.name} is a puzzle")
        if tables := self._tablebase_rule(game):
            rules.append(tables)
        if self.adjudicate or self._given(WIN_OPTIONS):
            rules.append(
                adjudication.WinRule.of(game, self.win_score, self.win_moves, self.one_sided)
            )
        if self.adjudicate or self._given(DRAW_OPTIONS):
            rules.append(
                adjudication.DrawRule.of(game, self.draw_score, self.draw_moves, self.draw_after)
            )
        return tuple(rules)

    def _tablebase_rule(self, game: Game) -> adjudication.TablebaseRule | None:
        if self.syzygy is None:
            return None
        folders = tuple(map(Path, absolute_paths(self.syzygy).split(os.pathsep)))
        tables = game.tablebase(folders)
        pieces = min(self.syzygy_pieces or tables.most_pieces, tables.most_pieces)
        return adjudication.TablebaseRule(
            folders, tables.count, pieces, self.syzygy_ignore_50, self.syzygy_only
        )

    def _given(self, names: Iterable[str]) -> dict[str, Any]:
        values = ((name, getattr(self, name)) for name in names)
        return {name: value for name, value in values if value is not None and value is not False}

    def test(self) -> Sprt | None:
        """Return the sequential test, if there is one."""
        return self.sprt and Sprt(*self.sprt, self.sprt_model, self.alpha, self.beta)

    @property
    def is_graded(self) -> bool:
        """Whether any option says that the field is a class."""
        return bool(
            self.against or self.inside or self.roster or self.entry or self.forbid_built_in
        )

    @property
    def games_each(self) -> int:
        """The games of each pairing, or the instances of a puzzle."""
        usual = MATCH_GAMES if self.format == "match" else TOURNAMENT_GAMES
        return self.games or (SPRT_GAMES if self.sprt else usual)

    @property
    def openings_file(self) -> Path | None:
        """The user's file of openings, if there is one."""
        is_word = self.openings.lower() in (GENERATED, NO_OPENINGS)
        return None if is_word else typed_path(self.openings)

    def settings(self) -> dict[str, Any]:
        """Return all that decides the games, apart from the bots. A folder keeps to one set."""
        game, control, file = games.load(self.game), self.control(), self.openings_file
        digest = (
            file
            and hashlib.sha256(read_text(file, encoding=self.encoding).encode()).hexdigest()[:12]
        )
        return {
            "game": game.spec,
            **({"game_file_version": game.file.version} if game.file else {}),
            "format": "against" if self.against else self.format,
            "games": self.games_each,
            "rounds": self.rounds,
            "movetime": control.seconds,
            "tc": control.tc
            and [control.clock, control.increment, *filter(None, [control.period])],
            "nodes": control.nodes,
            "depth": control.depth,
            "seed": self.seed,
            "openings": f"file {digest}" if file else self.openings.lower(),
            "opening_plies": self.opening_plies,
            "max_plies": self.max_plies,
            "resign": self.resign,
            "adjudicate": self.adjudicate,
            # Left out when unset, since a folder under runs/ is named after these.
            **self._given((*WIN_OPTIONS, *DRAW_OPTIONS, *SYZYGY_OPTIONS, "openings_in_order")),
            **({"syzygy": f"{rule.count} tables"} if (rule := self._tablebase_rule(game)) else {}),
            "sprt": self.sprt and [*self.sprt, self.sprt_model, self.alpha, self.beta],
        }


def read_options(path: Path, overrides: dict[str, Any]) -> Options:
    """Read a tournament file. `overrides`, from the command line, take the place of its keys."""
    text = read_text(path, LARGEST_FILE_MEGABYTES)
    try:
        if DEEP_KEY.search(text):  # Its cost to tomllib is the square of its length.
            raise RecursionError
        values = tomllib.loads(text)
        kept = {key: values[key] for key in values if _field_name(key) not in overrides}
        for name, listed in ((_field_name(key), kept[key]) for key in kept):
            for each in listed if isinstance(listed, list) else [listed]:
                conform(each, str if name in PLAYER_LISTS else Any, f"each of {name!r}")
        return Options.of(kept | overrides)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply: it needs only keys and lists") from None
    except ValueError as error:
        # The line shows what an editor hides, such as a curly quote or a no-break space.
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = place and quoted(text.split("\n")[int(place[1]) - 1])
        raise InputError(f"{path}: {error}" + (f": {line}" if line else "")) from None


def plain(value: Any) -> Any:
    """Return a game, a path or one of NumPy's numbers as the command line would have it."""
    if isinstance(value, Game):
        return value.spec
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value


def absolute_paths(paths: str) -> str:
    """Make each path of a list absolute. They are joined as in `PATH`."""
    return os.pathsep.join(str(typed_path(each).absolute()) for each in paths.split(os.pathsep))


def _field_name(key: str) -> str:
    name = key.lower().replace("-", "_")
    return "inside" if name in ("as", "as_") else name


def _conformed(name: str, value: Any, annotation: Any) -> Any:
    if name in PLAYER_LISTS:
        return as_players(value)
    value = plain(value)
    if name == "sprt":
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise InputError(f"'sprt' must be two numbers, as in [0, 5], not {quoted(value)}")
        return tuple(conform(each, float, "each of 'sprt'") for each in value)
    if name == "tc" and type(value) in (int, float):
        return str(value)
    if name == "format" and isinstance(value, str):
        value = re.sub(r"round[ _]?robin", "round-robin", value.strip().lower())
    if isinstance(value, str) and "\0" in value:
        raise InputError(f"{name!r} holds a null character")
    return conform(value, annotation, repr(name))
