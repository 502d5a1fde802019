"""A puzzle, or a game against a bot, as a Gymnasium environment."""

from typing import Any, TypeAlias

import gymnasium

from arena.environments.base import OneGame
from bots import Bot
from bots.players import PlayerLike, as_player, build
from games.batch import whole_number
from games.compiler import Array
from games.errors import InputError
from games.game import Game
from games.puzzle import Puzzle

Observation: TypeAlias = dict[str, Array]
Info: TypeAlias = dict[str, Any]


class OneAgent(OneGame, gymnasium.Env[Observation, Any]):
    """Gymnasium lets an agent try any action of the space, so an illegal one loses the game."""

    def __init__(
        self,
        game: Game,
        opponent: PlayerLike | None,
        player: int | None,
        shuffle: int | None,
        max_plies: int | None,
        render_mode: str | None,
    ) -> None:
        super().__init__(game, max_plies, render_mode)
        self.observation_space, self.action_space = self._new_spaces()
        self._side = None if player is None else whole_number(player, "player", 0, 1)
        self._shuffle = None if shuffle is None else whole_number(shuffle, "shuffle", 1)
        self._opponent = None if opponent is None else build(as_player(opponent))
        if self._opponent is not None:
            self._opponent.check(game)
        self._is_playing = False
        self.player = self._side or 0
        """The agent's side in this game."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Begin a game, from the option `position` if there is one. The opponent may move first."""
        super().reset(seed=seed)
        self._is_playing = False
        game_seed, start = int(self.np_random.integers(2**63)), self.game.start()
        if isinstance(self.game, Puzzle):
            start = self.game.shuffle(game_seed, self._shuffle)
        self._begin((options or {}).get("position", start))
        if self._opponent is not None:
            self._opponent.new_game(game_seed)
            self.player = int(self.np_random.integers(2)) if self._side is None else self._side
            if self.position.player != self.player and any(self._reply(self._opponent)[1:]):
                raise InputError("the game was over before the agent could move")
        self._is_playing = True
        return self._observation(self.player), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Play the agent's move and the opponent's reply."""
        if not self._is_playing:
            raise self._needs_reset()
        is_legal = bool(self._batch.legal_mask[0, self._checked(action)])
        self._is_playing = False  # So it stays if the opponent fails.
        reward, has_ended, is_cut_short = self._play(action) if is_legal else (-1.0, True, False)
        if self._opponent is not None and not (has_ended or is_cut_short):
            reward, has_ended, is_cut_short = self._reply(self._opponent)
        self._is_playing = not (has_ended or is_cut_short)
        info = self._info() | {"illegal_action": not is_legal}
        return self._observation(self.player), reward, has_ended, is_cut_short, info

    def action_masks(self) -> Array:
        """Return the legal actions as booleans, under the name that Stable-Baselines3 looks for."""
        return self._mask(self.player).astype(bool)

    def close(self) -> None:
        if self._opponent is not None:
            self._opponent.close()

    def _reply(self, opponent: Bot) -> tuple[float, bool, bool]:
        move = opponent.choose(self.position).move
        reward, has_ended, is_cut_short = self._play(self.to_action(move))
        return 0 - reward, has_ended, is_cut_short

    def _info(self) -> Info:
        return {"action_mask": self._mask(self.player), "player": self.player}
