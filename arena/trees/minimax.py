"""Replays minimax and alpha-beta.

The engine scores each node for its mover. Here every value is for the player at the root, as in
the textbooks: that player is MAX, and the other MIN.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from arena.trees.replay import DONE, NEVER, Look, Node, Replay, Table
from arena.wording.choices import line_text
from arena.wording.numbers import counted
from engines import scores
from engines.alphabeta import trace
from engines.scores import INFINITY
from games.rules import NO_MOVE

EXACT = (trace.EVALUATED, trace.GAME_OVER, trace.DRAW, trace.DATABASE)
SHORTCUTS = {
    trace.DRAW: ("Draw", "The position repeats or is drawn by rule"),
    trace.DATABASE: ("Endgame database", "The endgame database knows this position"),
    trace.MATE_DISTANCE: ("Mate distance pruning", "No win from here is as quick as one found"),
    trace.TABLE: ("Transposition", "The table holds an earlier search of this position"),
    trace.REVERSE_FUTILITY: (
        "Reverse futility pruning",
        "{mover} is too far ahead to be caught in the plies that are left",
    ),
    trace.NULL_MOVE: ("Null-move pruning", "Even passing is good enough for {mover}"),
    trace.PROBCUT: ("ProbCut", "A shallow look ends far outside the window"),
    trace.MULTI_CUT: ("Multi-cut", "Several moves look good enough for {mover}"),
}
"""The name and the cause of each way to leave a node without searching its moves."""
TINY = 1e-300
"""A null window around a user's 0 ends at the least of floats, which is no use to print."""


@dataclass(slots=True, eq=False)
class SearchedNode(Node):
    """Its scores are for its own mover."""

    depth: int = 0
    alpha: int = -INFINITY
    beta: int = INFINITY
    side_search: int = trace.MAIN_SEARCH
    is_repeat: bool = False
    is_repeated: bool = False
    """Its score was only a probe, and its move is searched again."""
    stand_pat: int | None = None
    closed: int = NEVER
    reason: int = trace.SEARCHED
    score: int = 0

    @property
    def sign(self) -> int:
        return -1 if self.ply % 2 else 1

    @property
    def counts(self) -> bool:
        """Whether its parent takes its score as that of a move."""
        return not (self.is_repeated or self.side_search or self.move == NO_MOVE)

    @property
    def is_cut_off(self) -> bool:
        return self.reason == trace.SEARCHED and self.score >= self.beta and bool(self.children)


class MinimaxReplay(Replay[SearchedNode]):
    def read(self, steps: list[tuple[Any, ...]]) -> None:
        self.has_windows = self.search == "alphabeta"
        self.landmark = "cut-off" if self.has_windows else "first move"
        path: list[SearchedNode] = []
        for step in map(trace.Step._make, steps):
            now = len(self.steps)
            if step.kind == trace.ENTER:
                path[step.ply :] = [self._enter(step, path[step.ply - 1] if step.ply else None)]
            node = path[step.ply]
            if step.kind == trace.STAND_PAT:
                node.stand_pat = step.score
                continue
            if step.kind != trace.ENTER and not step.side_search:
                node.closed, node.reason, node.score = now, step.kind, step.score
                if node.is_cut_off if self.has_windows else node.ply == 1:
                    self.landmarks.append(now)
            self.add(step.kind, node)

    def _enter(self, step: trace.Step, parent: SearchedNode | None) -> SearchedNode:
        self.nodes += 1
        node = SearchedNode(parent, step.move if parent else 0, len(self.steps))
        node.depth, node.alpha, node.beta = step.depth, step.alpha, step.beta
        node.side_search = step.side_search if parent else trace.MAIN_SEARCH
        for before in parent.children[-2:-1] if parent else ():
            if (before.move, before.side_search) == (node.move, node.side_search):
                before.is_repeated = node.is_repeat = True
        return node

    def look(self, node: SearchedNode, at: int) -> Look:
        style: Any = "second" if node.ply % 2 else "first"
        if node.closed <= at:
            style = style if node.counts else "skipped"
            note = self._result(node)
        else:
            best = self._best(node, at)
            note = "" if best is None else self._bounded(node, 1, best)
        detail = self._window(node, at) if self.has_windows else _role(node)
        return Look(self.name_of(node), note, style, detail)

    def best_child(self, node: SearchedNode, at: int) -> SearchedNode | None:
        done = (each for each in node.children if each.closed <= at and each.counts)
        best = min(done, key=lambda child: child.score, default=None)
        stands = best and node.stand_pat is not None and node.stand_pat >= -best.score
        return None if stands else best

    def unsearched(self, node: SearchedNode, at: int) -> str:
        if node.depth <= 0 or not node.children or node.children[0].born > at:
            return ""
        left = self._moves_left(node, at)
        word = "to come" if node.closed > at else "cut off" if node.is_cut_off else "pruned"
        return f"{left} {word}" if left else ""

    def tally(self, at: int) -> str:
        return counted(bisect_right(self.landmarks, at), "cut-off") if self.has_windows else ""

    def is_minor(self, node: SearchedNode) -> bool:
        return node.parent is not None and node.parent.depth <= 0

    def legend(self) -> tuple[str, str]:
        mover, other = (self.game.sides[self.position.player ^ side] for side in (0, 1))
        return (
            f"{mover} takes the highest value at blue nodes, {other} the lowest at orange ones.",
            "≤ or ≥ marks a value of which only a bound is known. The best line is bold.",
        )

    def table(self, at: int, most: int) -> Table:
        rows: list[tuple[Node | None, tuple[str, ...]]] = []
        for node in self.steps[at].node.path(most):
            window = self._bounds(node, at) if self.has_windows else ()
            cells = self.name_of(node), _role(node), *window, self.look(node, at).note
            rows.append((node, cells))
        headings = ("Move", "Turn", *("α", "β") * self.has_windows, "Value")
        return Table("The line being searched", headings, rows, len(rows) - 1)

    def describe(self, node: SearchedNode, at: int) -> str:
        if node.closed <= at:
            return f"{self._leaving(node)[1]} {self._effect(node)}".strip()
        return self._entering(node)[1]

    def explain(self, at: int) -> tuple[str, str]:
        kind, node, *_ = self.steps[at]
        if kind == DONE:
            return self._ending()
        if kind == trace.ENTER:
            return self._entering(node)
        if node.closed != at:
            return "Shallow search ends", (
                "This position has had a shallow search, whose result decides whether its moves "
                "are searched, and how deeply."
            )
        return self._leaving(node)[0], self.describe(node, at)

    def _entering(self, node: SearchedNode) -> tuple[str, str]:
        parent, mover = node.parent, self.mover(node)
        if parent is None:
            return self._starting(node)
        other, move = self.mover(parent), self.name_of(node)
        title, text = f"Try {move}", f"{other} tries {move}."
        if node.move == NO_MOVE:
            title, text = "Null move", f"{other} passes: if that is enough, a move will be too."
        elif node.is_repeat:
            title, text = "Search again", f"{move} beat the probe, so it is searched again."
        elif node.side_search == trace.PROBCUT_SEARCH:
            title, text = ("ProbCut", f"{other} tries {move} in a shallow search first.")
        elif node.side_search:
            title, text = "Singular search", f"Is {move} nearly as good as the table's move?"
        elif parent.depth <= 0:
            title = "Quiescence"
            text = f"Beyond the horizon, {other} tries {move}, so that no exchange is cut in half."
        elif node.depth != parent.depth - 1:
            is_less = node.depth < parent.depth - 1
            why = "it is unlikely to matter" if is_less else "it is forcing or clearly the best"
            text = f"{other} tries {move}, at {'less' if is_less else 'more'} depth, as {why}."
        if node.depth > 0:
            text += f" {mover} is to move, with {counted(node.depth, 'ply')} left."
        elif parent.depth > 0:
            text += " This is the horizon."
        return title, f"{text} {self._why_window(node)}".strip()

    def _starting(self, node: SearchedNode) -> tuple[str, str]:
        mover, other = (self.game.sides[self.position.player ^ side] for side in (0, 1))
        ahead = counted(node.depth, "ply")
        text = f"The search starts again, to look {ahead} ahead with what it has learned."
        if node.born == 0:
            text = (
                f"The search looks {ahead} ahead. Values are for {mover} (MAX), who takes the "
                f"highest; {other} (MIN) takes the lowest."
            )
        if (node.alpha, node.beta) != (-INFINITY, INFINITY):
            text += f" It guesses that the value is within {self._window(node, node.born)}."
        elif self.has_windows and node.born == 0:
            text += " Neither is sure of anything yet, so α is -∞ and β is +∞."
        return f"Depth {node.depth}", text

    def _why_window(self, node: SearchedNode) -> str:
        if not self.has_windows or (node.alpha, node.beta) == (-INFINITY, INFINITY):
            return ""
        alpha, beta = self._bounds(node, node.born)
        if node.beta - node.alpha == 1:
            return f"The null window only asks whether the value is above {alpha}."
        mover, other = (self.game.sides[self.position.player ^ side] for side in (0, 1))
        sure = [f"{mover} can get α = {alpha}"] * (alpha != "-∞")
        sure += [f"{other} can hold it to β = {beta}"] * (beta != "+∞")
        return f"Elsewhere, {' and '.join(sure)}."

    def _leaving(self, node: SearchedNode) -> tuple[str, str]:
        mover, result = self.mover(node), self._result(node)
        if node.reason in SHORTCUTS:
            title, cause = SHORTCUTS[node.reason]
            return title, f"{cause.format(mover=mover)}, so its value is {result}."
        if not node.children and (outcome := self.position_of(node).outcome()):
            return "Game over", f"The game is over ({outcome.reason}), so its value is {result}."
        if not node.children:
            whose = "Your" if self.settings.get("spread") else "The"
            return "Evaluate", f"{whose} evaluation gives {result}."
        best = self.best_child(node, node.closed)
        if best is None:
            return "Stand pat", f"No capture helps {mover}, so the evaluation stands: {result}."
        move, value = self.name_of(best), self._value(-node.sign * best.score)
        if node.is_cut_off:
            title, sentence = self._cutting_off(node, move, value)
            firm = f" Fail-firm passes on only {result}." * (node.score != -best.score)
            return title, sentence + firm
        extreme = "lowest" if node.ply % 2 else "highest"
        if node.score <= node.alpha:
            bound = "below β" if node.ply % 2 else "above α"
            return "Back up", f"No move of {mover}'s gets {bound}, so the value is only {result}."
        return "Back up", f"{mover} takes the {extreme} value of its moves: {value}, by {move}."

    def _cutting_off(self, node: SearchedNode, move: str, value: str) -> tuple[str, str]:
        name, side = ("α", "≤") if node.ply % 2 else ("β", "≥")
        fact = f"{move} gives {value} {side} {name} = {self._value(node.sign * node.beta)}"
        if node.parent is None:
            return "Fail high", f"{fact}, so the guess at the window was too low."
        left = self._moves_left(node, node.closed) if node.depth > 0 else 0
        saving = f", so {counted(left, 'move')} can be skipped" if left else ""
        why = f"{self.mover(node.parent)} does at least as well elsewhere and will not come here"
        if node.depth > 0 and not left:
            saving = ", but no move is left to skip"
        return f"{name} cut-off", f"{fact}. {why}{saving}."

    def _effect(self, node: SearchedNode) -> str:
        """Say what a node's value does to its parent."""
        parent = node.parent
        if parent is None or node.side_search or node.move == NO_MOVE:
            return ""
        if node.is_cut_off and not node.is_repeated:
            return ""  # The cut-off has said it.
        if node.is_repeated:
            return "That was only a probe, and it shows that the move needs a full search."
        mover, score = self.mover(parent), -node.score
        before = self._best(parent, node.closed - 1)
        if before is not None and score <= before:
            return f"{mover} already has {self._value(parent.sign * before)}, and keeps that."
        name, other = ("β", "α") if parent.ply % 2 else ("α", "β")
        if score >= parent.beta:
            return f"For {mover}, that reaches {other}: a cut-off follows."
        if self.has_windows and score > parent.alpha:
            change = "falls" if parent.ply % 2 else "rises"
            return f"It is {mover}'s best so far, so {name} {change} to it."
        return f"It is {mover}'s best here so far."

    def _ending(self) -> tuple[str, str]:
        choice, nodes = self.choice, counted(self.nodes, "node")
        line = line_text(self.position, choice.line)
        if choice.nodes > self.nodes:
            rest = counted(choice.nodes - self.nodes, "more node")
            return "Done", f"The endgame solver took over for {rest}, unrecorded. It plays {line}."
        if self.root.closed != NEVER:
            value = self._result(self.root)
            return "Done", f"After {nodes}, the value is {value} and the best line is {line}."
        found = f" So far the best line is {line}." if choice.depth else " Try a lower depth."
        cause = "the recording is full" if self.nodes >= self.most_nodes else "that is its limit"
        return "Cut short", f"The search stops at {nodes}, as {cause}.{found}"

    def _moves_left(self, node: SearchedNode, at: int) -> int:
        tried = {each.move for each in self.children(node, at) if not each.side_search}
        return len({*self.position_of(node).play_on().move_codes()} - tried)

    def _best(self, node: SearchedNode, at: int) -> int | None:
        """Return the best score that the node's mover has found by a step."""
        child = self.best_child(node, at)
        return -child.score if child else node.stand_pat if at > node.born else None

    def _bounds(self, node: SearchedNode, at: int) -> tuple[str, str]:
        best = self._best(node, at)
        alpha = best if best is not None and node.alpha < best < node.beta else node.alpha
        low, high = sorted((node.sign * alpha, node.sign * node.beta))
        return self._value(low), self._value(high)

    def _window(self, node: SearchedNode, at: int) -> str:
        return "[{}, {}]".format(*self._bounds(node, at))

    def _result(self, node: SearchedNode) -> str:
        is_exact = node.reason in EXACT or (node.reason == trace.SEARCHED and not node.children)
        side = 0 if is_exact else (node.score >= node.beta) - (node.score <= node.alpha)
        return self._bounded(node, side, node.score)

    def _bounded(self, node: SearchedNode, side: int, score: int) -> str:
        return {1: "≥ ", -1: "≤ ", 0: ""}[side * node.sign] + self._value(node.sign * score)

    def _value(self, score: int) -> str:
        if abs(score) >= INFINITY:
            return "+∞" if score > 0 else "-∞"
        spread, any_move = self.settings.get("spread", 0), [self.position.move_codes()[0]]
        found = scores.candidate(self.game, score, any_move, spread)
        end = "win" if score > 0 else "loss"
        if found.score is None:
            return f"{end} in {abs(found.mate)}" if found.mate else end
        if abs(found.score) < TINY:
            return "0"
        if abs(score) >= scores.DECIDED:
            return f"{end} by {abs(found.score):g}"
        return format(found.score, "+.4g" if spread else "+.2f")


def _role(node: SearchedNode) -> str:
    return "MIN" if node.ply % 2 else "MAX"
