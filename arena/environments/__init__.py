"""Every game as an environment for reinforcement learning, in PettingZoo's or Gymnasium's form."""

from typing import Any

import games
from bots.players import PlayerLike
from games.errors import InputError
from games.game import Game
from games.plumbing.extras import require


def environment(
    game: str | Game,
    *,
    opponent: PlayerLike | None = None,
    player: int | None = None,
    shuffle: int | None = None,
    max_plies: int | None = None,
    render_mode: str | None = None,
) -> Any:
    """Return a PettingZoo AEC environment or, with an opponent or for a puzzle, a Gymnasium one.

    `player` is the agent's side against the opponent, by default drawn for each game. `shuffle`
    is how many random moves from its goal a puzzle starts, by default at any position.
    """
    chosen = game if isinstance(game, Game) else games.load(game)
    if chosen.is_puzzle and opponent is not None:
        raise InputError(f"{chosen.name} is a puzzle, so it takes no opponent")
    if player is not None and opponent is None:
        raise InputError("player= is the agent's side against an opponent, so it needs opponent=")
    if shuffle is not None and not chosen.is_puzzle:
        raise InputError(f"shuffle= is for puzzles, and {chosen.name} is a two-player game")
    if opponent is None and not chosen.is_puzzle:
        require("pettingzoo", "pettingzoo", "an environment for two agents")
        from arena.environments.two_agents import TwoAgents

        return TwoAgents(chosen, max_plies, render_mode)
    require("gymnasium", "gymnasium", "an environment for one agent")
    from arena.environments.one_agent import OneAgent

    return OneAgent(chosen, opponent, player, shuffle, max_plies, render_mode)
