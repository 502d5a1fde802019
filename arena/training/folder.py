"""A training run on disk. Files are replaced atomically, so a kill loses only work under way."""

import secrets
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.training.plan import Generation, Plan
from engines.weights import Arrays, Weights, load_archive, save_archive
from games.errors import InputError
from games.plumbing.files import replacing
from games.plumbing.folders import lock_folder

LOCK_NAME = ".lock"
BEST, LEARNER = "best.", "learner."
"""The checkpoint holds two sets of arrays, whose names begin so."""


class Folder:
    """Holds `checkpoint.npz`, `best.npz`, `shards/` and the report. One run uses it at a time."""

    def __init__(
        self, path: Path, plan: Plan, seed: int | None, shard_arrays: tuple[str, ...]
    ) -> None:
        self.path, self._plan, self._shard_arrays = path, plan, set(shard_arrays)
        self.weights_path = path / "best.npz"
        self._checkpoint_path = path / "checkpoint.npz"
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file: training needs a folder")
        if not self._checkpoint_path.exists():
            for name in ("best.npz", "report.html", "history.csv", "shards"):
                if (path / name).exists():
                    raise InputError(f"{path / name} would be overwritten: choose another folder")
        self._is_new = not path.exists()
        self._lock = lock_folder(path, f"another run is training in {path}")
        self.seed = secrets.randbelow(10**9) if seed is None else seed
        self.sizes = dict(plan.sizes)
        self.history: list[Generation] = []
        self.best: Weights | None = None
        self.learner: Arrays = {}
        """The method's checkpoint, as it was when the folder was opened."""
        try:
            if self._checkpoint_path.exists():
                self._resume(seed)
        except BaseException:
            self.close()
            raise

    def _resume(self, seed: int | None) -> None:
        arrays, about = load_archive(self._checkpoint_path)
        wanted = {**self._plan.about_game, "method": self._plan.method, "seed": seed}
        for name, value in wanted.items():
            if value not in (None, about.get(name)):
                found = f"a run with the {name} {about.get(name)}"
                raise InputError(f"{self.path} holds {found}: choose another folder")
        self.seed, self.sizes = about["seed"], about.get("sizes", self.sizes)
        self.history = [Generation(**each) for each in about["history"]]
        self.learner = _named(arrays, LEARNER)
        self.best = Weights(about["kind"], _named(arrays, BEST), about["best"])

    def labelled(self, weights: Weights, games: int) -> Weights:
        """Add the record of how weights were made."""
        plan = self._plan
        about = {"game": plan.game, "command": plan.command(self.seed), "seed": self.seed}
        return Weights(weights.kind, weights.arrays, {**weights.about, **about, "games": games})

    def save(self, learner: Arrays, best: Weights) -> None:
        """Store the history, the learner and the best weights, as one step."""
        self.best = best
        arrays = {LEARNER + name: each for name, each in learner.items()}
        arrays |= {BEST + name: each for name, each in best.arrays.items()}
        about: dict[str, Any] = {**self._plan.about_game, "method": self._plan.method}
        about |= {"seed": self.seed, "kind": best.kind, "best": dict(best.about)}
        about["sizes"] = self.sizes
        about["history"] = [asdict(each) for each in self.history]
        save_archive(self._checkpoint_path, arrays, about, packs=False)

    def shard_path(self, generation: int, number: int) -> Path:
        (self.path / "shards").mkdir(exist_ok=True)
        return self.path / "shards" / f"{generation:05}-{number:05}.npz"

    def shard_paths(self, generation: int) -> list[Path]:
        return sorted(self.path.glob(f"shards/{generation:05}-*.npz"))

    def store_shard(self, generation: int, number: int, shard: Arrays, games: int) -> None:
        save_archive(
            self.shard_path(generation, number), shard, {**self._plan.about_game, "games": games}
        )

    def read_shard(self, path: Path) -> tuple[Arrays, int]:
        """Return a shard and its number of games."""
        shard, about = load_archive(path)
        is_same_game = all(about.get(name) == each for name, each in self._plan.about_game.items())
        if not is_same_game or shard.keys() != self._shard_arrays:
            raise InputError(f"{path} holds no games of {self._plan.game} that this method can use")
        return shard, about["games"]

    def adopt_shards(self, others: list[Path]) -> None:
        """Copy all games of other runs into the first generation."""
        paths: list[Path] = []
        for other in others:
            if not (found := sorted(other.glob("shards/*.npz"))):
                raise InputError(
                    f"{other} holds no stored games: name the folder of a training run"
                )
            paths += found
        for number, path in enumerate(paths):
            self.read_shard(path)
            with replacing(self.shard_path(1, number), None) as copy:
                copy.write(path.read_bytes())

    def close(self) -> None:
        """Let go of the folder, and take it away if nothing came of the run."""
        self._lock.release()
        if self._is_new and not self._checkpoint_path.exists():
            (self.path / LOCK_NAME).unlink(missing_ok=True)
            with suppress(OSError):
                self.path.rmdir()


def _named(arrays: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
