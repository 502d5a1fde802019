"""The explorer of the analysis board: what a file of games played in the position that is shown."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.window.model.precompiler import precompiler
from arena.window.model.store import WindowSettings
from arena.window.workers import Background, Task
from arena.wording.numbers import counted
from engines.recall.memory import AssociativeMemory, Recollection
from games.errors import InputError, cause
from games.game import Game
from games.position import Position

DISTANCE = 12
"""A person may learn from a game that is too far off for a bot to copy."""


@dataclass(frozen=True)
class Finding:
    """A recollection, with each of its moves as people read it."""

    recollection: Recollection
    labels: dict[str, str]

    @property
    def summary(self) -> str:
        found = self.recollection
        if not found:
            return "No game had this position, or one like it."
        if found.is_same:
            games = counted(len(found.collection.games), "game")
            return f"{len(found):,} of {games} had this position"
        least, most = found.distances[[0, -1]]
        cells = counted(most, "cell") if least == most else f"{least} to {most} cells"
        return f"No game had this. {len(found)} came near, {cells} off"


class Explorer:
    """The settings keep whether it `is_on`, and each game's file."""

    def __init__(self, workers: Background, game: Game, settings: WindowSettings) -> None:
        self._workers, self._game, self._settings = workers, game, settings
        self._worker = workers.start("explorer")
        name = settings.explored_files.get(game.name)
        self.path = Path(name) if name else None
        self.finding: Finding | None = None
        """That of the latest position, or of an earlier one until it is ready."""
        self.problem = ""
        """Why the file cannot be used."""
        self._memory: AssociativeMemory | None = None
        self._loading: Task | None = None
        self._position: Position | None = None

    @property
    def is_on(self) -> bool:
        return self._settings.explorer and not self._game.is_puzzle

    def toggle(self) -> None:
        self._settings.explorer = not self.is_on

    def use(self, path: Path) -> None:
        """Explore another file. It is remembered once it has been read."""
        self._stop_loading()
        self.path, self.problem = path.absolute(), ""
        self.finding = self._memory = self._position = None

    def update(self, position: Position) -> None:
        """Read the file if that is still to do, and look a new position up."""
        memory = self._memory
        if self.path and not (memory or self._loading or self.problem):
            load = partial(self._load, self.path)
            self._loading = self._worker.submit(load, self._loaded, self._fail)
        elif memory and position is not self._position:
            self._position = position
            self._worker.submit(lambda task: _find(memory, position), partial(self._show, memory))

    def close(self) -> None:
        self._stop_loading()
        self._worker.finish()

    def _load(self, path: Path, task: Task) -> AssociativeMemory:
        load = partial(AssociativeMemory.of, path, self._game)
        precompiler.prepare_memory(self._game, path, load, task.stop)
        return load()

    def _loaded(self, memory: AssociativeMemory) -> None:
        self._memory, self._loading, settings = memory, None, self._settings
        settings.explored_files = settings.explored_files | {self._game.name: str(self.path)}

    def _fail(self, error: Exception) -> None:
        self._loading = None
        self.problem = cause(error).replace(str(self.path), self.path.name if self.path else "")
        if not isinstance(error, InputError | OSError):
            self._workers.show_error(error)

    def _show(self, memory: AssociativeMemory, finding: Finding) -> None:
        if memory is self._memory:
            self.finding = finding

    def _stop_loading(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = None


def _find(memory: AssociativeMemory, position: Position) -> Finding:
    found, shown = memory.recall(position, DISTANCE), position.game.display_move
    return Finding(found, {each.move: shown(position, each.move) for each in found.tallies})
