"""`arena train`."""

import re
from dataclasses import asdict, replace
from typing import Annotated

import typer

from arena.cli.options import INTERRUPTED, Cluster, Encoding, GameArgument, Json, Out, Seed, option
from arena.cli.output import console, print_json
from games.errors import InputError

METHODS = (
    "td, nnue, zero, qlearning, dqn, value_iteration, policy_iteration, evolve, imitate or clone"
)


def train(
    game: GameArgument,
    method: Annotated[
        str, typer.Argument(metavar="METHOD", help=f"{METHODS}. Options go as in nnue(width=32).")
    ],
    minutes: Annotated[float | None, option("M", "For the whole run: 5 by default.")] = None,
    games: Annotated[int | None, option("N", "Stop after this many games.")] = None,
    records: Annotated[
        str | None, option("FILE", "For imitate and clone: the games to learn from.")
    ] = None,
    player: Annotated[str | None, option("NAME", "For clone: learn only this one's moves.")] = None,
    encoding: Encoding = None,
    model: Annotated[
        str | None,
        option("NAME", "For imitate: perceptron, mlp, svm or rbf. For clone: mlp or rnn."),
    ] = None,
    reuse: Annotated[
        list[str] | None, option("DIR", "Begin with the games of another run. Repeat for several.")
    ] = None,
    out: Out = None,
    jobs: Annotated[int | None, option("N", "Threads. By default, one for each core.")] = None,
    cluster: Cluster = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Learn to play a game. Run the same command again to resume, or with a higher limit."""
    from arena.training.plan import Plan
    from arena.training.report import bot_spec
    from arena.training.runner import run
    from games import load
    from games.plumbing.spec import parse
    from games.plumbing.system import typed_path, usable_cores

    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    spec = parse(re.sub(r"^\w+-\w+", lambda name: name[0].replace("-", "_"), method))
    typed = {"records": records, "records_encoding": encoding, "model": model, "player": player}
    given = {name: each for name, each in typed.items() if each}
    spec = replace(spec, options=dict(sorted({**spec.options, **given}.items())))
    plan = Plan(load(game).spec, str(spec), minutes, games, tuple(reuse or ()))
    words = " ".join([*plan.about_game.values(), spec.name, model or "", player or ""])
    usual = "runs/train-" + re.sub(r"\W+", "-", words).strip("-")
    try:
        training = run(plan, typed_path(out or usual), seed, jobs or usable_cores(), cluster)
    except KeyboardInterrupt:
        console(errors=True).print("Interrupted. Run the same command to go on.")
        raise typer.Exit(INTERRUPTED) from None
    paths = {
        "weights": training.folder.weights_path,
        "report": training.folder.path / "report.html",
    }
    if json:
        last, history = training.history[-1], [asdict(each) for each in training.history]
        facts = {"bot": bot_spec(training), "games": last.games, "seconds": last.seconds}
        facts |= {"seed": training.folder.seed, "figures": last.figures, "generations": history}
        print_json({name: str(path) for name, path in paths.items()} | facts)
    else:
        lines = f"Weights: {paths['weights']}", f"Report: {paths['report']}"
        console().print(*lines, f"Play it as: {bot_spec(training)}", sep="\n", soft_wrap=True)
