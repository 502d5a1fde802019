"""A*: always expand the position whose moves so far, plus those still estimated, are fewest."""

import heapq

import numpy as np

import bots


@bots.compiled
def heuristic(position):
    """The Manhattan distance: how far each tile is from home, as if no other were in its way."""
    width, homes, distance = len(position.goal), np.argsort(position.goal.flatten()), 0
    for cell, tile in enumerate(position.grid.flat):
        if tile != 0:
            home = homes[tile]
            distance += abs(cell // width - home // width) + abs(cell % width - home % width)
    return distance


@bots.compiled
def astar(start):
    """Return a shortest solution, and how many positions were generated."""
    nodes = [(start, 0, start.legal_moves()[0])]  # Each with its parent, and the move from there.
    frontier, fewest_moves = [(heuristic(start), 0, 0)], {start: 0}
    while True:
        _, moves_made, node = heapq.heappop(frontier)
        position = nodes[node][0]
        if position.outcome() is not None:
            break
        for move in position.legal_moves():
            child, cost = position.play(move), moves_made + 1
            if child not in fewest_moves or cost < fewest_moves[child]:
                fewest_moves[child] = cost
                heapq.heappush(frontier, (cost + heuristic(child), cost, len(nodes)))
                nodes.append((child, node, move))
    solution = []
    while node != 0:
        _, node, move = nodes[node]
        solution.append(move)
    return solution[::-1], len(nodes)


def choose(position, limits):
    solution, nodes = astar(position)
    return bots.Choice(solution[0], 1.0, solution, nodes)
