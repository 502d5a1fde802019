"""Draws matplotlib figures in the pages' style, as inline SVG."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

COLOURS = ("#2f6fd0", "#d9772b", "#2f9461", "#c8453f", "#8662c4", "#2a9aa8", "#b5902a", "#c9609c")
INK = "#5b6472"
GRID = "#d9dde3"

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "plyground",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GRID,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "xtick.color": GRID,
    "ytick.color": GRID,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
}


def svg(draw: Callable[[Axes], object], width: float = 9, height: float = 4) -> Markup:
    """Return what `draw` puts on a figure of this size in inches, ready for a page.

    Labels are plain text, since they may hold bots' names: `$` starts no formula.
    """
    text = io.StringIO()
    # The browser draws the text, so a glyph that matplotlib's font lacks does not matter.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure((width, height), layout="constrained")
        draw(figure.add_subplot())
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, metadata=blank)
    return Markup("<svg" + text.getvalue().partition("<svg")[2])
