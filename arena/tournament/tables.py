"""The results as text in rows and columns, alike on the screen and on the page."""

from arena.grading.tables import grades_table
from arena.tournament.summary import Standing, Summary
from arena.wording.numbers import counted, interval_text, signed


def points_text(points: float) -> str:
    """Write points as players do: 7, 7½ or ½."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole:,}" * bool(whole or not half) + "½" * half


def percentage(share: float | None) -> str:
    """Write a share from 0 to 1."""
    return "" if share is None else f"{share:.1%}"


def seconds_text(seconds: float | None) -> str:
    """Write a time to about three figures."""
    if seconds is None:
        return ""
    return f"{seconds:,.{3 if seconds < 1 else 2 if seconds < 10 else 1}f}"


def caption(summary: Summary) -> str:
    """Say what was played, and how much."""
    resumed = summary.facts["resumed"]
    count = counted(summary.games, "attempt" if summary.is_puzzle else "game")
    return f"{summary.subtitle} · {count}" + f", {resumed:,} from earlier runs" * bool(resumed)


def standings_table(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows of the standings, without any column that is empty."""
    cells = _puzzle_cells if summary.is_puzzle else _game_cells
    rows = [
        {"#": str(rank), "Bot": row.name, **cells(row), "Forfeits": str(row.forfeits or "")}
        for rank, row in enumerate(summary.standings, 1)
    ]
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    return headings, [[row[heading] for heading in headings] for row in rows]


def results_table(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """Return the grades if there were baselines, and otherwise the standings."""
    has_baselines = any(each.against for each in summary.grades)
    return grades_table(summary.grades) if has_baselines else standings_table(summary)


def match_figures(summary: Summary) -> dict[str, str]:
    """Return a match's figures, from the first bot's side, by their labels."""
    facts, lead = summary.facts, summary.lead
    if lead is None:
        return {}
    figures = {
        "Won, drawn, lost": "{wins:,} - {draws:,} - {losses:,}".format_map(facts),
        "Score": percentage(facts["score"]),
        "Elo (logistic)": f"{lead.elo:+.1f}" + (f" ± {lead.error:.1f}" if lead.error else ""),
        "95% interval": interval_text(lead.low, lead.high),
        "Likelihood of superiority": percentage(facts["los"]),
        "Pairs by points, 0 to 2": ", ".join(f"{count:g}" for count in facts["pairs"]),
    }
    if lead.normalized is not None:
        figures["Elo (normalized)"] = f"{lead.normalized:+.1f} ± {lead.normalized_error:.1f}"
    used = [facts["seconds"][name] for name in facts["bots"]]
    if None not in used:
        figures["Seconds used in a game"] = " against ".join(map(seconds_text, used))
    if test := facts["sprt"]:
        label = "SPRT [{elo0:g}, {elo1:g}], {model} Elo".format_map(test)
        figures[label] = "LLR {llr:.2f} ({bounds[0]:.2f}, {bounds[1]:.2f})".format_map(test)
    return {label: text for label, text in figures.items() if text}


def _game_cells(row: Standing) -> dict[str, str]:
    return {
        "Points": points_text(row.points),
        "Games": f"{row.games:,}",
        "Won": f"{row.wins:,}",
        "Drawn": f"{row.draws:,}",
        "Lost": f"{row.losses:,}",
        "Elo": signed(row.elo),
        "95% interval": interval_text(row.elo_low, row.elo_high),
        "LOS": percentage(row.los),
        "Seconds a game": seconds_text(row.thinking),
    }


def _puzzle_cells(row: Standing) -> dict[str, str]:
    return {
        "Solved": f"{row.wins:,}",
        "Tried": f"{row.games:,}",
        "Mean length": "" if row.length is None else f"{row.length:,.1f}",
        "Mean seconds": "" if row.seconds is None else f"{row.seconds:.4f}",
    }
