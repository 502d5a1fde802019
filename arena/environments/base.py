"""What both kinds of environment share: a batch of one game, its spaces, and its moves as text."""

from typing import Any

import numpy as np
from gymnasium import spaces

from games.batch import whole_number
from games.compiler import Array
from games.errors import InputError, unknown
from games.game import Game
from games.position import Position

RENDER_MODES = ("ansi", "human")


class OneGame:
    """One game at a time, which stays as it ended until `reset`."""

    def __init__(self, game: Game, max_plies: int | None, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", str(render_mode), RENDER_MODES)
        self.game, self.render_mode = game, render_mode
        self.metadata: dict[str, Any] = {
            "name": game.spec,
            "render_modes": [*RENDER_MODES],
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self._batch = game.batch(1, 0, starts=[game.start()], max_plies=max_plies, restarts=False)
        self.position: Position = game.start()
        """The game so far."""

    def legal_moves(self) -> dict[int, str]:
        """Return the legal actions, each with the text of its move."""
        return self._batch.legal_moves(0)

    def to_move(self, action: int) -> str:
        """Turn a legal action into the text of its move."""
        return self._batch.to_moves([self._checked(action)])[0]

    def to_action(self, move: str) -> int:
        """Turn a legal move into its action."""
        return int(self._batch.to_actions([move])[0])

    def render(self) -> str | None:
        """Return the board as text in the mode `ansi`, and print it in the mode `human`."""
        text = "\n".join(" ".join(map(str, row)) for row in self.position.board)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def _new_spaces(self) -> tuple[spaces.Dict, spaces.Discrete[Any]]:
        """Return the spaces of observations and of actions. Each has a random state of its own."""
        count = self._batch.action_count
        planes = spaces.Box(0, 1, self._batch.observation_shape, np.int8)
        mask = spaces.Box(0, 1, (count,), np.int8)
        return spaces.Dict(observation=planes, action_mask=mask), spaces.Discrete(count)

    def _begin(self, start: Position | str) -> None:
        self._batch.reset(starts=[start])
        self.position = self._batch.position(0)

    def _checked(self, action: Any) -> int:
        if isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        return whole_number(action, "an action", 0, self._batch.action_count - 1)

    def _play(self, action: Any) -> tuple[float, bool, bool]:
        """Return the mover's reward, and whether the game has ended or been cut short."""
        move = self.to_move(action)
        rewards, finished = self._batch.step([self._checked(action)])
        self.position = self.position.play(move)
        if self.render_mode == "human":
            self.render()
        is_cut_short = bool(self._batch.truncated[0])
        return float(rewards[0]), bool(finished[0]) and not is_cut_short, is_cut_short

    def _mask(self, player: int) -> Array:
        return (self._batch.legal_mask[0] & (player == self.position.player)).view(np.int8)

    def _observation(self, player: int) -> dict[str, Array]:
        planes = self._batch.observations_for(player)[0].view(np.int8)
        return {"observation": planes, "action_mask": self._mask(player)}

    @staticmethod
    def _needs_reset() -> InputError:
        return InputError("no game is being played: call reset() first")
