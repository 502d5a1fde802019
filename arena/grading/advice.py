"""Explains a trial to the student whose submission it is."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from arena.bench.heuristics import heuristic_verdict
from arena.grading.positions import must_pass
from arena.grading.trial import Attempt, Trial
from arena.tournament.field import printable_name
from arena.tournament.options import Options
from arena.wording.numbers import counted, some_of

MOST_MOVES_LISTED = 12
LOG_LINES = 15
ADVICE = {
    r"null bytes|\(unicode error\)|SyntaxError.*(utf-8|encoding)": (
        "Save the file as UTF-8. Python reads no other encoding unless the file names it."
    ),
    r"^ModuleNotFoundError": "Hand that module in beside your file, or use one that is installed.",
    r"^FileNotFoundError": "Hand that file in too, and open it by a path from your own folder.",
    r"^EOFError": "Nobody types during a game: remove input(), or put it in a main block.",
    r"^TypeError: \w*choose\w*\(\) (takes|missing)": "Define it as choose(position, limits).",
    r"^choose returned None": "Every way through choose must end by returning a move.",
    r"^choose returned \(": "Return the move alone, without its value.",
    r"^SystemExit": 'Put any code that runs a program under if __name__ == "__main__":.',
}
"""By what the reason for a forfeit says."""
PASS_ADVICE = "A player who cannot move has one legal move, the pass, and must return it."
TIME_ADVICE = "Return a move within limits.seconds: look at the clock as you search."
LOADING_ADVICE = "The file is run before each game, so do no long work at its top level."


def explained(trial: Trial, options: Options) -> Iterator[str]:
    """Say what is wrong and how to mend it, or that nothing is."""
    if trial.problem:
        yield f"{trial.name} cannot be entered: {printable_name(trial.problem)}."
        return
    yield (
        trial.name + f" plays from {trial.file}" * bool(trial.file) + f", with {options.control()}:"
    )
    alike: dict[tuple[object, ...], list[Attempt]] = {}
    for each in trial.attempts:
        alike.setdefault((each.fault, re.sub(r"'.*|\d", "", each.reason)), []).append(each)
        yield f"  {'FAILED' if each.fault else 'ok':6} {each.what}"
    for attempts in (each for (fault, _), each in alike.items() if fault):
        yield ""
        yield from _fault(attempts)
    if trial.heuristic:
        yield from ("", *heuristic_verdict(trial.name, trial.heuristic))
    if trial.built_in and not options.forbid_built_in:
        yield f"\nIt calls Plyground's own {some_of(trial.built_in)}, which a teacher is told."
    if trial.is_sound:
        yield f"\n{trial.name} is ready to play."
    else:
        count = f"{len(trial.faults)} of {counted(len(trial.attempts), 'check')}"
        yield f"\n{trial.name} would forfeit" + f": {count} failed" * bool(trial.faults) + "."


def trial_json(trial: Trial) -> dict[str, Any]:
    """Return a submission's item of `--json`."""
    return {
        "name": trial.name,
        "ok": trial.is_sound,
        "file": trial.file,
        "problem": trial.problem,
        "built_in": trial.built_in,
        "heuristic": trial.heuristic and asdict(trial.heuristic),
        "checks": [
            vars(each) | {"position": each.position and str(each.position), "advice": _advice(each)}
            for each in trial.attempts
        ],
    }


def _fault(attempts: list[Attempt]) -> Iterator[str]:
    """Show the first of several failures that are alike."""
    first = attempts[0]
    others = f" (and {len(attempts) - 1} more like it)" * (len(attempts) > 1)
    yield f"{first.what.capitalize()}{others}: {first.fault}: {printable_name(first.reason)}"
    if (position := first.position) is not None:
        yield textwrap.indent(position.diagram(), "    ")
        yield f"    Position: {position}"
        if moves := position.legal_moves():
            yield f"    Legal moves: {some_of(moves, MOST_MOVES_LISTED)}"
    for line in first.log.splitlines()[-LOG_LINES:]:
        yield f"    | {''.join(filter(str.isprintable, line.expandtabs()))}"
    if advice := _advice(first):
        yield f"    {advice}"


def _advice(attempt: Attempt) -> str | None:
    position = attempt.position
    if attempt.fault == "timeout":
        return TIME_ADVICE if position else LOADING_ADVICE
    found = (text for pattern, text in ADVICE.items() if re.search(pattern, attempt.reason))
    is_pass = attempt.fault and position and must_pass(position)
    return PASS_ADVICE if is_pass else next(found, None)
