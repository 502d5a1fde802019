"""The base of bots that play by a file from `arena train`, or by one that we ship."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from bots.bot import Bot
from bots.files import paths
from engines.weights import Weights, shipped
from games.errors import InputError
from games.game import Game


@dataclass(kw_only=True, eq=False)
class Learned(Bot):
    """Without a file of the user's, it plays only the games for which we ship one."""

    method: ClassVar[str]
    """The method that makes its files, which also names the shipped ones."""
    kinds: ClassVar[tuple[str, ...]]

    @property
    @abstractmethod
    def path(self) -> str | None:
        """The option that names the user's file."""

    def files(self) -> list[Path]:
        return paths(self.path)

    @classmethod
    def is_ready_for(cls, game: Game) -> bool:
        return shipped(game, cls.method).exists()

    def check(self, game: Game) -> None:
        super().check(game)
        self.weights(game)

    def weights(self, game: Game) -> Weights:
        if self.path is None and not self.is_ready_for(game):
            command = f"`arena train {game.argument} {self.method}`"
            raise InputError(f"{self.spec.name} has no weights for {game.spec}: see {command}")
        return Weights.load([*self.files(), shipped(game, self.method)][0], game, *self.kinds)
