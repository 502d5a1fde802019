"""The page's figures."""

import statistics
from collections import defaultdict
from functools import partial
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from arena.bench.ablation import Ablation
from arena.bench.measure import Run
from arena.bench.runner import Finding
from arena.bench.strength import Strength
from arena.bench.turing import TuringTest
from arena.pages.figures import COLOURS, INK, svg
from arena.wording.numbers import compact, shortened

MARKERS = "os^Dv"
NAMED_COLOURS = ("#d81b8c", "#111111", "#7b3fd4", "#2f9461")
"""Unlike the shades of our own searches."""
DARKENING = 0.8


def plot(finding: Finding) -> Markup | None:
    """Draw one part of the findings, if it has anything to draw."""
    if isinstance(finding, Ablation):
        return svg(partial(_nodes_by_depth, finding), height=5)
    if isinstance(finding, Strength):
        return svg(partial(_elo_by_time, finding))
    if isinstance(finding, TuringTest):
        return None
    runs = [run for run in finding if any(each.solved and each.nodes for each in run.trials)]
    if not runs:
        return None
    if runs[0].suite.game.is_puzzle:
        return svg(partial(_nodes_by_length, runs), height=4.5)
    return svg(partial(_effort, runs), height=3)


def _nodes_by_depth(ablation: Ablation, axes: Axes) -> None:
    shown = ablation.variants
    shades = matplotlib.colormaps["turbo"]
    for index, variant in enumerate(shown):
        *shade, _ = shades(0.06 + 0.9 * (index - 1) / max(len(shown) - 2, 1))
        colour = [DARKENING * part for part in shade] if index else INK
        depths = range(1, len(variant.nodes) + 1)
        marker = MARKERS[index % len(MARKERS)]
        axes.plot(
            depths, variant.nodes, color=colour, marker=marker, markersize=4, label=variant.name
        )
    for index, variant in enumerate(ablation.counted[len(shown) :]):
        depths, label = range(1, len(variant.nodes) + 1), shortened(variant.name)
        colour, marker = NAMED_COLOURS[index % len(NAMED_COLOURS)], MARKERS[index % len(MARKERS)]
        axes.plot(depths, variant.nodes, "--", color=colour, lw=2.5, marker=marker, label=label)
    _label_nodes(axes, "Depth, in plies", "Nodes for one position")


def _nodes_by_length(runs: list[Run], axes: Axes) -> None:
    for index, run in enumerate(runs):
        by_length = defaultdict(list)
        for trial in run.trials:
            if trial.length and trial.nodes:
                by_length[trial.shortest or trial.length].append(trial.nodes)
        lengths = sorted(by_length)
        nodes = [statistics.geometric_mean(by_length[length]) for length in lengths]
        axes.plot(
            lengths, nodes, label=shortened(run.bot), markersize=4, **_style(index, len(runs))
        )
    _label_nodes(axes, "Length of the shortest solution", "Nodes, where solved")


def _effort(runs: list[Run], axes: Axes) -> None:
    for index, run in enumerate(runs):
        solved = sorted(max(trial.nodes, 1) for trial in run.trials if trial.solved)
        repeats = len(run.trials) // len(run.suite.cases)
        counts = [number / repeats for number in range(1, len(solved) + 1)]
        axes.plot(
            counts, solved, label=shortened(run.bot), markersize=4, **_style(index, len(runs))
        )
    _label_nodes(axes, "Problems solved, cheapest first", "Nodes spent on the problem")


def _elo_by_time(strength: Strength, axes: Axes) -> None:
    names = list(dict.fromkeys(each.bot for each in strength.ratings))
    for index, name in enumerate(names):
        own = [each for each in strength.ratings if each.bot == name]
        # A little apart, so that the intervals do not cover each other.
        times = [each.seconds * 1.02 ** (index - (len(names) - 1) / 2) for each in own]
        style = _style(index, len(names))
        axes.plot(times, [each.elo for each in own], label=shortened(name), **style)
        for seconds, each in zip(times, own, strict=True):
            if each.low is not None and each.high is not None:
                axes.vlines(seconds, each.low, each.high, color=style["color"], alpha=0.5)
    axes.set(xscale="log", xlabel="Thinking time for each move", ylabel="Elo, with 95% intervals")
    ticks = sorted({each.seconds for each in strength.ratings})
    axes.set_xticks(ticks, [f"{1000 * seconds:g} ms" for seconds in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    _legend(axes)


def _style(index: int, lines: int) -> dict[str, Any]:
    """Beyond the palette, the last lines echo the colours of those just before them, dashed."""
    extra = lines - len(COLOURS)
    is_echo = index >= len(COLOURS)
    colour = COLOURS[(index - extra if is_echo else index) % len(COLOURS)]
    return {"color": colour, "marker": "s" if is_echo else "o", "ls": "--" if is_echo else "-"}


def _label_nodes(axes: Axes, across: str, up: str) -> None:
    axes.set(yscale="log", xlabel=across, ylabel=up)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: compact(value)))
    axes.yaxis.set_minor_locator(NullLocator())
    low, high = axes.get_ylim()
    if high < 20 * low:
        axes.set_ylim(low / 4, high * 4)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(axes)


def _legend(axes: Axes) -> None:
    lines = axes.get_lines()
    # Without the space, matplotlib would hide a name that starts with an underscore.
    axes.legend(
        lines,
        [f" {line.get_label()}" for line in lines],
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
    )
