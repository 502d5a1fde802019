"""The environments pass their libraries' own tests, and play the games that `Position` does."""

import copy
import subprocess
import sys

import numpy as np
import pytest

import arena
import games
from games.plumbing import extras

check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env
pettingzoo_tests = pytest.importorskip("pettingzoo.test")

TWO_PLAYER = [name for name in games.names() if not games.load(name).is_puzzle]
# These advise against what PettingZoo's own board games do, which it exempts by name.
ADVICE = (
    "Observation is not a NumPy|Observation space for each agent|Observation numpy array is all"
)
pytestmark = pytest.mark.filterwarnings(f"ignore:{ADVICE}", "ignore:.*not having a spec")


@pytest.mark.parametrize("name", TWO_PLAYER)
def test_pettingzoo_accepts_it(name):
    pettingzoo_tests.api_test(arena.environment(name), num_cycles=400)
    pettingzoo_tests.seed_test(lambda: arena.environment(name), num_cycles=20)


@pytest.mark.parametrize("name", games.names())
def test_gymnasium_accepts_it(name):
    opponent = "random" if name in TWO_PLAYER else None
    check_env(arena.environment(name, opponent=opponent, render_mode="ansi"))


def test_two_agents_each_see_their_own_side_and_reward():
    env = arena.environment("tictactoe", render_mode="ansi")
    env.reset(options={"position": "XX.OO...."})
    mover, waiter = env.observe("player_0"), env.observe("player_1")
    assert (mover["observation"] == waiter["observation"][::-1]).all()
    assert (mover["action_mask"].sum(), waiter["action_mask"].sum()) == (5, 0)
    for action in (0, 10, None):
        with pytest.raises(games.InputError, match="action"):
            env.step(action)
    copy.deepcopy(env).step(8)
    env.step(env.to_action("C3"))
    assert env.render() == "X X X\nO O .\n. . ."
    ends = {}
    for agent in env.agent_iter():
        ends[agent] = env.last()[1:4]
        env.step(None)
    assert ends == {"player_0": (1, True, False), "player_1": (-1, True, False)}
    with pytest.raises(games.InputError, match=r"call reset\(\)"):
        env.step(0)


def episode(env, seed):
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    while True:
        assert (env.action_masks() == info["action_mask"]).all()
        _, reward, ended, cut_short, info = env.step(env.action_space.sample(info["action_mask"]))
        if ended or cut_short:
            return reward, cut_short, info["player"], env.position.history
        assert reward == 0


def test_the_reward_against_a_bot_is_the_agent_s_result_on_either_side():
    env, seen = arena.environment("tictactoe", opponent="random"), set()
    for seed in range(40):
        reward, _, player, _ = played = episode(env, seed)
        assert reward == {player: 1, 1 - player: -1, None: 0}[env.position.outcome().winner]
        assert episode(env, seed) == played
        seen.add((reward, player))
    assert seen >= {(1, 0), (1, 1), (-1, 0), (-1, 1)}


def test_an_illegal_action_loses_and_one_outside_the_space_is_refused():
    env = arena.environment("tictactoe", opponent="random", player=1)
    observation, _ = env.reset(seed=1)
    with pytest.raises(games.InputError, match="from 0 to 9, not 10"):
        env.step(10)
    _, reward, ended, _, info = env.step(np.array(observation["observation"][1].argmax()))
    assert (reward, ended, info["illegal_action"], env.position.ply) == (-1, True, True, 1)
    with pytest.raises(games.InputError, match=r"call reset\(\)"):
        env.step(0)


def test_the_opponent_may_be_a_function():
    env = arena.environment("tictactoe", opponent=lambda position, limits: "b2", player=1)
    env.reset()
    assert env.position.history == ("b2",)


def test_a_puzzle_is_solved_or_cut_short():
    env = arena.environment("puzzle8", shuffle=1, max_plies=1)
    assert {episode(env, seed)[:2] for seed in range(20)} == {(1, False), (0, True)}


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("puzzle8", {"opponent": "random"}, "takes no opponent"),
        ("tictactoe", {"opponent": "astar"}, "does not suit"),
        ("tictactoe", {"player": 1}, "needs opponent="),
        ("tictactoe", {"opponent": "random", "player": 2}, "from 0 to 1"),
        ("tictactoe", {"shuffle": 3}, "is for puzzles"),
        ("tictactoe", {"render_mode": "rgb_array"}, "unknown render mode"),
    ],
)
def test_bad_options_are_refused(name, options, reason):
    with pytest.raises(games.InputError, match=reason):
        arena.environment(name, **options)


def test_a_missing_library_is_named_with_its_command(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", {"pip": object()}.get)
    with pytest.raises(games.InputError, match=r"needs pettingzoo: .* pip install"):
        arena.environment("tictactoe")
    with pytest.raises(games.InputError, match=r"needs gymnasium: .* pip install"):
        arena.environment("puzzle8")


def test_importing_arena_imports_nothing_else_of_ours():
    script = "import arena, sys; assert not {'games', 'numpy'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True)
