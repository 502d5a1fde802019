"""`run_tune`."""

from dataclasses import replace
from typing import Any

import games
from arena.api.calling import Folder, folder_options, public
from arena.api.results import Fields, Part, Shown, with_attributes
from arena.tournament.options import (
    DRAW_OPTIONS,
    LARGEST_COUNT,
    SYZYGY_OPTIONS,
    WIN_OPTIONS,
    Options,
    plain,
)
from arena.tune.parameters import Ranges, parameters_of
from arena.tune.runner import Tuned, tune
from bots import Bot
from bots.players import Player, PlayerLike, as_player, build, varied
from games.errors import InputError, unknown
from games.game import Game
from games.plumbing.spec import conform

GAMES, CONFIRMING_GAMES = 600, 200
NODES, SECONDS = 500, 0.02
"""The limit on a move, if none is given. A user's `choose` or an engine may count no nodes."""
OPTIONS = (
    *("games", "movetime", "tc", "nodes", "depth", "seed", "openings", "encoding"),
    *("opening_plies", "max_plies", "resign", "adjudicate", "trusted", "fresh", "jobs", "cluster"),
    *(*WIN_OPTIONS, *DRAW_OPTIONS, "syzygy", *SYZYGY_OPTIONS, "openings_in_order", "protocol_log"),
)


class TuneResult(Shown, Fields):
    """The best values found, and the match that tested them."""

    def __init__(self, tuned: Tuned, player: Player) -> None:
        super().__init__(with_attributes(tuned.json()))
        self._tuned, self._player = tuned, player
        self.tracebacks = tuned.tracebacks
        self.page = tuned.folder and tuned.folder / "report.html"

    @property
    def bot(self) -> Bot:
        """A new bot with the best values."""
        return build(varied(self._player, self._tuned.best))

    def parts(self) -> list[Part]:
        tuned = self._tuned
        figures = [[label, text] for label, text in tuned.figures().items()]
        match = (
            tuned.confirmation and f"Tuned against start, in {tuned.confirmation.games:,} new games"
        )
        lines = [f"Tuned bot: {tuned.spec}"] * bool(tuned.spec)
        return [
            Part(f"Tuning {tuned.name}", tuned.caption, *tuned.table(), left=2, notes=lines),
            Part(match or "", "", (), figures, 2, tuned.notes, tuned.verdict),
            *(Part(f"Why {name} forfeited", log=log) for name, log in self.tracebacks.items()),
        ]

    def plots(self) -> list[list[str]]:
        from arena.tune.report import plot

        return [[plot(self._tuned, each) for each in self._tuned.parameters]]


@public
def run_tune(
    game: str | Game,
    bot: PlayerLike,
    vary: Ranges,
    *,
    confirm: int = CONFIRMING_GAMES,
    out: Folder = None,
    **options: Any,
) -> TuneResult:
    """Find the best values of a player's numeric options by play, and test them in a new match.

    `vary` maps each option's name to its lowest and highest value. `games` is how many to tune
    with, and `confirm` how many to test with. The rest is as in `run_match`.
    """
    for name in options.keys() - OPTIONS:
        raise unknown("option", name, ("confirm", "out", *OPTIONS))
    if not 0 <= (confirm := conform(plain(confirm), int, "'confirm'")) <= LARGEST_COUNT:
        raise InputError(f"confirm must be from 0 to {LARGEST_COUNT:,}, not {confirm}")
    player = as_player(bot)
    given = {"game": game, "bots": [player], "format": "match"}
    checked = Options.of({"games": GAMES} | options | folder_options(out) | given)
    chosen = games.load(checked.game)
    if chosen.is_puzzle:
        raise InputError("tuning needs a game for two: compare puzzle solvers with `arena bench`")
    parameters = parameters_of(player, chosen, vary)
    keep = out is True or checked.out is not None
    tuned = tune(_with_a_limit(checked, build(player)), parameters, confirm, keep=keep)
    result = TuneResult(tuned, player)
    if not tuned.is_finished:
        raise KeyboardInterrupt(result)
    return result


def _with_a_limit(options: Options, bot: Bot) -> Options:
    """At the usual second a move, tuning would take a day."""
    limits = options.movetime, options.tc, options.nodes, options.depth
    if any((*limits, bot.seconds, bot.nodes, bot.depth, bot.tc)):
        return options
    if bot.is_outside and not bot.options().get("inside"):
        return replace(options, movetime=SECONDS)
    return replace(options, nodes=NODES)
