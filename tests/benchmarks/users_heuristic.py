"""Measures a user's heuristic in our searches: `python -m tests.benchmarks.users_heuristic`.

Rates are nodes for each second of processor time, in six fifteen-puzzles of 50 random moves. The
sides take turns, and each one's best round counts. The function is Manhattan distance.
"""

import heapq
import itertools

import bots
import games
from tests.benchmarks.users_code import best_rates, report

POSITIONS = [games.load("puzzle15").shuffle(seed, 50) for seed in range(6)]
COMPILED_NODES, INTERPRETED_NODES = 1_000_000, 20_000


def manhattan(position):
    total, grid = 0, position.grid
    for row in range(4):
        for column in range(4):
            if tile := grid[row, column]:
                total += abs((tile - 1) // 4 - row) + abs((tile - 1) % 4 - column)
    return total


def our_search(name, heuristic, nodes):
    bot = bots.load(name, heuristic=heuristic)
    bot.prepare(POSITIONS[0].game)
    return lambda: sum(bot.choose(each, bots.Limits(nodes=nodes)).nodes for each in POSITIONS)


def plain_astar(start):
    """Count nodes as ours does, and like it take the newest of equal priority."""
    order, nodes = itertools.count(0, -1), 1
    frontier, fewest = [(manhattan(start), next(order), 0, start, None)], {start.key: 0}
    while nodes < INTERPRETED_NODES:
        _, _, cost, position, came_from = heapq.heappop(frontier)
        if position.outcome():
            break
        for child in map(position.play, position.legal_moves()):
            key = child.key
            nodes += key != came_from
            if cost + 1 < fewest.get(key, cost + 2):
                fewest[key], priority = cost + 1, cost + 1 + manhattan(child)
                heapq.heappush(frontier, (priority, next(order), cost + 1, child, position.key))
    return nodes


if __name__ == "__main__":
    for name in ("astar", "idastar"):
        sides = (
            our_search(name, x, COMPILED_NODES) for x in (bots.compiled(manhattan), "manhattan")
        )
        report(f"{name}, compiled, against our own Manhattan distance", *best_rates(*sides))
    compiled, interpreted, plain = best_rates(
        our_search("astar", bots.compiled(manhattan), INTERPRETED_NODES),
        our_search("astar", manhattan, INTERPRETED_NODES),
        lambda: sum(map(plain_astar, POSITIONS)),
    )
    report("astar, compiled, against a plain Python A* with the same function", compiled, plain)
    report("astar, interpreted, against the same", interpreted, plain)
