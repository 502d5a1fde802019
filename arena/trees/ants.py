"""Replays an ant colony: the tree of all its walks, and the pheromone that the best ones lay."""

from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from arena.trees.puzzle import SolutionReplay
from arena.trees.replay import DONE, Look, Node, Table
from arena.wording.numbers import counted
from engines.puzzles import trace


@dataclass(slots=True, eq=False)
class WalkedNode(Node):
    h: float = 0.0
    visits: list[int] = field(default_factory=list)
    """The steps at which an ant came."""
    pheromones: list[tuple[int, float]] = field(default_factory=list)
    """What lay on its move at each step that looked."""

    def pheromone(self, at: int) -> float:
        place = bisect_right(self.pheromones, at, key=itemgetter(0))
        return self.pheromones[place - 1][1] if place else 0.0


class AntsReplay(SolutionReplay[WalkedNode]):
    unit, landmark = "move", "ant"

    def read(self, steps: list[tuple[Any, ...]]) -> None:
        path = [WalkedNode(None, 0, 0)]
        self._rounds: list[int] = []
        for step in map(trace.Step._make, steps):
            now, length = len(self.steps), len(path) - 1
            if step.kind in (trace.ANT, trace.ROUND):
                del path[1:]
                (self.landmarks if step.kind == trace.ANT else self._rounds).append(now)
            elif step.g <= length:
                del path[step.g + 1 :]
            else:
                known = (each for each in path[-1].children if each.move == step.move)
                path.append(next(known, None) or WalkedNode(path[-1], step.move, now))
                path[-1].pheromones.append((now, step.weight))
            if step.kind in (trace.ANT, trace.MOVE):
                path[-1].h = step.h
                path[-1].visits.append(now)
            self.nodes += step.kind == trace.MOVE
            self.add(step.kind, path[-1], (step, length))

    def look(self, node: WalkedNode, at: int) -> Look:
        pheromone = node.pheromone(at)
        style: Any = "goal" if self.is_goal(node) else "second" if pheromone else "first"
        note = f"{bisect_right(node.visits, at)}×  h {node.h:g}"
        return Look(self.name_of(node), note, style, f"pheromone {pheromone:.1f}" * bool(pheromone))

    def tally(self, at: int) -> str:
        ants, rounds = bisect_right(self.landmarks, at), bisect_right(self._rounds, at)
        return f"ant {ants:,}, {counted(rounds, 'round')} done"

    def legend(self) -> tuple[str, str]:
        return (
            "Each box has the tile that slides, how often ants came, and the estimate h.",
            "An orange move had pheromone when it was last taken. A solution is bold.",
        )

    def table(self, at: int, most: int) -> Table:
        rows: list[tuple[Node | None, tuple[str, ...]]] = [
            (node, (self.name_of(node), f"{node.ply}", f"{node.h:g}", f"{node.pheromone(at):.1f}"))
            for node in self.steps[at].node.path(most)
        ]
        return Table("The walk", ("Move", "g", "h", "Pheromone"), rows, len(rows) - 1)

    def describe(self, node: WalkedNode, at: int) -> str:
        visits = counted(bisect_right(node.visits, at), "visit")
        return (
            f"This position has had {visits}, and seems {node.h:g} moves from the goal. Its move "
            f"had {node.pheromone(at):.1f} of pheromone when it was last taken."
        )

    def explain(self, at: int) -> tuple[str, str]:
        kind, node, _, facts = self.steps[at]
        if kind == DONE:
            return self.ending()
        step, length = facts
        if kind == trace.ANT:
            return f"Ant {bisect_right(self.landmarks, at):,}", (
                "An ant sets out. It draws each move by chance, favouring those with pheromone "
                "and those that look nearer the goal."
            )
        if kind == trace.ROUND:
            return "End of a round", (
                f"The round's best walk, of {counted(step.g, 'move')}, lays {step.weight:.1f} of "
                "pheromone on each. Then all pheromone evaporates a little."
            )
        if kind == trace.DEPOSIT:
            return (
                "Deposit",
                f"The pheromone on sliding {self.name_of(node)} is now {step.weight:.1f}.",
            )
        drawn = f"The ant draws a move that had a chance of {step.rank:.0%}"
        if step.g <= length:
            loop = counted(length + 1 - step.g, "move")
            return "Loop", f"{drawn}. It has been here before, so it forgets the loop of {loop}."
        text = f"{drawn}: it slides {self.name_of(node)}, with {step.weight:.1f} of pheromone."
        if self.is_goal(node):
            return "Goal", f"{text} That reaches the goal, in {counted(node.ply, 'move')}."
        return "Move", f"{text} The estimate is now {step.h:g}."
