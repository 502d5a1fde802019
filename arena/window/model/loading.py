"""Loads a game and its bots: a new game, a stored one, or a file's."""

import random
import secrets
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import bots
import games
from arena.clock import TimeControl
from arena.protocols.handicap import handicap_start
from arena.referee import Referee
from arena.review import Review, read_review
from arena.window.model.adaptive import even_level
from arena.window.model.cells import Cell
from arena.window.model.ladder import Ladder
from arena.window.model.line import Line
from arena.window.model.precompiler import precompiler
from arena.window.model.setup import ADAPTIVE, HUMAN, SHUFFLES, Setup, level_spec, player_name
from arena.window.model.store import Ending, SavedGame, Store, new_identity
from arena.window.model.study import Study
from bots import Bot
from games import formats
from games.errors import InputError, UnknownName
from games.formats.saving import Place
from games.game import Game
from games.game_file import GameFile
from games.position import Outcome, Position
from games.puzzle import Puzzle
from games.record import Record


@dataclass(frozen=True)
class Seat:
    """Who plays one side. A person has no bot."""

    spec: str = HUMAN
    name: str = ""
    bot: Bot | None = None


@dataclass
class LoadedGame:
    """A game that is ready to be shown. One that came from a file has its `record`."""

    setup: Setup
    seats: list[Seat]
    referee: Referee
    line: Line
    identity: str
    is_rated: bool = False
    record: Record | None = None
    dead: tuple[Cell, ...] | None = None
    """The stones that were agreed to be dead, in a game that has been counted."""
    notice: str = ""
    review: Review | None = None
    cursor: int | None = None
    """The ply to show at first, if not the last."""
    parent: "LoadedGame | None" = None
    """The game under review that this one branched from, or whose explorer opened it."""
    study: Study | None = None
    """The file's whole game, if this is that game or was played on from it."""

    def saved(self, result: Outcome | None) -> SavedGame:
        """Return the game as it is stored, which `resume` sets up again."""
        game, dead = self.referee.position.game, self.dead or ()
        clocks = [self.referee.remaining(player) for player in range(len(self.seats))]
        return SavedGame(
            identity=self.identity,
            name=game.name,
            title=game.title,
            setup=self.setup,
            seats=tuple(seat.spec for seat in self.seats),
            names=tuple(seat.name for seat in self.seats),
            start=str(self.line.positions[0]),
            moves=tuple(self.line.moves),
            clocks=None if set(clocks) == {None} else tuple(left or 0.0 for left in clocks),
            ending=Ending(result.winner, result.reason, result.score, dead) if result else None,
            is_rated=self.is_rated,
        )


@dataclass(frozen=True)
class Loader:
    """Each method may import and compile for many seconds, so only a worker calls it."""

    store: Store

    def seat(self, game: Game, player: str, seed: int | None = None) -> Seat:
        """Load a player and check that it suits the game."""
        if player == HUMAN:
            return Seat()
        spec = player
        if player == ADAPTIVE:
            if game.is_puzzle:
                raise InputError(f"{ADAPTIVE} does not suit {game.name}, a puzzle")
            played = [each for each in self.store.games(game.name) if isinstance(each, SavedGame)]
            spec = level_spec(even_level(game.name, reversed(played)))
        bot = bots.load(spec, seed)
        bot.check(game)
        name = bot.name if player_name(spec) == spec else Ladder.of(game.name).player_name(spec)
        return Seat(spec, f"Adaptive ({name.lower()})" if player == ADAPTIVE else name, bot)

    def begin(self, setup: Setup, start: Position | str | None = None) -> LoadedGame:
        """Set up a new game, from a position or its text, or else from the ordinary start."""
        game = start.game if isinstance(start, Position) else games.load(setup.game)
        precompiler.prepare_rules(game)
        if game.file:
            settings = self.store.settings  # The drawing thread may be reading its dict.
            settings.game_files = settings.game_files | {
                game.spec: (game.argument, game.file.version)
            }
        players = setup.players
        if len(players) > len(game.sides):
            raise InputError(f"{game.name} is a puzzle, so it has no second player")
        if len(players) < len(game.sides):
            players += (ADAPTIVE if players == (HUMAN,) else HUMAN,)
        setup = replace(setup, game=game.spec, players=players)
        seeds = [None if setup.seed is None else setup.seed + side for side in range(len(players))]
        seats = [self.seat(game, *each) for each in zip(players, seeds, strict=True)]
        with_handicap = handicap_start(game, setup.handicap) if setup.handicap else None
        start = game.parse(start) if isinstance(start, str) else start or with_handicap
        if start is not None:
            position = start
            setup = setup if start.origin == with_handicap else replace(setup, handicap=0)
        elif isinstance(game, Puzzle):
            seed = secrets.randbits(32) if setup.seed is None else setup.seed
            position = game.shuffle(seed, SHUFFLES.get(setup.shuffle))
        else:
            position = game.random_start(random.Random(setup.seed))
        loaded = _assemble(setup, seats, Record.of(position))
        loaded.is_rated = start is None
        return loaded

    def resume(self, saved: SavedGame) -> LoadedGame:
        """Set up a stored game as it was left. A person replaces a bot that no longer loads."""
        game = self._game_of(saved)
        precompiler.prepare_rules(game)
        per_side = [saved.seats, saved.names, saved.setup.players, saved.clocks or saved.seats]
        winners = (None, *range(len(game.sides)))
        if {*map(len, per_side)} != {len(game.sides)} or (
            saved.ending and saved.ending.winner not in winners
        ):
            raise InputError(f"{saved.identity}.json is damaged")
        position = game.parse(saved.start).play_all(saved.moves)
        seats, notice = [], ""
        for spec, name in zip(saved.seats, saved.names, strict=True):
            try:
                seats.append(replace(self.seat(game, spec), name=name))
            except (InputError, OSError) as error:
                seats.append(Seat())
                notice = f"{name} cannot play, so you have its side: {error}"
        loaded = _assemble(saved.setup, seats, Record.of(position), saved.clocks)
        loaded.identity, loaded.notice = saved.identity, notice
        loaded.is_rated = saved.is_rated and not notice
        if ending := saved.ending:
            loaded.referee.finish(Outcome(ending.winner, ending.reason, ending.score))
            loaded.dead = tuple((cell[0], cell[1]) for cell in ending.dead if len(cell) == 2)
        return loaded

    def _game_of(self, saved: SavedGame) -> Game:
        """A stored game names no file. Only one that was played here, and is unchanged, is run."""
        try:
            return games.named(saved.setup.game)
        except UnknownName:
            argument, *version = self.store.settings.game_files.get(saved.setup.game) or ("",)
        if (file := GameFile.named_by(argument)) and [file.version] == version:
            return file.open()
        reason = "its file has changed" if file else "it is not installed"
        command = f"arena play {argument or 'FILE.py'}"
        raise InputError(f"cannot open {saved.title}, as {reason}: start with `{command}`")

    def view(self, record: Record, place: Place | None = None) -> LoadedGame:
        """Set up a game from a file, to be looked through."""
        game = record.start.game
        names = [*record.players, "", ""]
        seats = [Seat(name="" if name == "?" else name) for name in names[: len(game.sides)]]
        loaded = _assemble(Setup(game.spec, (HUMAN,) * len(seats)), seats, record)
        loaded.record, loaded.cursor, loaded.review = record, 0, read_review(record)
        loaded.study, loaded.notice = Study(record, place), "\n".join(record.warnings)
        return loaded

    def paste(self, setup: Setup, text: str) -> LoadedGame:
        """Start a game from a position's text, or else show the whole game that the text holds."""
        game = games.load(setup.game)
        precompiler.prepare_rules(game)
        try:
            position = game.parse(text)
        except InputError as refusal:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "clipboard")
                path.write_text(text, "utf-8", "replace")
                try:
                    record = next(formats.read(path, game, "utf-8"))
                except InputError:
                    raise refusal from None
            if isinstance(record, InputError) or not record.moves:
                raise refusal from None
            return self.view(record)
        return self.begin(setup, position)


def _assemble(
    setup: Setup, seats: list[Seat], record: Record, clocks: tuple[float, ...] | None = None
) -> LoadedGame:
    control = TimeControl(
        setup.seconds, setup.nodes, setup.depth, setup.clock, setup.increment, setup.period
    )
    players = [each.bot for each in seats]
    line = Line(record)
    start, end = line.positions[0], line.positions[-1]
    referee = Referee(end, players, control, clocks=clocks, built_in_bots_resign=True)
    for move in start.legal_moves()[:1]:
        start.game.display_move(start, move)  # Whatever this imports should not stall a frame.
    return LoadedGame(setup, seats, referee, line, new_identity(start.game.name))


def suitable_bots(spec: str) -> list[tuple[str, str]]:
    """List the name and the summary of each bot that plays a game without further options."""
    game, found = games.load(spec), []
    for name in bots.names():
        try:
            bot = bots.load(name)
            bot.check(game)
        except (InputError, ImportError):
            continue
        if name != "level":
            summary = (type(bot).__doc__ or "").strip().partition("\n")[0]
            found.append((name, summary.replace("`", "")))
    return found
