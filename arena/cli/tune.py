"""`arena tune`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.compete import given_options, with_shared_options
from arena.cli.options import GameArgument, argument, option
from arena.cli.output import console, print_result

if TYPE_CHECKING:
    from arena.api.tune import TuneResult


@with_shared_options(without=("extend",))
def tune(
    context: typer.Context,
    game: GameArgument,
    bot: Annotated[str, argument("BOT", "The bot, with its starting values.")],
    more: Annotated[list[str] | None, argument("[RANGE]...", "More ranges for --vary.")] = None,
    vary: Annotated[
        list[str] | None, option("NAME=LOW:HIGH...", "The options to tune, with their ranges.")
    ] = None,
    games: Annotated[int | None, option("N", "Games to tune with: 600.")] = None,
    confirm: Annotated[int | None, option("N", "Games to test the result with: 200.")] = None,
    **shared: Any,
) -> None:
    """Find the best values of a bot's numeric options."""
    from arena.api.tune import run_tune

    given = {"out": True} | given_options(context, "game", "bot", "vary", "more")
    ranges = [*(vary or ()), *(more or ())]
    print_result(lambda: run_tune(game, bot, ranges, **given), _show, shared["as_json"])


def _show(result: "TuneResult") -> None:
    text = "\n".join("".join(filter(str.isprintable, line)) for line in str(result).splitlines())
    console().print(text, f"Report: {result.page}", sep="\n", soft_wrap=True)
