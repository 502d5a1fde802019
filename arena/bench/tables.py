"""The findings as tables of text, which the terminal and the page both show."""

from dataclasses import dataclass, field
from typing import Any

from arena.bench.ablation import Ablation
from arena.bench.heuristics import heuristic_verdict
from arena.bench.measure import Run
from arena.bench.runner import Finding
from arena.bench.strength import Strength
from arena.bench.turing import GAMES, TuringTest, Verdict
from arena.wording.numbers import compact, counted, interval_text, signed

NOTHING = "-"


@dataclass(frozen=True)
class Section:
    """One part of a report. The first column is text, and the others are numbers."""

    title: str
    caption: str
    headings: list[str]
    rows: list[list[str]]
    warnings: list[str] = field(default_factory=list)
    verdicts: list[list[str]] = field(default_factory=list)
    """For each of the user's heuristics, a heading and then some sentences."""


def tabulate(finding: Finding) -> Section:
    """Lay out one part of the findings."""
    if isinstance(finding, Ablation):
        return _ablation(finding)
    if isinstance(finding, TuringTest):
        return _turing_test(finding)
    return _strength(finding) if isinstance(finding, Strength) else _suite(finding)


def _suite(runs: list[Run]) -> Section:
    suite, summaries = runs[0].suite, [run.summary() for run in runs]
    limits = {run.limits for run in runs}
    rows = [_suite_row(summary, has_own_limits=len(limits) > 1) for summary in summaries]
    headings = [name for name in rows[0] if any(row[name] != NOTHING for row in rows)]
    size, repeats = len(suite.cases), summaries[0]["repeats"]
    caption = f"{counted(size, 'problem')}: {suite.task}."
    if len(limits) == 1:
        caption += f" Limit: {runs[0].limits} each."
    if repeats > 1:
        caption += f" Medians of {repeats} repeats, with their ranges."
    specs = dict.fromkeys(case.position.game.spec for case in suite.cases)
    title = f"{suite.game.spec if len(specs) == 1 else suite.game.name}: {suite.name}"
    warnings = [warning for run in runs for warning in run.warnings()]
    checks = dict.fromkeys(run.heuristic for run in runs if run.heuristic)
    verdicts = [
        heuristic_verdict(" and ".join(run.bot for run in runs if run.heuristic == check), check)
        for check in checks
    ]
    cells = [[row[name] for name in headings] for row in rows]
    return Section(title, caption, headings, cells, warnings, verdicts)


def _suite_row(summary: dict[str, Any], *, has_own_limits: bool) -> dict[str, str]:
    def ranged(name: str, write: Any = compact) -> str:
        low, high = map(write, summary["spread"][name])
        return write(summary[name]) + (f" ({low}-{high})" if low != high else "")

    def fixed(name: str, places: int) -> str:
        return NOTHING if summary[name] is None else f"{summary[name]:,.{places}f}"

    judged = summary["judged"]
    return {
        "Bot": summary["bot"],
        "Limit": summary["limits"] if has_own_limits else NOTHING,
        "Solved": f"{ranged('solved', str)}/{judged}" if judged else NOTHING,
        "Exact": ranged("exact", str) if summary["spread"]["exact"][1] else NOTHING,
        "Nodes": ranged("nodes") if summary["nodes"] else NOTHING,
        "Nodes/s": ranged("nodes_per_second") if summary["nodes"] else NOTHING,
        "Depth": fixed("depth", 0 if summary["length"] else 1),
        "EBF": fixed("branching", 2),
        "Time, s": ranged("seconds", "{:.3f}".format),
        "MB": fixed("peak_megabytes", 0),
        "Length": fixed("length", 1),
    }


def _ablation(ablation: Ablation) -> Section:
    rows = []
    for index, variant in enumerate(ablation.counted):
        change = ablation.change(index)
        share = (
            NOTHING if change is None else f"{change:.2g}x" if change < 0.1 else f"{change:.2f}x"
        )
        depth, nodes = str(len(variant.nodes)), compact(variant.nodes[-1])
        rows.append([variant.name, depth, nodes, f"{variant.branching:.1f}", share])
    idle = (
        f" Left out, as changing no count here: {', '.join(ablation.idle)}."
        if ablation.idle
        else ""
    )
    ours = (
        ""
        if ablation.is_brief
        else (" Above 1, an idea looks further, or pays only with those below it.")
    )
    theirs = " Your bots are compared with alpha-beta." * (len(rows) > len(ablation.variants))
    subject = "nodes against depth" if ablation.is_brief else "from minimax through each refinement"
    return Section(
        f"{ablation.game}: {subject}",
        f"The depth reached in about {compact(ablation.budget)} nodes. The last column compares "
        f"nodes with the row above, at equal depth.{ours}{idle}{theirs}",
        ["Search", "Depth", "Nodes", "Growth a ply", "Change"],
        rows,
        [
            f"{each.name} is not shown: it does not search to limits.depth and return "
            "Choice(move, nodes=..., depth=...)."
            for each in ablation.named
            if not each.nodes
        ],
    )


def _strength(strength: Strength) -> Section:
    rows = [
        [
            *(each.bot, f"{1000 * each.seconds:g}", f"{each.points:g}/{each.games}"),
            *(signed(each.elo), interval_text(each.low, each.high) or "unknown"),
        ]
        for each in strength.ratings
    ]
    return Section(
        f"{strength.game}: strength against thinking time",
        "Each meets those with the same and the next thinking time. --games narrows the intervals.",
        ["Bot", "ms a move", "Points", "Elo", "95% interval"],
        rows,
    )


def _turing_test(test: TuringTest) -> Section:
    rows = [*map(_verdict_row, test.verdicts)]
    headings = [name for name in rows[0] if any(row[name] != NOTHING for row in rows)]
    warnings = [f"{each.bot} failed, by {each.failure}" for each in test.verdicts if each.failure]
    if any(each.games < GAMES / 2 for each in test.verdicts):
        warnings.append(
            f"With under {GAMES // 2} games the classifier learns little: bots pass easily."
        )
    return Section(
        f"{test.game}: Turing test against {test.file}",
        "A game passes if a classifier that has not seen it takes it for people's. "
        "Against a perfect mimic the classifier is right half of the time.",
        headings,
        [[row[name] for name in headings] for row in rows],
        warnings,
    )


def _verdict_row(verdict: Verdict) -> dict[str, str]:
    def written(form: str, value: object) -> str:
        return NOTHING if value is None else form.format(value)

    return {
        "Bot": verdict.bot,
        "Claims": written("{:.0f}", verdict.rating),
        "People": written("{}", verdict.peoples_rating),
        "Passes": f"{verdict.passed}/{verdict.games}",
        "People pass": f"{verdict.people_passed}/{verdict.games}",
        "Classifier right": written("{:.0%}", verdict.accuracy),
        "95% interval": written("{0[0]:.0%} to {0[1]:.0%}", verdict.interval),
    }
