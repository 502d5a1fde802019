"""The entry point: lists the commands, and turns bad input into one line and exit status 2."""

import io
import sys

import typer

from arena.cli import (
    bench,
    check,
    compete,
    files,
    lab,
    listing,
    play,
    position,
    review,
    serve,
    train,
    tune,
)
from arena.cli.progress import show_progress
from games.errors import InputError, cause
from games.plumbing.registry import blame_plug_in

BAD_INPUT = 2

app = typer.Typer(
    help="Plyground: play bots in a window, run tournaments, and compare search algorithms.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# The window.
app.callback(invoke_without_command=True)(play.home)
app.command()(play.play)
app.command()(lab.lab)

# Competitions.
app.command()(compete.match)
app.command()(compete.tournament)

# One position.
app.command()(position.analyse)
app.command()(position.solve)
app.command()(position.perft)

# Measuring and testing.
app.command()(bench.bench)
app.command()(check.check)

# Learning.
app.command()(train.train)
app.command()(tune.tune)

# Files and protocols.
app.command()(files.replay)
app.command()(review.review)
app.command()(serve.serve)

# What there is.
app.command("games")(listing.list_games)
app.command("bots")(listing.list_bots)


def main() -> None:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost the whole result.
        sys.stdout.reconfigure(errors="backslashreplace")
    show_progress()
    try:
        sys.exit(app(prog_name="arena", standalone_mode=False))
    except (InputError, OSError) as error:
        _refuse(cause(error))
    except typer.TyperException as error:
        _refuse(error.format_message())
    except MemoryError:
        _refuse("this needs more memory than the system allows")
    except Exception as error:
        if (fault := blame_plug_in(error)) is None:
            raise
        _refuse(str(fault))


def _refuse(reason: str) -> None:
    print(f"arena: {' '.join(reason.splitlines())}", file=sys.stderr)
    sys.exit(BAD_INPUT)
