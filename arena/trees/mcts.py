"""Replays Monte Carlo tree search: selection, expansion, playout and back-up."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter
from typing import Any

from arena.trees.replay import DONE, NEVER, Look, Node, Replay, Table, play
from arena.wording.choices import line_text
from arena.wording.numbers import counted
from engines.mcts import trace
from engines.mcts.nodes import UNTRIED
from engines.mcts.workspace import PUCT, RAVE
from games.position import Position

UNVISITED = trace.Step(trace.BACK_UP)
ENDLESS = float(UNTRIED) ** 0.5
"""A score above this is that of a move which must be tried before any other is tried again."""


@dataclass(slots=True, eq=False)
class SampledNode(Node):
    backups: list[tuple[int, trace.Step]] = field(default_factory=list)
    expanded: int = NEVER
    width: int = 0

    def state(self, at: int) -> trace.Step:
        """Return its visits, mean and proof, as the engine had them at a step."""
        place = bisect_right(self.backups, at, key=itemgetter(0))
        return self.backups[place - 1][1] if place else UNVISITED


class MctsReplay(Replay[SampledNode]):
    unit, landmark, ranks_children = "simulation", "simulation", True

    def read(self, steps: list[tuple[Any, ...]]) -> None:
        self._is_guided = self.settings.get("policy") == PUCT
        self._rule = "PUCT" if self._is_guided else "UCB"
        self._playout: tuple[int, list[Position]] = (NEVER, [])
        node = root = SampledNode(None, 0, 0)
        rivals: list[trace.Step] = []
        moves: list[int] = []
        for step in map(trace.Step._make, steps):
            now = len(self.steps)
            match step.kind:
                case trace.RIVAL:
                    rivals.append(step)
                case trace.PLAY:
                    moves.append(step.move)
                case trace.SIMULATION:
                    node, self.nodes = root, self.nodes + 1
                    self.landmarks.append(now)
                    self.add(step.kind, node)
                case trace.SELECT | trace.FIRST_CHILD:
                    known = (each for each in node.children if each.move == step.move)
                    node = next(known, None) or SampledNode(node, step.move, now)
                    self.add(step.kind, node, (step, rivals))
                    rivals = []
                case trace.EXPAND:
                    node.expanded, node.width = now, step.visits
                    self.add(step.kind, node)
                case trace.RESULT:
                    self.add(step.kind, node, (step, moves))
                    moves = []
                case trace.BACK_UP:
                    node.backups.append((now, step))
                    self.add(step.kind, node, step)
                    node = node.parent or root

    def children(self, node: SampledNode, at: int) -> list[SampledNode]:
        return sorted(super().children(node, at), key=lambda child: -child.state(at).visits)

    def best_child(self, node: SampledNode, at: int) -> SampledNode | None:
        children = self.children(node, at)
        if at == self.last and node.ply < len(self.choice.line):
            move = self.choice.line[node.ply]
            for child in children:
                if self.position_of(child).last_move == move and self._is_on_line(node):
                    return child
        return children[0] if children else None

    def _is_on_line(self, node: SampledNode) -> bool:
        moves = [self.position_of(each).last_move for each in node.path()[1:]]
        return moves == self.choice.line[: node.ply]

    def look(self, node: SampledNode, at: int) -> Look:
        state, (kind, current, _, facts) = node.state(at), self.steps[at]
        note = f"{state.visits}×  {_mean(state)}" if node.parent else f"{state.visits}×"
        detail = ""
        if node is current and kind == trace.SELECT:
            detail = f"{self._rule} {_score(facts[0].score)}"
        elif node is current and node.parent and kind in (trace.RESULT, trace.BACK_UP):
            detail = f"result {(facts if kind == trace.BACK_UP else facts[0]).score:+.2f}"
        style: Any = "second" if node.ply % 2 else "first"
        return Look(self.name_of(node), note if state.visits else "new", style, detail)

    def unsearched(self, node: SampledNode, at: int) -> str:
        left = node.width - len(Replay.children(self, node, at)) if node.expanded <= at else 0
        return f"{left} untried" if left else ""

    def legend(self) -> tuple[str, str]:
        return (
            "Each box has its visits, and its mean result for the player who made its move.",
            "A win is about +1, and a loss -1. The most visited come first, and the best is bold.",
        )

    def playout(self, at: int) -> list[Position]:
        kind, node, _, facts = self.steps[at]
        if kind != trace.RESULT:
            return []
        if self._playout[0] != at:
            self._playout = at, [*accumulate(facts[1], play, initial=self.position_of(node))][1:]
        return self._playout[1]

    def table(self, at: int, most: int) -> Table:
        kind, node, _, facts = self.steps[at]
        rows: list[tuple[Node | None, tuple[str, ...]]] = []
        if kind != trace.SELECT or node.parent is None:
            for child in self.children(self.root, at)[:most]:
                state = child.state(at)
                rows.append((child, (self.name_of(child), f"{state.visits}", _mean(state))))
            return Table("The first moves", ("Move", "Visits", "Mean"), rows)
        hint = ("Prior",) if self._is_guided else ("RAVE",) * (self.settings.get("policy") == RAVE)
        known = {each.move: each for each in self.children(node.parent, at)}
        for rival in facts[1][:most]:
            extra = (f"{rival.hint:.0%}" if self._is_guided else f"{rival.hint:+.2f}",) * len(hint)
            name = self.name_move(node.parent, rival.move)
            cells = name, f"{rival.visits}", _mean(rival), *extra, _score(rival.score)
            rows.append((known.get(rival.move), cells))
        headings = ("Move", "Visits", "Mean", *hint, self._rule)
        return Table(f"{self.mover(node.parent)}'s best scores", headings, rows, 0)

    def describe(self, node: SampledNode, at: int) -> str:
        state = node.state(at)
        if node.parent is None:
            return f"{counted(state.visits, 'simulation')} so far went through the start."
        if not state.visits:
            return "No result has come back through this move yet."
        mover = self.mover(node.parent)
        text = (
            f"After {counted(state.visits, 'visit')}, {mover}'s mean result is {state.value:+.2f}."
        )
        return text + (f" It is a proven {_mean(state)} for {mover}." if state.is_proven else "")

    def explain(self, at: int) -> tuple[str, str]:
        kind, node, count, facts = self.steps[at]
        if kind == DONE:
            return "Done", self._ending()
        if kind == trace.SIMULATION:
            return f"Simulation {count:,}", (
                "Each simulation starts at the root, selects a way down the tree, adds to it, "
                "finds a result there, and backs that up."
            )
        if kind == trace.EXPAND:
            why = f"has had {counted(node.state(at).visits, 'visit')}" if node.parent else ""
            leaf = f"{self.name_of(node)} is a leaf that {why}" if why else "The root is a leaf"
            leaf = f"{self.name_of(node)} is a leaf" if self._is_guided and why else leaf
            moves = counted(node.width, "move")
            return (
                "Expansion",
                f"{leaf}, so it gets a child for each of {self.mover(node)}'s {moves}.",
            )
        if kind == trace.FIRST_CHILD:
            is_rated = self.settings.get("policy") == RAVE
            how = "that looks best" if is_rated else "that comes first in a random order"
            return (
                "Expansion",
                f"The simulation steps into {self.name_of(node)}, the new child {how}.",
            )
        if kind == trace.SELECT:
            return "Selection", self._selection(at, node, facts[0])
        if kind == trace.RESULT:
            return self._result(at, node, facts[0].score, len(facts[1]))
        return "Back-up", self._backup(node, facts)

    def _selection(self, at: int, node: SampledNode, chosen: trace.Step) -> str:
        assert node.parent
        text = f"{self.mover(node.parent)} selects {self.name_of(node)}"
        if chosen.score > ENDLESS:
            return f"{text}, which is untried. Every move gets one visit before any gets two."
        text += f", whose {self._rule} score of {_score(chosen.score)} is the highest."
        siblings = (each.state(at) for each in self.children(node.parent, at))
        rivals = (each for each in siblings if each.visits and not each.is_proven)
        favourite = max(rivals, key=lambda rival: rival.value, default=chosen)
        if not chosen.visits:
            hint = f"the network's prior of {chosen.hint:.0%}"
            hint = hint if self._is_guided else "its prior, and its results later in simulations"
            return f"{text} It is untried, so that rests on {hint}."
        if favourite.value <= chosen.value:
            return f"{text} Its mean, {chosen.value:+.2f}, leads too: this is exploitation."
        name = self.name_move(node.parent, favourite.move)
        why = "is worth exploring"
        if self.settings.get("rave"):
            why = "gains more from exploration, its prior and its results as a later move (RAVE)"
        return (
            f"{text} {name} has the better mean, {favourite.value:+.2f} against "
            f"{chosen.value:+.2f}, but after {counted(chosen.visits, 'visit')} this move {why}."
        )

    def _result(self, at: int, node: SampledNode, result: float, plies: int) -> tuple[str, str]:
        name = self.mover(node.parent) if node.parent else self.mover(node)
        value = f"{result if node.parent else -result:+.2f} for {name}"
        if outcome := self.position_of(node).outcome():
            return "Game over", f"The game is over ({outcome.reason}), so the result is {value}."
        if self._is_guided:
            return "Evaluation", f"In place of a playout, the network values the leaf at {value}."
        if not plies:
            return "Evaluation", (
                f"The horizon allows no playout. After any captures, the evaluation gives {value}."
            )
        text = f"Outside the tree, {counted(plies, 'quick move')} follow, drawn by chance."
        ending = "They end the game" if self.playout(at)[-1].outcome() else "There play stops"
        return "Playout", f"{text} {ending}, with a result of {value}."

    def _backup(self, node: SampledNode, state: trace.Step) -> str:
        if node.parent is None:
            return (
                f"The result reaches the root, which has now had {counted(state.visits, 'visit')}."
            )
        mover = self.mover(node.parent)
        text = (
            f"For {mover}, who played {self.name_of(node)}, the result is {state.score:+.2f}. "
            f"After {counted(state.visits, 'visit')} the mean is {state.value:+.2f}."
        )
        proof = f" It is a proven {_mean(state)}, and needs no more."
        return text + (proof if state.is_proven else " The sign changes with each ply.")

    def _ending(self) -> str:
        move, done = line_text(self.position, [self.choice.move]), counted(self.nodes, "simulation")
        if self.root.state(self.last).is_proven:
            return f"After {done} the result is proven, and the search plays {move}."
        visits = [each.visits or 0 for each in self.choice.candidates] or [0]
        why = "the most visited" if visits[0] == max(visits) else "by what has been proven"
        return f"After {done}, the search plays {move}, {why}, with {counted(visits[0], 'visit')}."


def _mean(state: trace.Step) -> str:
    if state.is_proven:
        return "win" if state.proven_value > 0 else "loss" if state.proven_value else "draw"
    return f"{state.value:+.2f}" if state.visits else ""


def _score(score: float) -> str:
    return "∞" if score > ENDLESS else f"{score:+.2f}"
