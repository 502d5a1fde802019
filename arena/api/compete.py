"""`run_match` and `run_tournament`."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arena.api.calling import Folder, folder_options, public
from arena.api.results import Fields, Part, Shown, with_attributes
from arena.tournament import runner, tables
from arena.tournament.options import Options, absolute_paths, plain, read_options
from arena.tournament.summary import Summary
from bots.players import Player, PlayerLike, as_player, as_players
from games import formats
from games.errors import InputError
from games.game import Game
from games.plumbing.system import typed_path
from games.record import Record

MOST_TRACEBACKS_SHOWN = 4


class EventResult(Shown, Fields):
    """The results of a match or a tournament."""

    def __init__(self, summary: Summary) -> None:
        super().__init__(with_attributes(summary.json()))
        self.summary = summary
        self.tracebacks = summary.tracebacks
        """For each bot that forfeited, its traceback or its last output in one such game."""

    @cached_property
    def records(self) -> list[Record]:
        """The games, in the order of the schedule."""
        game = self.summary.game
        name = f"games{formats.suffix(game)}"
        if self.folder is not None:
            return _read(Path(self.folder, name), game)
        with TemporaryDirectory(prefix="plyground-") as folder:
            Path(folder, name).write_text(self.summary.records, "utf-8")
            return _read(Path(folder, name), game)

    def parts(self) -> list[Part]:
        summary, figures = self.summary, tables.match_figures(self.summary)
        listed = [[label, text] for label, text in figures.items()]
        headings, rows = ([], listed) if figures else tables.results_table(summary)
        title, caption = summary.title, tables.caption(summary)
        failures = [Part(f"Why {name} forfeited", log=log) for name, log in self.tracebacks.items()]
        return [
            Part(title, caption, headings, rows, 2, summary.notes, summary.verdict),
            *failures[:MOST_TRACEBACKS_SHOWN],
        ]


@public
def run_match(
    game: str | Game, first: PlayerLike, second: PlayerLike, *, out: Folder = None, **options: Any
) -> EventResult:
    """Find out which of two players is stronger. The figures are for the first.

    A player is a spec, a `Bot`, or a function `choose(position, limits)`. The options are those
    of `arena match`, such as `games`, `movetime`, `tc`, `nodes`, `depth`, `sprt`, `seed` and
    `jobs`. Nothing is kept unless `out` names a folder, or is True for one under `runs/`.
    """
    given = {"game": game, "bots": [as_player(first), as_player(second)], "format": "match"}
    return _run(Options.of(options | folder_options(out) | given), None, out)


@public
def run_tournament(
    game: str | Game | os.PathLike[str],
    bots: PlayerLike | Sequence[PlayerLike] | Mapping[str, PlayerLike] = (),
    *,
    out: Folder = None,
    **options: Any,
) -> EventResult:
    """Rank a field, or play the tournament that a `.toml` file describes.

    `bots` lists players, and folders or zips of submissions, or maps names to players. The
    options are those of `arena tournament`, with `inside` for `--as`. `out` is as in `run_match`.
    """
    name, options = plain(game), options | folder_options(out)
    if not (isinstance(name, str) and name.lower().endswith(".toml")):
        return _run(Options.of(options | {"game": name, "bots": bots}), None, out)
    if bots:
        raise InputError(f"the bots of {name} are named in the file, not after it")
    # Paths in the file start from its folder, and those given here from the working folder.
    for key in options.keys() & {"out", "openings", "roster", "protocol_log"}:
        if (path := typed_path(str(options[key]))).exists() or key in ("out", "protocol_log"):
            options[key] = str(path.absolute())
    if "syzygy" in options:
        options["syzygy"] = absolute_paths(str(options["syzygy"]))
    if "against" in options:
        options["against"] = [*map(_from_here, as_players(options["against"]))]
    return _run(read_options(Path(name), options), Path(name), out)


def _from_here(player: Player) -> Player:
    is_file = isinstance(player, str) and player.lower().endswith(".py")
    return str(typed_path(str(player)).absolute()) if is_file else player


def _run(options: Options, file: Path | None, out: Folder) -> EventResult:
    result = EventResult(runner.run(options, file, keep=out is True or options.out is not None))
    if not result.finished:
        raise KeyboardInterrupt(result)
    return result


def _read(path: Path, game: Game) -> list[Record]:
    records = []
    for record in formats.read(path, game, "utf-8") if path.stat().st_size else ():
        if isinstance(record, InputError):
            raise record
        records.append(record)
    return records
