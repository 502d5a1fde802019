"""A game between two agents, as a PettingZoo AEC (agent environment cycle) environment."""

from typing import Any

from pettingzoo import AECEnv

from arena.environments.base import OneGame
from games.compiler import Array
from games.game import Game

AGENTS = ("player_0", "player_1")


class TwoAgents(OneGame, AECEnv):
    """An illegal action raises `InputError` and changes nothing."""

    def __init__(self, game: Game, max_plies: int | None, render_mode: str | None) -> None:
        super().__init__(game, max_plies, render_mode)
        self.possible_agents = [*AGENTS]
        self.agents: list[str] = []
        pairs = {agent: self._new_spaces() for agent in AGENTS}
        self.observation_spaces = {agent: pair[0] for agent, pair in pairs.items()}
        self.action_spaces = {agent: pair[1] for agent, pair in pairs.items()}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a game, from the option `position` if there is one. Nothing in it is random."""
        self._begin((options or {}).get("position", self.game.start_text))
        self.agents = [*AGENTS]
        self.agent_selection = AGENTS[self.position.player]
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, Array]:
        return self._observation(AGENTS.index(agent))

    def step(self, action: Any) -> None:
        if not self.agents:
            raise self._needs_reset()
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        reward, has_ended, is_cut_short = self._play(action)
        self.agent_selection = AGENTS[self.position.player]
        self.rewards = {agent: reward if agent == mover else 0 - reward for agent in AGENTS}
        self.terminations = dict.fromkeys(AGENTS, has_ended)
        self.truncations = dict.fromkeys(AGENTS, is_cut_short)
        self._accumulate_rewards()

    def close(self) -> None:
        """It holds nothing that needs releasing."""
