"""Runs the tuning, and then the match that confirms it or fails to."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.tournament import runner, tables
from arena.tournament.options import Options
from arena.tournament.report import tracebacks, write_games
from arena.tournament.summary import Summary, limits_text, notes_on
from arena.tune.parameters import Parameter
from arena.tune.schedule import TuneOptions, Tuning, values_text
from arena.tune.spsa import Values
from arena.version import digest
from arena.wording.numbers import counted, interval_text, signed
from bots.players import Player, build, is_in_memory, varied
from bots.spec import read
from games.plumbing.spec import parse

NEAR_THE_END = 0.05
"""An answer within this share of its range from an end may have wanted to go further."""


@dataclass(frozen=True)
class Tuned:
    """What a run found. `confirmation` is the match of the tuned bot against the bot as given."""

    name: str
    caption: str
    folder: Path | None
    parameters: tuple[Parameter, ...]
    best: Values
    spec: str | None
    """The tuned bot, if text can name it."""
    course: list[tuple[int, Values]]
    """The games played, and the values, at the start and after each step."""
    facts: dict[str, Any]
    notes: list[str]
    is_finished: bool
    tracebacks: dict[str, str] = field(default_factory=dict)
    confirmation: Summary | None = None

    @property
    def start(self) -> dict[str, float | None]:
        """The bot's own values."""
        return {each.name: each.start for each in self.parameters}

    @property
    def is_confirmed(self) -> bool:
        """Whether the whole match shows a gain at 95% confidence."""
        lead = self.confirmation.lead if self.confirmation else None
        return self.is_finished and lead is not None and lead.stronger == 0

    @property
    def verdict(self) -> str:
        """Say what the match shows, and no more."""
        if not self.is_finished:
            return "The run is unfinished, so these values are not confirmed."
        if self.confirmation is None or (lead := self.confirmation.lead) is None:
            is_same = self.best == self.start
            return (
                "The starting values are the best found." if is_same else "The values are untested."
            )
        found = f"{signed(lead.elo)} Elo (95% interval: {interval_text(lead.low, lead.high)})"
        return {
            0: f"Confirmed: the tuned values beat the starting ones by {found}.",
            1: f"Keep the starting values: against them the tuned ones scored {found}.",
            None: f"No gain is confirmed: the tuned values scored {found}.",
        }[lead.stronger]

    def json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "best": self.best,
            "start": self.start,
            "spec": self.spec,
            "confirmed": self.is_confirmed,
            "verdict": self.verdict,
            "confirmation": self.confirmation and self.confirmation.json(),
            "course": [{"games": games, "values": values} for games, values in self.course],
            **self.facts,
            "finished": self.is_finished,
            "folder": self.folder and str(self.folder.absolute()),
        }

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Return the headings and a row for each option."""
        rows = [
            [
                each.name,
                f"{each.low:g} to {each.high:g}" + ", log scale" * each.is_logarithmic,
                "unset" if each.start is None else f"{each.start:g}",
                f"{self.best[each.name]}",
            ]
            for each in self.parameters
        ]
        return ["Option", "Range", "Start", "Best"], rows

    def figures(self) -> dict[str, str]:
        """Return the figures of the match, by their labels."""
        return {} if self.confirmation is None else tables.match_figures(self.confirmation)


def tune(options: Options, parameters: tuple[Parameter, ...], confirm: int, *, keep: bool) -> Tuned:
    """Tune the one bot of `options`, then play `confirm` games. Ctrl-C leaves it unfinished."""
    [player] = options.bots
    tuned = _search(options, parameters, keep=keep)
    if tuned.is_finished and confirm and tuned.best != tuned.start:
        # Another seed gives other openings, so that no luck of the tuning is counted again.
        match = replace(
            options,
            bots=(varied(player, {**tuned.best, "name": "tuned"}), _named(player, "start")),
            games=confirm,
            seed=int(digest(tuned.facts["seed"], "confirmation")[:8], 16),
            out=str(tuned.folder / f"confirmation-{confirm}") if tuned.folder else None,
            fresh=False,
        )
        summary = runner.run(match, keep=keep)
        tuned = replace(
            tuned,
            confirmation=summary,
            is_finished=summary.is_finished,
            notes=[*tuned.notes, *summary.notes],
        )
    if tuned.folder is not None:
        from arena.tune.report import write_report

        write_report(tuned, tuned.folder)
    return tuned


def _search(options: Options, parameters: tuple[Parameter, ...], *, keep: bool) -> Tuned:
    [player] = options.bots
    name = build(player).name
    sides = _named(player, f"{name} +"), _named(player, f"{name} -")
    settings = TuneOptions(**vars(replace(options, bots=sides)), parameters=parameters)
    with runner.open_event(settings, schedule=Tuning, keep=keep) as event:
        folder = runner.shown_folder(event, Path.cwd())
        runner.play_until_interrupted(event)
        if keep:
            write_games(event)
        schedule, seed, games = event.schedule, event.store.seed, event.tally.games
        assert isinstance(schedule, Tuning)
        best = schedule.spsa.best()
        resumed = f", {event.resumed:,} from earlier runs" * bool(event.resumed)
        return Tuned(
            name,
            f"{event.game.title} · {limits_text(event)} · seed {seed} · "
            f"{counted(games, 'game')}{resumed}",
            folder,
            parameters,
            best,
            None if is_in_memory(player) else _spec_text(player, best),
            [
                *zip(
                    schedule.games_by_step,
                    map(schedule.spsa.values, schedule.spsa.course),
                    strict=True,
                )
            ],
            {
                "games": games,
                "forfeits": sum(total.forfeits.total() for total in event.tally.totals),
                "played": event.played,
                "resumed": event.resumed,
                "seed": seed,
            },
            [*notes_on(event), *(_notes_on_ends(parameters, best) if event.is_finished else ())],
            event.is_finished,
            tracebacks(event),
        )


def _named(player: Player, name: str) -> Player:
    return varied(player, {"name": name})


def _spec_text(player: Player, best: Values) -> str:
    """Write the tuned bot. A search with a file's function keeps its short form, if it had that."""
    spec = varied(player, best)
    if isinstance(player, str) and "inside" in read(player).options:
        typed = parse(player)
        if typed.name != "python":
            spec = replace(typed, options={**typed.options, **best})
    return str(spec)


def _notes_on_ends(parameters: tuple[Parameter, ...], best: Values) -> list[str]:
    return [
        f"{values_text({each.name: best[each.name]})} is at an end of its range: try a wider one."
        for each in parameters
        if not each.exact_value(NEAR_THE_END) < best[each.name] < each.exact_value(1 - NEAR_THE_END)
    ]
