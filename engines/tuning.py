"""The settings that measured strongest in each game: data, from `assets/tuning.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import assets
from games.game import Game


@dataclass(frozen=True)
class Tuning:
    """The defaults suit a game that nobody has tuned."""

    search: str = "alphabeta"
    """The kind of search that plays the game best, without a network."""
    ladder: str | None = None
    """Which of `bots.level.LADDERS` its levels climb. By default, the one for its `search`."""
    zero_is_best: Sequence[str] = ()
    """The games, as specs, in which the shipped network beats `search`. It knows no variants."""
    alphabeta: Mapping[str, Any] = field(default_factory=dict)
    """The `Refinements` that differ from the usual."""
    mcts: Mapping[str, Any] = field(default_factory=dict)
    """The fields of `mcts.settings.Settings` that differ from plain UCT's."""


def tuning_for(game: Game) -> Tuning:
    """Return our tuning of a game. A plug-in brings its own, as `Game.preferences`."""
    return Tuning(**{**_shipped().get(game.name, {}), **game.preferences})


@cache
def _shipped() -> dict[str, dict[str, Any]]:
    text = Path(assets.__file__).with_name("tuning.toml").read_text("utf-8")
    return {name: entry for entry in tomllib.loads(text)["tuning"] for name in entry.pop("games")}
