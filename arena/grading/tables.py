"""Grades as rows and sentences: for the screen, the report and a spreadsheet."""

from collections.abc import Sequence

from arena.grading.grades import Grade, Share
from arena.pages.spreadsheet import rounded
from arena.wording.numbers import compact, counted, some_of

MOST_NAMED = 8
YES_OR_NO = {True: "yes", False: "no", None: ""}


def share_text(share: Share) -> str:
    """Write a score with its interval, as in `62% (41-80)`."""
    if share.score is None:
        return ""
    if share.low is None or share.high is None:
        return f"{share.score:.0%}"
    return f"{share.score:.0%} ({100 * share.low:.0f}-{100 * share.high:.0f})"


def grades_table(grades: Sequence[Grade]) -> tuple[list[str], list[list[str]]]:
    """Return headings and rows for people, without any column that is empty."""
    baselines = [*grades[0].against] if len(grades[0].against) > 1 else []
    headings = ["#", "Entrant", "Score", *baselines]
    headings += ["Solved", "Mean length", "Mean nodes", "Admissible", "Consistent"]
    headings += ["Forfeits", "Flags"]
    rows = []
    for rank, each in enumerate(grades, 1):
        check = each.heuristic
        shares = each.overall, *(each.against[name] for name in baselines)
        rows.append(
            [
                *(str(rank), each.name, *map(share_text, shares)),
                str(each.solved or ""),
                "" if each.length is None else f"{each.length:,.1f}",
                "" if each.nodes is None else compact(each.nodes),
                YES_OR_NO[check.admissible if check else None],
                YES_OR_NO[check.consistent if check else None],
                str(each.forfeits or ""),
                ", ".join(_flags(each)),
            ]
        )
    kept = [place for place in range(len(headings)) if any(row[place] for row in rows)]
    headings, *rows = ([row[place] for place in kept] for row in (headings, *rows))
    return headings, rows


def _flags(grade: Grade) -> list[str]:
    flags = {
        "not entered": grade.place is None,
        "built-in": grade.built_in,
        "same moves": grade.alike,
        "late": grade.submission.is_late,
        "not on roster": grade.submission.is_unlisted,
    }
    return [name for name, is_set in flags.items() if is_set]


def spreadsheet(grades: Sequence[Grade], is_puzzle: bool) -> tuple[list[str], list[list[object]]]:
    """Return the headings and the rows of `grades.csv`, in the order of the names."""
    cells = [_cells(each, is_puzzle) for each in sorted(grades, key=lambda g: g.name.casefold())]
    return [name for name, _ in cells[0]], [[rounded(value) for _, value in row] for row in cells]


def _cells(grade: Grade, is_puzzle: bool) -> list[tuple[str, object]]:
    submission, check = grade.submission, grade.heuristic
    cells: list[tuple[str, object]] = [("name", grade.name), ("id", submission.id)]
    for name, share in (*grade.against.items(), ("score", grade.overall)):
        cells += zip((name, f"{name} low", f"{name} high"), share, strict=True)
    cells += [("games", grade.games), ("forfeits", grade.forfeits)]
    if is_puzzle:
        cells += [("solved", grade.solved), ("length", grade.length), ("nodes", grade.nodes)]
        cells += [
            ("admissible", YES_OR_NO[check.admissible if check else None]),
            ("consistent", YES_OR_NO[check.consistent if check else None]),
            ("share", check and check.share),
        ]
    return [
        *cells,
        ("late", "yes" * submission.is_late),
        ("problem", grade.problem or (check and check.failure)),
        ("built_in", "; ".join(grade.built_in)),
        ("same_moves_as", "; ".join(each.name for each in grade.alike)),
        ("page", grade.page),
    ]


def flag_notes(grades: Sequence[Grade]) -> list[str]:
    """Say in sentences what the teacher should look into."""
    notes = []
    if users := [f"{g.name} ({', '.join(g.built_in)})" for g in grades if g.built_in]:
        notes.append(f"Calling Plyground's own bots: {_listed(users)}.")
    told: set[str] = set()
    for each in grades:
        if each.alike and each.name not in told:
            told |= {each.name, *(other.name for other in each.alike)}
            least = min(each.alike, key=lambda other: other.same / other.compared)
            names = _listed([each.name, *(other.name for other in each.alike)])
            is_bound = len(each.alike) > 1 and least.same < least.compared
            count = f"{'at least ' * is_bound}{least.same} of {least.compared}"
            notes.append(f"Choosing the same moves: {names}, in {count} positions.")
    if strangers := [each.name for each in grades if each.submission.is_unlisted]:
        notes.append(f"Not found on the roster: {_listed(strangers)}.")
    return notes


def grading_verdict(grades: Sequence[Grade]) -> str:
    """Sum up a grading against baselines."""
    text = f"Graded {counted(len(grades), 'entrant')} against {_listed([*grades[0].against])}."
    absent = sum(each.place is None for each in grades)
    return text + f" {absent:,} could not be entered, and scored 0." * bool(absent)


def _listed(names: Sequence[str]) -> str:
    return some_of(names, MOST_NAMED)
