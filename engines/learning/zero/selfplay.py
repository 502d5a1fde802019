"""Gumbel AlphaZero's self-play: many games at once, so that the network sees one large batch.

Each game has its own search tree. A *round* selects one leaf of every game, evaluates those leaves
together, and backs them up. A finished game gives its place to a new one, so the batch stays full.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engines.evaluation.guide import fill_priors, softmax
from engines.learning.selfplay import PLY
from engines.mcts.guided import expand_and_back_up
from engines.mcts.gumbel import (
    draw_gumbel_noise,
    improve_policy,
    next_root_move,
    sequential_halving,
)
from engines.mcts.nodes import NODE, ROOT, clear
from engines.mcts.settings import Settings
from engines.mcts.steps import back_up, generate_moves, select_leaf_from, step_into
from engines.mcts.workspace import PUCT, new_workspaces
from engines.weights import Arrays
from games.chance import chance, new_dice, roll
from games.compiler import Array, Struct, Token, inline, kernel, struct
from games.compiler.casts import float32, int64
from games.compiler.intrinsics import copy_struct
from games.game import Game
from games.rules import NO_MOVE, ONGOING, Rules, ending, reward, sign

MAX_PLIES = 300
NO_GAME = -1
EXPLORATION = 1.5
DECIDED, SIMULATIONS_ONCE_DECIDED = 0.8, 8
"""As in KataGo, a game whose value has passed this is finished with a small search."""
CERTAIN = 10_000
"""The recorded score of a win, and the recorded share of a move that is sure to be played."""

BatchEvaluation = Callable[[Array], tuple[Array, ...]]
"""Takes a stack of described positions. The first two things returned are values and logits."""


class ParallelGames(NamedTuple):
    """A row of each array belongs to one game."""

    games: Array
    works: Array
    nodes: Array
    keys: Array
    schedule: Array
    schedule_once_decided: Array


def play_games(
    game: Game,
    networks: Sequence[BatchEvaluation],
    seeds: Sequence[int],
    simulations: int,
    at_once: int,
    stop_flag: Array,
    *,
    temperature: float = 1,
    slips: float = 0,
    noisy_plies: int = MAX_PLIES,
) -> list[Arrays]:
    """Play a game for each seed, and return each one's `plies` and `shares`.

    Networks take turns as player 0. A game depends on its seed, and not on the games beside it.
    """
    parallel = _new_games(game, min(at_once, len(seeds)), simulations)
    parallel.works["temperature"], parallel.games["slips"] = temperature, slips
    parallel.games["noisy_plies"] = noisy_plies
    games, token, start = parallel.games, game.require_encoding().token, game.start().state
    unstarted = deque(enumerate(seeds))
    finished: dict[int, Arrays] = {}

    def start_next(row: int) -> None:
        slot, work, (number, seed) = games[row], parallel.works[row], unstarted.popleft()
        slot["number"], slot["opening_plies"] = number, seed % (game.opening_plies + 1)
        slot["is_over"] = slot["share_count"] = slot["plies"] = work["root_ply"] = 0
        work["root_state"], work["dice"] = start, new_dice(seed)

    for row in range(len(games)):
        start_next(row)
    select_leaves = _select_leaves.prepare(game.rules, token, parallel)
    while len(finished) < len(seeds) and not stop_flag[0]:
        while (row := select_leaves(game.rules, token, parallel)) != NO_GAME:
            slot = games[row]
            finished[int(slot["number"])] = {
                "plies": slot["plies"][: slot["length"]].copy(),
                "shares": slot["shares"][: slot["share_count"]].copy(),
            }
            if unstarted:
                start_next(row)
        whose = (games["number"] + parallel.works["root_state"]["player"]) % len(networks)
        for number, evaluate in enumerate(networks):
            if len(waiting := np.flatnonzero((whose == number) & ~games["is_over"])):
                values, logits, *_ = evaluate(games["words"][waiting])
                _expand_and_back_up(token, parallel, waiting, values, logits)
    return [finished[number] for number in sorted(finished)]


def _new_games(game: Game, count: int, simulations: int) -> ParallelGames:
    game_type = struct(
        is_over=np.bool_,
        number=np.int64,
        opening_plies=np.int64,
        slips=np.float64,  # The share of later moves that are random too.
        noisy_plies=np.int64,
        leaf=np.int64,
        leaf_move_count=np.int64,
        root_value=np.float32,
        words=(np.uint64, game.require_encoding().words),
        noise=(np.float32, game.rules.max_moves),
        logits=(np.float32, game.rules.max_moves),
        length=np.int64,
        plies=(PLY, MAX_PLIES),
        share_count=np.int64,
        shares=(np.uint16, MAX_PLIES * game.rules.max_moves),  # Of each legal move in turn.
    )
    games = np.zeros(count, game_type)
    works = new_workspaces(game, Settings(exploration=EXPLORATION), count)
    works["policy"], works["depth_limit"] = PUCT, simulations
    nodes = np.zeros((count, (simulations + 1) * game.rules.max_moves + 1), NODE)
    keys = np.zeros((count, MAX_PLIES + simulations + 1), np.uint64)
    schedules = map(sequential_halving, (simulations, min(simulations, SIMULATIONS_ONCE_DECIDED)))
    return ParallelGames(games, works, nodes, keys, *schedules)


@kernel
def _select_leaves(rules: Rules, encoding: Token, parallel: ParallelGames) -> int:
    """Take each game on until it needs the network. If one ends, stop there and return its row."""
    for row in range(len(parallel.games)):
        game, work = parallel.games[row], parallel.works[row]
        nodes, keys = parallel.nodes[row], parallel.keys[row]
        while not (game.is_over or game.leaf_move_count):
            if work.used == 0:
                _begin_move(rules, game, work, nodes, keys)
            else:
                is_decided = abs(game.root_value) > DECIDED
                schedule = parallel.schedule_once_decided if is_decided else parallel.schedule
                _simulate_or_move(rules, game, work, nodes, keys, schedule)
            if game.is_over:
                return row
            if game.leaf_move_count:
                encoding.describe(work.state, int64(work.state.player), game.words)
    return NO_GAME


@kernel
def _expand_and_back_up(
    encoding: Token, parallel: ParallelGames, waiting: Array, values: Array, logits: Array
) -> None:
    for row, number in enumerate(waiting):
        game, work = parallel.games[number], parallel.works[number]
        moves = work.moves[: game.leaf_move_count]
        fill_priors(encoding, work.state, moves, logits[row], work.temperature, work.ratings)
        expand_and_back_up(
            parallel.nodes[number], work, game.leaf, moves, work.ratings, values[row]
        )
        if game.leaf == ROOT:
            game.root_value = values[row]
        game.leaf_move_count = 0


@inline
def _begin_move(rules: Rules, game: Struct, work: Struct, nodes: Array, keys: Array) -> None:
    """End the game, or play a random move, or make the root the waiting leaf."""
    past, ply = keys[: work.root_ply], game.plies[work.root_ply]
    count = rules.legal_moves(work.root_state, past, work.moves)
    end = ending(rules, work.root_state, past, count)
    if end != ONGOING or work.root_ply == MAX_PLIES - 1:
        ply.move, ply.is_last, game.is_over, game.length = NO_MOVE, True, True, work.root_ply + 1
        ply.score = CERTAIN * reward(rules, work.root_state, end)
    elif work.root_ply < game.opening_plies or chance(work.dice, game.slips):
        ply.is_random = True
        _play(rules, game, work, keys, work.moves[roll(work.dice, count)])
    else:
        clear(nodes[ROOT], ROOT, NO_MOVE)
        copy_struct(work.state, work.root_state)
        if work.root_ply < game.noisy_plies:
            draw_gumbel_noise(game.noise[:count], work.dice)
        else:
            game.noise[:] = 0
        work.used, game.leaf, game.leaf_move_count = 1, ROOT, count


@inline
def _simulate_or_move(
    rules: Rules, game: Struct, work: Struct, nodes: Array, keys: Array, schedule: Array
) -> None:
    improve_policy(nodes, game.root_value, game.logits)
    chosen = next_root_move(nodes, schedule, game.logits, game.noise)
    if nodes[ROOT].visits > schedule.shape[1]:
        _record_policy(game, game.logits[: nodes[ROOT].child_count])
        game.plies[work.root_ply].score = CERTAIN * nodes[chosen].value
        _play(rules, game, work, keys, nodes[chosen].move)
        return
    copy_struct(work.state, work.root_state)
    work.depth = 0
    game.leaf = select_leaf_from(
        rules, nodes, work, keys, step_into(rules, nodes, work, keys, chosen)
    )
    game.leaf_move_count = generate_moves(rules, nodes[game.leaf], work, keys)
    if game.leaf_move_count == 0:
        back_up(nodes, game.leaf, float32(sign(nodes[game.leaf].proven_value)))


@inline
def _record_policy(game: Struct, logits: Array) -> None:
    """Store the search's improved policy, which is the policy head's training target."""
    softmax(logits, 0.0)
    for share in logits:
        game.shares[game.share_count] = CERTAIN * share
        game.share_count += 1


@inline
def _play(rules: Rules, game: Struct, work: Struct, keys: Array, move: int) -> None:
    game.plies[work.root_ply].move, keys[work.root_ply] = move, rules.key(work.root_state)
    rules.play(work.root_state, move)
    work.root_ply += 1
    work.used = 0
